//! Times each drone's orders so that it does not stand idle at its patch.
//!
//! The game looks at a unit's order once in nine frames, so a drone that arrives waits four on average. Giving the order
//! again restarts that count, and the drone walks on. Its walks to one patch are alike to the pixel, so the place at
//! which to give it is learned from earlier ones. The same does not pay on the way back, where it changes the path.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rsbwapi::Order;

use crate::grid::Pixel;
use crate::world::{Flags, Unit, UnitId, World};

/// An order that lands this many frames before the drone arrives is next looked at as it does.
const LEAD: i32 = 11;
/// A trail is kept for this many frames, which covers the lead, the latency and the wait.
const TRAIL: usize = 40;

#[derive(Debug, Default)]
struct Trip {
    /// Where the drone was in each of the last frames of its walk to the patch, the latest last.
    trail: VecDeque<Pixel>,
    is_laden: bool,
}

#[derive(Debug, Default)]
pub(super) struct Trips {
    by_drone: BTreeMap<UnitId, Trip>,
    /// Each patch, with the places at which the order to mine it is to be given again.
    marks: BTreeSet<(UnitId, Pixel)>,
}

impl Trips {
    /// Follows a drone that works at `patch` for one frame. Returns whether its order is to be given again now.
    pub fn follow(&mut self, drone: &Unit, patch: UnitId, world: &World) -> bool {
        let trip = self.by_drone.entry(drone.id).or_default();
        let is_laden = drone.is(Flags::CARRYING_MINERALS);
        let was_laden = std::mem::replace(&mut trip.is_laden, is_laden);
        if is_laden {
            return false;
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
        was_laden || is_walking && self.marks.contains(&(patch, drone.position))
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
        let mut repeats_in_a_trip = || {
            let frames = (0..38).filter(|&frame| {
                drone.position = Pixel::new(300 - 4 * frame.min(30), 300);
                drone.flags.set(Flags::CARRYING_MINERALS, frame == 37);
                drone.order = match frame {
                    ..35 => Order::MoveToMinerals,
                    35 | 36 => Order::MiningMinerals,
                    _ => Order::ReturnMinerals,
                };
                trips.follow(&drone, UnitId(99), &world)
            });
            frames.collect::<Vec<_>>()
        };
        assert!(repeats_in_a_trip().is_empty());
        assert_eq!(repeats_in_a_trip(), [0, 30 - 11 - world.setup.latency]);
    }
}
