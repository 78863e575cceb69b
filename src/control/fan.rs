//! Spreading out on the way into a fight, so that a column arrives as an arc.

use super::Situation;
use crate::world::{Action, Layer, Unit};

/// In pixels: how far ahead a unit looks for one of ours, and how far it is sent forward, and as far to the side.
const AHEAD: i32 = 40;
const STRIDE: i32 = 80;

/// A unit that has one of ours within `elbow_room` of its way to `foe` slants off towards its own wing.
pub(super) fn out(
    unit: &Unit,
    foe: &Unit,
    elbow_room: i32,
    situation: Situation,
) -> Option<Action> {
    let (world, at) = (situation.world, unit.position);
    let next = at.toward(foe.position, AHEAD);
    let is_in_the_way = |it: &Unit| {
        it.position.distance(next) < elbow_room && it.id != unit.id && it.layer() == Layer::Ground
    };
    let (axis, aside) = (foe.position - situation.center, at - situation.center);
    let wing = (axis.x * aside.y - axis.y * aside.x).signum();
    let forward = at.toward(foe.position, STRIDE) - at;
    let to = (at + forward).offset(-forward.y * wing, forward.x * wing);
    (!foe.kind.is_building()
        && world.own.iter().any(is_in_the_way)
        && world.footing.is_straight_walk(at, to))
    .then_some(Action::Move(to))
}
