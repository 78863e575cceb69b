//! Searches on grids of walk cells. They know nothing of units.
//!
//! All of them move in eight directions and cut no corners, keep their buffers between queries, and
//! can be left and taken up again.

mod blocks;
mod frontier;
mod jps;
mod jump_grid;
mod lanes;
mod least_cost;
mod line;
mod regions;
mod slots;
mod space;
pub mod square;
mod wave;
mod weighted;

pub use frontier::{Frontier, Node, ROOT};
pub use jps::Jps;
pub use jump_grid::JumpGrid;
pub use least_cost::LeastCost;
pub use line::{all_touched_words, cells_along, is_clear, smooth, sum_along, touched_cells};
pub use space::Space;
pub use wave::Wave;
pub use weighted::{Field, MAX_TOLL, TOLL_SCALE, Weighted};

use crate::grid::Walk;

/// The cost of a step along a row or column.
pub const STRAIGHT: u32 = 985;
/// 1393/985 is so close to √2 that two paths are ranked exactly unless their counts of diagonal
/// steps differ by 985 or more.
pub const DIAGONAL: u32 = 1393;
/// The most cells in a grid, so that the longest path's cost fits 32 bits.
pub const MAX_CELLS: i64 = 1 << 22;
/// The most cells along one side of a grid.
pub const MAX_SIDE: i32 = 1 << 14;

/// The cost of the shortest way over open ground.
pub fn octile(dx: i32, dy: i32) -> u32 {
    let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
    dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT)
}

pub fn octile_between(from: Walk, to: Walk) -> u32 {
    octile(from.x - to.x, from.y - to.y)
}

/// Where a search stands when it hands control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its work ran out; run it again.
    Paused,
    Found,
    NoWay,
}
