//! One raid: round the enemy's army to the base, and then at it until nothing is left or the pack is driven off.

use super::targets::Target;
use crate::grid::Frame;
use crate::mission::runby::rehearsal::{Pack, Rehearsal, Unknowns};
use crate::mission::runby::tally::Tally;
use crate::squad::Context;
use crate::squad::group::{Objective, Squad, Stance, units};
use crate::world::{Base, Enemy, Layer, RunbyKind, RunbyReport, Unit, UnitId, World};

/// With fewer than this left, it is over.
const FEWEST: usize = 3;
/// It has this many frames to get there, and as many again once it has.
const PATIENCE: i32 = 1200;
/// A pack that has retreated for this many frames from its base has been driven off.
const DRIVEN_OFF: i32 = 48;
/// It commits to a base from this many pixels.
const NEAR: i32 = 900;
/// What stands this many pixels from a base goes with it.
const GROUNDS: i32 = 320;

#[derive(Debug)]
pub(super) struct Sortie {
    pub target: Target,
    pub members: Vec<UnitId>,
    since: Frame,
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
            since: world.frame,
            is_committed: false,
        }
    }

    fn base<'a>(&self, world: &'a World) -> &'a Base {
        &world.bases.all()[self.target.base]
    }

    pub fn objective(&self, squad: &Squad, world: &World) -> Objective {
        let to = self.base(world).mineral_line;
        if self.is_committed && squad.center.distance(to) < NEAR {
            Objective::Attack(to)
        } else {
            Objective::Join(to)
        }
    }

    pub fn watch(&mut self, context: &Context) {
        let (world, base) = (context.world, self.base(context.world));
        self.tally
            .watch(&self.members, base, self.is_committed, world);
        self.members.retain(|&id| context.holds(id));
    }

    /// `pack` is its largest squad. It commits to the first of the `open` bases that it comes near, whichever it set out for.
    pub fn goes_on(
        &mut self,
        pack: Option<&Squad>,
        open: &[Target],
        context: &mut Context,
    ) -> bool {
        let world = context.world;
        let Some(pack) = pack.filter(|_| self.members.len() >= FEWEST) else {
            return false;
        };
        let is_near = |target: &&Target| {
            let walk = world.ground_distance(pack.center, world.bases.all()[target.base].center);
            walk.is_some_and(|it| it < NEAR)
        };
        let near = open.iter().chain([&self.target]).find(is_near).copied();
        let retreated =
            (pack.stance == Stance::Retreating).then(|| world.frame - pack.stance_since);
        if let Some(target) = near.filter(|_| !self.is_committed && retreated.is_none()) {
            (self.target, self.since) = (target, world.frame);
            self.commit(pack, context);
        }
        let is_driven_off = retreated > Some(DRIVEN_OFF) && (near.is_some() || self.is_committed);
        !is_driven_off && !self.is_cleared(world) && world.frame - self.since < PATIENCE
    }

    /// An outer base is razed. The others are the army's to raze, so only their workers count.
    fn is_cleared(&self, world: &World) -> bool {
        let base = self.base(world);
        let is_prey = |it: &Enemy| {
            it.unit.layer() == Layer::Ground
                && (self.target.kind == RunbyKind::OuterBase || it.unit.kind.is_worker())
        };
        world.visible.get(base.mineral_line.tile())
            && !world.enemies.near(base.center, GROUNDS).any(is_prey)
    }

    fn commit(&mut self, squad: &Squad, context: &mut Context) {
        let (world, config) = (context.world, &context.config.runby);
        let (base, pack) = (self.base(world), Pack::of(units(&self.members, world)));
        let way = (squad.course.ahead_of(squad.center)).unwrap_or(vec![squad.center, base.center]);
        let rehearsal = Rehearsal::of(pack, &way, base, Unknowns::default(), world, config);
        let reason = format!(
            "{} zerglings are near the base {}, and would lose {} hit points on the way in",
            pack.size,
            world.place_name(base.center),
            rehearsal.damage
        );
        let report = &mut self.tally.report;
        context.decide(report.squad, "go in", reason);
        (report.kind, report.target) = (self.target.kind, base.mineral_line);
        report.defended = rehearsal.damage > 0 || rehearsal.is_covered;
        report.damage_predicted = rehearsal.damage;
        self.is_committed = true;
    }
}
