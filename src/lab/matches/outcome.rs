//! How a game ended, judged from what each process left behind.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::plan::Side;
use super::truths::Figures;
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
    /// At the frame that the user asked for.
    Stopped,
    Crash,
    OpponentCrash,
    OpponentIdle,
    EngineFault,
}

impl Outcome {
    /// Whether the game is in the win rate.
    pub fn counts(self) -> bool {
        !matches!(
            self,
            Self::Stopped | Self::OpponentCrash | Self::OpponentIdle | Self::EngineFault
        )
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::FrameLimit => "frame limit",
            Self::TimeLimit => "time limit",
            Self::Stopped => "stopped",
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
    /// Its launcher told the opponent that it had won.
    #[serde(default)]
    pub opponent_claims_win: bool,
    pub summary: Option<GameSummary>,
    #[serde(skip_deserializing)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub figures: Figures,
}

impl GameResult {
    /// Each bot writes what its own launcher told it into its history, and that is a win whenever
    /// the other is gone, for whatever reason.
    pub fn is_fit_to_learn_from(&self) -> bool {
        let loser_claims_win = if self.outcome == Outcome::Win {
            self.opponent_claims_win
        } else {
            self.summary.as_ref().is_some_and(|summary| summary.won)
        };
        self.outcome.counts() && !loser_claims_win
    }
}

/// Why the referee stopped watching.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Our bot or its launcher exited.
    Exit,
    FrameLimit,
    TimeLimit,
    Stall,
    /// The opponent's launcher had ended its game by this frame, and ours played on.
    OpponentGone(i32),
    /// The opponent's client never connected.
    NoShow,
}

/// How a process failed by itself, as in "signal: 11 (SIGSEGV)".
#[derive(Clone, Debug)]
pub struct Failure {
    pub status: String,
    pub by_signal: bool,
}

/// How the game went according to one launcher.
#[derive(Clone, Copy, Debug)]
pub struct Account {
    pub won: bool,
    /// The frame at which it dropped the other player, if that was before its game's last frame.
    pub dropped_other: Option<i32>,
}

#[derive(Clone, Debug)]
pub struct Evidence {
    pub ending: Ending,
    pub frames: i32,
    pub summary: Option<GameSummary>,
    pub bot_failure: Option<Failure>,
    pub launcher_failure: Option<Failure>,
    pub opponent_failure: Option<Failure>,
    /// `None` for a launcher that did not see the game to its end.
    pub ours: Option<Account>,
    pub theirs: Option<Account>,
    pub opponent_purchases: Option<usize>,
    pub opponent_resigned: bool,
}

impl Evidence {
    /// Skitter leaves at `last_frame`, and a game that gets there has the outcome `limit`.
    pub fn judge(&self, (last_frame, limit): (i32, Outcome)) -> Ruling {
        let at_limit = |limit| {
            if self.opponent_is_idle() && self.frames >= FRAMES_TO_SHOW_IT {
                (Outcome::OpponentIdle, None)
            } else {
                (limit, None)
            }
        };
        match self.ending {
            Ending::Exit => {}
            Ending::OpponentGone(frame) => {
                let (outcome, detail) = self.judge_without_opponent();
                let note = format!("the opponent had left by frame {frame}, but the game went on");
                return (outcome, detail.or(Some(note)));
            }
            Ending::FrameLimit => return at_limit(limit),
            Ending::TimeLimit => return at_limit(Outcome::TimeLimit),
            // OpenBW drops a silent opponent after a minute, so a longer stall is ours.
            Ending::Stall => return with(Outcome::Crash, "the bot stopped answering"),
            Ending::NoShow => return with(Outcome::OpponentIdle, "its client did not connect"),
        }
        // A launcher that aborts after saving its replay has done its work.
        if let (None, Some(failure)) = (self.ours, &self.launcher_failure) {
            let detail = format!("our launcher ended with {}", failure.status);
            return with(Outcome::EngineFault, &detail);
        }
        let (Some(_), Some(ours)) = (&self.summary, self.ours) else {
            let detail = match &self.bot_failure {
                Some(failure) => format!("the bot ended with {}", failure.status),
                None => "the bot left without finishing the game".to_owned(),
            };
            return with(Outcome::Crash, &detail);
        };
        // Whatever our launcher says: one that leaves the game can take itself for the winner.
        if self.frames >= last_frame {
            at_limit(limit)
        } else if ours.won {
            self.judge_without_opponent()
        } else {
            (Outcome::Loss, None)
        }
    }

    fn opponent_is_idle(&self) -> bool {
        self.opponent_purchases
            .is_some_and(|purchases| purchases < PURCHASES_OF_A_PLAYER)
    }

    /// The opponent is out of our launcher's game. That is a win only if it was beaten.
    fn judge_without_opponent(&self) -> Ruling {
        let idle = self.opponent_is_idle();
        match (self.theirs, &self.opponent_failure) {
            _ if self.opponent_resigned && !idle => (Outcome::Win, None),
            (None, Some(failure)) => {
                // A module that fails to load makes its launcher exit in an orderly way.
                let outcome = if idle && !failure.by_signal {
                    Outcome::OpponentIdle
                } else {
                    Outcome::OpponentCrash
                };
                with(outcome, &format!("it ended with {}", failure.status))
            }
            (None, None) => with(Outcome::OpponentCrash, "it hung or left without a result"),
            _ if idle => (Outcome::OpponentIdle, None),
            _ if self.opponent_purchases.is_none() => {
                with(Outcome::EngineFault, "the replay cannot be read")
            }
            (Some(theirs), _) if theirs.won => self.judge_two_winners(theirs),
            _ => (Outcome::Win, None),
        }
    }

    /// One launcher may be two frames ahead of the other. When the winner's is, it hangs up on the
    /// eliminated player, whose launcher has yet to reach that frame, drops the winner, and so
    /// finds itself without an enemy. The true account is the one with both players in the game to
    /// the end.
    fn judge_two_winners(&self, theirs: Account) -> Ruling {
        match (
            self.ours.map(|ours| ours.dropped_other),
            theirs.dropped_other,
        ) {
            (Some(None), Some(_)) => with(
                Outcome::Win,
                "the opponent took it for a win of its own, so nobody learns from it",
            ),
            (Some(Some(_)), None) => (Outcome::Loss, None),
            (_, Some(frame)) => {
                let detail = format!("each launcher dropped the other, at frame {frame}");
                with(Outcome::EngineFault, &detail)
            }
            (_, None) => with(Outcome::EngineFault, "both launchers claim the win"),
        }
    }
}

/// The outcome, and what went wrong if something did.
type Ruling = (Outcome, Option<String>);

fn with(outcome: Outcome, detail: &str) -> Ruling {
    (outcome, Some(detail.to_owned()))
}
