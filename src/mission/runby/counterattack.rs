//! A pack that strikes behind a stronger army: it leaves home before that army does, or breaks out past it.

use rsbwapi::{Race, UnitType};

use super::ledger;
use crate::grid::Pixel;
use crate::intel::Group;
use crate::playbook::Sign;
use crate::squad::Context;
use crate::world::{Layer, RunbyKind, RunbyReport, Unit, rules};

/// An army of this value is about to move out; and one of the next, at our door, is most of what an early attack has.
const ARMY: i32 = 350;
const EARLY_ATTACK: i32 = 300;
/// Counterattacks go on until their losses have raised the bar to this many percent.
const DISCREDITED: i32 = 130;
/// Static defence of more than this value holds a base against a pack by itself.
pub(super) const LIGHT_DEFENCE: i32 = 150;
/// Home must hold off this many percent of the enemy's army without the pack. The rest is made while that army walks.
const HELD_PERCENT: i32 = 45;
/// The same once that army is at our door.
const HELD_AT_ONCE: i32 = 70;
/// A pack this many pixels from our front base is still at home.
pub(super) const AT_HOME: i32 = 1200;

/// Whether the enemy has the stronger army, which will leave bare bases behind when it comes.
pub(super) fn is_due(past: &[RunbyReport], context: &Context) -> bool {
    let (world, intel, config) = (context.world, context.intel, &context.config.runby);
    let ours = rules::total_value(world.own.iter().filter(|it| rules::is_soldier(it.kind)));
    let speed = rules::speed(UnitType::Zerg_Zergling, &world.holdings.upgrades);
    let gets_away = world.enemies.all().iter().map(|it| &it.unit).all(|it| {
        !rules::is_soldier(it.kind)
            || it.layer() == Layer::Air
            || rules::speed(it.kind, world.upgrades_of(it)) < speed
    });
    let bar = ledger::least_return(RunbyKind::Counterattack, past, &world.setup, config);
    let is_open = is_door_open(context);
    intel.race != Some(Race::Zerg)
        && intel.ground_army() >= ours.max(if is_open { ARMY } else { EARLY_ATTACK })
        && intel.static_defence <= LIGHT_DEFENCE
        && gets_away
        && 100 * bar <= DISCREDITED * config.min_return_percent
}

/// Whether one is due, and the sunkens and the other soldiers can hold until more are made.
pub(super) fn may_leave(pack: &[&Unit], past: &[RunbyReport], context: &Context) -> bool {
    let (intel, worth) = (context.intel, &context.briefing.worth);
    let all: i32 = context.world.own.iter().map(|it| worth.of(it.kind)).sum();
    let staying = all - pack.iter().map(|it| worth.of(it.kind)).sum::<i32>();
    let percent = if is_door_open(context) {
        HELD_PERCENT
    } else {
        HELD_AT_ONCE
    };
    100 * staying >= percent * intel.ground_army() && is_due(past, context)
}

/// Whether there is still time to make a pack, and hide it, before a one-base attack. An army that is only inferred
/// may turn out to be vultures or dragoons, so the signs of that attack must have been seen.
pub(super) fn is_worth_making(past: &[RunbyReport], context: &Context) -> bool {
    let zerglings = (context.world.own.iter()).filter(|it| it.kind == UnitType::Zerg_Zergling);
    context.intel.shows(Sign::Pressure)
        && is_door_open(context)
        && may_leave(&zerglings.collect::<Vec<_>>(), past, context)
}

/// Whether the enemy's army has gone by, so that the way from `hideout` to its home is behind it.
pub(super) fn has_passed(hideout: Pixel, context: &Context) -> bool {
    let world = context.world;
    let home = (world.bases.enemy_main()).map_or(world.enemy_side(), |it| it.center);
    let walk = |from| world.ground_distance(from, home).unwrap_or(0);
    let is_past =
        |army: &Group| walk(army.center) > walk(hideout).min(walk(world.front_base().center) / 2);
    context.intel.move_out().is_some_and(is_past)
}

/// Whether a pack can still get out of our natural unseen.
pub(super) fn is_door_open(context: &Context) -> bool {
    let is_near = |it: &Group| it.layer == Layer::Ground && it.is_menacing(context.world);
    !context.intel.groups.iter().any(is_near)
}

/// Whether a pack at `from` can strike only by running past the army at our door.
pub(super) fn must_break_out(from: Pixel, past: &[RunbyReport], context: &Context) -> bool {
    from.distance(context.world.front_base().center) < AT_HOME
        && !is_door_open(context)
        && is_due(past, context)
}
