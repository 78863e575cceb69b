//! What the members of a squad do when it gives way.

use super::contact;
use super::group::Squad;

use rsbwapi::UnitType;

use super::Field;
use crate::threat::Sources;
use crate::world::{Action, Enemy, Flags, Layer, Unit, World, rules};

/// A unit this many pixels from its refuge has nowhere left to go.
const CORNERED: i32 = 112;

/// An enemy that can hit the squad, and from how far.
pub(super) type Danger<'a> = (&'a Enemy, i32);

pub(super) fn dangers(
    layer: Layer,
    is_near: impl Fn(&Enemy) -> bool,
    world: &World,
) -> Vec<Danger<'_>> {
    let is_fresh =
        |enemy: &Enemy| contact::is_rooted(&enemy.unit) || world.frame - enemy.last_seen < 96;
    let near = world
        .enemies
        .located()
        .filter(|enemy| is_near(enemy) && is_fresh(enemy));
    near.filter_map(|enemy| Some((enemy, contact::reach(enemy, layer, world)?)))
        .collect()
}

/// `None` when the unit is far enough from every danger.
pub(super) fn withdraw(
    unit: &Unit,
    squad: &Squad,
    dangers: &[Danger],
    field: &Field,
) -> Option<Action> {
    let is_close = |(enemy, range): &Danger| {
        let margin = match (unit.layer(), enemy.unit.layer()) {
            _ if contact::is_rooted(&enemy.unit) => 56,
            // Nothing on the ground keeps up with a flyer.
            (Layer::Air, Layer::Ground) => 96,
            _ => 176,
        };
        let reach = range + margin;
        unit.position.distance(enemy.unit.position) <= reach + 96 && unit.gap(&enemy.unit) <= reach
    };
    let (nearest, _) = dangers.iter().find(|danger| is_close(danger))?;
    Some(if contact::is_hidden(unit, field) {
        // It fires by itself, and is safer where it lies.
        Action::Burrow
    } else if let Some(pursuer) = pursuer_to_fight(unit, squad, dangers, field.world) {
        Action::Attack(pursuer.id)
    } else if squad.layer == Layer::Air
        && nearest.unit.layer() == Layer::Ground
        && is_under_fire(unit, field)
    {
        Action::Move(field.influence.flee(unit.position, Layer::Air))
    } else if squad.layer == Layer::Air && nearest.unit.layer() == Layer::Ground {
        Action::Move(unit.position.toward(nearest.unit.position, -128))
    } else {
        Action::Move(squad.refuge)
    })
}

pub(super) fn is_under_fire(unit: &Unit, field: &Field) -> bool {
    field
        .threats
        .damage(unit.layer(), Sources::Both, unit.position.walk())
        > 0
}

/// A unit that cannot get away fires at what has caught it. One with a gun runs on while it reloads.
fn pursuer_to_fight<'a>(
    unit: &Unit,
    squad: &Squad,
    dangers: &[Danger<'a>],
    world: &World,
) -> Option<&'a Unit> {
    let upgrades = &world.holdings.upgrades;
    let is_cornered = unit.position.distance(squad.refuge) < CORNERED;
    let is_reloading = unit.cooldown > world.setup.latency + 2;
    let is_melee = unit.kind.ground_weapon().max_range() <= 32;
    if unit.kind == UnitType::Zerg_Lurker || (!is_cornered && (is_reloading || is_melee)) {
        return None;
    }
    let speed = rules::speed(unit.kind, upgrades);
    let caught = dangers.iter().filter_map(|&(enemy, their_range)| {
        let foe = &enemy.unit;
        let range = rules::attack(unit.kind, foe.layer(), upgrades)?.max_range;
        let gap = unit.gap(foe);

        let keeps_up = 10 * rules::speed(foe.kind, world.upgrades_of(foe)) >= 9 * speed
            && gap <= their_range + 64;
        let is_worth_turning = if is_cornered {
            gap <= range.max(their_range) + 16
        } else {
            keeps_up && gap <= range
        };
        (enemy.visible && foe.is(Flags::DETECTED) && is_worth_turning).then_some((
            gap > range,
            foe.health(),
            foe,
        ))
    });

    caught
        .min_by_key(|&(is_far, health, _)| (is_far, health))
        .map(|(.., foe)| foe)
}
