//! Tells the game record what the bot believes.

use std::sync::Arc;

use rsbwapi::UnitType;

use super::Bot;
use crate::grid::{Grid, Tile, Walk};
use crate::influence::Heat;
use crate::record::{
    self, Areas, BELIEF_PERIOD, BaseSite, Beliefs, Choke, Reach, Remembered, SquadPlan, ThreatStamp,
};
use crate::threat::{Field, Stamp};
use crate::world::{Enemy, World};

const LAYERS: [(Heat, &str); 8] = [
    (Heat::EnemyPresence, "enemy presence"),
    (Heat::EnemyThreat, "enemy threat"),
    (Heat::EnemyAirThreat, "enemy air threat"),
    (Heat::EnemyWorkers, "enemy workers"),
    (Heat::Trails, "enemy trails"),
    (Heat::OwnPresence, "our presence"),
    (Heat::OwnThreat, "our threat"),
    (Heat::Deaths, "our deaths"),
];

/// A stamp's id is its unit's, with room below it to tell that unit's stamps apart.
const STAMP_BITS: u32 = 10;
const NO_UNIT: u32 = 1 << u16::BITS;

impl Bot {
    /// Brings `beliefs` up to date. Of the influence layers it takes one each time, in turn.
    pub fn believe(&self, beliefs: &mut Beliefs) {
        let world = self.world();
        let hidden = world.enemies.all().iter().filter(|enemy| !enemy.visible);
        beliefs.remembered.clear();
        beliefs.remembered.extend(hidden.map(remembered));
        list_threats(self.threats().stamps(), world, &mut beliefs.threats);
        beliefs.squads = self.squads().map(SquadPlan::from).collect();
        beliefs.squads.sort_by_key(|squad| squad.id);
        beliefs.runbys = self.runbys();

        if beliefs.influence.is_empty() {
            let empty = |(_, name): (_, &str)| record::Heat {
                name: name.to_owned(),
                levels: Vec::new(),
            };
            beliefs.influence = LAYERS.map(empty).into();
        }
        let turn = (world.frame.0 as u32 / BELIEF_PERIOD) as usize % LAYERS.len();
        let layer = self.influence().layer(LAYERS[turn].0);
        coarsen(layer, &mut beliefs.influence[turn].levels);

        let chokes = world.terrain.chokepoints().iter().map(choke);
        if beliefs.areas.cells.is_empty() || !chokes.eq(beliefs.areas.chokes.iter().cloned()) {
            beliefs.areas = Arc::new(areas(world));
        }
    }
}

fn remembered(enemy: &Enemy) -> Remembered {
    Remembered {
        id: enemy.unit.id,
        kind: enemy.unit.kind,
        player: enemy.unit.player,
        position: enemy.unit.position,
        flags: enemy.unit.flags,
        hit_points: enemy.unit.hit_points,
        shields: enemy.unit.shields,
        located: enemy.located,
        last_seen: enemy.last_seen,
    }
}

fn list_threats(stamps: impl Iterator<Item = Stamp>, world: &World, out: &mut Vec<ThreatStamp>) {
    out.clear();
    for stamp in stamps {
        let first_id = stamp.unit.map_or(NO_UNIT, |id| id.0.into()) << STAMP_BITS;
        let sibling = out.last().filter(|last| last.unit == stamp.unit);
        let enemy = stamp.unit.and_then(|id| world.enemies.get(id));
        out.push(ThreatStamp {
            id: sibling.map_or(first_id, |last| last.id + 1),
            reach: match stamp.field {
                Field::Ground => Reach::Ground,
                Field::Air => Reach::Air,
                Field::Detection => Reach::Detection,
            },
            unit: stamp.unit,
            kind: enemy.map_or(UnitType::Unknown, |enemy| enemy.unit.kind),
            weapon: stamp.weapon,
            bounds: stamp.core(),
            min_range: stamp.min_range,
            max_range: stamp.max_range,
            damage: stamp.damage,
            remembered: !stamp.seen,
        });
    }
    out.sort_by_key(|stamp| stamp.id);
}

/// Each square's level is the number of binary digits in its greatest value.
fn coarsen(layer: &Grid<i32, 32>, levels: &mut Vec<u8>) {
    const SIDE: usize = record::Heat::CELL_TILES as usize;
    let width = layer.width() as usize;
    let mut bits = vec![0; width.next_multiple_of(SIDE)];
    levels.clear();
    for band in layer.cells().chunks(width * SIDE) {
        bits.fill(0);
        for row in band.chunks_exact(width) {
            for (bits, &value) in bits.iter_mut().zip(row) {
                *bits |= value.max(0) as u32;
            }
        }
        levels.extend(bits.chunks_exact(SIDE).map(|square| {
            let any = square.iter().fold(0, |any, bits| any | bits);
            ((u32::BITS - any.leading_zeros()) as u8).min(record::Heat::MAX_LEVEL)
        }));
    }
}

fn choke(chokepoint: &bwem_rs::Chokepoint) -> Choke {
    let pixel = |cell| Walk::from(cell).center();
    Choke {
        center: pixel(chokepoint.center()),
        ends: chokepoint.ends().map(pixel),
        blocked: chokepoint.is_blocked(),
    }
}

fn areas(world: &World) -> Areas {
    let (terrain, walkable) = (&world.terrain, &world.map().walkable);
    let area = |x, y| terrain.area_at(Walk::new(x, y).into());
    let rows = 0..walkable.height();
    let cells = rows.flat_map(|y| (0..walkable.width()).map(move |x| area(x, y)));
    let base = |base: &bwem_rs::Base| BaseSite {
        tile: Tile::from(base.tile()),
        start: base.is_start(),
    };
    Areas {
        cells: cells
            .map(|id| id.map_or(0, |id| id.index() as u16 + 1))
            .collect(),
        chokes: terrain.chokepoints().iter().map(choke).collect(),
        bases: terrain.bases().iter().map(base).collect(),
    }
}
