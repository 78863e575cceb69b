//! One runby, from its launch to its end.

use rsbwapi::UnitType;

use super::hunt::{Hunt, Verdict};
use super::prospect::Prospect;
use super::survey::{Setback, Survey};
use super::tally::Tally;

use crate::grid::{Frame, Pixel};
use crate::path::{Query, Reason};
use crate::squad::group::{self, units};
use crate::squad::route::Course;
use crate::squad::{Field, Scratch};
use crate::threat::Sources;
use crate::world::{
    Action, BaseIndex, Layer, Role, RunbyReport, SquadId, SquadView, Unit, UnitId, World,
};

/// A pack that gains fewer pixels than this in `BLOCK_FRAMES` is blocked.
const PROGRESS: i32 = 24;
const BLOCK_FRAMES: i32 = 24;
/// No zergling gets more pixels than this ahead of the pack's middle.
const PACK_LEAD: i32 = 72;
/// A retreat that lasts longer than this many frames is left to the army.
const LONGEST_RETREAT: i32 = 480;

#[derive(Debug)]
enum Phase {
    Running,
    Hunting(Hunt),
    Leaving { since: Frame },
    Over,
}

#[derive(Debug)]
pub(super) struct Runby {
    id: SquadId,
    pub target: BaseIndex,
    pub members: Vec<UnitId>,
    pub tally: Tally,
    phase: Phase,
    course: Course,
    /// The last revision of the route that was looked at.
    revision: u32,
    /// Where the leader was when it last made progress, and when.
    progress: (Pixel, Frame),
    block: Option<Pixel>,
    /// Where the workers stand thickest.
    quarry: Pixel,
    last_logged_plan: Frame,
}

impl Runby {
    pub fn launch(
        id: SquadId,
        members: Vec<UnitId>,
        prospect: &Prospect,
        field: &mut Field,
    ) -> Self {
        field.decide(id, "launch runby", prospect.to_string());
        Self {
            id,
            target: prospect.target,
            tally: Tally::new(id, &members, prospect, field.world),
            members,
            phase: Phase::Running,
            course: Course::new(id),
            revision: 0,
            progress: (Pixel::default(), field.world.frame),
            block: None,
            quarry: prospect.mineral_line,
            last_logged_plan: Frame::LONG_AGO,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    pub fn view(&self) -> SquadView<'_> {
        let state = match self.phase {
            Phase::Running => "running",
            Phase::Hunting(_) => "hunting",
            Phase::Leaving { .. } | Phase::Over => "leaving",
        };
        SquadView {
            id: self.id,
            role: Role::Runby,
            state,
            members: &self.members,
            route: self.course.waypoints(),
        }
    }

    pub fn step(&mut self, field: &mut Field, scratch: &mut Scratch) {
        let world = field.world;
        let is_going_in = matches!(self.phase, Phase::Running | Phase::Hunting(_));
        self.tally.watch(
            &self.members,
            &world.bases.all()[self.target],
            is_going_in,
            world,
        );
        self.members.retain(|&id| world.own_unit(id).is_some());
        let Some(center) = group::center(units(&self.members, world)) else {
            self.phase = Phase::Over;
            return;
        };
        match self.phase {
            Phase::Running => self.run(center, field, scratch),
            Phase::Hunting(_) => self.hunt(field, scratch),
            Phase::Leaving { since } => self.leave(center, since, field),
            Phase::Over => {}
        }
    }

    fn run(&mut self, center: Pixel, field: &mut Field, scratch: &mut Scratch) {
        let world = field.world;
        if self.tally.report.arrived > 0 {
            let report = &self.tally.report;
            let reason = format!(
                "{} of {} are alive, after {} damage",
                self.members.len(),
                report.launched,
                report.damage_taken
            );
            field.decide(self.id, "hunt workers", reason);
            self.phase = Phase::Hunting(Hunt::new(world.frame));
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
        let damage = route.damage * field.config.runby.damage_percent / 100;
        let plan = format!(
            "{length} pixels and {damage} damage by {:?}",
            route.waypoints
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
        let health: i32 = units(&self.members, field.world)
            .map(|unit| unit.hit_points)
            .sum();
        if !reaches {
            Some("the way in turns out to be sealed".to_owned())
        } else if damage * 100 > health * field.config.runby.abort_damage_percent {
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
            world
                .enemies
                .visible()
                .any(|enemy| enemy.unit.layer() == Layer::Ground && leader.gap(&enemy.unit) < 24)
        };
        if leader.position.distance(self.progress.0) > PROGRESS {
            self.progress = (leader.position, world.frame);
        }
        // With no enemy in the way it is only a jostle among our own, which sorts itself out.
        let stalled = world.frame - self.progress.1;
        (stalled > 8 * BLOCK_FRAMES || (stalled > BLOCK_FRAMES && is_touching())).then(|| {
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

    fn hunt(&mut self, field: &mut Field, scratch: &mut Scratch) {
        let world = field.world;
        let Phase::Hunting(hunt) = &mut self.phase else {
            return;
        };
        let hunters: Vec<&Unit> = units(&self.members, world).collect();
        let line = self.tally.report.target;
        if world.frame.every(12, 0) {
            self.quarry = field.influence.densest_workers(line).unwrap_or(line);
        }
        // The route starts at the last of them, so that it serves them all.
        let rear = hunters
            .iter()
            .map(|unit| unit.position)
            .max_by_key(|at| at.distance(self.quarry));
        self.course.steer(
            field.navigator,
            Query::new(UnitType::Zerg_Zergling, rear.unwrap_or(line), self.quarry),
        );
        let verdict = hunt.step(
            &hunters,
            &self.course,
            self.tally.report.value_destroyed,
            field,
            scratch,
        );
        match verdict {
            Verdict::Stay => {}
            Verdict::Cleared => self.phase = Phase::Over,
            Verdict::Leave(reason) => self.turn_back(reason, field),
        }
    }

    fn turn_back(&mut self, reason: String, field: &mut Field) {
        field.decide(self.id, "leave", reason);
        self.course.clear(field.navigator);
        self.phase = Phase::Leaving {
            since: field.world.frame,
        };
    }

    fn leave(&mut self, center: Pixel, since: Frame, field: &mut Field) {
        let world = field.world;
        let home = world.front_base().center;
        let route = self.course.steer(
            field.navigator,
            Query::new(UnitType::Zerg_Zergling, center, home),
        );
        let is_out = route.is_some_and(|route| route.damage == 0 && route.reaches_destination());
        if (is_out && world.frame - since > 72) || world.frame - since > LONGEST_RETREAT {
            self.phase = Phase::Over;
        }
        for unit in units(&self.members, world) {
            let bearing = self
                .course
                .bearing(unit.position, field.config.runby.lookahead);
            field.orders.want(
                unit.id,
                Action::Move(bearing.map_or(home, |bearing| bearing.next)),
            );
        }
    }

    pub fn conclude(self, field: &mut Field, survey: &mut Survey) -> RunbyReport {
        self.course.abandon(field.navigator);
        let report = self.tally.report;
        if report.value_destroyed <= report.value_lost {
            survey.note(Setback {
                target: self.target,
                when: field.world.frame,
                block: self.block,
            });
        }
        let RunbyReport {
            launched,
            arrived,
            lost,
            workers_killed,
            value_destroyed,
            value_lost,
            ..
        } = report;
        let reason = format!(
            "{arrived} of {launched} arrived and {lost} died; {workers_killed} workers killed, \
             {value_destroyed} destroyed for {value_lost}"
        );
        field.decide(self.id, "end runby", reason);
        report
    }
}
