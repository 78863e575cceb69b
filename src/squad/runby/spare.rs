//! Whether the army and the bases can do without a pack.

use rsbwapi::{Race, UnitType, UpgradeType};

use super::prospect::Prospect;
use crate::squad::Field;
use crate::squad::contact::is_rooted;
use crate::squad::group::{Objective, Squad, Stance};
use crate::world::{Enemy, Unit, World, rules};

/// Enemies that were this many pixels from our front base, this many frames ago, are at its door.
const DOORSTEP: i32 = 1000;
const LATELY: i32 = 240;
/// A squad that has attacked static defence for no longer than this many frames can still run past it instead.
const SECOND_THOUGHTS: i32 = 48;
/// After a won fight, an army this many times stronger than all the enemy has wins more by staying together.
const MOPPING_UP: i32 = 4;
/// The enemy has lost a fight once its dead are worth this much.
const LOST_FIGHT: i32 = 200;

/// Whether the pack may leave its squad to wait for this prospect, or for a better one.
pub(super) fn can_spare(squad: &Squad, pack: &[&Unit], prospect: &Prospect, field: &Field) -> bool {
    let world = field.world;
    let army = rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)));
    let value = rules::total_value(pack.iter().copied());
    let share = 100 * value / army.max(1);
    // Slow zerglings get caught.
    let is_fast = world.holdings.upgrades.has(UpgradeType::Metabolic_Boost);
    let is_waiting =
        squad.stance == Stance::Yielding || matches!(squad.objective, Objective::Guard(_));
    let is_unopposed = field.enemy_army <= army - value && world.enemies.race() != Some(Race::Zerg);
    let is_idle = if prospect.is_promising() {
        // An army that marched on would only spend them on the static defence.
        let has_better_use = prospect.forecast.toll > 0 || (is_fast && is_waiting);
        (is_fast && (share < 50 || is_unopposed)) || (has_better_use && prospect.pays(field))
    } else {
        is_fast && share < 30
    };
    is_idle && !is_needed_at_home(pack, world)
}

/// Counts the enemies at our door, and those that could get there before the pack is back.
pub(super) fn is_needed_at_home(pack: &[&Unit], world: &World) -> bool {
    let front = world.front_base().center;
    let dangers = world.enemies.all().iter().filter(|enemy| {
        let unit = &enemy.unit;
        let is_at_door =
            world.frame - enemy.last_seen < LATELY && unit.position.distance(front) < DOORSTEP;
        rules::is_soldier(unit.kind) && (is_at_door || unit.kind == UnitType::Zerg_Zergling)
    });
    let defenders = (world.own.iter())
        .filter(|unit| rules::is_soldier(unit.kind) || unit.kind == UnitType::Zerg_Sunken_Colony);
    rules::total_value(dangers.map(|enemy| &enemy.unit))
        > rules::total_value(defenders) - rules::total_value(pack.iter().copied())
}

pub(super) fn is_in_a_fight(squad: &Squad, world: &World) -> bool {
    let is_mobile = |enemy: &&Enemy| rules::is_soldier(enemy.unit.kind) && !is_rooted(&enemy.unit);
    let has_soldiers_near = || {
        (world.enemies.visible().filter(is_mobile))
            .any(|enemy| enemy.unit.position.distance(squad.center) < 480)
    };
    squad.stance == Stance::Engaging
        && (world.frame - squad.stance_since > SECOND_THOUGHTS || has_soldiers_near())
}

pub(super) fn is_mopping_up(world: &World) -> bool {
    let is_armed = |unit: &&Unit| {
        let is_static_defence = unit.kind.is_building()
            && rules::attack(unit.kind, rules::Layer::Ground, world.upgrades_of(unit)).is_some();
        is_static_defence || rules::is_soldier(unit.kind)
    };
    let theirs = rules::total_value(
        world
            .enemies
            .all()
            .iter()
            .map(|enemy| &enemy.unit)
            .filter(is_armed),
    );
    rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)))
        > MOPPING_UP * theirs
        && world.enemy_losses >= LOST_FIGHT
}
