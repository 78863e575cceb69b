//! Small situations for unit tests.

use rsbwapi::UnitType;

use super::rules::building_center;
use super::{MapData, Observation, Setup, Side, Unit, UnitId, World};
use crate::grid::{BitGrid, Pixel, Tile};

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

    /// Two start locations with minerals to their left, and our hatchery on the first.
    pub fn with_bases() -> Self {
        let mut scene = Self::new();
        scene.setup.start = Tile::new(10, 10);
        scene.setup.map.starts = vec![scene.setup.start, Tile::new(50, 50)];
        for site in [Tile::new(10, 10), Tile::new(10, 34), Tile::new(50, 50)] {
            for row in -3..5 {
                let at = building_center(UnitType::Resource_Mineral_Field, site.offset(-6, row));
                scene.add(UnitType::Resource_Mineral_Field, Side::Neutral, at);
            }
        }
        let home = building_center(UnitType::Zerg_Hatchery, scene.setup.start);
        scene.add(UnitType::Zerg_Hatchery, Side::Own, home);
        scene.seen.holdings.supply_total = 34;
        scene
    }

    /// A row of units, 24 pixels apart.
    pub fn row(&mut self, kind: UnitType, side: Side, count: i32, first: Pixel) {
        for index in 0..count {
            self.add(kind, side, first.offset(24 * index, 0));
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
        let resources = if kind.is_resource_container() {
            1500
        } else {
            0
        };
        let unit = Unit {
            resources,
            ..Unit::new(id, kind, side, at)
        };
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
