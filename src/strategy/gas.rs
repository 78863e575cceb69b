//! How many drones mine gas.

use crate::world::Kind::{Zerg_Drone, Zerg_Extractor, Zerg_Hydralisk_Den, Zerg_Lair, Zerg_Spire};
use rsbwapi::UpgradeType;

use super::Outlook;
use super::openings::DEN;
use super::quotas::first_flock;

/// What one extractor yields in 1,000 frames.
const GAS_RATE: i32 = 200;

/// Gas is mined while there is a use for it, and minerals are not the greater need.
pub(super) fn workers(outlook: Outlook, in_opening: bool, present: i32) -> i32 {
    let Outlook {
        world,
        census,
        opening,
        ..
    } = outlook;
    let (minerals, gas) = (world.holdings.minerals, world.holdings.gas);
    let drones = census.finished(Zerg_Drone);
    let speed = UpgradeType::Metabolic_Boost;
    let has_speed = world.holdings.upgrades.has(speed) || world.holdings.in_progress.has(speed);
    // Against anything but mutalisks, a few drones are better spent on minerals.
    let miners = if in_opening || outlook.intel.is_mirror() || !has_speed {
        4
    } else {
        9
    };
    let most = (3 * census.finished(Zerg_Extractor))
        .min((drones - miners).max(0))
        .min(drones * 2 / 5 + 1);
    let has_den = census.started(Zerg_Hydralisk_Den) > 0;
    let is_hard_pressed = outlook.intel.is_pressed && drones < 13;
    if is_hard_pressed || (outlook.is_flooding() && !opening.steps.contains(&DEN)) {
        return if has_speed || gas >= 100 { 0 } else { most };
    }
    let bank = match census.wait_for(Zerg_Spire) {
        Some(0) => 250,
        // What is mined while the spire rises counts towards the first flock.
        Some(wait) => {
            100 * (first_flock(census) + 1)
                - GAS_RATE * census.finished(Zerg_Extractor) * wait / 1000
        }
        None if census.started(Zerg_Lair) > 0 => {
            if has_speed {
                160
            } else {
                250
            }
        }
        None if in_opening || (drones < 16 && !has_den) => 100,
        None => 200,
    };
    // The gap between stopping and starting keeps drones from shuttling to and fro.
    let slack = if present < most { 0 } else { 32 };
    if gas >= bank + slack + (minerals - 200).max(0) / 2 {
        0
    } else {
        most
    }
}
