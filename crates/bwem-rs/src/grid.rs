//! How layers of walk cells are laid out.

use std::ops::Range;

use crate::position::TILE_CELLS;
use crate::{TilePosition, WalkPosition};

/// A layer is a flat array with a margin of one cell all round, so that every cell of the map has
/// all its neighbours and no loop tests for the edge. A `cell: usize` is an index into one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    pub fn of_tiles((width, height): (i32, i32)) -> Self {
        Self {
            width: (width * TILE_CELLS) as usize,
            height: (height * TILE_CELLS) as usize,
        }
    }

    /// The map's width and height in tiles.
    pub fn tiles(self) -> (i32, i32) {
        (
            self.width as i32 / TILE_CELLS,
            self.height as i32 / TILE_CELLS,
        )
    }

    pub fn stride(self) -> usize {
        self.width + 2
    }

    pub fn layer<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; self.stride() * (self.height + 2)]
    }

    pub fn row(self, y: usize) -> Range<usize> {
        let first = (y + 1) * self.stride() + 1;
        first..first + self.width
    }

    pub fn rows(self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        (0..self.height).map(move |y| self.row(y))
    }

    /// The cell of the map that is nearest to any position.
    pub fn clamp(self, at: WalkPosition) -> WalkPosition {
        WalkPosition::new(
            at.x.clamp(0, self.width as i32 - 1),
            at.y.clamp(0, self.height as i32 - 1),
        )
    }

    pub fn cell(self, at: WalkPosition) -> usize {
        (at.y + 1) as usize * self.stride() + (at.x + 1) as usize
    }

    pub fn position(self, cell: usize) -> WalkPosition {
        WalkPosition::new(
            (cell % self.stride()) as i32 - 1,
            (cell / self.stride()) as i32 - 1,
        )
    }

    /// The four rows of four cells in a tile.
    pub fn tile_rows(self, tile: TilePosition) -> [Range<usize>; 4] {
        let corner = self.cell(tile.to_walk());
        [0, 1, 2, 3]
            .map(|row| corner + row * self.stride())
            .map(|first| first..first + 4)
    }

    pub fn sides(self, cell: usize) -> [usize; 4] {
        [
            cell - self.stride(),
            cell - 1,
            cell + 1,
            cell + self.stride(),
        ]
    }

    pub fn corners(self, cell: usize) -> [usize; 4] {
        let (above, below) = (cell - self.stride(), cell + self.stride());
        [above - 1, above + 1, below - 1, below + 1]
    }

    /// The cells reached from `seed` by steps across sides, nearest first. `claim` says whether a
    /// cell is wanted; it must say so only once for each, and never for the margin.
    pub fn flood(self, seed: usize, mut claim: impl FnMut(usize) -> bool) -> Vec<usize> {
        let mut reached = Vec::new();
        if claim(seed) {
            reached.push(seed);
        }
        let mut next = 0;
        while let Some(&cell) = reached.get(next) {
            next += 1;
            reached.extend(self.sides(cell).into_iter().filter(|&side| claim(side)));
        }
        reached
    }
}

/// Defines the id of an element of one of the map's lists.
macro_rules! dense_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u16);

        impl $name {
            /// Its place in the map's list, from 0.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use dense_id;
