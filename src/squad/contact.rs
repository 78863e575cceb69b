//! Finds the fight that a squad is about to be in, and how it would go.

use rsbwapi::UnitType;

use super::Field;
use super::group::{Objective, Squad, Stance};
use crate::combat::{Forecast, Simulation};
use crate::grid::Pixel;
use crate::threat::Sources;
use crate::world::{Enemy, Flags, Layer, Unit, World, rules};

/// An enemy whose weapon falls short of us by more pixels than this is not yet a concern.
const CONTACT_MARGIN: i32 = 288;
/// Soldiers this many pixels from a fight can join it in time.
const JOIN_RADIUS: i32 = 520;
/// A soldier that has left the spot where it was seen is taken to be near it for this many frames.
const LINGER_FRAMES: i32 = 480;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The enemy that is nearest to hitting us.
    pub enemy: Pixel,
    /// The member it is nearest to hitting.
    pub vanguard: Pixel,
    pub forecast: Forecast,
    /// That enemy cannot be caught.
    pub is_elusive: bool,
}

/// How far an enemy can hit things on `layer`; `None` if it cannot, or is in no state to.
pub(super) fn reach(enemy: &Enemy, layer: Layer, world: &World) -> Option<i32> {
    let unit = &enemy.unit;
    let is_busy_mining = unit.kind.is_worker() && world.frame - enemy.last_attacked > 48;
    let is_ammunition = matches!(
        unit.kind,
        UnitType::Protoss_Scarab
            | UnitType::Protoss_Interceptor
            | UnitType::Terran_Vulture_Spider_Mine
    );
    let is_active =
        unit.is(Flags::POWERED) && !unit.is(Flags::DISABLED) && enemy.ready_at - world.frame < 72;
    if is_busy_mining || is_ammunition || !is_active {
        return None;
    }
    rules::attack(unit.kind, layer, world.upgrades_of(unit)).map(|attack| attack.max_range)
}

pub(super) fn is_rooted(unit: &Unit) -> bool {
    unit.kind.is_building()
        || unit.kind == UnitType::Terran_Siege_Tank_Siege_Mode
        || unit.is(Flags::BURROWED)
}

/// Whether one of our units is burrowed where no known detector reaches.
pub(super) fn is_hidden(unit: &Unit, field: &Field) -> bool {
    unit.is(Flags::BURROWED)
        && !field
            .threats
            .is_detected(Sources::Both, unit.position.walk())
}

pub(super) fn find(
    squad: &Squad,
    all: &[Squad],
    field: &Field,
    simulation: &mut Simulation,
) -> Option<Contact> {
    let world = field.world;
    let (enemy, vanguard) = nearest_pair(squad, world)?;
    simulation.clear();

    let mut layers = [false; 2];
    // Flyers raid on their own, so they count only on ground squads that are already fighting.
    let allies = all.iter().filter(|other| {
        other.layer == squad.layer
            || other.stance == Stance::Engaging
            || squad.layer == Layer::Ground
    });
    let is_air_fight = enemy.unit.layer() == Layer::Air;
    let fighters = allies.flat_map(|ally| {
        ally.units(world)
            .filter(move |unit| is_air_fight || !ally.spares(unit))
    });
    for unit in fighters {
        if unit
            .position
            .distance(vanguard)
            .min(unit.position.distance(enemy.unit.position))
            <= JOIN_RADIUS - 100
        {
            layers[unit.layer() as usize] = true;
            let mut unit = *unit;
            unit.flags.set(Flags::DETECTED, !is_hidden(&unit, field));
            simulation.add(&unit, world);
        }
    }
    // The enemy need not walk up to our colonies, so only those that reach it now count.
    let covers = |colony: &&Unit| {
        let attack = rules::attack(colony.kind, enemy.unit.layer(), &world.holdings.upgrades);
        attack.is_some_and(|attack| colony.gap(&enemy.unit) <= attack.max_range)
    };
    for colony in world
        .own
        .iter()
        .filter(|unit| unit.kind.is_building() && unit.is_completed())
        .filter(covers)
    {
        simulation.add(colony, world);
    }

    for other in world.enemies.all() {
        let distance = other.unit.position.distance(enemy.unit.position);
        if distance > JOIN_RADIUS
            || (!other.located && world.frame - other.last_seen > LINGER_FRAMES)
        {
            continue;
        }
        let ours = [Layer::Ground, Layer::Air]
            .into_iter()
            .filter(|&layer| layers[layer as usize]);
        let joins = match ours.filter_map(|layer| reach(other, layer, world)).max() {
            Some(range) if is_rooted(&other.unit) => distance <= range + 96,
            Some(_) => true,
            None => other.unit.kind == UnitType::Terran_Medic,
        };
        if joins {
            simulation.add(&as_it_will_be(other), world);
            if is_behind_wall(&other.unit, squad, world) {
                simulation.wall_in_last_enemy();
            }
        }
    }
    // With nobody fit to fight, an empty field would pass for a victory.
    if layers == [false; 2] {
        return None;
    }
    let forecast = simulation.run(field.config.army.forecast_frames);
    Some(Contact {
        enemy: enemy.unit.position,
        vanguard,
        forecast,
        is_elusive: enemy.eludes(vanguard),
    })
}

fn is_behind_wall(enemy: &Unit, squad: &Squad, world: &World) -> bool {
    match (
        squad.objective,
        squad.course.wall(),
        world.bases.enemy_main(),
    ) {
        (Objective::Attack(goal), Some(wall), _) => {
            world.ground_distance(enemy.position, goal) < world.ground_distance(wall, goal)
        }
        // Its route leads home, and so cannot tell whether the enemy's main is walled.
        (Objective::Guard(_), _, Some(main)) => {
            let is_inside = |at| world.area_at(at) == world.area_at(main.center);
            is_inside(enemy.position) && !is_inside(squad.center)
        }
        _ => false,
    }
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
    let horizon = spread + CONTACT_MARGIN + 480;
    let is_passing =
        (squad.course.bearing(squad.center, 0)).is_some_and(|bearing| bearing.remaining > 128);
    let near = world
        .enemies
        .located()
        .filter(|enemy| enemy.unit.position.distance(squad.center) <= horizon);
    let pairs = near.filter_map(|enemy| {
        let range = reach(enemy, squad.layer, world)?;
        let at = enemy.unit.position;
        if at.distance(squad.center) > spread + range + CONTACT_MARGIN + 96 {
            return None;
        }
        let member = members
            .iter()
            .min_by_key(|unit| unit.position.distance(at))?;
        let margin = member.gap(&enemy.unit) - range;
        let limit = match (is_rooted(&enemy.unit), squad.layer) {
            // A flyer's route goes round static defence, so it matters only once it is in the way.
            (true, Layer::Air) if squad.stance != Stance::Engaging && is_passing => 8,
            (true, _) => CONTACT_MARGIN / 2,
            (false, _) => CONTACT_MARGIN,
        };
        // Out of range and behind a cliff, neither side can start anything.
        let is_cut_off = || {
            margin > 48
                && squad.layer == Layer::Ground
                && enemy.unit.layer() == Layer::Ground
                && !is_in_walking_reach(member.position, at, world)
        };
        (margin <= limit && !is_cut_off()).then_some((margin, enemy, member.position))
    });
    pairs
        .min_by_key(|(margin, ..)| *margin)
        .map(|(_, enemy, member)| (enemy, member))
}

/// Whether the walk between two places is not much longer than the straight line.
pub(super) fn is_in_walking_reach(from: Pixel, to: Pixel, world: &World) -> bool {
    world
        .ground_distance(from, to)
        .is_some_and(|walk| walk <= 2 * from.distance(to) + 480)
}
