//! Walking distances from one point to all others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bwapi_wrapper::prelude::Position;

use crate::geometry::{Rect, distance, rings};
use crate::path::Space;
use crate::path::pixels::{CORNERS, SIDES};

/// Ground within this many walk cells of an obstacle costs more, so that ways keep to the middle.
const VERGE: i32 = 3;
const VERGE_COST: i32 = 3;

pub struct Field {
    columns: i32,
    /// Roughly in pixels, for each walk cell; `i32::MAX` where there is no way.
    lengths: Vec<i32>,
    /// For each cell, the next one on the way to the origin.
    next: Vec<u32>,
}

impl Field {
    pub fn new(space: &Space, origin: Position) -> Self {
        let cells = (space.columns * space.rows) as usize;
        let mut field = Self {
            columns: space.columns,
            lengths: vec![i32::MAX; cells],
            next: vec![u32::MAX; cells],
        };
        let mut open = BinaryHeap::new();
        if let Some(index) = space.index(origin.x >> 3, origin.y >> 3) {
            field.lengths[index] = 0;
            open.push(Reverse((0, index as u32)));
        }
        while let Some(Reverse((length, index))) = open.pop() {
            if length > field.lengths[index as usize] {
                continue;
            }
            let (x, y) = (index as i32 % space.columns, index as i32 / space.columns);
            let verge = SIDES
                .iter()
                .any(|(dx, dy)| space.cell(x + dx * VERGE, y + dy * VERGE) == 0);
            let straight = SIDES
                .into_iter()
                .filter(|&side| space.joins(x, y, side))
                .map(|side| (side, 8));
            let diagonal = CORNERS
                .into_iter()
                .filter(|&(dx, dy)| space.joins(x, y, (dx, 0)) && space.joins(x + dx, y, (0, dy)));
            for ((dx, dy), step) in straight.chain(diagonal.map(|corner| (corner, 11))) {
                let neighbour = ((y + dy) * space.columns + x + dx) as usize;
                let length = length + step + if verge { VERGE_COST } else { 0 };
                if length < field.lengths[neighbour] {
                    (field.lengths[neighbour], field.next[neighbour]) = (length, index);
                    open.push(Reverse((length, neighbour as u32)));
                }
            }
        }
        field
    }

    fn index(&self, at: Position) -> Option<usize> {
        let index = ((at.y >> 3) * self.columns + (at.x >> 3)) as usize;
        ((0..self.columns).contains(&(at.x >> 3))
            && self
                .lengths
                .get(index)
                .is_some_and(|&length| length < i32::MAX))
        .then_some(index)
    }

    /// `None` where there is no way.
    pub fn length(&self, at: Position) -> Option<i32> {
        self.index(at).map(|index| self.lengths[index])
    }

    /// The nearest point, within a few tiles, from which there is a way.
    pub fn nearest_reached(&self, at: Position) -> Option<Position> {
        rings(32)
            .map(|(x, y)| at + Position::new(x * 8, y * 8))
            .find(|&at| self.index(at).is_some())
    }

    /// The way from `from` to the origin, a point in each cell.
    pub fn way(&self, from: Position) -> impl Iterator<Item = Position> {
        let first = self.nearest_reached(from).and_then(|at| self.index(at));
        std::iter::successors(first, |&index| {
            Some(self.next[index])
                .filter(|&next| next != u32::MAX)
                .map(|next| next as usize)
        })
        .map(|index| {
            Rect::walk_cell(index as i32 % self.columns, index as i32 / self.columns).centre()
        })
    }

    /// The point `pixels` along the way from `from`, or its end.
    pub fn along(&self, from: Position, pixels: i32) -> Position {
        let (mut at, mut walked) = (from, 0);
        for next in self.way(from) {
            if walked >= pixels {
                break;
            }
            (at, walked) = (next, walked + distance(at, next));
        }
        at
    }
}
