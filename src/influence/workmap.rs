//! A small window in which layers are combined to answer one question.

use std::cmp::Reverse;

use super::brush::scaled;
use super::terrain::{STRAIGHT, UNREACHED, open_distance, window_index};
use super::{Heat, Influence, MAX_RADIUS, WINDOW};
use crate::grid::{Pixel, Tile};
use crate::world::{Layer, UnitId};

/// A score for each tile that a unit can reach within some radius. It lives on the stack.
#[derive(Clone, Debug)]
pub struct Workmap<'a> {
    influence: &'a Influence,
    center: Tile,
    radius: i32,
    layer: Layer,
    /// The tiles in reach fill the first `len` places, row by row.
    len: usize,
    offsets: [[i8; 2]; WINDOW * WINDOW],
    distances: [u8; WINDOW * WINDOW],
    scores: [i32; WINDOW * WINDOW],
}

impl<'a> Workmap<'a> {
    /// The highest score after `normalise`, and the neutral factor of `times`.
    pub const ONE: i32 = 1024;

    /// All zero. `radius` is in tiles of walking or flying, and at most `MAX_RADIUS`.
    pub fn new(influence: &'a Influence, from: Pixel, radius: i32, layer: Layer) -> Self {
        let (terrain, radius) = (&influence.brush.terrain, radius.clamp(0, MAX_RADIUS));
        let (width, height) = terrain.size();
        let center = match layer {
            Layer::Ground => terrain.home(from),
            Layer::Air => from.tile(),
        };
        let walked = (layer == Layer::Ground && !terrain.is_open(center, radius))
            .then(|| terrain.distances(center, radius));
        let mut map = Self {
            influence,
            center,
            radius,
            layer,
            len: 0,
            offsets: [[0; 2]; WINDOW * WINDOW],
            distances: [UNREACHED; WINDOW * WINDOW],
            scores: [0; WINDOW * WINDOW],
        };
        let on_map = |center: i32, size: i32| -radius.min(center)..(radius + 1).min(size - center);
        for dy in on_map(center.y, height) {
            for dx in on_map(center.x, width) {
                let distance = match &walked {
                    Some(distances) => distances[window_index(dx, dy)],
                    None => open_distance(dx, dy),
                };
                if distance <= radius as u8 * STRAIGHT {
                    map.offsets[map.len] = [dx as i8, dy as i8];
                    map.distances[map.len] = distance;
                    map.len += 1;
                }
            }
        }
        map
    }

    /// The same window, holding one layer.
    pub fn of(&self, heat: Heat) -> Self {
        let layer = self.influence.layer(heat);
        self.filled(|index| layer.get(self.tile(index)).unwrap_or(0))
    }

    /// The same window, holding one layer as it would be without `unit`.
    pub fn of_others(&self, heat: Heat, unit: UnitId) -> Self {
        let mut map = self.of(heat);
        let mut emitters = self.influence.current.emitters.iter();
        if let Some(own) = emitters.find(|it| it.unit == unit && it.heat == heat) {
            let mut index = 0;
            // Both go row by row.
            self.influence.brush.for_each_row(own, |start, weights| {
                while index < self.len && self.tile(index).y <= start.y {
                    let at = self.tile(index) - start;
                    if let (0, Some(&weight)) = (at.y, weights.get(at.x as usize)) {
                        map.scores[index] -= scaled(own.peak as u16, weight);
                    }
                    index += 1;
                }
            });
        }
        map
    }

    /// The same window, holding zero at the centre and nearly `ONE` at the edge.
    pub fn distance(&self) -> Self {
        let step = Self::ONE / (self.radius * i32::from(STRAIGHT) + 1);
        self.filled(|index| i32::from(self.distances[index]) * step)
    }

    /// Adds `percent` of another map of the same window.
    pub fn plus(self, other: &Self, percent: i32) -> Self {
        self.combined(other, |own, other| own + other * i64::from(percent) / 100)
    }

    pub fn minus(self, other: &Self, percent: i32) -> Self {
        self.plus(other, -percent)
    }

    /// Multiplies by a normalised map of the same window.
    pub fn times(self, other: &Self) -> Self {
        self.combined(other, |own, other| own * other / i64::from(Self::ONE))
    }

    /// Scales the scores so that the one furthest from zero is `ONE`, or `-ONE`.
    pub fn normalise(mut self) -> Self {
        let scores = &mut self.scores[..self.len];
        let top = scores.iter().map(|score| score.unsigned_abs()).max();
        // One division for the window, since the ladder's 32-bit code divides slowly.
        let factor = (u64::from(Self::ONE as u32) << 32).div_ceil(top.unwrap_or(0).max(1).into());
        for score in scores {
            *score = (i64::from(*score) * factor as i64 / (1 << 32)) as i32;
        }
        self
    }

    /// Turns a normalised map upside down: `ONE` becomes zero, and zero `ONE`.
    pub fn invert(self) -> Self {
        self.filled(|index| Self::ONE.saturating_sub(self.scores[index]))
    }

    /// The place with the highest score, and that score. The nearest wins a tie.
    pub fn best(&self) -> Option<(Pixel, i32)> {
        self.first_by(Reverse)
    }

    /// The place with the lowest score, and that score. The nearest wins a tie.
    pub fn worst(&self) -> Option<(Pixel, i32)> {
        self.first_by(|score| score)
    }

    fn first_by<K: Ord>(&self, key: impl Fn(i32) -> K) -> Option<(Pixel, i32)> {
        let rank = |&index: &usize| (key(self.scores[index]), self.distances[index]);
        let index = (0..self.len).min_by_key(rank)?;
        let place = match self.layer {
            Layer::Ground => self
                .influence
                .brush
                .terrain
                .standing_point(self.tile(index)),
            Layer::Air => self.tile(index).center(),
        };
        Some((place, self.scores[index]))
    }

    fn tile(&self, index: usize) -> Tile {
        let [dx, dy] = self.offsets[index];
        self.center.offset(dx.into(), dy.into())
    }

    fn filled(&self, score: impl Fn(usize) -> i32) -> Self {
        let mut map = self.clone();
        for (index, slot) in map.scores[..self.len].iter_mut().enumerate() {
            *slot = score(index);
        }
        map
    }

    fn combined(mut self, other: &Self, combine: impl Fn(i64, i64) -> i64) -> Self {
        let window = |map: &Self| (map.center, map.radius, map.layer);
        assert_eq!(window(&self), window(other), "workmaps must share a window");
        for (own, &other) in self.scores[..self.len].iter_mut().zip(&other.scores) {
            let score = combine((*own).into(), other.into());
            *own = score.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        }
        self
    }
}
