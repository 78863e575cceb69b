//! Squads that advance, fight when the forecast is good, and give way when it is not.

use rsbwapi::UnitType;

use super::contact::{self, Contact};
use super::group::{Objective, Squad, Stance};
use super::{Field, Scratch, route, search};
use crate::combat::{self, Focus};
use crate::grid::Pixel;
use crate::path::Query;
use crate::threat::Sources;
use crate::world::{Action, Enemy, Flags, Layer, Unit, World};

const FORECAST_PERIOD: i32 = 8;
/// A squad this many pixels from its objective needs no route.
const NEARLY_THERE: i32 = 256;
/// How far past its weapon's range a unit goes for a target, in pixels.
const FIGHT_LEASH: i32 = 400;
const MARCH_LEASH: i32 = 160;

pub(super) fn step(field: &mut Field, squads: &mut [Squad], scratch: &mut Scratch) {
    let world = field.world;
    for index in 0..squads.len() {
        let phase = squads[index].id.0 as i32;
        let is_new = std::mem::take(&mut squads[index].is_new);
        if is_new || world.frame.every(FORECAST_PERIOD, phase) {
            squads[index].contact =
                contact::find(&squads[index], squads, field, &mut scratch.simulation);
            take_stance(&mut squads[index], field);
        }
        // Orders take the latency to land, so nothing is gained by giving them on every frame.
        if world.frame.every(2, phase) {
            steer(&mut squads[index], field);
            direct(&squads[index], field, scratch);
        }
    }
}

fn take_stance(squad: &mut Squad, field: &mut Field) {
    let (world, config) = (field.world, &field.config.army);
    squad.outlook = squad.outlook.filter(|_| squad.contact.is_some());
    let held = world.frame - squad.stance_since;
    let stance = match squad.contact {
        None if squad.stance == Stance::Yielding && held < config.yield_frames => Stance::Yielding,
        None => Stance::Advancing,
        Some(contact) => {
            let bar = match squad.stance {
                Stance::Engaging => config.retreat_advantage,
                Stance::Yielding if held < config.yield_frames => config.engage_advantage + 25,
                _ => config.engage_advantage,
            };
            let advantage = merit(squad, &contact, config) + circumstances(squad, &contact, field);
            // The forecast jumps as units come into and go out of sight.
            squad.outlook = Some(
                squad
                    .outlook
                    .map_or(advantage, |earlier| (2 * earlier + advantage) / 3),
            );
            let advantage = squad.outlook.unwrap_or(advantage);
            if advantage >= bar {
                Stance::Engaging
            } else {
                Stance::Yielding
            }
        }
    };
    if stance == squad.stance {
        return;
    }
    (squad.stance, squad.stance_since) = (stance, world.frame);
    if let Some(Contact {
        forecast, enemy, ..
    }) = squad.contact
    {
        let reason = format!(
            "at {enemy:?} we would lose {} of {} and they {} of {}",
            forecast.own_loss, forecast.own_value, forecast.enemy_loss, forecast.enemy_value
        );
        field.decide(
            squad.id,
            if stance == Stance::Engaging {
                "engage"
            } else {
                "yield"
            },
            reason,
        );
    }
}

/// A fight can be won and still cost too much, above all for flyers, who can always go elsewhere.
fn merit(squad: &Squad, contact: &Contact, config: &crate::config::ArmyConfig) -> i32 {
    let tolerance = if squad.layer == Layer::Air {
        config.air_trade_tolerance
    } else {
        config.ground_trade_tolerance
    };
    contact
        .forecast
        .advantage()
        .min(contact.forecast.trade() + tolerance)
}

/// What the forecast leaves out, in points of advantage.
fn circumstances(squad: &Squad, contact: &Contact, field: &Field) -> i32 {
    let (world, config) = (field.world, &field.config.army);
    let is_at_our_drones = world
        .bases
        .ours()
        .any(|base| base.mineral_line.distance(contact.enemy) < 224);
    let is_cornered =
        contact.enemy.distance(squad.refuge) < 160 && squad.center.distance(squad.refuge) < 256;
    if (is_cornered || is_at_our_drones) && contact.forecast.enemy_loss > 0 {
        return if squad.layer == Layer::Ground {
            100
        } else {
            config.home_advantage
        };
    }
    // There will be no better fight than the one beside a sunken, before it falls.
    let is_at_sunken = |unit: &Unit| {
        unit.kind == UnitType::Zerg_Sunken_Colony && unit.position.distance(contact.enemy) < 160
    };
    if world.own.iter().any(is_at_sunken) {
        return 2 * config.home_advantage;
    }
    if world
        .bases
        .ours()
        .any(|base| base.center.distance(contact.enemy) < 320)
    {
        return config.home_advantage;
    }
    // At the supply limit, losses are replaced from a bank that has no other use.
    let mut bonus = if world.holdings.supply_used > 370 {
        40
    } else {
        0
    };
    if squad.layer == Layer::Ground {
        let chokepoints = world.chokepoints_between(squad.center, contact.enemy);
        if squad.members.len() > 6 && chokepoints.iter().any(|&(_, width)| width < 128) {
            bonus -= config.choke_penalty;
        }
        let height = |at: Pixel| world.map().ground_height.get(at.tile()).unwrap_or(0) / 2;
        if height(contact.enemy) > height(contact.vanguard) {
            bonus -= config.choke_penalty / 2;
        }
    }
    bonus
}

fn steer(squad: &mut Squad, field: &mut Field) {
    match squad.objective {
        Objective::Attack(to) | Objective::Guard(to)
            if squad.center.distance(to) > NEARLY_THERE =>
        {
            let query = match squad.layer {
                // Ground squads go to meet the enemy's army, not round it.
                Layer::Ground => {
                    route::shortest(Query::new(UnitType::Zerg_Hydralisk, squad.center, to))
                }
                Layer::Air => Query::new(UnitType::Zerg_Mutalisk, squad.center, to),
            };
            squad.course.steer(field.navigator, query);
        }
        _ => squad.course.clear(field.navigator),
    }
}

fn direct(squad: &Squad, field: &mut Field, scratch: &mut Scratch) {
    let (world, threats) = (field.world, field.threats);
    let horizon = 2 * squad.radius() + FIGHT_LEASH + 160;
    let is_near = |enemy: &Enemy| enemy.unit.position.distance(squad.center) <= horizon;
    let takes_risks = squad.stance == Stance::Engaging
        || (squad.stance == Stance::Advancing && squad.layer == Layer::Ground);
    scratch.targets.gather(world, |enemy| {
        let at = enemy.unit.position;
        is_near(enemy)
            && (squad.layer == Layer::Air
                || enemy.unit.layer() == Layer::Air
                || contact::is_in_walking_reach(squad.center, at, world))
            && (takes_risks || threats.damage(squad.layer, Sources::Both, at.walk()) == 0)
    });
    let dangers: Vec<(&Enemy, i32)> = match squad.stance {
        Stance::Yielding => {
            let fresh = |enemy: &&Enemy| {
                contact::is_rooted(&enemy.unit) || world.frame - enemy.last_seen < 96
            };
            let near = world
                .enemies
                .located()
                .filter(|enemy| is_near(enemy))
                .filter(fresh);
            near.filter_map(|enemy| Some((enemy, contact::reach(enemy, squad.layer, world)?)))
                .collect()
        }
        _ => Vec::new(),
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
    for unit in squad.units(world) {
        let is_in_danger = is_in_danger(unit, &dangers);
        let action = if is_in_danger && contact::is_hidden(unit, field) {
            // It fires by itself, and is safer where it lies.
            Action::Burrow
        } else if is_in_danger {
            withdraw(unit, squad, field)
        } else if let Some(target) = scratch
            .targets
            .choose(unit, Focus::Fighters, leash, world)
            .filter(|target| is_worth_stopping_for(target, squad, world))
        {
            combat::fight(unit, &target, world)
        } else {
            march(
                unit,
                squad,
                front.filter(|at| at.distance(unit.position) > 192),
                field,
            )
        };
        let is_move = matches!(action, Action::Move(_) | Action::AttackMove(_));
        field.orders.want(
            unit.id,
            if is_move && unit.is(Flags::BURROWED) {
                Action::Unburrow
            } else {
                action
            },
        );
    }
}

/// Flyers on a raid pass buildings by, and so does a squad that is needed at home.
fn is_worth_stopping_for(target: &Enemy, squad: &Squad, world: &World) -> bool {
    let is_urgent = squad.layer == Layer::Air || squad.role == crate::world::Role::Defence;
    let is_far = matches!(squad.objective, Objective::Attack(to) if squad.center.distance(to) > NEARLY_THERE);
    let is_harmless =
        target.unit.kind.is_building() && contact::reach(target, squad.layer, world).is_none();
    !(is_urgent && is_far && is_harmless)
}

fn is_in_danger(unit: &Unit, dangers: &[(&Enemy, i32)]) -> bool {
    dangers.iter().any(|(enemy, range)| {
        let margin = if contact::is_rooted(&enemy.unit) {
            72
        } else {
            176
        };
        unit.gap(&enemy.unit) <= range + margin
    })
}

fn withdraw(unit: &Unit, squad: &Squad, field: &Field) -> Action {
    let is_under_fire = field
        .threats
        .damage(squad.layer, Sources::Both, unit.position.walk())
        > 0;
    if squad.layer == Layer::Air && is_under_fire {
        return Action::Move(field.influence.flee(unit.position, Layer::Air));
    }
    Action::Move(squad.refuge)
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
    let crowd = 24 + 14 * (squad.members.len() as i32).isqrt();
    match (squad.stance, squad.contact, squad.objective) {
        (Stance::Engaging, Some(contact), _)
            if unit.is(Flags::BURROWED) && unit.position.distance(contact.enemy) < 256 =>
        {
            Action::Burrow
        }
        (Stance::Engaging, Some(contact), _) => Action::Move(front.unwrap_or(contact.enemy)),
        (Stance::Yielding, _, Objective::Guard(spot)) if spot.distance(squad.center) > 480 => {
            Action::Move(squad.refuge)
        }
        (Stance::Yielding, ..) => gather_at(squad.center, crowd + 32),
        (.., Objective::Search) => Action::Move(search::destination(unit, field.world)),
        (.., Objective::Attack(to) | Objective::Guard(to)) => {
            let lookahead = if squad.layer == Layer::Air { 128 } else { 256 };
            let bearings = squad
                .course
                .bearing(unit.position, lookahead)
                .zip(squad.course.bearing(squad.center, 0));
            match bearings {
                // The fastest wait for the rest, so that the squad arrives as one.
                Some((own, main)) if own.remaining + crowd + 96 < main.remaining => Action::Stop,
                Some((own, _)) if own.remaining > 32 => Action::Move(own.next),
                _ if matches!(squad.objective, Objective::Guard(_)) => gather_at(to, crowd),
                _ => Action::AttackMove(to),
            }
        }
    }
}
