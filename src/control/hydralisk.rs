//! How a hydralisk fights.

use super::{Situation, chase, fan};
use crate::world::rules::Attack;
use crate::world::{Action, Enemy, Unit};

/// Frames that it takes to turn round and fire, after stepping back.
const TURN_FRAMES: i32 = 7;
/// Stepping back pays against a weapon that is this many pixels shorter, once it is within so many of reaching us.
const OUTRANGING: i32 = 32;
const CLOSING: i32 = 72;
const STEP_BACK: i32 = 96;
/// A unit further than this many pixels from its target is in the way of those behind it.
const FRONT_RANK: i32 = 64;
/// It fans out while it is this many pixels short of firing, when one ahead of it is within so many.
const FAN_FROM: i32 = 16;
const FAN_TO: i32 = 400;
const ELBOW_ROOM: i32 = 40;

pub(super) fn fight(unit: &Unit, target: &Enemy, attack: &Attack, situation: Situation) -> Action {
    let (foe, world) = (&target.unit, situation.world);
    let is_arriving = (FAN_FROM..FAN_TO).contains(&(unit.gap(foe) - attack.max_range));
    let aside = is_arriving
        .then(|| fan::out(unit, foe, ELBOW_ROOM, situation))
        .flatten();
    if let Some(approach) = aside.or_else(|| chase::close_in(unit, target, attack)) {
        return approach;
    }
    if unit.cooldown <= world.setup.latency + TURN_FRAMES {
        return Action::Attack(foe.id);
    }
    let is_closing = |enemy: &&Enemy| {
        let other = &enemy.unit;
        let is_outranged =
            |reply| reply + OUTRANGING < attack.max_range && unit.gap(other) < reply + CLOSING;
        enemy.visible
            && other.kind.can_move()
            && chase::reply_range(unit, other, world).is_some_and(is_outranged)
    };
    let near = world
        .enemies
        .near(unit.position, attack.max_range)
        .filter(is_closing);
    if let Some(chaser) = near.min_by_key(|it| it.unit.position.distance(unit.position)) {
        return Action::Move(unit.position.toward(chaser.unit.position, -STEP_BACK));
    }
    // Closing in while reloading makes room for those behind, and keeps a fleeing target in range.
    let is_outgunned =
        chase::reply_range(unit, foe, world).is_some_and(|reply| reply >= attack.max_range);
    if is_outgunned && unit.gap(foe) > FRONT_RANK {
        Action::Move(foe.position)
    } else {
        Action::Attack(foe.id)
    }
}
