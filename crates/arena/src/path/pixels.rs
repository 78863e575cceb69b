//! Sets of the 64 pixels of one walk cell: bit `8 * row + column`.

use bwapi_wrapper::prelude::Position;

use crate::geometry::Rect;

pub const ALL: u64 = u64::MAX;
const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;

/// The four neighbours of a cell.
pub const SIDES: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
pub const CORNERS: [(i32, i32); 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];

pub fn bit(at: Position) -> u64 {
    1 << ((at.y & 7) * 8 + (at.x & 7))
}

/// The pixels of cell `(x, y)` inside `rect`, which must touch the cell.
pub fn within(rect: Rect, x: i32, y: i32) -> u64 {
    let (left, right) = ((rect.left - x * 8).max(0), (rect.right - x * 8).min(7));
    let (top, bottom) = ((rect.top - y * 8).max(0), (rect.bottom - y * 8).min(7));
    let columns = ((0xff << left) & (0xff >> (7 - right))) * LEFT;
    columns & (ALL << (8 * top)) & (ALL >> (8 * (7 - bottom)))
}

/// The pixels of the neighbouring cell on `side` that are one step from one of `pixels`.
pub fn across(pixels: u64, side: (i32, i32)) -> u64 {
    match side {
        (1, _) => (pixels & RIGHT) >> 7,
        (-1, _) => (pixels & LEFT) << 7,
        (_, 1) => pixels >> 56,
        _ => pixels << 56,
    }
}

/// The pixels of `free` that can be reached from `seeds` without leaving the cell.
pub fn flood(seeds: u64, free: u64) -> u64 {
    let mut reached = seeds & free;
    if free == ALL && reached != 0 {
        return ALL;
    }
    loop {
        let grown = free
            & (reached
                | (reached & !RIGHT) << 1
                | (reached & !LEFT) >> 1
                | reached << 8
                | reached >> 8);
        if grown == reached {
            return reached;
        }
        reached = grown;
    }
}

/// The pixel of a set in cell `(x, y)` that is nearest to `to`. The set must not be empty.
pub fn nearest(mut pixels: u64, x: i32, y: i32, to: Position) -> Position {
    let mut best = (i32::MAX, Rect::walk_cell(x, y).nearest_to(to));
    if pixels & bit(best.1) != 0 {
        return best.1;
    }
    while pixels != 0 {
        let index = pixels.trailing_zeros() as i32;
        let at = Position::new(x * 8 + index % 8, y * 8 + index / 8);
        let square = (at.x - to.x).pow(2) + (at.y - to.y).pow(2);
        if square < best.0 {
            best = (square, at);
        }
        pixels &= pixels - 1;
    }
    best.1
}
