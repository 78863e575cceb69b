//! Terrain and neutral units as they are at frame 0.

mod picture;
mod snapshot;

use std::path::Path;

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType};

use crate::geometry::Rect;
use crate::input::{self, InputError};

/// BWAPI's grids hold no more build tiles than this on a side.
pub const MAX_TILES: i32 = 256;
/// BWAPI holds no more start locations than this.
pub const MAX_STARTS: usize = 8;

/// A map. Grids are stored row by row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Map {
    /// As BWAPI sends it: not always UTF-8.
    pub name: Vec<u8>,
    pub file_name: String,
    pub hash: String,
    /// In build tiles.
    pub width: i32,
    pub height: i32,
    /// One for each walk cell.
    pub walkable: Vec<bool>,
    /// One for each build tile.
    pub buildable: Vec<bool>,
    /// One for each build tile, as BWAPI has it: twice the level, plus one for what blocks sight.
    pub ground_height: Vec<u8>,
    /// The top left tile of each starting depot.
    pub starts: Vec<TilePosition>,
    pub neutrals: Vec<Neutral>,
}

/// A mineral field, a geyser, a neutral building or a critter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Neutral {
    pub kind: UnitType,
    /// The centre, in pixels.
    pub position: Position,
    pub resources: i32,
}

impl Map {
    /// Reads a map file (`.toml`) or, under any other name, a frame-0 snapshot.
    pub fn load(path: &Path) -> Result<Self, InputError> {
        let file = path.display().to_string();
        if path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            Self::parse(&file, &input::read_text(path)?)
        } else {
            Self::from_snapshot(&file, &input::read(path)?)
        }
    }

    /// Parses the text of a map file; `file` names it in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        picture::parse(input::Source { file, text })
    }

    /// Reads BWAPI's `GameData` at frame 0, zlib-compressed; `file` names it in errors.
    pub fn from_snapshot(file: &str, compressed: &[u8]) -> Result<Self, InputError> {
        snapshot::read(compressed).map_err(|cause| InputError::new(file, None, cause))
    }

    /// Every pixel of the map.
    pub fn bounds(&self) -> Rect {
        Rect {
            left: 0,
            top: 0,
            right: self.width * 32 - 1,
            bottom: self.height * 32 - 1,
        }
    }

    /// 0, 1 or 2 for low, high and very high ground.
    pub fn level(&self, at: Position) -> u8 {
        self.tile_index(at.to_tile_position())
            .map_or(0, |index| self.ground_height[index] / 2)
    }

    /// False outside the map.
    pub fn is_walkable(&self, walk_x: i32, walk_y: i32) -> bool {
        (0..self.width * 4).contains(&walk_x)
            && (0..self.height * 4).contains(&walk_y)
            && self.walkable[(walk_y * self.width * 4 + walk_x) as usize]
    }

    /// The place of a tile in the per-tile grids, if it is on the map.
    pub fn tile_index(&self, tile: TilePosition) -> Option<usize> {
        ((0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y))
            .then(|| (tile.y * self.width + tile.x) as usize)
    }
}

/// The centre, in pixels, of a building whose top left tile is `tile`.
pub fn building_centre(kind: UnitType, tile: TilePosition) -> Position {
    Position::new(
        tile.x * 32 + kind.tile_width() * 16,
        tile.y * 32 + kind.tile_height() * 16,
    )
}
