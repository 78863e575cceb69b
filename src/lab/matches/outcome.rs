//! How a game ended, judged from what each process left behind.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::plan::Side;
use crate::summary::GameSummary;

/// A bot that stands still can spend its first 50 minerals; three purchases need income.
const PURCHASES_OF_A_PLAYER: usize = 3;
/// Even a four-drone rush has made its three purchases by this frame.
const FRAMES_TO_SHOW_IT: i32 = 2400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Win,
    Loss,
    FrameLimit,
    TimeLimit,
    Crash,
    OpponentCrash,
    OpponentIdle,
    EngineFault,
}

impl Outcome {
    /// Whether the game says something about Skitter's strength.
    pub fn counts(self) -> bool {
        !matches!(
            self,
            Self::OpponentCrash | Self::OpponentIdle | Self::EngineFault
        )
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::FrameLimit => "frame limit",
            Self::TimeLimit => "time limit",
            Self::Crash => "our crash",
            Self::OpponentCrash => "opponent's crash",
            Self::OpponentIdle => "opponent never played",
            Self::EngineFault => "engine fault",
        }
    }
}

/// `result.json` in a game's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameResult {
    pub opponent: String,
    pub game: u32,
    pub side: Side,
    pub map: String,
    pub outcome: Outcome,
    /// What went wrong, when something did.
    pub detail: Option<String>,
    pub frames: i32,
    pub seconds: f64,
    /// The opponent's orders to build, train, morph or research, when a replay was saved.
    pub opponent_purchases: Option<usize>,
    pub summary: Option<GameSummary>,
    #[serde(skip_deserializing)]
    pub folder: PathBuf,
}

/// Why the referee stopped watching.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Our bot or its launcher exited.
    Exit,
    FrameLimit,
    TimeLimit,
    Stall,
    /// The opponent's client never connected.
    NoShow,
}

/// How a process failed by itself, as in "signal: 11 (SIGSEGV)".
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: String,
    pub by_signal: bool,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub ending: Ending,
    pub frames: i32,
    pub summary: Option<GameSummary>,
    pub bot_failure: Option<Failure>,
    pub launcher_failure: Option<Failure>,
    pub opponent_failure: Option<Failure>,
    /// By each launcher's own account; `None` when it did not see the game to its end.
    pub we_won: Option<bool>,
    pub they_won: Option<bool>,
    pub opponent_purchases: Option<usize>,
    pub opponent_resigned: bool,
}

impl Evidence {
    pub fn judge(&self, frame_limit: i32) -> (Outcome, Option<String>) {
        let with = |outcome, detail: &str| (outcome, Some(detail.to_owned()));
        let idle = self
            .opponent_purchases
            .is_some_and(|purchases| purchases < PURCHASES_OF_A_PLAYER);
        let at_limit = |limit| {
            if idle && self.frames >= FRAMES_TO_SHOW_IT {
                (Outcome::OpponentIdle, None)
            } else {
                (limit, None)
            }
        };
        match self.ending {
            Ending::Exit => {}
            Ending::FrameLimit => return at_limit(Outcome::FrameLimit),
            Ending::TimeLimit => return at_limit(Outcome::TimeLimit),
            // OpenBW drops a silent opponent after a minute, so a longer stall is ours.
            Ending::Stall => return with(Outcome::Crash, "the bot stopped answering"),
            Ending::NoShow => return with(Outcome::OpponentIdle, "its client did not connect"),
        }
        // A launcher that aborts after saving its replay has done its work.
        if let (None, Some(failure)) = (self.we_won, &self.launcher_failure) {
            let detail = format!("our launcher ended with {}", failure.status);
            return with(Outcome::EngineFault, &detail);
        }
        let (Some(_), Some(won)) = (&self.summary, self.we_won) else {
            let detail = match &self.bot_failure {
                Some(failure) => format!("the bot ended with {}", failure.status),
                None => "the bot left without finishing the game".to_owned(),
            };
            return with(Outcome::Crash, &detail);
        };
        if !won && self.frames >= frame_limit {
            return at_limit(Outcome::FrameLimit);
        }
        match (won, self.they_won, &self.opponent_failure) {
            (false, ..) => (Outcome::Loss, None),
            // A launcher that leaves the game can take itself for the winner.
            _ if self.opponent_resigned && !idle => (Outcome::Win, None),
            (_, Some(true), _) => with(Outcome::EngineFault, "each launcher dropped the other"),
            (_, None, Some(failure)) => {
                // A module that fails to load makes its launcher exit in an orderly way.
                let outcome = if idle && !failure.by_signal {
                    Outcome::OpponentIdle
                } else {
                    Outcome::OpponentCrash
                };
                with(outcome, &format!("it ended with {}", failure.status))
            }
            (_, None, None) => with(Outcome::OpponentCrash, "it hung or left without a result"),
            _ if idle => (Outcome::OpponentIdle, None),
            _ if self.opponent_purchases.is_none() => {
                with(Outcome::EngineFault, "the replay cannot be read")
            }
            _ => (Outcome::Win, None),
        }
    }
}
