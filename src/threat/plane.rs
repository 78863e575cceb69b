//! One dense sum of stamps, and the only code that touches its cells.

use super::template::{Offset, Template};
use crate::grid::{BitGrid, Frame, Walk};

/// The side of a region in walk cells, which is one word of a bit grid's row.
pub const REGION: i32 = 64;

/// Without a cache line of padding, a column's cells would all fall into a few cache sets.
const ROW_PADDING: usize = 16;

/// How many cells apart the rows of a plane this wide are.
pub fn stride(width: i32) -> usize {
    (width as usize).next_multiple_of(64) + ROW_PADDING
}

/// A moment in a threat map's history. The default is before every change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(Frame, u32);

impl Revision {
    /// Later than any revision of a map that lasted until `frame`.
    pub(super) fn after(frame: Frame) -> Self {
        Self(frame + 1, 0)
    }

    pub(super) fn next(self, frame: Frame) -> Self {
        Self(self.0, self.1 + 1).max(Self(frame, 0))
    }
}

#[derive(Debug)]
pub struct Plane {
    stride: usize,
    cells: Vec<i32>,
    /// Set where the cell is not zero.
    covered: BitGrid<8>,
    /// When each region was last painted on, row by row.
    painted_at: Vec<Revision>,
}

impl Plane {
    /// The size is in walk cells.
    pub fn new(width: i32, height: i32, now: Revision) -> Self {
        let covered = BitGrid::new(width, height);
        let stride = stride(width);
        let region_rows = (height as usize).div_ceil(REGION as usize);
        Self {
            stride,
            cells: vec![0; stride * height as usize],
            painted_at: vec![now; covered.words_per_row() * region_rows],
            covered,
        }
    }

    pub fn covered(&self) -> &BitGrid<8> {
        &self.covered
    }

    pub fn painted_at(&self) -> &[Revision] {
        &self.painted_at
    }

    pub fn row(&self, y: i32) -> &[i32] {
        &self.cells[y as usize * self.stride..][..self.covered.width() as usize]
    }

    /// Zero off the map.
    #[inline]
    pub fn get(&self, at: Walk) -> i32 {
        // The bit is far more likely to be in the cache than the cell.
        if self.covered.get(at) {
            self.cells[at.y as usize * self.stride + at.x as usize]
        } else {
            0
        }
    }

    /// Adds `amount` to each of the template's cells. Returns the work done.
    pub fn paint(&mut self, template: &Template, origin: Walk, amount: i32, now: Revision) -> u32 {
        let (width, height) = (self.covered.width(), self.covered.height());
        let words_per_row = self.covered.words_per_row();
        for run in template.shape.runs() {
            let y = origin.y + run.y;
            let left = (origin.x + run.left).max(0);
            let right = (origin.x + run.right).min(width);
            if (0..height).contains(&y) && left < right {
                let cells = &mut self.cells[y as usize * self.stride..];
                let words = &mut self.covered.words_mut()[y as usize * words_per_row..];
                paint_run(cells, words, left as usize, right as usize, amount);
            }
        }
        self.mark(template, origin, now);
        (template.shape.runs().len() + template.area / 40) as u32
    }

    /// Moves a painted template by touching only its edges. Returns the work done.
    pub fn slide(
        &mut self,
        template: &Template,
        [from, to]: [Walk; 2],
        amount: i32,
        now: Revision,
    ) -> u32 {
        let (mut at, mut touched) = (from, 0);
        while at != to {
            let step = Walk::new((to.x - at.x).signum(), (to.y - at.y).signum());
            let left = template.rim(step);
            self.add_cells(left, at, -amount, 0);
            at = at + step;
            let entered = template.rim(Walk::default() - step);
            self.add_cells(entered, at, amount, amount);
            touched += left.len() + entered.len();
        }
        self.mark(template, from, now);
        self.mark(template, to, now);
        (touched / 3) as u32
    }

    /// A cell that ends at `flips_at` has just become zero, or just stopped being zero.
    fn add_cells(&mut self, offsets: &[Offset], origin: Walk, amount: i32, flips_at: i32) {
        let (width, height) = (self.covered.width() as u32, self.covered.height() as u32);
        let words_per_row = self.covered.words_per_row();
        let start = origin.y * self.stride as i32 + origin.x;
        let (cells, words) = (self.cells.as_mut_slice(), self.covered.words_mut());
        for offset in offsets {
            let x = (origin.x + i32::from(offset.x)) as u32;
            let y = (origin.y + i32::from(offset.y)) as u32;
            if x < width && y < height {
                let cell = &mut cells[(start + offset.index) as u32 as usize];
                *cell += amount;
                if *cell == flips_at {
                    words[y as usize * words_per_row + x as usize / 64] ^= 1 << (x % 64);
                }
            }
        }
    }

    fn mark(&mut self, template: &Template, origin: Walk, now: Revision) {
        let (first, last) = (origin + template.first, origin + template.last);
        let regions = |first: i32, last: i32, size: i32| {
            first.max(0) / REGION..last.min(size - 1).div_euclid(REGION) + 1
        };
        for y in regions(first.y, last.y, self.covered.height()) {
            for x in regions(first.x, last.x, self.covered.width()) {
                self.painted_at[y as usize * self.covered.words_per_row() + x as usize] = now;
            }
        }
    }
}

/// Paints one row's cells from `left` up to `right`, and refreshes their bits.
#[inline]
fn paint_run(cells: &mut [i32], words: &mut [u64], left: usize, right: usize, amount: i32) {
    for cell in &mut cells[left..right] {
        *cell += amount;
    }
    let (groups, _) = cells.as_chunks::<8>();
    let first = left / 64;
    for (index, word) in (first..).zip(&mut words[first..right.div_ceil(64)]) {
        let (start, end) = (left.max(index * 64), right.min(index * 64 + 64));
        let painted = u64::MAX >> (64 - (end - start)) << (start % 64);
        if amount > 0 {
            *word |= painted;
        } else {
            let zeros = (start / 8..end.div_ceil(8)).fold(0, |zeros, group| {
                zeros | u64::from(zero_mask(&groups[group])) << (group % 8 * 8)
            });
            *word &= !zeros;
        }
    }
}

/// Bit `n` is set if cell `n` is zero.
#[cfg(target_feature = "sse2")]
#[inline]
fn zero_mask(cells: &[i32; 8]) -> u8 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86 as sse;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64 as sse;

    // SAFETY: SSE2 is enabled for this target, and each unaligned load reads four of the eight cells.
    unsafe {
        let low = sse::_mm_loadu_si128(cells.as_ptr().cast());
        let high = sse::_mm_loadu_si128(cells[4..].as_ptr().cast());
        // Packing saturates, so only zero packs to zero.
        let halves = sse::_mm_packs_epi32(low, high);
        let bytes = sse::_mm_packs_epi16(halves, halves);
        sse::_mm_movemask_epi8(sse::_mm_cmpeq_epi8(bytes, sse::_mm_setzero_si128())) as u8
    }
}

#[cfg(not(target_feature = "sse2"))]
fn zero_mask(cells: &[i32; 8]) -> u8 {
    (0..8).fold(0, |mask, n| mask | u8::from(cells[n] == 0) << n)
}
