//! One match, from BWAPI's start event to its end event.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use rsbwapi::{AiModule, Flag, Game, Race, Unit};

use super::clock::TurnClock;
use super::events::Events;
use super::memory::SharedMemory;
use super::observe::Observer;
use super::watcher::Watcher;
use super::{issue, printable, recall};
use crate::bot::{Bot, fail_if_asked};
use crate::budget::Backstop;
use crate::config::Config;
use crate::grid::Frame;
use crate::record::{self, Record, Recorder};
use crate::summary::{FrameTimes, GameSummary};
use crate::world::{PlayerId, Setup};

const DATA_FOLDER: &str = "bwapi-data";

pub(super) struct Session<'a> {
    config: Config,
    max_frames: Option<u32>,
    /// The game that this match goes on from.
    past: Option<&'a Record>,
    clock: TurnClock,
    memory: &'a SharedMemory,
    events: Events<'a>,
    /// Present from the start event on.
    summary: Option<GameSummary>,
    /// Absent in a match that Skitter cannot play.
    player: Option<Player>,
    /// Present while a replay's game lasts.
    watcher: Option<Watcher>,
    /// Those outside the bot, which counts its own.
    panics: u32,
}

pub(super) struct Player {
    pub(super) observer: Observer,
    pub(super) bot: Bot,
    pub(super) recorder: Option<Recorder>,
    /// Set by a frame that is yet to be recorded: where its backstop fired, if it did.
    unrecorded: Option<Backstop>,
    frame_micros: Vec<u32>,
}

/// Counts a panic in `step`, which then has no result.
fn survive<T>(panics: &mut u32, step: impl FnOnce() -> T) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(step)).ok();
    *panics += u32::from(result.is_none());
    result
}

impl<'a> Session<'a> {
    pub(super) fn new(
        memory: &'a SharedMemory,
        mut config: Config,
        max_frames: Option<u32>,
        past: Option<&'a Record>,
    ) -> Self {
        if let Some(record) = past {
            recall::keep_opening(record, &mut config);
        }
        Self {
            config,
            max_frames,
            past,
            clock: TurnClock::new(),
            memory,
            events: Events::new(memory),
            summary: None,
            player: None,
            watcher: None,
            panics: 0,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.summary
            .as_ref()
            .is_some_and(|summary| summary.finished)
    }

    /// Records the frame that was just played, now that rsbwapi has done its share of it too.
    pub(super) fn end_turn(&mut self, panicked: bool) {
        self.panics += u32::from(panicked);
        self.events.end_turn();
        if let (Some(won), Some(summary)) = (self.events.result.take(), &mut self.summary) {
            (summary.finished, summary.won) = (true, won);
        }
        let micros = self.clock.end_turn().as_micros() as u32;
        let Some(player) = &mut self.player else {
            return;
        };
        let Some(backstop) = player.unrecorded.take() else {
            return;
        };
        self.clock.begin_turn();
        if let Some(recorder) = &mut player.recorder {
            let (seen, bot) = (&player.observer.seen, &player.bot);
            survive(&mut self.panics, || {
                fail_if_asked(&"Record", seen.frame);
                recorder.frame(seen, bot.output(), backstop.fired_at(), micros, |beliefs| {
                    bot.believe(beliefs);
                });
            });
        }
        let recording = self.clock.end_turn().as_micros() as u32;
        player.frame_micros.push(micros.saturating_add(recording));
    }

    /// `None` if no match began.
    pub(super) fn finish(mut self) -> Option<GameSummary> {
        self.stop_watching();
        let mut summary = self.summary?;
        summary.panics = self.panics;
        if let Some(player) = self.player {
            summary.panics += player.bot.panics();
            let signs = player.bot.intel().signs_so_far();
            summary.signs = signs.map(|sign| sign.name().to_owned()).collect();
            summary.frame_ms = FrameTimes::from_micros(&player.frame_micros);
            summary.runbys =
                survive(&mut summary.panics, || player.bot.runbys()).unwrap_or_default();
            let mut panics = summary.panics;
            summary.record = survive(&mut panics, || player.recorder?.finish(&summary)).flatten();
            summary.panics = panics;
        }
        Some(summary)
    }

    fn start(&mut self, game: &Game) {
        let Some(me) = game.self_().filter(|_| !game.is_replay()) else {
            self.apply_settings(game);
            let watcher = Watcher::start(game).inspect_err(|error| log::error!("{error}"));
            self.watcher = watcher.ok();
            return;
        };
        if me.get_race() != Race::Zerg {
            return log::error!("Skitter plays only Zerg, and was given {:?}", me.get_race());
        }
        self.apply_settings(game);
        let observer = Observer::new(game, me);
        let mut setup = observer.setup(game, self.memory);
        let neutral = PlayerId(game.neutral().id as u8);
        if let Some(record) = self.past {
            setup = recall::setup(record, setup, neutral);
        }
        let (map, opponent) = (setup.map.name.clone(), opponent_name(&setup));
        log::info!(
            "playing {} on {map}, with a latency of {} frames",
            printable(&opponent),
            setup.latency
        );
        let (bot, config) = self.make_bot(setup);
        let recorder = survive(&mut self.panics, || {
            let folder = Path::new(DATA_FOLDER);
            Recorder::start(folder, &bot.world().setup, &config, bot.opening())
        });
        self.summary = Some(GameSummary {
            map,
            opponent,
            opening: bot.opening().to_owned(),
            ..GameSummary::default()
        });
        let player = self.player.insert(Player {
            observer,
            bot,
            recorder,
            unrecorded: None,
            frame_micros: Vec::new(),
        });
        if let Some(record) = self.past {
            recall::run_through(record, player, neutral, Frame(game.get_frame_count()));
            // That was no part of the first frame.
            self.clock.end_turn();
            self.clock.begin_turn();
        }
    }

    /// If the history or the settings bring the bot down, it plays without either.
    fn make_bot(&mut self, setup: Setup) -> (Bot, Config) {
        let informed = survive(&mut self.panics, || {
            fail_if_asked(&"Start", Frame(0));
            let mut setup = setup.clone();
            if let Some(opponent) = setup.opponents.first().filter(|_| self.past.is_none()) {
                setup.history = record::history(Path::new(DATA_FOLDER), opponent);
            }
            (Bot::new(setup, self.config.clone()), self.config.clone())
        });
        informed.unwrap_or_else(|| {
            log::error!("starting again with the default settings and no history");
            (Bot::new(setup, Config::default()), Config::default())
        })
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
        if let Some(watcher) = &mut self.watcher {
            watcher.look(game, &mut self.events);
            if watcher.is_over() {
                self.stop_watching();
            }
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
        fail_if_asked(&"Client", Frame(frame));
        player.observer.look(game, self.memory, &mut self.events);
        let output = player.bot.step(&player.observer.seen, &mut backstop);
        output.log_decisions(Frame(frame));
        issue::send(output, game);
        player.unrecorded = Some(backstop);
    }

    fn stop_watching(&mut self) {
        if let (Some(watcher), Some(summary)) = (self.watcher.take(), &mut self.summary) {
            let stored = watcher.finish(self.panics == 0);
            summary.truth = stored.inspect_err(|error| log::error!("{error:#}")).ok();
        }
    }

    fn begin_turn(&mut self) {
        self.clock.begin_turn();
        self.events.read();
    }

    fn guarded(&mut self, step: impl FnOnce(&mut Self)) {
        let panicked = catch_unwind(AssertUnwindSafe(|| step(self))).is_err();
        self.panics += u32::from(panicked);
    }
}

/// With several enemies, the first stands for all.
fn opponent_name(setup: &Setup) -> String {
    let first = setup.opponents.first();
    first.map(|player| player.name.clone()).unwrap_or_default()
}

impl AiModule for Session<'_> {
    fn on_start(&mut self, game: &Game) {
        self.begin_turn();
        (self.summary, self.player) = (Some(GameSummary::default()), None);
        self.guarded(|session| session.start(game));
    }

    fn on_frame(&mut self, game: &Game) {
        self.begin_turn();
        self.guarded(|session| session.play(game));
    }

    fn on_unit_discover(&mut self, _: &Game, _: Unit) {
        self.begin_turn();
    }

    fn on_unit_show(&mut self, _: &Game, _: Unit) {
        self.begin_turn();
    }
}
