//! A pack that waits out of sight near the enemy, so that it commits on fresh knowledge.

use rsbwapi::{UnitType, UpgradeType};

use super::prospect::{Objection, Prospect};
use crate::grid::{Frame, Pixel, Walk};
use crate::path::{Goal, Query};
use crate::squad::Field;
use crate::squad::group::{self, Objective, Squad, Stance, units};
use crate::squad::route::{Course, distance_to};
use crate::threat::Sources;
use crate::world::{Action, Layer, Role, SquadId, SquadView, Unit, UnitId, World, rules};

/// A hideout is at least this many pixels from the enemy's buildings and from its army's road.
const OUT_OF_SIGHT: i32 = 416;
/// The pack comes no nearer than this many pixels to ground that is still to be looked at.
const STAND_OFF: i32 = 448;
/// Enemies this many pixels from our front base are at its door.
const DOORSTEP: i32 = 1000;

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

/// Slow zerglings get caught, and an army on the march or a base under attack needs them more.
pub(super) fn can_spare(squad: &Squad, pack: &[&Unit], prospect: &Prospect, world: &World) -> bool {
    let upgrades = &world.holdings.upgrades;
    let army = rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)));
    let share = 100 * rules::total_value(pack.iter().copied()) / army.max(1);
    let is_waiting =
        squad.stance == Stance::Yielding || matches!(squad.objective, Objective::Guard(_));
    let is_idle = if prospect.is_promising() {
        is_waiting || share < 50
    } else {
        share < 20
    };
    upgrades.has(UpgradeType::Metabolic_Boost) && is_idle && !is_needed_at_home(pack, world)
}

/// Counts the enemies at our door, and those that could get there before the pack is back.
pub(super) fn is_needed_at_home(pack: &[&Unit], world: &World) -> bool {
    let front = world.front_base().center;
    let dangers = world.enemies.all().iter().filter(|enemy| {
        let unit = &enemy.unit;
        let is_at_door =
            world.frame - enemy.last_seen < 240 && unit.position.distance(front) < DOORSTEP;
        rules::is_soldier(unit.kind) && (is_at_door || unit.kind == UnitType::Zerg_Zergling)
    });
    let defenders = world
        .own
        .iter()
        .filter(|unit| rules::is_soldier(unit.kind) || unit.kind == UnitType::Zerg_Sunken_Colony);
    rules::total_value(dangers.map(|enemy| &enemy.unit))
        > rules::total_value(defenders) - rules::total_value(pack.iter().copied())
}

/// The open ground nearest to the target that neither the enemy's buildings nor its marching army see.
fn hideout(from: Pixel, target: Pixel, field: &Field) -> Option<Pixel> {
    let world = field.world;
    let (theirs, ours) = (world.bases.enemy_main()?.center, world.front_base().center);
    let chokepoints = world
        .chokepoints_between(theirs, ours)
        .into_iter()
        .map(|(at, _)| at);
    let road: Vec<Pixel> = [theirs]
        .into_iter()
        .chain(chokepoints)
        .chain([ours])
        .collect();
    let tops = world
        .terrain
        .areas()
        .iter()
        .map(|area| Walk::from(area.top()).center());
    let gates = world
        .terrain
        .chokepoints()
        .iter()
        .map(|choke| Walk::from(choke.center()).center());
    let hidden = tops.chain(gates).filter(|&at| {
        let is_watched = world
            .enemies
            .located()
            .any(|enemy| enemy.unit.position.distance(at) < OUT_OF_SIGHT);
        !is_watched && distance_to(&road, at) >= OUT_OF_SIGHT
    });
    let scored = hidden.filter_map(|at| {
        let to_main = world.ground_distance(at, theirs)?;
        // Ground that is reached only through the enemy's main or natural is no place to wait.
        let is_inside = world.ground_distance(from, at)? + 400
            > world.ground_distance(from, theirs)? + to_main / 2;
        (!is_inside).then_some((world.ground_distance(at, target)?, at))
    });
    scored.min().map(|(_, at)| at)
}

impl Staging {
    /// `None` when there is nowhere to hide.
    pub fn new(id: SquadId, pack: &[&Unit], prospect: Prospect, field: &mut Field) -> Option<Self> {
        let hideout = hideout(
            group::center(pack.iter().copied())?,
            prospect.mineral_line,
            field,
        )?;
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
                        .min_by_key(|unit| unit.position.distance(at))
                        .map(|unit| unit.id)
                };
                self.spotter
                    .filter(|id| self.members.contains(id))
                    .or_else(nearest)
            });
        self.spotter = spotter;
        if prospect.is_promising() {
            self.last_promise = world.frame;
        }
        self.lead = Some(prospect).filter(Prospect::is_promising);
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
        } else if is_near(world.front_base().center, 1500) && is_needed_at_home(&pack, world) {
            Some("they are needed at home")
        } else {
            None
        }
    }

    pub fn step(&mut self, field: &mut Field) {
        let world = field.world;
        self.members.retain(|&id| world.own_unit(id).is_some());
        let Some(center) = group::center(units(&self.members, world)) else {
            return;
        };
        let to = self
            .lead
            .as_ref()
            .map_or(self.hideout, |lead| lead.mineral_line);
        let query = Query {
            goal: Goal::Approach,
            ..Query::new(UnitType::Zerg_Zergling, center, to)
        };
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
        for unit in units(&self.members, world) {
            let onward = self
                .course
                .bearing(unit.position, 192)
                .map(|bearing| bearing.next);
            let is_ahead = unit.position.distance(center) > 128;
            let next = match self.spotter {
                Some(spotter) if spotter == unit.id && must_wait => onward,
                _ if must_wait || (is_ahead && self.is_leading(unit, center)) => Some(center),
                _ => onward,
            };
            let action = if field
                .threats
                .damage(Layer::Ground, Sources::Seen, unit.position.walk())
                > 0
            {
                Action::Move(field.influence.flee(unit.position, Layer::Ground))
            } else {
                next.filter(|next| unit.position.distance(*next) >= 56)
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
