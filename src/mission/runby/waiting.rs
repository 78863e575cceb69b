//! A pack that waits out of sight: for the enemy's army to go by, or for its next mineral line.

use rsbwapi::UnitType;

use super::hideout::{hideout, is_watched};
use super::spare::is_needed_at_home;
use super::targets::Target;
use super::{counterattack, lanes};
use crate::grid::{Frame, Pixel};
use crate::path::{Goal, Query};
use crate::squad::Context;
use crate::squad::group::{self, units};
use crate::squad::route::Course;
use crate::world::{Action, Role, RunbyKind, RunbyReport, SquadId, SquadView, Unit, UnitId};

/// A zergling this many pixels from its place stays.
const IN_PLACE: i32 = 56;
/// A pack with no more than this many pixels to walk home has not got out.
const INDOORS: i32 = 640;
/// Unseen soldiers of this value would stop a pack that met them.
const UNACCOUNTED: i32 = 250;
/// It waits for those to go by for no more than this many frames, since they may not be there at all.
const PATIENCE: i32 = 720;
/// Survivors wait for this many frames, in which every base is weighed.
const SECOND_WIND: i32 = 120;

#[derive(Debug)]
pub(super) struct Waiting {
    pub id: SquadId,
    /// A counterattack, or the way onward.
    pub kind: RunbyKind,
    pub course: Course,
    members: Vec<UnitId>,
    /// It goes back to the army when fewer than this are left.
    fewest: usize,
    near: Pixel,
    hideout: Pixel,
    since: Frame,
    /// When the enemy's army was last on the move, or partly unseen.
    last_hope: Frame,
}

impl Waiting {
    /// `None` when there is no place to hide.
    pub fn new(
        pack: &[&Unit],
        near: Pixel,
        kind: RunbyKind,
        context: &mut Context,
    ) -> Option<Self> {
        let hideout = hideout(group::center(pack.iter().copied())?, near, context)?;
        let (id, world) = (context.new_squad_id(), context.world);
        let reason = format!(
            "{} zerglings can be spared to wait {} for an opening",
            pack.len(),
            world.place_name(hideout)
        );
        context.decide(id, "gather for a runby", reason);
        Some(Self {
            id,
            kind,
            course: Course::new(id),
            members: pack.iter().map(|unit| unit.id).collect(),
            fewest: pack.len().min(context.config.runby.min_size as usize),
            near,
            hideout,
            since: world.frame,
            last_hope: world.frame,
        })
    }

    /// The way to the enemy's main and natural is its army's road. The forecast cannot place an army that has not been
    /// seen, so that must go by first.
    pub fn pack_for<'a>(&self, target: &Target, context: &Context<'a>) -> Vec<&'a Unit> {
        let is_too_soon = self.kind == RunbyKind::Counterattack
            && target.kind != RunbyKind::OuterBase
            && context.world.frame - self.since < PATIENCE
            && context.intel.unseen_army >= UNACCOUNTED
            && !counterattack::has_passed(self.hideout, context);
        let members = self.members.iter().filter(|_| !is_too_soon);
        (members.filter_map(|&id| context.world.own_unit(id))).collect()
    }

    pub fn view(&self) -> SquadView<'_> {
        SquadView {
            id: self.id,
            role: Role::Runby,
            state: "gathering",
            members: &self.members,
            route: self.course.waypoints(),
        }
    }

    pub fn reason_to_disband(
        &mut self,
        past: &[RunbyReport],
        context: &Context,
    ) -> Option<&'static str> {
        let (world, intel) = (context.world, context.intel);
        let pack: Vec<&Unit> = units(&self.members, world).collect();
        // An army that is all in sight and stays at home may do so for ever.
        if intel.unseen_army >= UNACCOUNTED || intel.move_out().is_some() {
            self.last_hope = world.frame;
        }
        let center = group::center(pack.iter().copied()).unwrap_or_default();
        let way_home = world.ground_distance(center, world.front_base().center);
        let is_shut_in = way_home < Some(INDOORS) && !counterattack::is_door_open(context);
        let lies_in_wait =
            self.kind == RunbyKind::Counterattack && counterattack::is_due(past, context);
        if pack.len() < self.fewest {
            Some("too few are left")
        } else if world.frame - self.last_hope > context.config.runby.wait_frames {
            Some("no opening came")
        } else if !lies_in_wait && world.frame - self.since > SECOND_WIND {
            Some("no target is worth going for")
        } else {
            (is_shut_in && is_needed_at_home(&pack, context)).then_some("they are needed at home")
        }
    }

    pub fn step(&mut self, context: &mut Context) {
        let world = context.world;
        self.members.retain(|&id| context.holds(id));
        let Some(center) = group::center(units(&self.members, world)) else {
            return;
        };
        if is_watched(self.hideout, world) {
            self.hideout = hideout(center, self.near, context).unwrap_or(world.front_base().center);
        }
        let query = Query {
            goal: Goal::Approach,
            ..Query::new(UnitType::Zerg_Zergling, center, self.hideout)
        };
        self.course.steer(context.navigator, query);
        for (unit, next) in lanes::spread(units(&self.members, world), &self.course, context) {
            let next = if lanes::is_in_fire(unit.position, context) {
                Some(context.influence.flee(unit.position, unit.layer()))
            } else {
                next.filter(|it| unit.position.distance(*it) >= IN_PLACE)
            };
            context.order(unit.id, next.map_or(Action::Stop, Action::Move));
        }
    }
}
