//! Where the army waits and falls back to, and which squads answer an attack on a base.

use rsbwapi::UnitType;

use super::group::{Objective, Squad, Stance};
use super::{Field, contact};
use crate::grid::Pixel;
use crate::world::{Base, Layer, Role, Unit, World, rules};

/// Enemies this many pixels from one of our bases are attacking it.
const INTRUSION: i32 = 560;

/// Enemies at one of our bases.
#[derive(Clone, Copy, Debug)]
struct Intrusion {
    nearest: Pixel,
    value: i32,
    is_all_air: bool,
    /// The base is the main or the one before it.
    is_vital: bool,
}

/// Overrides the objectives of the squads that are needed at a base, or beside a settler.
pub(super) fn call_back(field: &Field, squads: &mut [Squad]) {
    let world = field.world;
    for intrusion in world.bases.ours().filter_map(|base| intrusion(base, world)) {
        send_defenders(intrusion, squads, world);
    }
    if world.enemies.has_raiders() {
        send_escort(field, squads);
    }
}

fn sunkens<'a>(base: &'a Base, world: &'a World) -> impl Iterator<Item = &'a Unit> {
    let is_near = |unit: &&Unit| unit.position.distance(base.center) < 400;
    world
        .own
        .iter()
        .filter(|unit| unit.kind == UnitType::Zerg_Sunken_Colony)
        .filter(is_near)
}

/// Where the army waits: just behind the front base's sunkens, or else on its way in.
pub(super) fn post(field: &Field) -> Pixel {
    let world = field.world;
    let (front, home) = (world.front_base(), world.bases.home());
    // A bare natural is not worth meeting a stronger army for, away from the main's sunkens.
    let has_sunken = |base| sunkens(base, world).next().is_some();
    let is_mined = world
        .own
        .iter()
        .any(|unit| unit.kind.is_worker() && unit.position.distance(front.mineral_line) < 160);
    let base = if has_sunken(front) || !has_sunken(home) || is_mined {
        front
    } else {
        home
    };
    let entrance = field
        .influence
        .defend(base.center)
        .filter(|at| at.distance(base.center) > 160)
        .unwrap_or_else(|| world.entrance(base));
    Pixel::mean(sunkens(base, world).map(|unit| unit.position)).map_or_else(
        || base.center.toward(entrance, 128),
        |middle| middle.toward(entrance, -48),
    )
}

/// Behind the front base's hatchery, or in the main once the enemy is past its sunkens. Flyers go to a spore.
pub(super) fn refuge(squad: &Squad, world: &World) -> Pixel {
    let spores = world
        .own
        .iter()
        .filter(|unit| squad.layer == Layer::Air && unit.kind == UnitType::Zerg_Spore_Colony);
    if let Some(spore) = spores.min_by_key(|spore| spore.position.distance(squad.center)) {
        return spore.position;
    }
    let (front, home) = (world.front_base(), world.bases.home());
    let has_sunken = sunkens(front, world).any(Unit::is_completed);
    let reach = if has_sunken { 96 } else { 400 };
    let is_overrun = squad
        .contact
        .is_some_and(|contact| contact.enemy.distance(front.center) < reach)
        || (!has_sunken && sunkens(home, world).next().is_some());
    let base = if is_overrun && home.is_ours() {
        home
    } else {
        front
    };
    base.center.toward(base.mineral_line, 72)
}

fn intrusion(base: &Base, world: &World) -> Option<Intrusion> {
    let intruders = world.enemies.located().filter(|enemy| {
        let unit = &enemy.unit;
        let is_hostile = unit.kind.is_building()
            || contact::reach(enemy, Layer::Ground, world).is_some()
            || rules::is_soldier(unit.kind);
        unit.position.distance(base.center) <= INTRUSION
            && is_hostile
            && (unit.kind.is_building() || world.frame - enemy.last_seen < 72)
            && (unit.layer() == Layer::Air
                || contact::is_in_walking_reach(base.center, unit.position, world))
    });
    let intruders: Vec<_> = intruders.map(|enemy| &enemy.unit).collect();
    let nearest = intruders.iter().min_by_key(|unit| {
        (
            unit.layer() == Layer::Air,
            unit.position.distance(base.center),
        )
    })?;
    Some(Intrusion {
        nearest: nearest.position,
        value: intruders.iter().map(|unit| rules::value(unit.kind)).sum(),
        is_all_air: nearest.layer() == Layer::Air,
        is_vital: [world.bases.home().index, world.front_base().index].contains(&base.index),
    })
}

/// The nearest squads go until they outweigh the intruders twice over. An outlying base that cannot be held is let go.
fn send_defenders(intrusion: Intrusion, squads: &mut [Squad], world: &World) {
    let can_help = |squad: &&mut Squad| {
        let hits_air = || {
            squad.units(world).any(|unit| {
                rules::attack(unit.kind, Layer::Air, &world.holdings.upgrades).is_some()
            })
        };
        // A squad that is winning a fight far away would come too late, and lose that one too.
        let is_committed =
            squad.stance == Stance::Engaging && squad.center.distance(intrusion.nearest) > 1600;
        let is_overkill = squad.value(world) > 8 * intrusion.value
            && squad.center.distance(intrusion.nearest) > 1000;
        squad.role == Role::Army
            && !is_committed
            && !is_overkill
            && (!intrusion.is_all_air || hits_air())
    };
    let mut helpers: Vec<&mut Squad> = squads.iter_mut().filter(can_help).collect();
    if !intrusion.is_vital
        && helpers.iter().map(|squad| squad.value(world)).sum::<i32>() < intrusion.value
    {
        return;
    }
    helpers.sort_by_key(|squad| squad.center.distance(intrusion.nearest));
    let mut sent = 0;
    for squad in helpers {
        if sent > 2 * intrusion.value {
            break;
        }
        sent += squad.value(world);
        (squad.role, squad.objective) = (Role::Defence, Objective::Attack(intrusion.nearest));
    }
}

/// The nearest squad that is fit for it goes ahead of the drone that is to found a base.
fn send_escort(field: &Field, squads: &mut [Squad]) -> Option<()> {
    let (world, (drone, site)) = (field.world, field.settler?);
    let drone = world.own_unit(drone)?.position;
    let is_fit = |squad: &&mut Squad| {
        squad.role == Role::Army
            && squad.stance == Stance::Advancing
            && squad.value(world) >= 300
            && squad.center.distance(drone) < 2000
    };
    let escort = squads
        .iter_mut()
        .filter(is_fit)
        .min_by_key(|squad| squad.center.distance(drone))?;
    let gates = world.chokepoints_between(drone, site);
    let ahead = gates
        .iter()
        .map(|&(at, _)| at)
        .find(|at| at.distance(drone) > 96)
        .unwrap_or(site);
    let spot = if escort.layer == Layer::Air {
        drone.toward(ahead, 128)
    } else if escort.center.distance(drone) > 400 {
        drone
    } else {
        ahead
    };
    (escort.role, escort.objective) = (Role::Defence, Objective::Attack(spot));
    Some(())
}
