//! Second thoughts on the way in: whether to take a new route, and whether to go on at all.

use rsbwapi::UnitType;

use super::Runby;
use crate::grid::Pixel;
use crate::mission::runby::rehearsal::{Rehearsal, Unknowns};
use crate::path::Reason;
use crate::squad::Context;
use crate::squad::route::{along, distance_to};

/// This many pixels from the target, turning back costs as much as going on.
const POINT_OF_NO_RETURN: i32 = 400;
/// A pack that has lost fewer hit points than this can still turn back for nothing.
const UNHURT: i32 = 35;
/// A plan that is this many pixels off the present course after that many is a swerve.
const SWERVE: i32 = 56;
const SWERVE_WITHIN: i32 = 256;
/// The hit points that a swerve costs under fire, where the leaders turn round and go in again. Elsewhere it
/// only gives the defence time, at half that.
const SWERVE_COST: i32 = 50;
/// Frames between two log lines about a route: routine ones, and others.
const ROUTINE_LOG: i32 = 120;
const NEWS_LOG: i32 = 24;

impl Runby {
    /// Takes up the navigator's latest plan. Returns a reason if it is time to give up.
    pub(super) fn replan(&mut self, center: Pixel, context: &mut Context) -> Option<String> {
        let query = self.errand.query(center, context.world);
        let route = self.course.propose(context.navigator, query)?;
        if std::mem::replace(&mut self.revision, route.revision) == route.revision {
            return None;
        }
        let route = route.clone();
        if self.errand.narrows(&route) {
            self.revision = 0;
            self.course.clear(context.navigator);
            return None;
        } else if !route.reaches_destination() {
            return Some("the way in turns out to be sealed".to_owned());
        }
        let proposed = self.forecast(&route.waypoints, context);
        let ahead = self
            .better_on_course(center, &route.waypoints, proposed.damage, context)
            .unwrap_or_else(|| {
                self.course.adopt(&route.waypoints);
                self.log_plan(route.reason, route.length, proposed.damage, context);
                proposed
            });
        self.toll = self.toll.max(ahead.toll);
        self.reason_to_give_up(&ahead, context)
            .filter(|_| route.length > POINT_OF_NO_RETURN)
    }

    fn forecast(&self, way: &[Pixel], context: &Context) -> Rehearsal {
        let (world, config) = (context.world, &context.config.runby);
        let unknowns = Unknowns {
            gap: self.errand.gap,
            marching: context.intel.move_out(),
            ..Unknowns::default()
        };
        let (pack, base) = (self.pack(world), self.errand.base(world));
        Rehearsal::of(pack, way, base, unknowns, world, config)
    }

    /// The forecast for the present course, if the new plan is a swerve that does not save enough.
    fn better_on_course(
        &self,
        center: Pixel,
        plan: &[Pixel],
        damage: i32,
        context: &Context,
    ) -> Option<Rehearsal> {
        let present = self.course.ahead_of(center)?;
        let is_swerve = distance_to(&present, along(plan, SWERVE_WITHIN).nth(1)?) > SWERVE;
        let is_open = |leg: &[Pixel]| {
            context
                .navigator
                .can_walk_straight(UnitType::Zerg_Zergling, leg[0], leg[1])
        };
        let cost = SWERVE_COST / if self.is_rushing { 1 } else { 2 };
        (is_swerve && present.windows(2).all(is_open))
            .then(|| self.forecast(&present, context))
            .filter(|on_course| on_course.damage < damage + cost)
    }

    fn reason_to_give_up(&self, ahead: &Rehearsal, context: &Context) -> Option<String> {
        let pack = self.pack(context.world);
        let (health, taken) = (pack.health, self.tally.report.damage_taken);
        let Rehearsal { damage, payoff, .. } = *ahead;
        let gain = self.errand.gain(payoff, pack);
        // What it has come through, it would have to go back through.
        if (damage - taken) * 100 > health * context.config.runby.abort_damage_percent {
            Some(format!(
                "the rest of the way would cost {damage} of {health} hit points"
            ))
        } else if 200 * gain < context.config.runby.min_return_percent * payoff.cost
            && taken < UNHURT
        {
            Some(format!(
                "it would now gain {gain} minerals, and lose {}",
                payoff.cost
            ))
        } else {
            None
        }
    }

    fn log_plan(&mut self, reason: Reason, length: i32, damage: i32, context: &mut Context) {
        let (choice, cause) = match reason {
            Reason::NewGoal => ("plan route", "the way in is"),
            Reason::Threatened => ("re-plan route", "it came under fire, and is now"),
            Reason::Blocked => ("re-plan route", "it was blocked, and is now"),
            Reason::Periodic => ("re-plan route", "on a routine look it is"),
        };
        // Among moving enemies the plan changes every few frames, which would drown the log.
        let quiet = if reason == Reason::Periodic {
            ROUTINE_LOG
        } else {
            NEWS_LOG
        };
        if context.world.frame - self.last_logged_plan >= quiet {
            self.last_logged_plan = context.world.frame;
            let tiles = length / 32;
            let text = format!("{cause} {tiles} tiles long, and would cost {damage} hit points");
            context.decide(self.id, choice, text);
        }
    }
}
