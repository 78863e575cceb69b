//! A bit grid, laid out so that a jump in any direction is a scan for the next set bit.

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
const MARGIN: usize = 2;

#[inline]
pub fn bit(words: &[u64], index: usize) -> u64 {
    words[index / 64] >> (index % 64) & 1
}

/// The grid as seen along one heading: a step forward adds 1 to a cell's index. A blocked word
/// ends each line.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    words_per_line: usize,
    origin: isize,
    /// What a step east, and a step south, adds to an index.
    strides: [isize; 2],
    pub free: Vec<u64>,
    /// The jump points: free cells beside which a wall has just ended.
    turns: Vec<u64>,
    /// The free cells from which a jump point comes before a wall does. Most scans would end at a
    /// wall, and this saves making them.
    pub leads_to_turn: Vec<u64>,
}

impl Lanes {
    fn new(heading: Walk, lines: &BitGrid<8>) -> Self {
        let words_per_line = lines.words_per_row() + 1;
        let pitch = words_per_line as isize * 64;
        let sign = (heading.x + heading.y) as isize;
        let words = vec![0; words_per_line * (lines.height() as usize + 2 * MARGIN)];
        Self {
            words_per_line,
            origin: MARGIN as isize * pitch + if sign > 0 { 0 } else { pitch - 65 },
            strides: if heading.y == 0 {
                [sign, pitch]
            } else {
                [pitch, sign]
            },
            free: words.clone(),
            turns: words.clone(),
            leads_to_turn: words,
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

    /// Steps from `index` to the next jump point. The cell ahead must lead to one.
    #[inline]
    pub fn steps_to_turn(&self, index: usize) -> u32 {
        let ahead = index + 1;
        let mut word = ahead / 64;
        // Two words at once make the loop below rare, and so well predicted.
        let pair = u128::from(self.turns[word + 1]) << 64 | u128::from(self.turns[word]);
        let window = (pair >> (ahead % 64)) as u64;
        if window != 0 {
            return window.trailing_zeros() + 1;
        }
        loop {
            word += 1;
            if self.turns[word] != 0 {
                return (word * 64 - index) as u32 + self.turns[word].trailing_zeros();
            }
        }
    }

    /// Whether the `steps` cells ahead of `index` are all free.
    pub fn is_clear(&self, index: usize, steps: u32) -> bool {
        let (mut at, end) = (index + 1, index + 1 + steps as usize);
        while at < end {
            let run = (self.free[at / 64] >> (at % 64)).trailing_ones();
            if run == 0 {
                return false;
            }
            at += run as usize;
        }
        true
    }

    fn free_line(&mut self, line: usize) -> &mut [u64] {
        &mut self.free[(line + MARGIN) * self.words_per_line..][..self.words_per_line - 1]
    }

    fn find_turns(&mut self, line: usize) {
        let count = self.words_per_line;
        let first = (line + MARGIN) * count;
        let free = &self.free[first..][..count];
        // Each starts one word early, on the blocked word that ends the line before.
        let left = &self.free[first - count - 1..][..=count];
        let right = &self.free[first + count - 1..][..=count];
        let turns = &mut self.turns[first..][..count];
        let leads = &mut self.leads_to_turn[first..][..count];
        let mut carry = 0;
        for word in (0..count - 1).rev() {
            let opens = |side: &[u64]| side[word + 1] & !(side[word + 1] << 1 | side[word] >> 63);
            turns[word] = free[word] & (opens(left) | opens(right));
            leads[word] = fill_down(turns[word] | (carry & free[word]), free[word]);
            carry = leads[word] << 63;
        }
    }
}

/// Spreads the seeds toward bit 0, as far as `through` is unbroken.
#[inline]
fn fill_down(mut seeds: u64, mut through: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        seeds |= seeds >> shift & through;
        through &= through >> shift;
    }
    seeds
}

/// Swaps rows and columns by swapping ever smaller off-diagonal squares.
fn transpose(block: &mut [u64; 64]) {
    fn swap<const SIZE: usize>(block: &mut [u64; 64]) {
        let mask = u64::MAX / ((1 << SIZE) + 1);
        for square in block.chunks_exact_mut(2 * SIZE) {
            let (upper, lower) = square.split_at_mut(SIZE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIZE ^ *lower) & mask;
                *lower ^= differing;
                *upper ^= differing << SIZE;
            }
        }
    }
    swap::<32>(block);
    swap::<16>(block);
    swap::<8>(block);
    swap::<4>(block);
    swap::<2>(block);
    swap::<1>(block);
}

/// The free cells, their transpose, and the mirror image of each.
#[derive(Clone, Debug, Default)]
pub struct JumpGrid {
    rows: BitGrid<8>,
    columns: BitGrid<8>,
    /// By heading.
    pub(super) lanes: [Lanes; 4],
    /// The top-left cells of free 2×2 squares, which is where diagonal steps are legal. Indexed as
    /// the eastward lanes are.
    pub(super) squares: Vec<u64>,
    changed_lines: Vec<usize>,
}

impl JumpGrid {
    pub fn new(free: &BitGrid<8>) -> Self {
        let rows = BitGrid::new(free.width(), free.height());
        let columns = BitGrid::new(free.height(), free.width());
        let lanes = HEADINGS
            .map(|heading| Lanes::new(heading, if heading.y == 0 { &rows } else { &columns }));
        let mut grid = Self {
            squares: lanes[0].free.clone(),
            rows,
            columns,
            lanes,
            changed_lines: Vec::new(),
        };
        grid.update(free);
        grid
    }

    pub fn cells(&self) -> &BitGrid<8> {
        &self.rows
    }

    /// Takes on a grid of the same size, redoing only the lines that differ. Returns how many words
    /// were redone.
    pub fn update(&mut self, free: &BitGrid<8>) -> usize {
        if self.rows == *free {
            return 0;
        }
        self.transpose_changes(free);
        self.rows.copy_from(free);
        let columns = self.update_lanes(1) * self.columns.words_per_row();
        let rows = self.update_lanes(0) * self.rows.words_per_row();
        let (free, count) = (&self.lanes[0].free, self.lanes[0].words_per_line);
        for &row in &self.changed_lines {
            for word in (row + MARGIN) * count..(row + MARGIN + 1) * count - 1 {
                let pairs = |word: usize| free[word] & free[word + count];
                self.squares[word] = pairs(word) & (pairs(word) >> 1 | pairs(word + 1) << 63);
            }
        }
        rows + columns
    }

    fn transpose_changes(&mut self, free: &BitGrid<8>) {
        let (across, down) = (free.words_per_row(), self.columns.words_per_row());
        let bands = free.words().chunks(64 * across);
        for (band, (new, old)) in bands.zip(self.rows.words().chunks(64 * across)).enumerate() {
            for word in 0..across {
                let (mut block, mut differing) = ([0; 64], 0);
                let rows = new.chunks_exact(across).zip(old.chunks_exact(across));
                for (slot, (new, old)) in block.iter_mut().zip(rows) {
                    *slot = new[word];
                    differing |= new[word] ^ old[word];
                }
                if differing != 0 {
                    transpose(&mut block);
                    let columns = self.columns.words_mut().chunks_exact_mut(down);
                    for (column, bits) in columns.skip(word * 64).zip(block) {
                        column[band] = bits;
                    }
                }
            }
        }
    }

    /// Brings a heading and its opposite up to date, and leaves the lines redone in
    /// `changed_lines`: those that differed, and their neighbours.
    fn update_lanes(&mut self, heading: usize) -> usize {
        let source = [&self.rows, &self.columns][heading];
        let (near, far) = self.lanes.split_at_mut(2);
        let (forward, backward) = (&mut near[heading], &mut far[heading]);
        self.changed_lines.clear();
        let lines = source.words().chunks_exact(source.words_per_row());
        for (line, words) in lines.enumerate() {
            if forward.free_line(line) != words {
                forward.free_line(line).copy_from_slice(words);
                for (mirrored, word) in backward.free_line(line).iter_mut().rev().zip(words) {
                    *mirrored = word.reverse_bits();
                }
                let listed = self.changed_lines.last().map_or(0, |last| last + 1);
                let end = (line + 2).min(source.height() as usize);
                self.changed_lines
                    .extend(line.saturating_sub(1).max(listed)..end);
            }
        }
        for &line in &self.changed_lines {
            forward.find_turns(line);
            backward.find_turns(line);
        }
        self.changed_lines.len()
    }

    /// Whether the 2×2 cells from this one, which may be one step off the grid, are free.
    #[inline]
    pub fn is_free_square(&self, top_left: Walk) -> bool {
        bit(&self.squares, self.lanes[0].index(top_left)) != 0
    }

    /// The 3×3 cells round one that is on the grid, row by row from bit 0.
    #[inline]
    pub fn neighbourhood(&self, cell: Walk) -> u32 {
        let east = &self.lanes[0];
        let corner = east.index(cell.offset(-1, -1));
        (0..3).fold(0, |bits, row| {
            let word = corner / 64 + row * east.words_per_line;
            let pair = u128::from(east.free[word + 1]) << 64 | u128::from(east.free[word]);
            bits | ((pair >> (corner % 64)) as u32 & 7) << (3 * row)
        })
    }
}
