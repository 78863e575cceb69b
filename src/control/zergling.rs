//! How a zergling fights, and with it everything else that must stand at its target's side.

use super::{Situation, chase, fan};
use crate::grid::Pixel;
use crate::world::rules::{self, Attack};
use crate::world::{Action, Enemy, Unit, World};

/// A unit this few pixels behind a running target can bite it.
const ALONGSIDE: i32 = 22;
/// A target that moves this many pixels a frame is running.
const RUNNING: i32 = 3;
/// It fans out between these distances from its target, when one ahead of it is within so many pixels. That takes a pack round
/// the enemy; going on to a target's far side only lost bites.
const FAN_FROM: i32 = 72;
const FAN_TO: i32 = 320;
const ELBOW_ROOM: i32 = 28;

pub(super) fn fight(unit: &Unit, target: &Enemy, attack: &Attack, situation: Situation) -> Action {
    let (foe, world) = (&target.unit, situation.world);
    let is_arriving = (FAN_FROM..FAN_TO).contains(&unit.gap(foe));
    let aside = is_arriving.then(|| fan::out(unit, foe, ELBOW_ROOM, situation));
    let overtake =
        || is_overtaking(unit, target, world).then(|| chase::ahead_of(target, chase::LEAD_FRAMES));
    (aside.flatten())
        .or_else(|| chase::close_in(unit, target, attack))
        .or_else(overtake)
        .unwrap_or(Action::Attack(foe.id))
}

/// A bite stops the biter, so one from behind a running target comes too late. It is taken from alongside.
fn is_overtaking(unit: &Unit, target: &Enemy, world: &World) -> bool {
    let (velocity, behind) = (target.velocity, target.unit.position - unit.position);
    let pace = velocity.distance(Pixel::default());
    let is_faster = 5 * rules::speed(unit.kind, &world.holdings.upgrades) > 6 * 256 * pace;
    pace >= RUNNING && is_faster && behind.x * velocity.x + behind.y * velocity.y > ALONGSIDE * pace
}
