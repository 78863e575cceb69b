//! Whether a squad fights or gives way.

use rsbwapi::UnitType;

use super::Field;
use super::contact::Contact;
use super::group::{Squad, Stance};
use crate::combat::Forecast;

use crate::grid::Pixel;
use crate::world::{Base, Layer, Unit};

/// The advantage that makes a squad fight whatever the odds.
const LAST_STAND: i32 = 120;
/// The value of the workers that die once a base's defenders have.
const SPOILS: i32 = 400;
/// Enemies this many pixels from a hatchery are in its base.
const IN_BASE: i32 = 352;

pub(super) fn take(squad: &mut Squad, field: &mut Field) {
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
            let latest = merit(squad, &contact, field) + circumstances(squad, &contact, field);
            // The forecast jumps as units come into and go out of sight.
            let advantage = squad
                .outlook
                .map_or(latest, |earlier| (2 * earlier + latest) / 3);
            squad.outlook = Some(advantage);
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
        let choice = if stance == Stance::Engaging {
            "engage"
        } else {
            "yield"
        };
        field.decide(squad.id, choice, reason);
    }
}

/// A fight can be won and still cost too much, above all for flyers, who can always go elsewhere.
fn merit(squad: &Squad, contact: &Contact, field: &Field) -> i32 {
    let (forecast, config) = (contact.forecast, &field.config.army);
    let mut theirs = field
        .world
        .bases
        .all()
        .iter()
        .filter(|base| base.is_enemys());
    let opens_a_base = 10 * forecast.enemy_loss >= 9 * forecast.enemy_value
        && theirs.any(|base| base.center.distance(contact.enemy) < IN_BASE + 96);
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

/// What the forecast leaves out, in points of advantage.
fn circumstances(squad: &Squad, contact: &Contact, field: &Field) -> i32 {
    let (world, config) = (field.world, &field.config.army);
    // A base that feeds the army is worth a losing fight, if that at least cripples the attack.
    let is_at_stake = |base: &&Base| {
        let is_core =
            base.index == world.bases.home().index || base.index == world.front_base().index;
        let is_miner =
            |unit: &&Unit| unit.kind.is_worker() && unit.position.distance(base.mineral_line) < 256;
        is_core
            && base.center.distance(contact.enemy) < IN_BASE - 64
            && world.own.iter().filter(is_miner).count() >= 4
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
            15
        } else {
            35
        };
        if 100 * enemy_loss > least_percent * enemy_value {
            return LAST_STAND;
        }
    }
    // There will be no better fight than the one beside a sunken, before it falls.
    let is_at_sunken = |unit: &Unit| {
        unit.kind == UnitType::Zerg_Sunken_Colony
            && unit.is_completed()
            && unit.position.distance(contact.enemy) < 192
    };
    if squad.layer == Layer::Ground && world.own.iter().any(is_at_sunken) {
        return 2 * config.home_advantage;
    }
    if world
        .bases
        .ours()
        .any(|base| base.center.distance(contact.enemy) < IN_BASE)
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
