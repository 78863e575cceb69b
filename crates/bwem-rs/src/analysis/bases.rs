//! Places bases: one at each start location, then greedily wherever the most resources are closest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Layers;
use super::resources::Resource;
use crate::position::{Footprint, TILE_PIXELS, rounded_root};
use crate::{AreaId, Base, BaseId, Error, Neutral, NeutralKind, Terrain, TilePosition};

/// A patch this small is gone in one trip, so it does not rule out a site.
const MAX_CLEARABLE_MINERALS: u32 = 8;
/// The game keeps depots this many tiles from resources.
const RESOURCE_CLEARANCE: i32 = 3;
/// A resource attracts depots to tiles within this many of it, the more the closer.
const PULL_RANGE: i32 = 13;
const GEYSER_WEIGHT: i32 = 3;
/// In tiles, between the bases of one area.
const MIN_BASE_SPACING: u32 = 10;
/// A wall of fewer resources, with no others near, is a gate rather than a mineral line.
const MIN_BLOCKERS_FOR_BASE: usize = 5;

/// A score, then the row and column of a depot's corner. Ties go to the top left.
type Site = (i32, Reverse<(i32, i32)>);

struct Planner<'a> {
    terrain: &'a Terrain,
    neutrals: &'a [Neutral],
    layers: &'a Layers,
    /// For each tile, whether a depot may stand on it.
    usable: Vec<bool>,
    /// For each usable tile, the attraction of the unclaimed resources.
    pull: Vec<i32>,
    unclaimed: Vec<Resource>,
    bases: Vec<Base>,
}

pub(super) fn place(
    terrain: &Terrain,
    neutrals: &[Neutral],
    layers: &Layers,
    resources: Vec<Resource>,
) -> Result<Vec<Base>, Error> {
    let mut planner = Planner {
        terrain,
        neutrals,
        layers,
        usable: usable_tiles(terrain, layers),
        pull: vec![0; terrain.buildable.len()],
        unclaimed: resources,
        bases: Vec::new(),
    };
    for &start in &terrain.starts {
        if planner.bases.iter().all(|base| base.tile != start) {
            let area = layers
                .area_of(Footprint::depot(start))
                .ok_or(Error::NoGround)?;
            planner.found(start, area, true);
        }
    }
    planner.found_expansions();
    Ok(planner.bases)
}

fn usable_tiles(terrain: &Terrain, layers: &Layers) -> Vec<bool> {
    let in_area = |tile: TilePosition| layers.spot_near(tile.to_walk()).area().is_some();
    let mut usable: Vec<_> = terrain
        .tiles()
        .zip(&terrain.buildable)
        .map(|(tile, &buildable)| buildable && in_area(tile))
        .collect();
    let zones = terrain
        .neutrals
        .iter()
        .filter(|neutral| !is_clearable(neutral))
        .map(exclusion_zone);
    for tile in zones.flat_map(|zone| zone.tiles_within(terrain.size())) {
        usable[terrain.tile_index(tile)] = false;
    }
    usable
}

/// The tiles that no depot may touch while this neutral stands.
fn exclusion_zone(neutral: &Neutral) -> Footprint {
    match neutral.kind {
        NeutralKind::Building => neutral.footprint(),
        NeutralKind::Mineral | NeutralKind::Geyser => neutral.footprint().grown(RESOURCE_CLEARANCE),
    }
}

fn is_clearable(neutral: &Neutral) -> bool {
    neutral.kind == NeutralKind::Mineral && neutral.resources <= MAX_CLEARABLE_MINERALS
}

impl Planner<'_> {
    /// Scores only fall as resources are claimed, so a site at the top of the heap whose score
    /// still holds is the best there is.
    fn found_expansions(&mut self) {
        let resources = std::mem::take(&mut self.unclaimed);
        self.add_pull(&resources, 1);
        self.unclaimed = resources;
        let pulled = self
            .terrain
            .tiles()
            .zip(&self.pull)
            .filter(|&(_, &pull)| pull > 0);
        let mut sites: BinaryHeap<_> = pulled.filter_map(|(tile, _)| self.site(tile)).collect();
        while !self.unclaimed.is_empty()
            && let Some(listed @ (_, Reverse((y, x)))) = sites.pop()
        {
            let tile = TilePosition::new(x, y);
            let site = self.site(tile);
            if site != Some(listed) {
                sites.extend(site);
            } else if let Some(area) = self.layers.area_of(Footprint::depot(tile))
                && self.has_space(tile, area)
                && self.has_enough(tile)
            {
                let claimed = self.found(tile, area, false);
                self.add_pull(&claimed, -1);
            }
        }
    }

    fn add_pull(&mut self, resources: &[Resource], sign: i32) {
        for resource in resources {
            let footprint = resource.neutral.footprint();
            let weight = if resource.neutral.kind == NeutralKind::Geyser {
                GEYSER_WEIGHT
            } else {
                1
            };
            for tile in footprint
                .grown(PULL_RANGE)
                .tiles_within(self.terrain.size())
            {
                let index = self.terrain.tile_index(tile);
                if !self.usable[index] {
                    continue;
                }
                let center = Footprint::tile(tile).center();
                let tiles = (footprint.pixels_to(center) as i32 + TILE_PIXELS / 2) / TILE_PIXELS;
                if tiles < PULL_RANGE && resource.is_reached_from(self.layers, center.to_walk()) {
                    self.pull[index] += sign * weight * (PULL_RANGE - tiles);
                }
            }
        }
    }

    /// `None` where a depot cannot be built, or nothing attracts one.
    fn site(&self, tile: TilePosition) -> Option<Site> {
        let depot = Footprint::depot(tile);
        let (mut score, mut tiles) = (0, 0);
        for under in depot.tiles_within(self.terrain.size()) {
            let index = self.terrain.tile_index(under);
            score += self.pull[index];
            tiles += i32::from(self.usable[index]);
        }
        (score > 0 && tiles == depot.width * depot.height)
            .then_some((score, Reverse((tile.y, tile.x))))
    }

    fn has_space(&self, site: TilePosition, area: AreaId) -> bool {
        self.bases.iter().all(|base| {
            let squared = base.tile.x.abs_diff(site.x).pow(2) + base.tile.y.abs_diff(site.y).pow(2);
            rounded_root(squared) >= MIN_BASE_SPACING
                || (base.area != area
                    && !Footprint::depot(base.tile).overlaps(Footprint::depot(site)))
        })
    }

    fn has_enough(&self, site: TilePosition) -> bool {
        // Stacked patches count once.
        let mut blocked_tiles = Vec::new();
        for resource in self
            .unclaimed
            .iter()
            .filter(|resource| resource.is_gathered_by(self.layers, site))
        {
            if !blocked_tiles.contains(&resource.neutral.tile) {
                blocked_tiles.push(resource.neutral.tile);
            }
            if !resource.is_blocker || blocked_tiles.len() >= MIN_BLOCKERS_FOR_BASE {
                return true;
            }
        }
        false
    }

    /// Adds a base, and returns the resources it claims.
    fn found(&mut self, tile: TilePosition, area: AreaId, is_start: bool) -> Vec<Resource> {
        let claimed: Vec<_> = self
            .unclaimed
            .extract_if(.., |resource| resource.is_gathered_by(self.layers, tile))
            .collect();
        let ids = |kind| {
            let neutrals = claimed.iter().map(|resource| resource.neutral);
            neutrals
                .filter(|neutral| neutral.kind == kind)
                .map(|neutral| neutral.id)
                .collect()
        };
        let in_the_way = |neutral: &&Neutral| {
            !is_start && exclusion_zone(neutral).overlaps(Footprint::depot(tile))
        };
        self.bases.push(Base {
            id: BaseId(self.bases.len() as u16),
            tile,
            area,
            minerals: ids(NeutralKind::Mineral),
            geysers: ids(NeutralKind::Geyser),
            blocking_neutrals: self
                .neutrals
                .iter()
                .filter(in_the_way)
                .map(|neutral| neutral.id)
                .collect(),
            is_start,
            began_with_resources: !claimed.is_empty(),
            is_island: false,
        });
        claimed
    }
}
