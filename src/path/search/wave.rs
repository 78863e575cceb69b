//! Finds where a set of cells comes nearest, on foot, to a cell outside it.

use super::Space;
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};

/// A flood that advances 64 cells at a time. Steps to four and to eight neighbours alternate, which
/// measures distance to within about a tenth.
#[derive(Clone, Debug, Default)]
pub struct Wave {
    shore: BitGrid<8>,
    /// The flooded cells, and those of the shore that they have touched.
    reached: BitGrid<8>,
    next: Vec<u64>,
    landings: Vec<Walk>,
}

impl Wave {
    /// Floods `open` from `origin`. The shore is what `safe` connects to `home`.
    ///
    /// Returns the shore cells that the flood meets within `slack` cells of first meeting one; none
    /// if that takes more than `limit` cells.
    pub fn landings(
        &mut self,
        (open, origin): (&BitGrid<8>, Walk),
        (safe, home): (&Space, Walk),
        (limit, slack): (i32, i32),
        work: &mut Work,
    ) -> &[Walk] {
        safe.paint_reach(home, &mut self.shore);
        self.reached.copy_from(open);
        self.reached.words_mut().fill(0);
        self.reached.set(origin, true);
        self.landings.clear();
        work.spend(open.words().len() as u32 / 4);
        let (mut distance, mut last) = (0, limit);
        while distance < last {
            distance += 1;
            let had_landed = !self.landings.is_empty();
            // One axis after the other reaches the diagonal neighbours, but never across a corner.
            let passes: &[_] = if distance % 2 == 0 {
                &[(u64::MAX, 0), (0, u64::MAX)]
            } else {
                &[(u64::MAX, u64::MAX)]
            };
            for &axes in passes {
                self.advance(open, origin, distance, axes);
                work.spend(self.next.len() as u32 / 3);
            }
            if !had_landed && !self.landings.is_empty() {
                last = distance + slack;
            }
        }
        &self.landings
    }

    fn advance(
        &mut self,
        open: &BitGrid<8>,
        origin: Walk,
        radius: i32,
        (along, across): (u64, u64),
    ) {
        let span = |middle: i32, size: i32| {
            (middle - radius).max(0) as usize..=(middle + radius).min(size - 1) as usize
        };
        let (columns, rows) = (span(origin.x, open.width()), span(origin.y, open.height()));
        let words = columns.start() / 64..columns.end() / 64 + 1;
        let pitch = open.words_per_row();
        let (reached, shore) = (self.reached.words(), self.shore.words());
        let flooded = |index: usize| reached.get(index).map_or(0, |word| word & !shore[index]);
        self.next.clear();
        for row in rows.clone() {
            for word in words.clone() {
                let index = row * pitch + word;
                let mut sideways = flooded(index) << 1 | flooded(index) >> 1;
                if word > words.start {
                    sideways |= flooded(index - 1) >> 63;
                }
                if word + 1 < words.end {
                    sideways |= flooded(index + 1) << 63;
                }
                let upright = flooded(index.wrapping_sub(pitch)) | flooded(index + pitch);
                let spread = (sideways & along) | (upright & across);
                self.next
                    .push(spread & open.words()[index] & !reached[index]);
            }
        }
        for (row, fresh) in rows.zip(self.next.chunks_exact(words.len())) {
            for (word, &fresh) in words.clone().zip(fresh) {
                self.reached.words_mut()[row * pitch + word] |= fresh;
                let mut landed = fresh & shore[row * pitch + word];
                while landed != 0 {
                    let x = word as u32 * 64 + landed.trailing_zeros();
                    self.landings.push(Walk::new(x as i32, row as i32));
                    landed &= landed - 1;
                }
            }
        }
    }
}
