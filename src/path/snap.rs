//! Moves the ends of a route out of whatever they are slightly inside.

use super::search::{STRAIGHT, Space, octile};
use crate::grid::{BitGrid, Walk};

/// In cells. It takes an end out from the middle of the largest building.
const REACH: i32 = 12;
/// How much further than the nearest open cell a start may move, in cells, to be on the goal's side.
/// It is less than any obstacle is thick.
const START_SLACK: u32 = 1;
/// The same for a goal. It is often the middle of a building, of which any side will do.
const GOAL_SLACK: u32 = 5;

/// The open cells within `REACH` of a cell, and their distances, ring by ring.
fn open_around(space: &Space, center: Walk) -> impl Iterator<Item = (u32, Walk)> {
    let rings = (1..=REACH).flat_map(|radius| {
        (-radius..radius).flat_map(move |along| {
            [
                (along, -radius),
                (radius, along),
                (-along, radius),
                (-radius, -along),
            ]
        })
    });
    rings
        .map(move |(dx, dy)| (octile(dx, dy), center.offset(dx, dy)))
        .filter(|&(_, cell)| space.cells().get(cell))
}

/// The cell itself if it is open, and otherwise an open one that it touches.
pub fn adjacent(open: &BitGrid<8>, cell: Walk) -> Option<Walk> {
    let around = (0..9).map(|index| Walk::new(index % 3 - 1, index / 3 - 1));
    around
        .filter(|&step| open.get(cell + step))
        .min_by_key(|step| octile(step.x, step.y))
        .map(|step| cell + step)
}

/// The cell itself if it is open, and otherwise the nearest that is.
pub fn nearest(space: &Space, cell: Walk) -> Option<Walk> {
    nearest_preferring(space, cell, 0, |_| true)
}

fn nearest_preferring(
    space: &Space,
    cell: Walk,
    slack: u32,
    is_better: impl Fn(Walk) -> bool,
) -> Option<Walk> {
    if space.cells().get(cell) {
        return Some(cell);
    }
    let mut best = None;
    for (distance, other) in open_around(space, cell) {
        let ring = (other.x - cell.x).abs().max((other.y - cell.y).abs()) as u32;
        if best.is_some_and(|(least, _)| least <= ring * STRAIGHT) {
            break;
        }
        let score = distance
            + if is_better(other) {
                0
            } else {
                slack * STRAIGHT
            };
        if best.is_none_or(|(least, _)| score < least) {
            best = Some((score, other));
        }
    }
    best.map(|(_, cell)| cell)
}

/// Open cells for a start and a goal, connected ones where there is a choice.
pub fn ends(space: &Space, from: Walk, to: Walk) -> (Option<Walk>, Option<Walk>) {
    let joins =
        |other: Option<Walk>| move |cell| other.is_some_and(|other| space.connects(cell, other));
    let start = nearest_preferring(space, from, START_SLACK, joins(nearest(space, to)));
    (
        start,
        nearest_preferring(space, to, GOAL_SLACK, joins(start)),
    )
}
