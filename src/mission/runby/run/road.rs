//! The way from home to the enemy's defences. A pack fights nobody on it, and commits only when it has to.

use super::{Phase, Runby};
use crate::grid::{Frame, Pixel};
use crate::mission::runby::blind_spots::BlindSpots;
use crate::mission::runby::errand::commit_distance;
use crate::mission::runby::lanes::is_in_fire;
use crate::mission::runby::spare::is_outmatched;
use crate::mission::runby::targets::is_likely_mined;
use crate::path::{Route, RouteId};
use crate::squad::Context;
use crate::squad::group::{self, units};
use crate::squad::route::shortest;
use crate::world::{Action, RunbyKind, UnitId};

/// It must choose when fire is this many pixels ahead, or the workers this many.
const BRINK: i32 = 256;
const DOORSTEP: i32 = 768;
/// It stops this many pixels short of ground that is still to be looked at, and the look goes as far again.
const STAND_OFF: i32 = 384;
/// The frames between two looks at the way.
const LOOK_PERIOD: i32 = 8;
/// A pack that has got no nearer for this many frames has found the way shut.
const STALLED: i32 = 360;
/// A route that has grown by this many pixels is a detour, and starts the count afresh, so many times.
const DETOUR: i32 = 320;
const MOST_DETOURS: i32 = 3;
/// Added to a squad's id for the shortest way, which tells whether the target counts as defended.
const SHORTEST: u32 = 1 << 30;

#[derive(Debug)]
pub(super) struct Road {
    /// The fewest pixels that it has had to go, and since when.
    nearest: (i32, Frame),
    detours: i32,
    /// The zergling that has gone ahead to look, while the rest wait.
    spotter: Option<UnitId>,
    has_looked: bool,
    has_tried_the_shortest: bool,
}

impl Road {
    pub fn new(now: Frame) -> Self {
        Self {
            nearest: (i32::MAX, now),
            detours: 0,
            spotter: None,
            has_looked: false,
            has_tried_the_shortest: false,
        }
    }
}

impl Runby {
    pub(super) fn travel(&mut self, center: Pixel, context: &mut Context) {
        let (world, spotter) = (context.world, self.spotter());
        let rest = || units(&self.members, world).filter(|it| Some(it.id) != spotter);
        let center = group::center(rest()).unwrap_or(center);
        let route = (self.course).steer(context.navigator, self.errand.query(center, world));
        if let Some(route) = route.filter(|_| world.frame.every(LOOK_PERIOD, 0)).cloned() {
            if self.errand.narrows(&route) {
                self.course.clear(context.navigator);
            } else if let Err(reason) = self.look_ahead(&route, context) {
                return self.turn_back(reason, context);
            }
        }
        self.is_rushing = false;
        match self.spotter() {
            None => self.advance(center, context),
            Some(spotter) => {
                for &id in self.members.iter().filter(|&&id| id != spotter) {
                    context.order(id, Action::Move(center));
                }
                self.follow_course(|it| it.id == spotter, center, context);
            }
        }
    }

    fn spotter(&self) -> Option<UnitId> {
        match &self.phase {
            Phase::Road(road) => road.spotter,
            _ => None,
        }
    }

    fn look_ahead(&mut self, route: &Route, context: &mut Context) -> Result<(), String> {
        let (world, leader) = (context.world, self.leader(context.world));
        let Phase::Road(road) = &mut self.phase else {
            return Ok(());
        };
        let is_detour = route.length - DETOUR > road.nearest.0 && road.detours < MOST_DETOURS;
        if route.length < road.nearest.0 || is_detour {
            road.detours += i32::from(is_detour);
            road.has_looked &= !is_detour;
            road.nearest = (route.length, world.frame);
        }
        if world.frame - road.nearest.1 > STALLED {
            return Err(format!("it has got no nearer for {STALLED} frames"));
        }
        if !is_likely_mined(self.errand.base(world), context) {
            return Err("the base is gone".to_owned());
        }
        let may_commit = route.length <= commit_distance(context);
        if may_commit && !road.has_tried_the_shortest {
            let id = RouteId(self.id.0 + SHORTEST);
            context.navigator.request(id, shortest(route.query));
            if let Some(shortest) = context.navigator.route(id) {
                (self.tally.report.defended, road.has_tried_the_shortest) =
                    (shortest.damage > 0, true);
                context.navigator.forget(id);
            }
        }
        let way = BlindSpots::of(route, context);
        // Behind an army that has moved out there is no time for a look, and against a beaten one no need.
        let reach = STAND_OFF * if road.spotter.is_some() { 2 } else { 1 };
        let must_look = way.blind_spot.is_some_and(|it| it <= reach)
            && self.errand.kind != RunbyKind::Counterattack
            && !is_outmatched(context);
        if must_look && !std::mem::replace(&mut road.has_looked, true) {
            road.spotter = leader.map(|it| it.id);
        }
        road.spotter
            .take_if(|id| !must_look || !self.members.contains(id));
        let is_at_the_brink = route.length <= DOORSTEP || way.fire.is_some_and(|it| it <= BRINK);
        if road.spotter.is_some() || !is_at_the_brink {
            return Ok(());
        }
        let ahead = (self.errand.under_way())
            .weigh(self.pack(world), route, 0, context)
            .map_err(|it| it.to_string())?;
        // Until it is shot at, turning back costs nothing.
        let is_under_fire = leader.is_some_and(|it| is_in_fire(it.position, context));
        if may_commit && (is_under_fire || route.length <= DOORSTEP) {
            context.decide(self.id, "go in", ahead.to_string());
            let report = &mut self.tally.report;
            report.damage_predicted = ahead.damage;
            report.defended |= ahead.damage > 0 || ahead.is_covered;
            (self.phase, self.toll, self.has_committed) = (Phase::Running, ahead.toll, true);
            self.progress.1 = world.frame;
            self.forget_the_shortest(context);
        }
        Ok(())
    }

    pub(super) fn forget_the_shortest(&self, context: &mut Context) {
        context.navigator.forget(RouteId(self.id.0 + SHORTEST));
    }
}
