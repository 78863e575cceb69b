//! Coordinates, and the containers that are indexed by them.

mod bits;
mod coords;
mod dense;
mod frame;
mod hash;
mod rect;
mod spans;

pub use bits::BitGrid;
pub use coords::{Pixel, Point, Tile, Walk, approx_length};
pub use dense::Grid;
pub use frame::Frame;
pub use hash::SpatialHash;
pub use rect::PixelBox;
pub use spans::{RoundedBox, Run, SpanMap};
