//! Which bases can be raided, and by how many.

use rsbwapi::{UnitType, WeaponType};

use crate::combat::defence_near;
use crate::grid::{Frame, Pixel};
use crate::mission::outskirts;
use crate::mission::runby::ledger;
use crate::mission::runby::rehearsal::{Workers, ZERGLING_VALUE};
use crate::mission::runby::spare::is_outmatched;
use crate::mission::runby::survey::is_likely_mined;
use crate::playbook::Sign;
use crate::squad::Context;
use crate::world::{
    Base, BaseIndex, Enemy, Holder, Layer, Role, RunbyKind, RunbyReport, World, rules,
};

/// A pack is `min_size`, and this many percent of the defence's value at the usual bar.
const ODDS_PERCENT: i32 = 50;
/// At the main and the natural, new soldiers step straight into the fight. They count as this much defence for each worker.
const REINFORCEMENTS: i32 = 11;
/// Zerglings that are made for a raid come out a few at a time, and hunters of more than this value pick them off.
const FEW_HUNTERS: i32 = 150;
/// What stands this many pixels from a base goes with it.
pub(super) const GROUNDS: i32 = 320;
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
    /// The first base on the way to it: the natural, for a main.
    pub gate: Pixel,
    /// In pixels, from our front base.
    walk: i32,
}

impl Target {
    /// An outer base is razed. The others are the army's to raze, so only their workers count.
    pub fn is_cleared(&self, world: &World) -> bool {
        let base = &world.bases.all()[self.base];
        let is_prey = |it: &Enemy| {
            it.unit.layer() == Layer::Ground
                && (self.kind == RunbyKind::OuterBase || it.unit.kind.is_worker())
        };
        world.visible.get(base.mineral_line.tile())
            && !world.enemies.near(base.center, GROUNDS).any(is_prey)
    }

    pub fn cost(&self) -> i32 {
        self.fewest * PIXELS_PER_ZERGLING + self.walk
    }
}

/// The value of the soldiers that catch a pack wherever it is: vultures, zerglings, and flyers that shoot down.
fn hunters(context: &Context) -> i32 {
    let is_hunter = |kind: UnitType| {
        matches!(kind, UnitType::Terran_Vulture | UnitType::Zerg_Zergling)
            || (kind.is_flyer() && kind.ground_weapon() != WeaponType::None)
    };
    let soldiers = context.intel.soldiers.iter().filter(|it| is_hunter(it.0));
    soldiers
        .map(|&(kind, count)| count * rules::value(kind))
        .sum()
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
    let hunters = hunters(context);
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
        let gate = natural
            .filter(|it| !is_outer && it.is_enemys())
            .unwrap_or(base);
        let on_the_way = natural
            .filter(|it| it.index != base.index)
            .map_or(0, defence);
        let inner = on_the_way + REINFORCEMENTS * context.intel.workers;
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
            gate: gate.center,
            pays: 100 * gain >= bar * fewest * ZERGLING_VALUE
                && bar <= config.min_return_percent
                && hunters <= FEW_HUNTERS,
            walk: world.ground_distance(world.front_base().center, base.center)?,
        })
    });
    targets.filter(|it| !it.is_cleared(world)).collect()
}
