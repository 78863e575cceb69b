//! The run itself: following the route, and noticing when to give it up.

use rsbwapi::UnitType;

use super::{Phase, Runby};
use crate::grid::Pixel;
use crate::path::{Query, Reason};
use crate::squad::group::units;
use crate::squad::runby::hunt::Hunt;
use crate::squad::runby::prospect::ARRIVING;
use crate::squad::{Field, Scratch};
use crate::threat::Sources;
use crate::world::{Action, Layer, Unit, World};

/// A pack that gains fewer pixels than this in `BLOCK_FRAMES` is blocked.
const PROGRESS: i32 = 24;
const BLOCK_FRAMES: i32 = 24;
/// No zergling gets more pixels than this ahead of the pack's middle.
const PACK_LEAD: i32 = 72;
/// This many pixels from the target, turning back costs as much as going on.
const POINT_OF_NO_RETURN: i32 = 400;

impl Runby {
    pub(super) fn run(&mut self, center: Pixel, field: &mut Field, scratch: &mut Scratch) {
        let world = field.world;
        if self.tally.report.arrived > 0 {
            let report = &self.tally.report;
            let reason = format!(
                "{} of {} are alive, after {} damage; they kept to the route {}% of the time",
                self.members.len(),
                report.launched,
                report.damage_taken,
                self.tally.percent_on_route()
            );
            field.decide(self.id, "hunt workers", reason);
            self.phase = Phase::Hunting(Hunt::new(world.frame, false));
            return self.hunt(field, scratch);
        }
        // Defenders that were unknown at the launch count too.
        let mut guards = field
            .threats
            .attackers(
                Layer::Ground,
                Sources::Both,
                self.tally.report.target.walk(),
            )
            .filter_map(|attacker| world.enemies.get(attacker.unit?));
        self.tally.report.defended |= guards.any(|guard| !guard.unit.kind.is_worker());
        if let Some(reason) = self
            .replan(center, field)
            .or_else(|| self.find_block(world))
        {
            return self.turn_back(reason, field);
        }
        self.tally
            .watch_route(units(&self.members, world), self.course.waypoints());
        for unit in units(&self.members, world) {
            let action = self.run_step(unit, center, field);
            field.orders.want(unit.id, action);
        }
    }

    /// Follows the navigator's plans. Returns a reason if the latest says to give up.
    fn replan(&mut self, center: Pixel, field: &mut Field) -> Option<String> {
        let query = Query::new(UnitType::Zerg_Zergling, center, self.tally.report.target);
        let route = self.course.steer(field.navigator, query)?;
        if std::mem::replace(&mut self.revision, route.revision) == route.revision {
            return None;
        }
        let (reason, reaches, length) = (route.reason, route.reaches_destination(), route.length);

        let damage = self.damage_ahead(ARRIVING, field);
        let plan = format!(
            "{length} pixels and {damage} damage by {:?}",
            self.course.waypoints()
        );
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
            field.decide(self.id, choice, format!("{cause} {plan}"));
        }
        let health = self.health(field.world);
        if !reaches {
            Some("the way in turns out to be sealed".to_owned())
        } else if damage * 100 > health * field.config.runby.abort_damage_percent
            && length > POINT_OF_NO_RETURN
        {
            Some(format!(
                "the rest of the way would cost {damage} of {health} hit points"
            ))
        } else {
            None
        }
    }

    fn find_block(&mut self, world: &World) -> Option<String> {
        let remaining = |unit: &&Unit| {
            self.course
                .bearing(unit.position, 0)
                .map_or(0, |bearing| bearing.remaining)
        };
        let leader = units(&self.members, world).min_by_key(remaining)?;
        let is_touching = || {
            world.enemies.visible().any(|enemy| {
                enemy.unit.layer() == Layer::Ground
                    && !enemy.unit.kind.is_building()
                    && leader.gap(&enemy.unit) < 12
            })
        };
        if leader.position.distance(self.progress.0) > PROGRESS {
            self.progress = (leader.position, world.frame);
        }
        // With no enemy unit in the way it is only a jostle at a gap, which sorts itself out.
        let stalled = world.frame - self.progress.1;
        (stalled > 4 * BLOCK_FRAMES || (stalled > BLOCK_FRAMES && is_touching())).then(|| {
            self.block = Some(leader.position);
            format!("the way is held at {:?}", leader.position)
        })
    }

    fn run_step(&self, unit: &Unit, center: Pixel, field: &Field) -> Action {
        let lookahead = field.config.runby.lookahead;
        let Some((own, middle)) = self
            .course
            .bearing(unit.position, lookahead)
            .zip(self.course.bearing(center, 0))
        else {
            return Action::Move(center);
        };
        // A lone leader draws the first volleys and warns the defence, so it waits while it is safe to.
        let is_safe = field
            .threats
            .damage(Layer::Ground, Sources::Both, unit.position.walk())
            == 0;
        if is_safe && own.remaining + PACK_LEAD < middle.remaining {
            Action::Stop
        } else {
            Action::Move(own.next)
        }
    }
}
