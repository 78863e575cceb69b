//! Shapes made of walk cells, stored as runs along each row.

use super::{Pixel, PixelBox, Walk, approx_length};

/// The cells of row `y` from `left` up to, but not including, `right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

/// The pixels within `radius` of `core`, by the game's distance rule.
///
/// A box is one with no radius, and a circle one whose core is a single pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoundedBox {
    pub core: PixelBox,
    pub radius: i32,
}

impl RoundedBox {
    pub const fn circle(center: Pixel, radius: i32) -> Self {
        let core = PixelBox {
            left: center.x,
            top: center.y,
            right: center.x,
            bottom: center.y,
        };
        Self { core, radius }
    }

    /// For each distance above or below the core, how far the shape reaches to the side.
    ///
    /// The game's rule leaves a few stray pixels in range beyond the outline. They are included.
    fn outer_widths(self) -> Vec<i32> {
        let mut widths = vec![self.radius; self.radius as usize + 1];
        let mut width = 0;
        for dy in (self.radius / 4 + 1..=self.radius).rev() {
            // Rounding can put one pixel out of range and the next back in.
            while let Some(step) = (1..=2).find(|n| approx_length(width + n, dy) <= self.radius) {
                width += step;
            }
            widths[dy as usize] = width;
        }
        widths
    }

    /// Like `outer_widths`, but leaving the stray pixels out; -1 where there are only strays.
    fn inner_widths(self) -> Vec<i32> {
        let narrow = |width: &mut i32, dy| {
            let outside = (0..=*width).find(|&dx| approx_length(dx, dy) > self.radius);
            *width = outside.map_or(*width, |dx| dx - 1);
            Some(*width)
        };
        (0..=self.radius).scan(self.radius, narrow).collect()
    }

    /// Each row of cells that the shape touches, with the least and the greatest distance of its
    /// pixels above or below the core.
    fn rows(self) -> impl Iterator<Item = (i32, usize, usize)> {
        let PixelBox { top, bottom, .. } = self.core;
        ((top - self.radius) >> 3..=(bottom + self.radius) >> 3).map(move |y| {
            let (first, last) = (y * 8, y * 8 + 7);
            let nearest = (top - last).max(first - bottom).max(0);
            let furthest = (top - first).max(last - bottom).max(0);
            (y, nearest as usize, furthest as usize)
        })
    }
}

/// A set of walk cells. It is not tied to a map, so coordinates may be negative.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpanMap {
    /// By row and then by column. None is empty, and no two touch.
    runs: Vec<Run>,
}

impl SpanMap {
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn cells(&self) -> impl Iterator<Item = Walk> {
        let cells = |run: Run| (run.left..run.right).map(move |x| Walk::new(x, run.y));
        self.runs.iter().copied().flat_map(cells)
    }

    pub fn contains(&self, at: Walk) -> bool {
        let found = self.runs.get(self.first_past(at.y, at.x));
        found.is_some_and(|run| run.y == at.y && run.left <= at.x)
    }

    /// Adds every cell that holds a pixel of `shape`.
    pub fn add(&mut self, shape: RoundedBox) {
        let widths = shape.outer_widths();
        for (y, nearest, _) in shape.rows() {
            let left = (shape.core.left - widths[nearest]) >> 3;
            let right = ((shape.core.right + widths[nearest]) >> 3) + 1;
            self.add_run(Run { y, left, right });
        }
    }

    /// Removes every cell that lies wholly inside `shape`.
    pub fn carve(&mut self, shape: RoundedBox) {
        let widths = shape.inner_widths();
        for (y, _, furthest) in shape.rows() {
            if let Some(&width @ 0..) = widths.get(furthest) {
                let left = (shape.core.left - width + 7) >> 3;
                let right = (shape.core.right + width + 1) >> 3;
                self.carve_run(Run { y, left, right });
            }
        }
    }

    /// Removes the cells of `other`, moved by `shift`.
    pub fn carve_shifted(&mut self, other: &Self, shift: Walk) {
        for run in &other.runs {
            self.carve_run(Run {
                y: run.y + shift.y,
                left: run.left + shift.x,
                right: run.right + shift.x,
            });
        }
    }

    /// The index of the first run that holds cell (`x`, `y`) or comes after it.
    fn first_past(&self, y: i32, x: i32) -> usize {
        self.runs
            .partition_point(|run| (run.y, run.right) <= (y, x))
    }

    /// The indices of the runs that share a cell with row `y` from `left` up to `right`.
    fn overlapping(&self, y: i32, left: i32, right: i32) -> std::ops::Range<usize> {
        let start = self.first_past(y, left);
        let overlaps = |run: &&Run| run.y == y && run.left < right;
        start..start + self.runs[start..].iter().take_while(overlaps).count()
    }

    fn add_run(&mut self, mut new: Run) {
        let touching = self.overlapping(new.y, new.left - 1, new.right + 1);
        for run in &self.runs[touching.clone()] {
            (new.left, new.right) = (new.left.min(run.left), new.right.max(run.right));
        }
        self.runs.splice(touching, [new]);
    }

    fn carve_run(&mut self, hole: Run) {
        let cut = self.overlapping(hole.y, hole.left, hole.right);
        if cut.is_empty() || hole.left >= hole.right {
            return;
        }
        let (mut before, mut after) = (self.runs[cut.start], self.runs[cut.end - 1]);
        (before.right, after.left) = (hole.left, hole.right);
        let rest = [before, after].into_iter();
        self.runs
            .splice(cut, rest.filter(|run| run.left < run.right));
    }
}
