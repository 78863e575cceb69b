//! One bit for each cell.

use super::Point;

/// Row-major bits over cells that are `SIZE` pixels wide.
///
/// Each row starts a new word, column `x` is bit `x % 64` of the row's word `x / 64`, and the bits
/// past the last column are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitGrid<const SIZE: i32> {
    width: i32,
    height: i32,
    words_per_row: usize,
    words: Vec<u64>,
}

impl<const SIZE: i32> BitGrid<SIZE> {
    pub fn new(width: i32, height: i32) -> Self {
        let words_per_row = (width as usize).div_ceil(64);
        Self {
            width,
            height,
            words_per_row,
            words: vec![0; words_per_row * height as usize],
        }
    }

    pub fn from_fn(width: i32, height: i32, mut is_set: impl FnMut(Point<SIZE>) -> bool) -> Self {
        let mut grid = Self::new(width, height);
        for (index, word) in grid.words.iter_mut().enumerate() {
            let y = (index / grid.words_per_row) as i32;
            let left = (index % grid.words_per_row * 64) as i32;
            *word = (0..(width - left).min(64)).fold(0, |word, bit| {
                word | u64::from(is_set(Point::new(left + bit, y))) << bit
            });
        }
        grid
    }

    /// Takes `columns[x][y]`, as BWAPI keeps its grids. Eight rows are read at once.
    pub fn refill_from_columns(&mut self, columns: &[[bool; 256]; 256]) {
        let (width, height) = (self.width as usize, self.height as usize);
        self.words.fill(0);
        for (octet, left) in columns[..width].chunks(8).zip((0..).step_by(8)) {
            for top in (0..height).step_by(8) {
                let rows = octet.iter().zip(0..).fold(0, |rows, (column, x)| {
                    let cells = column.as_chunks::<8>().0[top / 8];
                    rows | u64::from_le_bytes(cells.map(u8::from)) << x
                });
                for (y, row) in (top..height).zip(rows.to_le_bytes()) {
                    self.words[y * self.words_per_row + left / 64] |= u64::from(row) << (left % 64);
                }
            }
        }
    }

    /// Like `clone_from`, without allocating when the sizes agree.
    pub fn copy_from(&mut self, other: &Self) {
        (self.width, self.height) = (other.width, other.height);
        self.words_per_row = other.words_per_row;
        self.words.clone_from(&other.words);
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn words_per_row(&self) -> usize {
        self.words_per_row
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller keeps the bits past the last column zero.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    fn locate(&self, at: Point<SIZE>) -> Option<(usize, u64)> {
        ((0..self.width).contains(&at.x) && (0..self.height).contains(&at.y)).then(|| {
            (
                at.y as usize * self.words_per_row + at.x as usize / 64,
                1 << (at.x % 64),
            )
        })
    }

    /// False off the map.
    pub fn get(&self, at: Point<SIZE>) -> bool {
        self.locate(at)
            .is_some_and(|(word, bit)| self.words[word] & bit != 0)
    }

    /// Does nothing off the map.
    pub fn set(&mut self, at: Point<SIZE>, value: bool) {
        if let Some((word, bit)) = self.locate(at) {
            self.words[word] = if value {
                self.words[word] | bit
            } else {
                self.words[word] & !bit
            };
        }
    }

    /// Clears those of these cells of one row that are on the map.
    pub fn clear_row(&mut self, y: i32, columns: std::ops::Range<i32>) {
        let (mut x, end) = (columns.start.max(0), columns.end.min(self.width));
        while x < end && (0..self.height).contains(&y) {
            let count = (end - x).min(64 - x % 64);
            let word = y as usize * self.words_per_row + x as usize / 64;
            self.words[word] &= !(u64::MAX >> (64 - count) << (x % 64));
            x += count;
        }
    }

    /// The set cells, row by row.
    pub fn ones(&self) -> impl Iterator<Item = Point<SIZE>> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let y = (index / self.words_per_row) as i32;
            let left = (index % self.words_per_row * 64) as i32;
            let non_zero = |rest: u64| (rest != 0).then_some(rest);
            std::iter::successors(non_zero(word), move |rest| non_zero(rest & (rest - 1)))
                .map(move |rest| Point::new(left + rest.trailing_zeros() as i32, y))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Tile;

    #[test]
    fn columns_give_the_same_cells_whatever_the_size_and_nothing_past_it() {
        let is_set = |x: usize, y: usize| (x * x + 3 * y * x + y) % 7 < 3;
        let columns = std::array::from_fn(|x| std::array::from_fn(|y| is_set(x, y)));
        for (width, height) in [(256, 256), (96, 128), (70, 13)] {
            let mut grid = BitGrid::<32>::from_fn(width, height, |_| true);
            grid.refill_from_columns(&columns);
            let expected =
                BitGrid::from_fn(width, height, |at| is_set(at.x as usize, at.y as usize));
            assert_eq!(grid, expected);
        }
    }

    #[test]
    fn cells_on_both_sides_of_a_word_boundary_are_kept_apart() {
        let set = [
            Tile::new(63, 0),
            Tile::new(64, 0),
            Tile::new(0, 1),
            Tile::new(95, 2),
        ];
        let mut grid = BitGrid::from_fn(96, 3, |tile| set.contains(&tile));
        grid.set(Tile::new(96, 0), true);
        assert_eq!(grid.ones().collect::<Vec<_>>(), set);
        assert!(!grid.get(Tile::new(-1, 1)));
    }
}
