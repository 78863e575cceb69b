//! The way from home to the enemy's defences. A pack fights nobody on it, and commits only when it has to.

use super::{Phase, Runby};
use crate::grid::Pixel;
use crate::mission::runby::blind_spots::BlindSpots;
use crate::mission::runby::rehearsal::{Pack, Payoff, Rehearsal, Unknowns, damage_along};
use crate::mission::runby::survey::is_likely_mined;
use crate::path::{Query, Route};
use crate::squad::Context;
use crate::squad::route::{along, tail};
use crate::world::{Base, RunbyKind, rules};

/// It must choose when fire is this many pixels ahead, or the workers this many.
const BRINK: i32 = 256;
const DOORSTEP: i32 = 768;
/// The frames between two looks at the way.
const LOOK_PERIOD: i32 = 8;
/// The road may cost this many percent of the pack's hit points.
const DEAREST_ROAD: i32 = 35;
/// A pack that has got no nearer for this many frames has found the way shut.
const STALLED: i32 = 360;
/// What razing a base is worth in minerals. It takes long, so a pack that would lose this many percent does not stay for it.
const DEPOT: i32 = 400;
const CONTESTED: i32 = 25;
/// No pack is sent for less than this many minerals. One that has made the walk goes on for any gain; and at an outer
/// base, which it can leave again, for this many percent of the return.
const LEAST_GAIN: i32 = 350;
const ONCE_THERE: i32 = 70;
const GRAIN: i32 = 32;

/// What a pack is sent for.
#[derive(Clone, Copy, Debug)]
pub(in crate::mission) struct Errand {
    pub kind: RunbyKind,
    /// What it must gain, in percent of its cost.
    pub least_return: i32,
    least_gain: i32,
}

impl Errand {
    pub fn new(kind: RunbyKind, least_return: i32) -> Self {
        Self {
            kind,
            least_return,
            least_gain: LEAST_GAIN,
        }
    }

    fn under_way(self) -> Self {
        let percent = if self.razes() { ONCE_THERE } else { 100 };
        Self {
            least_return: self.least_return * percent / 100,
            least_gain: 1,
            ..self
        }
    }

    /// The main and the natural are the army's to raze.
    pub fn razes(self) -> bool {
        self.kind == RunbyKind::OuterBase
    }

    pub fn gain(self, payoff: Payoff, pack: Pack) -> i32 {
        let value = pack.size * rules::value(pack.kind);
        payoff.gain + DEPOT * i32::from(self.razes() && 100 * payoff.cost <= CONTESTED * value)
    }

    /// The forecast for the last part of the route, or why the pack should not take it.
    pub fn weigh(
        self,
        pack: Pack,
        route: &Route,
        base: &Base,
        context: &Context,
    ) -> Result<Rehearsal, String> {
        let (world, config) = (context.world, &context.config.runby);
        if !route.reaches_destination() {
            return Err("the way in is sealed".to_owned());
        }
        let points = (route.length - config.commit_distance).max(0) / GRAIN;
        let road: Vec<Pixel> = along(&route.waypoints, GRAIN)
            .take(points as usize)
            .collect();
        let damage = damage_along(pack, &road, world, config);
        if 100 * damage > DEAREST_ROAD * pack.health {
            return Err(format!(
                "the road would cost {damage} of {} hit points",
                pack.health
            ));
        }
        let way = tail(&route.waypoints, config.commit_distance);
        let unknowns = Unknowns::guess(BlindSpots::of(route, context).ambush, 0, context.intel);
        let it = Rehearsal::after(damage, pack, |rest| {
            Rehearsal::of(rest, &way, base, unknowns, world, config)
        });
        let (gain, cost) = (self.gain(it.payoff, pack), it.payoff.cost);
        let pays = gain >= self.least_gain && 100 * gain >= self.least_return * cost;
        if !pays || 100 * it.survivors < config.min_survivors_percent * pack.size {
            return Err(format!(
                "{} of {} zerglings would get there, gain {gain} minerals and lose {cost}",
                it.survivors, pack.size
            ));
        }
        Ok(it)
    }
}

impl Runby {
    pub(super) fn travel(&mut self, center: Pixel, context: &mut Context) {
        let world = context.world;
        let query = Query {
            from: center,
            ..self.way_in
        };
        let route = self.course.steer(context.navigator, query);
        if let Some(route) = route.filter(|_| world.frame.every(LOOK_PERIOD, 0)).cloned()
            && let Err(reason) = self.look_ahead(&route, context)
        {
            return self.turn_back(reason, context);
        }
        self.is_rushing = false;
        self.advance(center, context);
    }

    fn look_ahead(&mut self, route: &Route, context: &mut Context) -> Result<(), String> {
        let (world, config) = (context.world, &context.config.runby);
        let base = &world.bases.all()[self.target];
        let Phase::Road { nearest, since } = &mut self.phase else {
            return Ok(());
        };
        if route.length < *nearest {
            (*nearest, *since) = (route.length, world.frame);
        }
        if world.frame - *since > STALLED {
            return Err(format!("it has got no nearer for {STALLED} frames"));
        }
        if !is_likely_mined(base, world) {
            return Err("the base is gone".to_owned());
        }
        let fire = BlindSpots::of(route, context).fire;
        if route.length > DOORSTEP && fire.is_none_or(|ahead| ahead > BRINK) {
            return Ok(());
        }
        let ahead = (self.errand.under_way()).weigh(self.pack(world), route, base, context)?;
        if route.length <= config.commit_distance {
            let reason = format!(
                "{} zerglings would lose {} hit points, and kill {} workers {}",
                self.members.len(),
                ahead.damage,
                ahead.payoff.kills,
                world.place_name(base.center)
            );
            context.decide(self.id, "go in", reason);
            let report = &mut self.tally.report;
            report.damage_predicted = ahead.damage;
            report.defended = ahead.damage > 0 || ahead.is_covered;
            (self.phase, self.toll) = (Phase::Running, ahead.toll);
            self.progress.1 = world.frame;
        }
        Ok(())
    }
}
