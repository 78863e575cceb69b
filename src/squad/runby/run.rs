//! One runby, from its launch to its end.

use rsbwapi::UnitType;

use super::gauntlet::Gauntlet;
use super::hunt::{Hunt, Verdict};
use super::lurk::Lurk;
use super::prospect::{ARRIVING, Prospect};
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
/// This many pixels from the target, turning back costs as much as going on.
const POINT_OF_NO_RETURN: i32 = 400;
/// A pack stays inside when the way out would cost this many percent of its hit points, but only so often.
const DEAR_EXIT: i32 = 40;
const MOST_STAYS: i32 = 3;
/// A retreat that lasts longer than this many frames is left to the army.
const LONGEST_RETREAT: i32 = 480;

#[derive(Debug)]
enum Phase {
    Running,
    Hunting(Hunt),
    Leaving { since: Frame },
    Lurking(Lurk),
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
    /// How often it has stayed inside rather than leave.
    stays: i32,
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
            stays: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    pub fn view(&self) -> SquadView<'_> {
        let state = match self.phase {
            Phase::Running => "running",
            Phase::Hunting(_) => "hunting",
            Phase::Lurking(_) => "hiding",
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
            Phase::Lurking(_) => self.lurk(center, field),
            Phase::Over => {}
        }
    }

    fn run(&mut self, center: Pixel, field: &mut Field, scratch: &mut Scratch) {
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

    /// On the present course, but for its last `short_by` pixels.
    fn damage_ahead(&self, short_by: i32, field: &Field) -> i32 {
        let gauntlet = Gauntlet {
            way: self.course.waypoints(),
            short_by,
            size: self.members.len() as i32,
            ambush: None,
        };
        gauntlet.damage(field.world) * field.config.runby.damage_percent / 100
    }

    fn health(&self, world: &World) -> i32 {
        units(&self.members, world)
            .map(|unit| unit.hit_points)
            .sum()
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

    fn hunt(&mut self, field: &mut Field, scratch: &mut Scratch) {
        let world = field.world;
        let Phase::Hunting(hunt) = &mut self.phase else {
            return;
        };
        // Those that are still outside would otherwise turn to fight whatever chased them in.
        let (runners, hunters): (Vec<&Unit>, Vec<&Unit>) = units(&self.members, world)
            .partition(|unit| hunt.is_young(world.frame) && self.tally.is_inbound(unit.id));
        let line = self.tally.report.target;
        if world.frame.every(12, 0) {
            self.quarry = field.influence.densest_workers(line).unwrap_or(line);
        }
        // The route starts at the last of them, so that it serves them all.
        let rear = units(&self.members, world)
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
        for unit in runners {
            let bearing = self
                .course
                .bearing(unit.position, field.config.runby.lookahead);
            field.orders.want(
                unit.id,
                Action::Move(bearing.map_or(line, |bearing| bearing.next)),
            );
        }
        match verdict {
            Verdict::Stay => {}
            Verdict::Cleared => self.phase = Phase::Over,
            Verdict::Leave(reason) => self.turn_back(reason, field),
        }
    }

    fn turn_back(&mut self, reason: String, field: &mut Field) {
        field.decide(self.id, "leave", reason);
        self.course.clear(field.navigator);
        self.revision = 0;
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
        let plan = route.map(|route| (route.revision, route.reaches_destination(), route.damage));
        if let Some((revision, reaches, fire)) = plan {
            if (reaches && fire == 0 && world.frame - since > 72)
                || world.frame - since > LONGEST_RETREAT
            {
                self.phase = Phase::Over;
            } else if std::mem::replace(&mut self.revision, revision) == 0 {
                self.weigh_exit(center, reaches, field);
            }
        }
        self.follow_course(home, field);
    }

    /// A pack that is inside stays there if getting out would cost too much of it.
    fn weigh_exit(&mut self, center: Pixel, is_open: bool, field: &mut Field) {
        let world = field.world;
        let (damage, health) = (self.damage_ahead(0, field), self.health(world));
        let base = &world.bases.all()[self.target];
        let is_inside = world.area_at(center) == world.area_at(base.center);
        if !is_inside || (is_open && damage * 100 < health * DEAR_EXIT) {
            return;
        }
        self.stays += 1;
        let reason = if is_open {
            format!("the way out would cost {damage} of {health} hit points")
        } else {
            "the way out is shut".to_owned()
        };
        if let Some(lurk) = Lurk::begin(center, base, field).filter(|_| self.stays <= MOST_STAYS) {
            field.decide(
                self.id,
                "hide inside",
                format!("{reason}, so it waits at {:?}", lurk.spot),
            );
            self.phase = Phase::Lurking(lurk);
        } else {
            field.decide(self.id, "fight to the end", reason);
            self.phase = Phase::Hunting(Hunt::new(world.frame, true));
        }
    }

    fn lurk(&mut self, center: Pixel, field: &mut Field) {
        let Phase::Lurking(lurk) = &mut self.phase else {
            return;
        };
        let base = &field.world.bases.all()[self.target];
        lurk.step(center, base, field);
        let spot = lurk.spot;
        if let Some(reason) = lurk.reason_to_hunt(base, field.world) {
            field.decide(self.id, "hunt workers", reason.to_owned());
            self.phase = Phase::Hunting(Hunt::new(field.world.frame, false));
        }
        self.course.steer(
            field.navigator,
            Query::new(UnitType::Zerg_Zergling, center, spot),
        );
        self.follow_course(spot, field);
    }

    fn follow_course(&self, destination: Pixel, field: &mut Field) {
        for unit in units(&self.members, field.world) {
            let bearing = self
                .course
                .bearing(unit.position, field.config.runby.lookahead);
            field.orders.want(
                unit.id,
                Action::Move(bearing.map_or(destination, |bearing| bearing.next)),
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
