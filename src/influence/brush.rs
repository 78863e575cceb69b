//! Paints emitters from precomputed templates.

use super::emitter::{Emitter, Falloff};
use super::terrain::{STRAIGHT, Terrain, open_distance, window_index};
use super::{MAX_RADIUS, WINDOW};
use crate::grid::{BitGrid, Grid, Tile};

/// One falloff curve at one radius. Weights are in 256ths of the peak.
#[derive(Debug)]
struct Template {
    /// By walking distance, for where there are walls.
    curve: [u16; 256],
    /// The square that it covers on open ground, row by row.
    open: Vec<u16>,
}

impl Template {
    fn new(falloff: Falloff, radius: i32) -> Self {
        let limit = radius * i32::from(STRAIGHT);
        let curve = std::array::from_fn(|distance| match distance as i32 {
            distance if distance <= limit => falloff.weight(distance, limit + 1) as u16,
            _ => 0,
        });
        let row = |dy| (-radius..=radius).map(move |dx| curve[usize::from(open_distance(dx, dy))]);
        Self {
            curve,
            open: (-radius..=radius).flat_map(row).collect(),
        }
    }
}

#[derive(Debug)]
pub struct Brush {
    pub terrain: Terrain,
    /// By falloff and radius.
    templates: [Vec<Template>; 3],
}

impl Brush {
    pub fn new(walkable: &BitGrid<8>) -> Self {
        let radii = |falloff| {
            (0..=MAX_RADIUS)
                .map(|radius| Template::new(falloff, radius))
                .collect()
        };
        Self {
            terrain: Terrain::new(walkable),
            templates: Falloff::ALL.map(radii),
        }
    }

    pub fn blank_layer(&self) -> Grid<i32, 32> {
        let (width, height) = self.terrain.size();
        Grid::new(width, height, 0)
    }

    pub fn paint(&self, emitter: &Emitter, layer: &mut Grid<i32, 32>) {
        let (width, height) = (layer.width(), layer.height());
        let peak = emitter.peak as u16;
        self.for_each_row(emitter, |start, weights| {
            let (left, right) = (start.x.max(0), (start.x + weights.len() as i32).min(width));
            if (0..height).contains(&start.y) && left < right {
                let row = &mut layer.cells_mut()[(start.y * width) as usize..];
                let weights = &weights[(left - start.x) as usize..];
                for (cell, &weight) in row[left as usize..right as usize].iter_mut().zip(weights) {
                    *cell += scaled(peak, weight);
                }
            }
        });
    }

    /// Gives the leftmost tile and the weights of each row of the emitter's square.
    pub fn for_each_row(&self, emitter: &Emitter, mut visit: impl FnMut(Tile, &[u16])) {
        let Emitter { center, radius, .. } = *emitter;
        let template = &self.templates[emitter.falloff as usize][radius as usize];
        let side = 2 * radius as usize + 1;
        if !emitter.walks || self.terrain.is_open(center, radius) {
            for (dy, weights) in (-radius..).zip(template.open.chunks(side)) {
                visit(center.offset(-radius, dy), weights);
            }
            return;
        }
        let distances = self.terrain.distances(center, radius);
        let mut weights = [0; WINDOW];
        for dy in -radius..=radius {
            let row = &distances[window_index(-radius, dy)..][..side];
            for (weight, &distance) in weights.iter_mut().zip(row) {
                *weight = template.curve[usize::from(distance)];
            }
            visit(center.offset(-radius, dy), &weights[..side]);
        }
    }
}

/// Both are 16 bits wide because SSE2 has no 32-bit multiplication.
pub fn scaled(peak: u16, weight: u16) -> i32 {
    (i32::from(peak) * i32::from(weight)) >> 8
}
