//! Spreads a pack across its route.
//!
//! Zerglings that are sent to one point run into each other, and stop for a moment each time.

use rsbwapi::UnitType;

use crate::combat::reach;
use crate::grid::Pixel;
use crate::squad::Context;
use crate::squad::route::Course;
use crate::squad::route::distance_to;
use crate::threat::Sources;
use crate::world::{Layer, Unit, World, rules};

/// The pixels that it keeps from the edge of the fire, where there is room.
const BERTH: i32 = 40;
/// The pixels between two lanes, and across them all. Wider is no faster.
const LANE: i32 = 12;
const WIDEST: i32 = 112;
/// No enemy further than this many pixels bears on a lane.
const HORIZON: i32 = 512;

fn fire(at: Pixel, context: &Context) -> i32 {
    context
        .threats
        .damage(Layer::Ground, Sources::Both, at.walk())
}

pub(super) fn is_in_fire(at: Pixel, context: &Context) -> bool {
    fire(at, context) > 0
}

/// Where each member should head; nothing while there is no route.
pub(super) fn spread<'a>(
    pack: impl Iterator<Item = &'a Unit>,
    course: &Course,
    context: &Context,
) -> Vec<(&'a Unit, Option<Pixel>)> {
    let mut pack: Vec<&Unit> = pack.collect();
    pack.sort_by_cached_key(|unit| course.side_of(unit.position));
    let last = pack.len() as i32 - 1;
    let width = (last * LANE).min(WIDEST);
    let lanes = (0..).map(|rank| width * rank / last.max(1) - width / 2);
    pack.into_iter()
        .zip(lanes)
        .map(|(unit, lane)| (unit, next_in_lane(course, unit.position, lane, context)))
        .collect()
}

/// `lane` is in pixels to the right of the route. It narrows where there is no room, or more fire.
fn next_in_lane(course: &Course, from: Pixel, lane: i32, context: &Context) -> Option<Pixel> {
    let middle = next_with_berth(course, from, context)?;
    let behind = course.bearing(from, 0)?.next;
    let is_open = |start, end| {
        context
            .navigator
            .can_walk_straight(UnitType::Zerg_Zergling, start, end)
    };
    let ahead = middle - behind;
    let aside = |lane| middle.toward(middle.offset(-ahead.y, ahead.x), lane);

    let is_good = |&lane: &i32| {
        let is_as_safe =
            || fire(aside(lane + lane.signum() * BERTH / 2), context) <= fire(middle, context);
        let to = aside(lane);
        (!context.config.path.threat_aware || is_as_safe())
            && is_open(middle, to)
            && is_open(from, to)
    };
    Some(
        [lane, lane / 2, lane / 4]
            .into_iter()
            .find(is_good)
            .map_or(middle, aside),
    )
}

/// A route hugs the edge of the fire and a pack is wider than its route, so each member keeps further off.
pub(super) fn next_with_berth(course: &Course, from: Pixel, context: &Context) -> Option<Pixel> {
    let (world, lookahead) = (context.world, context.config.runby.lookahead);
    let (to, beyond) = (
        course.bearing(from, lookahead)?.next,
        course.bearing(from, 2 * lookahead)?.next,
    );
    let fire = |at| fire(at, context);
    // Where the route goes through the fire, holding back would only make it last longer.
    if !context.config.path.threat_aware || fire(beyond) > 0 {
        return Some(to);
    }
    let near = world
        .enemies
        .located()
        .filter(|enemy| enemy.unit.position.distance(to) < HORIZON);
    let pushed = near.fold(to, |place, enemy| {
        let Some(range) = reach(enemy, Layer::Ground, world) else {
            return place;
        };
        let margin = rules::bounds(UnitType::Zerg_Zergling, place).gap(enemy.unit.bounds()) - range;
        if (-BERTH / 2..BERTH).contains(&margin) {
            place.toward(enemy.unit.position, margin - BERTH)
        } else {
            place
        }
    });
    let is_open = |end| {
        context
            .navigator
            .can_walk_straight(UnitType::Zerg_Zergling, end, pushed)
    };
    Some(
        if pushed != to && fire(pushed) <= fire(to) && is_open(from) && is_open(to) {
            pushed
        } else {
            to
        },
    )
}

/// Where a zergling that is wedged beside a gap steps back to, so that the one that is in line with it can pass.
pub(super) fn make_way(
    unit: &Unit,
    next: Pixel,
    pack: &[&Unit],
    course: &Course,
    world: &World,
) -> Option<Pixel> {
    let is_still = |it: &Unit| world.velocity(it) == Pixel::default();
    let stray = |it: &Unit| distance_to(course.waypoints(), it.position);
    let is_held_up =
        |other: &&Unit| is_still(other) && other.gap(unit) < LANE && stray(other) < stray(unit);
    (is_still(unit) && pack.iter().any(is_held_up)).then(|| unit.position.toward(next, -BERTH))
}
