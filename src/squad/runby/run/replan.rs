//! Second thoughts on the way in: whether to take a new route, and whether to go on at all.

use rsbwapi::UnitType;

use super::Runby;
use crate::grid::Pixel;
use crate::path::{Query, Reason};
use crate::squad::Field;
use crate::squad::route::{along, distance_to};
use crate::squad::runby::forecast::{Forecast, Unknowns};
use crate::squad::runby::setbacks::living_block;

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

impl Runby {
    /// Takes up the navigator's latest plan. Returns a reason if it is time to give up.
    pub(super) fn replan(&mut self, center: Pixel, field: &mut Field) -> Option<String> {
        let query = Query {
            from: center,
            ..self.way_in
        };
        let route = self.course.propose(field.navigator, query)?;
        if std::mem::replace(&mut self.revision, route.revision) == route.revision {
            return None;
        }
        let route = route.clone();
        if !route.reaches_destination() {
            if query.mover == UnitType::Zerg_Zergling {
                self.block = living_block(&route);
                return Some("the way in turns out to be sealed".to_owned());
            }
            (self.way_in.mover, self.revision) = (UnitType::Zerg_Zergling, 0);
            self.course.clear(field.navigator);
            return None;
        }
        let proposed = self.forecast(&route.waypoints, field);
        let ahead = self
            .better_on_course(center, &route.waypoints, proposed.damage, field)
            .unwrap_or_else(|| {
                self.course.adopt(&route.waypoints);
                self.log_plan(route.reason, route.length, proposed.damage, field);
                proposed
            });
        self.toll = self.toll.max(ahead.toll);
        self.reason_to_give_up(&ahead, field)
            .filter(|_| route.length > POINT_OF_NO_RETURN)
    }

    fn forecast(&self, way: &[Pixel], field: &Field) -> Forecast {
        let (pack, base) = (
            self.pack(field.world),
            &field.world.bases.all()[self.target],
        );
        Forecast::of(
            pack,
            way,
            base,
            Unknowns {
                gap: self.gap,
                ..Unknowns::default()
            },
            field.world,
            &field.config.runby,
        )
    }

    /// The forecast for the present course, if the new plan is a swerve that does not save enough.
    fn better_on_course(
        &self,
        center: Pixel,
        plan: &[Pixel],
        damage: i32,
        field: &Field,
    ) -> Option<Forecast> {
        let present = self.course.ahead_of(center)?;
        let is_swerve = distance_to(&present, along(plan, SWERVE_WITHIN).nth(1)?) > SWERVE;
        let is_open = |leg: &[Pixel]| {
            field
                .navigator
                .can_walk_straight(UnitType::Zerg_Zergling, leg[0], leg[1])
        };
        let cost = SWERVE_COST / if self.is_rushing { 1 } else { 2 };
        (is_swerve && present.windows(2).all(is_open))
            .then(|| self.forecast(&present, field))
            .filter(|on_course| on_course.damage < damage + cost)
    }

    fn reason_to_give_up(&self, ahead: &Forecast, field: &Field) -> Option<String> {
        let (health, taken) = (
            self.pack(field.world).health,
            self.tally.report.damage_taken,
        );
        let Forecast { damage, haul, .. } = *ahead;
        // What it has come through, it would have to go back through.
        if (damage - taken) * 100 > health * field.config.runby.abort_damage_percent {
            Some(format!(
                "the rest of the way would cost {damage} of {health} hit points"
            ))
        } else if 3 * haul.gain < 2 * haul.cost && taken < UNHURT {
            Some(format!("it would now gain {} for {}", haul.gain, haul.cost))
        } else {
            None
        }
    }

    fn log_plan(&mut self, reason: Reason, length: i32, damage: i32, field: &mut Field) {
        let (choice, cause) = match reason {
            Reason::NewGoal => ("plan route", "the way in is"),
            Reason::Threatened => ("re-plan route", "it came under fire, and is now"),
            Reason::Blocked => ("re-plan route", "it was blocked, and is now"),
            Reason::Periodic => ("re-plan route", "on a routine look it is"),
        };
        // Among moving enemies the plan changes every few frames, which would drown the log.
        let quiet = if reason == Reason::Periodic { 120 } else { 24 };
        if field.world.frame - self.last_logged_plan >= quiet {
            self.last_logged_plan = field.world.frame;
            let way = self.course.waypoints();
            field.decide(
                self.id,
                choice,
                format!("{cause} {length} pixels and {damage} damage by {way:?}"),
            );
        }
    }
}
