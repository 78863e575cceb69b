//! How a zergling fights, and with it everything else that must stand at its target's side.

use super::{Situation, chase, fan};
use crate::grid::Pixel;
use crate::world::rules::{self, Attack};
use crate::world::{Action, Enemy, Unit, World};

/// A unit this few pixels behind a running target can bite it.
const ALONGSIDE: i32 = 22;
/// A target that moves this many pixels a frame is running.
const RUNNING: i32 = 3;
/// Those that come after this many go round to the target's far side, from within so many pixels and so far past it.
const AT_THE_FRONT: i32 = 2;
const SURROUNDING: i32 = 128;
const PAST: i32 = 40;
/// It fans out between these distances from its target, and keeps so many pixels from those ahead.
const FAN_FROM: i32 = 72;
const FAN_TO: i32 = 320;
const ELBOW_ROOM: i32 = 28;

pub(super) fn fight(
    unit: &Unit,
    target: &Enemy,
    attack: &Attack,
    attackers: i32,
    situation: Situation,
) -> Action {
    let (foe, world) = (&target.unit, situation.world);
    let is_arriving = (FAN_FROM..FAN_TO).contains(&unit.gap(foe));
    let aside = || is_arriving.then(|| fan::out(unit, foe, ELBOW_ROOM, situation))?;
    let overtake =
        || is_overtaking(unit, target, world).then(|| chase::ahead_of(target, chase::LEAD_FRAMES));
    // On the way round what bites back, it would only be bitten.
    let has_gun =
        chase::reply_range(unit, foe, world).is_none_or(|it| it > crate::combat::MELEE_RANGE);
    let flank =
        || far_side(unit, foe, attack, world).filter(|_| attackers > AT_THE_FRONT && has_gun);
    (aside()
        .or_else(flank)
        .or_else(|| chase::close_in(unit, target, attack))
        .or_else(overtake))
    .unwrap_or(Action::Attack(target.unit.id))
}

fn far_side(unit: &Unit, foe: &Unit, attack: &Attack, world: &World) -> Option<Action> {
    let to = foe
        .position
        .toward(unit.position, -PAST - foe.kind.width() / 2);
    let is_closing = (2 * attack.max_range..SURROUNDING).contains(&unit.gap(foe));
    (is_closing && !foe.kind.is_building() && world.footing.is_open(to.tile()))
        .then_some(Action::Move(to))
}

/// A bite stops the biter, so one from behind a running target comes too late. It is taken from alongside.
fn is_overtaking(unit: &Unit, target: &Enemy, world: &World) -> bool {
    let (velocity, behind) = (target.velocity, target.unit.position - unit.position);
    let pace = velocity.distance(Pixel::default());
    let is_faster = 5 * rules::speed(unit.kind, &world.holdings.upgrades) > 6 * 256 * pace;
    pace >= RUNNING && is_faster && behind.x * velocity.x + behind.y * velocity.y > ALONGSIDE * pace
}
