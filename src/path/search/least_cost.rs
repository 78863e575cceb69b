//! The way through fire that costs least, when there is no way round.

use super::blocks::{Block, BlockSearch, Patch, block_of};
use super::weighted::{Field, Weighted};
use super::{Jps, Status, octile_between};
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};

/// A threatened stretch takes in this many safe patches at each end, so that the search within it
/// is free to choose where to enter the fire.
const LEAD_IN: usize = 2;
/// How far the search within a stretch may stray from the rough path, in blocks.
const STRAY: i32 = 2;

/// A rough path errs by a few cells of fire, which is much of a short route. When it was found among
/// this few patches, a search of every cell is affordable and takes its place.
const SMALL_SEARCH: usize = 200;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Rough,
    /// Each leg ends at this patch of the rough path.
    SafeLeg(usize),
    ThreatenedLeg(usize),
}

/// A search over blocks chooses where to cross the fire. Then jump point search finds the safe
/// legs, and a weighted search, confined to the blocks round it, each threatened one.
#[derive(Clone, Debug, Default)]
pub struct LeastCost {
    blocks: BlockSearch,
    rough: Vec<Patch>,
    corridor: BitGrid<64>,
    stage: Stage,
    path: Vec<Walk>,
    goal: Walk,
}

impl LeastCost {
    /// The field's open cells must connect the two ends, and its cells must not change until the
    /// search ends. Its tolls may.
    pub fn begin(&mut self, field: &Field<impl Fn(Walk) -> u32>, start: Walk, goal: Walk) {
        self.blocks.begin(field, start, goal);
        let size = field.open.cells();
        let blocks = block_of(Walk::new(size.width(), size.height())).offset(1, 1);
        if blocks != Block::new(self.corridor.width(), self.corridor.height()) {
            self.corridor = BitGrid::new(blocks.x, blocks.y);
        }
        (self.stage, self.goal) = (Stage::Rough, goal);
        self.path.clear();
        self.path.push(start);
    }

    /// Borrows the two searches that it needs for the legs.
    pub fn run(
        &mut self,
        field: &Field<impl Fn(Walk) -> u32>,
        (jps, weighted): (&mut Jps, &mut Weighted),
        work: &mut Work,
    ) -> Status {
        loop {
            let status = match self.stage {
                Stage::Rough => self.blocks.run(field, work),
                Stage::SafeLeg(end) => {
                    let goal = self.anchor(end);
                    jps.run(field.safe.grid(), |cell| octile_between(cell, goal), work)
                }
                Stage::ThreatenedLeg(_) => {
                    weighted.run(field, |cell| self.corridor.get(block_of(cell)), work)
                }
            };
            if status != Status::Found {
                return status;
            }
            let reached = match self.stage {
                Stage::Rough => {
                    self.blocks.write_path(&mut self.rough);
                    if self.blocks.breadth() <= SMALL_SEARCH {
                        self.corridor.words_mut().fill(u64::MAX);
                        weighted.begin(field.open, self.path[0], Some(self.goal));
                        self.stage = Stage::ThreatenedLeg(self.rough.len() - 1);
                        continue;
                    }
                    0
                }
                Stage::SafeLeg(end) => {
                    self.path.pop();
                    jps.append_path(&mut self.path);
                    end
                }
                Stage::ThreatenedLeg(end) => {
                    self.path.pop();
                    weighted.append_path(&mut self.path);
                    end
                }
            };
            if self.path.last() == Some(&self.goal) {
                return Status::Found;
            }
            self.begin_leg(field, reached, jps, weighted);
        }
    }

    /// The ends and bends of the path that was found, start first.
    pub fn path(&self) -> &[Walk] {
        &self.path
    }

    fn anchor(&self, patch: usize) -> Walk {
        if patch + 1 == self.rough.len() {
            self.goal
        } else {
            self.rough[patch].anchor()
        }
    }

    fn begin_leg(
        &mut self,
        field: &Field<impl Fn(Walk) -> u32>,
        first: usize,
        jps: &mut Jps,
        weighted: &mut Weighted,
    ) {
        let (start, last) = (self.path[self.path.len() - 1], self.rough.len() - 1);
        let near_fire = |patch: usize| {
            let around =
                &self.rough[patch.saturating_sub(LEAD_IN - 1)..=(patch + LEAD_IN - 1).min(last)];
            around.iter().any(|patch| !patch.is_safe)
        };
        let next = (first + 1).min(last);
        let safe_end = (next..=last).take_while(|&patch| !near_fire(patch)).last();
        // A diagonal step between two safe patches may brush a threatened corner, and then the safe
        // way between them is long or missing; the weighted search takes such a step in its stride.
        let safe_end = safe_end.filter(|&end| field.safe.connects(start, self.anchor(end)));
        if let Some(end) = safe_end {
            jps.begin(field.safe.grid(), [start], self.anchor(end));
            self.stage = Stage::SafeLeg(end);
            return;
        }
        let end = (next..last)
            .find(|&patch| !near_fire(patch))
            .unwrap_or(last);
        self.corridor.words_mut().fill(0);
        for patch in &self.rough[first..=end] {
            for dy in -STRAY..=STRAY {
                for dx in -STRAY..=STRAY {
                    self.corridor.set(patch.block().offset(dx, dy), true);
                }
            }
        }
        weighted.begin(field.open, start, Some(self.anchor(end)));
        self.stage = Stage::ThreatenedLeg(end);
    }
}
