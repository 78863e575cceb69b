//! Groups the cells where two areas meet into passages.

use std::cmp::Reverse;

use super::Passage;
use super::watershed::Contact;
use crate::grid::Grid;
use crate::{AreaId, WalkPosition};

/// In cells: the side of a square lake of the largest size. A longer gap splits a frontier.
const MAX_GAP: u32 = 17;

pub(super) fn passages(
    grid: Grid,
    altitude: &[u16],
    labels: &[u16],
    mut contacts: Vec<Contact>,
) -> Vec<Passage> {
    contacts.sort_unstable_by_key(|contact| (contact.areas, contact.cell));
    contacts.dedup_by_key(|contact| (contact.areas, contact.cell));
    let mut passages = Vec::new();
    for frontier in contacts.chunk_by(|a, b| a.areas == b.areas) {
        let areas = frontier[0].areas;
        let mut ungrouped: Vec<_> = frontier
            .iter()
            .map(|contact| grid.position(contact.cell))
            .collect();
        while let Some(seed) = ungrouped.pop() {
            let mut cells = take_group(seed, &mut ungrouped);
            let center = line_up(grid, altitude, &mut cells);
            let doorstep = |area: AreaId| {
                let inside = grid
                    .sides(grid.cell(center))
                    .into_iter()
                    .find(|&side| labels[side] == area.0);
                inside.map_or(center, |side| grid.position(side))
            };
            passages.push(Passage {
                areas,
                cells,
                center,
                doorsteps: areas.map(doorstep),
            });
        }
    }
    passages
}

/// Takes the cells that short gaps chain to the seed.
fn take_group(seed: WalkPosition, ungrouped: &mut Vec<WalkPosition>) -> Vec<WalkPosition> {
    let mut group = vec![seed];
    let mut next = 0;
    while let Some(&member) = group.get(next) {
        next += 1;
        let is_near = |cell: &mut WalkPosition| {
            cell.x.abs_diff(member.x).max(cell.y.abs_diff(member.y)) <= MAX_GAP
        };
        group.extend(ungrouped.extract_if(.., is_near));
    }
    group
}

/// Sorts a passage's cells from one end to the other, and returns its centre.
pub(super) fn line_up(grid: Grid, altitude: &[u16], cells: &mut [WalkPosition]) -> WalkPosition {
    let farthest_from = |from: WalkPosition| {
        cells
            .iter()
            .copied()
            .max_by_key(|&cell| (cell.squared_distance(from), cell))
            .unwrap_or(from)
    };
    let one_end = farthest_from(cells[0]);
    let other_end = farthest_from(one_end);
    let (first, last) = (one_end.min(other_end), one_end.max(other_end));
    cells.sort_unstable_by_key(|&cell| {
        (
            cell.x * (last.x - first.x) + cell.y * (last.y - first.y),
            cell,
        )
    });
    let middle = cells[cells.len() / 2];
    let rank = |cell: WalkPosition| {
        (
            Reverse(altitude[grid.cell(cell)]),
            cell.squared_distance(middle),
        )
    };
    cells
        .iter()
        .copied()
        .min_by_key(|&cell| rank(cell))
        .unwrap_or(middle)
}
