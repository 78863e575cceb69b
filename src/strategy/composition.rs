//! Which soldiers to make, and the tech and upgrades that go with them.

use crate::world::Kind::{
    Zerg_Drone, Zerg_Evolution_Chamber, Zerg_Extractor, Zerg_Hive, Zerg_Hydralisk,
    Zerg_Hydralisk_Den, Zerg_Lair, Zerg_Lurker, Zerg_Mutalisk, Zerg_Queens_Nest, Zerg_Scourge,
    Zerg_Spire, Zerg_Ultralisk, Zerg_Ultralisk_Cavern, Zerg_Zergling,
};
use rsbwapi::UnitType;
use rsbwapi::{Race, UpgradeType};

use super::Outlook;
use super::openings::Tech;
use crate::economy::Wish;

/// Enemy infantry worth this much calls for lurkers.
const MASSED_INFANTRY: i32 = 900;

const MOST_SCOURGE: i32 = 10;

pub(super) fn main_tech(Outlook { intel, opening, .. }: Outlook) -> Tech {
    match intel.race {
        _ if intel.needs_flyers => Tech::Mutalisks,
        Some(Race::Zerg) => Tech::Mutalisks,

        _ => opening.tech,
    }
}

/// Each line waits for the number of drones that can pay for it.
pub(super) fn tech(outlook: Outlook, wishes: &mut Vec<Wish>) {
    use UpgradeType as U;
    use Wish::{Have, Upgrade};

    let Outlook { census, intel, .. } = outlook;
    let drones = census.started(Zerg_Drone);
    let mut from = |needed: i32, wish: Wish| wishes.extend((drones >= needed).then_some(wish));
    let (hydralisks, mutalisks) = (
        census.started(Zerg_Hydralisk),
        census.started(Zerg_Mutalisk),
    );
    let is_mirror = intel.is_mirror();
    from(if is_mirror { 9 } else { 13 }, Have(Zerg_Extractor, 1));
    match main_tech(outlook) {
        Tech::Mutalisks => {
            from(if is_mirror { 9 } else { 14 }, Have(Zerg_Lair, 1));
            from(9, Upgrade(U::Metabolic_Boost, 1));
            from(9, Have(Zerg_Spire, 1));
            from(if is_mirror { 16 } else { 18 }, Have(Zerg_Extractor, 2));
            if mutalisks >= 10 {
                from(20, Upgrade(U::Zerg_Flyer_Carapace, 1));
                from(30, Upgrade(U::Zerg_Flyer_Attacks, 3));
                from(30, Upgrade(U::Zerg_Flyer_Carapace, 3));
            }
            if !is_mirror {
                // Zerglings melt before vultures, and cannot help against air.
                let needs_hydralisks =
                    (intel.mech >= 225 || intel.infantry >= MASSED_INFANTRY || intel.air_army > 0)
                        && mutalisks >= 5;
                from(
                    if needs_hydralisks { 18 } else { 32 },
                    Have(Zerg_Hydralisk_Den, 1),
                );
            }
        }
        Tech::Hydralisks => {
            from(
                if census.started(Zerg_Zergling) >= 6 {
                    9
                } else {
                    20
                },
                Upgrade(U::Metabolic_Boost, 1),
            );
            from(
                if intel.expects_air { 11 } else { 16 },
                Have(Zerg_Hydralisk_Den, 1),
            );
            from(24, Have(Zerg_Extractor, 2));
            from(
                if intel.expects_cloak { 20 } else { 28 },
                Have(Zerg_Lair, 1),
            );
            from(34, Have(Zerg_Spire, 1));
        }
    }
    if hydralisks >= 2 || main_tech(outlook) == Tech::Hydralisks {
        from(16, Upgrade(U::Muscular_Augments, 1));
        from(16, Upgrade(U::Grooved_Spines, 1));
        from(26, Have(Zerg_Evolution_Chamber, 1));
        from(26, Upgrade(U::Zerg_Missile_Attacks, 3));
    }
    from(
        if intel.expects_cloak { 20 } else { 38 },
        Upgrade(U::Pneumatized_Carapace, 1),
    );
    if intel.infantry >= MASSED_INFANTRY {
        from(24, Wish::Research(rsbwapi::TechType::Lurker_Aspect));
    }
    from(24, Have(Zerg_Lurker, (intel.infantry / 250).min(8)));
    from(28, Have(Zerg_Extractor, (drones + 2) / 10));
    from(36, Have(Zerg_Evolution_Chamber, 2));
    from(36, Upgrade(U::Zerg_Carapace, 3));
    from(52, Have(Zerg_Queens_Nest, 1));
    from(52, Have(Zerg_Hive, 1));
    from(40, Upgrade(U::Adrenal_Glands, 1));
    from(46, Upgrade(U::Zerg_Melee_Attacks, 3));
    from(58, Have(Zerg_Ultralisk_Cavern, 1));
    from(40, Upgrade(U::Chitinous_Plating, 1));
    from(40, Upgrade(U::Anabolic_Synthesis, 1));
}

/// Asks for `eggs` more eggs of soldiers, the best kinds first; zerglings take what gas cannot.
pub(super) fn soldiers(outlook: Outlook, eggs: i32, wishes: &mut Vec<Wish>) {
    let Outlook {
        census,
        world,
        intel,
        ..
    } = outlook;
    let more = |kind: UnitType, count: i32| Wish::Have(kind, census.started(kind) + count);
    let (hydralisks, mutalisks) = (
        census.started(Zerg_Hydralisk),
        census.started(Zerg_Mutalisk),
    );
    if census.started(Zerg_Ultralisk) * 5 < hydralisks + mutalisks && !intel.needs_flyers {
        wishes.push(more(Zerg_Ultralisk, 1));
    }
    // Scourge die to whatever they cannot catch unawares, so mutalisks keep their share of the gas.
    wishes.push(Wish::Have(
        Zerg_Scourge,
        intel
            .scourge_needed
            .min(mutalisks - 2 + hydralisks / 4)
            .min(MOST_SCOURGE),
    ));
    let has_den = census.finished(Zerg_Hydralisk_Den) > 0;
    if !has_den || intel.needs_flyers || mutalisks < 12 + hydralisks / 3 {
        wishes.push(more(Zerg_Mutalisk, eggs));
    }
    wishes.push(more(Zerg_Hydralisk, eggs));
    // Supply is kept for the flyers that the last buildings need.
    let is_crowded = intel.needs_flyers && world.holdings.supply_used > 120;
    let is_outclassed = intel.is_mostly_mech() && !intel.is_beaten && world.holdings.minerals < 500;
    if !is_crowded && !is_outclassed {
        wishes.push(more(Zerg_Zergling, 2 * eggs));
    }
}
