//! Zerglings among the workers: kill what can be killed, and dodge what cannot.

use crate::combat::Focus;
use crate::grid::{Frame, Pixel};
use crate::squad::contact::{is_rooted, reach};
use crate::squad::{Field, Scratch};
use crate::world::{Action, Enemy, Layer, Unit, World};

/// Enemies this many pixels from a hunter are part of the hunt.
const HUNTING_GROUND: i32 = 352;
const FORECAST_PERIOD: i32 = 8;
/// A hunt that has killed nothing for this many frames is over.
const BARREN_FRAMES: i32 = 360;

pub(super) enum Verdict {
    Stay,
    /// No workers and no defenders are left; razing the base is the army's job.
    Cleared,
    Leave(String),
}

#[derive(Debug)]
pub(super) struct Hunt {
    last_kill: Frame,
    last_quarry: Frame,
    destroyed: i32,
    /// Against the defenders that are near, static ones included.
    advantage: i32,
}

impl Hunt {
    pub fn new(now: Frame) -> Self {
        Self {
            last_kill: now,
            last_quarry: now,
            destroyed: 0,
            advantage: 0,
        }
    }

    pub fn step(
        &mut self,
        hunters: &[&Unit],
        mineral_line: Pixel,
        destroyed: i32,
        field: &mut Field,
        scratch: &mut Scratch,
    ) -> Verdict {
        let world = field.world;
        if std::mem::replace(&mut self.destroyed, destroyed) < destroyed {
            self.last_kill = world.frame;
        }
        let is_near = |enemy: &Enemy| {
            hunters
                .iter()
                .any(|unit| unit.position.distance(enemy.unit.position) < HUNTING_GROUND)
        };
        let defenders: Vec<(&Enemy, i32)> = (world.enemies.located())
            .filter(|enemy| (enemy.visible || is_rooted(&enemy.unit)) && is_near(enemy))
            .filter_map(|enemy| Some((enemy, reach(enemy, Layer::Ground, world)?)))
            .collect();
        if world.frame.every(FORECAST_PERIOD, 0) {
            self.advantage = forecast(hunters, &defenders, field, scratch);
        }
        let dominates = self.advantage >= field.config.army.engage_advantage;
        let is_covered = |at: &Unit| {
            defenders
                .iter()
                .any(|(enemy, range)| is_rooted(&enemy.unit) && enemy.unit.gap(at) < *range)
        };
        // Under static fire, trading zerglings for workers still pays while there are enough to kill quickly.
        let braves_fire = dominates
            || hunters.len()
                >= 4 * defenders
                    .iter()
                    .filter(|(enemy, _)| is_rooted(&enemy.unit))
                    .count();
        scratch.targets.gather(world, |enemy| {
            is_near(enemy)
                && (braves_fire || !is_covered(&enemy.unit))
                && (dominates
                    || reach(enemy, Layer::Ground, world).is_none()
                    || enemy.unit.kind.is_worker())
        });
        let quarry = field
            .influence
            .densest_workers(mineral_line)
            .unwrap_or(mineral_line);
        for &unit in hunters {
            let action = act(unit, &defenders, dominates, quarry, field, scratch);
            field.orders.want(unit.id, action);
        }

        if !defenders.is_empty()
            || world
                .enemies
                .visible()
                .any(|enemy| enemy.unit.kind.is_worker() && is_near(enemy))
        {
            self.last_quarry = world.frame;
        }
        let barren = world.frame - self.last_kill;
        if world.frame - self.last_quarry > 96 || (dominates && barren > BARREN_FRAMES) {
            Verdict::Cleared
        } else if barren > BARREN_FRAMES {
            Verdict::Leave(format!("nothing has been killed for {barren} frames"))
        } else {
            Verdict::Stay
        }
    }
}

fn forecast(
    hunters: &[&Unit],
    defenders: &[(&Enemy, i32)],
    field: &Field,
    scratch: &mut Scratch,
) -> i32 {
    scratch.simulation.clear();
    let is_involved = |(enemy, range): &&(&Enemy, i32)| {
        !is_rooted(&enemy.unit)
            || hunters
                .iter()
                .any(|unit| unit.gap(&enemy.unit) < range + 32)
    };
    let theirs = defenders
        .iter()
        .filter(is_involved)
        .map(|(enemy, _)| &enemy.unit);
    hunters
        .iter()
        .copied()
        .chain(theirs)
        .for_each(|unit| scratch.simulation.add(unit, field.world));
    scratch
        .simulation
        .run(field.config.army.forecast_frames)
        .advantage()
}

fn act(
    unit: &Unit,
    defenders: &[(&Enemy, i32)],
    dominates: bool,
    quarry: Pixel,
    field: &Field,
    scratch: &mut Scratch,
) -> Action {
    let world: &World = field.world;
    let pressing = defenders
        .iter()
        .filter(|(enemy, range)| !is_rooted(&enemy.unit) && enemy.unit.gap(unit) <= range + 32);
    let (workers, soldiers): (Vec<&Enemy>, Vec<&Enemy>) = pressing
        .map(|(enemy, _)| *enemy)
        .partition(|enemy| enemy.unit.kind.is_worker());
    let is_chased = soldiers.iter().any(|enemy| {
        enemy.unit.order_target == Some(unit.id) && reach(enemy, Layer::Ground, world) < Some(48)
    });
    let is_mobbed = workers.len() >= 3 || (!workers.is_empty() && unit.hit_points <= 10);
    if !dominates && (is_chased || is_mobbed) {
        return Action::Move(field.influence.flee(unit.position, Layer::Ground));
    }
    let focus = if dominates && !soldiers.is_empty() {
        Focus::Fighters
    } else {
        Focus::Workers
    };
    match scratch.targets.choose(unit, focus, HUNTING_GROUND, world) {
        Some(target) if target.unit.kind.is_building() && !world.visible.get(quarry.tile()) => {
            Action::Move(quarry)
        }
        Some(target) => Action::Attack(target.unit.id),
        None if defenders.is_empty() => Action::Move(quarry),
        None => Action::Move(field.influence.flee(unit.position, Layer::Ground)),
    }
}
