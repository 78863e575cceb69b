//! Picks the opening from what has worked against this opponent.

use rsbwapi::Race;

use crate::config::Config;
use crate::playbook::{RACES, Sign};
use crate::world::{PastGame, Setup};

/// The newest game's weight.
const GAME: i32 = 1000;
/// Each game counts this many percent as much as the next: opponents learn too.
const MEMORY: i32 = 90;
/// The prior weighs as much as two fresh games, so one unlucky loss does not bury an opening.
const PRIOR_WEIGHT: i32 = 2 * GAME;
const EVEN: i32 = 50;
/// A loss counts for more the longer it lasted past the first of these frames, up to this many percent at the second.
const OPENING_FRAMES: i32 = 10_000;
const LATE_GAME: i32 = 28_000;
const LONG_LOSS: i32 = 40;
/// An opponent's habits are read from this many games.
const HABIT_GAMES: usize = 3;

/// A place in the playbook's openings, and the reason for it.
pub(super) fn choose(setup: &Setup, config: &Config) -> (usize, String) {
    let (book, opponent) = (&config.playbook, setup.opponents.first());
    let race = opponent.map_or(Race::Random, |it| it.race);
    let matchup = book.matchup(Some(race));
    let personal = opponent
        .and_then(|it| book.preference_for(&it.name))
        .cloned()
        .unwrap_or_default();
    let pins = [
        (
            book.opening_named(&config.strategy.opening),
            "the settings name it",
        ),
        (personal.pin, "the playbook pins it for this opponent"),
        (
            matchup
                .preference
                .pin
                .filter(|it| !personal.ban.contains(it)),
            "the playbook pins it for this race",
        ),
    ];
    if let Some(pinned) = pins
        .iter()
        .find_map(|&(pin, reason)| Some((pin?, reason.to_owned())))
    {
        return pinned;
    }
    let form = form(setup, |name| matchup.win_rates[book.opening_named(name)?]);
    let rated = (0..book.openings.len()).rev().map(|index| {
        let is_banned = personal.ban.contains(&index) || matchup.preference.ban.contains(&index);
        let prior = matchup.win_rates[index].map(|it| it * form / 100);
        (
            !is_banned,
            prior.map(|it| expected_win_rate(&book.openings[index].name, it, setup)),
            index,
        )
    });
    let (_, percent, index) = rated
        .max_by_key(|&(is_open, rate, _)| (is_open, rate))
        .unwrap_or_default();
    let name = RACES
        .iter()
        .find(|(_, it)| *it == race)
        .map_or("random", |(name, _)| name);
    let percent = percent.unwrap_or(0);
    let reason = match setup.history.len() {
        0 => format!("the playbook rates it best against an unknown {name}, at {percent}%"),
        1 => format!("going by our one game against this opponent, it should win {percent}%"),
        games => {
            format!("going by our {games} games against this opponent, it should win {percent}%")
        }
    };
    (index, reason)
}

fn latest_games(setup: &Setup) -> &[PastGame] {
    &setup.history[setup.history.len().saturating_sub(HABIT_GAMES)..]
}

fn showed(game: &PastGame, sign: Sign) -> bool {
    game.signs.iter().any(|it| it == sign.name())
}

pub(super) fn is_usual(sign: Sign, setup: &Setup) -> bool {
    let latest = latest_games(setup);
    2 * latest.iter().filter(|it| showed(it, sign)).count() > latest.len()
}

pub(super) fn has_lately_won(sign: Sign, setup: &Setup) -> bool {
    latest_games(setup)
        .iter()
        .any(|it| !it.won && showed(it, sign))
}

/// In percent of a win. An opening that got us to the late game is nearer to winning than one that died at once.
fn score(game: &PastGame) -> i32 {
    if game.won {
        100
    } else {
        LONG_LOSS * (game.frames.clamp(OPENING_FRAMES, LATE_GAME) - OPENING_FRAMES)
            / (LATE_GAME - OPENING_FRAMES)
    }
}

/// How the games have gone, in percent of how the playbook said they would, and no more than 100. An opponent that beats
/// one opening is likely to beat the others, so those that are untried should not keep their whole promise.
fn form(setup: &Setup, prior_of: impl Fn(&str) -> Option<i32>) -> i32 {
    let (mut scored, mut promised) = (PRIOR_WEIGHT * EVEN, PRIOR_WEIGHT * EVEN);
    for (game, weight) in weighted(setup) {
        scored += weight * score(game);
        promised += weight * prior_of(&game.opening).unwrap_or(EVEN);
    }
    (100 * scored / promised).min(100)
}

/// The newest first.
fn weighted(setup: &Setup) -> impl Iterator<Item = (&PastGame, i32)> {
    let weights = std::iter::successors(Some(GAME), |weight| Some(weight * MEMORY / 100));
    setup.history.iter().rev().zip(weights)
}

fn expected_win_rate(opening: &str, prior: i32, setup: &Setup) -> i32 {
    let (mut wins, mut games) = (PRIOR_WEIGHT * prior, PRIOR_WEIGHT);
    for (game, weight) in weighted(setup) {
        if game.opening == opening {
            wins += weight * score(game);
            games += weight;
        }
    }
    wins / games
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::PlayerInfo;

    fn after(history: &[(&str, bool)]) -> String {
        let history = history.iter().map(|&(opening, won)| PastGame {
            frames: 0,
            runbys: Vec::new(),
            opening: opening.into(),
            won,
            signs: Vec::new(),
        });
        let setup = Setup {
            opponents: vec![PlayerInfo::default()],
            history: history.collect(),
            ..Setup::default()
        };
        let config = Config::default();
        config.playbook.openings[choose(&setup, &config).0]
            .name
            .clone()
    }

    #[test]
    fn winning_opening_is_kept_and_a_losing_one_dropped() {
        let first = after(&[]);
        assert_eq!(after(&[(first.as_str(), true); 3]), first);
        assert_ne!(after(&[(first.as_str(), false); 3]), first);
    }

    #[test]
    fn long_loss_counts_against_an_opening_less_than_a_quick_one() {
        let rate = |frames| {
            let game = PastGame {
                opening: "overpool".into(),
                won: false,
                frames,
                signs: Vec::new(),
                runbys: Vec::new(),
            };
            expected_win_rate(
                "overpool",
                60,
                &Setup {
                    history: vec![game],
                    ..Setup::default()
                },
            )
        };
        assert_eq!([6000, 19_000, 50_000].map(rate), [40, 46, 53]);
    }

    #[test]
    fn opening_that_wins_at_times_is_kept_against_an_opponent_that_beats_the_rest() {
        let first = after(&[]);
        let first = first.as_str();
        let others = [("9-pool-flood", false), ("12-pool", false)].repeat(3);
        let history = [
            &others[..],
            &[
                (first, true),
                (first, false),
                (first, false),
                (first, false),
                (first, false),
            ],
        ];
        assert_eq!(after(&history.concat()), first);
    }

    #[test]
    fn recent_losses_outweigh_old_wins() {
        let history = [[("5-pool", true); 12].as_slice(), &[("5-pool", false); 8]].concat();
        assert_eq!(after(&history[..12]), "5-pool");
        assert_ne!(after(&history), "5-pool");
    }
}
