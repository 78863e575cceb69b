//! `skitter bench threat`.

mod army;
mod cellwise;

use std::hint::black_box;
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use serde::Serialize;

use crate::config::{InfluenceConfig, ThreatConfig};
use crate::influence::Influence;
use crate::invocation::{Invocation, Report};
use crate::threat::ThreatMap;
use crate::world::Layer;
use army::Army;
use cellwise::Cellwise;

/// On a busy machine, real time would count against the slower side: it is interrupted more often.
#[cfg(unix)]
type Stopwatch = ThreadTime;
/// Windows counts a thread's CPU time in ticks of 15 ms.
#[cfg(not(unix))]
type Stopwatch = std::time::Instant;

const FRAMES: usize = 64;
const ROUNDS: usize = 4;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The size of the enemy army, up to the game's limit
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u16).range(1..=1700))]
    units: u16,
}

/// Times are means for one frame.
#[derive(Debug, Serialize)]
struct Results {
    units: u16,
    update_us: f64,
    cellwise_us: f64,
    /// `update_us` when other work has filled the caches since the last frame.
    update_cold_us: f64,
    /// CPU time with `influence.thread` off.
    influence_us: f64,
    /// CPU time of both threads with it on.
    influence_thread_us: f64,
    /// The share of that on the bot's own thread.
    influence_caller_us: f64,
    /// For one of the five questions that squads ask, on average.
    workmap_us: f64,
}

pub fn run(args: &Args, invocation: &Invocation) -> anyhow::Result<Report> {
    let (config, army) = (&invocation.config, Army::new(args.units));
    let [update_us, cellwise_us, update_cold_us] = time_threat(&army, &config.threat)?;
    let influence = |thread| {
        let config = InfluenceConfig {
            thread,
            ..config.influence.clone()
        };
        time_influence(&army, &config)
    };
    let [influence_us, _] = influence(false);
    let [influence_thread_us, influence_caller_us] = influence(true);
    let workmap_us = time_workmaps(&army, &config.influence);
    let text = format!(
        "{} moving units, in microseconds a frame:\n\
         threat map    {update_us:8.1}  ({update_cold_us:.1} from cold caches)\n\
         cell by cell  {cellwise_us:8.1}  ({:.1} times as long)\n\
         influence     {influence_us:8.1}\n\
         \x20 on a thread {influence_thread_us:8.1}  ({influence_caller_us:.1} on the bot's own)\n\
         one workmap   {workmap_us:8.1}",
        args.units,
        cellwise_us / update_us,
    );
    let results = Results {
        units: args.units,
        update_us,
        cellwise_us,
        update_cold_us,
        influence_us,
        influence_thread_us,
        influence_caller_us,
        workmap_us,
    };
    Report::new(&results, text)
}

fn per_frame_us(total: Duration) -> f64 {
    (total.as_secs_f64() * 1e7 / FRAMES as f64).round() / 10.0
}

/// The map alone, the baseline alone, and the map with the baseline run between its frames.
///
/// Every round plays the same frames, and each frame counts with its best time.
fn time_threat(first: &Army, config: &ThreatConfig) -> anyhow::Result<[f64; 3]> {
    let no_culling = ThreatConfig {
        far_wait_frames: 0,
        ..config.clone()
    };
    let start = || {
        let army = first.clone();
        let mut map = ThreatMap::new(&army.world, &no_culling);
        map.update(&army.world, &[], u32::MAX);
        (Cellwise::new(&army.world, &map), map, army)
    };
    let update = |map: &mut ThreatMap, army: &Army| {
        map.update(&army.world, &[army.middle()], u32::MAX);
    };
    let mut best = [[Duration::MAX; FRAMES]; 3];
    for _ in 0..ROUNDS {
        let [alone, baseline, cold] = &mut best;
        let (mut cellwise, mut map, mut army) = start();
        for best in alone {
            army.march();
            keep_best(best, || update(&mut map, &army));
        }
        army = first.clone();
        for best in baseline {
            army.march();
            keep_best(best, || cellwise.update(&army.world));
        }
        anyhow::ensure!(
            cellwise.equals(&map),
            "the threat map and the baseline disagree"
        );

        let (mut cellwise, mut map, mut army) = start();
        for best in cold {
            army.march();
            cellwise.update(&army.world);
            keep_best(best, || update(&mut map, &army));
        }
    }
    Ok(best.map(|frames| per_frame_us(frames.iter().sum())))
}

/// Asks each question once a frame, at the place of one unit after another.
fn time_workmaps(army: &Army, config: &InfluenceConfig) -> f64 {
    let influence = Influence::new(&army.world, config);
    let mut best = Duration::MAX;
    for _ in 0..ROUNDS {
        keep_best(&mut best, || {
            for enemy in army
                .world
                .enemies
                .all()
                .iter()
                .cycle()
                .step_by(7)
                .take(FRAMES)
            {
                let at = enemy.unit.position;
                black_box([
                    influence.flee(at, Layer::Ground),
                    influence.spread_out(&enemy.unit),
                ]);
                black_box([
                    influence.defend(at),
                    influence.front_line(at),
                    influence.densest_workers(at),
                ]);
            }
        });
    }
    per_frame_us(best / 5)
}

fn keep_best(best: &mut Duration, work: impl FnOnce()) {
    let start = Stopwatch::now();
    work();
    *best = start.elapsed().min(*best);
}

/// The CPU time of the process and of this thread, in the best round.
fn time_influence(first: &Army, config: &InfluenceConfig) -> [f64; 2] {
    let mut army = first.clone();
    let mut march = || {
        army.march();
        army.world.clone()
    };
    // Made beforehand, since the worker's time cannot be told apart from that of making them.
    let worlds: Vec<_> = (0..=FRAMES).map(|_| march()).collect();
    let round = |_| {
        let mut influence = Influence::new(&worlds[0], config);
        let (process, thread) = (ProcessTime::now(), ThreadTime::now());
        for world in &worlds[1..] {
            influence.update(world);
            influence.paint_ahead(u32::MAX);
        }
        [process.elapsed(), thread.elapsed()]
    };
    let best = (0..ROUNDS).map(round).min();
    best.unwrap_or_default().map(per_frame_us)
}
