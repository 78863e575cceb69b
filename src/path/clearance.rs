//! Where a unit of one size fits.
//!
//! A cell is open when the unit's centre can be on some pixel of it. Gaps between buildings differ
//! by single pixels, so near obstacles each cell's 64 pixels are worked out as the bits of a word.

use rsbwapi::UnitType;

use super::search::{Space, square};
use crate::grid::{BitGrid, Pixel, PixelBox, Walk};
use crate::world::rules;

#[derive(Clone, Copy, Debug, Default)]
struct CellPixels {
    /// Where the centre can be.
    free: u64,
    near_obstacle: bool,
}

#[derive(Clone, Debug)]
pub struct Clearance {
    /// The unit's box when its centre is at (0, 0).
    body: PixelBox,
    /// Where it fits with no obstacles on the map.
    terrain: Space,
    /// The pixels of a cell that are ruled out by each of the 3×3 terrain cells round it.
    shadows: [u64; 9],
    open: BitGrid<8>,
    near_obstacle: BitGrid<8>,
    window: Vec<CellPixels>,
}

/// The pixels of `cell` that are inside `area`.
fn pixels_in(cell: Walk, area: PixelBox) -> u64 {
    let corner = cell.corner();
    let (left, right) = (
        (area.left - corner.x).max(0),
        (area.right - corner.x).min(7),
    );
    let (top, bottom) = (
        (area.top - corner.y).max(0),
        (area.bottom - corner.y).min(7),
    );
    if left > right || top > bottom {
        return 0;
    }
    let row = 0xff >> (7 - right) & 0xff << left;
    (row * square::LEFT_COLUMN) & u64::MAX << (8 * top) & u64::MAX >> (8 * (7 - bottom))
}

/// The first and last cell of a box.
fn corners(area: PixelBox) -> (Walk, Walk) {
    (
        Pixel::new(area.left, area.top).walk(),
        Pixel::new(area.right, area.bottom).walk(),
    )
}

fn cells_between(first: Walk, last: Walk) -> impl Iterator<Item = Walk> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Walk::new(x, y)))
}

/// The cells from which all those from `first` to `last`, as offsets, are set.
fn eroded(cells: &BitGrid<8>, first: Walk, last: Walk) -> BitGrid<8> {
    let across = cells.words_per_row();
    let mut narrowed = Vec::with_capacity(cells.words().len());
    for row in cells.words().chunks_exact(across) {
        narrowed.extend((0..across).map(|word| {
            let at = |word: usize| u128::from(row.get(word).copied().unwrap_or(0));
            let around = at(word.wrapping_sub(1)) >> 32 | at(word) << 32 | at(word + 1) << 96;
            (first.x..=last.x).fold(u64::MAX, |all, dx| all & (around >> (32 + dx)) as u64)
        }));
    }
    let mut result = cells.clone();
    for (index, word) in result.words_mut().iter_mut().enumerate() {
        *word = (first.y..=last.y).fold(u64::MAX, |all, dy| {
            let other = index.wrapping_add_signed(dy as isize * across as isize);
            all & narrowed.get(other).unwrap_or(&0)
        });
    }
    result
}

impl Clearance {
    pub fn on_ground(mover: UnitType, walkable: &BitGrid<8>, obstacles: &[PixelBox]) -> Self {
        let body = rules::bounds(mover, Pixel::default());
        let mut clearance = Self::new(body, walkable);
        for &obstacle in obstacles {
            clearance.repaint(obstacle, obstacles);
        }
        clearance
    }

    /// Open everywhere.
    pub fn in_air(width: i32, height: i32) -> Self {
        let mut sky = BitGrid::new(width, height);
        let row = BitGrid::<8>::from_fn(width, 1, |_| true);
        for words in sky.words_mut().chunks_exact_mut(row.words_per_row()) {
            words.copy_from_slice(row.words());
        }
        Self::new(PixelBox::default(), &sky)
    }

    fn new(body: PixelBox, walkable: &BitGrid<8>) -> Self {
        // Terrain comes in whole cells, so the unit covers the fewest when its top-left corner is
        // on a cell's. It covers no more until it has moved on by the slack in its last cell.
        let snug = snug_offset(body);
        let (first, last) = corners(shifted(body, snug));
        let slack = (last.corner().offset(7, 7)) - snug.offset(body.right, body.bottom);
        let shadows = std::array::from_fn(|index| {
            let at = Walk::new(index as i32 % 3 - 1, index as i32 / 3 - 1).corner() + snug;
            let ruled_out = PixelBox {
                left: at.x - 7 + slack.x,
                top: at.y - 7 + slack.y,
                right: at.x + 7,
                bottom: at.y + 7,
            };
            pixels_in(Walk::default(), ruled_out)
        });
        let open = eroded(walkable, first, last);
        Self {
            body,
            terrain: Space::new(&open),
            shadows,
            near_obstacle: BitGrid::new(open.width(), open.height()),
            open,
            window: Vec::new(),
        }
    }

    pub fn terrain(&self) -> &Space {
        &self.terrain
    }

    pub fn open(&self) -> &BitGrid<8> {
        &self.open
    }

    /// A pixel of an open cell where the unit fits.
    pub fn standing_point(&self, cell: Walk, obstacles: &[PixelBox]) -> Pixel {
        let snug = cell.corner() + snug_offset(self.body);
        if !self.near_obstacle.get(cell) {
            return snug;
        }
        let free = obstacles
            .iter()
            .fold(self.terrain_pixels(cell), |free, &obstacle| {
                free & !pixels_in(cell, self.kept_out_by(obstacle))
            });
        square::members(free)
            .map(|(x, y)| cell.corner().offset(x, y))
            .min_by_key(|pixel| pixel.distance(cell.center()))
            .unwrap_or(snug)
    }

    /// Redoes the cells round an obstacle that has come or gone, given all that now stand.
    pub fn repaint(&mut self, changed: PixelBox, obstacles: &[PixelBox]) {
        // A cell depends on its neighbours' pixels: one ring more is redone, and two more are read.
        let redone = self.kept_out_by(changed).grown(1 + 8);
        let read = redone.grown(8);
        let (first, last) = corners(read);
        let width = (last.x - first.x + 1) as usize;
        let index = |cell: Walk| (cell.y - first.y) as usize * width + (cell.x - first.x) as usize;
        let mut window = std::mem::take(&mut self.window);
        window.clear();
        window.extend(cells_between(first, last).map(|cell| CellPixels {
            free: self.terrain_pixels(cell),
            near_obstacle: false,
        }));
        for &obstacle in obstacles {
            let kept_out = self.kept_out_by(obstacle);
            let (from, to) = corners(kept_out.grown(1));
            if from.x > last.x || to.x < first.x || from.y > last.y || to.y < first.y {
                continue;
            }
            let from = Walk::new(from.x.max(first.x), from.y.max(first.y));
            for cell in cells_between(from, Walk::new(to.x.min(last.x), to.y.min(last.y))) {
                let pixels = &mut window[index(cell)];
                pixels.free &= !pixels_in(cell, kept_out);
                pixels.near_obstacle = true;
            }
        }
        for cell in cells_between(first.offset(1, 1), last.offset(-1, -1)) {
            let at = index(cell);
            let open = if window[at].near_obstacle {
                let beside = [at + 1, at + width, at - 1, at - width].map(|at| window[at]);
                is_passage(window[at].free, beside)
            } else {
                self.terrain.cells().get(cell)
            };
            self.open.set(cell, open);
            self.near_obstacle.set(cell, window[at].near_obstacle);
        }
        self.window = window;
    }

    /// Where the unit's centre cannot be because of an obstacle.
    fn kept_out_by(&self, obstacle: PixelBox) -> PixelBox {
        PixelBox {
            left: obstacle.left - self.body.right,
            top: obstacle.top - self.body.bottom,
            right: obstacle.right - self.body.left,
            bottom: obstacle.bottom - self.body.top,
        }
    }

    fn terrain_pixels(&self, cell: Walk) -> u64 {
        if !(0..self.open.width()).contains(&cell.x) || !(0..self.open.height()).contains(&cell.y) {
            return 0;
        }
        let mut blocked = !self.terrain.grid().neighbourhood(cell) & 0o777;
        let mut free = u64::MAX;
        while blocked != 0 {
            free &= !self.shadows[blocked.trailing_zeros() as usize];
            blocked &= blocked - 1;
        }
        free
    }
}

/// The pixel of a cell that puts the box's top-left corner on a cell's.
fn snug_offset(body: PixelBox) -> Pixel {
    Pixel::new(-body.left % 8, -body.top % 8)
}

fn shifted(area: PixelBox, by: Pixel) -> PixelBox {
    PixelBox {
        left: area.left + by.x,
        top: area.top + by.y,
        right: area.right + by.x,
        bottom: area.bottom + by.y,
    }
}

/// Where two obstacles meet at a corner, the nooks on either side can share a cell or lie in
/// neighbouring ones. Such a cell is closed, or of two the more cramped, so that no path leaks
/// through. The neighbours are east, south, west and north.
fn is_passage(free: u64, beside: [CellPixels; 4]) -> bool {
    let entries = square::across_sides(free);
    let leaks = |(other, entry): (CellPixels, u64)| {
        other.free != 0
            && other.free & entry == 0
            && (!other.near_obstacle || free.count_ones() <= other.free.count_ones())
    };
    free != 0 && square::first_part(free) == free && !beside.into_iter().zip(entries).any(leaks)
}
