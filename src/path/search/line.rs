//! Straight lines over cells, and the smoothing of paths.

use super::Field;
use super::weighted::TOLL_SCALE;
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

/// The cells that the line between two cells' centres passes through, in order, with both ends.
/// Where it passes through a corner, the two cells beside that corner count too.
pub fn touched_cells(from: Walk, to: Walk) -> impl Iterator<Item = Walk> {
    let gap = to - from;
    let (run, rise) = (gap.x.abs(), gap.y.abs());
    let (dx, dy) = (gap.x.signum(), gap.y.signum());
    // Positive when the line next crosses into another column, and negative for another row.
    let mut lean = run - rise;
    let (mut next, mut beside_corner) = (Some(from), None);
    std::iter::from_fn(move || {
        if beside_corner.is_some() {
            return beside_corner.take();
        }
        let cell = next?;
        if cell == to {
            next = None;
        } else if lean >= 0 {
            beside_corner = (lean == 0).then(|| cell.offset(0, dy));
            next = Some(cell.offset(dx, 0));
            lean -= 2 * rise;
        } else {
            next = Some(cell.offset(0, dy));
            lean += 2 * run;
        }
        Some(cell)
    })
}

pub fn is_clear(free: &BitGrid<8>, from: Walk, to: Walk) -> bool {
    touched_cells(from, to).all(|cell| free.get(cell))
}

/// The toll along a line, in `TOLL_SCALE`ths of a pixel; `None` if it is blocked.
fn toll_between(field: &Field<impl Fn(Walk) -> u32>, from: Walk, to: Walk) -> Option<u32> {
    let (mut cells, mut toll) = (0, 0_u64);
    for cell in touched_cells(from, to).skip(1) {
        cells += 1;
        if !field.safe.cells().get(cell) {
            if !field.open.cells().get(cell) {
                return None;
            }
            toll += u64::from((field.toll)(cell).max(1) * TOLL_SCALE);
        }
    }
    let pixels = from.corner().distance(to.corner()) as u64;
    Some((toll * pixels).div_ceil(u64::from(TOLL_SCALE) * cells.max(1)) as u32)
}

/// Drops each bend that a straight line can skip without paying more toll. So a safe path stays
/// safe.
pub fn smooth(path: &mut Vec<Walk>, field: &Field<impl Fn(Walk) -> u32>, work: &mut Work) {
    path.dedup();
    if path.len() < 3 {
        return;
    }
    let mut toll = |from: Walk, to: Walk| {
        work.spend(from.distance(to) as u32 / 3);
        if is_clear(field.safe.cells(), from, to) {
            Some(0)
        } else {
            toll_between(field, from, to)
        }
    };
    let (mut kept, mut paid) = (0, toll(path[0], path[1]).unwrap_or(0));
    for next in 2..path.len() {
        let (bend, onward) = (path[next - 1], path[next]);
        let last_leg = toll(bend, onward).unwrap_or(0);
        if let Some(direct) = toll(path[kept], onward).filter(|&direct| direct <= paid + last_leg) {
            paid = direct;
        } else {
            kept += 1;
            (path[kept], paid) = (bend, last_leg);
        }
    }
    path[kept + 1] = path[path.len() - 1];
    path.truncate(kept + 2);
}
