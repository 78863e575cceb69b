//! Where one size of mover can pass from area to area.

use bwem_rs::{AreaId, ChokepointId, Map};

use super::search::Space;
use crate::grid::Walk;

/// Border cells this close, along both axes, belong to one door.
const SPREAD: i32 = 6;
/// A smaller piece of ground is a ledge or a treetop, where no route goes.
const MIN_GROUND: u32 = 256;

/// A chokepoint, or a gap that is too narrow for the terrain analysis and not for the mover.
#[derive(Clone, Debug)]
pub struct Door {
    /// The lower id first.
    pub areas: [AreaId; 2],
    pub chokepoint: Option<ChokepointId>,
    /// Every way through the door touches one of these.
    pub cells: Vec<Walk>,
}

#[derive(Clone, Debug)]
pub struct Doors {
    /// The chokepoints come first, in order of id.
    pub all: Vec<Door>,
    /// For each area, its doors' places in `all`.
    pub by_area: Vec<Vec<usize>>,
}

impl Doors {
    pub fn new(map: &Map, terrain: &Space) -> Self {
        let mut all: Vec<_> = (map.chokepoints().iter())
            .map(|chokepoint| Door {
                areas: chokepoint.areas(),
                chokepoint: Some(chokepoint.id()),
                cells: Vec::new(),
            })
            .collect();
        for (cell, areas) in borders(map, terrain) {
            let is_near =
                |other: Walk| (other.x - cell.x).abs().max((other.y - cell.y).abs()) <= SPREAD;
            let takes_it = |door: &&mut Door| {
                door.areas == areas
                    && match door.chokepoint {
                        Some(id) => map[id].cells().iter().any(|&other| is_near(other.into())),
                        None => door.cells.iter().copied().any(is_near),
                    }
            };
            if let Some(door) = all.iter_mut().find(takes_it) {
                door.cells.push(cell);
            } else if terrain.reach(cell) >= MIN_GROUND {
                all.push(Door {
                    areas,
                    chokepoint: None,
                    cells: vec![cell],
                });
            }
        }
        let mut by_area = vec![Vec::new(); map.areas().len()];
        for (index, door) in all.iter().enumerate() {
            for area in door.areas {
                by_area[area.index()].push(index);
            }
        }
        Self { all, by_area }
    }
}

/// The cells whose free neighbour to the west or north is in another area, with the two areas.
fn borders(map: &Map, terrain: &Space) -> Vec<(Walk, [AreaId; 2])> {
    let free = terrain.cells();
    // The latest free cell of each column: its row and its area.
    let mut latest: Vec<Option<(i32, AreaId)>> = vec![None; free.width() as usize + 1];
    let mut borders = Vec::new();
    for cell in free.ones() {
        let Some(area) = map.nearest_area(cell.into()) else {
            break;
        };
        let column = cell.x as usize + 1;
        for (neighbour, row) in [(latest[column - 1], cell.y), (latest[column], cell.y - 1)] {
            if let Some((_, other)) = neighbour.filter(|&(y, other)| y == row && other != area) {
                borders.push((cell, [area.min(other), area.max(other)]));
            }
        }
        latest[column] = Some((cell.y, area));
    }
    borders.dedup();
    borders
}
