//! Whether a squad fights or retreats.

use rsbwapi::UnitType;

use super::Context;
use super::contact::{JOIN_RADIUS, OWN_JOIN_RADIUS};
use super::group::{Contact, Squad, Stance};
use crate::combat::{Aim, Forecast, reach};
use crate::grid::Frame;
use crate::words;
use crate::world::{Base, Enemy, Layer, Unit, World, rules};

/// The advantage that makes a squad fight whatever the odds.
const LAST_STAND: i32 = 120;
/// The value of the workers that die once a base's defenders have.
const SPOILS: i32 = 400;
/// Enemies this many pixels from a hatchery are in its base.
const IN_BASE: i32 = 352;
/// Those this near threaten its drones, of which so many within so many pixels make it worth a last stand.
const AT_THE_DRONES: i32 = 288;
const WORKING_BASE: usize = 4;
const MINERAL_LINE: i32 = 256;
/// A last stand for the main, or for the natural, must cost the enemy this many percent of its force.
const MAIN_STAND: i32 = 15;
const NATURAL_STAND: i32 = 35;
/// Enemies this many pixels from a sunken are under its fire.
const AT_SUNKEN: i32 = 192;
/// Defenders this many pixels from their base are all that keeps us from it.
const LAST_DEFENDERS: i32 = 448;
/// Enemies this many pixels from a base of ours shut it in, and being rid of them is worth as much.
const CONTAIN: i32 = 900;
/// The further advantage that turns a squad round soon after a retreat.
const RELUCTANCE: i32 = 25;
/// From this supply, in half units, losses are replaced from a bank that has no other use; that is worth this advantage.
const MAXED: i32 = 370;
const MAXED_ADVANTAGE: i32 = 40;
/// With these minerals to make the next, a maxed army of this value wears any defence down. It fights on to this many units.
const REMAX: i32 = 2500;
const MAIN_ARMY: i32 = 5000;
const REMNANT: usize = 12;
const WHATEVER_THE_ODDS: i32 = 200;
/// An army of this value, this many pixels from the enemy's main or natural, loses this much advantage if as much again is
/// yet to come; but never more than half of it.
const SIEGE_ARMY: i32 = 1000;
const THEIR_GROUND: i32 = 640;
const UNSEEN_DEFENCE: i32 = 60;
/// It loses this much in any case, since their new soldiers step straight into the fight and ours have the map to cross.
const HOME_GROUND: i32 = 25;
/// This many percent of what a retreat would cost are lost either way, and so do not count against the fight.
const SUNK_PERCENT: i32 = 60;
/// For this many frames after it has gone in, a squad holds on against this much more disadvantage.
const COMMITMENT_FRAMES: i32 = 72;
const COMMITMENT: i32 = 25;
/// Squads are in one fight when the enemies that they face are within this many pixels.
const SAME_FIGHT: i32 = 320;

/// The stance of a larger squad in the same fight, with its age and outlook. Squads that each chose for themselves would go
/// in one at a time.
pub(super) fn of_leader(
    squad: &Squad,
    all: &[Squad],
    context: &Context,
) -> Option<(Stance, Frame, Option<i32>)> {
    let contact = squad.contact.filter(|_| squad.layer == Layer::Ground)?;
    let is_in_it = |other: &&Squad| {
        other.layer == Layer::Ground
            && other.center.distance(squad.center) < JOIN_RADIUS
            && (other.contact).is_some_and(|it| it.enemy.distance(contact.enemy) < SAME_FIGHT)
    };
    let squads = all.iter().chain(context.others.iter().copied());
    let leader = (squads.filter(is_in_it)).max_by_key(|it| (it.value(context.world), it.id))?;
    (leader.id != squad.id).then_some((leader.stance, leader.stance_since, leader.outlook))
}

pub(super) fn take(squad: &mut Squad, context: &mut Context) {
    let (world, config) = (context.world, &context.config.army);
    squad.outlook = squad.outlook.filter(|_| squad.contact.is_some());
    let held = world.frame - squad.stance_since;
    let mut stake = None;
    let stance = match squad.contact {
        None if squad.stance == Stance::Retreating && held < config.yield_frames => {
            Stance::Retreating
        }
        None => Stance::Advancing,
        Some(contact) => {
            let bar = match squad.stance {
                Stance::Engaging if held < COMMITMENT_FRAMES && squad.layer == Layer::Ground => {
                    config.retreat_advantage - COMMITMENT
                }
                Stance::Engaging => config.retreat_advantage,
                Stance::Retreating if held < config.yield_frames => {
                    config.engage_advantage + RELUCTANCE
                }
                _ => config.engage_advantage,
            };
            let (bonus, why) = circumstances(squad, &contact, context);
            let latest = merit(squad, &contact, context) + bonus;
            // The forecast jumps as units come into and go out of sight.
            let advantage = squad
                .outlook
                .map_or(latest, |earlier| (2 * earlier + latest) / 3);
            squad.outlook = Some(advantage);
            stake = ((advantage >= bar) != (advantage - bonus >= bar)).then_some(why);
            if advantage >= bar {
                Stance::Engaging
            } else {
                Stance::Retreating
            }
        }
    };
    if stance == squad.stance {
        return;
    }
    (squad.stance, squad.stance_since) = (stance, world.frame);
    if let Some(contact) = squad.contact {
        let (choice, verb) = if stance == Stance::Engaging {
            ("engage", "against")
        } else {
            ("retreat", "from")
        };
        let mut reason = explain(squad, verb, &contact, context.world);
        if let Some(stake) = stake {
            reason = format!("{reason}, but {stake}");
        } else if stance == Stance::Engaging && contact.forecast.advantage() < 0 {
            reason += ", but running would cost much of that too";
        } else if stance == Stance::Retreating && contact.forecast.advantage() > 0 {
            reason += ", which is too small a margin for the price";
        }
        context.decide(squad.id, choice, reason);
    }
}

/// "4 mutalisks from 6 corsairs at our natural: we would lose 100% and they 15%"
fn explain(squad: &Squad, verb: &str, contact: &Contact, world: &World) -> String {
    let is_in_it = |enemy: &&Enemy| {
        enemy.unit.position.distance(contact.enemy) <= JOIN_RADIUS
            && reach(enemy, squad.layer, world).is_some()
    };
    let theirs = world.enemies.located().filter(is_in_it);
    let is_helper = |unit: &&Unit| {
        let nearest = [contact.vanguard, contact.enemy].map(|it| it.distance(unit.position));
        rules::is_soldier(unit.kind)
            && unit.is_completed()
            && nearest[0].min(nearest[1]) <= OWN_JOIN_RADIUS
            && !squad.members.contains(&unit.id)
    };
    let helpers: Vec<_> = world
        .own
        .iter()
        .filter(is_helper)
        .map(|it| it.kind)
        .collect();
    let beside = if helpers.is_empty() {
        String::new()
    } else {
        format!(", beside {},", words::force(helpers))
    };
    let forecast = contact.forecast;
    format!(
        "{}{beside} {verb} {} {}: we would lose {}% and they {}%",
        words::force(squad.units(world).map(|unit| unit.kind)),
        words::force(theirs.map(|enemy| enemy.unit.kind)),
        world.place_name(contact.enemy),
        100 * forecast.own_loss / forecast.own_value.max(1),
        100 * forecast.enemy_loss / forecast.enemy_value.max(1),
    )
}

/// A fight can be won and still cost too much, above all for flyers, who can always go elsewhere.
fn merit(squad: &Squad, contact: &Contact, context: &Context) -> i32 {
    let (mut forecast, config) = (contact.forecast, &context.config.army);
    forecast.own_loss -= forecast.own_loss.min(contact.cost_of_leaving) * SUNK_PERCENT / 100;
    // Scourge always die, so only the trade says whether they should go.
    if squad
        .units(context.world)
        .all(|it| it.kind == UnitType::Zerg_Scourge)
    {
        return forecast.trade();
    }
    let is_at_stake = |base: &Base| {
        let distance = base.center.distance(contact.enemy);
        (base.is_enemys() && distance < LAST_DEFENDERS) || (base.is_ours() && distance < CONTAIN)
    };
    let opens_a_base = 10 * forecast.enemy_loss >= 9 * forecast.enemy_value
        && context.world.bases.all().iter().any(is_at_stake);
    let with_spoils = Forecast {
        enemy_loss: forecast.enemy_loss + if opens_a_base { SPOILS } else { 0 },
        ..forecast
    };
    let tolerance = if squad.layer == Layer::Air {
        config.air_trade_tolerance
    } else {
        config.ground_trade_tolerance
    };
    forecast.advantage().min(with_spoils.trade() + tolerance)
}

/// What the forecast leaves out, in points of advantage and in words.
fn circumstances(squad: &Squad, contact: &Contact, context: &Context) -> (i32, &'static str) {
    let (world, config) = (context.world, &context.config.army);
    // Zerglings inside a main seldom get out, so they sell their lives for workers.
    if squad.aim == Aim::Workers && world.is_in_a_main(squad.center) {
        return (WHATEVER_THE_ODDS, "the workers are in reach");
    }
    // A base that feeds the army is worth a losing fight, if that at least cripples the attack.
    let is_at_stake = |base: &&Base| {
        let is_core =
            base.index == world.bases.home().index || base.index == world.front_base().index;
        let is_miner = |unit: &&Unit| {
            unit.kind.is_worker() && unit.position.distance(base.mineral_line) < MINERAL_LINE
        };
        is_core
            && base.center.distance(contact.enemy) < AT_THE_DRONES
            && world.own.iter().filter(is_miner).count() >= WORKING_BASE
    };
    let Forecast {
        enemy_loss,
        enemy_value,
        ..
    } = contact.forecast;
    if let Some(base) = world
        .bases
        .ours()
        .find(is_at_stake)
        .filter(|_| squad.layer == Layer::Ground)
    {
        let least_percent = if base.index == world.bases.home().index {
            MAIN_STAND
        } else {
            NATURAL_STAND
        };
        if 100 * enemy_loss > least_percent * enemy_value {
            return (LAST_STAND, "the drones are at stake");
        }
    }
    // There will be no better fight than the one beside a sunken, finished or not, before it falls.
    let is_at_sunken = |unit: &Unit| {
        matches!(
            unit.kind,
            UnitType::Zerg_Sunken_Colony | UnitType::Zerg_Creep_Colony
        ) && unit.position.distance(contact.enemy) < AT_SUNKEN
    };
    if squad.layer == Layer::Ground && world.own.iter().any(is_at_sunken) {
        return (2 * config.home_advantage, "the sunkens need help now");
    }
    if world
        .bases
        .ours()
        .any(|base| base.center.distance(contact.enemy) < IN_BASE)
    {
        return (config.home_advantage, "the base is at stake");
    }
    let is_maxed = world.holdings.supply_used > MAXED;
    let is_replaceable = world.holdings.minerals >= REMAX && squad.layer == Layer::Ground;
    let leads_the_way = is_maxed && squad.value(world) >= MAIN_ARMY;
    if is_replaceable
        && (leads_the_way || squad.stance == Stance::Engaging && squad.members.len() > REMNANT)
    {
        return (WHATEVER_THE_ODDS, "the bank can replace the army");
    }
    if is_maxed {
        return (MAXED_ADVANTAGE, "our supply is full");
    }
    (
        -unseen_defence(squad, contact, context),
        "more defenders are likely there than we see",
    )
}

/// At the enemy's main and natural, whatever of its army and its cannons is not in the fight or elsewhere soon will be.
fn unseen_defence(squad: &Squad, contact: &Contact, context: &Context) -> i32 {
    let (world, intel, forecast) = (context.world, context.intel, contact.forecast);
    let main = world.bases.enemy_main();
    let natural = main.and_then(|main| world.bases.natural_of(main, &world.terrain));
    let is_at_home = (main.into_iter().chain(natural))
        .any(|it| it.is_enemys() && it.center.distance(contact.enemy) < THEIR_GROUND);
    if !is_at_home || squad.layer == Layer::Air || forecast.own_value < SIEGE_ARMY {
        return 0;
    }
    let away = (intel.groups.iter()).filter(|it| {
        it.layer == Layer::Ground && it.center.distance(contact.enemy) > 2 * THEIR_GROUND
    });
    let rest = intel.army() + intel.static_defence / 2
        - intel.air_army
        - away.map(|it| it.value).sum::<i32>()
        - forecast.enemy_value;
    HOME_GROUND + (UNSEEN_DEFENCE * rest / forecast.own_value).clamp(0, UNSEEN_DEFENCE / 2)
}
