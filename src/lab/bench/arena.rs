//! `skitter bench arena`: the engine alone, in a war that never ends.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use rsbwapi::{Position, Race, UnitType};
use serde::Serialize;
use skitter_arena::world::{Command, POINT, Player, PlayerId, Task, UnitId};
use skitter_arena::{Game, Map, World};

use crate::invocation::Report;
use crate::lab::maps;

const FRAMES: i32 = 10_000;
const ROUNDS: usize = 3;
/// Frames between replacing the dead.
const MUSTER_PERIOD: i32 = 24;
/// Each side's units, in tenths of their number.
const ARMIES: [[(UnitType, u16); 3]; 2] = [
    [
        (UnitType::Zerg_Drone, 3),
        (UnitType::Zerg_Zergling, 5),
        (UnitType::Zerg_Hydralisk, 2),
    ],
    [
        (UnitType::Terran_SCV, 3),
        (UnitType::Terran_Marine, 6),
        (UnitType::Terran_Vulture, 1),
    ],
];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Workers and fighters of both sides together
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(20..=600))]
    units: u16,
}

#[derive(Serialize)]
struct Figures {
    frames_per_second: f64,
    /// Whether every round, from the same seed, ended with the same units in the same state.
    repeatable: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Report> {
    let map = maps::load_for_arena(maps::BUILT_IN[0].0)?;
    let rounds: Vec<(f64, u64, i32)> = (0..ROUNDS).map(|_| round(&map, args.units)).collect();
    let figures = Figures {
        frames_per_second: rounds
            .iter()
            .map(|round| f64::from(FRAMES) / round.0)
            .fold(0.0, f64::max),
        repeatable: rounds.iter().all(|round| round.1 == rounds[0].1),
    };
    let text = format!(
        "{:.0} frames a second with {} units, over {FRAMES} frames and {} deaths (best of {ROUNDS} rounds)\nThe rounds {}.",
        figures.frames_per_second,
        args.units,
        rounds[0].2,
        if figures.repeatable {
            "were the same game"
        } else {
            "DIFFERED"
        },
    );
    Report::new(&figures, text)
}

/// The seconds taken, a fingerprint of the end, and how many units died.
fn round(map: &Map, units: u16) -> (f64, u64, i32) {
    let players = [Race::Zerg, Race::Terran]
        .into_iter()
        .zip(&map.starts)
        .map(|(race, &start)| Player::new("", race, start));
    let mut game = Game::melee(map.clone(), players.collect(), 0);
    let started = Instant::now();
    for frame in 0..FRAMES {
        if frame % MUSTER_PERIOD == 0 {
            (0..ARMIES.len()).for_each(|player| muster(&mut game.world, player, units));
        }
        game.step();
    }
    let seconds = started.elapsed().as_secs_f64();
    let mut fingerprint = DefaultHasher::new();
    for (id, unit) in game.world.units() {
        (id, unit.position(), unit.hit_points).hash(&mut fingerprint);
    }
    (
        seconds,
        fingerprint.finish(),
        game.world
            .players
            .iter()
            .flat_map(|player| player.lost)
            .sum(),
    )
}

/// Replaces a side's dead, mends its depot, and sends its idle units to mine or to attack.
fn muster(world: &mut World, player: PlayerId, units: u16) {
    let [home, away]: [Position; 2] =
        [player, 1 - player].map(|player| world.players[player].start.center());
    for (kind, tenths) in ARMIES[player] {
        let alive = world
            .units_of(player)
            .filter(|(_, unit)| unit.kind() == kind)
            .count();
        for _ in alive..usize::from(units * tenths / 20) {
            world.spawn_near(player, kind, home);
        }
    }
    let fields: Vec<UnitId> = (world.units())
        .filter(|(_, unit)| {
            unit.kind().is_mineral_field() && unit.position().get_approx_distance(home) < 10 * 32
        })
        .map(|(id, _)| id)
        .collect();
    let idle: Vec<(UnitId, UnitType)> = world
        .units_of(player)
        .filter(|(_, unit)| unit.task() == Task::Idle)
        .map(|(id, unit)| (id, unit.kind()))
        .collect();
    for (id, kind) in idle {
        if kind.is_building() {
            world.unit_mut(id).hit_points = kind.max_hit_points() * POINT;
        } else if let Some(&field) = fields
            .get(id % fields.len().max(1))
            .filter(|_| kind.is_worker())
        {
            world.issue(id, Command::Gather(field));
        } else if kind.can_attack() {
            world.issue(id, Command::AttackMove(away));
        }
    }
}
