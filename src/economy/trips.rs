//! Times each drone's orders so that it does not stand idle at its patch.
//!
//! The game looks at a unit's order once in nine frames, so a drone that arrives waits four on average. Giving the order
//! again restarts that count, and the drone walks on. Its walks to one patch are alike to the pixel, so the place at
//! which to give it is learned from earlier ones. The same does not pay on the way back, where it changes the path.
//!
//! From some spots at a patch the way back takes a third longer. A drone that has come back slowly therefore gets its
//! first order a little later on the next walk, which brings it to another spot.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rsbwapi::Order;

use crate::grid::Pixel;
use crate::world::{Flags, Unit, UnitId, World};

/// An order that lands this many frames before the drone arrives is next looked at as it does.
const LEAD: i32 = 11;
/// A trail is kept for this many frames, which covers the lead, the latency and the wait.
const TRAIL: usize = 40;
/// A way back is slow when it takes this many frames more than the patch's best.
const SLOW: i32 = 8;
/// After a slow one the first order comes this many frames later, and then round again within this many.
const SHIFT: i32 = 4;
const SHIFTS: i32 = 13;

#[derive(Debug, Default)]
struct Trip {
    /// Where the drone was in each of the last frames of its walk to the patch, the latest last.
    trail: VecDeque<Pixel>,
    /// The frames since it handed in a load, once it has.
    frames_out: Option<i32>,
    frames_laden: i32,
    /// The frames from handing in a load to its first order.
    delay: i32,
}

#[derive(Debug, Default)]
pub(super) struct Trips {
    by_drone: BTreeMap<UnitId, Trip>,
    /// Each patch, with the places at which the order to mine it is to be given again.
    marks: BTreeSet<(UnitId, Pixel)>,
    /// The fewest frames that the way back from each patch has taken.
    fastest: BTreeMap<UnitId, i32>,
}

impl Trips {
    /// Follows a drone that works at `patch` for one frame. Returns whether its order is to be given again now.
    pub fn follow(&mut self, drone: &Unit, patch: UnitId, world: &World) -> bool {
        let trip = self.by_drone.entry(drone.id).or_default();
        if drone.is(Flags::CARRYING_MINERALS) {
            trip.frames_laden += 1;
            return false;
        }
        let way_back = std::mem::take(&mut trip.frames_laden);
        if way_back > 0 {
            let fastest = self.fastest.entry(patch).or_insert(way_back);
            *fastest = way_back.min(*fastest);
            trip.delay = (trip.delay + SHIFT * i32::from(way_back > *fastest + SLOW)) % SHIFTS;
            trip.frames_out = Some(0);
        }
        if matches!(drone.order, Order::MiningMinerals | Order::WaitForMinerals) {
            let trail = std::mem::take(&mut trip.trail);
            self.learn(&trail, drone.position, patch, world.setup.latency);
            return false;
        }
        let is_walking =
            drone.order == Order::MoveToMinerals && trip.trail.back() != Some(&drone.position);
        if trip.trail.len() == TRAIL {
            trip.trail.pop_front();
        }
        trip.trail.push_back(drone.position);
        // One that has just handed in its load may otherwise stand there for a whole count.
        let is_first = trip.frames_out == Some(trip.delay);
        trip.frames_out = trip.frames_out.map(|it| it + 1);
        is_first || is_walking && self.marks.contains(&(patch, drone.position))
    }

    /// Forgets the drones and the patches that are gone.
    pub fn tidy(&mut self, world: &World) {
        self.by_drone.retain(|&id, _| world.own_unit(id).is_some());
        self.marks
            .retain(|&(patch, _)| world.neutrals.get(patch).is_some());
    }

    /// Marks the place that was right on a walk that has ended, in place of any other that it passed.
    fn learn(&mut self, trail: &VecDeque<Pixel>, end: Pixel, patch: UnitId, latency: i32) {
        let arrival = (trail.iter().position(|&at| at == end)).unwrap_or(trail.len());
        let Some(mark) = arrival.checked_sub((latency + LEAD) as usize) else {
            return;
        };
        for &at in trail {
            self.marks.remove(&(patch, at));
        }
        self.marks.insert((patch, trail[mark]));
    }
}

#[cfg(test)]
mod tests {
    use rsbwapi::UnitType;

    use super::*;
    use crate::world::scene::Scene;

    #[test]
    fn order_is_given_again_on_handing_in_a_load_and_to_land_eleven_frames_before_the_patch() {
        let (mut scene, mut trips) = (Scene::new(), Trips::default());
        let mut drone = *scene.own(UnitType::Zerg_Drone, 300, 300);
        let world = scene.world();
        // It walks for 30 frames, waits for 5, mines, and carries its load back.
        let mut repeats_in_a_trip = |way_back| {
            let frames = (0..37 + way_back).filter(|&frame| {
                drone.position = Pixel::new(300 - 4 * frame.min(30), 300);
                drone.flags.set(Flags::CARRYING_MINERALS, frame >= 37);
                drone.order = match frame {
                    ..35 => Order::MoveToMinerals,
                    35 | 36 => Order::MiningMinerals,
                    _ => Order::ReturnMinerals,
                };
                trips.follow(&drone, UnitId(99), &world)
            });
            frames.collect::<Vec<_>>()
        };
        let mark = 30 - 11 - world.setup.latency;
        assert!(repeats_in_a_trip(40).is_empty());
        assert_eq!(repeats_in_a_trip(55), [0, mark]);
        // The last way back was slow.
        assert_eq!(repeats_in_a_trip(40), [4, mark]);
    }
}
