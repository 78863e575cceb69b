//! Finds the things near a point without looking at them all.

use super::{Grid, Pixel, Point};

const BUCKET: i32 = 256;
const END: u32 = u32::MAX;

/// Items filed by position. Refilling it allocates nothing once it has held as many.
#[derive(Clone, Debug)]
pub struct SpatialHash<T> {
    /// The newest item of each bucket.
    heads: Grid<u32, BUCKET>,
    /// Each item, with the one filed before it in its bucket.
    items: Vec<(T, u32)>,
}

impl<T: Copy> SpatialHash<T> {
    /// For a map of the given size in tiles.
    pub fn new(width: i32, height: i32) -> Self {
        Self {
            heads: Grid::new(width * 32 / BUCKET + 1, height * 32 / BUCKET + 1, END),
            items: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.heads.cells_mut().fill(END);
        self.items.clear();
    }

    pub fn insert(&mut self, at: Pixel, item: T) {
        let bucket = self.bucket(at);
        let previous = self.heads.get(bucket).unwrap_or(END);
        self.heads.set(bucket, self.items.len() as u32);
        self.items.push((item, previous));
    }

    /// Every item within `radius` of `at` on both axes, and some that are a little further.
    pub fn near(&self, at: Pixel, radius: i32) -> impl Iterator<Item = T> {
        let first = self.bucket(at.offset(-radius, -radius));
        let last = self.bucket(at.offset(radius, radius));
        let item = |index: u32| self.items.get(index as usize);
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| Point::new(x, y)))
            .flat_map(move |bucket| {
                let newest = self.heads.get(bucket).and_then(item);
                std::iter::successors(newest, move |&&(_, previous)| item(previous))
            })
            .map(|&(item, _)| item)
    }

    /// A point off the map belongs to the nearest bucket.
    fn bucket(&self, at: Pixel) -> Point<BUCKET> {
        Point::new(
            (at.x / BUCKET).clamp(0, self.heads.width() - 1),
            (at.y / BUCKET).clamp(0, self.heads.height() - 1),
        )
    }
}
