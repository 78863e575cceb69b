//! The game after the opening: the balance of drones, soldiers and hatcheries.

use crate::world::Kind::{
    Zerg_Drone, Zerg_Extractor, Zerg_Hatchery, Zerg_Hydralisk, Zerg_Lair, Zerg_Larva,
    Zerg_Mutalisk, Zerg_Overlord, Zerg_Spawning_Pool, Zerg_Spire, Zerg_Sunken_Colony,
    Zerg_Zergling,
};
use rsbwapi::{Race, UpgradeType};

use super::openings::{DEN, Tech};
use super::quotas::{army_target, drones_due, first_flock, most_drones, saturation};
use super::{Outlook, composition, defences};
use crate::economy::Wish;

/// In half units.
const SUPPLY_CAP: i32 = 400;
const OVERLORD_SUPPLY: i32 = 16;

/// An overlord takes 600 frames, so it is started when the larvae of that time would not fit.
pub(super) fn supply(
    Outlook { world, census, .. }: Outlook,
    in_opening: bool,
    wishes: &mut Vec<Wish>,
) {
    let hatcheries = census.finished(Zerg_Hatchery);
    let used = world.holdings.supply_used;
    let overlords = census.started(Zerg_Overlord);
    let provided = overlords * OVERLORD_SUPPLY + 2 * hatcheries;
    let larva_supply = if census
        .wait_to_make(Zerg_Mutalisk)
        .is_some_and(|wait| wait < 700)
    {
        7
    } else {
        4
    };
    let margin = match in_opening {
        // An opening has its own first overlord, unless that one is lost.
        true if overlords == 1 && world.frame.0 < 2400 => -1,
        true => 2,
        false => hatcheries * larva_supply + used / 20,
    };
    if provided < SUPPLY_CAP && provided - used <= margin {
        wishes.push(Wish::Have(Zerg_Overlord, overlords + 1));
    }
}

/// Between Zergs the first mutalisks decide the game, so only an attack comes before the spire.
pub(super) fn spire_race(Outlook { census, intel, .. }: Outlook, wishes: &mut Vec<Wish>) {
    if intel.is_mirror() && census.started(Zerg_Lair) > 0 && intel.approaching <= intel.own_army {
        wishes.extend([Wish::Have(Zerg_Drone, 8), Wish::Have(Zerg_Spire, 1)]);
    }
}

pub(super) fn wish(outlook: Outlook, wishes: &mut Vec<Wish>) {
    let Outlook {
        world,
        census,
        intel,
        opening,
        ..
    } = outlook;
    let drones = census.started(Zerg_Drone);
    let bases = world.bases.ours().count() as i32;
    let is_mirror = intel.is_mirror();
    let larvae = census.started(Zerg_Larva).max(1);
    wishes.push(Wish::Bases(1));
    wishes.push(Wish::Have(Zerg_Spawning_Pool, 1));
    if outlook.is_flooding() {
        flood(outlook, larvae, wishes);
    }

    let defence = intel.own_army + defences::strength(census.started(Zerg_Sunken_Colony), intel);
    let is_in_danger = intel.approaching > defence;
    // Zealots that sit before our sunkens have no answer to mutalisks, and zerglings would never outgrow them.
    let is_melee = intel.race == Some(Race::Protoss) && 4 * intel.infantry >= 3 * intel.ground_army;
    if is_melee
        && intel.infantry >= 500
        && census.finished(Zerg_Sunken_Colony) >= 2
        && opening.tech == Tech::Mutalisks
    {
        wishes.extend([
            Wish::Have(Zerg_Drone, 13),
            Wish::Have(Zerg_Extractor, 1),
            Wish::Have(Zerg_Lair, 1),
            Wish::Have(Zerg_Spire, 1),
        ]);
    }
    if is_in_danger || (intel.is_beaten && drones >= 14) {
        composition::soldiers(outlook, larvae, wishes);
    }
    wishes.push(Wish::Have(Zerg_Drone, if is_mirror { 10 } else { 13 }));
    // A first flock is worth more than anything that its larvae and money could otherwise be.
    let is_spire_rising = census
        .wait_to_make(Zerg_Mutalisk)
        .is_some_and(|wait| wait > 0);
    wishes.push(if is_spire_rising {
        Wish::SaveFor(Zerg_Mutalisk, first_flock(census))
    } else {
        Wish::Have(Zerg_Mutalisk, 6)
    });
    let saturation = saturation(outlook);
    let is_army_short = defence < army_target(outlook);
    // With nothing to fear, larvae are worth more than tech.
    if !is_army_short
        && intel.is_passive
        && !is_mirror
        && (opening.tech == Tech::Hydralisks
            || census.started(Zerg_Hatchery) < 3 && census.started(Zerg_Lair) == 0)
    {
        hatcheries(outlook, saturation, wishes);
    }
    // An army that is always a little short would otherwise keep the economy small for ever.
    if !is_in_danger && !intel.is_pressed {
        let due = drones_due(world.frame.0, is_mirror).min(most_drones(outlook));
        wishes.push(Wish::Have(
            Zerg_Drone,
            due.min(saturation).min(census.finished(Zerg_Drone) + 3),
        ));
        wishes.extend((due > saturation + 2).then_some(Wish::Bases(bases + 1)));
    }
    if (intel.is_pressed || (is_mirror && intel.approaching > 0 && census.started(Zerg_Lair) == 0))
        && is_army_short
    {
        wishes.push(Wish::Upgrade(UpgradeType::Metabolic_Boost, 1));
    } else {
        composition::tech(outlook, wishes);
    }
    if drones + 2 >= saturation && !is_army_short {
        wishes.push(Wish::Bases(bases + 1));
    }
    if is_army_short {
        composition::soldiers(outlook, larvae, wishes);
    }
    hatcheries(outlook, saturation, wishes);
    if world.holdings.gas >= if is_mirror { 100 } else { 300 } {
        // Drones cost no gas, so without this it would pile up until they are all made.
        wishes.push(Wish::Have(
            Zerg_Mutalisk,
            (census.started(Zerg_Mutalisk) + 1).min(if is_mirror { drones } else { drones / 2 }),
        ));
    }
    if outlook.wants_runby_pack() {
        wishes.push(Wish::Have(Zerg_Zergling, outlook.config.runby.min_size + 3));
    }
    wishes.push(Wish::Have(Zerg_Drone, saturation.min(most_drones(outlook))));
    composition::soldiers(outlook, larvae, wishes);
}

/// An opening that stakes the game on one attack keeps its drones, and spends the rest on that.
fn flood(
    Outlook {
        world,
        census,
        opening,
        ..
    }: Outlook,
    larvae: i32,
    wishes: &mut Vec<Wish>,
) {
    wishes.push(Wish::Have(
        Zerg_Drone,
        opening.drones().min(census.finished(Zerg_Drone) + 1),
    ));
    if opening.steps.contains(&DEN) {
        wishes.push(Wish::Upgrade(UpgradeType::Grooved_Spines, 1));
        wishes.push(Wish::Upgrade(UpgradeType::Muscular_Augments, 1));
        wishes.push(Wish::Have(
            Zerg_Hydralisk,
            census.started(Zerg_Hydralisk) + larvae,
        ));
    } else {
        wishes.push(Wish::Have(
            Zerg_Zergling,
            census.started(Zerg_Zergling) + 2 * larvae,
        ));
    }
    if world.holdings.minerals >= 200 {
        wishes.push(Wish::Have(
            Zerg_Hatchery,
            census.finished(Zerg_Hatchery) + 1,
        ));
    }
}

/// More larvae when the drones outgrow them, or money piles up.
fn hatcheries(outlook: Outlook, saturation: i32, wishes: &mut Vec<Wish>) {
    let Outlook { world, census, .. } = outlook;
    let (drones, hatcheries) = (census.started(Zerg_Drone), census.started(Zerg_Hatchery));
    let bases = world.bases.ours().count() as i32;
    let building = hatcheries - census.finished(Zerg_Hatchery);
    let has_spare_money =
        world.holdings.minerals >= 250 + 250 * building + 200 * i32::from(outlook.intel.is_pressed);
    let lacks_larvae = census.started(Zerg_Larva) <= hatcheries / 2;
    // A hatchery's larvae use the income of about five drones; more when they become mutalisks.
    let has_flock =
        census.started(Zerg_Lair) > 0 && composition::main_tech(outlook) == Tech::Mutalisks;
    let drones_each = if has_flock || outlook.intel.is_mirror() {
        6
    } else {
        5
    };
    // A third hatchery on few drones loses to an early attack.
    let is_safe = outlook.intel.is_passive || drones >= 16;
    if lacks_larvae
        && (is_safe && drones >= drones_each * hatcheries + 3 || has_spare_money)
        && hatcheries < 3 + drones / 4
    {
        if bases < 2
            || (outlook.intel.is_passive && hatcheries == 2 && !outlook.intel.is_mirror())
            || drones + 6 >= saturation
            || (hatcheries >= 2 * bases && !outlook.intel.is_outnumbered())
        {
            wishes.push(Wish::Bases(bases + 1));
        }
        // An expansion that is under way counts as one of these, and it may never get built.
        let more = 1 + i32::from(world.holdings.minerals >= 600 + 250 * building);
        wishes.push(Wish::Have(Zerg_Hatchery, hatcheries + more));
    }
}
