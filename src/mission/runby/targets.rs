//! The bases that a pack could be sent to, and what each calls for.

use rsbwapi::{Race, UnitType, WeaponType};

use super::counterattack::{self, LIGHT_DEFENCE};
use super::errand::GARRISON;
use super::ledger;
use super::rehearsal::{Workers, ZERGLING_VALUE, is_rising};
use super::spare::{is_fast, is_outmatched, rest_of_the_army};
use crate::combat::defence_near;
use crate::grid::Frame;
use crate::mission::outskirts;
use crate::playbook::Sign;
use crate::squad::Context;
use crate::world::{Base, BaseIndex, Layer, Role, RunbyKind, RunbyReport, rules};

/// A pack from afar is `min_size`, and this many percent of the defence's value at the usual bar.
const ODDS_PERCENT: i32 = 50;
/// Soldiers of this value draw the defenders off.
const DIVERSION: i32 = 600;
/// Zerglings that are made for a runby come out a few at a time, and hunters of more than this value pick them off.
const FEW_HUNTERS: i32 = 150;
/// A base this many pixels further off is as dear as one that takes a zergling more.
const PIXELS_PER_ZERGLING: i32 = 200;
/// In this many frames a natural that was empty can be built and mining.
const LONG_UNSEEN: i32 = 3000;
/// An outer base that the army is within this many pixels of is left to the zerglings that are with it.
const THE_ARMYS: i32 = 640;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target<'a> {
    pub base: &'a Base,
    pub kind: RunbyKind,
    /// What a runby must gain there, in percent of its cost.
    pub least_return: i32,
    /// The smallest pack that is sent from afar, if any is.
    pub fewest: Option<i32>,
    /// Whether a pack may be made for it.
    pub may_fund: bool,
    /// Whether that pack is to hide until the enemy's army has left.
    pub is_for_later: bool,
}

/// Bases that are seen to be held, a main that is only inferred, and a natural that is behind a wall.
pub(in crate::mission) fn is_likely_mined(base: &Base, context: &Context) -> bool {
    let (world, main) = (context.world, context.world.bases.enemy_main());
    let is_it = |other: &Base| other.index == base.index;
    let seen = world.last_seen(base.center.tile());
    let is_taken_since = || {
        world.frame - seen > LONG_UNSEEN
            && context.intel.shows(Sign::Expansion)
            && (main.and_then(|it| world.bases.natural_of(it, &world.terrain))).is_some_and(is_it)
    };
    base.is_enemys() || (main.is_some_and(is_it) && seen == Frame::LONG_AGO) || is_taken_since()
}

/// The value of the soldiers that catch a pack wherever it is: vultures, and flyers that shoot down. Those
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
    worth(|it| it == UnitType::Terran_Vulture) + (flyers - flock).max(0)
}

/// Why the main and the natural are closed to a pack, however open they look.
pub(super) fn why_home_is_held(context: &Context) -> Option<&'static str> {
    let intel = context.intel;
    let reason = if intel.race == Some(Race::Zerg) && intel.army() > 0 {
        "it is a Zerg with soldiers: they hatch among its drones, and are as fast as the pack"
    } else if intel.static_defence > LIGHT_DEFENCE && intel.ground_army() >= GARRISON {
        "its home is held: behind two guns, a large army is never all out"
    } else {
        return None;
    };
    (!is_outmatched(context)).then_some(reason)
}

/// The easiest first.
pub(super) fn all<'a>(past: &[RunbyReport], context: &Context<'a>) -> Vec<Target<'a>> {
    let (world, config) = (context.world, &context.config.runby);
    let outer: Vec<BaseIndex> = outskirts::bases(world).map(|it| it.index).collect();
    let (hunters, is_home_held) = (hunters(context), why_home_is_held(context).is_some());
    let is_for_later = counterattack::is_worth_making(past, context);
    let mined = (world.bases.all().iter()).filter(|it| is_likely_mined(it, context));
    let targets = mined.filter_map(|base| {
        let is_outer = outer.contains(&base.index);
        let kind = if is_outer || is_rising(base, world) {
            RunbyKind::OuterBase
        } else if is_home_held || Workers::expected(base, world).count == 0 {
            return None;
        } else if context.intel.move_out().is_some() {
            RunbyKind::Counterattack
        } else if rest_of_the_army(world) >= DIVERSION {
            RunbyKind::TwoPlaces
        } else {
            RunbyKind::Direct
        };
        let least_return = ledger::least_return(kind, past, &world.setup, config);
        let defence = defence_near(base.center, Layer::Ground, world) * i32::from(is_outer);
        let odds = (hunters + defence) * ODDS_PERCENT / 100;
        let size = config.min_size
            + odds * least_return / config.min_return_percent.max(1) / ZERGLING_VALUE;
        let mut army = context.others.iter().filter(|it| it.role == Role::Army);
        let is_the_armys = is_outer && army.any(|it| it.center.distance(base.center) < THE_ARMYS);
        let fewest = (size <= config.max_size && !is_the_armys).then_some(size);
        let target = Target {
            base,
            kind,
            least_return,
            fewest,
            is_for_later,
            may_fund: fewest.is_some()
                && (is_fast(world) || is_outmatched(context) || is_outer || is_for_later)
                && least_return <= config.min_return_percent
                && hunters <= FEW_HUNTERS
                // Between two Zergs, every larva that could be a mutalisk is missed.
                && context.intel.race != Some(Race::Zerg),
        };
        let walk = world.ground_distance(world.front_base().center, base.center)?;
        Some((size * PIXELS_PER_ZERGLING + walk, target))
    });
    let mut targets: Vec<_> = targets.collect();
    targets.sort_by_key(|(cost, _)| *cost);
    targets.into_iter().map(|(_, target)| target).collect()
}
