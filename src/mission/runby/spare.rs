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
/// A pack may be this many percent of the army when it has a promising target, and when it has none.
const SHARE_WITH_TARGET: i32 = 50;
const SHARE_WITHOUT: i32 = 30;
/// Soldiers this many pixels from a squad are fighting it.
const ENGAGED: i32 = 480;

/// Whether the pack may leave its squad to wait for this prospect, or for a better one.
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
    let is_fast = world.holdings.upgrades.has(UpgradeType::Metabolic_Boost);
    let is_waiting =
        squad.stance == Stance::Retreating || matches!(squad.objective, Objective::Guard(_));
    let is_unopposed =
        context.intel.army() <= army - value && world.enemies.race() != Some(Race::Zerg);
    let is_idle = if prospect.is_promising() {
        // An army that marched on would only spend them on the static defence.
        let has_better_use = prospect.rehearsal.toll > 0 || (is_fast && is_waiting);
        (is_fast && (share < SHARE_WITH_TARGET || is_unopposed))
            || (has_better_use && prospect.pays())
    } else {
        is_fast
            && share < SHARE_WITHOUT
            && army - value >= context.intel.army() - context.intel.air_army
    };
    is_idle && !is_needed_at_home(pack, context)
}

/// Counts the walkers that are marching on us, and those that could get there before the pack is back.
pub(super) fn is_needed_at_home(pack: &[&Unit], context: &Context) -> bool {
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
    coming.max(zerglings) > rules::total_value(defenders) - rules::total_value(pack.iter().copied())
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
