//! Small situations for unit tests.

use rsbwapi::UnitType;

use super::{MapData, Observation, Setup, Side, Unit, UnitId, World};
use crate::grid::{BitGrid, Pixel};

/// An open field of 64 by 64 tiles, all in sight, with a latency of 3 frames.
pub struct Scene {
    pub setup: Setup,
    pub seen: Observation,
}

impl Scene {
    pub fn new() -> Self {
        let all = BitGrid::from_fn(64, 64, |_| true);
        Self {
            setup: Setup {
                map: MapData::open_field(64, 64),
                latency: 3,
                ..Setup::default()
            },
            seen: Observation {
                visible: all.clone(),
                creep: all,
                ..Observation::default()
            },
        }
    }

    pub fn own(&mut self, kind: UnitType, x: i32, y: i32) -> &mut Unit {
        self.add(kind, Side::Own, Pixel::new(x, y))
    }

    pub fn enemy(&mut self, kind: UnitType, x: i32, y: i32) -> &mut Unit {
        self.add(kind, Side::Enemy, Pixel::new(x, y))
    }

    pub fn add(&mut self, kind: UnitType, side: Side, at: Pixel) -> &mut Unit {
        let id = UnitId(self.seen.units.last().map_or(0, |unit| unit.id.0 + 1));
        let unit = Unit::new(id, kind, side, at);
        if side == Side::Neutral {
            self.setup.map.neutrals.push(unit);
        }
        self.seen.units.push_mut(unit)
    }

    pub fn world(&self) -> World {
        let mut world = World::new(self.setup.clone());
        world.update(&self.seen);
        world
    }
}
