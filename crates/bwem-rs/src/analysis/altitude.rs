//! The exact Euclidean distance transform, in linear time: Meijster, Roerdink and Hesselink's two
//! phases, down the columns and then along the rows.

use super::surface::Surface;
use crate::grid::Grid;
use crate::position::pixels_from_squared_cells;

/// Each cell's distance in pixels to the sea, which includes the margin.
pub(super) fn measure(grid: Grid, surface: &[Surface]) -> Vec<u16> {
    let mut altitude = vertical_distances(grid, surface);
    let mut envelope = Vec::new();
    // No cell is farther from the sea than from that in its column, or than from the map's side.
    let highest = altitude
        .iter()
        .copied()
        .max()
        .unwrap_or(0)
        .min(grid.width.div_ceil(2) as u16);
    let pixels: Vec<_> = (0..=u32::from(highest).pow(2))
        .map(|squared| pixels_from_squared_cells(squared) as u16)
        .collect();
    for row in grid.rows() {
        // Nothing beyond a sea cell can be nearer than that cell, so each stretch stands alone.
        for stretch in altitude[row].split_mut(|&distance| distance == 0) {
            if !stretch.is_empty() {
                measure_stretch(stretch, &mut envelope, &pixels);
            }
        }
    }
    altitude
}

/// In cells, to the nearest sea in the same column.
fn vertical_distances(grid: Grid, surface: &[Surface]) -> Vec<u16> {
    let mut distances = grid.layer(0_u16);
    for row in grid.rows() {
        let (earlier, here) = distances.split_at_mut(row.start);
        let above = &earlier[row.start - grid.stride()..];
        for ((here, above), cell) in here.iter_mut().zip(above).zip(&surface[row]) {
            *here = if cell.is_sea() { 0 } else { above + 1 };
        }
    }
    for row in grid.rows().rev() {
        let (here, below) = distances[row.start..].split_at_mut(grid.stride());
        for (here, below) in here[..grid.width].iter_mut().zip(&*below) {
            *here = (*here).min(below + 1);
        }
    }
    distances
}

/// The squared distance from the cells of a row to the sea in one column, as a function of `x`.
#[derive(Clone, Copy)]
struct Parabola {
    column: i32,
    /// Its value at `x = 0`.
    intercept: i32,
}

impl Parabola {
    fn new(column: i32, vertical: i32) -> Self {
        Self {
            column,
            intercept: column * column + vertical * vertical,
        }
    }

    fn at(self, x: i32) -> i32 {
        self.intercept + x * (x - 2 * self.column)
    }

    /// Whether one of its two neighbours is at least as low everywhere.
    fn is_hidden(self, left: Self, right: Self) -> bool {
        (self.intercept - left.intercept) * (right.column - self.column)
            >= (right.intercept - self.intercept) * (self.column - left.column)
    }
}

/// Turns vertical distances into altitudes, for a stretch with sea just beyond both ends.
/// `pixels` has the altitude for each squared distance.
fn measure_stretch(stretch: &mut [u16], envelope: &mut Vec<Parabola>, pixels: &[u16]) {
    envelope.clear();
    envelope.push(Parabola::new(0, 0));
    for (column, &vertical) in (1..).zip(stretch.iter().chain(&[0])) {
        let parabola = Parabola::new(column, vertical.into());
        while let [.., left, middle] = envelope[..]
            && middle.is_hidden(left, parabola)
        {
            envelope.pop();
        }
        envelope.push(parabola);
    }
    let mut lowest = &envelope[..];
    for (x, cell) in (1..).zip(stretch) {
        while let [first, second, ..] = lowest
            && second.at(x) <= first.at(x)
        {
            lowest = &lowest[1..];
        }
        *cell = pixels[lowest[0].at(x) as usize];
    }
}
