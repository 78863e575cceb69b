//! `skitter bench frame`: the bot's frame in the arena, with 200 zerglings against 400 enemies.

use anyhow::Context;
use cpu_time::ThreadTime;
use rsbwapi::{Position, Race, UnitType};
use serde::Serialize;
use skitter_arena::world::{BOT, Command, POINT, Player, PlayerId, Task, UnitId};
use skitter_arena::{Game, Server, World};

use crate::bot::Bot;
use crate::budget::Backstop;
use crate::grid::Pixel;
use crate::invocation::{Invocation, Report};
use crate::lab::practice::BotProcess;
use crate::lab::{maps, rerun};
use crate::summary::FrameTimes;
use crate::world::{MapData, Role};

const FRAMES: i32 = 2400;
const ENEMY: PlayerId = 1;
/// Packs of zerglings, and companies of enemies.
const GROUPS: usize = 20;
const PACK: [(UnitType, usize); 1] = [(UnitType::Zerg_Zergling, 10)];
const COMPANY: [(UnitType, usize); 4] = [
    (UnitType::Terran_Marine, 12),
    (UnitType::Terran_Vulture, 3),
    (UnitType::Terran_Goliath, 3),
    (UnitType::Terran_Siege_Tank_Tank_Mode, 2),
];
/// Frames between a company's marches.
const MARCH_PERIOD: usize = 480;

#[derive(Serialize)]
struct Results {
    /// The client's whole turn.
    frame_ms: FrameTimes,
    /// `Bot::step` alone, timed by running the game's record through it again.
    bot_ms: FrameTimes,
    /// The rest of a mean turn: rsbwapi with our calls to it, and the writing of the record.
    rsbwapi_ms: f64,
    record_ms: f64,
    /// Means over the frames.
    squads: f64,
    visible_enemies: f64,
    panics: u32,
}

/// Units that are replaced as they die.
struct Group {
    owner: PlayerId,
    members: Vec<(UnitType, Option<UnitId>)>,
}

impl Group {
    fn new(owner: PlayerId, kinds: &[(UnitType, usize)]) -> Self {
        let members = kinds
            .iter()
            .flat_map(|&(kind, count)| vec![(kind, None); count]);
        Self {
            owner,
            members: members.collect(),
        }
    }

    fn muster(&mut self, world: &mut World, at: Position) {
        for (kind, id) in &mut self.members {
            if id.is_none_or(|id| !world.unit(id).is_alive()) {
                *id = world.spawn_near(self.owner, *kind, at);
            }
        }
    }

    fn ids(&self) -> impl Iterator<Item = UnitId> {
        self.members.iter().filter_map(|&(_, id)| id)
    }
}

/// The companies march from base to base, each under an overlord that keeps it in the bot's sight.
struct War {
    /// Nearest to the bot's start first.
    bases: Vec<Position>,
    /// A pack, a company and its overlord.
    groups: Vec<[Group; 3]>,
}

impl War {
    fn new(map: &MapData, home: Position) -> anyhow::Result<Self> {
        let terrain = bwem_rs::Map::new(&map.into())?;
        let centers = terrain
            .bases()
            .iter()
            .map(|base| Pixel::from(base.center()));
        let mut bases: Vec<_> = centers.map(|at| Position::new(at.x, at.y)).collect();
        bases.sort_by_key(|base| base.get_approx_distance(home));
        let overlord = [(UnitType::Zerg_Overlord, 1)];
        let group = |_| {
            [
                Group::new(BOT, &PACK),
                Group::new(ENEMY, &COMPANY),
                Group::new(BOT, &overlord),
            ]
        };
        Ok(Self {
            bases,
            groups: (0..GROUPS).map(group).collect(),
        })
    }

    fn step(&mut self, world: &mut World) {
        let (ours, theirs) = self.bases.split_at(self.bases.len() / 3);
        let frame = world.frame() as usize;
        for (index, [pack, company, overlord]) in self.groups.iter_mut().enumerate() {
            let march = (frame + index * MARCH_PERIOD / GROUPS) / MARCH_PERIOD;
            let base = |march: usize| theirs[(index + 3 * march) % theirs.len()];
            pack.muster(world, ours[index % ours.len()]);
            company.muster(world, base(march));
            overlord.muster(world, base(march));
            for id in company.ids() {
                let is_away = world
                    .unit(id)
                    .position()
                    .get_approx_distance(base(march + 1))
                    > 256;
                if is_away && world.unit(id).task() == Task::Idle {
                    world.issue(id, Command::AttackMove(base(march + 1)));
                }
            }
            if let Some((overlord, leader)) = overlord.ids().next().zip(company.ids().next()) {
                world.teleport(overlord, world.unit(leader).position());
            }
        }
        let lasting = world
            .units()
            .filter(|(_, unit)| unit.kind().is_building() || unit.kind().is_flyer());
        for (id, kind) in lasting
            .map(|(id, unit)| (id, unit.kind()))
            .collect::<Vec<_>>()
        {
            world.unit_mut(id).hit_points = kind.max_hit_points() * POINT;
        }
    }
}

pub fn run(invocation: &Invocation) -> anyhow::Result<Report> {
    let (name, _) = maps::BUILT_IN[1];
    let map = maps::load_for_arena(name)?;
    let starts = [map.starts[0], map.starts[map.starts.len() / 2]];
    let mut war = War::new(&maps::load(name)?, starts[0].center())?;
    let players = [Race::Zerg, Race::Terran].into_iter().zip(starts);
    let mut game = Game::melee(
        map,
        players
            .map(|(race, start)| Player::new("Arena", race, start))
            .collect(),
        0,
    );
    game.max_frames = FRAMES;

    let folder = tempfile::tempdir()?;
    let mut overrides = vec![format!("army.max_squad_size={}", PACK[0].1)];
    overrides.extend(
        invocation
            .overrides
            .iter()
            .cloned()
            .chain(["record.enabled=true".into()]),
    );
    let mut server = Server::open()?;
    let mut process = BotProcess::start(
        &std::env::current_exe()?,
        folder.path(),
        server.id(),
        &overrides,
    )?;
    server.accept(|| process.is_running())?;
    server.play(&mut game, |game| war.step(&mut game.world))?;
    drop(server);
    let summary = process.finish()?;

    let record = folder
        .path()
        .join(summary.record.context("the bot wrote no record")?);
    let (record, config) = rerun::open(&record, invocation)?;
    let mut bot = Bot::new(record.setup.clone(), config);
    let (mut steps, mut turns, mut squads, mut enemies) = (Vec::new(), Vec::new(), 0, 0);
    let mut playback = record.play();
    while let Some(moment) = playback.advance() {
        let began = ThreadTime::now();
        bot.step(
            &moment.observation,
            &mut Backstop::recorded(moment.backstop_fired_at),
        );
        steps.push(began.elapsed().as_micros() as u32);
        turns.push(moment.micros);
        squads += bot
            .squads()
            .filter(|squad| squad.role != Role::Scout)
            .count();
        enemies += bot.world().enemies.visible().count();
    }
    let (bot_ms, unrecorded) = (
        FrameTimes::from_micros(&steps),
        FrameTimes::from_micros(&turns),
    );
    let results = Results {
        frame_ms: summary.frame_ms,
        bot_ms,
        rsbwapi_ms: unrecorded.mean - bot_ms.mean,
        record_ms: summary.frame_ms.mean - unrecorded.mean,
        squads: squads as f64 / steps.len() as f64,
        visible_enemies: enemies as f64 / steps.len() as f64,
        panics: summary.panics,
    };
    Report::new(&results, results.describe())
}

impl Results {
    fn describe(&self) -> String {
        let line = |times: FrameTimes| {
            format!(
                "mean {:.2} ms, p99 {:.2} ms, max {:.2} ms",
                times.mean, times.p99, times.max
            )
        };
        format!(
            "{FRAMES} frames with {:.1} squads and {:.0} enemies in sight, on average; {} panics\n\
             the bot:     {}\n\
             rsbwapi:     mean {:.2} ms\n\
             the record:  mean {:.2} ms\n\
             whole turn:  {}",
            self.squads,
            self.visible_enemies,
            self.panics,
            line(self.bot_ms),
            self.rsbwapi_ms,
            self.record_ms,
            line(self.frame_ms),
        )
    }
}
