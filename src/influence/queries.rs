//! The questions that squads ask. Every answer is a place that can be reached from the one given.
//!
//! The weights are percentages of normalised layers, and say only which concern outranks which.

use super::{Heat, Influence, MAX_RADIUS, Workmap};
use crate::grid::Pixel;
use crate::world::{Layer, Unit};

/// In tiles.
const FLEE_RADIUS: i32 = 10;
const SPREAD_RADIUS: i32 = 4;

const fn threat_to(layer: Layer) -> Heat {
    match layer {
        Layer::Ground => Heat::EnemyThreat,
        Layer::Air => Heat::EnemyAirThreat,
    }
}

impl Influence {
    /// A near place with the least enemy threat; by choice towards our army and away from where
    /// our units have died.
    pub fn flee(&self, from: Pixel, layer: Layer) -> Pixel {
        let window = Workmap::new(self, from, FLEE_RADIUS, layer);
        let danger = (window.of(threat_to(layer)).normalise())
            .plus(&window.distance(), 30)
            .plus(&window.of(Heat::Deaths).normalise(), 5)
            .minus(&window.of(Heat::OwnThreat).normalise(), 10);
        danger.worst().map_or(from, |(place, _)| place)
    }

    /// Where to meet an attack on `base`: towards the enemies near it, or else where they have
    /// come by or killed before. `None` if there is no sign of any.
    pub fn defend(&self, base: Pixel) -> Option<Pixel> {
        let window = Workmap::new(self, base, MAX_RADIUS, Layer::Ground);
        let pressure = (window.of(Heat::EnemyThreat).normalise())
            .plus(&window.of(Heat::EnemyPresence).normalise(), 50)
            .plus(&window.of(Heat::Trails).normalise(), 15)
            .plus(&window.of(Heat::Deaths).normalise(), 10);
        peak(&pressure.times(&window.distance().invert()))
    }

    /// A near place away from our other units and from enemy threat. It is the unit's own position
    /// when that is good enough.
    pub fn spread_out(&self, unit: &Unit) -> Pixel {
        let window = Workmap::new(self, unit.position, SPREAD_RADIUS, unit.layer());
        let crowding = (window.of_others(Heat::OwnPresence, unit.id).normalise())
            .plus(&window.of(threat_to(unit.layer())).normalise(), 100)
            .plus(&window.distance(), 40);
        let elsewhere = |&(place, _): &(Pixel, i32)| place.tile() != unit.position.tile();
        let found = crowding.worst().filter(elsewhere);
        found.map_or(unit.position, |(place, _)| place)
    }

    /// Where both sides' threat is strongest together. `None` if they meet nowhere near.
    pub fn front_line(&self, around: Pixel) -> Option<Pixel> {
        let window = Workmap::new(self, around, MAX_RADIUS, Layer::Ground);
        let theirs = window.of(Heat::EnemyThreat).normalise();
        peak(&window.of(Heat::OwnThreat).normalise().times(&theirs))
    }

    /// Where enemy workers, seen or remembered, stand thickest. `None` if there are none near.
    pub fn densest_workers(&self, around: Pixel) -> Option<Pixel> {
        peak(&Workmap::new(self, around, MAX_RADIUS, Layer::Ground).of(Heat::EnemyWorkers))
    }
}

fn peak(map: &Workmap<'_>) -> Option<Pixel> {
    let (place, score) = map.best()?;
    (score > 0).then_some(place)
}
