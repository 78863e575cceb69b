//! Sunkens, spores and emergency units: what comes before any growth.

use crate::world::Kind::{
    Zerg_Creep_Colony, Zerg_Drone, Zerg_Evolution_Chamber, Zerg_Hatchery, Zerg_Hydralisk,
    Zerg_Hydralisk_Den, Zerg_Mutalisk, Zerg_Spawning_Pool, Zerg_Spire, Zerg_Spore_Colony,
    Zerg_Sunken_Colony, Zerg_Zergling,
};
use rsbwapi::Race;

use super::Outlook;
use super::intel::Intel;
use crate::economy::{Wish, buildings_at};
use crate::world::{World, rules};

/// The army value that one sunken colony stands in for.
pub(super) const SUNKEN_STRENGTH: i32 = 250;

/// A guess at the enemy's army buys soldiers, which can attack if it was wrong, but only this much in sunkens.
const UNSEEN_LIMIT: i32 = 350;

/// By this frame an early expansion has caught up with the army that one base would have made.
const EXPANSION_PAYS: i32 = 8800;
/// Until this frame zerglings are all there is to fight with.
const EARLY_GAME: i32 = 6500;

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

    // Sunkens wait for creep, and an opening's own steps take no notice of the enemy.
    let shortfall =
        threat(outlook) - intel.own_army - strength(census.started(Zerg_Sunken_Colony), intel);
    if shortfall > SUNKEN_STRENGTH / 2
        && (intel.is_pressed || intel.approaching > 0)
        && !intel.is_mostly_mech()
        && drones >= 10
        && world.frame.0 < EARLY_GAME
    {
        wishes.push(Wish::Have(Zerg_Zergling, census.started(Zerg_Zergling) + 2));
    }

    if intel.mech > 0 {
        // Vultures run past the front.
        let working = world.bases.ours().filter(|_| drones >= 18);
        wishes.extend(working.map(|base| Wish::Colonies(Zerg_Sunken_Colony, base.index, 1)));
    }

    let anti_air = 200 * census.started(Zerg_Mutalisk) + 100 * census.started(Zerg_Hydralisk);
    let spire_is_near = census.wait_to_make(Zerg_Mutalisk).is_some_and(|wait| {
        wait < 600
            || world.enemies.all().iter().any(|enemy| {
                enemy.unit.kind == Zerg_Spire && enemy.ready_at - world.frame > wait - 600
            })
    });
    let has_den = census.started(Zerg_Hydralisk_Den) > 0;
    // A spore holds the mineral line while our own flock is away, and gives it somewhere to run to.
    let needs_shelter =
        intel.is_mirror() && intel.air_army >= 800 && census.started(Zerg_Mutalisk) >= 4;
    let is_exposed = needs_shelter
        || intel.air_army > anti_air + if has_den { 600 } else { 0 }
        || (intel.expects_air && intel.is_mirror() && !spire_is_near);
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
        let spores = (1 + (intel.air_army - anti_air) / 800)
            .min(drones / 7 / world.bases.ours().count().max(1) as i32)
            .clamp(1, 3);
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
    // A colony that is begun under the enemy's eyes dies unfinished.
    let is_besieged = intel.is_pressed
        && intel.approaching > intel.own_army + SUNKEN_STRENGTH / 2
        && [Zerg_Sunken_Colony, Zerg_Creep_Colony]
            .iter()
            .all(|&kind| buildings_at(kind, front, world).next().is_none())
        && world.enemies.visible().any(|enemy| {
            rules::is_soldier(enemy.unit.kind) && enemy.unit.position.distance(front.center) < 400
        });
    if ((intel.is_rushed || intel.is_mirror()) && is_young) || is_besieged {
        world.bases.home().index
    } else {
        front.index
    }
}

/// The army value that so many sunkens stand in for. They cover each other, so each adds more than the last.
pub(super) fn strength(sunkens: i32, intel: &Intel) -> i32 {
    // Zerglings run round them, and most of each blow is wasted.
    let percent = if intel.is_mirror() {
        65
    } else {
        90 + 10 * sunkens.min(5)
    };
    sunkens * SUNKEN_STRENGTH * percent / 100
}

fn enemy_bases(world: &World) -> usize {
    world
        .bases
        .all()
        .iter()
        .filter(|base| base.is_enemys())
        .count()
}

/// The value of the ground army that could be at our door before more soldiers hatch.
fn threat(Outlook { world, intel, .. }: Outlook) -> i32 {
    // An enemy that has expanded leaves time to answer its army with units, unless it is zerglings.
    let thirds = if intel.is_mirror() || enemy_bases(world) < 2 || world.frame.0 > EXPANSION_PAYS {
        3
    } else {
        2
    };
    let expected = intel
        .expected_ground_army
        .min(intel.ground_army + UNSEEN_LIMIT);
    let threat = intel.approaching.max(expected * thirds / 3);
    // One sunken stops any number of vultures, and no number of them stops tanks.
    if intel.is_mostly_mech() {
        threat / 4
    } else {
        threat
    }
}

fn sunkens(outlook: Outlook) -> i32 {
    let Outlook {
        world,
        census,
        intel,
        config,
        ..
    } = outlook;
    let shortfall = threat(outlook) - intel.own_army - SUNKEN_STRENGTH / 3;
    let needed = (0..config.strategy.max_sunkens)
        .take_while(|&count| strength(count, intel) < shortfall)
        .count() as i32;
    let bases = world.bases.ours().count();
    let wants_one = match intel.race {
        // Vultures arrive too fast to be reacted to.
        Some(Race::Terran) => world.frame.0 > 4000 && bases > 1,
        // One hatchery has too few larvae to match zerglings with zerglings and still make drones.
        Some(Race::Zerg) => {
            let is_outgrown =
                world.frame.0 > 4400 && (enemy_bases(world) > bases || intel.ground_army >= 200);
            let is_worn_down =
                world.frame.0 < EARLY_GAME && world.enemy_losses >= 100 && intel.own_army < 150;
            census.started(Zerg_Hatchery) == 1 && (is_outgrown || is_worn_down)
        }
        _ => false,
    };
    let least = if intel.is_pressed && bases > 1 && intel.own_army < SUNKEN_STRENGTH {
        2
    } else {
        i32::from(intel.is_rushed || wants_one)
    };
    needed.max(least).min(config.strategy.max_sunkens)
}
