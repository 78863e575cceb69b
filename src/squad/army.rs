//! Moves each squad of the army, and gives its members their targets.

use rsbwapi::UnitType;

use super::group::{Objective, Squad, Stance};
use super::{Field, Scratch, contact, retreat, route, search, stance};
use crate::combat;
use crate::grid::Pixel;
use crate::path::{Goal, Query};
use crate::threat::Sources;
use crate::world::{Action, Enemy, Flags, Layer, Role, Unit, World};

const FORECAST_PERIOD: i32 = 8;
/// A squad this many pixels from its objective needs no route.
const NEARLY_THERE: i32 = 256;
/// How far past its weapon's range a unit goes for a target, in pixels.
const FIGHT_LEASH: i32 = 400;
const MARCH_LEASH: i32 = 160;
/// A flyer turns wide, so it passes static defence with this many pixels to spare.
const BERTH: i32 = 56;

pub(super) fn step(field: &mut Field, squads: &mut [Squad], scratch: &mut Scratch) {
    let world = field.world;
    for index in 0..squads.len() {
        let phase = squads[index].id.0 as i32;
        let is_new = std::mem::take(&mut squads[index].is_new);
        let is_hit = |unit: &Unit| {
            field
                .threats
                .damage(unit.layer(), Sources::Seen, unit.position.walk())
                > 0
        };
        let is_surprised = squads[index].contact.is_none()
            && world.frame.every(2, phase)
            && squads[index].units(world).any(is_hit);
        if is_new || is_surprised || world.frame.every(FORECAST_PERIOD, phase) {
            squads[index].contact =
                contact::find(&squads[index], squads, field, &mut scratch.simulation);
            stance::take(&mut squads[index], field);
        }
        // Orders take the latency to land, so nothing is gained by giving them on every frame.
        if world.frame.every(2, phase) {
            steer(&mut squads[index], field);
            direct(&squads[index], field, scratch);
        }
    }
}

fn steer(squad: &mut Squad, field: &mut Field) {
    match squad.objective {
        Objective::Attack(to) | Objective::Guard(to)
            if squad.center.distance(to) > NEARLY_THERE =>
        {
            let query = match squad.layer {
                // Ground squads go to meet the enemy's army, not round it.
                Layer::Ground => {
                    let is_slim = squad
                        .units(field.world)
                        .all(|unit| unit.kind == UnitType::Zerg_Zergling);
                    let mover = if is_slim {
                        UnitType::Zerg_Zergling
                    } else {
                        UnitType::Zerg_Hydralisk
                    };
                    route::shortest(Query::new(mover, squad.center, to))
                }
                Layer::Air => Query {
                    goal: Goal::Approach,
                    ..Query::new(UnitType::Zerg_Mutalisk, squad.center, to)
                },
            };
            squad.course.steer(field.navigator, query);
        }
        _ => squad.course.clear(field.navigator),
    }
}

fn direct(squad: &Squad, field: &mut Field, scratch: &mut Scratch) {
    let (world, threats) = (field.world, field.threats);
    let spread = squad
        .units(world)
        .map(|unit| unit.position.distance(squad.center))
        .max();
    let horizon = spread.unwrap_or(0) + FIGHT_LEASH + 200;
    let is_near = |enemy: &Enemy| enemy.unit.position.distance(squad.center) <= horizon;
    let takes_risks = squad.stance == Stance::Engaging
        || (squad.stance == Stance::Advancing && squad.layer == Layer::Ground);
    scratch.targets.gather(world, |enemy| {
        let at = enemy.unit.position;
        is_near(enemy)
            && (takes_risks || threats.damage(squad.layer, Sources::Both, at.walk()) == 0)
            && (squad.layer == Layer::Air
                || enemy.unit.layer() == Layer::Air
                || contact::is_in_walking_reach(squad.center, at, world))
    });
    let dangers = if squad.stance == Stance::Yielding || squad.layer == Layer::Air {
        retreat::dangers(squad.layer, is_near, world)
    } else {
        Vec::new()
    };
    let leash = match (squad.stance, squad.objective) {
        (Stance::Engaging, _) | (Stance::Advancing, Objective::Search) => FIGHT_LEASH,
        (Stance::Advancing, Objective::Attack(to)) if squad.center.distance(to) < 480 => {
            FIGHT_LEASH
        }
        _ => MARCH_LEASH,
    };
    // Those with no target yet make for where the fighting is thickest.
    let fighting = squad
        .contact
        .filter(|_| squad.stance == Stance::Engaging && squad.members.len() > 12);
    let front = fighting.and_then(|contact| field.influence.front_line(contact.vanguard));
    let is_ground_fight = dangers
        .iter()
        .all(|(enemy, _)| enemy.unit.layer() == Layer::Ground);
    for unit in squad.units(world) {
        let is_spared = is_ground_fight && squad.spares(unit);
        let escape = (squad.stance == Stance::Yielding || is_spared)
            .then(|| retreat::withdraw(unit, squad, &dangers, field));
        let action = if let Some(escape) = escape.flatten() {
            escape
        } else if let Some(target) = (scratch.targets.choose(unit, leash, world))
            .filter(|target| is_worth_stopping_for(target, squad, world))
        {
            combat::fight(unit, &target, world)
        } else {
            match march(
                unit,
                squad,
                front.filter(|at| at.distance(unit.position) > 192),
                field,
            ) {
                Action::Move(to)
                    if unit.layer() == Layer::Air && squad.stance != Stance::Engaging =>
                {
                    Action::Move(with_berth(to, &dangers))
                }
                action => action,
            }
        };
        let is_move = matches!(action, Action::Move(_) | Action::AttackMove(_));
        let must_rise = is_move && unit.is(Flags::BURROWED);
        field
            .orders
            .want(unit.id, if must_rise { Action::Unburrow } else { action });
    }
}

/// The same place, pushed out from any static defence that nearly reaches it.
fn with_berth(place: Pixel, dangers: &[retreat::Danger]) -> Pixel {
    let rooted = dangers
        .iter()
        .filter(|(enemy, _)| contact::is_rooted(&enemy.unit));
    rooted.fold(place, |place, (enemy, range)| {
        let (at, least) = (
            enemy.unit.position,
            range + enemy.unit.kind.width() / 2 + 22 + BERTH,
        );
        if at.distance(place) < least {
            at.toward(place, least)
        } else {
            place
        }
    })
}

/// Flyers on a raid pass buildings by, and so does a squad that is needed at home.
fn is_worth_stopping_for(target: &Enemy, squad: &Squad, world: &World) -> bool {
    let is_urgent = squad.layer == Layer::Air || squad.role == Role::Defence;
    let is_far = matches!(squad.objective, Objective::Attack(to) if squad.center.distance(to) > NEARLY_THERE);
    let is_harmless =
        target.unit.kind.is_building() && contact::reach(target, squad.layer, world).is_none();
    !(is_urgent && is_far && is_harmless)
}

fn march(unit: &Unit, squad: &Squad, front: Option<Pixel>, field: &Field) -> Action {
    let gather_at = |spot: Pixel, slack: i32| {
        let is_there = unit.position.distance(spot) <= slack;
        match unit.kind {
            _ if !is_there => Action::Move(spot),
            UnitType::Zerg_Lurker => Action::Burrow,
            _ => Action::Stop,
        }
    };
    let flies = squad.layer == Layer::Air;
    let crowd = 24 + 14 * (squad.members.len() as i32).isqrt();
    match (squad.stance, squad.contact, squad.objective) {
        (Stance::Engaging, Some(contact), _)
            if unit.is(Flags::BURROWED) && unit.position.distance(contact.enemy) < 256 =>
        {
            Action::Burrow
        }
        (Stance::Engaging, Some(contact), _) if !contact.is_elusive => {
            Action::Move(front.unwrap_or(contact.enemy))
        }
        (Stance::Yielding, _, Objective::Guard(spot))
            if !flies && spot.distance(squad.center) > 480 =>
        {
            Action::Move(squad.refuge)
        }
        // A flyer's route goes round whatever it gave way to.
        (Stance::Yielding, ..) if !flies => gather_at(squad.center, crowd + 32),
        (.., Objective::Search) => Action::Move(search::destination(unit, field.world)),
        (.., Objective::Attack(to) | Objective::Guard(to)) => {
            let lookahead = if flies { 160 } else { 256 };
            let bearings = (squad.course.bearing(unit.position, lookahead))
                .zip(squad.course.bearing(squad.center, 0));
            match bearings {
                // The fastest wait for the rest, so that the squad arrives as one.
                Some((own, main)) if own.remaining + crowd + 96 < main.remaining => Action::Stop,
                Some((own, _)) if own.remaining > 32 => Action::Move(own.next),
                _ if matches!(squad.objective, Objective::Guard(_)) => gather_at(to, crowd),
                _ if flies => Action::Move(to),
                _ => Action::AttackMove(to),
            }
        }
    }
}
