//! What `practice` prints.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use skitter_arena::Game;
use skitter_arena::game::Ending;

use crate::summary::{FrameTimes, GameSummary};
use crate::world::RunbyReport;

/// The result and the counts are the arena's, and the rest is as the bot reports it.
#[derive(Serialize)]
pub struct Results {
    drill: String,
    map: String,
    seed: u32,
    won: bool,
    frames: i32,
    workers_killed: i32,
    units_lost: i32,
    runbys: Vec<RunbyReport>,
    frame_ms: FrameTimes,
    panics: u32,
    pub record: Option<PathBuf>,
    pub report: Option<PathBuf>,
    folder: PathBuf,
    #[serde(skip)]
    verdict: &'static str,
}

impl Results {
    pub fn new(drill: &str, seed: u32, game: &Game, summary: GameSummary, folder: &Path) -> Self {
        let outcome = game.outcome().map(|outcome| (outcome.ending, outcome.won));
        Self {
            drill: drill.to_owned(),
            map: String::from_utf8_lossy(&game.world.map().name).replace(char::is_control, ""),
            seed,
            won: outcome.is_some_and(|(_, won)| won),
            frames: game.world.frame(),
            workers_killed: game.workers_killed(),
            units_lost: game.units_lost(),
            runbys: summary.runbys,
            frame_ms: summary.frame_ms,
            panics: summary.panics,
            record: summary.record.map(|record| folder.join(record)),
            report: None,
            folder: folder.to_owned(),
            verdict: match outcome {
                Some((Ending::EnemyDestroyed, _)) => "Won: the enemy has no buildings left",
                Some((Ending::BotDestroyed, _)) => "Lost: the bot has no buildings left",
                Some((Ending::BotLeft, _)) => "Lost: the bot left the game",
                Some((Ending::FrameLimit, true)) => "Won: the drill's goal was met",
                Some((Ending::FrameLimit, false)) if game.objective.is_some() => {
                    "Not won: the drill's goal was missed"
                }
                Some((Ending::FrameLimit, false)) => "Not won: time ran out",
                None => "Not finished",
            },
        }
    }
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.frames * 42 / 1000;
        writeln!(out, "{} on {}, seed {}", self.drill, self.map, self.seed)?;
        writeln!(
            out,
            "{}, after {} frames ({}:{:02})",
            self.verdict,
            self.frames,
            seconds / 60,
            seconds % 60
        )?;
        writeln!(
            out,
            "Workers killed: {}. Units lost: {}.",
            self.workers_killed, self.units_lost
        )?;
        for runby in &self.runbys {
            writeln!(
                out,
                "Runby at frame {}: {} zerglings sent, {} arrived, {} lost; {} workers killed",
                runby.start_frame, runby.launched, runby.arrived, runby.lost, runby.workers_killed
            )?;
        }
        let FrameTimes {
            first,
            mean,
            p99,
            max,
        } = self.frame_ms;
        writeln!(
            out,
            "Frame time in ms: first {first:.1}, mean {mean:.3}, p99 {p99:.2}, max {max:.1}"
        )?;
        for (label, path) in [("Record", &self.record), ("Report", &self.report)] {
            if let Some(path) = path {
                writeln!(out, "{label}: {}", path.display())?;
            }
        }
        writeln!(
            out,
            "Log: {}",
            self.folder.join(super::bot_process::LOG).display()
        )
    }
}
