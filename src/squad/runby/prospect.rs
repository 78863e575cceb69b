//! Predicts what a runby would cost and what it would kill.

use std::fmt;

use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::path::Route;
use crate::squad::Field;
use crate::squad::contact::{is_rooted, reach};
use crate::threat::{DAMAGE_SCALE, Sources};
use crate::world::{Base, BaseIndex, Layer, Unit, World, rules};

const ZERGLING_HEALTH: i32 = 35;
const ZERGLING_VALUE: i32 = 25;
/// Zergling-frames for each worker killed, the chase included.
const FRAMES_PER_KILL: i32 = 360;
/// No hunt is counted on to last longer, in frames.
const LONGEST_HUNT: i32 = 480;
/// The workers assumed at a mineral line that has not been counted.
const USUAL_WORKERS: i32 = 10;
/// Workers this many pixels from a mineral line belong to it.
const MINERAL_LINE: i32 = 288;

#[derive(Clone, Debug)]
pub(super) struct Prospect {
    pub target: BaseIndex,
    pub mineral_line: Pixel,
    pub size: i32,
    /// Hit points lost on the way in.
    pub damage: i32,
    pub survivors: i32,
    /// Frames before enough defenders are there to end the hunt.
    pub hunt_frames: i32,
    pub kills: i32,
    /// In minerals.
    pub gain: i32,
    pub cost: i32,
    pub defended: bool,
    /// Why it should not be launched.
    pub objection: Option<&'static str>,
}

impl Prospect {
    /// `direct` is the shortest way, which only tells whether the target counts as defended.
    pub fn weigh(
        base: &Base,
        pack: &[&Unit],
        route: &Route,
        direct: &Route,
        field: &Field,
    ) -> Self {
        let (world, config) = (field.world, &field.config.runby);
        let size = pack.len() as i32;
        let health: i32 = pack.iter().map(|unit| unit.hit_points).sum();
        // Each weapon fires at one zergling at a time, so a pack takes about what one would alone.
        let damage = (route.damage * config.damage_percent / 100).min(health);
        let survivors = size * (health - damage) / health.max(1);

        let speed = rules::speed(UnitType::Zerg_Zergling, &world.holdings.upgrades);
        let arrival = route.length * 256 / speed;
        let relief = frames_to_relief(base, survivors, arrival, speed, world);
        let static_fire = static_fire(base, field);
        let lifetime = survivors * ZERGLING_HEALTH * DAMAGE_SCALE / (2 * static_fire).max(1);
        let hunt_frames = relief.min(lifetime).min(LONGEST_HUNT);
        let kills = (survivors * hunt_frames / FRAMES_PER_KILL).min(workers(base, world) * 3 / 4);
        // The shorter the hunt, the fewer get out again.
        let trapped = survivors * (LONGEST_HUNT - hunt_frames * 3 / 4) / LONGEST_HUNT;
        let (gain, cost) = (
            kills * config.worker_value,
            (size - survivors + trapped) * ZERGLING_VALUE,
        );

        // Slow zerglings cannot get away from a surprise, so they commit only with the base nearly in sight.
        let is_fast = world
            .holdings
            .upgrades
            .has(rsbwapi::UpgradeType::Metabolic_Boost);
        let commit_distance = config.commit_distance / if is_fast { 1 } else { 3 };
        let objection = if !route.reaches_destination() {
            Some("the way in is sealed")
        } else if 2 * pursuers(base, speed, world) > size * ZERGLING_VALUE {
            Some("defenders that are as fast would run it down")
        } else if survivors * 100 < size * config.min_survivors_percent {
            Some("too few would arrive")
        } else if gain == 0 || gain * 100 < cost * config.min_return_percent {
            Some("it would not pay")
        } else if route.length > commit_distance {
            Some("it is too far to commit yet")
        } else {
            None
        };
        let defended = direct.damage > 0 || static_fire > 0;
        Self {
            target: base.index,
            mineral_line: base.mineral_line,
            size,
            damage,
            survivors,
            hunt_frames,
            kills,
            gain,
            cost,
            defended,
            objection,
        }
    }

    pub fn profit(&self) -> i32 {
        self.gain - self.cost
    }
}

impl fmt::Display for Prospect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            mineral_line,
            size,
            damage,
            survivors,
            hunt_frames,
            kills,
            gain,
            cost,
            ..
        } = self;
        write!(
            f,
            "{size} zerglings to {mineral_line:?} would take {damage} damage, and {survivors} would kill \
             {kills} workers in {hunt_frames} frames, gaining {gain} for {cost}"
        )
    }
}

/// The value of the enemies near a base that zerglings cannot get away from.
fn pursuers(base: &Base, our_speed: i32, world: &World) -> i32 {
    let fast = world.enemies.all().iter().filter(|enemy| {
        let unit = &enemy.unit;
        // Zerglings get their speed early, and it shows only while one is in sight.
        let keeps_up = unit.kind == UnitType::Zerg_Zergling
            || 4 * rules::speed(unit.kind, world.upgrades_of(unit)) >= 3 * our_speed;
        let may_be_near =
            unit.position.distance(base.center) < 1200 || world.frame - enemy.last_seen > 480;
        rules::is_soldier(unit.kind)
            && reach(enemy, Layer::Ground, world).is_some()
            && keeps_up
            && may_be_near
    });
    rules::total_value(fast.map(|enemy| &enemy.unit))
}

fn workers(base: &Base, world: &World) -> i32 {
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
        crate::world::Holder::Enemy(depot) => world.enemies.get(depot).is_some_and(|depot| {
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

/// The fire that the better covered half of the mineral patches' workers stand in.
fn static_fire(base: &Base, field: &Field) -> i32 {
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
    fire.get(fire.len() / 3).copied().unwrap_or(0)
}

/// Frames from our arrival until defenders worth as much as the survivors are at the mineral line.
fn frames_to_relief(
    base: &Base,
    survivors: i32,
    arrival: i32,
    our_speed: i32,
    world: &World,
) -> i32 {
    let mobile = world.enemies.all().iter().filter(|enemy| {
        rules::is_soldier(enemy.unit.kind)
            && !is_rooted(&enemy.unit)
            && reach(enemy, Layer::Ground, world).is_some()
    });
    let mut defenders: Vec<(i32, i32)> = mobile
        .map(|enemy| {
            let unit = &enemy.unit;
            let speed = rules::speed(unit.kind, world.upgrades_of(unit)).max(1);
            let straight = unit.position.distance(base.mineral_line);
            let walk = world
                .ground_distance(unit.position, base.mineral_line)
                .filter(|_| unit.layer() == Layer::Ground);
            // It may have been on its way home ever since it was last seen.
            let head_start = (world.frame - enemy.last_seen) / 2 + arrival / 6;
            let travel = (walk.unwrap_or(straight) * 256 / speed - head_start).max(0);
            // Slow melee defenders can be led round the base while the killing goes on.
            let is_evadable =
                speed * 4 < our_speed * 3 && reach(enemy, Layer::Ground, world) < Some(48);
            (
                travel + if is_evadable { 72 } else { 0 },
                rules::value(unit.kind),
            )
        })
        .collect();
    if base.is_start {
        // Soldiers that were made since our last look come out right there.
        let unseen = (world.frame - world.last_seen(base.center.tile())).min(world.frame.0 - 3500);
        defenders.push((96, (unseen / 16).clamp(0, 150)));
    }
    defenders.sort_unstable();
    let mut gathered = 0;
    let last_needed = defenders.into_iter().find(|(_, value)| {
        gathered += value;
        gathered * 3 >= survivors * ZERGLING_VALUE * 2
    });
    last_needed.map_or(LONGEST_HUNT, |(frames, _)| frames)
}
