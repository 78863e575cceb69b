//! One runby, from its launch to its end.

mod dash;
mod replan;
mod way_in;
mod way_out;

use rsbwapi::UnitType;

use super::doubts::shooters;
use super::forecast::Pack;
use super::hunt::{Hunt, Verdict};
use super::lanes;
use super::lurk::Lurk;
use super::prospect::Prospect;
use super::setbacks::Setbacks;
use super::tally::Tally;
use crate::grid::{Frame, Pixel};
use crate::path::Query;
use crate::squad::Field;
use crate::squad::contact::is_rooted;
use crate::squad::group::{self, units};
use crate::squad::route::{Course, shortest};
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
    /// What static defence takes on the way out, in hit points.
    toll: i32,
    /// Where the way in has to be taken in single file.
    gap: Option<Pixel>,
    way_in: Query,
    /// It has met the first fire, and nobody waits any more.
    is_rushing: bool,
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
            toll: prospect.forecast.toll,
            gap: prospect.gap,
            is_rushing: false,
            way_in: prospect.query(prospect.mineral_line),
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

    pub fn step(&mut self, field: &mut Field) {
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
            Phase::Running => self.run(center, field),
            Phase::Hunting(_) => self.hunt(center, field),
            Phase::Leaving { since } => self.leave(center, since, field),
            Phase::Lurking(_) => self.lurk(center, field),
            Phase::Over => {}
        }
    }

    fn pack(&self, world: &World) -> Pack {
        Pack::of(units(&self.members, world), world)
    }

    fn hunt(&mut self, center: Pixel, field: &mut Field) {
        let world = field.world;
        let Phase::Hunting(hunt) = &mut self.phase else {
            return;
        };
        let (base, pack) = (
            &world.bases.all()[self.target],
            units(&self.members, world).collect::<Vec<_>>(),
        );
        if world.frame.every(12, 0) {
            let around = if center.distance(base.mineral_line) < 320 {
                center
            } else {
                base.mineral_line
            };
            // From the depot's side, no mineral patch is in the way.
            let thickest = field.influence.densest_workers(around);
            self.quarry = thickest.map_or(base.mineral_line, |at| at.toward(base.mineral_line, 32));
        }
        // The route starts at the last of them, so that it serves them all.
        let rear = pack
            .iter()
            .map(|unit| unit.position)
            .max_by_key(|at| at.distance(self.quarry));
        let mover = if self.gap.is_some() {
            UnitType::Zerg_Zergling
        } else {
            UnitType::Zerg_Hydralisk
        };
        let query = Query::new(mover, rear.unwrap_or(center), self.quarry);
        let guns = |at| shooters(at, field).filter(|it| is_rooted(&it.unit)).count();
        let dashes = dash::is_worth_it(center, query, guns);
        self.course.steer(
            field.navigator,
            if dashes { shortest(query) } else { query },
        );
        match hunt.step(
            &pack,
            &self.course,
            self.tally.report.value_destroyed,
            field,
        ) {
            Verdict::Stay => {}
            Verdict::Cleared => self.phase = Phase::Over,
            Verdict::Leave(reason) => self.turn_back(reason, field),
        }
    }

    fn follow_course<'a>(
        &self,
        runners: impl Iterator<Item = &'a Unit>,
        destination: Pixel,
        field: &mut Field,
    ) {
        for (unit, next) in lanes::spread(runners, &self.course, field) {
            field
                .orders
                .want(unit.id, Action::Move(next.unwrap_or(destination)));
        }
    }

    pub fn conclude(self, field: &mut Field, setbacks: &mut Setbacks) -> RunbyReport {
        self.course.abandon(field.navigator);
        let report = self.tally.report;
        if report.value_destroyed < report.value_lost || self.block.is_some() {
            setbacks.note_failure(
                self.target,
                field.world.frame + field.config.runby.retry_frames,
            );
        }
        if let Some(at) = self.block {
            setbacks.note_block(at, field.world.frame);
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
