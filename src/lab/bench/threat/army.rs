//! A late-game army that never stands still.

use rsbwapi::UnitType as Kind;

use crate::grid::{BitGrid, Pixel};
use crate::world::{MapData, Observation, Setup, Side, Unit, UnitId, Upgrades, World, rules};

const MAP_TILES: i32 = 128;
const GROUP: u16 = 12;
/// How far from its group's centre a unit starts, in pixels.
const SCATTER: i32 = 96;
const KINDS: [Kind; 17] = [
    Kind::Terran_Marine,
    Kind::Protoss_Dragoon,
    Kind::Zerg_Hydralisk,
    Kind::Terran_Siege_Tank_Tank_Mode,
    Kind::Protoss_Zealot,
    Kind::Zerg_Mutalisk,
    Kind::Terran_Goliath,
    Kind::Protoss_Archon,
    Kind::Zerg_Zergling,
    Kind::Terran_Vulture,
    Kind::Protoss_Carrier,
    Kind::Zerg_Ultralisk,
    Kind::Terran_Battlecruiser,
    Kind::Protoss_Reaver,
    Kind::Terran_Science_Vessel,
    Kind::Protoss_Corsair,
    Kind::Terran_Wraith,
];

#[derive(Clone)]
pub struct Army {
    pub world: World,
    seen: Observation,
    /// In pixels a frame.
    velocities: Vec<Pixel>,
}

impl Army {
    /// Mixed groups all over the map, each with its own heading, and each unit at its top speed.
    pub fn new(units: u16) -> Self {
        let mut map = MapData::open_field(MAP_TILES, MAP_TILES);
        // Cliffs with gaps, for ground influence to spread round. The army ignores them.
        map.walkable = BitGrid::from_fn(MAP_TILES * 4, MAP_TILES * 4, |cell| {
            (cell.x % 128 >= 8 || cell.y % 128 >= 96) && (cell.y % 128 >= 8 || cell.x % 128 >= 96)
        });
        let mut random = fastrand::Rng::with_seed(1);
        let mut within =
            |limit: i32| Pixel::new(random.i32(-limit..limit), random.i32(-limit..limit));
        let mut army = Self {
            world: World::new(Setup {
                map,
                ..Setup::default()
            }),
            seen: Observation::default(),
            velocities: Vec::new(),
        };
        for first in (0..units).step_by(GROUP.into()) {
            let center = army.middle() + within(MAP_TILES * 16 - SCATTER);
            let heading = within(1000);
            for id in first..units.min(first + GROUP) {
                let kind = KINDS[usize::from(id) % KINDS.len()];
                let speed = (rules::speed(kind, &Upgrades::NONE) + 255) / 256;
                let velocity = Pixel::default().toward(heading, speed * 256);
                let rounded = |length: i32| (length + 128) >> 8;
                army.velocities
                    .push(Pixel::new(rounded(velocity.x), rounded(velocity.y)));
                let unit = Unit::new(UnitId(id), kind, Side::Enemy, center + within(SCATTER));
                army.seen.units.push(unit);
            }
        }
        army.world.update(&army.seen);
        army
    }

    pub fn middle(&self) -> Pixel {
        let map = self.world.map();
        Pixel::new(map.width() * 16, map.height() * 16)
    }

    /// Goes on by one frame. A unit turns back at the edge of the map.
    pub fn march(&mut self) {
        for (unit, velocity) in self.seen.units.iter_mut().zip(&mut self.velocities) {
            let ahead = unit.position + *velocity;
            if self.world.map().clamp(ahead) != ahead {
                *velocity = Pixel::default() - *velocity;
            }
            unit.position = unit.position + *velocity;
        }
        self.seen.frame = self.seen.frame + 1;
        self.world.update(&self.seen);
    }
}
