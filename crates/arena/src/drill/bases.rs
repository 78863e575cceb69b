//! Where depots go.

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType};

use super::cut::groups;
use super::field::Field;
use crate::geometry::{Rect, distance, mean, rings};
use crate::map::{Map, Neutral, building_centre};
use crate::world::World;

const DEPOT: UnitType = UnitType::Zerg_Hatchery;
/// A field with fewer minerals is there to block a way.
const LEAST_MINERALS: i32 = 100;
const LEAST_FIELDS: usize = 4;
/// How far apart two resources of one base can be, and a resource from its depot, in pixels.
const SPREAD: i32 = 10 * 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Base {
    pub centre: Position,
    /// Between the depot and its minerals, where the workers are.
    pub mineral_line: Position,
    /// What workers cross between the depot and the minerals.
    pub yard: Rect,
    has_gas: bool,
}

impl Base {
    pub fn at(world: &World, tile: TilePosition) -> Self {
        let centre = building_centre(DEPOT, tile);
        let near = || {
            resources(&world.map).filter(|resource| distance(resource.position, centre) <= SPREAD)
        };
        let fields = || {
            near()
                .filter(|resource| resource.kind.is_mineral_field())
                .map(|field| field.position)
        };
        Self {
            centre,
            mineral_line: mean(fields())
                .map_or(centre, |middle| centre + (middle - centre) * 2 / 3),
            yard: fields()
                .map(Rect::point)
                .fold(Rect::footprint(DEPOT, centre), Rect::joined),
            has_gas: near().any(|resource| !resource.kind.is_mineral_field()),
        }
    }
}

fn resources(map: &Map) -> impl Iterator<Item = Neutral> {
    map.neutrals
        .iter()
        .copied()
        .filter(|unit| unit.kind.is_resource_container() && unit.resources >= LEAST_MINERALS)
}

/// The start locations, without those that some maps keep for observers: they have no minerals.
pub fn starts(map: &Map) -> Vec<TilePosition> {
    let mined = |&start: &TilePosition| resources(map).any(|resource| is_at_start(resource, start));
    let players: Vec<TilePosition> = map.starts.iter().copied().filter(mined).collect();
    if players.len() < 2 {
        map.starts.clone()
    } else {
        players
    }
}

fn is_at_start(resource: Neutral, start: TilePosition) -> bool {
    distance(building_centre(DEPOT, start), resource.position) <= SPREAD
}

/// Every base that is not a start location.
pub fn expansions(world: &World) -> Vec<Base> {
    let level = |resource: Neutral| world.map.level(resource.position);
    let at_a_start = |resource: &Neutral| {
        world
            .map
            .starts
            .iter()
            .any(|&start| is_at_start(*resource, start))
    };
    let others = resources(&world.map)
        .filter(|resource| !at_a_start(resource))
        .collect();
    groups(others, |a, b| {
        level(a) == level(b) && distance(a.position, b.position) <= SPREAD * 4 / 5
    })
    .into_iter()
    .filter(|cluster| cluster.len() >= LEAST_FIELDS)
    .filter_map(|cluster| {
        let middle = mean(cluster.iter().map(|resource| resource.position))?.to_tile_position();
        let walk = |tile: &TilePosition| {
            cluster
                .iter()
                .map(|resource| distance(resource.position, building_centre(DEPOT, *tile)))
                .sum::<i32>()
        };
        let tiles = rings(12).map(|(x, y)| middle + TilePosition::new(x, y));
        Some(Base::at(
            world,
            tiles
                .filter(|&tile| world.has_room_for(DEPOT, tile))
                .min_by_key(walk)?,
        ))
    })
    .collect()
}

/// The nearest base with gas, favouring those on the way to the other player.
pub fn natural(expansions: &[Base], home: &Field, away: &Field) -> Option<Base> {
    let remoteness = |base: &Base| {
        Some((
            !base.has_gas,
            2 * home.length(base.centre)? + away.length(base.centre).unwrap_or(0),
        ))
    };
    expansions
        .iter()
        .copied()
        .filter(|base| remoteness(base).is_some())
        .min_by_key(remoteness)
}
