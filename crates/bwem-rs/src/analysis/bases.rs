//! Places bases: one at each start location, then greedily wherever the most resources are closest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Layers;
use crate::position::{Footprint, TILE_PIXELS, rounded_root};
use crate::{AreaId, Base, BaseId, Error, Neutral, NeutralKind, Terrain, TilePosition};

/// Poorer resources are obstacles, not reasons to expand.
const MIN_MINERALS: u32 = 40;
const MIN_GAS: u32 = 300;
/// A patch this small is gone in one trip, so it does not rule out a site.
const MAX_CLEARABLE_MINERALS: u32 = 8;
/// The game keeps depots this many tiles from resources.
const RESOURCE_CLEARANCE: i32 = 3;
/// A base gathers from resources whose middle is within this many pixels of the depot.
const GATHER_RANGE: u32 = 318;
/// A resource attracts depots to tiles within this many of it, the more the closer.
const PULL_RANGE: i32 = 13;
const GEYSER_WEIGHT: i32 = 3;
/// In tiles, between the bases of one area.
const MIN_BASE_SPACING: u32 = 10;

struct Resource {
    neutral: Neutral,
    area: AreaId,
}

/// A score, then the row and column of a depot's corner, then its area. Ties go to the top left.
type Site = (i32, Reverse<(i32, i32)>, AreaId);

struct Planner<'a> {
    terrain: &'a Terrain,
    neutrals: &'a [Neutral],
    tile_areas: &'a [Option<AreaId>],
    unclaimed: Vec<Resource>,
    /// For each tile, the attraction of its area's unclaimed resources.
    pull: Vec<i32>,
    bases: Vec<Base>,
}

pub(super) fn place(
    terrain: &Terrain,
    neutrals: &[Neutral],
    layers: &Layers,
    tile_areas: &[Option<AreaId>],
) -> Result<Vec<Base>, Error> {
    let area_of = |footprint: Footprint| {
        layers
            .spot_near(footprint.center().to_walk())
            .nearest_area()
    };
    let mut planner = Planner {
        terrain,
        neutrals,
        tile_areas,
        unclaimed: Vec::new(),
        pull: vec![0; tile_areas.len()],
        bases: Vec::new(),
    };
    for &neutral in neutrals
        .iter()
        .filter(|neutral| is_worth_gathering(neutral))
    {
        if let Some(area) = area_of(neutral.footprint()) {
            let resource = Resource { neutral, area };
            planner.add_pull(&resource, 1);
            planner.unclaimed.push(resource);
        }
    }
    for &start in &terrain.starts {
        if planner.bases.iter().all(|base| base.tile != start) {
            let area = area_of(Footprint::depot(start)).ok_or(Error::NoGround)?;
            planner.found(start, area, true);
        }
    }
    planner.found_expansions();
    Ok(planner.bases)
}

fn is_worth_gathering(neutral: &Neutral) -> bool {
    match neutral.kind {
        NeutralKind::Mineral => neutral.resources >= MIN_MINERALS,
        NeutralKind::Geyser => neutral.resources >= MIN_GAS,
        NeutralKind::Building => false,
    }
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

impl Resource {
    fn is_gathered_by(&self, site: TilePosition, area: AreaId) -> bool {
        self.area == area
            && Footprint::depot(site).pixels_to(self.neutral.footprint().center()) <= GATHER_RANGE
    }
}

impl Planner<'_> {
    fn add_pull(&mut self, resource: &Resource, sign: i32) {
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
            if self.tile_areas[index] == Some(resource.area) {
                let pixels = footprint.pixels_to(Footprint::tile(tile).center()) as i32;
                let tiles = (pixels + TILE_PIXELS / 2) / TILE_PIXELS;
                self.pull[index] += sign * weight * (PULL_RANGE - tiles).max(0);
            }
        }
    }

    fn depot_tiles(&self, site: TilePosition) -> impl Iterator<Item = usize> {
        Footprint::depot(site)
            .tiles_within(self.terrain.size())
            .map(|tile| self.terrain.tile_index(tile))
    }

    fn score(&self, site: TilePosition) -> i32 {
        self.depot_tiles(site).map(|index| self.pull[index]).sum()
    }

    /// The attractive places where a depot can be built within one area, best first.
    fn sites(&self) -> BinaryHeap<Site> {
        let terrain = self.terrain;
        let mut usable: Vec<_> = self
            .tile_areas
            .iter()
            .zip(&terrain.buildable)
            .map(|(area, &buildable)| area.filter(|_| buildable))
            .collect();
        let zones = self
            .neutrals
            .iter()
            .filter(|neutral| !is_clearable(neutral))
            .map(exclusion_zone);
        for zone in zones.chain(terrain.starts.iter().copied().map(Footprint::depot)) {
            for tile in zone.tiles_within(terrain.size()) {
                usable[terrain.tile_index(tile)] = None;
            }
        }
        let (width, height) = terrain.size();
        let depot = Footprint::depot(TilePosition::default());
        let corners = Footprint {
            width: width - depot.width + 1,
            height: height - depot.height + 1,
            ..depot
        };
        (corners.tiles_within(terrain.size()))
            .filter_map(|site| {
                let area = usable[terrain.tile_index(site)]?;
                let score = self.score(site);
                (score > 0
                    && self
                        .depot_tiles(site)
                        .all(|index| usable[index] == Some(area)))
                .then_some((score, Reverse((site.y, site.x)), area))
            })
            .collect()
    }

    /// Scores only fall as resources are claimed, so a site at the top of the heap whose score
    /// still holds is the best there is.
    fn found_expansions(&mut self) {
        let mut sites = self.sites();
        while !self.unclaimed.is_empty()
            && let Some((listed_score, Reverse((y, x)), area)) = sites.pop()
        {
            let site = TilePosition::new(x, y);
            let score = self.score(site);
            if score == listed_score {
                if self.has_space(site, area)
                    && self
                        .unclaimed
                        .iter()
                        .any(|resource| resource.is_gathered_by(site, area))
                {
                    self.found(site, area, false);
                }
            } else if score > 0 {
                sites.push((score, Reverse((y, x)), area));
            }
        }
    }

    fn has_space(&self, site: TilePosition, area: AreaId) -> bool {
        self.bases
            .iter()
            .filter(|base| base.area == area)
            .all(|base| {
                let squared =
                    base.tile.x.abs_diff(site.x).pow(2) + base.tile.y.abs_diff(site.y).pow(2);
                rounded_root(squared) >= MIN_BASE_SPACING
            })
    }

    fn found(&mut self, tile: TilePosition, area: AreaId, is_start: bool) {
        let claimed: Vec<_> = self
            .unclaimed
            .extract_if(.., |resource| resource.is_gathered_by(tile, area))
            .collect();
        for resource in &claimed {
            self.add_pull(resource, -1);
        }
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
            is_island: false,
        });
    }
}
