//! A map on which seeded clusters of defenders come and go.

use fastrand::Rng;
use rsbwapi::UnitType;

use crate::config::Config;
use crate::grid::{BitGrid, Pixel, Walk};
use crate::path::Navigator;
use crate::threat::{Sources, ThreatMap};
use crate::world::{Layer, MapData, Observation, Setup, Side, Unit, UnitId, World};

/// Of the walkable cells, in percent.
const COVER: std::ops::RangeInclusive<u32> = 10..=25;
/// How far a defender stands from the middle of its cluster, along each axis, in pixels.
const SCATTER: i32 = 64;
const DEFENDERS: [UnitType; 6] = [
    UnitType::Protoss_Photon_Cannon,
    UnitType::Zerg_Sunken_Colony,
    UnitType::Terran_Marine,
    UnitType::Protoss_Dragoon,
    UnitType::Zerg_Hydralisk,
    UnitType::Terran_Siege_Tank_Siege_Mode,
];

pub struct Battlefield {
    pub world: World,
    pub threat: ThreatMap,
    pub navigator: Navigator,
    seen: Observation,
    ground: Vec<Pixel>,
}

impl Battlefield {
    pub fn new(map: MapData, config: &Config) -> Self {
        let seen = Observation {
            visible: BitGrid::new(map.width(), map.height()),
            ..Observation::default()
        };
        let ground = map.walkable.ones().map(Walk::center).collect();
        let world = World::new(Setup {
            map,
            ..Setup::default()
        });
        Self {
            threat: ThreatMap::new(&world, &config.threat),
            navigator: Navigator::new(&world, &config.path),
            world,
            seen,
            ground,
        }
    }

    /// Replaces the defenders. False if they came to cover too much of the ground.
    pub fn redeploy(&mut self, random: &mut Rng) -> bool {
        self.seen.destroyed = self.seen.units.drain(..).map(|unit| unit.id).collect();
        self.advance();
        let wanted = random.u32(COVER);
        let mut ids = (5000..).map(UnitId);
        while self.percent_covered() < f64::from(wanted) {
            let middle = self.ground[random.u32(..self.ground.len() as u32) as usize];
            let kind = DEFENDERS[random.u32(..DEFENDERS.len() as u32) as usize];
            for id in ids.by_ref().take(random.u32(1..=4) as usize) {
                let position = middle.offset(
                    random.i32(-SCATTER..=SCATTER),
                    random.i32(-SCATTER..=SCATTER),
                );
                let position = self.world.map().clamp(position);
                self.seen
                    .units
                    .push(Unit::new(id, kind, Side::Enemy, position));
            }
            self.advance();
        }
        self.percent_covered() <= f64::from(*COVER.end())
    }

    fn advance(&mut self) {
        // Time stands still, so that no mobile defender comes to count as an obstacle.
        self.seen.frame.0 = 1;
        self.world.update(&self.seen);
        self.seen.destroyed.clear();
        self.threat.update(&self.world, &[], u32::MAX);
        self.navigator.sync(&self.world, &self.threat);
    }

    fn percent_covered(&self) -> f64 {
        let threatened = self.threat.blocked(Layer::Ground, Sources::Both).words();
        let words = self.world.map().walkable.words().iter().zip(threatened);
        let covered: u32 = words
            .map(|(ground, threatened)| (ground & threatened).count_ones())
            .sum();
        f64::from(covered) * 100.0 / self.ground.len() as f64
    }
}
