//! How many drones and soldiers are enough.

use crate::world::Kind::{Zerg_Drone, Zerg_Extractor, Zerg_Hatchery};

use super::Outlook;
use super::defences::SUNKEN_STRENGTH;
use crate::economy::Census;

pub(super) fn first_flock(census: &Census) -> i32 {
    (3 * census.finished(Zerg_Hatchery)).min(6)
}

/// Against an economy that has been cut down, soldiers end the game sooner than more drones would.
pub(super) fn most_drones(
    Outlook {
        world,
        intel,
        config,
        ..
    }: Outlook,
) -> i32 {
    let enough = if world.enemy_workers_killed >= 12 {
        (2 * intel.workers + 8).max(36)
    } else {
        i32::MAX
    };
    config.strategy.max_drones.min(enough)
}

/// The fewest drones that keep pace with an ordinary opponent.
pub(super) fn drones_due(frame: i32, is_mirror: bool) -> i32 {
    if is_mirror {
        4 + frame / 900
    } else {
        1 + frame / 420
    }
}

/// The drones that our bases have work for.
pub(super) fn saturation(
    Outlook {
        world,
        census,
        intel,
        ..
    }: Outlook,
) -> i32 {
    let patches = world.bases.ours().flat_map(|base| &base.minerals);
    let patches = patches.filter(|&&id| {
        world
            .neutrals
            .get(id)
            .is_some_and(|patch| patch.resources > 100)
    });
    let per_ten_patches = if intel.is_mirror() { 12 } else { 15 };
    patches.count() as i32 * per_ten_patches / 10 + 3 * census.started(Zerg_Extractor)
}

/// Enough to match what has been seen, and never so little that an unseen army walks in.
pub(super) fn army_target(
    Outlook {
        census,
        intel,
        config,
        ..
    }: Outlook,
) -> i32 {
    let drones = census.started(Zerg_Drone);
    let unseen = if intel.is_mirror() {
        (drones - 8) * 80
    } else {
        (drones - 14) * 30 + (drones - 28).max(0) * 70
    };
    let seen = (intel.expected_ground_army + intel.air_army) * config.strategy.army_percent / 100;
    // A small economy that tries to match a larger one's army never grows; sunkens make up the rest.
    let affordable = if intel.is_mirror() {
        (drones - 6) * 130
    } else {
        (drones - 7) * (40 + 2 * drones)
    };
    seen.min(affordable.max(if intel.is_pressed {
        3 * SUNKEN_STRENGTH
    } else {
        0
    }))
    .max(unseen * config.strategy.unseen_army_percent / 100)
}
