//! A small game that a test edits and steps.

use std::sync::LazyLock;

use proptest::test_runner::{Config as Cases, RngSeed};
use rsbwapi::{Race, UnitType, UpgradeType};
use skitter::config::{Config, ThreatConfig};
use skitter::grid::{BitGrid, Pixel, Walk};
use skitter::threat::{Sources, ThreatMap};
use skitter::world::{
    Layer, MapData, Observation, Opponent, PlayerId, Setup, Side, Unit, UnitId, Upgrades, World,
};

pub const MIDDLE: Pixel = Pixel::new(1024, 1024);
pub const LAYERS: [Layer; 2] = [Layer::Ground, Layer::Air];
pub const SOURCES: [Sources; 3] = [Sources::Seen, Sources::Remembered, Sources::Both];

/// Shared, because a new world analyses its terrain.
pub static OPEN_FIELD: LazyLock<World> = LazyLock::new(|| world_on(MapData::open_field(64, 64)));

pub fn world_on(map: MapData) -> World {
    World::new(Setup {
        map,
        ..Setup::default()
    })
}

pub fn seeded(cases: u32) -> Cases {
    Cases {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Cases::default()
    }
}

pub struct Scene {
    pub world: World,
    pub seen: Observation,
    pub config: ThreatConfig,
    pub threat: ThreatMap,
    issued: u16,
}

impl Scene {
    /// Open ground, 64 tiles wide, all in sight.
    pub fn new() -> Self {
        Self::of(OPEN_FIELD.clone(), Config::default().threat)
    }

    pub fn on(map: MapData) -> Self {
        Self::of(world_on(map), Config::default().threat)
    }

    pub fn of(world: World, config: ThreatConfig) -> Self {
        let map = world.map();
        let seen = Observation {
            visible: BitGrid::from_fn(map.width(), map.height(), |_| true),
            opponents: vec![Opponent {
                id: PlayerId(1),
                race: Race::Terran,
                upgrades: Upgrades::NONE,
            }],
            ..Observation::default()
        };
        Self {
            threat: ThreatMap::new(&world, &config),
            world,
            seen,
            config,
            issued: 0,
        }
    }

    /// One enemy, already painted, in the middle.
    pub fn with(kind: UnitType) -> (Self, UnitId) {
        let mut scene = Self::new();
        let id = scene.add(kind, Side::Enemy, MIDDLE);
        scene.run(1);
        (scene, id)
    }

    pub fn add(&mut self, kind: UnitType, side: Side, at: Pixel) -> UnitId {
        self.issued += 1;
        self.seen
            .units
            .push(Unit::new(UnitId(self.issued), kind, side, at));
        UnitId(self.issued)
    }

    pub fn unit(&mut self, id: UnitId) -> &mut Unit {
        self.seen
            .units
            .iter_mut()
            .find(|unit| unit.id == id)
            .unwrap()
    }

    /// Takes the unit out of the observation, and leaves its tile as it is.
    pub fn vanish(&mut self, id: UnitId) {
        self.seen.units.retain(|unit| unit.id != id);
    }

    pub fn hide(&mut self, id: UnitId) {
        let tile = self.unit(id).position.tile();
        self.seen.visible.set(tile, false);
        self.vanish(id);
    }

    pub fn kill(&mut self, id: UnitId) {
        self.vanish(id);
        self.seen.destroyed.push(id);
    }

    pub fn show_upgrade(&mut self, upgrade: UpgradeType, level: u8) {
        self.seen.opponents[0].upgrades.levels[upgrade as usize] = level;
    }

    /// One frame for the world, but not for the threat map.
    pub fn observe(&mut self) {
        self.seen.frame = self.seen.frame + 1;
        self.world.update(&self.seen);
        self.seen.destroyed.clear();
    }

    pub fn run(&mut self, frames: i32) {
        for _ in 0..frames {
            self.observe();
            self.threat.update(&self.world, &[], u32::MAX);
        }
    }

    pub fn rebuilt(&self) -> ThreatMap {
        let mut map = ThreatMap::new(&self.world, &self.config);
        map.update(&self.world, &[], u32::MAX);
        map
    }

    pub fn ground(&self, at: Pixel) -> i32 {
        self.threat.damage(Layer::Ground, Sources::Both, at.walk())
    }

    /// The ground damage this many pixels to the right of the middle.
    pub fn ground_at(&self, dx: i32) -> i32 {
        self.ground(MIDDLE.offset(dx, 0))
    }

    pub fn cells(&self) -> impl Iterator<Item = Walk> + use<> {
        let (width, height) = (self.world.map().width() * 4, self.world.map().height() * 4);
        (0..height).flat_map(move |y| (0..width).map(move |x| Walk::new(x, y)))
    }
}
