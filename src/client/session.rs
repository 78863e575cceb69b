//! One match, from BWAPI's start event to its end event.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use rsbwapi::{AiModule, Flag, Game, Race};

use super::clock::TurnClock;
use super::issue;
use super::observe::{self, Observer};
use crate::bot::Bot;
use crate::budget::Backstop;
use crate::config::Config;
use crate::record::{self, Recorder};
use crate::summary::{FrameTimes, GameSummary};

const DATA_FOLDER: &str = "bwapi-data";

pub(super) struct Session {
    config: Config,
    max_frames: Option<u32>,
    clock: TurnClock,
    /// Present from the start event on.
    summary: Option<GameSummary>,
    /// Absent in a match that Skitter cannot play.
    player: Option<Player>,
}

struct Player {
    observer: Observer,
    bot: Bot,
    recorder: Recorder,
    /// Set by a frame that is yet to be recorded: where its backstop fired, if it did.
    unrecorded: Option<Backstop>,
    frame_micros: Vec<u32>,
}

impl Session {
    pub(super) fn new(config: Config, max_frames: Option<u32>) -> Self {
        Self {
            config,
            max_frames,
            clock: TurnClock::new(),
            summary: None,
            player: None,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.summary
            .as_ref()
            .is_some_and(|summary| summary.finished)
    }

    /// Records the frame that was just played, now that rsbwapi has done its share of it too.
    pub(super) fn end_turn(&mut self) {
        let playing = self.clock.end_turn();
        let Some(player) = &mut self.player else {
            return;
        };
        let Some(backstop) = player.unrecorded.take() else {
            return;
        };
        self.clock.begin_turn();
        let Player {
            observer,
            bot,
            recorder,
            ..
        } = player;
        let micros = playing.as_micros() as u32;
        let record = || {
            recorder.frame(
                &observer.seen,
                bot.output(),
                backstop.fired_at(),
                micros,
                |beliefs| bot.believe(beliefs),
            );
        };
        let recorded = catch_unwind(AssertUnwindSafe(record));
        observer.seen.destroyed.clear();
        player
            .frame_micros
            .push(micros + self.clock.end_turn().as_micros() as u32);
        self.count_panic(recorded.is_err());
    }

    /// `None` if no match began.
    pub(super) fn finish(self) -> Option<GameSummary> {
        let mut summary = self.summary?;
        if let Some(Player {
            bot,
            recorder,
            frame_micros,
            ..
        }) = self.player
        {
            summary.runbys = bot.runbys();
            summary.panics += bot.panics();
            summary.frame_ms = FrameTimes::from_micros(&frame_micros);
            summary.record = recorder.finish(&summary);
        }
        Some(summary)
    }

    fn count_panic(&mut self, panicked: bool) {
        self.summary
            .iter_mut()
            .for_each(|summary| summary.panics += u32::from(panicked));
    }

    fn start(&mut self, game: &Game) {
        let Some(me) = game.self_().filter(|_| !game.is_replay()) else {
            return log::error!("this is a replay, so there is nothing to play");
        };
        if me.get_race() != Race::Zerg {
            return log::error!("Skitter plays only Zerg, and was given {:?}", me.get_race());
        }
        self.apply_settings(game);
        let observer = Observer::new(game, me);
        let mut setup = observer.setup(game);
        let opponent = setup
            .opponents
            .first()
            .map(|player| player.name.clone())
            .unwrap_or_default();
        setup.history = record::history(Path::new(DATA_FOLDER), &opponent);
        let map = setup.map.name.clone();
        log::info!(
            "playing {opponent} on {map}, with a latency of {} frames",
            setup.latency
        );
        let bot = Bot::new(setup, self.config.clone());
        let recorder = Recorder::start(
            Path::new(DATA_FOLDER),
            &bot.world().setup,
            &self.config,
            bot.opening(),
        );
        self.summary = Some(GameSummary {
            map,
            opponent,
            opening: bot.opening().to_owned(),
            ..GameSummary::default()
        });
        self.player = Some(Player {
            observer,
            bot,
            recorder,
            unrecorded: None,
            frame_micros: Vec::new(),
        });
    }

    fn apply_settings(&self, game: &Game) {
        let mut game = game.clone();
        // The server's guesses at what an order will do are wrong after morphs; `orders` keeps its own books.
        game.set_lat_com(false);
        if self.config.game.user_input {
            game.enable_flag(Flag::UserInput as i32);
        }
        if self.config.game.frame_ms >= 0 {
            game.set_local_speed(self.config.game.frame_ms);
        }
    }

    fn play(&mut self, game: &Game) {
        let frame = game.get_frame_count();
        self.summary
            .iter_mut()
            .for_each(|summary| summary.frames = frame);
        if self.max_frames.is_some_and(|limit| frame as u32 >= limit) {
            game.leave_game();
        }
        let Some(player) = &mut self.player else {
            return;
        };
        // The server repeats a frame while the game is paused, and once before the match ends.
        if !player.frame_micros.is_empty() && frame == player.observer.seen.frame.0 {
            return;
        }
        let mut backstop =
            Backstop::after(Duration::from_millis(self.config.budget.backstop_ms as u64));
        player.observer.look(game);
        let output = player.bot.step(&player.observer.seen, &mut backstop);
        for decision in &output.decisions {
            let squad = decision
                .squad
                .map(|id| format!("squad {}: ", id.0))
                .unwrap_or_default();
            log::info!(
                "frame {frame}: {squad}{}: {}",
                decision.choice,
                decision.reason
            );
        }
        issue::send(output, game);
        player.unrecorded = Some(backstop);
    }
}

impl AiModule for Session {
    fn on_start(&mut self, game: &Game) {
        self.clock.begin_turn();
        self.summary = Some(GameSummary::default());
        let started = catch_unwind(AssertUnwindSafe(|| self.start(game)));
        self.count_panic(started.is_err());
    }

    fn on_frame(&mut self, game: &Game) {
        self.clock.begin_turn();
        let played = catch_unwind(AssertUnwindSafe(|| self.play(game)));
        self.count_panic(played.is_err());
    }

    fn on_unit_destroy(&mut self, _: &Game, unit: rsbwapi::Unit) {
        self.clock.begin_turn();
        if let Some(player) = &mut self.player {
            player.observer.seen.destroyed.push(observe::id(&unit));
        }
    }

    fn on_end(&mut self, _: &Game, won: bool) {
        if let Some(summary) = &mut self.summary {
            (summary.finished, summary.won) = (true, won);
        }
    }
}
