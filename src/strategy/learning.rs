//! Picks the opening from what has worked against this opponent.

use rsbwapi::Race;

use super::openings::{OPENINGS, Opening};
use crate::world::Setup;

/// The newest game's weight.
const GAME: i32 = 1000;
/// Each game counts this many percent as much as the next: opponents learn too.
const MEMORY: i32 = 90;
/// The prior weighs as much as two fresh games, so one unlucky loss does not bury an opening.
const PRIOR_WEIGHT: i32 = 2 * GAME;

/// The opening and the reason for it. `pinned` names one, or is "auto".
pub(super) fn choose(setup: &Setup, pinned: &str) -> (&'static Opening, String) {
    if let Some(opening) = OPENINGS.iter().find(|opening| opening.name == pinned) {
        return (opening, "strategy.opening names it".into());
    }
    let race = setup
        .opponents
        .first()
        .map_or(Race::Unknown, |opponent| opponent.race);
    let rated = OPENINGS
        .iter()
        .rev()
        .map(|opening| (expected_win_rate(opening, race, setup), opening));
    let (percent, opening) = rated
        .max_by_key(|(rate, _)| *rate)
        .expect("there are openings");
    let games = setup.history.len();
    (
        opening,
        format!("expected to win {percent}% against {race:?}, after {games} earlier games"),
    )
}

fn expected_win_rate(opening: &Opening, race: Race, setup: &Setup) -> i32 {
    let (mut wins, mut games) = (PRIOR_WEIGHT * opening.prior(race), PRIOR_WEIGHT);
    let weights = std::iter::successors(Some(GAME), |weight| Some(weight * MEMORY / 100));
    for (game, weight) in setup.history.iter().rev().zip(weights) {
        if game.opening == opening.name {
            wins += 100 * weight * i32::from(game.won);
            games += weight;
        }
    }
    wins / games
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::OPENING_NAMES;
    use crate::world::{PastGame, PlayerInfo};

    fn after(history: &[(&str, bool)]) -> &'static str {
        let history = history.iter().map(|&(opening, won)| PastGame {
            opening: opening.into(),
            won,
        });
        let setup = Setup {
            opponents: vec![PlayerInfo::default()],
            history: history.collect(),
            ..Setup::default()
        };
        choose(&setup, "auto").0.name
    }

    #[test]
    fn winning_opening_is_kept_and_a_losing_one_dropped() {
        let first = after(&[]);
        assert_eq!(after(&[(first, true); 3]), first);
        assert_ne!(after(&[(first, false); 3]), first);
    }

    #[test]
    fn recent_losses_outweigh_old_wins() {
        let history = [[("5-pool", true); 12].as_slice(), &[("5-pool", false); 8]].concat();
        assert_eq!(after(&history[..12]), "5-pool");
        assert_ne!(after(&history), "5-pool");
    }

    #[test]
    fn settings_accept_exactly_the_openings_there_are() {
        assert!(
            OPENINGS
                .iter()
                .map(|opening| opening.name)
                .eq(OPENING_NAMES.iter().copied())
        );
    }
}
