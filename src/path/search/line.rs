//! Straight lines over cells, and the smoothing of paths.

use super::Field;
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};

/// Every cell of a path whose bends lie on rows, columns or diagonals, in order.
pub fn cells_along(path: &[Walk]) -> impl Iterator<Item = Walk> {
    let legs = path.windows(2).flat_map(|leg| {
        let (from, gap) = (leg[0], leg[1] - leg[0]);
        (1..=gap.x.abs().max(gap.y.abs()))
            .map(move |steps| from.offset(gap.x.signum() * steps, gap.y.signum() * steps))
    });
    path.first().copied().into_iter().chain(legs)
}

/// The cells that the line between two cells' centres passes through: for each row in turn, its
/// number and its leftmost and rightmost column. Where the line passes through a corner, the two
/// cells beside that corner count too.
#[inline]
fn touched_rows(from: Walk, to: Walk) -> impl Iterator<Item = (i32, i32, i32)> {
    let gap = to - from;
    let (run, rise) = (gap.x.abs(), gap.y.abs());
    // The line leaves each row `columns + remainder / whole` columns from the start cell's edge.
    let whole = (2 * rise).max(1);
    let (per_row, extra) = (2 * run / whole, 2 * run % whole);
    let (mut columns, mut remainder) = ((run + rise) / whole, (run + rise) % whole);
    let mut entered = 0;
    (0..=rise).map(move |row| {
        let (near, far) = (entered, columns.min(run));
        entered = columns - i32::from(remainder == 0);
        let carries = i32::from(remainder + extra >= whole);
        columns += per_row + carries;
        remainder += extra - whole * carries;
        let y = from.y + row * gap.y.signum();
        if gap.x < 0 {
            (y, from.x - far, from.x - near)
        } else {
            (y, from.x + near, from.x + far)
        }
    })
}

/// The cells that the line between two cells' centres touches, row by row.
pub fn touched_cells(from: Walk, to: Walk) -> impl Iterator<Item = Walk> {
    touched_rows(from, to).flat_map(|(y, left, right)| (left..=right).map(move |x| Walk::new(x, y)))
}

/// Gives `accept` the cells that a line touches, as the index of a word of `grid` and some of its
/// bits, until it refuses some. Both ends must be on the grid.
#[inline]
pub fn all_touched_words(
    grid: &BitGrid<8>,
    from: Walk,
    to: Walk,
    mut accept: impl FnMut(usize, u64) -> bool,
) -> bool {
    touched_rows(from, to).all(|(y, left, right)| {
        let row = y as usize * grid.words_per_row();
        let (mut word, mut cells) = (left as usize / 64, u64::MAX << (left % 64));
        while word < right as usize / 64 {
            if !accept(row + word, cells) {
                return false;
            }
            (word, cells) = (word + 1, u64::MAX);
        }
        accept(row + word, cells & u64::MAX >> (63 - right % 64))
    })
}

pub fn is_clear(free: &BitGrid<8>, from: Walk, to: Walk) -> bool {
    let is_free = |word: usize, cells: u64| cells & !free.words()[word] == 0;
    free.get(from) && free.get(to) && all_touched_words(free, from, to, is_free)
}

/// A value that is given for some cells, summed over the pixels of a line. `counts` picks those
/// cells from each word that the line touches.
pub fn sum_along(
    grid: &BitGrid<8>,
    (from, to): (Walk, Walk),
    counts: impl Fn(usize) -> u64,
    mut value: impl FnMut(Walk) -> u64,
) -> u64 {
    let (mut touched, mut sum) = (0, 0);
    all_touched_words(grid, from, to, |word, cells| {
        // They are side by side.
        touched += 64 - cells.leading_zeros() - cells.trailing_zeros();
        let mut rest = cells & counts(word);
        while rest != 0 {
            let (row, left) = (
                word / grid.words_per_row(),
                word % grid.words_per_row() * 64,
            );
            sum += value(Walk::new(
                left as i32 + rest.trailing_zeros() as i32,
                row as i32,
            ));
            rest &= rest - 1;
        }
        true
    });
    (sum * from.corner().distance(to.corner()) as u64).div_ceil(touched.into())
}

/// Drops each bend that a straight line can skip without paying more toll. So a safe path stays
/// safe.
pub fn smooth(path: &mut Vec<Walk>, field: &Field<impl Fn(Walk) -> u32>, work: &mut Work) {
    path.dedup();
    if path.len() < 3 {
        return;
    }
    let (open, safe) = (field.open.grid(), field.safe.grid());
    let toll = |from: Walk, to: Walk| {
        if safe.is_clear(from, to) {
            return 0;
        }
        let under_fire = |word: usize| !safe.cells().words()[word];
        sum_along(safe.cells(), (from, to), under_fire, |cell| {
            (field.toll)(cell).max(1).into()
        })
    };
    let (mut kept, mut paid) = (0, toll(path[0], path[1]));
    for next in 2..path.len() {
        let (anchor, bend, onward) = (path[kept], path[next - 1], path[next]);
        work.spend(5 + anchor.distance(onward) as u32 / 8);
        if safe.is_clear(anchor, onward) {
            paid = 0;
            continue;
        }
        let last_leg = toll(bend, onward);
        let direct =
            (paid + last_leg > 0 && open.is_clear(anchor, onward)).then(|| toll(anchor, onward));
        if let Some(direct) = direct.filter(|&direct| direct <= paid + last_leg) {
            paid = direct;
        } else {
            kept += 1;
            (path[kept], paid) = (bend, last_leg);
        }
    }
    path[kept + 1] = path[path.len() - 1];
    path.truncate(kept + 2);
}
