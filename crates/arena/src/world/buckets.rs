//! Finding the units in a part of the map.

use super::UnitId;
use crate::geometry::Rect;
use crate::map::Map;

const SHIFT: u32 = 6;

/// The boxes of a set of units, sorted into squares of 64 pixels by their centres.
pub struct Buckets {
    columns: i32,
    rows: i32,
    cells: Vec<Vec<(UnitId, Rect)>>,
    /// How far any box that was ever here reaches from its centre.
    margin: i32,
}

impl Buckets {
    pub fn new(map: &Map) -> Self {
        let (columns, rows) = ((map.width + 1) / 2, (map.height + 1) / 2);
        Self {
            columns,
            rows,
            cells: vec![Vec::new(); (columns * rows) as usize],
            margin: 0,
        }
    }

    fn index(&self, x: i32, y: i32) -> usize {
        ((y >> SHIFT).max(0).min(self.rows - 1) * self.columns
            + (x >> SHIFT).max(0).min(self.columns - 1)) as usize
    }

    fn index_of(&self, bounds: Rect) -> usize {
        let centre = bounds.centre();
        self.index(centre.x, centre.y)
    }

    pub fn insert(&mut self, id: UnitId, bounds: Rect) {
        self.margin = self
            .margin
            .max((bounds.right - bounds.left).max(bounds.bottom - bounds.top) / 2 + 1);
        let index = self.index_of(bounds);
        self.cells[index].push((id, bounds));
    }

    pub fn remove(&mut self, id: UnitId, bounds: Rect) {
        let index = self.index_of(bounds);
        if let Some(place) = self.cells[index].iter().position(|entry| entry.0 == id) {
            self.cells[index].swap_remove(place);
        }
    }

    pub fn shift(&mut self, id: UnitId, old: Rect, new: Rect) {
        let index = self.index_of(old);
        if index != self.index_of(new) {
            self.remove(id, old);
            self.insert(id, new);
        } else if let Some(entry) = self.cells[index].iter_mut().find(|entry| entry.0 == id) {
            entry.1 = new;
        }
    }

    /// The units whose boxes touch `area`.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = (UnitId, Rect)> {
        let centres = area.grown(self.margin);
        let first = self.index(centres.left, centres.top);
        let width = self.index(centres.right, centres.top) - first;
        (first..=self.index(centres.left, centres.bottom))
            .step_by(self.columns as usize)
            .flat_map(move |row| &self.cells[row..=row + width])
            .flatten()
            .copied()
            .filter(move |(_, bounds)| bounds.intersects(area))
    }
}
