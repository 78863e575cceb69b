//! Drones that stop mining to fight or to run.

use rsbwapi::UnitType;

use crate::influence::Influence;
use crate::orders::Orders;
use crate::threat::{Sources, ThreatMap};
use crate::world::{Action, Enemy, Flags, Layer, Unit, World};

/// A drone with fewer hit points dies to three zergling bites, so it stays out of fights.
const FIT_TO_FIGHT: i32 = 16;
/// Drones do not chase anything further than this from a hatchery, in pixels.
const LEASH: i32 = 288;
/// The same for a cannon or bunker that is going up.
const PROXY_LEASH: i32 = 480;

/// Overrides the mining orders of the drones that are needed, or in danger.
pub(super) fn defend<'a>(
    drones: impl Iterator<Item = &'a Unit> + Clone,
    world: &World,
    threats: &ThreatMap,
    influence: &Influence,
    orders: &mut Orders,
) {
    let mut called_up = Vec::new();
    for enemy in world.enemies.visible() {
        let Some((wanted, reach)) = call_up(enemy, world) else {
            continue;
        };
        let mut fit: Vec<(i32, &Unit)> = drones
            .clone()
            .filter(|drone| drone.hit_points >= FIT_TO_FIGHT && !called_up.contains(&drone.id))
            .map(|drone| (drone.gap(&enemy.unit), drone))
            .filter(|(gap, _)| *gap <= reach)
            .collect();
        fit.sort_by_key(|(gap, _)| *gap);
        for (_, drone) in fit.into_iter().take(wanted) {
            let in_reach =
                |other: &&Enemy| other.unit.kind == enemy.unit.kind && drone.gap(&other.unit) <= 32;
            let weakest = world
                .enemies
                .visible()
                .filter(in_reach)
                .min_by_key(|other| other.unit.health());
            orders.want(drone.id, Action::Attack(weakest.unwrap_or(enemy).unit.id));
            called_up.push(drone.id);
        }
    }
    for drone in drones.filter(|drone| !called_up.contains(&drone.id)) {
        if threats.damage(Layer::Ground, Sources::Seen, drone.position.walk()) > 0
            && world
                .enemies
                .visible()
                .any(|enemy| is_hunting(enemy, drone))
        {
            orders.want(drone.id, escape(drone, world, influence));
        }
    }
}

/// How many drones should attack this enemy, and from how many pixels away.
fn call_up(enemy: &Enemy, world: &World) -> Option<(usize, i32)> {
    let unit = &enemy.unit;
    let (wanted, reach, leash) = match unit.kind {
        _ if !unit.is(Flags::DETECTED) => return None,
        kind if kind.is_worker() && world.frame - enemy.last_attacked < 48 => (2, 128, LEASH),
        UnitType::Zerg_Zergling => (3, 80, LEASH),
        UnitType::Terran_Marine => (2, 96, LEASH),
        UnitType::Protoss_Zealot => (5, 48, LEASH),
        UnitType::Protoss_Photon_Cannon
        | UnitType::Terran_Bunker
        | UnitType::Zerg_Sunken_Colony
            if !unit.is_completed() =>
        {
            (4, 900, PROXY_LEASH)
        }
        _ => return None,
    };
    world
        .bases
        .ours()
        .find(|base| base.center.distance(unit.position) <= leash)?;
    let near = |other: &Unit| other.position.distance(unit.position) <= 256;
    let fighters = world.own.iter().filter(|own| {
        own.kind.can_attack() && !own.kind.is_worker() && own.is_completed() && near(own)
    });
    let raiders = world
        .enemies
        .visible()
        .filter(|other| other.unit.kind.can_attack() && near(&other.unit));
    let (ours, theirs) = (fighters.count(), raiders.count());
    // Drones only lose by joining a fight that is won without them, or hopeless with them.
    let hopeless = theirs > ours + 2
        && !matches!(unit.kind, UnitType::Zerg_Zergling)
        && !unit.kind.is_worker();
    (ours < 2 * theirs.max(2) && !hopeless).then_some((wanted, reach))
}

fn is_hunting(enemy: &Enemy, drone: &Unit) -> bool {
    enemy.unit.order_target == Some(drone.id) && !enemy.unit.kind.is_flyer()
}

/// A drone that is sent to minerals passes through other units, so that is the best way out.
fn escape(drone: &Unit, world: &World, influence: &Influence) -> Action {
    let hunter = world
        .enemies
        .visible()
        .find(|enemy| is_hunting(enemy, drone));
    let danger = hunter.map_or(drone.position, |enemy| enemy.unit.position);
    let patches = world
        .bases
        .ours()
        .flat_map(|base| &base.minerals)
        .filter_map(|&id| world.neutrals.get(id));
    let refuges = patches.filter(|patch| {
        let from_danger = patch.position.distance(danger);
        world.visible.get(patch.position.tile())
            && from_danger > 160
            && from_danger > patch.position.distance(drone.position)
    });
    match refuges.min_by_key(|patch| patch.position.distance(drone.position)) {
        Some(patch) => Action::Gather(patch.id),
        None => Action::Move(influence.flee(drone.position, Layer::Ground)),
    }
}
