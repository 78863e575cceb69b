//! Sealing a way in against zerglings, with or without a gap.
//!
//! The pieces stand wherever they are needed, on the tile grid or off it, and on ground where the
//! game would not allow a building.

use bwapi_wrapper::prelude::{Position, UnitType};

use super::cut::Cell;
use super::layout::{Entrance, Layout, middle_of};
use crate::geometry::{Body, Rect, distance, mean};
use crate::path::{Goal, Search, Space, pixels};
use crate::world::World;

const WORKER_WIDTH: i32 = 23;

struct Mason<'a> {
    world: &'a World,
    zergling: &'a Space,
    /// Where a piece can stand; `None` for a building.
    footing: Option<&'a Space>,
    piece: Body,
}

/// The centres of the pieces that seal `entrances`. The first entrance gets the gap, in pixels.
pub fn plan(
    world: &mut World,
    layout: &Layout,
    kind: UnitType,
    entrances: &[Entrance],
    gap: Option<i32>,
) -> Result<Vec<Position>, String> {
    let (first, others) = entrances
        .split_first()
        .ok_or("no ground leads in, so there is nothing to seal")?;
    let mut class = |kind| world.navigator.class(&world.map, Body::of(kind));
    let (zergling, worker) = (class(UnitType::Zerg_Zergling), class(UnitType::Zerg_Drone));
    let footing = (!kind.is_building()).then(|| class(kind));
    let space = |class| world.navigator.space(class);
    let mason = Mason {
        world,
        zergling: space(zergling),
        footing: footing.map(space),
        piece: Body::of(kind),
    };
    let mut pieces = Vec::new();
    for entrance in others {
        mason.seal(&entrance.cells, None, &mut pieces);
    }
    let Some(gap) = gap else {
        mason.seal(&first.cells, None, &mut pieces);
        return Ok(pieces);
    };

    let mut sites: Vec<Position> = first.cells.iter().copied().map(middle_of).collect();
    sites.sort_by_key(|&site| distance(site, first.centre));
    let mut search = Search::default();
    let attempts = sites
        .into_iter()
        .flat_map(|site| [(site, true), (site, false)]);
    attempts
        .map(|(site, upright)| {
            let mut pieces = pieces.clone();
            let passage = mason.add_gate(site, upright, gap, &mut pieces);
            mason.seal(&first.cells, Some(passage), &mut pieces);
            (site, pieces)
        })
        .find(|(site, pieces)| {
            let boxes: Vec<Rect> = pieces.iter().map(|&centre| mason.piece.at(centre)).collect();
            let (outside, inside) = (layout.forward(*site, 5), layout.forward(*site, -5));
            let mut lets_through = |space: &Space| {
                search.look_around(space, outside, &boxes);
                let start = pixels::nearest(space.cell(outside.x >> 3, outside.y >> 3), outside.x >> 3, outside.y >> 3, outside);
                search.run(space, start, Goal::near(inside, 16), usize::MAX, &mut Vec::new())
            };
            lets_through(mason.zergling) && (gap >= WORKER_WIDTH || !lets_through(space(worker)))
        })
        .map(|(_, pieces)| pieces)
        .ok_or_else(|| format!("this building cannot make a wall with a gap of {gap} pixels there; try a smaller one"))
}

impl Mason<'_> {
    /// Adds two pieces with a passage between them, and returns the passage.
    fn add_gate(
        &self,
        site: Position,
        upright: bool,
        gap: i32,
        pieces: &mut Vec<Position>,
    ) -> Rect {
        let corner = Position::new((site.x - gap / 2 + 4) & !7, (site.y - gap / 2 + 4) & !7);
        let opening =
            Rect::point(corner).joined(Rect::point(corner + Position::new(gap - 1, gap - 1)));
        let posts = opening.blocking(self.piece).grown(1);
        let reach = opening.blocking(self.piece).grown(16);
        if upright {
            pieces.extend([
                Position::new(posts.left, site.y),
                Position::new(posts.right, site.y),
            ]);
            Rect {
                top: reach.top,
                bottom: reach.bottom,
                ..opening
            }
        } else {
            pieces.extend([
                Position::new(site.x, posts.top),
                Position::new(site.x, posts.bottom),
            ]);
            Rect {
                left: reach.left,
                right: reach.right,
                ..opening
            }
        }
    }

    fn closes(&self, centre: Position, (x, y): Cell) -> u64 {
        let blocked = self.piece.at(centre).blocking(self.zergling.body);
        if blocked.intersects(Rect::walk_cell(x, y)) {
            pixels::within(blocked, x, y)
        } else {
            0
        }
    }

    /// Works along the cells, each time adding the piece that closes the first and the most others.
    fn seal(&self, cells: &[Cell], passage: Option<Rect>, pieces: &mut Vec<Position>) {
        let spread = |axis: fn(&Cell) -> i32| {
            cells.iter().map(axis).max().unwrap_or(0) - cells.iter().map(axis).min().unwrap_or(0)
        };
        let wide = spread(|cell| cell.0) >= spread(|cell| cell.1);
        let mut open: Vec<(Cell, u64)> = (cells.iter().copied())
            .filter(|&(x, y)| {
                passage.is_none_or(|passage| !passage.intersects(Rect::walk_cell(x, y)))
            })
            .map(|cell| {
                (
                    cell,
                    pieces
                        .iter()
                        .fold(self.zergling.cell(cell.0, cell.1), |free, &piece| {
                            free & !self.closes(piece, cell)
                        }),
                )
            })
            .filter(|&(_, free)| free != 0)
            .collect();
        open.sort_by_key(|&((x, y), _)| if wide { (x, y) } else { (y, x) });
        while let Some(&(first, free)) = open.first() {
            let around = Rect::walk_cell(first.0, first.1)
                .blocking(self.piece)
                .grown(8);
            let best = around
                .cells(1)
                .map(|(x, y)| Position::new(x * 2, y * 2))
                .filter(|&centre| {
                    free & !self.closes(centre, first) == 0
                        && self.world.map.bounds().contains(centre)
                })
                .filter(|&centre| {
                    passage.is_none_or(|passage| !passage.intersects(self.piece.at(centre)))
                })
                .min_by_key(|&centre| {
                    let closed = || {
                        open.iter()
                            .filter(move |&&(cell, free)| free & !self.closes(centre, cell) == 0)
                    };
                    let off_centre = mean(closed().map(|&(cell, _)| middle_of(cell)))
                        .map_or(0, |middle| distance(middle, centre));
                    (
                        !self.has_room(centre, pieces),
                        -(closed().count() as i32),
                        off_centre,
                    )
                });
            open[0].1 = 0;
            for (cell, free) in &mut open {
                *free &= !best.map_or(0, |centre| self.closes(centre, *cell));
            }
            open.retain(|&(_, free)| free != 0);
            pieces.extend(best);
        }
    }

    fn has_room(&self, centre: Position, pieces: &[Position]) -> bool {
        let bounds = self.piece.at(centre);
        self.footing.is_none_or(|space| space.is_free(centre))
            && pieces
                .iter()
                .all(|&other| !self.piece.at(other).intersects(bounds))
            && self
                .world
                .all_near(bounds)
                .all(|(id, _)| self.world.units[id].flying)
    }
}
