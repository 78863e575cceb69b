//! One runby, from its launch to its end.

mod way_in;
mod way_out;

use rsbwapi::UnitType;

use super::gauntlet::Gauntlet;
use super::hunt::{Hunt, Verdict};
use super::lurk::Lurk;
use super::prospect::Prospect;
use super::survey::{Setback, Survey};
use super::tally::Tally;
use crate::grid::{Frame, Pixel};
use crate::path::Query;
use crate::squad::group::{self, units};
use crate::squad::route::Course;
use crate::squad::{Field, Scratch};
use crate::world::{Action, BaseIndex, Role, RunbyReport, SquadId, SquadView, Unit, UnitId, World};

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
        self.follow_course(runners, line, field);
        match verdict {
            Verdict::Stay => {}
            Verdict::Cleared => self.phase = Phase::Over,
            Verdict::Leave(reason) => self.turn_back(reason, field),
        }
    }

    fn follow_course<'a>(
        &self,
        runners: impl IntoIterator<Item = &'a Unit>,
        destination: Pixel,
        field: &mut Field,
    ) {
        for unit in runners {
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
