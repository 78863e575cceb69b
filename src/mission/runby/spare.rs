//! The zerglings that the army and the bases can do without.

use rsbwapi::{UnitType, UpgradeType};

use super::counterattack;
use super::errand::commit_distance;
use super::rehearsal::has_arrived;
use super::targets::Target;
use crate::combat::is_rooted;
use crate::grid::Pixel;
use crate::squad::Context;
use crate::squad::group::{self, Squad, Stance};
use crate::world::{Enemy, Layer, Role, RunbyKind, RunbyReport, Unit, World, rules};

/// A squad that has attacked static defence for no longer than this many frames can still run past it instead.
const SECOND_THOUGHTS: i32 = 48;
/// A fight against this many times less is won without the zerglings.
const WON: i32 = 2;
/// After a won fight, an army this many times stronger than all the enemy has wins more by staying together.
const MOPPING_UP: i32 = 4;
/// The enemy has lost a fight once its dead are worth this much.
const LOST_FIGHT: i32 = 200;
/// Without its zerglings, an army of this many percent of the enemy's wins its fights.
const OUTMATCHING: i32 = 120;
/// In pixels: soldiers this near a squad are fighting it, and zerglings this near the rest catch up on the way.
const ENGAGED: i32 = 480;
const STRAGGLING: i32 = 800;

/// Help comes for a base within seconds, so all go that can be spared. Empty when those are too few.
pub(super) fn pack_for<'a>(
    target: &Target,
    offered: &[&'a Unit],
    past: &[RunbyReport],
    context: &Context,
) -> Vec<&'a Unit> {
    let mut pack = largest_group(offered, past, context);
    let is_there = |it: &&Unit| has_arrived(it.position, target.base, context.world);
    if pack.len() < context.config.runby.min_size as usize
        || pack.iter().take(1).any(is_there)
        || (target.kind == RunbyKind::Direct && is_mopping_up(context))
    {
        return Vec::new();
    }
    if is_near(target, &pack, context) || counterattack::may_leave(&pack, past, context) {
        return pack;
    }
    // Slow zerglings are caught on the way.
    let fewest = target.fewest.filter(|_| is_fast(context.world));
    let mut sizes = (fewest.map_or(usize::MAX, |it| it as usize)..=pack.len()).rev();
    let size = sizes.find(|&size| !is_needed_at_home(&pack[..size], context));
    pack.truncate(size.unwrap_or(0));
    pack
}

/// Whether its blow would fall sooner than it could be home.
pub(super) fn is_near(target: &Target, pack: &[&Unit], context: &Context) -> bool {
    let (world, at) = (context.world, pack[0].position);
    let walk = world.ground_distance(at, target.base.mineral_line);
    walk.is_some_and(|it| it <= commit_distance(context))
        && at.distance(world.front_base().center) >= counterattack::AT_HOME
}

/// Of the zerglings that no fight needs, with those in the middle first.
fn largest_group<'a>(
    offered: &[&'a Unit],
    past: &[RunbyReport],
    context: &Context,
) -> Vec<&'a Unit> {
    let is_outmatched = is_outmatched(context);
    let is_free = |squad: &&&Squad| {
        let can_only_watch = || {
            squad.role == Role::Defence
                && counterattack::must_break_out(squad.center, past, context)
        };
        (squad.role == Role::Army || can_only_watch())
            && (is_outmatched || !is_in_a_close_fight(squad, context.world))
    };
    let free: Vec<&&Squad> = context.others.iter().filter(is_free).collect();
    let mut pack = offered.to_vec();
    pack.retain(|unit| {
        unit.kind == UnitType::Zerg_Zergling && free.iter().any(|it| it.members.contains(&unit.id))
    });
    let near = |at: Pixel| move |it: &&Unit| it.position.distance(at) < STRAGGLING;
    let company = |at: &Pixel| pack.iter().copied().filter(near(*at)).count();
    let thickest = pack.iter().map(|it| it.position).max_by_key(company);
    pack.retain(near(thickest.unwrap_or_default()));
    let center = group::center(pack.iter().copied()).unwrap_or_default();
    pack.sort_by_key(|it| it.position.distance(center));
    let config = &context.config.runby;
    pack.truncate(config.max_size.max(config.min_size) as usize);
    pack
}

pub(super) fn is_fast(world: &World) -> bool {
    world.holdings.upgrades.has(UpgradeType::Metabolic_Boost)
}

/// The value of our soldiers, zerglings apart.
pub(super) fn rest_of_the_army(world: &World) -> i32 {
    let soldiers = world.own.iter().filter(|it| rules::is_soldier(it.kind));
    rules::total_value(soldiers.filter(|it| it.kind != UnitType::Zerg_Zergling))
}

/// Whether our army beats the enemy's without the zerglings.
pub(super) fn is_outmatched(context: &Context) -> bool {
    100 * rest_of_the_army(context.world) > OUTMATCHING * context.intel.army()
}

/// Whether the soldiers and sunkens that would stay are worth less than the walkers that are marching on us, or that could
/// get there before the pack is back.
pub(super) fn is_needed_at_home(pack: &[&Unit], context: &Context) -> bool {
    let (world, intel) = (context.world, context.intel);
    let coming: i32 = (intel.groups.iter())
        .filter(|it| it.layer == Layer::Ground && it.is_menacing(world))
        .map(|it| it.value)
        .sum();
    let zerglings = intel.count(UnitType::Zerg_Zergling) * rules::value(UnitType::Zerg_Zergling);
    let defenders = (world.own.iter())
        .filter(|unit| rules::is_soldier(unit.kind) || unit.kind == UnitType::Zerg_Sunken_Colony);
    rules::total_value(defenders) - rules::total_value(pack.iter().copied()) < coming.max(zerglings)
}

fn is_in_a_close_fight(squad: &Squad, world: &World) -> bool {
    let is_mobile = |enemy: &&Enemy| rules::is_soldier(enemy.unit.kind) && !is_rooted(&enemy.unit);
    let has_soldiers_near = || {
        (world.enemies.visible().filter(is_mobile))
            .any(|enemy| enemy.unit.position.distance(squad.center) < ENGAGED)
    };
    let fight = squad.contact.filter(|_| squad.stance == Stance::Engaging);
    fight.is_some_and(|it| WON * it.forecast.enemy_value >= it.forecast.own_value)
        && (world.frame - squad.stance_since > SECOND_THOUGHTS || has_soldiers_near())
}

fn is_mopping_up(context: &Context) -> bool {
    let (world, intel) = (context.world, context.intel);
    rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)))
        > MOPPING_UP * (intel.seen_army + intel.static_defence)
        && world.enemy_losses >= LOST_FIGHT
        && !is_outmatched(context)
}
