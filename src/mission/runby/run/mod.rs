//! One runby, from its launch to its end.

mod dash;
mod replan;
mod road;
mod way_in;
mod way_out;

use road::Road;
use rsbwapi::UnitType;

use super::errand::Errand;
use super::hunt::{Hunt, Verdict};
use super::lurk::Lurk;
use super::rehearsal::Pack;
use super::stragglers::Stragglers;
use super::tally::{Leg, Tally};
use crate::combat::is_rooted;
use crate::control;
use crate::grid::{Frame, Pixel};
use crate::path::Query;
use crate::squad::Context;
use crate::squad::group::{self, units};
use crate::squad::route::{Course, shortest};
use crate::threat::Sources;
use crate::world::{
    Action, BaseIndex, Layer, Role, RunbyReport, SquadId, SquadView, Unit, UnitId, World,
};

/// The workers are looked for once in this many frames: round the pack, once it is within this many pixels of them, and
/// from this many on the depot's side.
const LOOK_PERIOD: i32 = 12;
const AMONG_WORKERS: i32 = 320;
const DEPOT_SIDE: i32 = 32;

#[derive(Debug)]
enum Phase {
    Road(Road),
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
    errand: Errand,
    phase: Phase,
    course: Course,
    stragglers: Stragglers,
    /// The last revision of the route that was looked at.
    revision: u32,
    /// Where the leader was when it last made progress, and when.
    progress: (Pixel, Frame),
    pub has_committed: bool,
    /// Where the workers stand thickest.
    thickest: Pixel,
    last_logged_plan: Frame,
    /// How often it has stayed inside rather than leave.
    stays: i32,
    /// What static defence takes on the way out, in hit points.
    toll: i32,
    /// It has met the first fire, and nobody waits any more.
    is_rushing: bool,
}

impl Runby {
    pub fn set_out(id: SquadId, members: Vec<UnitId>, errand: Errand, world: &World) -> Self {
        let report = RunbyReport {
            squad: id,
            kind: errand.kind,
            target: errand.base(world).mineral_line,
            ..RunbyReport::default()
        };
        Self {
            id,
            target: errand.target,
            thickest: report.target,
            tally: Tally::new(report, &members, world),
            members,
            errand,
            phase: Phase::Road(Road::new(world.frame)),
            course: Course::new(id),
            stragglers: Stragglers::new(id),
            revision: 0,
            progress: (Pixel::default(), world.frame),
            has_committed: false,
            last_logged_plan: Frame::LONG_AGO,
            stays: 0,
            toll: 0,
            is_rushing: false,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    pub fn view(&self) -> SquadView<'_> {
        let state = match self.phase {
            Phase::Road(_) => "advancing",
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
            Phase::Road(_) => Leg::Road,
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
            Phase::Road(_) => self.travel(center, context),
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
        self.stragglers.clear(context.navigator);
        let base = self.errand.base(world);
        let pack: Vec<&Unit> = units(&self.members, world).collect();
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
        let mover = if self.errand.gap.is_some() {
            UnitType::Zerg_Zergling
        } else {
            UnitType::Zerg_Hydralisk
        };
        let query = Query::new(mover, rear.unwrap_or(center), self.thickest);
        let guns = |at: Pixel| {
            let attackers = (context.threats).attackers(Layer::Ground, Sources::Both, at.walk());
            let known = attackers.filter_map(|it| world.enemies.get(it.unit?));
            known.filter(|it| is_rooted(&it.unit)).count()
        };
        let dashes = dash::is_worth_it(center, query, guns);
        self.course.steer(
            context.navigator,
            if dashes { shortest(query) } else { query },
        );
        let destroyed = self.tally.report.value_destroyed;
        match hunt.step(&pack, &self.course, destroyed, context) {
            Verdict::Stay => {}
            Verdict::Cleared if self.errand.razes && hunt.is_worthwhile(world.frame) => {}
            Verdict::Cleared => self.phase = Phase::Over,
            Verdict::Hide => self.hide(center, context),
            Verdict::Leave(reason) => self.turn_back(reason, context),
        }
    }

    fn follow_course(
        &mut self,
        goes: impl Fn(&&Unit) -> bool,
        destination: Pixel,
        context: &mut Context,
    ) {
        let runners = units(&self.members, context.world).filter(goes);
        for (unit, next) in self.stragglers.spread(runners, &self.course, context) {
            context.order(
                unit.id,
                control::rise_for(Action::Move(next.unwrap_or(destination)), unit),
            );
        }
    }

    /// A pack that turned back before it had committed, or lost a zergling, has made no runby.
    pub fn end(mut self, context: &mut Context) -> Option<RunbyReport> {
        self.forget_the_shortest(context);
        self.stragglers.clear(context.navigator);
        self.course.abandon(context.navigator);
        context.decide(self.id, "end runby", self.tally.outcome());
        self.tally.report.defended &= self.has_committed;
        Some(self.tally.report).filter(|it| self.has_committed || it.lost > 0)
    }
}
