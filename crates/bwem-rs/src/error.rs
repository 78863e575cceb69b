use crate::terrain::{MAX_NEUTRAL_TILES, MAX_NEUTRALS, MAX_STARTS, MAX_TILES};
use crate::{NeutralId, TilePosition};

/// Why a [`Terrain`](crate::Terrain) was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side of the map is 0, or over 256 tiles.
    #[error("the map is {width}×{height} tiles; each side must be 1 to {MAX_TILES}")]
    MapSize {
        /// In tiles.
        width: u32,
        /// In tiles.
        height: u32,
    },
    /// A layer's length disagrees with the size of the map.
    #[error("`{layer}` has {found} entries, but the map's size calls for {expected}")]
    LayerLength {
        /// The name of the field.
        layer: &'static str,
        /// The length that the map's size calls for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A depot at this start location would not lie wholly on the map.
    #[error("the start location at tile ({}, {}) is off the map", .0.x, .0.y)]
    StartOffMap(TilePosition),
    /// There are more than 256 start locations.
    #[error("the map has {0} start locations; the limit is {MAX_STARTS}")]
    TooManyStarts(usize),
    /// The map has a start location, but no area to put it in.
    #[error("the map has a start location but no ground to stand on")]
    NoGround,
    /// No tile of this neutral lies on the map.
    #[error("neutral {} is off the map", .0.0)]
    NeutralOffMap(NeutralId),
    /// A side of this neutral is 0, or over 16 tiles.
    #[error("each side of neutral {} must be 1 to {MAX_NEUTRAL_TILES} tiles", .0.0)]
    NeutralSize(NeutralId),
    /// Two neutrals have this id.
    #[error("two neutrals have the id {}", .0.0)]
    DuplicateNeutral(NeutralId),
    /// There are more than 10,000 neutrals.
    #[error("the map has {0} neutrals; the limit is {MAX_NEUTRALS}")]
    TooManyNeutrals(usize),
    /// The terrain would have more than 8,192 chokepoints, or so many round one area or one wall
    /// of neutrals that measuring them would take seconds. No playable map comes near.
    #[error("the map has too many chokepoints to analyse")]
    TooIntricate,
}
