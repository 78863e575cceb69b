//! Stands in for StarCraft in long runs: many connections, or one long war.
//!
//! `host MAP CONNECTIONS FRAMES UNITS [BOT [ARGUMENT...]]` plays one match on each connection, and
//! keeps each side at UNITS units. It starts BOT if one is given, and on Linux prints that
//! process's resident memory ten times a match.

use std::error::Error;
use std::path::Path;
use std::process::{Child, Command};

use bwapi_wrapper::prelude::{Position, Race, UnitType};
use skitter_arena::server::ID_VARIABLE;
use skitter_arena::world::{self, BOT, POINT, Player, Task, UnitId};
use skitter_arena::{Game, Map, Server, World};

const ENEMY: usize = 1;
const MUSTER_PERIOD: i32 = 24;
/// Of every 1,000 frames, those in which wounds are not healed. A match has only 10,000 unit ids.
const DEADLY_FRAMES: i32 = 120;
const RECRUITS: [[UnitType; 4]; 2] = [
    [
        UnitType::Zerg_Zergling,
        UnitType::Zerg_Zergling,
        UnitType::Zerg_Hydralisk,
        UnitType::Zerg_Drone,
    ],
    [
        UnitType::Terran_Marine,
        UnitType::Terran_Marine,
        UnitType::Terran_Vulture,
        UnitType::Terran_Goliath,
    ],
];

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [map, connections, frames, units, bot @ ..] = &args[..] else {
        return Err("usage: host MAP CONNECTIONS FRAMES UNITS [BOT [ARGUMENT...]]".into());
    };
    let map = Map::load(Path::new(map))?;
    let (connections, frames, units): (u32, i32, usize) =
        (connections.parse()?, frames.parse()?, units.parse()?);

    let mut server = Server::open()?;
    let start = |(program, args): (&String, &[String])| {
        let id = server.id().to_string();
        Command::new(program)
            .args(args)
            .env(ID_VARIABLE, id)
            .spawn()
    };
    let mut bot = bot.split_first().map(start).transpose()?;
    for connection in 0..connections {
        if connection > 0 {
            server = server.restart()?;
        }
        server.accept(|| true)?;
        let races = [Race::Zerg, Race::Terran].into_iter().zip(&map.starts);
        let players = races.map(|(race, &start)| Player::new(format!("{race:?}"), race, start));
        let mut game = Game::melee(map.clone(), players.collect(), connection);
        game.max_frames = frames;
        server.play(&mut game, |game| {
            keep_the_war_going(&mut game.world, units);
            let frame = game.world.frame();
            if frame > 0
                && frame % (frames / 10).max(1) == 0
                && let Some(memory) = bot.as_ref().and_then(resident_memory)
            {
                let alive = [BOT, ENEMY].map(|side| game.world.units_of(side).count());
                eprintln!("frame {frame}: {alive:?} units, {memory}");
            }
        })?;
    }
    drop(server);
    match bot.as_mut().map(Child::wait).transpose()? {
        Some(status) if !status.success() => Err(format!("the bot ended with {status}").into()),
        _ => Ok(()),
    }
}

fn keep_the_war_going(world: &mut World, units: usize) {
    let heals = world.frame() % 1000 >= DEADLY_FRAMES;
    let fighters = [BOT, ENEMY].into_iter();
    let fighters = fighters.flat_map(|side| world.units_of(side));
    let mended = fighters.filter(|(_, unit)| heals || unit.kind().is_building());
    for id in mended.map(|(id, _)| id).collect::<Vec<UnitId>>() {
        let unit = world.unit_mut(id);
        unit.hit_points = unit.kind().max_hit_points().max(1) * POINT;
    }
    if world.frame() % MUSTER_PERIOD != MUSTER_PERIOD - 1 {
        return;
    }
    let homes = [BOT, ENEMY].map(|side| world.players[side].start.center());
    for side in [BOT, ENEMY] {
        let alive = world.units_of(side).count();
        for (number, &kind) in (alive..units).zip(RECRUITS[side].iter().cycle()).take(20) {
            let cell = number as i32 % 49;
            let offset = Position::new(cell % 7 - 1, cell / 7 - 1) * 80;
            world.spawn_near(side, kind, homes[side] + offset);
        }
    }
    let idle = world.units_of(ENEMY);
    let idle = idle.filter(|(_, unit)| unit.task() == Task::Idle && !unit.kind().is_worker());
    for id in idle.map(|(id, _)| id).collect::<Vec<UnitId>>() {
        world.issue(id, world::Command::AttackMove(homes[BOT]));
    }
}

fn resident_memory(bot: &Child) -> Option<String> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", bot.id())).ok()?;
    let lines = status.lines();
    let lines = lines.filter(|line| line.starts_with("VmRSS") || line.starts_with("VmHWM"));
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    Some(words.join(" "))
}
