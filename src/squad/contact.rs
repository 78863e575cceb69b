//! Finds the fight that a squad is about to be in, and how it would go.

use rsbwapi::{Order, UnitType};

use super::Context;
use super::group::{Contact, Squad, Stance};
use crate::combat::{Simulation, is_in_walking_reach, is_rooted, reach};
use crate::grid::Pixel;
use crate::threat::Sources;
use crate::world::{Enemy, Flags, Layer, Unit, World, rules};

/// An enemy whose weapon falls short of us by more pixels than this is not yet a concern.
const CONTACT_MARGIN: i32 = 288;
/// Soldiers this many pixels from a fight can join it in time.
pub(super) const JOIN_RADIUS: i32 = 520;
/// Ours must be nearer, since they are slower to hear of it.
pub(super) const OWN_JOIN_RADIUS: i32 = 420;
/// So can those this many pixels off that are already on their way.
const MARCHING_RADIUS: i32 = 800;
/// A retreat is forecast over this many pixels and frames.
const FLIGHT: i32 = 960;
const FLIGHT_FRAMES: i32 = 168;
/// No more units than this are simulated on either side.
const MOST_A_SIDE: usize = 64;
/// The nearest threat is looked for among this many.
const MOST_WEIGHED: usize = 16;
/// What cannot move joins a fight that is this many pixels outside its range.
const FIGHT_DRIFT: i32 = 96;
/// No weapon reaches further, in pixels.
const LONGEST_RANGE: i32 = 480;
/// A squad with this many pixels of its route to go is passing by, and so many from static fire is in its way.
const PASSING: i32 = 128;
const GRAZING: i32 = 8;
/// Across a cliff, an enemy that falls this many pixels short is no concern.
const CLIFF_MARGIN: i32 = 48;
/// A soldier that has left the spot where it was seen is taken to be near it for this many frames.
const LINGER_FRAMES: i32 = 480;
/// Beside soldiers of this value that are still there, it is the rest of their army, and is for this many.
const FRONT_RANK: i32 = 400;
const BEHIND_THE_FRONT: i32 = 2400;

/// Whether one of our units is burrowed where no known detector reaches.
pub(super) fn is_hidden(unit: &Unit, context: &Context) -> bool {
    unit.is(Flags::BURROWED)
        && !context
            .threats
            .is_detected(Sources::Both, unit.position.walk())
}

pub(super) fn find(
    squad: &Squad,
    all: &[Squad],
    context: &Context,
    simulation: &mut Simulation,
) -> Option<Contact> {
    let (world, frames) = (context.world, context.config.army.forecast_frames);
    let (enemy, vanguard) = nearest_pair(squad, world)?;
    let at = enemy.unit.position;
    let ours = friends(squad, all, (&enemy.unit, vanguard), context);
    // With nobody fit to fight, an empty field would pass for a victory.
    ours.iter().find(|unit| !unit.kind.is_building())?;
    let theirs = foes(at, &ours, world);
    // A battle goes much as a sample of it does, at a fraction of the cost.
    let share = ours.len().max(theirs.len()).div_ceil(MOST_A_SIDE);
    simulation.clear();
    let is_unwatched = !context.threats.is_detected(Sources::Both, at.walk());
    for unit in ours.iter().step_by(share) {
        let fighter = simulation.add(unit, world);
        if is_unwatched && !context.intel.can_detect_anywhere() {
            fighter.go_undetected();
        }
    }
    for unit in theirs.iter().step_by(share) {
        simulation.add(unit, world);
    }
    let refuge = squad.refuge.filter(|it| it.distance(squad.center) < FLIGHT);
    let refuge = refuge.unwrap_or(squad.center.toward(at, -FLIGHT));
    Some(Contact {
        enemy: at,
        vanguard,
        forecast: simulation.fight(frames, world),
        cost_of_leaving: simulation.leave(refuge, FLIGHT_FRAMES, world).own_loss,
        is_elusive: enemy.eludes(vanguard),
    })
}

/// Those of ours that would be in the fight, colonies included.
fn friends(
    squad: &Squad,
    all: &[Squad],
    (enemy, vanguard): (&Unit, Pixel),
    context: &Context,
) -> Vec<Unit> {
    let world = context.world;
    // Flyers raid on their own, so they count only on ground squads that are already fighting.
    let allies = (all.iter().chain(context.others.iter().copied())).filter(|other| {
        other.layer == squad.layer
            || other.stance == Stance::Engaging
            || squad.layer == Layer::Ground
    });
    let is_air_fight = enemy.layer() == Layer::Air;
    let soldiers = allies.flat_map(|ally| {
        // A squad that has joined in brings all of its own, however far back they are.
        let radius = if ally.id == squad.id && ally.stance == Stance::Engaging {
            MARCHING_RADIUS
        } else {
            OWN_JOIN_RADIUS
        };
        ally.units(world).filter(move |unit| {
            let at = unit.position;
            at.distance(vanguard).min(at.distance(enemy.position)) <= radius
                && (is_air_fight || !ally.spares(unit))
        })
    });
    // The enemy need not walk up to our colonies, so only those that reach it now count.
    let colonies = world.own.iter().filter(|it| {
        let attack = || rules::attack(it.kind, enemy.layer(), &world.holdings.upgrades);
        it.position.distance(enemy.position) <= LONGEST_RANGE
            && it.kind.is_building()
            && it.is_completed()
            && attack().is_some_and(|attack| it.gap(enemy) <= attack.max_range)
    });
    let mut friends: Vec<Unit> = soldiers.chain(colonies).copied().collect();
    // A unit that has just changed missions is still listed in its old squad.
    friends.sort_by_key(|unit| unit.id);
    friends.dedup_by_key(|unit| unit.id);
    for unit in &mut friends {
        unit.flags.set(Flags::DETECTED, !is_hidden(unit, context));
    }
    friends
}

/// Those of the enemy's that would be in a fight at a place, reinforcements on their way included.
fn foes(at: Pixel, ours: &[Unit], world: &World) -> Vec<Unit> {
    let layers = [Layer::Ground, Layer::Air]
        .map(|it| ours.iter().any(|unit| unit.layer() == it).then_some(it));
    let there = world.enemies.near(at, JOIN_RADIUS).map(|it| &it.unit);
    let memory = if rules::total_value(there.filter(|it| rules::is_soldier(it.kind))) >= FRONT_RANK
    {
        BEHIND_THE_FRONT
    } else {
        LINGER_FRAMES
    };
    let joins = |enemy: &&Enemy| {
        let (unit, distance) = (&enemy.unit, enemy.unit.position.distance(at));
        let is_coming = (unit.position + enemy.velocity).distance(at) < distance && enemy.located;
        if distance
            > if is_coming {
                MARCHING_RADIUS
            } else {
                JOIN_RADIUS
            }
            || (!enemy.located && world.frame - enemy.last_seen > memory)
        {
            return false;
        }
        match layers
            .iter()
            .flatten()
            .filter_map(|&it| reach(enemy, it, world))
            .max()
        {
            Some(range) if is_rooted(unit) => distance <= range + FIGHT_DRIFT,
            Some(_) => true,
            None => is_support(unit),
        }
    };
    world
        .enemies
        .all()
        .iter()
        .filter(joins)
        .map(as_it_will_be)
        .collect()
}

/// Whether it counts in a fight without firing a shot.
fn is_support(unit: &Unit) -> bool {
    use UnitType as U;
    matches!(
        unit.kind,
        U::Terran_Medic | U::Protoss_High_Templar | U::Terran_Science_Vessel
    ) || unit.order == Order::Repair
}

/// A building that was unfinished when last seen will have its full health.
fn as_it_will_be(enemy: &Enemy) -> Unit {
    let unit = enemy.unit;
    if unit.is_completed() {
        unit
    } else {
        Unit {
            player: unit.player,
            ..Unit::new(unit.id, unit.kind, unit.side, unit.position)
        }
    }
}

fn nearest_pair<'a>(squad: &Squad, world: &'a World) -> Option<(&'a Enemy, Pixel)> {
    let members: Vec<&Unit> = squad.units(world).collect();
    let spread = members
        .iter()
        .map(|unit| unit.position.distance(squad.center))
        .max()?;
    let horizon = spread + CONTACT_MARGIN + LONGEST_RANGE;
    let is_passing =
        (squad.course.bearing(squad.center, 0)).is_some_and(|bearing| bearing.remaining > PASSING);
    let armed = world
        .enemies
        .near(squad.center, horizon)
        .filter_map(|enemy| {
            let range = reach(enemy, squad.layer, world)?;
            let short = enemy.unit.position.distance(squad.center) - range;
            (short <= spread + CONTACT_MARGIN + FIGHT_DRIFT).then_some((short, enemy, range))
        });
    let mut armed: Vec<_> = armed.collect();
    armed.sort_by_key(|&(short, enemy, _)| (short, enemy.unit.id));
    let pairs = armed.into_iter().filter_map(|(_, enemy, range)| {
        let at = enemy.unit.position;
        let member = members
            .iter()
            .min_by_key(|unit| unit.position.distance(at))?;
        let margin = enemy.unit.firing_gap(member) - range;
        let limit = match (is_rooted(&enemy.unit), squad.layer) {
            // A flyer's route goes round static defence, so it matters only once it is in the way.
            (true, Layer::Air) if squad.stance != Stance::Engaging && is_passing => GRAZING,
            (true, _) => CONTACT_MARGIN / 2,
            (false, _) => CONTACT_MARGIN,
        };
        // Out of range and behind a cliff, neither side can start anything.
        let is_cut_off = || {
            margin > CLIFF_MARGIN
                && squad.layer == Layer::Ground
                && enemy.unit.layer() == Layer::Ground
                && !is_in_walking_reach(member.position, at, world)
        };
        (margin <= limit && !is_cut_off()).then_some((margin, enemy, member.position))
    });
    pairs
        .take(MOST_WEIGHED)
        .min_by_key(|(margin, ..)| *margin)
        .map(|(_, enemy, member)| (enemy, member))
}
