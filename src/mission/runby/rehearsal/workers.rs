//! The workers of a mineral line: how many there are, and where they stand.

use rsbwapi::{Race, UnitType};

use crate::combat::Simulation;
use crate::config::RunbyConfig;
use crate::grid::Pixel;
use crate::world::{Base, Holder, Side, Unit, UnitId, World};

/// A zergling this many pixels from one of the target's patches has arrived.
const ARRIVAL: i32 = 6 * 32;
/// Workers this many pixels from a mineral line belong to it.
const MINERAL_LINE: i32 = 288;
/// A count of them holds for this many frames.
const COUNT_HOLDS: i32 = 720;
/// Bases fill up until this frame.
const SETTLED: i32 = 14_000;
/// The workers at a main that has not been counted, early and once it has filled up: drones, and others.
const USUAL_DRONES: [i32; 2] = [8, 10];
const USUAL_WORKERS: [i32; 2] = [13, 20];
/// A worker stands this many pixels from its patch.
const AT_PATCH: i32 = 48;

#[derive(Clone, Debug)]
pub(in crate::mission) struct Workers {
    pub kind: UnitType,
    /// Those that can be caught.
    pub count: i32,
    pub places: Vec<Pixel>,
}

fn patches<'a>(base: &'a Base, world: &'a World) -> impl Iterator<Item = Pixel> {
    let known = base
        .minerals
        .iter()
        .filter_map(|&id| world.neutrals.get(id));
    known.map(|patch| patch.position)
}

pub(in crate::mission::runby) fn has_arrived(at: Pixel, base: &Base, world: &World) -> bool {
    at.distance(base.center) < 4 * ARRIVAL
        && patches(base, world).any(|patch| patch.distance(at) <= ARRIVAL)
}

/// Whether it is a new base, whose depot is not finished.
pub(in crate::mission::runby) fn is_rising(base: &Base, world: &World) -> bool {
    let Holder::Enemy(depot) = base.holder else {
        return false;
    };
    (world.enemies.get(depot))
        .is_some_and(|it| it.ready_at > world.frame && it.unit.kind.what_builds().0.is_worker())
}

impl Workers {
    pub fn expected(base: &Base, world: &World) -> Self {
        let (kind, [early, late]) = match world.enemies.race() {
            Some(Race::Zerg) => (UnitType::Zerg_Drone, USUAL_DRONES),
            Some(Race::Terran) => (UnitType::Terran_SCV, USUAL_WORKERS),
            _ => (UnitType::Protoss_Probe, USUAL_WORKERS),
        };
        let known = world.enemies.all().iter().map(|enemy| &enemy.unit);
        let counted = known
            .filter(|unit| {
                unit.kind.is_worker() && unit.position.distance(base.mineral_line) < MINERAL_LINE
            })
            .count() as i32;
        let is_counted = world.frame - world.last_seen(base.mineral_line.tile()) < COUNT_HOLDS;
        let so_far = |all: i32| all * world.frame.0.min(SETTLED) / SETTLED;
        let present = match (is_counted || is_rising(base, world), base.is_start) {
            (true, _) => counted,
            (false, true) => counted.max(early + so_far(late - early)),
            (false, false) => counted.max(so_far(late) * 3 / 4),
        };
        Self {
            kind,
            // Some always get away, and more where they have a main to run to.
            count: present - present / if base.is_start { 5 } else { 3 },
            places: patches(base, world)
                .map(|patch| patch.toward(base.center, AT_PATCH))
                .collect(),
        }
    }

    pub fn seen(workers: &[&Unit]) -> Self {
        Self {
            kind: workers
                .first()
                .map_or(UnitType::Protoss_Probe, |it| it.kind),
            count: workers.len() as i32,
            places: workers.iter().map(|worker| worker.position).collect(),
        }
    }

    pub(super) fn add_to(&self, simulation: &mut Simulation, world: &World, config: &RunbyConfig) {
        for &at in self.places.iter().cycle().take(self.count as usize) {
            let worker = Unit::new(UnitId::default(), self.kind, Side::Enemy, at);
            simulation
                .add(&worker, world)
                .mine(config.chase_percent, config.worker_value);
        }
    }
}
