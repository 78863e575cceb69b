//! Sorts cells into ground, lakes and seas.

use std::ops::Range;

use crate::grid::Grid;
use crate::position::TILE_CELLS;
use crate::{Terrain, WalkPosition};

const MAX_LAKE_CELLS: usize = 300;
/// In cells, between its outermost columns or rows.
const MAX_LAKE_SPAN: i32 = 32;
/// An obstacle closer than this many cells to the map's edge is part of the sea beyond it.
const MIN_LAKE_MARGIN: i32 = 2;

/// What is known of a cell. No flag at all means sea.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Surface(u8);

impl Surface {
    const SEA: Self = Self(0);
    const GROUND: u8 = 1;
    const LAKE: u8 = 2;
    const COVERED: u8 = 4;
    const BLOCKED: u8 = 8;

    pub fn is_sea(self) -> bool {
        self.0 & (Self::GROUND | Self::LAKE) == 0
    }

    pub fn is_lake(self) -> bool {
        self.0 & Self::LAKE != 0
    }

    pub fn is_ground(self) -> bool {
        self.0 & Self::GROUND != 0
    }

    /// Ground with no neutral on it.
    pub fn is_free(self) -> bool {
        self.0 == Self::GROUND
    }

    /// Ground with no blocking neutral on it.
    pub fn is_open(self) -> bool {
        self.0 & (Self::GROUND | Self::BLOCKED) == Self::GROUND
    }

    /// A lake or a neutral: something that a unit expects to walk round.
    pub fn is_obstacle(self) -> bool {
        self.0 & (Self::LAKE | Self::COVERED) != 0
    }

    pub fn cover(&mut self) {
        self.0 |= Self::COVERED;
    }

    pub fn block(&mut self) {
        self.0 |= Self::BLOCKED;
    }
}

pub(super) fn classify(grid: Grid, terrain: &Terrain) -> Vec<Surface> {
    let mut surface = ground(grid, terrain);
    mark_lakes(grid, &mut surface);
    surface
}

/// Ground is buildable, or walkable along with all eight neighbours. That closes the cracks in
/// cliffs which are walkable on paper but too narrow for a worker.
fn ground(grid: Grid, terrain: &Terrain) -> Vec<Surface> {
    let walkable = |y: usize| &terrain.walkable[y * grid.width..][..grid.width];
    let mut surface = grid.layer(Surface::SEA);
    let mut columns = vec![true; grid.stride()];
    for y in 0..grid.height {
        let above = walkable(y.saturating_sub(1));
        let below = walkable((y + 1).min(grid.height - 1));
        for (((column, above), here), below) in columns[1..]
            .iter_mut()
            .zip(above)
            .zip(walkable(y))
            .zip(below)
        {
            *column = above & here & below;
        }
        let row = &mut surface[grid.row(y)];
        for (((cell, left), here), right) in row
            .iter_mut()
            .zip(&columns)
            .zip(&columns[1..])
            .zip(&columns[2..])
        {
            *cell = Surface(u8::from(left & here & right));
        }
        let buildable = &terrain.buildable[y / TILE_CELLS as usize * terrain.width as usize..];
        for (cells, &buildable) in row.chunks_exact_mut(TILE_CELLS as usize).zip(buildable) {
            if buildable {
                cells.fill(Surface(Surface::GROUND));
            }
        }
    }
    surface
}

/// Fills each unwalkable region a stretch of a row at a time, since seas are large.
fn mark_lakes(grid: Grid, surface: &mut [Surface]) {
    let mut unvisited = grid.layer(false);
    for row in grid.rows() {
        for (unvisited, cell) in unvisited[row.clone()].iter_mut().zip(&surface[row]) {
            *unvisited = !cell.is_ground();
        }
    }
    let mut region = Vec::new();
    let mut from = 0;
    while let Some(first) = take_stretch(&mut unvisited, from..surface.len()) {
        from = first.end;
        region.push(first);
        let mut next = 0;
        while let Some(Range { start, end }) = region.get(next).cloned() {
            next += 1;
            for mut beside in [
                start - grid.stride()..end - grid.stride(),
                start + grid.stride()..end + grid.stride(),
            ] {
                while let Some(stretch) = take_stretch(&mut unvisited, beside.clone()) {
                    beside.start = stretch.end.min(beside.end);
                    region.push(stretch);
                }
            }
        }
        if is_lake(grid, &region) {
            for stretch in &region {
                surface[stretch.clone()].fill(Surface(Surface::LAKE));
            }
        }
        region.clear();
    }
}

/// Visits the first unvisited stretch that overlaps `within`. The margin ends it at the latest.
fn take_stretch(unvisited: &mut [bool], within: Range<usize>) -> Option<Range<usize>> {
    let seed = within.start + unvisited[within].iter().position(|&cell| cell)?;
    let start = unvisited[..seed].iter().rposition(|&cell| !cell)? + 1;
    let end = seed + unvisited[seed..].iter().position(|&cell| !cell)?;
    unvisited[start..end].fill(false);
    Some(start..end)
}

fn is_lake(grid: Grid, region: &[Range<usize>]) -> bool {
    let fits = |coordinate: fn(WalkPosition) -> i32, size: usize| {
        let ends = region
            .iter()
            .flat_map(|stretch| [stretch.start, stretch.end - 1]);
        let values = ends.map(|cell| coordinate(grid.position(cell)));
        let (low, high) = values.fold((i32::MAX, 0), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        high - low <= MAX_LAKE_SPAN
            && low >= MIN_LAKE_MARGIN
            && high < size as i32 - MIN_LAKE_MARGIN
    };
    region.iter().map(Range::len).sum::<usize>() <= MAX_LAKE_CELLS
        && fits(|at| at.x, grid.width)
        && fits(|at| at.y, grid.height)
}
