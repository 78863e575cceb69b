//! Where a unit of one size can stand, to the pixel.

use bwapi_wrapper::prelude::Position;

use super::pixels::{self, ALL, SIDES};
use crate::geometry::{Body, Rect};
use crate::map::Map;

/// For each walk cell, the pixels at which the centre of `body` is clear of cliffs and buildings.
#[derive(Clone)]
pub struct Space {
    pub body: Body,
    pub columns: i32,
    pub rows: i32,
    free: Vec<u64>,
}

impl Space {
    pub fn new(map: &Map, body: Body) -> Self {
        let (columns, rows) = (map.width * 4, map.height * 4);
        let mut space = Self {
            body,
            columns,
            rows,
            free: vec![0; (columns * rows) as usize],
        };
        space.reset(map, map.bounds());
        space
    }

    /// Forgets the buildings in the cells that `area` touches.
    pub fn reset(&mut self, map: &Map, area: Rect) {
        for (x, y) in area.cells(3) {
            if let Some(index) = self.index(x, y) {
                self.free[index] = if map.is_walkable(x, y) { ALL } else { 0 };
            }
        }
        // A cell deep in a cliff blocks nothing that the cliff's edge does not.
        for (x, y) in area.blocking(self.body).grown(16).cells(3) {
            if !map.is_walkable(x, y)
                && SIDES.iter().any(|(dx, dy)| map.is_walkable(x + dx, y + dy))
            {
                self.block(Rect::walk_cell(x, y));
            }
        }
    }

    pub fn block(&mut self, solid: Rect) {
        let centres = solid.blocking(self.body);
        for (x, y) in centres.cells(3) {
            if let Some(index) = self.index(x, y) {
                self.free[index] &= !pixels::within(centres, x, y);
            }
        }
    }

    pub fn index(&self, x: i32, y: i32) -> Option<usize> {
        ((x as u32) < self.columns as u32 && (y as u32) < self.rows as u32)
            .then(|| (y * self.columns + x) as usize)
    }

    pub fn cell(&self, x: i32, y: i32) -> u64 {
        self.index(x, y).map_or(0, |index| self.free[index])
    }

    /// Whether a unit can step from this cell into its neighbour on `side`.
    pub fn joins(&self, x: i32, y: i32, side: (i32, i32)) -> bool {
        pixels::across(self.cell(x, y), side) & self.cell(x + side.0, y + side.1) != 0
    }

    pub fn is_free(&self, at: Position) -> bool {
        self.cell(at.x >> 3, at.y >> 3) & pixels::bit(at) != 0
    }
}

/// Whether a unit can walk straight from `from` to `to`, given each cell's free pixels.
pub fn line_is_clear(cell: impl Fn(i32, i32) -> u64, from: Position, to: Position) -> bool {
    let is_free = |x: i32, y: i32| cell(x >> 3, y >> 3) & pixels::bit(Position::new(x, y)) != 0;
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
    let slope = |delta: i32| (delta << 16) / steps.max(1);
    let (slope_x, slope_y) = (slope(to.x - from.x), slope(to.y - from.y));
    let (mut last_x, mut last_y) = (from.x, from.y);
    (1..=steps).all(|step| {
        let x = from.x + ((slope_x * step + (1 << 15)) >> 16);
        let y = from.y + ((slope_y * step + (1 << 15)) >> 16);
        // Two boxes that meet at a corner leave no way between them.
        let clear = is_free(x, y)
            && (x == last_x || y == last_y || is_free(x, last_y) || is_free(last_x, y));
        (last_x, last_y) = (x, y);
        clear
    })
}
