//! A grid that is ready to be searched.

use super::JumpGrid;
use super::regions::{Region, Regions};
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};

/// A copy of some free cells. It changes only when told to, so a search can span frames.
#[derive(Clone, Debug, Default)]
pub struct Space {
    grid: JumpGrid,
    regions: Regions,
}

impl Space {
    pub fn new(free: &BitGrid<8>) -> Self {
        let mut space = Self::default();
        space.update(free, &mut Work::unlimited());
        space
    }

    pub fn update(&mut self, free: &BitGrid<8>, work: &mut Work) {
        let size = |grid: &BitGrid<8>| (grid.width(), grid.height());
        let words_redone = if size(free) == size(self.cells()) {
            self.grid.update(free)
        } else {
            self.grid = JumpGrid::new(free);
            2 * free.words().len()
        };
        let runs = if words_redone > 0 {
            self.regions.label(free)
        } else {
            0
        };
        work.spend((free.words().len() / 32 + words_redone + runs) as u32);
    }

    pub fn grid(&self) -> &JumpGrid {
        &self.grid
    }

    pub fn cells(&self) -> &BitGrid<8> {
        self.grid.cells()
    }

    /// `None` for a cell that is blocked or off the grid.
    pub fn region(&self, cell: Walk) -> Option<Region> {
        self.regions.of(cell)
    }

    /// Whether there is a path. This takes no search.
    pub fn connects(&self, from: Walk, to: Walk) -> bool {
        self.region(from)
            .is_some_and(|region| self.region(to) == Some(region))
    }

    /// How many cells can be reached from this one; 0 if it is blocked.
    pub fn reach(&self, from: Walk) -> u32 {
        self.region(from)
            .map_or(0, |region| self.regions.size(region))
    }

    /// Makes `grid` the cells that can be reached from a free cell.
    pub fn paint_reach(&self, from: Walk, grid: &mut BitGrid<8>) {
        grid.copy_from(self.cells());
        match self.region(from) {
            Some(region) => self.regions.paint(region, grid),
            None => grid.words_mut().fill(0),
        }
    }
}
