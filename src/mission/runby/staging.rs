//! A pack that waits out of sight near the enemy, so that it commits on fresh knowledge.

use rsbwapi::UnitType;

use super::hideout::{hideout, is_watched};
use super::prospect::{Objection, Prospect};
use super::spare::{is_needed_at_home, is_needed_for_the_attack};
use super::{counterattack, lanes};
use crate::grid::{Frame, Pixel};
use crate::mission::scout::shy_away;
use crate::path::{Goal, Query};
use crate::squad::Context;
use crate::squad::group::{self, Stance, units};
use crate::squad::route::Course;
use crate::threat::Sources;
use crate::world::{
    Action, Layer, Role, RunbyKind, SquadId, SquadView, Unit, UnitId, World, rules,
};

/// The pack comes no nearer than this many pixels to ground that is still to be looked at.
const STAND_OFF: i32 = 448;
/// A zergling this many pixels ahead of the pack waits for it.
const LEAD: i32 = 160;
/// A spotter with no more hit points than this comes back.
const SPENT: i32 = 12;
/// Zerglings this many pixels from the pack join it unasked.
const RECRUITING: i32 = 640;
/// In pixels: a pack this far from home cannot help there, one this near a fight can, and a zergling this near its place stays.
const FAR_FROM_HOME: i32 = 1500;
const NEAR_A_FIGHT: i32 = 900;
const IN_PLACE: i32 = 56;
/// A pack with no more than this many pixels to walk home has not got out.
const INDOORS: i32 = 640;
/// Unseen soldiers of this value would stop a pack that met them.
const UNACCOUNTED: i32 = 250;
/// It waits for those to go by for no more than this many frames, since they may not be there at all.
const PATIENCE: i32 = 720;
/// A pack on its way home makes this many pixels a frame.
const HOMEWARD_SPEED: i32 = 8;

#[derive(Debug)]
pub(super) struct Staging {
    pub id: SquadId,
    pub members: Vec<UnitId>,
    pub course: Course,
    /// It goes back to the army when fewer than this are left.
    pub fewest: usize,
    /// It is there for when the enemy's army leaves home.
    pub lies_in_wait: bool,
    hideout: Pixel,
    left_home: Frame,
    since: Frame,
    last_promise: Frame,
    /// The target that it is closing in on, or looking at.
    lead: Option<Prospect>,
    /// The zergling that goes ahead to look.
    spotter: Option<UnitId>,
}

impl Staging {
    /// `None` when there is neither a target to close in on nor a place to hide.
    pub fn new(
        id: SquadId,
        pack: &[&Unit],
        near: Pixel,
        prospect: Option<Prospect>,
        context: &mut Context,
    ) -> Option<Self> {
        let lead = prospect.filter(Prospect::is_promising);
        let hideout = hideout(group::center(pack.iter().copied())?, near, context)
            .or(lead.as_ref().map(|_| context.world.front_base().center))?;
        let reason = format!(
            "{} zerglings can be spared to wait {} for an opening",
            pack.len(),
            context.world.place_name(hideout)
        );
        context.decide(id, "gather for a runby", reason);
        Some(Self {
            id,
            members: pack.iter().map(|unit| unit.id).collect(),
            course: Course::new(id),
            hideout,
            left_home: context.world.frame,
            since: context.world.frame,
            last_promise: context.world.frame,
            fewest: pack.len().min(context.config.runby.min_size as usize),
            lies_in_wait: false,
            lead,
            spotter: None,
        })
    }

    /// The way to the enemy's main and natural is its army's road. The forecast cannot place an army that has not been
    /// seen, so that must go by first.
    pub fn is_too_soon(&self, prospect: &Prospect, context: &Context) -> bool {
        self.lies_in_wait
            && context.world.frame - self.left_home < PATIENCE
            && context.intel.unseen_army >= UNACCOUNTED
            && !matches!(
                prospect.errand.kind,
                RunbyKind::OuterBase | RunbyKind::Onward
            )
            && !counterattack::has_passed(self.hideout, context)
    }

    /// Takes up the survey's latest word. With none, as while routes are being planned, nothing changes.
    pub fn follow(&mut self, prospect: Option<Prospect>, context: &mut Context) {
        let Some(prospect) = prospect else { return };
        let world = context.world;
        let closes_in = prospect.is_promising() && !self.is_too_soon(&prospect, context);
        let spotter = prospect.blind_spot.filter(|_| closes_in).and_then(|at| {
            // When the pack turns to another way in, the old spotter may be past the place without having seen it.
            let behind = units(&self.members, world).filter(|unit| !self.is_leading(unit, at));
            let nearest = (behind.clone().filter(|unit| unit.hit_points > SPENT))
                .min_by_key(|unit| unit.position.distance(at));
            let present = behind.clone().find(|unit| Some(unit.id) == self.spotter);
            present.or(nearest).map(|unit| unit.id)
        });
        self.spotter = spotter;
        if is_watched(self.hideout, world) {
            let center = group::center(units(&self.members, world));
            let other = center.and_then(|center| hideout(center, prospect.mineral_line, context));
            self.hideout = other.unwrap_or(world.front_base().center);
        }
        if prospect.is_promising() {
            self.last_promise = world.frame;
        }
        // An army that is all in sight and stays at home may do so for ever.
        let intel = context.intel;
        if self.lies_in_wait && (intel.unseen_army >= UNACCOUNTED || intel.move_out().is_some()) {
            (self.since, self.last_promise) = (world.frame, world.frame);
        }
        self.lead = closes_in.then_some(prospect);
    }

    /// Whether the spotter has just died, or been hurt too badly to go on.
    pub fn recall_spent_spotter(&mut self, world: &World) -> bool {
        self.spotter
            .take_if(|id| {
                world
                    .own_unit(*id)
                    .is_none_or(|unit| unit.hit_points <= SPENT)
            })
            .is_some()
    }

    /// Zerglings that have nothing else to do join it: those near by, and from anywhere while it is too small.
    pub fn take_in(&mut self, offered: &[&Unit], demand: Option<i32>, context: &Context) {
        let world = context.world;
        let Some(center) = group::center(units(&self.members, world)) else {
            return;
        };
        if demand.is_some_and(|size| size as usize > self.members.len()) {
            self.last_promise = world.frame;
        }
        for squad in context
            .others
            .iter()
            .filter(|squad| squad.role == Role::Army && squad.stance != Stance::Engaging)
        {
            let is_near = squad.center.distance(center) < RECRUITING;
            let most = if is_near {
                context.config.runby.max_size
            } else {
                demand.unwrap_or(0)
            };
            let mut recruits: Vec<&Unit> = super::zerglings(squad, offered);
            recruits.retain(|unit| !self.members.contains(&unit.id));
            recruits.truncate((most as usize).saturating_sub(self.members.len()));
            if !recruits.is_empty() && (is_near || !is_needed_at_home(&recruits, context)) {
                self.members.extend(recruits.iter().map(|unit| unit.id));
            }
        }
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

    pub fn reason_to_disband(&self, context: &Context) -> Option<&'static str> {
        let world = context.world;
        let pack: Vec<&Unit> = units(&self.members, world).collect();
        let is_near =
            |at: Pixel, reach: i32| pack.iter().any(|unit| unit.position.distance(at) < reach);
        // From there, a blow at the workers comes sooner than the pack could be home.
        let is_nearly_there = (self.lead.as_ref())
            .is_some_and(|lead| lead.pays() && !is_near(world.front_base().center, FAR_FROM_HOME));
        // An army that has only just set out is not yet far enough from home, and the pack is faster.
        let center = group::center(pack.iter().copied()).unwrap_or_default();
        let way_home = world
            .ground_distance(center, world.front_base().center)
            .unwrap_or(0);
        let arrival = context
            .intel
            .move_out()
            .and_then(|it| it.arrival(it.target?, world.frame));
        let can_wait = arrival.is_some_and(|frames| frames > way_home / HOMEWARD_SPEED);
        let is_shut_in = way_home < INDOORS && !counterattack::is_door_open(context);
        if pack.len() < self.fewest {
            Some("too few are left")
        } else if is_needed_for_the_attack(rules::total_value(pack.iter().copied()), context) {
            Some("the army is ready to attack")
        } else if can_wait {
            None
        } else if world.frame - self.since > context.config.runby.wait_frames {
            Some("no opening came")
        } else if world.frame - self.last_promise > context.config.runby.wait_frames / 3 {
            Some("no target is worth going for")
        } else if self.lies_in_wait && !is_shut_in {
            None
        } else if self.lead.is_none()
            && context.others.iter().any(|squad| {
                squad.stance == Stance::Engaging
                    && squad.members.len() > pack.len()
                    && is_near(squad.center, NEAR_A_FIGHT)
            })
        {
            Some("the army is fighting nearby")
        } else if !is_nearly_there && is_needed_at_home(&pack, context) {
            Some("they are needed at home")
        } else {
            None
        }
    }

    pub fn step(&mut self, context: &mut Context) {
        let world = context.world;
        self.members.retain(|&id| context.holds(id));
        let pack = units(&self.members, world).filter(|unit| Some(unit.id) != self.spotter);
        let Some(center) = group::center(pack) else {
            return;
        };
        let into_hiding = Query {
            goal: Goal::Approach,
            ..Query::new(UnitType::Zerg_Zergling, center, self.hideout)
        };
        let query = self
            .lead
            .as_ref()
            .map_or(into_hiding, |lead| lead.query(center));
        self.course.steer(context.navigator, query);
        if !world.frame.every(2, 0) {
            return;
        }
        let must_wait = self.lead.as_ref().is_some_and(|lead| {
            lead.objection != Some(Objection::TooFar)
                || lead
                    .blind_spot
                    .is_some_and(|at| at.distance(center) < STAND_OFF)
        });
        let braves_fire = self
            .lead
            .as_ref()
            .is_some_and(|lead| lead.blind_spot == lead.dark_spot);
        for (unit, onward) in lanes::spread(units(&self.members, world), &self.course, context) {
            let is_ahead = unit.position.distance(center) > LEAD;
            let next = match self.spotter {
                Some(spotter) if spotter == unit.id && must_wait => onward,
                _ if must_wait => Some(center),
                _ if is_ahead && self.is_leading(unit, center) => None,
                _ if unit.position.distance(center) > RECRUITING => Some(center),
                _ => onward,
            };
            let is_in_fire =
                context
                    .threats
                    .damage(Layer::Ground, Sources::Seen, unit.position.walk())
                    > 0;
            let action = if is_in_fire && !(braves_fire && self.spotter == Some(unit.id)) {
                Action::Move(context.influence.flee(unit.position, Layer::Ground))
            } else {
                shy_away(unit, &self.course, world)
                    .or(next)
                    .filter(|next| unit.position.distance(*next) >= IN_PLACE)
                    .map_or(Action::Stop, Action::Move)
            };
            context.order(unit.id, action);
        }
    }

    pub fn faces_a_gap(&self) -> bool {
        self.lead.as_ref().is_some_and(|lead| lead.gap.is_some())
    }

    /// The members that are not in `pack`, and are further along the way than all that are.
    pub fn ahead_of<'a>(&self, pack: &[&Unit], world: &'a World) -> Vec<&'a Unit> {
        let is_ahead = |unit: &&Unit| pack.iter().all(|it| self.is_leading(unit, it.position));
        let members = self.members.iter().filter_map(|&id| world.own_unit(id));
        members.filter(is_ahead).collect()
    }

    fn is_leading(&self, unit: &Unit, center: Pixel) -> bool {
        let remaining = |at| self.course.bearing(at, 0).map(|bearing| bearing.remaining);
        remaining(unit.position) < remaining(center)
    }
}
