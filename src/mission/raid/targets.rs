//! Which bases can be raided, and by how many.

use rsbwapi::UnitType;

use crate::combat::defence_near;
use crate::grid::Frame;
use crate::mission::outskirts;
use crate::mission::runby::ledger;
use crate::mission::runby::rehearsal::{Workers, ZERGLING_VALUE};
use crate::mission::runby::survey::is_likely_mined;
use crate::playbook::Sign;
use crate::squad::Context;
use crate::world::{Base, BaseIndex, Holder, Layer, Role, RunbyKind, RunbyReport, World, rules};

/// Without its zerglings, an army of this many percent of the enemy's wins its fights.
const OUTMATCHING: i32 = 120;
/// A pack is `min_size`, and this many percent of the defence's value at the usual bar.
const ODDS_PERCENT: i32 = 50;
/// At the main and the natural, new soldiers step straight into the fight. They count as defence of this value.
const REINFORCEMENTS: i32 = 450;
/// A base this many pixels further off is as dear as one that takes a zergling more.
const PIXELS_PER_ZERGLING: i32 = 200;
/// A base that the army is within this many pixels of is left to it.
const THE_ARMYS: i32 = 640;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub base: BaseIndex,
    pub kind: RunbyKind,
    /// The fewest zerglings that can take it.
    pub fewest: i32,
    /// What is there is worth more than that many, if they had to be made and were all lost.
    pub pays: bool,
    /// In pixels, from our front base.
    walk: i32,
}

impl Target {
    pub fn cost(&self) -> i32 {
        self.fewest * PIXELS_PER_ZERGLING + self.walk
    }
}

/// Whether our army beats the enemy's without the zerglings.
pub(super) fn is_outmatched(context: &Context) -> bool {
    let soldiers = (context.world.own.iter()).filter(|it| rules::is_soldier(it.kind));
    let rest = soldiers.filter(|it| it.kind != UnitType::Zerg_Zergling);
    100 * rules::total_value(rest) > OUTMATCHING * context.intel.army()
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

/// The outer bases and the new ones; and while the enemy's army is outmatched, any that has workers.
pub(super) fn all(past: &[RunbyReport], context: &Context) -> Vec<Target> {
    let (world, config) = (context.world, &context.config.runby);
    let outer: Vec<BaseIndex> = outskirts::bases(world).map(|it| it.index).collect();
    let main = world.bases.enemy_main();
    let natural = main.and_then(|it| world.bases.natural_of(it, &world.terrain));
    let is_held = |base: &&Base| {
        let is_unseen_natural = natural.is_some_and(|it| it.index == base.index)
            && world.last_seen(base.center.tile()) == Frame::LONG_AGO;
        is_likely_mined(base, world) || (is_unseen_natural && context.intel.shows(Sign::Expansion))
    };
    let is_outmatched = is_outmatched(context);
    // Vultures catch a pack wherever it is.
    let hunters =
        context.intel.count(UnitType::Terran_Vulture) * rules::value(UnitType::Terran_Vulture);
    let defence = |base: &Base| defence_near(base.center, Layer::Ground, world);
    let targets = world.bases.all().iter().filter(is_held).filter_map(|base| {
        let (depot, workers) = (
            rising_depot(base, world),
            Workers::expected(base, world).count,
        );
        let is_outer = outer.contains(&base.index);
        let kind = if is_outer || depot.is_some() {
            RunbyKind::OuterBase
        } else if !is_outmatched || workers == 0 {
            return None;
        } else if context.intel.move_out().is_some() {
            RunbyKind::Counterattack
        } else {
            RunbyKind::TwoPlaces
        };
        // The way to the main is through the natural.
        let inner = natural
            .filter(|it| it.index != base.index)
            .map_or(0, defence)
            + REINFORCEMENTS;
        let odds =
            (defence(base) + hunters + if is_outer { 0 } else { inner }) * ODDS_PERCENT / 100;
        let bar = ledger::least_return(kind, past, &world.setup, config);
        let fewest =
            config.min_size + odds * bar / config.min_return_percent.max(1) / ZERGLING_VALUE;
        let gain = workers * config.worker_value + depot.map_or(0, rules::value);
        let mut army = context.others.iter().filter(|it| it.role == Role::Army);
        let is_the_armys = army.any(|it| it.center.distance(base.center) < THE_ARMYS);
        (fewest <= config.max_size && !is_the_armys).then_some(Target {
            base: base.index,
            kind,
            fewest,
            pays: 100 * gain >= bar * fewest * ZERGLING_VALUE && bar <= config.min_return_percent,
            walk: world.ground_distance(world.front_base().center, base.center)?,
        })
    });
    targets.collect()
}
