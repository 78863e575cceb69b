//! The order in which stale sources are repainted.

use super::catalog::Catalog;
use super::source::{Placement, Source};
use crate::config::ThreatConfig;
use crate::grid::{Frame, Grid, Pixel, Point};

/// Distances to the focus are taken between blocks this many pixels wide.
const BLOCK: i32 = 256;
const OVERDUE: u32 = 0;

#[derive(Debug)]
pub struct Queue {
    /// How many blocks away the nearest point of focus is, on the longer axis.
    distance: Grid<u8, BLOCK>,
    /// A rank above a source's index, with the most urgent last.
    waiting: Vec<u64>,
}

impl Queue {
    /// For a map of the given size in tiles.
    pub fn new(width: i32, height: i32) -> Self {
        Self {
            distance: Grid::new(width * 32 / BLOCK + 1, height * 32 / BLOCK + 1, 0),
            waiting: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The index of the next source. Without `in_budget`, only of one that may wait no longer.
    pub fn pop(&mut self, in_budget: bool) -> Option<usize> {
        let may_go = |next: &mut u64| in_budget || (*next >> 32) as u32 == OVERDUE;
        let next = self.waiting.pop_if(may_go)?;
        Some(next as u32 as usize)
    }

    /// Lists the sources whose turn has come. Returns the work done.
    pub fn refill(
        &mut self,
        sources: &[Source],
        catalog: &Catalog,
        focus: &[Pixel],
        now: Frame,
        config: &ThreatConfig,
    ) -> u32 {
        self.waiting.clear();
        self.waiting.reserve(sources.len());
        if !sources.iter().any(Source::is_stale) {
            return 0;
        }
        self.measure(focus);
        for (index, source) in sources.iter().enumerate() {
            if !source.is_stale() {
                continue;
            }
            let ends = [source.painted, source.wanted].into_iter().flatten();
            let clearance = ends.map(|end| self.clearance(end, catalog)).min();
            let clearance = clearance.unwrap_or(0);
            let waited = now - source.stale_since;
            // A route may be planned anywhere, so a threat that is missing does not wait.
            let is_due = clearance <= config.far_pixels
                || waited >= config.far_wait_frames
                || source.painted.is_none();
            let rank = match () {
                () if waited >= config.max_stale_frames => OVERDUE,
                () if is_due => clearance.abs_diff(i32::MIN),
                () => continue,
            };
            self.waiting.push(u64::from(rank) << 32 | index as u64);
        }
        self.waiting.sort_unstable_by(|a, b| b.cmp(a));
        (self.distance.cells().len() / 4 + focus.len() / 4 + self.waiting.len() * 2) as u32
    }

    /// At least this many pixels lie between the placement's reach and every point of focus.
    fn clearance(&self, placement: Placement, catalog: &Catalog) -> i32 {
        let blocks = self.distance.get(self.block(placement.origin.corner()));
        (i32::from(blocks.unwrap_or(0)) - 1) * BLOCK - catalog.get(placement.profile).extent
    }

    fn block(&self, at: Pixel) -> Point<BLOCK> {
        Point::new(
            (at.x / BLOCK).clamp(0, self.distance.width() - 1),
            (at.y / BLOCK).clamp(0, self.distance.height() - 1),
        )
    }

    /// A distance transform in two sweeps, down the map and back up.
    fn measure(&mut self, focus: &[Pixel]) {
        let unmeasured = if focus.is_empty() { 0 } else { u8::MAX - 1 };
        self.distance.cells_mut().fill(unmeasured);
        for &point in focus {
            self.distance.set(self.block(point), 0);
        }
        let width = self.distance.width() as usize;
        let cells = self.distance.cells_mut();
        for _ in 0..2 {
            for start in (0..cells.len()).step_by(width) {
                let (done, rest) = cells.split_at_mut(start);
                let above = &done[start.saturating_sub(width)..];
                let mut before = u8::MAX - 1;
                for (x, cell) in rest[..width].iter_mut().enumerate() {
                    let near = above.iter().take(x + 2).skip(x.saturating_sub(1));
                    *cell = (*cell).min(near.fold(before, |least, &cell| least.min(cell)) + 1);
                    before = *cell;
                }
            }
            cells.reverse();
        }
    }
}
