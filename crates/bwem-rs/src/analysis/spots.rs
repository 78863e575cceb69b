//! Coarsens each area to a graph of tiles, and ties every cell of the map to a node of one.
//!
//! Distances are measured on these graphs, at a sixteenth of the cost of cells. Two tiles are
//! linked only where the area's own cells touch, so each graph is connected just as its area is.

use super::watershed::NO_AREA;
use crate::grid::Grid;

use crate::{Area, AreaId, Terrain, TilePosition};

/// A cell's area and node, or those of the nearest cell that has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spot {
    label: u16,
    pub node: u16,
}

impl Spot {
    const NONE: Self = Self {
        label: NO_AREA,
        node: 0,
    };
    /// Set in the label of a cell outside its area. No map has room for this many areas.
    const OUTSIDE: u16 = 1 << 15;

    pub fn area(self) -> Option<AreaId> {
        (self.label & Self::OUTSIDE == 0).then_some(AreaId(self.label))
    }

    pub fn nearest_area(self) -> Option<AreaId> {
        (self != Self::NONE).then_some(AreaId(self.label & !Self::OUTSIDE))
    }
}

/// For each node, its neighbours to the north, west, east and south; itself where there is none.
pub(super) type Graph = Vec<[u16; 4]>;
pub(super) const NORTH: usize = 0;
pub(super) const WEST: usize = 1;
pub(super) const EAST: usize = 2;
pub(super) const SOUTH: usize = 3;

pub(super) struct Tiling {
    pub spots: Vec<Spot>,
    /// One for each area.
    pub graphs: Vec<Graph>,
}

/// Also sets the elevation of the areas.
pub(super) fn tile(grid: Grid, terrain: &Terrain, labels: &[u16], areas: &mut [Area]) -> Tiling {
    let mut tiling = Tiling {
        spots: grid.layer(Spot::NONE),
        graphs: vec![Vec::new(); areas.len()],
    };
    let mut levels = vec![[0_u32; 3]; areas.len()];
    let mut present = Vec::new();
    for (tile, &ground_height) in terrain.tiles().zip(&terrain.ground_height) {
        tiling.add_nodes(grid, tile, labels, &mut present);
        if !present.is_empty() {
            tiling.link_nodes(grid, tile);
        }
        for spot in &present {
            levels[usize::from(spot.label)][usize::from(ground_height / 2).min(2)] += 1;
        }
    }
    for (area, tiles) in areas.iter_mut().zip(levels) {
        area.elevation = (0..3)
            .max_by_key(|&level| tiles[usize::from(level)])
            .unwrap_or(0);
    }
    spread_to_nearest(grid, &mut tiling.spots);
    tiling
}

impl Tiling {
    /// Adds a node for each area in the tile, and leaves their spots in `present`.
    fn add_nodes(
        &mut self,
        grid: Grid,
        tile: TilePosition,
        labels: &[u16],
        present: &mut Vec<Spot>,
    ) {
        present.clear();
        let rows = grid.tile_rows(tile);
        let first = labels[rows[0].start];
        if rows.iter().all(|row| labels[row.clone()] == [first; 4]) {
            if first != NO_AREA {
                let spot = self.node_for(first, present);
                for row in rows {
                    self.spots[row].fill(spot);
                }
            }
            return;
        }
        for cell in rows
            .into_iter()
            .flatten()
            .filter(|&cell| labels[cell] != NO_AREA)
        {
            self.spots[cell] = self.node_for(labels[cell], present);
        }
    }

    fn node_for(&mut self, label: u16, present: &mut Vec<Spot>) -> Spot {
        if let Some(&known) = present.iter().find(|known| known.label == label) {
            return known;
        }
        let graph = &mut self.graphs[usize::from(label)];
        let node = graph.len() as u16;
        graph.push([node; 4]);
        present.push(Spot { label, node });
        Spot { label, node }
    }

    /// Links the tile's nodes with those above it and to its left.
    fn link_nodes(&mut self, grid: Grid, tile: TilePosition) {
        let corner = grid.cell(tile.to_walk());
        for (along, back, backward, forward) in [
            (1, grid.stride(), NORTH, SOUTH),
            (grid.stride(), 1, WEST, EAST),
        ] {
            for cell in (0..4).map(|step| corner + step * along) {
                let (here, there) = (self.spots[cell], self.spots[cell - back]);
                if here.label == there.label && here.label != NO_AREA {
                    let graph = &mut self.graphs[usize::from(here.label)];
                    graph[usize::from(here.node)][backward] = there.node;
                    graph[usize::from(there.node)][forward] = here.node;
                }
            }
        }
    }
}

/// Gives each cell outside the areas the spot of the nearest inside, by city-block distance. One
/// sweep from the top left and one from the bottom right are exact for that metric.
fn spread_to_nearest(grid: Grid, spots: &mut [Spot]) {
    const FAR: u16 = u16::MAX - 1;
    let mut steps: Vec<_> = spots
        .iter()
        .map(|&spot| if spot == Spot::NONE { FAR } else { 0 })
        .collect();
    let mut relax = |cell: usize, neighbors: [usize; 2]| {
        if steps[cell] == 0 {
            return;
        }
        let nearer = if steps[neighbors[0]] <= steps[neighbors[1]] {
            neighbors[0]
        } else {
            neighbors[1]
        };
        if steps[nearer] + 1 < steps[cell] {
            steps[cell] = steps[nearer] + 1;
            spots[cell] = Spot {
                label: spots[nearer].label | Spot::OUTSIDE,
                node: spots[nearer].node,
            };
        }
    };
    for row in grid.rows() {
        row.for_each(|cell| relax(cell, [cell - grid.stride(), cell - 1]));
    }
    for row in grid.rows().rev() {
        row.rev()
            .for_each(|cell| relax(cell, [cell + grid.stride(), cell + 1]));
    }
}
