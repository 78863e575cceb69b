//! Which bases can be raided, and by how many.

use rsbwapi::{UnitType, WeaponType};

use crate::combat::defence_near;
use crate::mission::outskirts;
use crate::mission::runby::ledger;
use crate::mission::runby::prospect::DIVERSION;
use crate::mission::runby::rehearsal::{Workers, ZERGLING_VALUE};
use crate::mission::runby::run::Errand;
use crate::mission::runby::spare::{is_outmatched, rest_of_the_army};
use crate::mission::runby::survey::is_likely_mined;
use crate::squad::Context;
use crate::world::{Base, BaseIndex, Holder, Layer, Role, RunbyKind, RunbyReport, World, rules};

/// A pack is `min_size`, and this many percent of the defence's value at the usual bar.
const ODDS_PERCENT: i32 = 50;
/// At the main and the natural, new soldiers step straight into the fight. They count as this much defence for each worker.
const REINFORCEMENTS: i32 = 11;
/// Zerglings that are made for a raid come out a few at a time, and hunters of more than this value pick them off.
const FEW_HUNTERS: i32 = 150;
/// A base this many pixels further off is as dear as one that takes a zergling more.
const PIXELS_PER_ZERGLING: i32 = 200;
/// A base that the army is within this many pixels of is left to it.
const THE_ARMYS: i32 = 640;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub base: BaseIndex,
    pub errand: Errand,
    /// With fewer zerglings than this, it is not weighed.
    pub fewest: i32,
    /// The size of a pack that it would pay for, if all had to be made and were lost.
    pub worth_making: Option<i32>,
    /// In pixels, from our front base.
    walk: i32,
}

impl Target {
    pub fn cost(&self) -> i32 {
        self.fewest * PIXELS_PER_ZERGLING + self.walk
    }
}

/// The value of the soldiers that catch a pack wherever it is: vultures, zerglings, and flyers that shoot down. Those
/// that our mutalisks match have other things to do.
fn hunters(context: &Context) -> i32 {
    let worth = |is_hunter: fn(UnitType) -> bool| -> i32 {
        let soldiers = context.intel.soldiers.iter().filter(|it| is_hunter(it.0));
        soldiers
            .map(|&(kind, count)| count * rules::value(kind))
            .sum()
    };
    let own = context.world.own.iter();
    let flock = rules::total_value(own.filter(|it| it.kind == UnitType::Zerg_Mutalisk));
    let flyers = worth(|it| it.is_flyer() && it.ground_weapon() != WeaponType::None);
    worth(|it| matches!(it, UnitType::Terran_Vulture | UnitType::Zerg_Zergling))
        + (flyers - flock).max(0)
}

/// The depot of a new base, until it is finished.
fn rising_depot(base: &Base, world: &World) -> Option<UnitType> {
    let Holder::Enemy(depot) = base.holder else {
        return None;
    };
    let depot = world
        .enemies
        .get(depot)
        .filter(|it| it.ready_at > world.frame)?;
    Some(depot.unit.kind).filter(|it| it.what_builds().0.is_worker())
}

/// The outer bases and the new ones; and any that has workers, while its army is out or ours could draw it.
pub(super) fn all(past: &[RunbyReport], context: &Context) -> Vec<Target> {
    let (world, config) = (context.world, &context.config.runby);
    let outer: Vec<BaseIndex> = outskirts::bases(world).map(|it| it.index).collect();
    let main = world.bases.enemy_main();
    let natural = main.and_then(|it| world.bases.natural_of(it, &world.terrain));
    let is_outmatched = is_outmatched(context);
    let hunters = hunters(context);
    let defence = |base: &Base| defence_near(base.center, Layer::Ground, world);
    let targets = world
        .bases
        .all()
        .iter()
        .filter(|it| is_likely_mined(it, world))
        .filter_map(|base| {
            let (depot, workers) = (
                rising_depot(base, world),
                Workers::expected(base, world).count,
            );
            let is_outer = outer.contains(&base.index);
            let kind = if is_outer || depot.is_some() {
                RunbyKind::OuterBase
            } else if workers == 0 {
                return None;
            } else if context.intel.move_out().is_some() {
                RunbyKind::Counterattack
            } else if rest_of_the_army(world) >= DIVERSION {
                RunbyKind::TwoPlaces
            } else {
                return None;
            };
            // The way to the main is through the natural.
            let on_the_way = natural
                .filter(|it| it.index != base.index)
                .map_or(0, defence);
            let inner = on_the_way + REINFORCEMENTS * context.intel.workers;
            let bar = ledger::least_return(kind, past, &world.setup, config);
            let size = |against: i32| {
                let odds = against * ODDS_PERCENT / 100;
                config.min_size + odds * bar / config.min_return_percent.max(1) / ZERGLING_VALUE
            };
            let fewest = size(hunters + if is_outer { defence(base) } else { 0 });
            let enough = size(hunters + defence(base) + if is_outer { 0 } else { inner });
            let gain = workers * config.worker_value + depot.map_or(0, rules::value);
            let mut army = context.others.iter().filter(|it| it.role == Role::Army);
            let is_the_armys = army.any(|it| it.center.distance(base.center) < THE_ARMYS);
            (fewest <= config.max_size && !(is_the_armys && is_outer)).then_some(Target {
                base: base.index,
                errand: Errand::new(kind, bar),
                fewest,
                worth_making: (100 * gain >= bar * enough * ZERGLING_VALUE
                    && enough <= config.max_size
                    && (is_outmatched || kind == RunbyKind::OuterBase)
                    && bar <= config.min_return_percent
                    && hunters <= FEW_HUNTERS)
                    .then_some(enough),
                walk: world.ground_distance(world.front_base().center, base.center)?,
            })
        });
    targets.collect()
}
