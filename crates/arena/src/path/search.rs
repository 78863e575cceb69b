//! The short path: A* over the walk cells near a unit, round buildings and other units.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bwapi_wrapper::prelude::Position;

use super::Goal;
use super::pixels::{self, ALL, CORNERS, SIDES};
use super::space::{Space, line_is_clear};
use crate::geometry::Rect;

/// The search sees a square of this many walk cells a side, with the unit in the middle.
const WINDOW: i32 = 128;

#[derive(Clone, Copy, Default)]
struct Node {
    /// The node belongs to an earlier search unless this is the current stamp.
    stamp: u32,
    cost: u16,
    parent: u16,
    /// The pixels that the path can reach. A cell split in two is entered on one side only.
    pixels: u64,
}

pub struct Search {
    origin: (i32, i32),
    stamp: u32,
    nodes: Vec<Node>,
    /// For each cell of the window, the pixels that other units block.
    crowded: Vec<u64>,
    crowded_cells: Vec<u16>,
    /// The estimated length in the high half, and the node in the low.
    open: BinaryHeap<Reverse<u32>>,
    trail: Vec<Position>,
}

impl Default for Search {
    fn default() -> Self {
        let cells = (WINDOW * WINDOW) as usize;
        Self {
            origin: (0, 0),
            stamp: 0,
            nodes: vec![Node::default(); cells],
            crowded: vec![0; cells],
            crowded_cells: Vec::new(),
            open: BinaryHeap::new(),
            trail: Vec::new(),
        }
    }
}

impl Search {
    /// Centres the window on `from`, among the boxes in `crowd`.
    pub fn look_around(&mut self, space: &Space, from: Position, crowd: &[Rect]) {
        self.origin = ((from.x >> 3) - WINDOW / 2, (from.y >> 3) - WINDOW / 2);
        for slot in self.crowded_cells.drain(..) {
            self.crowded[slot as usize] = 0;
        }
        for centres in crowd.iter().map(|other| other.blocking(space.body)) {
            for (x, y) in centres.cells(3) {
                if let Some(slot) = self.slot(x, y) {
                    self.crowded[slot] |= pixels::within(centres, x, y);
                    self.crowded_cells.push(slot as u16);
                }
            }
        }
    }

    fn slot(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (x - self.origin.0, y - self.origin.1);
        ((x | y) & !(WINDOW - 1) == 0).then(|| (y * WINDOW + x) as usize)
    }

    fn cell_of(&self, slot: usize) -> (i32, i32) {
        (
            self.origin.0 + slot as i32 % WINDOW,
            self.origin.1 + slot as i32 / WINDOW,
        )
    }

    fn free(&self, space: &Space, x: i32, y: i32) -> u64 {
        space.cell(x, y) & !self.slot(x, y).map_or(0, |slot| self.crowded[slot])
    }

    pub fn sees(&self, space: &Space, from: Position, to: Position) -> bool {
        if self.crowded_cells.is_empty() {
            line_is_clear(|x, y| space.cell(x, y), from, to)
        } else {
            line_is_clear(|x, y| self.free(space, x, y), from, to)
        }
    }

    /// Fills `path`, last waypoint first, with a way to `goal`. If `budget` cells hold none it
    /// returns false, and the path leads to the nearest place that they do hold.
    pub fn run(
        &mut self,
        space: &Space,
        from: Position,
        goal: Goal,
        budget: usize,
        path: &mut Vec<Position>,
    ) -> bool {
        self.stamp += 1;
        self.open.clear();
        let (x, y) = (from.x >> 3, from.y >> 3);
        let start = (WINDOW / 2 * WINDOW + WINDOW / 2) as usize;
        self.enter(
            (x, y),
            pixels::flood(pixels::bit(from), self.free(space, x, y)),
            0,
            start,
            goal,
        );
        let mut best = (goal.remaining(from), start, from);
        for _ in 0..budget {
            let Some(Reverse(entry)) = self.open.pop() else {
                break;
            };
            let slot = (entry & 0xffff) as usize;
            let (x, y) = self.cell_of(slot);
            let cell = Rect::walk_cell(x, y);
            let aim = goal.area.nearest_to(cell.centre());
            if goal.remaining(cell.nearest_to(aim)) < best.0 {
                let end = pixels::nearest(self.nodes[slot].pixels, x, y, aim);
                if goal.remaining(end) < best.0 {
                    best = (goal.remaining(end), slot, end);
                }
            }
            if best.0 == 0 {
                break;
            }
            self.expand(space, slot, goal);
        }
        self.trace(best.1, best.2, start);
        self.straighten(space, from, path);
        best.0 == 0
    }

    fn expand(&mut self, space: &Space, slot: usize, goal: Goal) {
        let Node {
            cost, pixels: here, ..
        } = self.nodes[slot];
        let (x, y) = self.cell_of(slot);
        let around = SIDES.map(|(dx, dy)| self.free(space, x + dx, y + dy));
        for (side, free) in SIDES.into_iter().zip(around) {
            let next = (x + side.0, y + side.1);
            if self.is_new(next) {
                self.enter(
                    next,
                    pixels::flood(pixels::across(here, side), free),
                    cost + 8,
                    slot,
                    goal,
                );
            }
        }
        for (dx, dy) in CORNERS {
            let next = (x + dx, y + dy);
            let beside = around[usize::from(dx < 0)] & around[2 + usize::from(dy < 0)];
            if here & beside == ALL && self.is_new(next) && self.free(space, next.0, next.1) == ALL
            {
                self.enter(next, ALL, cost + 11, slot, goal);
            }
        }
    }

    /// A cell keeps its first parent: straightening gains back what that loses.
    fn is_new(&self, (x, y): (i32, i32)) -> bool {
        self.slot(x, y)
            .is_some_and(|slot| self.nodes[slot].stamp != self.stamp)
    }

    fn enter(&mut self, (x, y): (i32, i32), pixels: u64, cost: u16, parent: usize, goal: Goal) {
        if let Some(slot) = self.slot(x, y).filter(|_| pixels != 0) {
            self.nodes[slot] = Node {
                stamp: self.stamp,
                cost,
                parent: parent as u16,
                pixels,
            };
            // Overweighting the estimate opens far fewer cells for a slightly longer path.
            let estimate = i32::from(cost) + goal.remaining(Rect::walk_cell(x, y).centre()) * 5 / 4;
            self.open
                .push(Reverse((estimate.min(0xffff) as u32) << 16 | slot as u32));
        }
    }

    /// Lists, from the end back, the pixel at which the path enters each cell.
    fn trace(&mut self, mut slot: usize, end: Position, start: usize) {
        self.trail.clear();
        self.trail.push(end);
        let mut ahead = end;
        while slot != start {
            let node = self.nodes[slot];
            let parent = node.parent as usize;
            let ((x, y), (from_x, from_y)) = (self.cell_of(slot), self.cell_of(parent));
            let side = (x - from_x, y - from_y);
            let straight = side.0 == 0 || side.1 == 0;
            let door = if straight {
                pixels::across(self.nodes[parent].pixels, side)
            } else {
                ALL
            };
            ahead = pixels::nearest(door & node.pixels, x, y, ahead);
            self.trail.push(ahead);
            slot = parent;
        }
    }

    fn straighten(&self, space: &Space, mut from: Position, path: &mut Vec<Position>) {
        path.clear();
        let mut left = self.trail.len();
        while left > 0 {
            // Doubling the stride finds a far visible point with few line tests.
            let (mut next, mut stride) = (left - 1, 2);
            while next > 0 && stride > 0 {
                let further = next.saturating_sub(stride);
                if self.sees(space, from, self.trail[further]) {
                    (next, stride) = (further, stride * 2);
                } else {
                    stride = (next - further) / 4;
                }
            }
            if self.trail[next] != from {
                from = self.trail[next];
                path.push(from);
            }
            left = next;
        }
        path.reverse();
    }
}
