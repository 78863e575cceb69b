//! One runby, from its launch to its end.

mod dash;
mod replan;
mod road;
mod way_in;
mod way_out;

pub(in crate::mission) use road::Errand;
use rsbwapi::UnitType;

use super::blind_spots::shooters;
use super::hunt::{Hunt, Verdict};
use super::lanes;
use super::lurk::Lurk;
use super::prospect::Prospect;
use super::rehearsal::Pack;
use super::setbacks::Setbacks;
use super::tally::{Leg, Tally};
use crate::combat::is_rooted;
use crate::control;
use crate::grid::{Frame, Pixel};
use crate::path::Query;
use crate::squad::Context;
use crate::squad::group::{self, units};
use crate::squad::route::{Course, shortest};
use crate::world::{Action, BaseIndex, Role, RunbyReport, SquadId, SquadView, Unit, UnitId, World};

/// The workers are looked for once in this many frames: round the pack, once it is within this many pixels of them, and
/// from this many on the depot's side.
const LOOK_PERIOD: i32 = 12;
const AMONG_WORKERS: i32 = 320;
const DEPOT_SIDE: i32 = 32;

#[derive(Debug)]
enum Phase {
    /// The fewest pixels that it has had to go, and since when.
    Road {
        nearest: i32,
        since: Frame,
    },
    Running,
    Hunting(Hunt),
    Leaving {
        since: Frame,
    },
    Lurking(Lurk),
    Over,
}

#[derive(Debug)]
pub(in crate::mission) struct Runby {
    id: SquadId,
    pub target: BaseIndex,
    pub members: Vec<UnitId>,
    pub tally: Tally,
    errand: Errand,
    phase: Phase,
    course: Course,
    /// The last revision of the route that was looked at.
    revision: u32,
    /// Where the leader was when it last made progress, and when.
    progress: (Pixel, Frame),
    block: Option<Pixel>,
    /// Where the workers stand thickest.
    thickest: Pixel,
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
    pub(super) fn launch(
        id: SquadId,
        members: Vec<UnitId>,
        prospect: &Prospect,
        context: &mut Context,
    ) -> Self {
        context.decide(id, "launch runby", prospect.to_string());
        let way_in = prospect.query(prospect.mineral_line);
        let (target, errand) = (prospect.target, prospect.errand);
        let mut runby = Self::set_out(id, members, (target, way_in), errand, context.world);
        let report = &mut runby.tally.report;
        (report.defended, report.damage_predicted) = (prospect.defended, prospect.rehearsal.damage);
        Self {
            phase: Phase::Running,
            gap: prospect.gap,
            toll: prospect.rehearsal.toll,
            ..runby
        }
    }

    /// A pack that has yet to commit.
    pub fn set_out(
        id: SquadId,
        members: Vec<UnitId>,
        (target, way_in): (BaseIndex, Query),
        errand: Errand,
        world: &World,
    ) -> Self {
        let report = RunbyReport {
            squad: id,
            kind: errand.kind,
            target: way_in.to,
            ..RunbyReport::default()
        };
        Self {
            id,
            target,
            tally: Tally::new(report, &members, world),
            members,
            errand,
            phase: Phase::Road {
                nearest: i32::MAX,
                since: world.frame,
            },
            course: Course::new(id),
            revision: 0,
            progress: (Pixel::default(), world.frame),
            block: None,
            thickest: way_in.to,
            last_logged_plan: Frame::LONG_AGO,
            stays: 0,
            toll: 0,
            gap: None,
            is_rushing: false,
            way_in,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    pub fn view(&self) -> SquadView<'_> {
        let state = match self.phase {
            Phase::Road { .. } => "advancing",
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

    pub fn step(&mut self, context: &mut Context) {
        let world = context.world;
        let leg = match self.phase {
            Phase::Road { .. } => Leg::Road,
            Phase::Running | Phase::Hunting(_) => Leg::In,
            _ => Leg::Out,
        };
        self.tally
            .watch(&self.members, &world.bases.all()[self.target], leg, world);
        self.members.retain(|&id| context.holds(id));
        let Some(center) = group::center(units(&self.members, world)) else {
            self.phase = Phase::Over;
            return;
        };
        match self.phase {
            Phase::Road { .. } => self.travel(center, context),
            Phase::Running => self.run(center, context),
            Phase::Hunting(_) => self.hunt(center, context),
            Phase::Leaving { since } => self.leave(center, since, context),
            Phase::Lurking(_) => self.lurk(center, context),
            Phase::Over => {}
        }
    }

    fn pack(&self, world: &World) -> Pack {
        Pack::of(units(&self.members, world))
    }

    fn hunt(&mut self, center: Pixel, context: &mut Context) {
        let world = context.world;
        let Phase::Hunting(hunt) = &mut self.phase else {
            return;
        };
        let (base, pack) = (
            &world.bases.all()[self.target],
            units(&self.members, world).collect::<Vec<_>>(),
        );
        if world.frame.every(LOOK_PERIOD, 0) {
            let around = if center.distance(base.mineral_line) < AMONG_WORKERS {
                center
            } else {
                base.mineral_line
            };
            // From the depot's side, no mineral patch is in the way.
            let thickest = context.influence.densest_workers(around);
            self.thickest = thickest.map_or(base.mineral_line, |at| {
                at.toward(base.mineral_line, DEPOT_SIDE)
            });
        }
        // The route starts at the last of them, so that it serves them all.
        let rear = pack
            .iter()
            .map(|unit| unit.position)
            .max_by_key(|at| at.distance(self.thickest));
        let mover = if self.gap.is_some() {
            UnitType::Zerg_Zergling
        } else {
            UnitType::Zerg_Hydralisk
        };
        let query = Query::new(mover, rear.unwrap_or(center), self.thickest);
        let guns = |at| {
            shooters(at, context)
                .filter(|it| is_rooted(&it.unit))
                .count()
        };
        let dashes = dash::is_worth_it(center, query, guns);
        self.course.steer(
            context.navigator,
            if dashes { shortest(query) } else { query },
        );
        match hunt.step(
            &pack,
            &self.course,
            self.tally.report.value_destroyed,
            context,
        ) {
            Verdict::Stay => {}
            Verdict::Cleared if self.errand.razes() && hunt.is_worthwhile(world.frame) => {}
            Verdict::Cleared => self.phase = Phase::Over,
            Verdict::Hide => self.hide(center, context),
            Verdict::Leave(reason) => self.turn_back(reason, context),
        }
    }

    fn follow_course<'a>(
        &self,
        runners: impl Iterator<Item = &'a Unit>,
        destination: Pixel,
        context: &mut Context,
    ) {
        for (unit, next) in lanes::spread(runners, &self.course, context) {
            context.order(
                unit.id,
                control::rise_for(Action::Move(next.unwrap_or(destination)), unit),
            );
        }
    }

    pub fn end(self, context: &mut Context) -> RunbyReport {
        self.course.abandon(context.navigator);
        context.decide(self.id, "end runby", self.tally.outcome());
        self.tally.report
    }

    pub(super) fn conclude(self, context: &mut Context, setbacks: &mut Setbacks) -> RunbyReport {
        let (target, block) = (self.target, self.block);
        let report = self.end(context);
        let gain = report
            .value_destroyed
            .max(report.workers_killed * context.config.runby.worker_value);
        if report.arrived == 0 || gain < report.value_lost || block.is_some() {
            setbacks.note_failure(
                target,
                context.world.frame + context.config.runby.retry_frames,
            );
        }
        if let Some(at) = block {
            setbacks.note_block(at, context.world.frame);
        }
        report
    }
}
