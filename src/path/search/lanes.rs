//! A grid as seen along one heading, with its jump points marked.

use std::ops::Range;

use crate::grid::{BitGrid, Walk};

/// East, south, west and north. Adding 1 turns right, and `^ 2` turns round.
pub const HEADINGS: [Walk; 4] = [
    Walk::new(1, 0),
    Walk::new(0, 1),
    Walk::new(-1, 0),
    Walk::new(0, -1),
];
/// Blocked lines before the first and after the last, so that no look at a neighbour leaves the
/// arrays.
pub const MARGIN: usize = 2;

#[inline]
pub fn bit(words: &[u64], index: usize) -> u64 {
    words[index / 64] >> (index % 64) & 1
}

/// Side by side, so that a look at one brings the other into the cache.
#[derive(Clone, Copy, Debug, Default)]
struct Marks {
    /// The jump points: free cells beside which a wall has just ended.
    turns: u64,
    /// The cells from whose next one a jump point comes before a wall does. Most scans would end at
    /// a wall, and this saves making them.
    turn_ahead: u64,
}

/// Lines of bits, each ended by a blocked word. A step forward takes 1 from a cell's index, so an
/// addition's carry runs backward from a jump point to the cells that lead to it.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    pub words_per_line: usize,
    origin: isize,
    /// What a step east, and a step south, adds to an index.
    strides: [isize; 2],
    pub free: Vec<u64>,
    marks: Vec<Marks>,
}

impl Lanes {
    /// All blocked. `lines` gives the size: the grid's rows or columns, whichever run this way.
    pub fn new(heading: Walk, lines: &BitGrid<8>) -> Self {
        let words_per_line = lines.words_per_row() + 1;
        let pitch = words_per_line as isize * 64;
        let sign = -(heading.x + heading.y) as isize;
        let words = words_per_line * (lines.height() as usize + 2 * MARGIN);
        Self {
            words_per_line,
            origin: MARGIN as isize * pitch + if sign > 0 { 0 } else { pitch - 65 },
            strides: if heading.y == 0 {
                [sign, pitch]
            } else {
                [pitch, sign]
            },
            free: vec![0; words],
            marks: vec![Marks::default(); words],
        }
    }

    /// The cell may be one step off the grid.
    #[inline]
    pub fn index(&self, cell: Walk) -> usize {
        self.origin.wrapping_add(self.stride(cell)) as usize
    }

    /// What a step to the next line adds to an index.
    #[inline]
    pub fn pitch(&self) -> usize {
        self.words_per_line * 64
    }

    #[inline]
    pub fn stride(&self, step: Walk) -> isize {
        step.x as isize * self.strides[0] + step.y as isize * self.strides[1]
    }

    /// 1 if a jump from this cell ends at a jump point, and 0 if at a wall.
    #[inline]
    pub fn turn_ahead(&self, index: usize) -> u64 {
        self.marks[index / 64].turn_ahead >> (index % 64) & 1
    }

    /// There must be a jump point ahead.
    #[inline]
    pub fn steps_to_turn(&self, index: usize) -> u32 {
        let mut word = index / 64;
        // Two words at once make the loop below rare, and so well predicted.
        let pair =
            u128::from(self.marks[word].turns) << 64 | u128::from(self.marks[word - 1].turns);
        let next_64 = (pair >> (index % 64)) as u64;
        if next_64 != 0 {
            return next_64.leading_zeros() + 1;
        }
        loop {
            word -= 1;
            if let Some(last) = self.marks[word].turns.checked_ilog2() {
                return (index - word * 64) as u32 - last;
            }
        }
    }

    /// Whether the `steps` cells ahead of `index` are all free.
    pub fn is_clear(&self, index: usize, steps: u32) -> bool {
        let mut at = index - steps as usize;
        while at < index {
            let run = (self.free[at / 64] >> (at % 64)).trailing_ones();
            if run == 0 {
                return false;
            }
            at += run as usize;
        }
        true
    }

    pub fn free_line(&mut self, line: usize) -> &mut [u64] {
        &mut self.free[(line + MARGIN) * self.words_per_line..][..self.words_per_line - 1]
    }

    /// Call for the lines that have changed, and for their neighbours.
    pub fn find_turns(&mut self, lines: Range<usize>) {
        let pitch = self.words_per_line;
        let (first, count) = ((lines.start + MARGIN) * pitch, lines.len() * pitch);
        let free = &self.free[first..][..count];
        let (left, right) = (
            &self.free[first - pitch..][..=count],
            &self.free[first + pitch..][..=count],
        );
        let mut carry = 0;
        for (word, marks) in self.marks[first..][..count].iter_mut().enumerate() {
            let opens = |side: &[u64]| side[word] & !(side[word] >> 1 | side[word + 1] << 63);
            let (free, turns) = (free[word], free[word] & (opens(left) | opens(right)));
            // Added to its run of free cells, a jump point carries into every cell behind it.
            let sum = free.wrapping_add(turns).wrapping_add(carry);
            *marks = Marks {
                turns,
                turn_ahead: sum ^ free ^ turns,
            };
            carry = (turns | (free & !sum)) >> 63;
        }
    }
}
