//! A bit grid, laid out so that a jump in any direction is a scan along a line of bits.

use std::mem::replace;
use std::ops::Range;

use super::is_clear;
use super::lanes::{HEADINGS, Lanes, MARGIN, bit};
use crate::grid::{BitGrid, Walk};

const WEST: usize = 2;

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
    /// the `plain` lanes are.
    pub(super) squares: Vec<u64>,
    changed_lines: Vec<Range<usize>>,
}

impl JumpGrid {
    pub fn new(free: &BitGrid<8>) -> Self {
        let rows = BitGrid::new(free.width(), free.height());
        let columns = BitGrid::new(free.height(), free.width());
        let lanes = HEADINGS
            .map(|heading| Lanes::new(heading, if heading.y == 0 { &rows } else { &columns }));
        let mut grid = Self {
            squares: lanes[WEST].free.clone(),
            rows,
            columns,
            lanes,
            changed_lines: Vec::new(),
        };
        grid.update(free);
        grid
    }

    /// The lanes that are neither mirrored nor transposed.
    #[inline]
    pub(super) fn plain(&self) -> &Lanes {
        &self.lanes[WEST]
    }

    pub fn cells(&self) -> &BitGrid<8> {
        &self.rows
    }

    /// Whether the line between two cells' centres touches only free cells.
    pub fn is_clear(&self, from: Walk, to: Walk) -> bool {
        let gap = to - from;
        // A line is checked a row at a time, so a steep one is quicker in the transpose.
        if gap.y.abs() > gap.x.abs() {
            is_clear(
                &self.columns,
                Walk::new(from.y, from.x),
                Walk::new(to.y, to.x),
            )
        } else {
            is_clear(&self.rows, from, to)
        }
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
        let (free, count) = (&self.lanes[WEST].free, self.lanes[WEST].words_per_line);
        for rows in &self.changed_lines {
            let (first, words) = ((rows.start + MARGIN) * count, rows.len() * count);
            let (upper, lower) = (&free[first..][..=words], &free[first + count..][..=words]);
            for (word, square) in self.squares[first..][..words].iter_mut().enumerate() {
                let pairs = |word: usize| upper[word] & lower[word];
                *square = pairs(word) & (pairs(word) >> 1 | pairs(word + 1) << 63);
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
        let (mirror, plain) = (&mut near[heading], &mut far[heading]);
        self.changed_lines.clear();
        let lines = source.words().chunks_exact(source.words_per_row());
        for (line, words) in lines.enumerate() {
            let pairs = plain.free_line(line).iter_mut().zip(words);
            if pairs.fold(0, |differing, (old, &new)| {
                differing | (replace(old, new) ^ new)
            }) == 0
            {
                continue;
            }
            for (mirrored, word) in mirror.free_line(line).iter_mut().rev().zip(words) {
                *mirrored = word.reverse_bits();
            }
            let around = line.saturating_sub(1)..(line + 2).min(source.height() as usize);
            match self.changed_lines.last_mut() {
                Some(last) if last.end >= around.start => last.end = around.end,
                _ => self.changed_lines.push(around),
            }
        }
        for lines in &self.changed_lines {
            plain.find_turns(lines.clone());
            mirror.find_turns(lines.clone());
        }
        self.changed_lines.iter().map(Range::len).sum()
    }

    /// Whether the 2×2 cells from this one, which may be one step off the grid, are free.
    #[inline]
    pub fn is_free_square(&self, top_left: Walk) -> bool {
        bit(&self.squares, self.lanes[WEST].index(top_left)) != 0
    }

    /// The 3×3 cells round one that is on the grid, row by row from bit 0.
    #[inline]
    pub fn neighbourhood(&self, cell: Walk) -> u32 {
        let plain = self.plain();
        let corner = plain.index(cell.offset(-1, -1));
        (0..3).fold(0, |bits, row| {
            let word = corner / 64 + row * plain.words_per_line;
            let pair = u128::from(plain.free[word + 1]) << 64 | u128::from(plain.free[word]);
            bits | ((pair >> (corner % 64)) as u32 & 7) << (3 * row)
        })
    }
}
