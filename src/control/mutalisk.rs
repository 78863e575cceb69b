//! How a mutalisk fights: in at full speed, one shot, and out again with the rest of its stack.

use rsbwapi::{Order, UnitType};

use super::{Situation, chase};
use crate::grid::Pixel;
use crate::threat::{Sources, ThreatMap};
use crate::world::rules::{self, Attack};
use crate::world::{Action, Enemy, Layer, Unit, World};

/// Frames that it takes to swing round at speed.
const TURN_FRAMES: i32 = 8;
/// A flyer brakes as it nears the end of a move, so it is sent to within this many pixels of its target.
const CLOSE_PASS: i32 = 40;
/// Between two shots it flies out and back, which pays if no more than this many percent of the fire reach this many
/// pixels further out. It gets only half as far, but the threat map counts each weapon as longer by the rest.
const HIT_AND_RUN: i32 = 96;
const FIRE_LEFT: i32 = 50;
/// The way out is judged this many pixels away, and flown towards a point that many away.
const LOOK_OUT: i32 = 128;
const WAY_OUT: i32 = 320;
#[rustfmt::skip]
const BEARINGS: [(i32, i32); 12] = [
    (8, 0), (7, 4), (4, 7), (0, 8), (-4, 7), (-7, 4), (-8, 0), (-7, -4), (-4, -7), (0, -8), (4, -7), (7, -4),
];

pub(super) fn fight(unit: &Unit, target: &Enemy, attack: &Attack, situation: Situation) -> Action {
    let (foe, world) = (&target.unit, situation.world);
    // Against flyers that shoot back, turning away only loses shots.
    if foe.layer() == Layer::Air
        && foe.kind != UnitType::Zerg_Scourge
        && chase::reply_range(unit, foe, world).is_some()
    {
        return Action::Attack(foe.id);
    }
    let short = chase::gap_on_landing(unit, target, world) - attack.max_range;
    let is_leaving = (unit.position + world.velocity(unit)).distance(foe.position)
        > unit.position.distance(foe.position);
    let approach = 256 * short.max(0) / rules::speed(unit.kind, &world.holdings.upgrades)
        + TURN_FRAMES * i32::from(is_leaving);
    // The shot will be off before another order lands.
    let is_firing = unit.order == Order::AttackUnit
        && unit.order_target == Some(foe.id)
        && unit.cooldown <= 1
        && !is_leaving
        && unit.gap(foe) <= attack.max_range;
    let is_reloading = is_firing || unit.cooldown > world.setup.latency + approach;
    if is_reloading && is_worth_running(unit, foe, attack, situation) {
        Action::Move(situation.rear)
    } else if short > 0 {
        // An attack order would make it brake, and it is slow to get going again.
        let ahead = foe.position.after(target.velocity, chase::LEAD_FRAMES);
        Action::Move(ahead.toward(unit.position, CLOSE_PASS))
    } else {
        Action::Attack(foe.id)
    }
}

fn is_worth_running(unit: &Unit, foe: &Unit, attack: &Attack, situation: Situation) -> bool {
    let firing_place = foe
        .position
        .toward(unit.position, attack.max_range + foe.kind.width() / 2);
    let turning_place = firing_place.toward(situation.rear, HIT_AND_RUN);
    let [there, back] = [firing_place, turning_place].map(|at| situation.fire_on(Layer::Air, at));
    foe.kind == UnitType::Zerg_Scourge || 100 * back < FIRE_LEFT * there
}

/// Where a flock at `center` gets out of the fire soonest. They all fly to this one point, which keeps them stacked.
pub fn way_out(center: Pixel, enemy: Pixel, threats: &ThreatMap, world: &World) -> Pixel {
    let toward = |(x, y), length| center.toward(center.offset(64 * x, 64 * y), length);
    let cost = |&bearing: &(i32, i32)| {
        let at = world.map().clamp(toward(bearing, LOOK_OUT));
        threats.damage(Layer::Air, Sources::Both, at.walk()) - at.distance(enemy)
    };
    BEARINGS
        .into_iter()
        .min_by_key(cost)
        .map_or(center, |it| toward(it, WAY_OUT))
}
