//! The input, and its checks.

use crate::position::{Footprint, TILE_CELLS};
use crate::{Error, TilePosition};

pub(crate) const MAX_TILES: u32 = 256;
pub(crate) const MAX_STARTS: usize = 256;
pub(crate) const MAX_NEUTRALS: usize = 10_000;
pub(crate) const MAX_NEUTRAL_TILES: u32 = 16;

/// A map as BWAPI shows it on the first frame. Layers run row by row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    /// In tiles, 1 to 256.
    pub width: u32,
    /// In tiles, 1 to 256.
    pub height: u32,
    /// One entry a walk cell: `4 * width` by `4 * height`.
    pub walkable: Vec<bool>,
    /// One entry a tile, whatever stands on it.
    pub buildable: Vec<bool>,
    /// One entry a tile, as BWAPI gives it: 0 low, 2 high, 4 very high, plus 1 on a doodad.
    pub ground_height: Vec<u8>,
    /// The top left tile of the depot at each start location.
    pub starts: Vec<TilePosition>,
    /// Resources and fixed obstacles. They may be stacked, overlap, or hang over the map's edge.
    pub neutrals: Vec<Neutral>,
}

/// The caller's own name for a neutral, such as its unit id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NeutralId(pub u32);

/// What a [`Neutral`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NeutralKind {
    /// A mineral patch.
    Mineral,
    /// A vespene geyser.
    Geyser,
    /// Anything else that stands still and is in the way: a building or an egg.
    Building,
}

/// A resource or obstacle that belongs to no player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neutral {
    /// Unique on the map.
    pub id: NeutralId,
    /// What it is.
    pub kind: NeutralKind,
    /// Its top left tile.
    pub tile: TilePosition,
    /// In tiles, 1 to 16.
    pub width: u32,
    /// In tiles, 1 to 16.
    pub height: u32,
    /// The minerals or gas it starts with.
    pub resources: u32,
}

impl Neutral {
    pub(crate) fn footprint(&self) -> Footprint {
        Footprint {
            corner: self.tile,
            width: self.width as i32,
            height: self.height as i32,
        }
    }
}

impl Terrain {
    pub(crate) fn size(&self) -> (i32, i32) {
        (self.width as i32, self.height as i32)
    }

    /// Row by row.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = TilePosition> {
        let (width, height) = self.size();
        (0..height).flat_map(move |y| (0..width).map(move |x| TilePosition::new(x, y)))
    }

    pub(crate) fn tile_index(&self, tile: TilePosition) -> usize {
        tile.y as usize * self.width as usize + tile.x as usize
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { width, height, .. } = *self;
        if !(1..=MAX_TILES).contains(&width) || !(1..=MAX_TILES).contains(&height) {
            return Err(Error::MapSize { width, height });
        }
        let tiles = (width * height) as usize;
        let cells = tiles * (TILE_CELLS * TILE_CELLS) as usize;
        for (layer, expected, found) in [
            ("walkable", cells, self.walkable.len()),
            ("buildable", tiles, self.buildable.len()),
            ("ground_height", tiles, self.ground_height.len()),
        ] {
            if found != expected {
                return Err(Error::LayerLength {
                    layer,
                    expected,
                    found,
                });
            }
        }
        self.check_starts()?;
        self.check_neutrals()
    }

    fn check_starts(&self) -> Result<(), Error> {
        if self.starts.len() > MAX_STARTS {
            return Err(Error::TooManyStarts(self.starts.len()));
        }
        let (width, height) = self.size();
        for &start in &self.starts {
            let depot = Footprint::depot(start);
            if !(0..=width - depot.width).contains(&start.x)
                || !(0..=height - depot.height).contains(&start.y)
            {
                return Err(Error::StartOffMap(start));
            }
        }
        Ok(())
    }

    fn check_neutrals(&self) -> Result<(), Error> {
        if self.neutrals.len() > MAX_NEUTRALS {
            return Err(Error::TooManyNeutrals(self.neutrals.len()));
        }
        let (width, height) = self.size();
        let sides = 1..=MAX_NEUTRAL_TILES;
        for neutral in &self.neutrals {
            if !sides.contains(&neutral.width) || !sides.contains(&neutral.height) {
                return Err(Error::NeutralSize(neutral.id));
            }
            let footprint = neutral.footprint();
            if !(1 - footprint.width..width).contains(&neutral.tile.x)
                || !(1 - footprint.height..height).contains(&neutral.tile.y)
            {
                return Err(Error::NeutralOffMap(neutral.id));
            }
        }
        let mut ids: Vec<_> = self.neutrals.iter().map(|neutral| neutral.id).collect();
        ids.sort_unstable();
        match ids.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::DuplicateNeutral(pair[0])),
            None => Ok(()),
        }
    }
}
