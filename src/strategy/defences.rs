//! Sunkens, spores and emergency units: what comes before any growth.

use crate::world::Kind::{
    Zerg_Creep_Colony, Zerg_Drone, Zerg_Evolution_Chamber, Zerg_Hatchery, Zerg_Hydralisk,
    Zerg_Hydralisk_Den, Zerg_Mutalisk, Zerg_Spawning_Pool, Zerg_Spore_Colony, Zerg_Sunken_Colony,
    Zerg_Zergling,
};
use rsbwapi::Race;

use super::Outlook;
use crate::economy::{Wish, buildings_at};

/// The army value that one sunken colony stands in for.
pub(super) const SUNKEN_STRENGTH: i32 = 250;

pub(super) fn wish(outlook: Outlook, wishes: &mut Vec<Wish>) {
    let Outlook {
        world,
        census,
        intel,
        ..
    } = outlook;
    let drones = census.started(Zerg_Drone);
    if intel.is_rushed {
        wishes.push(Wish::Have(Zerg_Spawning_Pool, 1));
        wishes.push(Wish::Have(Zerg_Zergling, 6));
    }
    wishes.push(Wish::Colonies(
        Zerg_Sunken_Colony,
        sunken_base(outlook),
        sunkens(outlook).min((drones - 5) / 2),
    ));
    if intel.is_rushed {
        wishes.push(Wish::Have(Zerg_Drone, 7));
        wishes.push(Wish::Have(Zerg_Zergling, 10));
    }

    if intel.mech > 0 {
        // Vultures run past the front.
        let working = world.bases.ours().filter(|_| drones >= 16);
        wishes.extend(working.map(|base| Wish::Colonies(Zerg_Sunken_Colony, base.index, 1)));
    }

    let anti_air = 200 * census.started(Zerg_Mutalisk) + 100 * census.started(Zerg_Hydralisk);
    let spire_is_near = census
        .wait_to_make(Zerg_Mutalisk)
        .is_some_and(|wait| wait < 600);
    let has_den = census.started(Zerg_Hydralisk_Den) > 0;
    let is_exposed = intel.air_army > anti_air + if has_den { 600 } else { 0 }
        || (intel.expects_air && intel.race == Some(Race::Zerg) && !spire_is_near);
    if !is_exposed && drones >= 14 {
        // A creep colony that was begun for a threat that has passed is still only 50 minerals from a sunken.
        for base in world.bases.ours() {
            let count = |kind| buildings_at(kind, base, world).count() as i32;
            let unfinished = count(Zerg_Creep_Colony);
            wishes.extend((unfinished > 0).then(|| {
                Wish::Colonies(
                    Zerg_Sunken_Colony,
                    base.index,
                    count(Zerg_Sunken_Colony) + unfinished,
                )
            }));
        }
    }
    if is_exposed && drones >= 9 {
        wishes.push(Wish::Have(Zerg_Evolution_Chamber, 1));
        let spores = (1 + (intel.air_army - anti_air) / 800).clamp(1, 3);
        wishes.extend(
            world
                .bases
                .ours()
                .map(|base| Wish::Colonies(Zerg_Spore_Colony, base.index, spores)),
        );
    }
}

/// The natural has no creep until its hatchery is done, and zerglings run straight past it.
fn sunken_base(
    Outlook {
        world,
        census,
        intel,
        ..
    }: Outlook,
) -> usize {
    let front = world.front_base();
    let is_young = census.finished(Zerg_Hatchery) < 2;
    if intel.is_rushed && is_young {
        world.bases.home().index
    } else {
        front.index
    }
}

fn sunkens(
    Outlook {
        world,
        intel,
        config,
        ..
    }: Outlook,
) -> i32 {
    // An enemy that has expanded leaves time to answer its army with units, unless it is zerglings.
    let is_mirror = intel.race == Some(Race::Zerg);
    let their_bases = world
        .bases
        .all()
        .iter()
        .filter(|base| base.is_enemys())
        .count();
    let thirds = if is_mirror || their_bases < 2 { 3 } else { 2 };
    let threat = intel
        .approaching
        .max(intel.expected_ground_army * thirds / 3);
    let shortfall = threat - intel.own_army;
    let needed = (shortfall + SUNKEN_STRENGTH * 2 / 3) / SUNKEN_STRENGTH;
    // Vultures arrive too fast to be reacted to.
    let standing =
        intel.race == Some(Race::Terran) && world.frame.0 > 4000 && world.bases.ours().count() > 1;
    let is_outproduced =
        is_mirror && world.frame.0 > 4600 && their_bases > world.bases.ours().count();
    needed
        .max(i32::from(intel.is_rushed || standing || is_outproduced))
        .min(config.strategy.max_sunkens)
}
