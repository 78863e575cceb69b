//! What waits at a mineral line: its workers, its static defence, and the soldiers that will come.

use rsbwapi::{Race, UnitType};

use super::gauntlet::is_parked;
use super::prospect::ZERGLING_VALUE;
use crate::grid::Pixel;
use crate::squad::Field;
use crate::squad::contact::{is_rooted, reach};
use crate::threat::Sources;
use crate::world::{Base, Holder, Layer, World, rules};

/// No hunt is counted on to last longer, in frames.
pub(super) const LONGEST_HUNT: i32 = 480;
/// A soldier that was last seen far off, and is not on the way in, needs at least this many frames to come.
const UNSEEN_JOURNEY: i32 = 240;
/// Soldiers that we have never seen take this many frames to react, and come at this many pixels a frame.
const UNSEEN_ALARM: i32 = 72;
const UNSEEN_SPEED: i32 = 6;
/// From this frame on, a Zerg can answer with three eggs of zerglings.
const FIRST_ZERGLINGS: i32 = 3300;
/// The workers assumed at a mineral line that has not been counted.
const USUAL_WORKERS: i32 = 10;
/// Workers this many pixels from a mineral line belong to it.
const MINERAL_LINE: i32 = 288;

pub(super) fn workers(base: &Base, world: &World) -> i32 {
    let workers = world
        .enemies
        .all()
        .iter()
        .filter(|enemy| enemy.unit.kind.is_worker());
    let counted = workers
        .filter(|enemy| enemy.unit.position.distance(base.mineral_line) < MINERAL_LINE)
        .count() as i32;
    let is_counted = world.frame - world.last_seen(base.mineral_line.tile()) < 720;
    let is_unfinished = match base.holder {
        Holder::Enemy(depot) => world.enemies.get(depot).is_some_and(|depot| {
            depot.ready_at > world.frame && depot.unit.kind.what_builds().0.is_worker()
        }),
        _ => false,
    };
    if is_counted || is_unfinished {
        counted
    } else {
        counted.max(USUAL_WORKERS)
    }
}

/// The fire that the workers of a rather well covered mineral patch stand in.
pub(super) fn static_fire(base: &Base, field: &Field) -> i32 {
    let world = field.world;
    let patches = base
        .minerals
        .iter()
        .filter_map(|&id| world.neutrals.get(id));
    let fire_at = |at: Pixel| -> i32 {
        let attackers = field
            .threats
            .attackers(Layer::Ground, Sources::Both, at.walk());
        let is_static = |id| {
            world
                .enemies
                .get(id)
                .is_some_and(|enemy| is_rooted(&enemy.unit))
        };
        attackers
            .filter(|attacker| attacker.unit.is_some_and(is_static))
            .map(|attacker| attacker.damage)
            .sum()
    };
    let mut fire: Vec<i32> = patches
        .map(|patch| fire_at(patch.position.toward(base.center, 40)))
        .collect();
    fire.sort_unstable();
    fire.get(fire.len() * 3 / 5).copied().unwrap_or(0)
}

/// Frames from our arrival until defenders worth as much as the survivors are at the mineral line.
pub(super) fn frames_to_relief(
    base: &Base,
    survivors: i32,
    arrival: i32,
    our_speed: i32,
    field: &Field,
) -> i32 {
    let world = field.world;
    let soldiers = world
        .enemies
        .all()
        .iter()
        .map(|enemy| &enemy.unit)
        .filter(|unit| rules::is_soldier(unit.kind));
    let hatching = if world.enemies.race() == Some(Race::Zerg) && world.frame.0 > FIRST_ZERGLINGS {
        6 * ZERGLING_VALUE
    } else {
        0
    };
    let unseen = ((field.enemy_army - rules::total_value(soldiers)) * 2 / 3).max(hatching);
    let mobile = world.enemies.all().iter().filter(|enemy| {
        rules::is_soldier(enemy.unit.kind)
            && !is_rooted(&enemy.unit)
            && reach(enemy, Layer::Ground, world).is_some()
    });
    let mut defenders: Vec<(i32, i32)> = mobile
        .map(|enemy| {
            let unit = &enemy.unit;
            // Zerglings get their speed early, and it shows only while one is in sight.
            let least = if unit.kind == UnitType::Zerg_Zergling {
                our_speed
            } else {
                1
            };
            let speed = rules::speed(unit.kind, world.upgrades_of(unit)).max(least);
            // What is as fast as the pack comes in on its heels.
            let warning = if 5 * speed >= 4 * our_speed {
                arrival
            } else {
                arrival / 6
            };
            let straight = unit.position.distance(base.mineral_line);
            let walk = world
                .ground_distance(unit.position, base.mineral_line)
                .filter(|_| unit.layer() == Layer::Ground);
            // It may have been on its way home ever since it was last seen.
            let unwatched = if is_parked(enemy, world) {
                0
            } else {
                world.frame - enemy.last_seen
            };
            let head_start = unwatched / 2 + warning;
            let journey = walk.unwrap_or(straight) * 256 / speed;
            let travel = (journey - head_start).max((journey - warning).clamp(0, UNSEEN_JOURNEY));
            // Slow melee defenders can be led round the base while the killing goes on.
            let is_evadable =
                speed * 4 < our_speed * 3 && reach(enemy, Layer::Ground, world) < Some(48);
            (
                travel + if is_evadable { 72 } else { 0 },
                rules::value(unit.kind),
            )
        })
        .collect();
    // Soldiers that we have never seen are at home, or on their way from there.
    let from_home =
        (world.bases.enemy_main()).and_then(|main| world.ground_distance(main.center, base.center));
    defenders.push((UNSEEN_ALARM + from_home.unwrap_or(0) / UNSEEN_SPEED, unseen));
    defenders.sort_unstable();
    let mut gathered = 0;
    let last_needed = defenders.into_iter().find(|(_, value)| {
        gathered += value;
        gathered * 3 >= survivors * ZERGLING_VALUE * 2
    });
    last_needed.map_or(LONGEST_HUNT, |(frames, _)| frames)
}
