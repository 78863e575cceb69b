//! What `practice` prints.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use skitter_arena::game::Ending;

use super::lesson::Lesson;
use super::moment::Caveats;
use crate::summary::{FrameTimes, GameSummary};
use crate::words::clock;
use crate::world::RunbyReport;

/// The result and the counts are the arena's, and the rest is as the bot reports it.
#[derive(Serialize)]
pub struct Results {
    drill: String,
    map: String,
    seed: u32,
    won: bool,
    start_frame: i32,
    /// The last frame.
    frames: i32,
    workers_killed: i32,
    units_lost: i32,
    runbys: Vec<RunbyReport>,
    frame_ms: FrameTimes,
    panics: u32,
    pub record: Option<PathBuf>,
    pub report: Option<PathBuf>,
    folder: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    moment: Option<Caveats>,
    #[serde(skip)]
    verdict: &'static str,
}

impl Results {
    pub fn new(
        lesson: &Lesson,
        seed: u32,
        start_frame: i32,
        mut summary: GameSummary,
        folder: &Path,
    ) -> Self {
        let game = &lesson.game;
        // The bot also reports those that it only remembers.
        (summary.runbys).retain(|it| it.end_frame.0 >= start_frame);
        let outcome = game.outcome().map(|outcome| (outcome.ending, outcome.won));
        Self {
            drill: lesson.name.clone(),
            start_frame,
            moment: lesson.caveats.clone(),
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
        writeln!(out, "{} on {}, seed {}", self.drill, self.map, self.seed)?;
        if self.start_frame > 0 {
            writeln!(
                out,
                "From frame {} ({})",
                self.start_frame,
                clock(self.start_frame)
            )?;
        }
        for line in self.moment.iter().flat_map(Caveats::lines) {
            writeln!(out, "{line}")?;
        }
        let (verdict, frames) = (self.verdict, self.frames);
        let when = match self.start_frame {
            0 => format!("after {frames} frames"),
            _ => format!("at frame {frames}"),
        };
        writeln!(out, "{verdict}, {when} ({})", clock(frames))?;
        writeln!(
            out,
            "Workers killed: {}. Units lost: {}.",
            self.workers_killed, self.units_lost
        )?;
        for runby in &self.runbys {
            writeln!(
                out,
                "Runby at frame {}: {} zerglings sent, {} arrived, {} lost; {} killed",
                runby.start_frame,
                runby.launched,
                runby.arrived,
                runby.lost,
                crate::words::workers(runby.workers_killed)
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
