//! Creep: it spreads from hatcheries and colonies a tile at a time, and recedes when they die.

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType, dir_4};

use super::UnitId;
use super::sight::column_major;
use crate::geometry::Rect;
use crate::map::{MAX_TILES, Map};

pub(super) const FRAMES_A_TILE: i32 = 16;
/// Half the width and half the height of the ellipse, in pixels.
const REACH: (i32, i32) = (320, 200);

/// The creep that one building keeps up.
struct Patch {
    /// `None` once the building is gone.
    source: Option<UnitId>,
    /// In the order in which they are covered.
    tiles: Vec<usize>,
    covered: usize,
}

pub(crate) struct Creep {
    /// How many patches cover each tile, in BWAPI's layout.
    cover: Vec<u16>,
    patches: Vec<Patch>,
}

impl Creep {
    pub fn new(map: &Map) -> Self {
        Self {
            cover: vec![0; (map.width * MAX_TILES) as usize],
            patches: Vec::new(),
        }
    }

    /// The tile must be on the map.
    pub fn covers(&self, tile: TilePosition) -> bool {
        self.cover[column_major(tile)] > 0
    }

    /// Every tile with creep, in BWAPI's layout, and some more than once.
    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        self.patches
            .iter()
            .flat_map(|patch| &patch.tiles[..patch.covered])
            .copied()
    }

    /// Starts a finished building's creep; with `at_once`, it is there in full.
    pub fn add(
        &mut self,
        map: &Map,
        source: UnitId,
        kind: UnitType,
        centre: Position,
        at_once: bool,
    ) {
        if !kind.produces_creep() && !kind.requires_creep()
            || self
                .patches
                .iter()
                .any(|patch| patch.source == Some(source))
        {
            return;
        }
        let mut tiles: Vec<TilePosition> = Rect::footprint(kind, centre)
            .tiles()
            .filter(|&tile| map.tile_index(tile).is_some())
            .collect();
        let footprint = tiles.len();
        let mut done = 0;
        while let Some(&from) = tiles.get(done).filter(|_| kind.produces_creep()) {
            done += 1;
            for tile in dir_4().map(|side| from + side) {
                let offset = tile.center() - centre;
                let in_reach =
                    (offset.x * REACH.1 / REACH.0).pow(2) + offset.y.pow(2) <= REACH.1.pow(2);
                if in_reach
                    && map
                        .tile_index(tile)
                        .is_some_and(|index| map.buildable[index])
                    && !tiles.contains(&tile)
                {
                    tiles.push(tile);
                }
            }
        }
        let covered = if at_once { tiles.len() } else { footprint };
        let tiles: Vec<usize> = tiles.into_iter().map(column_major).collect();
        for &tile in &tiles[..covered] {
            self.cover[tile] += 1;
        }
        self.patches.push(Patch {
            source: Some(source),
            tiles,
            covered,
        });
    }

    pub fn remove(&mut self, source: UnitId) {
        for patch in &mut self.patches {
            patch.source.take_if(|id| *id == source);
        }
    }

    /// Each patch gains or loses one tile, passing over those that others cover too.
    pub fn spread(&mut self) {
        for patch in &mut self.patches {
            while patch.source.is_some() && patch.covered < patch.tiles.len() {
                let cover = &mut self.cover[patch.tiles[patch.covered]];
                (*cover, patch.covered) = (*cover + 1, patch.covered + 1);
                if *cover == 1 {
                    break;
                }
            }
            while patch.source.is_none() && patch.covered > 0 {
                let cover = &mut self.cover[patch.tiles[patch.covered - 1]];
                (*cover, patch.covered) = (*cover - 1, patch.covered - 1);
                if *cover == 0 {
                    break;
                }
            }
        }
        self.patches
            .retain(|patch| patch.source.is_some() || patch.covered > 0);
    }
}
