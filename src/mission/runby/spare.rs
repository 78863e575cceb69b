//! Whether the army and the bases can do without a pack.

use rsbwapi::{Race, UnitType, UpgradeType};

use super::prospect::Prospect;
use crate::combat::is_rooted;
use crate::squad::Context;
use crate::squad::group::{Objective, Squad, Stance};
use crate::world::{Enemy, Layer, Unit, World, rules};

/// A squad that has attacked static defence for no longer than this many frames can still run past it instead.
const SECOND_THOUGHTS: i32 = 48;
/// After a won fight, an army this many times stronger than all the enemy has wins more by staying together.
const MOPPING_UP: i32 = 4;
/// The enemy has lost a fight once its dead are worth this much.
const LOST_FIGHT: i32 = 200;
/// A pack may be this many percent of the army, and this many of one that can attack.
const SHARE: i32 = 50;
const UNMISSED: i32 = 6;
/// Without its zerglings, an army of this many percent of the enemy's wins its fights.
const OUTMATCHING: i32 = 120;
/// Soldiers this many pixels from a squad are fighting it.
const ENGAGED: i32 = 480;

/// Whether the pack may leave its squad to wait for this prospect.
pub(super) fn can_spare(
    squad: &Squad,
    pack: &[&Unit],
    prospect: &Prospect,
    context: &Context,
) -> bool {
    let world = context.world;
    let army = rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)));
    let value = rules::total_value(pack.iter().copied());
    let share = 100 * value / army.max(1);
    // Slow zerglings get caught.
    let is_fast = is_fast(world);
    let is_waiting =
        squad.stance == Stance::Retreating || matches!(squad.objective, Objective::Guard(_));
    let is_unopposed =
        context.intel.army() <= army - value && world.enemies.race() != Some(Race::Zerg);
    // An army that marched on would only spend them on the static defence.
    let has_better_use = prospect.rehearsal.toll > 0 || (is_fast && is_waiting);
    let is_idle =
        (is_fast && (share < SHARE || is_unopposed)) || (has_better_use && prospect.pays());
    prospect.is_promising()
        && is_idle
        && !is_needed_for_the_attack(value, context)
        && !is_needed_at_home(pack, context)
}

pub(in crate::mission) fn is_fast(world: &World) -> bool {
    world.holdings.upgrades.has(UpgradeType::Metabolic_Boost)
}

/// The value of our soldiers, zerglings apart.
pub(in crate::mission) fn rest_of_the_army(world: &World) -> i32 {
    let soldiers = world.own.iter().filter(|it| rules::is_soldier(it.kind));
    rules::total_value(soldiers.filter(|it| it.kind != UnitType::Zerg_Zergling))
}

/// Whether our army beats the enemy's without the zerglings.
pub(in crate::mission) fn is_outmatched(context: &Context) -> bool {
    100 * rest_of_the_army(context.world) > OUTMATCHING * context.intel.army()
}

/// Whether the army can attack, and would miss a pack of this value. One that waited would only put the attack off. A pack
/// that is most of the army is the attack.
pub(super) fn is_needed_for_the_attack(pack: i32, context: &Context) -> bool {
    let own = context.world.own.iter();
    let army = rules::total_value(own.filter(|it| rules::is_soldier(it.kind)));
    100 * army >= context.config.army.attack_percent * context.intel.army()
        && (UNMISSED * army..SHARE * army).contains(&(100 * pack))
}

pub(in crate::mission) fn is_needed_at_home(pack: &[&Unit], context: &Context) -> bool {
    held_percent(pack, context) < 100
}

/// The soldiers and sunkens that would stay, in percent of the walkers that are marching on us, or that could get there
/// before the pack is back.
fn held_percent(pack: &[&Unit], context: &Context) -> i32 {
    let (world, intel) = (context.world, context.intel);
    let coming: i32 = intel
        .groups
        .iter()
        .filter(|it| it.layer == Layer::Ground && it.is_menacing(world))
        .map(|it| it.value)
        .sum();
    let zerglings = intel.count(UnitType::Zerg_Zergling) * rules::value(UnitType::Zerg_Zergling);
    let defenders = (world.own.iter())
        .filter(|unit| rules::is_soldier(unit.kind) || unit.kind == UnitType::Zerg_Sunken_Colony);
    let staying = rules::total_value(defenders) - rules::total_value(pack.iter().copied());
    (100 * staying)
        .checked_div(coming.max(zerglings))
        .unwrap_or(i32::MAX)
}

pub(super) fn is_in_a_fight(squad: &Squad, world: &World) -> bool {
    let is_mobile = |enemy: &&Enemy| rules::is_soldier(enemy.unit.kind) && !is_rooted(&enemy.unit);
    let has_soldiers_near = || {
        (world.enemies.visible().filter(is_mobile))
            .any(|enemy| enemy.unit.position.distance(squad.center) < ENGAGED)
    };
    squad.stance == Stance::Engaging
        && (world.frame - squad.stance_since > SECOND_THOUGHTS || has_soldiers_near())
}

pub(super) fn is_mopping_up(context: &Context) -> bool {
    let (world, theirs) = (
        context.world,
        context.intel.seen_army + context.intel.static_defence,
    );
    rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)))
        > MOPPING_UP * theirs
        && world.enemy_losses >= LOST_FIGHT
}
