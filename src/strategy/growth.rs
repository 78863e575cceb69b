//! The game after the opening: the balance of drones, soldiers and hatcheries.

use crate::world::Kind::{
    Zerg_Drone, Zerg_Extractor, Zerg_Hatchery, Zerg_Larva, Zerg_Mutalisk, Zerg_Overlord,
    Zerg_Spawning_Pool, Zerg_Spire, Zerg_Sunken_Colony, Zerg_Zergling,
};
use rsbwapi::Race;

use super::defences::SUNKEN_STRENGTH;
use super::openings::Tech;
use super::{Outlook, composition};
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
    let larvae = census.started(Zerg_Larva).max(1);
    wishes.push(Wish::Bases(1));
    wishes.push(Wish::Have(Zerg_Spawning_Pool, 1));
    if world.frame.0 < opening.flood_until {
        wishes.push(Wish::Have(
            Zerg_Zergling,
            census.started(Zerg_Zergling) + 2 * larvae,
        ));
    }

    let defence = intel.own_army + SUNKEN_STRENGTH * census.started(Zerg_Sunken_Colony);
    let is_in_danger = intel.approaching > defence;
    if is_in_danger {
        composition::soldiers(outlook, larvae, wishes);
    }
    wishes.push(Wish::Have(Zerg_Drone, 9));
    // A first flock is worth more than anything that its larvae and money could otherwise be.
    let is_spire_rising = census
        .wait_to_make(Zerg_Mutalisk)
        .is_some_and(|wait| wait > 0);
    let flock = (3 * census.finished(Zerg_Hatchery)).min(6);
    wishes.push(if is_spire_rising {
        Wish::SaveFor(Zerg_Mutalisk, flock)
    } else {
        Wish::Have(Zerg_Mutalisk, 6)
    });
    let saturation = saturation(outlook);
    let is_army_short = defence < army_target(outlook);
    // With nothing to fear, larvae are worth more than tech.
    if !is_army_short && intel.is_passive && opening.tech == Tech::Hydralisks {
        hatcheries(outlook, saturation, wishes);
    }
    composition::tech(outlook, wishes);
    if drones + 2 >= saturation && !is_army_short {
        wishes.push(Wish::Bases(bases + 1));
    }
    if is_army_short {
        composition::soldiers(outlook, larvae, wishes);
    }
    hatcheries(outlook, saturation, wishes);
    if world.holdings.gas >= 300 {
        // Drones cost no gas, so without this it would pile up until they are all made.
        wishes.push(Wish::Have(
            Zerg_Mutalisk,
            (census.started(Zerg_Mutalisk) + 1).min(drones / 2),
        ));
    }
    if outlook.wants_runby_pack() {
        wishes.push(Wish::Have(Zerg_Zergling, outlook.config.runby.min_size + 3));
    }
    wishes.push(Wish::Have(
        Zerg_Drone,
        saturation.min(outlook.config.strategy.max_drones),
    ));
    composition::soldiers(outlook, larvae, wishes);
}

/// The drones that our bases have work for.
fn saturation(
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
    let per_ten_patches = if intel.race == Some(Race::Zerg) {
        12
    } else {
        15
    };
    patches.count() as i32 * per_ten_patches / 10 + 3 * census.started(Zerg_Extractor)
}

/// Enough to match what has been seen, and never so little that an unseen army walks in.
fn army_target(
    Outlook {
        census,
        intel,
        config,
        ..
    }: Outlook,
) -> i32 {
    let drones = census.started(Zerg_Drone);
    let unseen = if intel.race == Some(Race::Zerg) {
        (drones - 7) * 90
    } else {
        (drones - 14) * 30 + (drones - 28).max(0) * 70
    };
    let seen = (intel.expected_ground_army + intel.air_army) * config.strategy.army_percent / 100;
    // A small economy that tries to match a larger one's army never grows; sunkens make up the rest.
    let affordable = if intel.race == Some(Race::Zerg) {
        (drones - 6) * 130
    } else {
        (drones - 7) * (40 + 2 * drones)
    };
    seen.min(affordable)
        .max(unseen * config.strategy.unseen_army_percent / 100)
}

/// More larvae when the drones outgrow them, or money piles up.
fn hatcheries(outlook: Outlook, saturation: i32, wishes: &mut Vec<Wish>) {
    let Outlook { world, census, .. } = outlook;
    let (drones, hatcheries) = (census.started(Zerg_Drone), census.started(Zerg_Hatchery));
    let bases = world.bases.ours().count() as i32;
    let building = hatcheries - census.finished(Zerg_Hatchery);
    let has_spare_money = world.holdings.minerals >= 250 + 250 * building;
    let lacks_larvae = census.started(Zerg_Larva) <= hatcheries / 2;
    // A hatchery's larvae use the income of about five drones; more when they become mutalisks.
    let drones_each = if composition::main_tech(outlook) == Tech::Mutalisks {
        7
    } else {
        5
    };
    // A third hatchery on few drones loses to an early attack.
    let is_safe = outlook.intel.is_passive || drones >= 16;
    if lacks_larvae
        && (is_safe && drones >= drones_each * hatcheries + 3 || has_spare_money)
        && hatcheries < 3 + drones / 5
    {
        if bases < 2
            || drones + 6 >= saturation
            || (hatcheries >= 2 * bases && !outlook.intel.is_outnumbered())
        {
            wishes.push(Wish::Bases(bases + 1));
        }
        wishes.push(Wish::Have(Zerg_Hatchery, hatcheries + 1));
    }
}

/// Gas is mined while there is a use for it, and minerals are not the greater need.
pub(super) fn gas_workers(outlook: Outlook, in_opening: bool, present: i32) -> i32 {
    let Outlook {
        world,
        census,
        opening,
        ..
    } = outlook;
    let (minerals, gas) = (world.holdings.minerals, world.holdings.gas);
    let drones = census.finished(Zerg_Drone);
    let speed = rsbwapi::UpgradeType::Metabolic_Boost;
    let has_speed = world.holdings.upgrades.has(speed) || world.holdings.in_progress.has(speed);
    let most = (3 * census.finished(Zerg_Extractor))
        .min((drones - 4).max(0))
        .min(drones * 2 / 5 + 1);
    if world.frame.0 < opening.flood_until {
        return if has_speed || gas >= 100 { 0 } else { most };
    }
    let spire_is_coming = census.started(Zerg_Spire) > 0;
    let bank = if spire_is_coming {
        700
    } else if in_opening {
        100
    } else {
        200
    };
    // The gap between stopping and starting keeps drones from shuttling to and fro.
    let is_glutted = gas >= bank + minerals / 2 - if present < most { 100 } else { 0 };
    if is_glutted && gas >= 100 { 0 } else { most }
}
