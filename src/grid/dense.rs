//! One value for each cell.

use super::Point;

/// A row-major array over cells that are `SIZE` pixels wide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid<T, const SIZE: i32> {
    width: i32,
    height: i32,
    cells: Vec<T>,
}

impl<T: Copy, const SIZE: i32> Grid<T, SIZE> {
    pub fn new(width: i32, height: i32, value: T) -> Self {
        Self {
            width,
            height,
            cells: vec![value; (width * height) as usize],
        }
    }

    pub fn from_fn(width: i32, height: i32, value: impl FnMut(Point<SIZE>) -> T) -> Self {
        let points = (0..height).flat_map(|y| (0..width).map(move |x| Point::new(x, y)));
        Self {
            width,
            height,
            cells: points.map(value).collect(),
        }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    fn index(&self, at: Point<SIZE>) -> Option<usize> {
        ((0..self.width).contains(&at.x) && (0..self.height).contains(&at.y))
            .then(|| (at.y * self.width + at.x) as usize)
    }

    /// `None` off the map.
    pub fn get(&self, at: Point<SIZE>) -> Option<T> {
        self.index(at).map(|index| self.cells[index])
    }

    /// Does nothing off the map.
    pub fn set(&mut self, at: Point<SIZE>, value: T) {
        if let Some(index) = self.index(at) {
            self.cells[index] = value;
        }
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }
}
