//! Names the enemy's build, and reads what it means for us. The times are frames.

use rsbwapi::{Race, UnitType as U};

use super::Intel;
use crate::grid::Frame;
use crate::playbook::Sign;
use crate::world::{Base, Enemy, Layer, Unit, Upgrades, World, rules};

/// A pool that is finished before these was started on fewer than nine drones, or on nine.
const EARLY_POOL: i32 = 2150;
const NINE_POOL: i32 = 2850;
/// Zerglings that are out before these came from such pools.
const EARLY_ZERGLINGS: i32 = 3050;
const NINE_POOL_ZERGLINGS: i32 = 3500;
/// A 9 pool's hatch well after the first of these, and none has its speed before the second.
const NINE_POOL_HATCHING: i32 = 2950;
const SLOW_ZERGLINGS: i32 = 4000;
/// An opening that has not been seen by this may be anything.
const SCOUTED_BY: i32 = 2800;
/// Until this, an opening can be told from what stands.
const OPENING_END: i32 = 5200;
/// A second base that is finished before this was taken ahead of any tech.
const EARLY_EXPANSION: i32 = 6400;
/// Two gateways or barracks that are finished before this are meant for an attack.
const EARLY_BARRACKS: i32 = 4300;
/// A soldier on our side of the map before this, or a building before the next, is a rush.
const RUSH_SOLDIERS: i32 = 3400;
const RUSH_BUILDINGS: i32 = 4300;
/// So are two zealots at our door before this.
const RUSH_ZEALOTS: i32 = 4650;
const RUSH_END: i32 = 5300;
const PRESSURE_END: i32 = 6500;
/// One gateway or barracks at the usual time has made a soldier by this, and a mineral's worth more in each of these.
const FIRST_SOLDIER: i32 = 3500;
const FRAMES_PER_MINERAL: i32 = 11;
/// A gateway that never pauses makes one in each of these, and that is no attack while the zealots stay at home.
const BUSY_GATEWAY: i32 = 7;
/// A soldier at our door was made this long ago.
const CROSSING: i32 = 900;
/// Our side of the map, and our doorstep, in pixels by ground.
const OUR_SIDE: i32 = 1700;
const DOORSTEP: i32 = 1200;
/// An army of this value shows whether a Terran plays bio or mech.
const TELLING_ARMY: i32 = 400;
/// A danger that is this near is due.
const DUE: i32 = 1440;
/// Before this, an enemy without reachable buildings has only not been found.
const FOUND_BY: i32 = 7200;
/// An enemy that has lost this many workers, and has no more than the next, is beaten.
const HEAVY_LOSSES: i32 = 8;
const FEW_WORKERS: i32 = 5;

type Evidence = (Sign, &'static str);

/// Every sign that holds now, each with what shows it.
pub(super) fn recognise(intel: &Intel, world: &World) -> Vec<Evidence> {
    let mut found = match intel.race {
        Some(Race::Zerg) => zerg(intel, world),
        Some(Race::Protoss) => protoss(intel, world),
        Some(Race::Terran) => terran(intel, world),
        _ => Vec::new(),
    };
    let is_proxy = |enemy: &Enemy| {
        let kind = enemy.unit.kind;
        kind.is_building() && !kind.is_refinery() && is_near(&enemy.unit, DOORSTEP, world)
    };
    if intel.shows(Sign::Proxy)
        || (world.frame.0 < RUSH_BUILDINGS && world.enemies.all().iter().any(is_proxy))
    {
        found.push((Sign::Proxy, "it is building at our door"));
    } else if world.frame.0 < RUSH_BUILDINGS && zealots_here(world) > 1 {
        found.push((
            Sign::Proxy,
            "two zealots are here sooner than they could walk from its main",
        ));
    }
    let intent = intent(intel, &found, world);
    found.extend(intent.into_iter().chain(outlook(intel, world)));
    found
}

fn zealots_here(world: &World) -> usize {
    let zealots = super::soldiers(world).filter(|it| it.unit.kind == U::Protoss_Zealot);
    zealots
        .filter(|it| is_near(&it.unit, DOORSTEP / 2, world))
        .count()
}

fn holding<const N: usize>(signs: [(bool, Sign, &'static str); N]) -> Vec<Evidence> {
    let held = signs.into_iter().filter(|&(holds, ..)| holds);
    held.map(|(_, sign, evidence)| (sign, evidence)).collect()
}

/// The opening that was named first stands.
fn opening<const N: usize>(
    intel: &Intel,
    signs: [(bool, Sign, &'static str); N],
) -> Option<Evidence> {
    let named = signs.into_iter().find(|&(_, sign, _)| intel.shows(sign));
    (named.map(|(_, sign, evidence)| (sign, evidence))).or_else(|| holding(signs).first().copied())
}

fn second_base(intel: &Intel, world: &World) -> Option<Frame> {
    let main = world.bases.enemy_main();
    let away = world.enemies.all().iter().filter(|enemy| {
        let is_home = |main: &crate::world::Base| main.center.distance(enemy.unit.position) < 320;
        enemy.unit.kind.is_resource_depot() && main.is_some_and(|main| !is_home(main))
    });
    (away.map(|enemy| enemy.ready_at).min()).filter(|_| intel.race.is_some())
}

/// The frame by which a slow zergling must have hatched, to have walked to where one was seen.
fn first_hatching(world: &World) -> Option<Frame> {
    let speed = rules::speed(U::Zerg_Zergling, &Upgrades::default());
    let early = super::soldiers(world)
        .filter(|it| it.unit.kind == U::Zerg_Zergling && it.last_seen.0 < SLOW_ZERGLINGS);
    let hatchings = early.filter_map(|it| {
        let walks = (world.bases.enemy_starts())
            .filter_map(|start| world.ground_distance(start.center, it.unit.position));
        Some(Frame(it.last_seen.0 - 256 * walks.min()? / speed))
    });
    hatchings.min()
}

#[rustfmt::skip]
fn zerg(intel: &Intel, world: &World) -> Vec<Evidence> {
    let pool = intel.sightings.ready_at(U::Zerg_Spawning_Pool);
    let zerglings = intel.sightings.first_seen(U::Zerg_Zergling);
    let before = |when: Option<Frame>, frame| when.is_some_and(|it| it.0 < frame);
    let hatchery = second_base(intel, world).map(|ready| ready.0 - U::Zerg_Hatchery.build_time());
    let pool_start = pool.map(|ready| ready.0 - U::Zerg_Spawning_Pool.build_time());
    let is_opening = world.frame.0 < OPENING_END;
    let is_hatch_first = hatchery.is_some_and(|start| start < pool_start.unwrap_or(NINE_POOL));
    // A pool that was finished when first seen shows nothing of its age.
    let is_late_pool = pool > intel.sightings.first_seen(U::Zerg_Spawning_Pool);
    opening(intel, [
        (before(pool, EARLY_POOL) || before(zerglings, EARLY_ZERGLINGS) && !is_late_pool && !before(pool, NINE_POOL),
            Sign::FourPool, "its pool came before its ninth drone"),
        (before(first_hatching(world), NINE_POOL_HATCHING), Sign::FourPool,
            "its zerglings have come further than a 9 pool's could have"),
        (before(pool, NINE_POOL) || before(zerglings, NINE_POOL_ZERGLINGS), Sign::NinePool,
            "its pool came on about nine drones"),
        (is_opening && is_hatch_first, Sign::HatchFirst, "its second hatchery came before its pool"),
        (is_opening && is_late_pool, Sign::TwelvePool, "its pool is late, and it has one hatchery"),
    ]).into_iter().collect()
}

#[rustfmt::skip]
fn protoss(intel: &Intel, world: &World) -> Vec<Evidence> {
    let seen = &intel.sightings;
    let is_opening = world.frame.0 < OPENING_END;
    let has_expanded = second_base(intel, world).is_some_and(|ready| ready.0 < EARLY_EXPANSION);
    let is_at_home = |enemy: &Enemy| !is_near(&enemy.unit, OUR_SIDE, world);
    let has_forge = world.enemies.all().iter().any(|enemy| {
        matches!(enemy.unit.kind, U::Protoss_Forge | U::Protoss_Photon_Cannon) && is_at_home(enemy)
    });
    let is_two_gate = seen.ready_before(U::Protoss_Gateway, EARLY_BARRACKS) >= 2;
    let has_core = seen.has_seen(&[U::Protoss_Cybernetics_Core, U::Protoss_Assimilator, U::Protoss_Dragoon]);
    opening(intel, [
        (is_two_gate, Sign::TwoGate, "it has two early gateways"),
        (has_forge && (is_opening || has_expanded), Sign::ForgeExpand, "it has an early forge or cannon"),
        (has_expanded, Sign::GateExpand, "it has an early second nexus, and no forge"),
        (is_opening && has_core, Sign::OneGateCore, "it takes gas behind one gateway"),
    ]).into_iter().collect()
}

#[rustfmt::skip]
fn terran(intel: &Intel, world: &World) -> Vec<Evidence> {
    let seen = &intel.sightings;
    let has_expanded = second_base(intel, world).is_some_and(|ready| ready.0 < EARLY_EXPANSION);
    let first = opening(intel, [
        (seen.ready_before(U::Terran_Barracks, EARLY_BARRACKS) >= 2, Sign::TwoRax, "it has two early barracks"),
        (has_expanded, Sign::RaxExpand, "it has an early second command center"),
    ]);
    let value = |is_counted: fn(&U) -> bool| -> i32 {
        let soldiers = intel.soldiers.iter().filter(|(kind, _)| is_counted(kind));
        soldiers.map(|&(kind, count)| count * rules::value(kind)).sum()
    };
    let (infantry, machines) = (value(U::is_organic), value(U::is_mechanical));
    let (is_bio, is_mech) = if infantry + machines >= TELLING_ARMY {
        (2 * infantry >= machines, 2 * infantry < machines)
    } else {
        let is_bio = seen.has_seen(&[U::Terran_Academy, U::Terran_Medic]) || seen.alive(U::Terran_Barracks) > 1;
        (is_bio, !is_bio && (machines > 0 || seen.has_seen(&[U::Terran_Factory])))
    };
    let style = holding([
        (is_bio, Sign::Bio, "it makes infantry"),
        (is_mech, Sign::Mech, "it has a factory, and little infantry"),
    ]);
    first.into_iter().chain(style).collect()
}

/// Whether an early attack is coming.
#[rustfmt::skip]
fn intent(intel: &Intel, builds: &[Evidence], world: &World) -> Vec<Evidence> {
    let (now, plays) = (world.frame.0, |build| builds.iter().any(|&(sign, _)| sign == build));
    let is_early_soldier = |enemy: &Enemy| {
        now < RUSH_SOLDIERS && enemy.unit.kind != U::Zerg_Zergling && is_near(&enemy.unit, OUR_SIDE, world)
    };
    let is_rush = now < RUSH_END
        && (intel.shows(Sign::Rush)
            || plays(Sign::FourPool)
            || plays(Sign::Proxy)
            || now < RUSH_ZEALOTS && zealots_here(world) > 1
            || super::soldiers(world).any(is_early_soldier));
    let has_expanded = !is_rush && (plays(Sign::ForgeExpand) || second_base(intel, world).is_some());
    let usual_army = |frame: i32, pace: i32| rules::value(U::Protoss_Zealot) + (frame - FIRST_SOLDIER).max(0) / pace;
    let pace = if intel.race == Some(Race::Protoss) { BUSY_GATEWAY } else { FRAMES_PER_MINERAL };
    let arrived = super::soldiers(world).filter(|it| is_near(&it.unit, DOORSTEP, world));
    let is_massing = intel.race != Some(Race::Zerg)
        && !plays(Sign::Mech)
        && now < OPENING_END
        && (intel.seen_army + world.enemy_losses > usual_army(now, pace)
            || rules::total_value(arrived.map(|it| &it.unit)) > usual_army(now - CROSSING, FRAMES_PER_MINERAL));
    let is_pressure = !has_expanded
        && now < PRESSURE_END
        && (intel.shows(Sign::Pressure) || plays(Sign::TwoGate) || plays(Sign::TwoRax) || is_massing);
    let is_unscouted = builds.is_empty() && !has_expanded && intel.sightings.main_seen < Frame(0);
    holding([
        (is_unscouted && now > SCOUTED_BY, Sign::Unscouted, "nothing of its opening has been seen"),
        (is_rush, Sign::Rush, "its soldiers or buildings will be in our base before a natural could stand"),
        (is_pressure, Sign::Pressure, "one base has more gateways, barracks or infantry than is usual so soon"),
        (has_expanded, Sign::Expansion, "it has spent on a second base, or on cannons for one"),
    ])
}

#[rustfmt::skip]
fn outlook(intel: &Intel, world: &World) -> Vec<Evidence> {
    let seen = &intel.sightings;
    let has_air = intel.shows(Sign::Air) || intel.air_army > 0 || seen.has_seen(&[U::Zerg_Spire, U::Protoss_Stargate]);
    let has_cloak = seen.has_seen(&[
        U::Protoss_Dark_Templar, U::Protoss_Templar_Archives, U::Protoss_Arbiter, U::Zerg_Lurker, U::Zerg_Lurker_Egg,
        U::Terran_Wraith, U::Terran_Vulture_Spider_Mine,
    ]);
    let is_due = |danger: Option<Frame>| danger.is_some_and(|at| at - world.frame < DUE);
    let can_walk_to = |enemy: &Enemy| {
        enemy.unit.kind.is_building() && enemy.unit.layer() == Layer::Ground && is_near(&enemy.unit, i32::MAX, world)
    };
    // With its main razed and nothing else known, the last buildings are only hidden.
    let is_cut_off = |main: &Base| {
        world.ground_distance(world.front_base().center, main.center).is_none()
            || world.enemies.located().any(|it| it.unit.kind.is_building())
    };
    let is_on_islands =
        world.frame.0 > FOUND_BY && world.bases.enemy_main().is_some_and(is_cut_off) && !world.enemies.located().any(can_walk_to);
    let is_beaten = world.enemy_workers_killed >= HEAVY_LOSSES && intel.workers <= FEW_WORKERS;
    holding([
        (has_air, Sign::Air, "a flyer, a spire or a stargate has been seen"),
        (is_due(intel.dangers.air), Sign::AirDue, "flyers could be here within a minute"),
        (has_cloak, Sign::Cloak, "a unit that hides, or its tech, has been seen"),
        (is_due(intel.dangers.cloak), Sign::CloakDue, "hidden units could be here within a minute"),
        (is_on_islands, Sign::Islands, "none of its buildings can be walked to"),
        (is_beaten, Sign::Beaten, "nearly all its workers are dead"),
    ])
}

/// Whether a unit is within `reach` pixels of our front base, by ground.
fn is_near(unit: &Unit, reach: i32, world: &World) -> bool {
    let front = world.front_base().center;
    unit.position.distance(front) < reach
        && (world.ground_distance(unit.position, front)).is_some_and(|walk| walk < reach)
}
