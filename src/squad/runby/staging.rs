//! A pack that waits out of sight near the enemy, so that it commits on fresh knowledge.

use rsbwapi::UnitType;

use super::hideout::{hideout, is_watched};
use super::lanes;
use super::prospect::{Objection, Prospect};
use super::spare::is_needed_at_home;
use crate::grid::{Frame, Pixel};
use crate::path::{Goal, Query};
use crate::squad::Field;
use crate::squad::group::{self, Squad, Stance, units};
use crate::squad::route::Course;
use crate::squad::scouts::shy_away;
use crate::threat::Sources;
use crate::world::{Action, Layer, Role, SquadId, SquadView, Unit, UnitId, World};

/// The pack comes no nearer than this many pixels to ground that is still to be looked at.
const STAND_OFF: i32 = 448;
/// A zergling this many pixels ahead of the pack waits for it.
const LEAD: i32 = 160;
/// A spotter with no more hit points than this comes back.
const SPENT: i32 = 12;
/// Zerglings this many pixels from the pack join it unasked.
const RECRUITING: i32 = 640;

#[derive(Debug)]
pub(super) struct Staging {
    pub id: SquadId,
    pub members: Vec<UnitId>,
    pub course: Course,
    hideout: Pixel,
    since: Frame,
    last_promise: Frame,
    /// The target that it is closing in on, or looking at.
    lead: Option<Prospect>,
    /// The zergling that goes ahead to look.
    spotter: Option<UnitId>,
}

impl Staging {
    /// `None` when there is neither a target to close in on nor a place to hide.
    pub fn new(id: SquadId, pack: &[&Unit], prospect: Prospect, field: &mut Field) -> Option<Self> {
        let hideout = hideout(
            group::center(pack.iter().copied())?,
            prospect.mineral_line,
            field,
        )
        .or(prospect
            .is_promising()
            .then(|| field.world.front_base().center))?;
        let reason = format!(
            "{} zerglings can be spared to wait at {hideout:?} for an opening",
            pack.len()
        );
        field.decide(id, "gather for a runby", reason);
        Some(Self {
            id,
            members: pack.iter().map(|unit| unit.id).collect(),
            course: Course::new(id),
            hideout,
            since: field.world.frame,
            last_promise: field.world.frame,
            lead: Some(prospect).filter(Prospect::is_promising),
            spotter: None,
        })
    }

    /// Takes up the survey's latest word. With none, as while routes are being planned, nothing changes.
    pub fn follow(&mut self, prospect: Option<Prospect>, field: &mut Field) {
        let Some(prospect) = prospect else { return };
        let world = field.world;
        let spotter = prospect
            .blind_spot
            .filter(|_| prospect.is_promising())
            .and_then(|at| {
                let nearest = || {
                    units(&self.members, world)
                        .filter(|unit| unit.hit_points > SPENT)
                        .min_by_key(|unit| unit.position.distance(at))
                        .map(|unit| unit.id)
                };
                self.spotter
                    .filter(|id| self.members.contains(id))
                    .or_else(nearest)
            });
        self.spotter = spotter;
        if is_watched(self.hideout, world) {
            let center = group::center(units(&self.members, world));
            let other = center.and_then(|center| hideout(center, prospect.mineral_line, field));
            self.hideout = other.unwrap_or(world.front_base().center);
        }
        if prospect.is_promising() {
            self.last_promise = world.frame;
        }
        self.lead = Some(prospect).filter(Prospect::is_promising);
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
    pub fn take_in(&mut self, army: &mut [Squad], demand: Option<i32>, field: &Field) {
        let world = field.world;
        let Some(center) = group::center(units(&self.members, world)) else {
            return;
        };
        if demand.is_some_and(|size| size as usize > self.members.len()) {
            self.last_promise = world.frame;
        }
        for squad in army
            .iter_mut()
            .filter(|squad| squad.role == Role::Army && squad.stance != Stance::Engaging)
        {
            let is_near = squad.center.distance(center) < RECRUITING;
            let most = if is_near {
                field.config.runby.max_size
            } else {
                demand.unwrap_or(0)
            };
            let recruits: Vec<&Unit> = (squad
                .units(world)
                .filter(|unit| unit.kind == UnitType::Zerg_Zergling))
            .take((most as usize).saturating_sub(self.members.len()))
            .collect();
            if !recruits.is_empty() && (is_near || !is_needed_at_home(&recruits, world)) {
                self.members.extend(recruits.iter().map(|unit| unit.id));
                squad.members.retain(|id| !self.members.contains(id));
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

    pub fn reason_to_disband(&self, army: &[Squad], field: &Field) -> Option<&'static str> {
        let world = field.world;
        let pack: Vec<&Unit> = units(&self.members, world).collect();
        let is_near =
            |at: Pixel, reach: i32| pack.iter().any(|unit| unit.position.distance(at) < reach);
        // From there, a blow at the workers comes sooner than the pack could be home.
        let is_nearly_there = (self.lead.as_ref())
            .is_some_and(|lead| lead.pays(field) && !is_near(world.front_base().center, 1500));
        if pack.len() < field.config.runby.min_size as usize {
            Some("too few are left")
        } else if world.frame - self.since > field.config.runby.wait_frames {
            Some("no opening came")
        } else if world.frame - self.last_promise > field.config.runby.wait_frames / 3 {
            Some("no target is worth going for")
        } else if army.iter().any(|squad| {
            squad.stance == Stance::Engaging
                && squad.members.len() > pack.len()
                && is_near(squad.center, 900)
        }) {
            Some("the army is fighting nearby")
        } else if !is_nearly_there && is_needed_at_home(&pack, world) {
            Some("they are needed at home")
        } else {
            None
        }
    }

    pub fn step(&mut self, field: &mut Field) {
        let world = field.world;
        self.members.retain(|&id| world.own_unit(id).is_some());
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
        self.course.steer(field.navigator, query);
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
        for (unit, onward) in lanes::spread(units(&self.members, world), &self.course, field) {
            let is_ahead = unit.position.distance(center) > LEAD;
            let next = match self.spotter {
                Some(spotter) if spotter == unit.id && must_wait => onward,
                _ if must_wait => Some(center),
                _ if is_ahead && self.is_leading(unit, center) => None,
                _ if unit.position.distance(center) > RECRUITING => Some(center),
                _ => onward,
            };
            let is_in_fire =
                field
                    .threats
                    .damage(Layer::Ground, Sources::Seen, unit.position.walk())
                    > 0;
            let action = if is_in_fire && !(braves_fire && self.spotter == Some(unit.id)) {
                Action::Move(field.influence.flee(unit.position, Layer::Ground))
            } else {
                shy_away(unit, &self.course, world)
                    .or(next)
                    .filter(|next| unit.position.distance(*next) >= 56)
                    .map_or(Action::Stop, Action::Move)
            };
            field.orders.want(unit.id, action);
        }
    }

    fn is_leading(&self, unit: &Unit, center: Pixel) -> bool {
        let remaining = |at| self.course.bearing(at, 0).map(|bearing| bearing.remaining);
        remaining(unit.position) < remaining(center)
    }
}
