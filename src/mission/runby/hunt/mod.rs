//! Zerglings among the workers: kill what can be killed, dodge what cannot, and know when to stop.

mod chore;

use chore::Chore;
use rsbwapi::{Order, UnitType};

use super::lanes;
use super::rehearsal::{self, Workers};
use crate::combat::{Aim, Targets, is_rooted, reach};
use crate::control::{self, Situation};
use crate::grid::{Frame, Pixel};
use crate::squad::Context;
use crate::squad::route::Course;
use crate::world::{Action, Enemy, Layer, Unit, World, rules};

/// Enemies this many pixels from a hunter are part of the hunt.
const HUNTING_GROUND: i32 = 320;
/// A hunter with more than `LAST_STRETCH` pixels of its route to go leaves it only for a target this near.
const POUNCE: i32 = 56;
const LAST_STRETCH: i32 = 96;
/// Further than this many pixels, the game's own chase stalls at each change of target.
const CHASE: i32 = 96;
const FORECAST_PERIOD: i32 = 12;
/// A pack that changes its aim oftener than once in this many frames wounds many and kills none.
const RESOLVE_FRAMES: i32 = 48;
/// The first frames of a hunt go on getting in, and show too little of the base to judge it by.
const DIVE_FRAMES: i32 = 48;
/// A hunt ends when it has not been worth going on for this many frames, or has killed nothing for that many.
const DOUBT_FRAMES: i32 = 24;
const BARREN_FRAMES: i32 = 480;
/// With no worker in sight for this many frames, a base has none left.
const DESERTED_FRAMES: i32 = 96;
/// With this many zerglings for each worker, most have none to bite. The second goes on with a depot, or a pack would
/// run to and fro between that and each worker that turns up.
const ZERGLINGS_TO_SPARE: [usize; 2] = [6, 2];
/// No more than this many get at one worker.
const BITERS: usize = 3;
/// A zergling with no more hit points than this dies to the next hit or two.
const WOUNDED: i32 = 10;
/// In pixels: one step, the end of a route, and how far short of biting a chaser is backed off from.
const STEP: i32 = 16;
const ARRIVED: i32 = 32;
const CLOSING: i32 = 24;
/// Each gun over a worker counts as this many pixels of running.
const COVERED: i32 = 64;
/// A defender is reckoned with until it has been out of sight for this many frames.
const MEMORY: i32 = 24;

pub(super) enum Verdict {
    Stay,
    /// No workers and no defenders are left, and the way out is free.
    Cleared,
    Leave(String),
    /// There is no way out, and nothing can be killed while the defenders are here.
    Hide,
}

#[derive(Debug)]
pub(super) struct Hunt {
    began: Frame,
    last_kill: Frame,
    last_worker: Frame,
    last_worthwhile: Frame,
    destroyed: i32,
    aim: Aim,
    chore: Option<Chore>,
    targets: Targets,
    /// It keeps to that aim until then.
    resolved_until: Frame,
    /// What static defence takes on the way out, in hit points; `None` when there is no way out.
    toll: Option<i32>,
}

/// An enemy that can hit zerglings, and from how far.
type Defender<'a> = (&'a Enemy, i32);

/// A worker that runs for the shelter of its defenders is not worth following.
fn is_catchable(unit: &Unit, context: &Context) -> bool {
    unit.kind.is_worker()
        && (unit.order != Order::Move || !lanes::is_in_fire(unit.position, context))
}

/// A zergling that is hemmed in does better to bite than to push.
fn has_room(unit: &Unit, refuge: Pixel, pack: &[&Unit], near: &[&Enemy]) -> bool {
    let step = rules::bounds(unit.kind, unit.position.toward(refuge, STEP));
    let enemies = near
        .iter()
        .filter(|enemy| enemy.visible)
        .map(|enemy| &enemy.unit);
    enemies.chain(pack.iter().copied()).all(|other| {
        other.id == unit.id || other.layer() == Layer::Air || step.gap(other.bounds()) > 0
    })
}

impl Hunt {
    pub fn new(now: Frame, toll: Option<i32>) -> Self {
        Self {
            began: now,
            last_kill: now,
            last_worker: now,
            last_worthwhile: now + DIVE_FRAMES,
            destroyed: 0,
            aim: Aim::Workers,
            chore: None,
            targets: Targets::default(),
            resolved_until: now,
            toll,
        }
    }

    /// `course` leads to the thickest workers, and `destroyed` is the runby's score so far.
    pub fn step(
        &mut self,
        pack: &[&Unit],
        course: &Course,
        destroyed: i32,
        context: &mut Context,
    ) -> Verdict {
        let world = context.world;
        let is_near = |enemy: &&Enemy| {
            (enemy.visible || is_rooted(&enemy.unit) || world.frame - enemy.last_seen < MEMORY)
                && pack
                    .iter()
                    .any(|unit| unit.position.distance(enemy.unit.position) < HUNTING_GROUND)
        };
        let near: Vec<&Enemy> = world.enemies.located().filter(is_near).collect();
        let defenders: Vec<Defender> = (near.iter())
            .filter_map(|&enemy| Some((enemy, reach(enemy, Layer::Ground, world)?)))
            .collect();
        if std::mem::replace(&mut self.destroyed, destroyed) < destroyed {
            self.last_kill = world.frame;
        }
        let has_soldiers = defenders
            .iter()
            .any(|(enemy, _)| rules::is_soldier(enemy.unit.kind));
        if world.frame.every(FORECAST_PERIOD, 0) {
            self.take_aim(pack, &near, has_soldiers, course, context);
        }
        self.direct(pack, &near, &defenders, course, context);
        self.judge(has_soldiers, world.frame)
    }

    fn take_aim(
        &mut self,
        pack: &[&Unit],
        near: &[&Enemy],
        has_soldiers: bool,
        course: &Course,
        context: &Context,
    ) {
        let world = context.world;
        let workers: Vec<&Unit> = near
            .iter()
            .map(|enemy| &enemy.unit)
            .filter(|unit| is_catchable(unit, context))
            .collect();
        // Nearly every pack that has made for the door of a defended main has died on the way.
        let is_cut_off = has_soldiers && world.is_in_a_main(pack[0].position);
        let toll_out = self.toll.filter(|_| !is_cut_off);
        let toll = toll_out.unwrap_or(pack.iter().map(|it| it.hit_points).sum());
        let payoff = rehearsal::rest_of_hunt(
            pack,
            &Workers::seen(&workers),
            toll,
            world,
            &context.config.runby,
        );
        // The workers may be out of sight until the leader is among them.
        let is_far = |it: &&Unit| {
            (course.bearing(it.position, 0)).is_some_and(|it| it.remaining > LAST_STRETCH)
        };
        let is_on_its_way = pack.iter().all(is_far) && world.frame - self.began < 3 * DIVE_FRAMES;
        if !workers.is_empty() {
            self.last_worker = world.frame;
        }
        let is_finishing = matches!(self.chore, Some(Chore::Finish(_)));
        let is_idle = ZERGLINGS_TO_SPARE[usize::from(is_finishing)] * workers.len() <= pack.len()
            && world.frame - self.began >= DIVE_FRAMES
            && !is_on_its_way;
        let was_razing = self.is_razing();
        self.chore = is_idle
            .then(|| Chore::choose(pack, near, payoff, toll_out.is_some(), context))
            .flatten();
        // The forecast writes off a pack's last kills, and one with no way out has nothing to save itself for.
        let is_at_hand = |worker: &&Unit| pack.iter().any(|it| it.gap(worker) < CHASE);
        let bites_on = toll_out.is_none() && workers.iter().any(is_at_hand);
        let (aim, is_worthwhile) = match self.chore {
            None => (payoff.aim, payoff.gain > 0 || bites_on),
            Some(Chore::Leave) => (Aim::Workers, false),
            Some(_) => (Aim::Army, true),
        };
        if aim != self.aim && (world.frame >= self.resolved_until || was_razing) {
            (self.aim, self.resolved_until) = (aim, world.frame + RESOLVE_FRAMES);
        }
        if is_worthwhile || (workers.is_empty() && is_on_its_way) {
            self.last_worthwhile = self.last_worthwhile.max(world.frame);
        }
    }

    fn is_razing(&self) -> bool {
        self.chore.is_some_and(Chore::razes)
    }

    fn direct(
        &mut self,
        pack: &[&Unit],
        near: &[&Enemy],
        defenders: &[Defender],
        course: &Course,
        context: &mut Context,
    ) {
        let (world, is_razing) = (context.world, self.is_razing());
        let cover = |prey: &Unit| {
            let covers = |(guard, range): &&Defender| {
                is_rooted(&guard.unit) && guard.unit.gap(prey) < *range
            };
            defenders.iter().filter(covers).count() as i32
        };
        let is_prey = |enemy: &&Enemy| match &enemy.unit {
            it if let Some(Chore::Finish(depot)) = self.chore => it.id == depot,
            it if it.kind.is_worker() => it.order != Order::Move || cover(it) == 0,
            it if is_razing => cover(it) == 0,
            it => rules::is_soldier(it.kind) || it.kind.can_attack(),
        };
        let prey: Vec<&Enemy> = near
            .iter()
            .copied()
            .filter(is_prey)
            .filter(|it| it.visible)
            .collect();
        let exposure = |it: &Enemy| COVERED * cover(&it.unit) * i32::from(it.unit.kind.is_worker());
        self.targets.gather(
            prey.iter().copied(),
            (Layer::Ground, self.aim),
            exposure,
            world,
        );
        let wanted = prey
            .iter()
            .map(|it| &it.unit)
            .filter(|it| self.aim == Aim::Army || it.kind.is_worker());
        let wanted: Vec<&Unit> = wanted.collect();
        let nearest = |unit: &Unit| wanted.iter().map(|it| (unit.gap(it), it.position)).min();
        let has_spare = self.aim == Aim::Workers && BITERS * wanted.len() < pack.len();
        let bare_depot = (near.iter().map(|it| &it.unit))
            .find(|it| has_spare && chore::is_depot(it) && cover(it) == 0);
        // Those nearest to a kill choose first, which leaves the ones behind to run on.
        let mut hunters = lanes::spread(pack.iter().copied(), course, context);
        hunters.sort_by_cached_key(|(unit, _)| nearest(unit));
        for (unit, in_lane) in hunters {
            let bearing = course.bearing(unit.position, context.config.runby.lookahead);
            let to_go = bearing.map_or(0, |it| it.remaining);
            // A lane keeps off whatever can bite, so it ends where the workers begin.
            let onward = (in_lane.filter(|_| to_go > HUNTING_GROUND))
                .or(bearing.map(|it| it.next).filter(|_| to_go > ARRIVED));
            let is_on_its_way = self.aim == Aim::Workers && to_go > LAST_STRETCH;
            // One that has fallen behind is safest running on. The rest bite what they meet, since workers block the way deeper in.
            let runs_on =
                to_go > HUNTING_GROUND && nearest(unit).is_none_or(|(gap, _)| gap >= CHASE);
            let flee = || context.influence.flee(unit.position, Layer::Ground);
            let dodge = self
                .must_dodge(unit, defenders, world)
                .then(flee)
                .filter(|&it| has_room(unit, it, pack, near));
            let next = (onward.filter(|_| runs_on))
                .map(|it| lanes::make_way(unit, it, pack, course, world).unwrap_or(it));
            let leash = if is_on_its_way {
                POUNCE
            } else {
                HUNTING_GROUND
            };
            let bite_depot = bare_depot.filter(|it| !is_on_its_way && unit.gap(it) < CHASE);
            let action = (next.or(dodge).map(Action::Move))
                .or_else(|| self.strike(unit, leash, context))
                .or(bite_depot.map(|it| Action::Attack(it.id)))
                .unwrap_or_else(|| {
                    // The game finds the way round whatever is in between.
                    let prey = nearest(unit).map(|(_, at)| at);
                    Action::Move((onward.filter(|_| !is_razing).or(prey)).unwrap_or_else(flee))
                });
            context.order(unit.id, control::rise_for(action, unit));
        }
    }

    fn strike(&mut self, unit: &Unit, leash: i32, context: &Context) -> Option<Action> {
        let (world, threats) = (context.world, context.threats);
        let can_get_at = |prey: &Unit| {
            let beside = unit
                .position
                .toward(prey.position, unit.gap(prey) - STEP / 2);
            (self.aim == Aim::Army || prey.kind.is_worker() || unit.gap(prey) < STEP)
                && context.navigator.can_walk_straight(
                    UnitType::Zerg_Zergling,
                    unit.position,
                    beside,
                )
        };
        let prey = self.targets.choose(unit, leash, can_get_at, world)?;
        let situation = Situation {
            world,
            threats,
            rear: unit.position,
            center: unit.position,
        };
        Some(
            control::reflex(unit, situation)
                .unwrap_or_else(|| control::fight(unit, &prey, situation)),
        )
    }

    /// There is no running from a gun or another zergling, but a zealot or a worker can be led away.
    fn must_dodge(&self, unit: &Unit, defenders: &[Defender], world: &World) -> bool {
        let speed = rules::speed(unit.kind, &world.holdings.upgrades);
        let mut chasers = defenders.iter().filter(|(enemy, range)| {
            let chaser = &enemy.unit;
            *range <= crate::combat::MELEE_RANGE
                && chaser.order_target == Some(unit.id)
                && chaser.gap(unit) <= range + CLOSING
                && rules::speed(chaser.kind, world.upgrades_of(chaser)) < speed
        });
        let dodges_soldiers = self.aim != Aim::Army;
        chasers.any(|(enemy, _)| {
            unit.hit_points <= WOUNDED || (dodges_soldiers && !enemy.unit.kind.is_worker())
        })
    }

    pub fn is_worthwhile(&self, now: Frame) -> bool {
        now - self.last_worthwhile <= DOUBT_FRAMES
    }

    fn judge(&self, has_soldiers: bool, now: Frame) -> Verdict {
        let barren = now - self.last_kill;
        // A depot takes long to kill.
        if barren > BARREN_FRAMES * if self.is_razing() { 2 } else { 1 } {
            Verdict::Leave(format!("nothing has been killed for {barren} frames"))
        } else if now - self.last_worker > DESERTED_FRAMES && !has_soldiers && self.toll == Some(0)
        {
            Verdict::Cleared
        } else if self.is_worthwhile(now) {
            Verdict::Stay
        } else if self.toll.is_some() {
            Verdict::Leave("another kill would cost more than it is worth".to_owned())
        } else if has_soldiers {
            Verdict::Hide
        } else {
            Verdict::Stay
        }
    }
}
