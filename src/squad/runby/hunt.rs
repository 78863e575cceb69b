//! Zerglings among the workers: kill what can be killed, and dodge what cannot.

use rsbwapi::UnitType;

use crate::combat::Focus;
use crate::grid::Frame;
use crate::squad::contact::{is_rooted, reach};
use crate::squad::route::Course;
use crate::squad::{Field, Scratch};
use crate::world::{Action, Enemy, Layer, Unit};

/// Enemies this many pixels from a hunter are part of the hunt.
const HUNTING_GROUND: i32 = 288;
/// A hunter leaves its route for a target this many pixels away.
const POUNCE: i32 = 160;
const FORECAST_PERIOD: i32 = 6;
/// Below this advantage the defenders would kill the pack and hardly feel it.
const OUTMATCHED: i32 = -40;
/// A hunt ends when it has killed nothing for this many frames; when outmatched, far sooner.
const BARREN_FRAMES: i32 = 360;
const OUTMATCHED_FRAMES: i32 = 48;
/// A zergling with no more hit points than this dies to the next hit or two.
const WOUNDED: i32 = 12;

pub(super) enum Verdict {
    Stay,
    /// No workers and no defenders are left; razing the base is the army's job.
    Cleared,
    Leave(String),
}

#[derive(Debug)]
pub(super) struct Hunt {
    began: Frame,
    last_kill: Frame,
    last_quarry: Frame,
    last_even: Frame,
    destroyed: i32,
    /// Against the defenders that are near, static ones included.
    advantage: i32,
    /// There is no way out, so nothing is worth dodging.
    is_last_stand: bool,
}

/// An enemy that can hit zerglings, and from how far.
type Defender<'a> = (&'a Enemy, i32);

impl Hunt {
    pub fn new(now: Frame, is_last_stand: bool) -> Self {
        Self {
            is_last_stand,
            began: now,
            last_kill: now,
            last_quarry: now,
            last_even: now,
            destroyed: 0,
            advantage: 0,
        }
    }

    /// Whether the tail of the pack may still be on its way in.
    pub fn is_young(&self, now: Frame) -> bool {
        now - self.began < OUTMATCHED_FRAMES
    }

    /// `course` leads to the thickest workers, and `destroyed` is the runby's score so far.
    pub fn step(
        &mut self,
        hunters: &[&Unit],
        course: &Course,
        destroyed: i32,
        field: &mut Field,
        scratch: &mut Scratch,
    ) -> Verdict {
        let world = field.world;
        let is_near = |enemy: &Enemy| {
            hunters
                .iter()
                .any(|unit| unit.position.distance(enemy.unit.position) < HUNTING_GROUND)
        };
        let defenders: Vec<Defender> = (world.enemies.located())
            .filter(|enemy| (enemy.visible || is_rooted(&enemy.unit)) && is_near(enemy))
            .filter_map(|enemy| Some((enemy, reach(enemy, Layer::Ground, world)?)))
            .collect();
        if world.frame.every(FORECAST_PERIOD, 0) {
            self.advantage = forecast(hunters, &defenders, field, scratch);
        }
        let dominates = self.advantage >= field.config.army.engage_advantage;
        let rooted = defenders
            .iter()
            .filter(|(enemy, _)| is_rooted(&enemy.unit))
            .count();
        // Under static fire, trading zerglings for workers pays while there are enough to kill quickly.
        let braves_static = hunters.len() >= 4 * rooted;
        let is_guarded = |prey: &Unit| {
            defenders.iter().any(|(guard, range)| {
                let matters = if is_rooted(&guard.unit) {
                    !braves_static
                } else {
                    !guard.unit.kind.is_worker()
                };
                matters && guard.unit.gap(prey) < (*range).max(32)
            })
        };
        scratch.targets.gather(world, |enemy| {
            is_near(enemy)
                && (dominates
                    || self.is_last_stand
                    || enemy.unit.kind == UnitType::Zerg_Zergling
                    || !is_guarded(&enemy.unit))
        });
        for &unit in hunters {
            let to_mind = if self.is_last_stand {
                &[][..]
            } else {
                &defenders
            };
            let action = act(unit, to_mind, dominates, course, field, scratch);
            field.orders.want(unit.id, action);
        }
        let has_quarry = !defenders.is_empty()
            || world
                .enemies
                .visible()
                .any(|enemy| enemy.unit.kind.is_worker() && is_near(enemy));
        self.judge(destroyed, has_quarry, dominates, world.frame)
    }

    fn judge(&mut self, destroyed: i32, has_quarry: bool, dominates: bool, now: Frame) -> Verdict {
        if std::mem::replace(&mut self.destroyed, destroyed) < destroyed {
            self.last_kill = now;
        }
        if has_quarry {
            self.last_quarry = now;
        }
        if self.advantage > OUTMATCHED {
            self.last_even = now;
        }
        let barren = now - self.last_kill;
        if now - self.last_quarry > 96 || (dominates && barren > BARREN_FRAMES) {
            Verdict::Cleared
        } else if barren > BARREN_FRAMES {
            Verdict::Leave(format!("nothing has been killed for {barren} frames"))
        } else if !self.is_last_stand && (now - self.last_even).min(barren / 2) > OUTMATCHED_FRAMES
        {
            Verdict::Leave(format!(
                "the defenders outmatch us: our advantage is {}",
                self.advantage
            ))
        } else {
            Verdict::Stay
        }
    }
}

fn forecast(
    hunters: &[&Unit],
    defenders: &[Defender],
    field: &Field,
    scratch: &mut Scratch,
) -> i32 {
    scratch.simulation.clear();
    let is_involved = |(enemy, range): &&Defender| {
        !is_rooted(&enemy.unit) || hunters.iter().any(|unit| unit.gap(&enemy.unit) < *range)
    };
    let theirs = defenders
        .iter()
        .filter(is_involved)
        .map(|(enemy, _)| &enemy.unit);
    for unit in hunters.iter().copied().chain(theirs) {
        scratch.simulation.add(unit, field.world);
    }
    scratch
        .simulation
        .run(field.config.army.forecast_frames)
        .advantage()
}

fn act(
    unit: &Unit,
    defenders: &[Defender],
    dominates: bool,
    course: &Course,
    field: &Field,
    scratch: &mut Scratch,
) -> Action {
    let flee = || Action::Move(field.influence.flee(unit.position, Layer::Ground));
    let pressing = defenders
        .iter()
        .filter(|(enemy, range)| !is_rooted(&enemy.unit) && enemy.unit.gap(unit) <= range + 24);
    let workers = pressing
        .clone()
        .filter(|(enemy, _)| enemy.unit.kind.is_worker())
        .count();
    let has_soldier = pressing
        .clone()
        .any(|(enemy, _)| !enemy.unit.kind.is_worker());
    let is_aimed_at = pressing
        .clone()
        .any(|(enemy, _)| enemy.unit.order_target == Some(unit.id));
    // There is no running from a gun or another zergling, but a zealot or a worker can be led away.
    let is_zergling = |enemy: &Enemy| enemy.unit.kind == UnitType::Zerg_Zergling;
    let is_caught = pressing.clone().any(|(enemy, _)| is_zergling(enemy));
    let is_chased = !is_caught
        && pressing
            .clone()
            .any(|(enemy, range)| *range < 48 && !enemy.unit.kind.is_worker());
    if (is_aimed_at && unit.hit_points <= WOUNDED) || (!dominates && (is_chased || workers >= 3)) {
        return flee();
    }
    let focus = if is_caught || (dominates && has_soldier) {
        Focus::Fighters
    } else {
        Focus::Workers
    };
    let onward = course
        .bearing(unit.position, field.config.runby.lookahead)
        .filter(|bearing| bearing.remaining > 48);
    let leash = if onward.is_some() {
        POUNCE
    } else {
        HUNTING_GROUND
    };
    match (
        scratch.targets.choose(unit, focus, leash, field.world),
        onward,
    ) {
        (Some(target), Some(onward)) if target.unit.kind.is_building() => Action::Move(onward.next),
        (Some(target), _) => Action::Attack(target.unit.id),
        (None, Some(onward)) => Action::Move(onward.next),
        (None, None) => flee(),
    }
}
