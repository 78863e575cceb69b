//! `skitter bench record`: plays a record's observations to the bot, and records them again.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use cpu_time::ThreadTime;
use serde::Serialize;

use crate::bot::Bot;
use crate::budget::Backstop;
use crate::invocation::{BadInput, Invocation, Report};
use crate::lab::rerun;
use crate::record::Recorder;
use crate::world::Output;

/// In frames.
const TWENTY_MINUTES: f64 = 28_800.0;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A game record (.skr)
    record: PathBuf,
}

/// Means are for one frame, and leave out frame 0.
#[derive(Debug, Serialize)]
struct Results {
    frames: i32,
    units: f64,
    bytes: u64,
    record_us: f64,
    bot_us: f64,
    /// The part of the client's turns that went on recording, when the game was really played.
    share_in_game: Option<f64>,
}

pub fn run(args: &Args, invocation: &Invocation) -> anyhow::Result<Report> {
    let (record, mut config) = rerun::open(&args.record, invocation)?;
    config.record.enabled = true;
    let folder = tempfile::tempdir()?;
    let mut recorder = Recorder::start(folder.path(), &record.setup, &config, "");
    let mut bot = Bot::new(record.setup.clone(), config);
    let (mut thinking, mut recording) = (Duration::ZERO, Duration::ZERO);
    let (mut frames, mut units, mut turn_micros) = (0, 0.0, 0.0);
    let mut playback = record.play();
    while let Some(moment) = playback.advance() {
        let (seen, fired_at) = (&moment.observation, moment.backstop_fired_at);
        // Another build would repeat its orders for ever, since the recorded units do not obey it.
        let output = Output {
            commands: moment.commands.clone(),
            decisions: moment.decisions.clone(),
            shapes: Vec::new(),
        };
        let start = ThreadTime::now();
        bot.step(seen, &mut Backstop::recorded(fired_at));
        let thought = ThreadTime::now();
        recorder.frame(seen, &output, fired_at, moment.micros, |it| bot.believe(it));
        if seen.frame.0 > 0 {
            recording += thought.elapsed();
            thinking += thought.duration_since(start);
            frames += 1;
            units += seen.units.len() as f64;
            turn_micros += f64::from(moment.micros);
        }
    }
    if frames == 0 {
        return Err(BadInput::in_file(&args.record, "the record has no frames to time").into());
    }
    let summary = record.summary.clone().unwrap_or_default();
    let written = recorder.finish(&summary).context("cannot write a record")?;
    let mean = |total: f64| total / f64::from(frames);
    // A frame's own time is stored before it is recorded, and the summary's times afterwards.
    let whole_turn = Some(summary.frame_ms.mean * 1000.0).filter(|&micros| micros > 0.0);
    let results = Results {
        frames,
        units: mean(units),
        bytes: written.metadata()?.len(),
        record_us: mean(recording.as_secs_f64() * 1e6),
        bot_us: mean(thinking.as_secs_f64() * 1e6),
        share_in_game: whole_turn.map(|whole| 1.0 - mean(turn_micros) / whole),
    };
    Report::new(&results, describe(&results))
}

fn describe(results: &Results) -> String {
    let in_game = results.share_in_game.map(|share| {
        format!(
            "\nIn the game itself, recording took {:.1}% of the frame time.",
            share * 100.0
        )
    });
    format!(
        "{} frames with {:.0} units on average take {:.2} MB, or {:.2} MB in 20 minutes.\n\
         A frame takes {:.1} microseconds to record, and {:.1} in the bot without its client.{}",
        results.frames,
        results.units,
        results.bytes as f64 / 1e6,
        results.bytes as f64 / 1e6 * TWENTY_MINUTES / f64::from(results.frames),
        results.record_us,
        results.bot_us,
        in_game.unwrap_or_default(),
    )
}
