#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod area;
mod base;
mod chokepoint;
mod error;
mod grid;
mod map;
mod path;
mod position;
mod terrain;

pub use area::{Area, AreaId};
pub use base::{Base, BaseId};
pub use chokepoint::{Chokepoint, ChokepointId};
pub use error::Error;
pub use map::Map;
pub use path::Path;
pub use position::{Position, TilePosition, WalkPosition};
pub use terrain::{Neutral, NeutralId, NeutralKind, Terrain};
