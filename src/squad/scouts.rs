//! The drone that finds the enemy, and the zergling that keeps watch on the map.

use rsbwapi::UnitType;

use super::group::{Objective, Squad, Stance};
use super::roster::Roster;
use super::route::Course;
use super::{Field, overlords};
use crate::grid::{Frame, Pixel};
use crate::path::{Goal, Query};
use crate::threat::Sources;
use crate::world::{Action, Base, Layer, Role, SquadId, SquadView, Unit, UnitId, World};

const SCOUTS: SquadId = SquadId(0);
/// The first frame on which a zergling is spared for scouting, and the wait after losing one.
const FIRST_ZERGLING: i32 = 5500;
const REPLACEMENT_FRAMES: i32 = 900;
/// A place that has not been reached in this many frames is skipped.
const PATIENCE: i32 = 900;
/// A zergling with fewer pixels than this to go is about to stop, and then bites whatever is within that many.
const ABOUT_TO_STOP: i32 = 128;
const TEMPTATION: i32 = 112;

#[derive(Debug)]
pub(super) struct Scouts {
    /// The drone or the zergling; there is one at a time.
    walker: Option<UnitId>,
    /// The overlords, and the walker.
    members: Vec<UnitId>,
    course: Course,
    errand: Option<(Pixel, Frame)>,
    given_up: Vec<(Pixel, Frame)>,
    next_recruit: Frame,
}

/// Where a zergling turns to before it stops beside a building, since a bite would raise the alarm.
pub(super) fn shy_away(unit: &Unit, course: &Course, world: &World) -> Option<Pixel> {
    course
        .bearing(unit.position, 0)
        .filter(|bearing| bearing.remaining < ABOUT_TO_STOP && !unit.kind.is_worker())?;
    let mut enemies = world.enemies.visible().map(|enemy| &enemy.unit);
    let building =
        enemies.find(|other| other.kind.is_building() && unit.gap(other) < TEMPTATION)?;
    Some(unit.position.toward(building.position, -96))
}

impl Default for Scouts {
    fn default() -> Self {
        Self {
            walker: None,
            members: Vec::new(),
            course: Course::new(SCOUTS),
            errand: None,
            given_up: Vec::new(),
            next_recruit: Frame(FIRST_ZERGLING),
        }
    }
}

impl Scouts {
    pub fn employs(&self, id: UnitId) -> bool {
        self.walker == Some(id)
    }

    pub fn view(&self) -> SquadView<'_> {
        SquadView {
            id: SCOUTS,
            role: Role::Scout,
            state: "scouting",
            members: &self.members,
            route: self.course.waypoints(),
        }
    }

    pub fn recruit(&mut self, field: &mut Field, drone: Option<UnitId>, roster: &mut Roster) {
        let world = field.world;
        let is_zergling = |id: &UnitId| {
            world
                .own_unit(*id)
                .is_some_and(|unit| unit.kind == UnitType::Zerg_Zergling)
        };
        // An army that marches finds the enemy by itself; one that stays at home never would.
        let stays_home = |squad: &Squad| {
            matches!(squad.objective, Objective::Guard(_)) && squad.members.len() > 4
        };
        let is_lost = world.bases.enemy_main().is_none() && roster.squads.iter().any(stays_home);
        let before = self.walker;
        self.walker = drone.or(self.walker.filter(is_zergling));
        if self.walker.is_some() {
            self.next_recruit = self.next_recruit.max(world.frame + REPLACEMENT_FRAMES);
        } else if world.frame >= self.next_recruit || is_lost {
            let is_idle =
                |squad: &&Squad| squad.role == Role::Army && squad.stance == Stance::Advancing;
            self.walker = roster
                .squads
                .iter()
                .rev()
                .filter(is_idle)
                .flat_map(|squad| &squad.members)
                .copied()
                .find(is_zergling);
        }
        if self.walker != before {
            self.given_up
                .extend(self.errand.take().map(|(at, _)| (at, world.frame)));
            self.course.clear(field.navigator);
        }
    }

    pub fn step(&mut self, field: &mut Field, squads: &[Squad]) {
        let world = field.world;
        if !world.frame.every(4, 1) {
            return;
        }
        let overlords = world
            .own
            .iter()
            .filter(|unit| unit.kind == UnitType::Zerg_Overlord && unit.is_completed());
        self.members.clear();
        self.members
            .extend(overlords.clone().map(|unit| unit.id).chain(self.walker));
        overlords::direct(overlords, squads, field);
        if let Some(walker) = self.walker.and_then(|id| world.own_unit(id)) {
            let action = self.walk(walker, field);
            field.orders.want(walker.id, action);
        }
    }

    fn walk(&mut self, walker: &Unit, field: &mut Field) -> Action {
        let world = field.world;
        self.given_up
            .retain(|&(_, since)| world.frame - since < 3 * PATIENCE);
        if let Some((at, since)) = self
            .errand
            .take_if(|(at, since)| world.visible.get(at.tile()) || world.frame - *since > PATIENCE)
            && world.frame - since > PATIENCE
        {
            self.given_up.push((at, world.frame));
        }
        if self.errand.is_none() {
            self.errand = self.next_errand(walker, world).map(|at| (at, world.frame));
        }
        let to = self.errand.map_or(world.front_base().center, |(at, _)| at);
        let query = Query {
            goal: Goal::Approach,
            ..Query::new(walker.kind, walker.position, to)
        };
        self.course.steer(field.navigator, query);
        if field
            .threats
            .damage(Layer::Ground, Sources::Seen, walker.position.walk())
            > 0
        {
            return Action::Move(field.influence.flee(walker.position, Layer::Ground));
        }
        let onward = self
            .course
            .bearing(walker.position, 160)
            .map_or(to, |bearing| bearing.next);
        Action::Move(shy_away(walker, &self.course, world).unwrap_or(onward))
    }

    fn next_errand(&self, walker: &Unit, world: &World) -> Option<Pixel> {
        let age = |at: Pixel| world.frame - world.last_seen(at.tile());
        let bases = world.bases.all().iter().filter(|base| !base.is_ours());
        let walk = |at: Pixel| world.ground_distance(walker.position, at);
        let Some(main) = world.bases.enemy_main() else {
            // The first overlord takes the nearest start, so the walker begins at the other end.
            let unexplored = bases.filter(|base| {
                base.is_start && world.last_seen(base.center.tile()) == Frame::LONG_AGO
            });
            let overlords_goal = overlords::first_destination(world);
            let cost = |base: &&Base| {
                walk(base.center).unwrap_or(i32::MAX / 2)
                    + if Some(base.center) == overlords_goal {
                        5000
                    } else {
                        0
                    }
            };
            return unexplored.min_by_key(cost).map(|base| base.center);
        };
        let is_open = |at: &Pixel| {
            !world.visible.get(at.tile()) && self.given_up.iter().all(|(failed, _)| failed != at)
        };
        let places: Vec<Pixel> = if walker.kind.is_worker() {
            let around = [(0, 0), (-288, 0), (0, -256), (288, 0), (0, 256)]
                .map(|(dx, dy)| world.map().clamp(main.center.offset(dx, dy)));
            let inside = around.into_iter().filter(|&at| {
                world.map().walkable.get(at.walk())
                    && world.area_at(at) == world.area_at(main.center)
            });
            inside
                .chain(
                    world
                        .bases
                        .natural_of(main, &world.terrain)
                        .map(|base| base.center),
                )
                .collect()
        } else {
            bases.map(|base| base.center).collect()
        };
        let scored = places.into_iter().filter(is_open).filter_map(|at| {
            let remoteness = world.ground_distance(main.center, at).unwrap_or(0) / 2;
            Some((walk(at)? + remoteness - age(at).min(4000), at))
        });
        scored.min().map(|(_, at)| at)
    }
}
