//! Keeps a pack further from the fire than its route is.

use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::squad::Field;
use crate::squad::contact::reach;
use crate::squad::route::Course;
use crate::threat::Sources;
use crate::world::{Layer, rules};

/// The pixels that it keeps from the edge of the fire, where there is room.
const BERTH: i32 = 40;

/// A route hugs the edge of the fire and a pack is wider than its route, so each member keeps further off.
pub(super) fn next_with_berth(course: &Course, from: Pixel, field: &Field) -> Option<Pixel> {
    let (world, lookahead) = (field.world, field.config.runby.lookahead);
    let (to, beyond) = (
        course.bearing(from, lookahead)?.next,
        course.bearing(from, 2 * lookahead)?.next,
    );
    let fire = |at: Pixel| {
        field
            .threats
            .damage(Layer::Ground, Sources::Both, at.walk())
    };
    // Where the route goes through the fire, holding back would only make it last longer.
    if !field.config.path.threat_aware || fire(beyond) > 0 {
        return Some(to);
    }
    let near = world
        .enemies
        .located()
        .filter(|enemy| enemy.unit.position.distance(to) < 512);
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
        field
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
