//! One raid: round the enemy's army to the base, and then at it until nothing is left or the pack is driven off.

use super::targets::{GROUNDS, Target};
use crate::combat::Aim;
use crate::grid::Frame;
use crate::mission::runby::rehearsal::{Pack, Rehearsal, Unknowns};
use crate::mission::runby::run::Runby;
use crate::mission::runby::tally::{Leg, Tally};
use crate::squad::group::{Objective, Squad, Stance};
use crate::squad::{Context, Roster};
use crate::threat::Sources;
use crate::world::{Base, Layer, Role, RunbyKind, RunbyReport, SquadView, Unit, UnitId, World};

/// With fewer than this left, it is over.
const FEWEST: usize = 3;
/// It has this many frames to get there, and as many again once it has.
const PATIENCE: i32 = 1200;
/// A pack that has retreated for this many frames from its base has been driven off.
const DRIVEN_OFF: i32 = 48;
/// It commits to a base from this many pixels.
const NEAR: i32 = 900;
/// A pack that has got no nearer for this many frames has found the way shut.
const STALLED: i32 = 360;

pub(super) enum Progress {
    GoesOn,
    /// It is near a main or a natural, whose static defence takes this many hit points on the way in.
    RunsIn {
        toll: i32,
    },
    Over,
}

#[derive(Debug)]
pub(super) struct Sortie {
    pub target: Target,
    pub members: Vec<UnitId>,
    roster: Roster,
    since: Frame,
    /// The fewest pixels that it has had to go, and when it last got nearer or fought.
    progress: (i32, Frame),
    /// Losses count from when it sets out, and damage from when it commits.
    pub tally: Tally,
    /// It is near enough to see what is there, and goes straight in.
    is_committed: bool,
}

impl Sortie {
    pub fn new(target: Target, pack: &[&Unit], context: &mut Context) -> Self {
        let world = context.world;
        let (id, base) = (context.new_squad_id(), &world.bases.all()[target.base]);
        let place = world.place_name(base.center);
        let reason = format!(
            "{} zerglings can be spared, and the base {place} calls for {}",
            pack.len(),
            target.fewest
        );
        context.decide(id, "launch runby", reason);
        let members: Vec<UnitId> = pack.iter().map(|it| it.id).collect();
        let report = RunbyReport {
            squad: id,
            kind: target.kind,
            target: base.mineral_line,
            ..RunbyReport::default()
        };
        Self {
            target,
            tally: Tally::new(report, &members, world),
            members,
            roster: Roster::default(),
            since: world.frame,
            progress: (i32::MAX, world.frame),
            is_committed: false,
        }
    }

    fn base<'a>(&self, world: &'a World) -> &'a Base {
        &world.bases.all()[self.target.base]
    }

    pub fn enlist(&mut self, offered: &[&Unit], context: &mut Context) {
        let mut pack = offered.to_vec();
        pack.retain(|unit| self.members.contains(&unit.id));
        self.roster.enlist(&pack, Role::Runby, context);
        let to = self.base(context.world).mineral_line;
        let is_guarded = context
            .threats
            .damage(Layer::Ground, Sources::Remembered, to.walk())
            > 0;
        let has_workers = context
            .world
            .enemies
            .near(to, GROUNDS)
            .any(|it| it.unit.kind.is_worker() && it.visible);
        for squad in &mut self.roster.squads {
            let is_there = squad.center.distance(to) < GROUNDS;
            squad.aim = if has_workers && is_there && !is_guarded {
                Aim::Workers
            } else {
                Aim::Army
            };
            squad.objective = if self.is_committed && squad.center.distance(to) < NEAR {
                Objective::Attack(to)
            } else {
                Objective::Join(to)
            };
        }
    }

    pub fn step(&mut self, context: &mut Context) {
        let (world, base) = (context.world, self.base(context.world));
        let leg = if self.is_committed {
            self.tally.watch_guards(context);
            Leg::In
        } else {
            Leg::Road
        };
        self.tally.watch(&self.members, base, leg, world);
        self.members.retain(|&id| context.holds(id));
        self.roster.step(context);
    }

    pub fn squads(&self) -> &[Squad] {
        &self.roster.squads
    }

    /// The largest squad changes as the pack splits and joins, and the review follows a runby by one id.
    pub fn views(&self) -> Vec<SquadView<'_>> {
        let mut views: Vec<SquadView> = self.squads().iter().map(Squad::view).collect();
        if let Some(pack) = views.first_mut() {
            pack.id = self.tally.report.squad;
        }
        views
    }

    /// It commits to the first of the `open` bases that it comes near, whichever it set out for.
    pub fn review(&mut self, open: &[Target], context: &mut Context) -> Progress {
        let world = context.world;
        let Some(pack) = (self.roster.squads.first()).filter(|_| self.members.len() >= FEWEST)
        else {
            return Progress::Over;
        };
        let is_near = |target: &&Target| {
            let walk = world.ground_distance(pack.center, target.gate);
            walk.is_some_and(|it| it < NEAR)
        };
        let near: Vec<Target> = open
            .iter()
            .chain([&self.target])
            .filter(is_near)
            .copied()
            .collect();
        let retreated = (pack.stance == Stance::Retreating)
            .then(|| world.frame - pack.stance_since.max(self.since));
        let to_go = (world.ground_distance(pack.center, self.base(world).center)).unwrap_or(0);
        if to_go < self.progress.0.max(NEAR) || pack.stance == Stance::Engaging {
            self.progress = (to_go.min(self.progress.0), world.frame);
        }
        let inner = near.iter().filter(|it| it.kind != RunbyKind::OuterBase);
        let rehearsed = inner.map(|&it| (it, self.rehearse(it, context)));
        let pays =
            |(_, it): &(Target, Rehearsal)| it.payoff.pays(context.config.runby.min_return_percent);
        if let Some((target, rehearsal)) = rehearsed
            .filter(pays)
            .max_by_key(|(_, it)| it.payoff.profit())
        {
            self.commit(target, context);
            return Progress::RunsIn {
                toll: rehearsal.toll,
            };
        }
        let easiest = near.iter().min_by_key(|it| it.fewest);
        if let Some(&target) = easiest.filter(|_| !self.is_committed && retreated.is_none()) {
            self.commit(target, context);
        }
        let is_driven_off = retreated > Some(DRIVEN_OFF) && (!near.is_empty() || self.is_committed)
            || world.frame - self.progress.1 > STALLED;
        if is_driven_off || self.target.is_cleared(world) || world.frame - self.since >= PATIENCE {
            Progress::Over
        } else {
            Progress::GoesOn
        }
    }

    pub fn run_in(mut self, toll: i32, context: &mut Context) -> Runby {
        self.roster.enlist(&[], Role::Runby, context);
        Runby::near(self.target.base, self.members, self.tally, toll)
    }

    pub fn end(mut self, context: &mut Context) -> RunbyReport {
        self.roster.enlist(&[], Role::Runby, context);
        context.decide(self.tally.report.squad, "end runby", self.tally.outcome());
        self.tally.report
    }

    /// A run from where the largest squad is now.
    fn rehearse(&self, target: Target, context: &Context) -> Rehearsal {
        let (world, squad) = (context.world, &self.roster.squads[0]);
        let (base, pack) = (
            &world.bases.all()[target.base],
            Pack::of(squad.units(world)),
        );
        let route =
            (squad.course.ahead_of(squad.center)).filter(|_| target.base == self.target.base);
        let way = route.unwrap_or(vec![squad.center, target.gate, base.center]);
        Rehearsal::of(
            pack,
            &way,
            base,
            Unknowns::default(),
            world,
            &context.config.runby,
        )
    }

    fn commit(&mut self, target: Target, context: &mut Context) {
        let (world, rehearsal) = (context.world, self.rehearse(target, context));
        (self.target, self.since, self.is_committed) = (target, world.frame, true);
        let base = self.base(world);
        let reason = format!(
            "{} zerglings are near the base {}; a run would cost {} hit points, and kill {} workers",
            self.members.len(),
            world.place_name(base.center),
            rehearsal.damage,
            rehearsal.payoff.kills
        );
        let report = &mut self.tally.report;
        context.decide(report.squad, "go in", reason);
        (report.kind, report.target) = (target.kind, base.mineral_line);
        report.defended |= rehearsal.damage > 0 || rehearsal.is_covered;
        report.damage_predicted = report.damage_taken + rehearsal.damage;
    }
}
