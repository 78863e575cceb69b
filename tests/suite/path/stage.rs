//! A small game in which the test moves the units.

use rsbwapi::UnitType;
use skitter::budget::{Progress, Work};
use skitter::config::Config;
use skitter::grid::{BitGrid, Pixel, Tile, Walk};
use skitter::path::search::touched_cells;
use skitter::path::{Goal, Navigator, Query, Route, RouteId};
use skitter::threat::{Sources, ThreatMap};
use skitter::world::{Layer, MapData, Observation, Setup, Side, Unit, UnitId, World};

pub const LING: UnitType = UnitType::Zerg_Zergling;
pub const ID: RouteId = RouteId(7);

pub fn at(x: i32, y: i32) -> Pixel {
    Tile::new(x, y).corner()
}

pub fn query(from: Pixel, to: Pixel, goal: Goal) -> Query {
    Query {
        goal,
        ..Query::new(LING, from, to)
    }
}

pub struct Stage {
    pub config: Config,
    pub seen: Observation,
    pub world: World,
    pub threat: ThreatMap,
    pub navigator: Navigator,
}

impl Stage {
    /// A map of 96×64 tiles.
    pub fn new(overrides: &[&str], is_wall: impl Fn(Tile) -> bool) -> Self {
        let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
        let config = Config::default().with_overrides(&overrides).unwrap();
        let map = MapData {
            walkable: BitGrid::from_fn(96 * 4, 64 * 4, |cell: Walk| !is_wall(cell.tile())),
            buildable: BitGrid::from_fn(96, 64, |tile| !is_wall(tile)),
            ..MapData::open_field(96, 64)
        };
        let world = World::new(Setup {
            map,
            ..Setup::default()
        });
        Self {
            seen: Observation {
                visible: BitGrid::from_fn(96, 64, |_| true),
                ..Observation::default()
            },
            threat: ThreatMap::new(&world, &config.threat),
            navigator: Navigator::new(&world, &config.path),
            world,
            config,
        }
    }

    pub fn open() -> Self {
        Self::new(&[], |_| false)
    }

    /// Three rooms in a row. Both walls have a door at each of these rows of tiles.
    pub fn rooms(door_rows: &[i32]) -> Self {
        Self::new(&[], |tile| {
            matches!(tile.x, 30..34 | 62..66) && !door_rows.contains(&tile.y)
        })
    }

    pub fn add(&mut self, kind: UnitType, side: Side, position: Pixel) -> UnitId {
        let id = UnitId(self.seen.units.last().map_or(1, |unit| unit.id.0 + 1));
        self.seen.units.push(Unit::new(id, kind, side, position));
        id
    }

    pub fn cannon(&mut self, position: Pixel) -> UnitId {
        self.add(UnitType::Protoss_Photon_Cannon, Side::Enemy, position)
    }

    pub fn kill(&mut self, id: UnitId) {
        self.seen.units.retain(|unit| unit.id != id);
        self.seen.destroyed.push(id);
    }

    pub fn step_with(&mut self, mut work: Work) -> Progress {
        self.seen.frame.0 += 1;
        self.world.update(&self.seen);
        self.seen.destroyed.clear();
        self.threat.update(&self.world, &[], u32::MAX);
        self.navigator.sync(&self.world, &self.threat);
        self.navigator.work(&self.world, &self.threat, &mut work)
    }

    pub fn step(&mut self, frames: i32) {
        for _ in 0..frames {
            self.step_with(Work::unlimited());
        }
    }

    pub fn plan(&mut self, query: Query) -> Route {
        self.navigator.forget(ID);
        self.navigator.request(ID, query);
        self.step(1);
        self.route().clone()
    }

    pub fn route(&self) -> &Route {
        self.navigator.route(ID).unwrap()
    }

    pub fn is_threatened(&self, cell: Walk) -> bool {
        self.threat.damage(Layer::Ground, Sources::Both, cell) > 0
    }

    pub fn touches_fire(&self, route: &Route) -> bool {
        let legs = route.waypoints.windows(2);
        legs.flat_map(|leg| touched_cells(leg[0].walk(), leg[1].walk()))
            .any(|cell| self.is_threatened(cell))
    }
}
