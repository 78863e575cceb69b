//! Which tiles lead to which, and how far it is to walk.

use std::sync::{Mutex, PoisonError};

use super::{MAX_RADIUS, WINDOW};
use crate::grid::{BitGrid, Grid, Pixel, Tile, Walk};

/// Distances are in half tiles, so that a diagonal step is a whole number too.
pub const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
pub const UNREACHED: u8 = u8::MAX;

/// Bit `n` of a tile's exits is the step `STEPS[n]`. The first four are straight, in turning order.
const STEPS: [(i32, i32); 8] = [
    (1, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -1),
];

/// Of a tile's 16 walk cells, row by row.
const LEFT_COLUMN: u16 = 0x1111;
const RIGHT_COLUMN: u16 = 0x8888;

/// The distance over open ground.
pub fn open_distance(dx: i32, dy: i32) -> u8 {
    let (short, long) = (dx.abs().min(dy.abs()), dx.abs().max(dy.abs()));
    short as u8 * DIAGONAL + (long - short) as u8 * STRAIGHT
}

/// The index of a tile in a window, from its offset to the window's centre.
pub const fn window_index(dx: i32, dy: i32) -> usize {
    (dy + MAX_RADIUS) as usize * WINDOW + (dx + MAX_RADIUS) as usize
}

/// Tiles this far apart in both directions share a place among the remembered walks.
const MEMO_SIDE: i32 = 64;
/// On a map of more tiles than this the layers leave room for only a small memo.
const LARGE_MAP: i32 = 192 * 192;
const SMALL_MEMO_SIDE: i32 = 24;

/// The distances from one tile. They also answer for any smaller radius.
#[derive(Clone, Debug)]
struct Walks {
    center: Tile,
    radius: i32,
    distances: [u8; WINDOW * WINDOW],
}

#[derive(Debug)]
pub struct Terrain {
    walkable: BitGrid<8>,
    /// Each tile's largest connected patch of walk cells. A tile that a thin wall divides belongs
    /// to one side only, so nothing leaks through it.
    floor: Grid<u16, 32>,
    exits: Grid<u8, 32>,
    /// Units crowd on few tiles and seldom leave them between refreshes, so walks are remembered.
    memo: Mutex<Vec<Option<Walks>>>,
    memo_side: i32,
}

impl Terrain {
    pub fn new(walkable: &BitGrid<8>) -> Self {
        let (width, height) = (walkable.width() / 4, walkable.height() / 4);
        let floor = Grid::from_fn(width, height, |tile| {
            let cell = |bit| walkable.get(tile.walk().offset(bit % 4, bit / 4));
            largest_patch((0..16).fold(0, |cells, bit| cells | u16::from(cell(bit)) << bit))
        });
        let leads = |from: Tile, (dx, dy): (i32, i32)| {
            let [here, there] = [from, from.offset(dx, dy)].map(|at| floor.get(at).unwrap_or(0));
            0 != match (dx, dy) {
                (1, _) => here >> 3 & there & LEFT_COLUMN,
                (-1, _) => there >> 3 & here & LEFT_COLUMN,
                (_, 1) => here >> 12 & there,
                _ => there >> 12 & here,
            }
        };
        let exits = Grid::from_fn(width, height, |tile| {
            let round = |first: (i32, i32), second| {
                leads(tile, first) && leads(tile.offset(first.0, first.1), second)
            };
            (0..4).fold(0, |exits, n| {
                let (step, next) = (STEPS[n], STEPS[(n + 1) % 4]);
                let diagonal = round(step, next) || round(next, step);
                exits | u8::from(leads(tile, step)) << n | u8::from(diagonal) << (n + 4)
            })
        });
        let memo_side = if width * height > LARGE_MAP {
            SMALL_MEMO_SIDE
        } else {
            MEMO_SIDE
        };
        Self {
            walkable: walkable.clone(),
            floor,
            exits,
            memo: Mutex::new(vec![None; (memo_side * memo_side) as usize]),
            memo_side,
        }
    }

    /// In tiles.
    pub fn size(&self) -> (i32, i32) {
        (self.floor.width(), self.floor.height())
    }

    /// The tile that ground at `position` belongs to: its own, or a neighbour on its side of a wall.
    pub fn home(&self, position: Pixel) -> Tile {
        let start = position.walk();
        let reach = |(dx, dy): (i32, i32)| {
            (0..=4)
                .map(move |n| (n, start.offset(dx * n, dy * n)))
                .take_while(|&(n, cell)| n == 0 || self.walkable.get(cell))
                .find(|&(_, cell)| self.is_floor(cell))
        };
        let nearest = STEPS[..4].iter().copied().filter_map(reach).min();
        nearest.map_or(start, |(_, cell)| cell).tile()
    }

    /// The tile's centre, or the middle of its floor's cell that is nearest to that.
    pub fn standing_point(&self, tile: Tile) -> Pixel {
        let center = tile.center();
        if self.floor.get(tile) == Some(u16::MAX) {
            return center;
        }
        let cells = (0..16).map(|bit| tile.walk().offset(bit % 4, bit / 4));
        let floor = cells.filter(|&cell| self.is_floor(cell)).map(Walk::center);
        floor.min_by_key(|at| at.distance(center)).unwrap_or(center)
    }

    fn is_floor(&self, cell: Walk) -> bool {
        let bit = (cell.y & 3) * 4 + (cell.x & 3);
        self.floor.get(cell.tile()).unwrap_or(0) >> bit & 1 == 1
    }

    /// Whether walking from `center` is as on open ground, for `radius` tiles.
    pub fn is_open(&self, center: Tile, radius: i32) -> bool {
        let (first, last) = (
            center.offset(-radius, -radius),
            center.offset(radius, radius),
        );
        self.exits.get(first).and(self.exits.get(last)).is_some()
            && (first.y..=last.y).all(|y| {
                let start = (y * self.exits.width() + first.x) as usize;
                let row = &self.exits.cells()[start..=start + 2 * radius as usize];
                row.iter().fold(u8::MAX, |all, exits| all & exits) == u8::MAX
            })
    }

    /// The walking distance to each tile within at least `radius` tiles' walk, by `window_index`.
    pub fn distances(&self, center: Tile, radius: i32) -> [u8; WINDOW * WINDOW] {
        let side = self.memo_side;
        let place = center.y.rem_euclid(side) * side + center.x.rem_euclid(side);
        let mut memo = self.memo.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = &mut memo[place as usize];
        slot.take_if(|walks| walks.center != center || walks.radius < radius);
        let walks = slot.get_or_insert_with(|| Walks {
            center,
            radius,
            distances: self.walk(center, radius),
        });
        walks.distances
    }

    /// This is Dial's algorithm: Dijkstra's, with a bucket for each distance in place of a heap.
    fn walk(&self, center: Tile, radius: i32) -> [u8; WINDOW * WINDOW] {
        let mut distances = [UNREACHED; WINDOW * WINDOW];
        let mut buckets = [[[0_i8; 2]; WINDOW * WINDOW]; 4];
        let mut lengths = [1, 0, 0, 0];
        distances[window_index(0, 0)] = 0;
        let limit = radius as u8 * STRAIGHT;
        for distance in 0..limit.saturating_sub(1) {
            let bucket = usize::from(distance % 4);
            for slot in 0..std::mem::take(&mut lengths[bucket]) {
                let [x, y] = buckets[bucket][slot].map(i32::from);
                let exits = self.exits.get(center.offset(x, y)).unwrap_or(0);
                for (n, (dx, dy)) in STEPS.into_iter().enumerate() {
                    let further = distance + if n < 4 { STRAIGHT } else { DIAGONAL };
                    let known = &mut distances[window_index(x + dx, y + dy)];
                    if further < *known && exits >> n & 1 == 1 && further <= limit {
                        *known = further;
                        let next = usize::from(further % 4);
                        buckets[next][lengths[next]] = [(x + dx) as i8, (y + dy) as i8];
                        lengths[next] += 1;
                    }
                }
            }
        }
        distances
    }
}

fn largest_patch(mut cells: u16) -> u16 {
    let mut largest = 0_u16;
    while cells != 0 {
        let (mut patch, mut grown) = (0, 1 << cells.trailing_zeros());
        while patch != grown {
            patch = grown;
            let sideways = (patch & !RIGHT_COLUMN) << 1 | (patch & !LEFT_COLUMN) >> 1;
            grown = cells & (patch | sideways | patch << 4 | patch >> 4);
        }
        if patch.count_ones() > largest.count_ones() {
            largest = patch;
        }
        cells &= !patch;
    }
    largest
}
