//! The planes of each field, kept apart for seen and remembered sources.

use super::plane::{Plane, REGION, Revision};
use super::{Field, Sources};
use crate::grid::{BitGrid, Walk};

#[derive(Debug)]
pub struct DamageLayer {
    seen: Plane,
    remembered: Plane,
    /// The union of the two planes' bits.
    either: BitGrid<8>,
    /// Stands in for the row of a plane that is not asked for.
    zeros: Vec<i32>,
}

impl DamageLayer {
    fn new(width: i32, height: i32, now: Revision) -> Self {
        Self {
            seen: Plane::new(width, height, now),
            remembered: Plane::new(width, height, now),
            either: BitGrid::new(width, height),
            zeros: vec![0; width as usize],
        }
    }

    #[inline]
    pub fn damage(&self, sources: Sources, at: Walk) -> i32 {
        match sources {
            Sources::Seen => self.seen.get(at),
            Sources::Remembered => self.remembered.get(at),
            Sources::Both => self.seen.get(at) + self.remembered.get(at),
        }
    }

    pub fn rows(&self, sources: Sources, y: i32) -> [&[i32]; 2] {
        match sources {
            Sources::Seen => [self.seen.row(y), &self.zeros],
            Sources::Remembered => [self.remembered.row(y), &self.zeros],
            Sources::Both => [self.seen.row(y), self.remembered.row(y)],
        }
    }

    pub fn blocked(&self, sources: Sources) -> &BitGrid<8> {
        match sources {
            Sources::Seen => self.seen.covered(),
            Sources::Remembered => self.remembered.covered(),
            Sources::Both => &self.either,
        }
    }

    pub fn changed_regions(&self, sources: Sources, since: Revision) -> impl Iterator<Item = Walk> {
        let across = self.either.words_per_row();
        let regions = self.seen.painted_at().iter();
        regions
            .zip(self.remembered.painted_at())
            .enumerate()
            .filter(move |&(_, (&seen, &remembered))| {
                sources.include(true) && seen > since
                    || sources.include(false) && remembered > since
            })
            .map(move |(index, _)| {
                let (x, y) = (index % across, index / across);
                Walk::new(x as i32 * REGION, y as i32 * REGION)
            })
    }

    /// Brings the union up to date, a whole band of regions at a time. Returns the work done.
    fn merge(&mut self, now: Revision) -> u32 {
        let across = self.either.words_per_row().max(1);
        let (seen, remembered) = (&self.seen, &self.remembered);
        let bands = self.either.words_mut().chunks_mut(across * REGION as usize);
        let mut merged = 0;
        for (band, words) in bands.enumerate() {
            let painted =
                |plane: &Plane| plane.painted_at()[band * across..][..across].contains(&now);
            if painted(seen) || painted(remembered) {
                let start = band * across * REGION as usize;
                let pairs = seen.covered().words()[start..]
                    .iter()
                    .zip(&remembered.covered().words()[start..]);
                for (word, (seen, remembered)) in words.iter_mut().zip(pairs) {
                    *word = seen | remembered;
                }
                merged += words.len();
            }
        }
        (merged / 32) as u32
    }
}

#[derive(Debug)]
pub struct Layers {
    /// By `Layer`.
    pub damage: [DamageLayer; 2],
    /// How many detectors see each cell: those in sight, and those remembered.
    pub detection: [Plane; 2],
}

impl Layers {
    pub fn new(width: i32, height: i32, now: Revision) -> Self {
        Self {
            damage: [(); 2].map(|()| DamageLayer::new(width, height, now)),
            detection: [(); 2].map(|()| Plane::new(width, height, now)),
        }
    }

    pub fn plane(&mut self, field: Field, seen: bool) -> &mut Plane {
        let layer = match field {
            Field::Ground => &mut self.damage[0],
            Field::Air => &mut self.damage[1],
            Field::Detection => return &mut self.detection[usize::from(!seen)],
        };
        if seen {
            &mut layer.seen
        } else {
            &mut layer.remembered
        }
    }

    /// Call after painting as of `now`. Returns the work done.
    pub fn merge(&mut self, now: Revision) -> u32 {
        self.damage.iter_mut().map(|layer| layer.merge(now)).sum()
    }
}
