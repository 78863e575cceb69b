//! Goes to look whenever intel lacks an answer or has a stale one: where the enemy is, what is in its main, whether its
//! army has moved out, and where it has expanded.

mod errands;

use rsbwapi::{Race, UnitType};

use super::Mission;
use crate::combat::reach;
use crate::economy::Wish;
use crate::grid::{Frame, Pixel};
use crate::path::{Goal, Query};
use crate::playbook::Sign;
use crate::squad::Context;
use crate::squad::group::Stance;
use crate::squad::route::Course;
use crate::world::{Action, Enemy, Layer, Role, SquadId, SquadView, Unit, UnitId, World};

const STEP_FRAMES: i32 = 4;
/// Times in frames. A zergling is spared for the door from the first of these, and for the other bases from the second.
const FIRST_SENTRY: i32 = 3600;
const FIRST_EXPLORER: i32 = 6500;
/// From this frame, an enemy that has its natural may take a third. So many seek it, once we have so many zerglings; or
/// fewer, which are made for it, when a raid would be made for what they find.
const FIRST_SEEKER: i32 = 9600;
const SEEKERS: usize = 2;
const SPARING: i32 = 8;
const SPARING_FOR_RAIDS: i32 = 3;
/// An enemy that has expanded has nothing to move out with before this.
const LATE_SENTRY: i32 = 5600;
/// The wait after losing a sentry, and an explorer.
const NEXT_SENTRY: i32 = 240;
const NEXT_EXPLORER: i32 = 720;
/// The waits are this many times as long while vultures hunt them.
const HUNTED: i32 = 5;
/// The drone comes home from the first of these once it has named the build, and by the second whatever it has seen.
const EARLIEST_READ: i32 = 2600;
const DRONE_RECALL: i32 = 4600;
/// A Protoss on one base that has no core by this means to make zealots only.
const TECH_SHOWS: i32 = 5400;
/// A place that has not been reached in this long is left alone for the next.
const PATIENCE: i32 = 900;
const GIVEN_UP: i32 = 2700;
/// A soldier is avoided until it has been out of sight for this long.
const MEMORY: i32 = 48;
/// Distances in pixels. A scout runs while a soldier's weapon is still this far short.
const WARY: i32 = 112;
const LOOKAHEAD: i32 = 160;
/// Nothing further than this matters yet.
const HORIZON: i32 = 560;
/// A zergling with less than this to go is about to stop, and then bites whatever is within the next.
const ABOUT_TO_STOP: i32 = 128;
const TEMPTATION: i32 = 112;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Duty {
    /// The drone that finds the enemy and reads its opening.
    Opening,
    /// The zergling that watches its door.
    Sentry,
    /// The zergling that tries to see into its bases, and goes round the others.
    Explorer,
    /// The zerglings that go round the free bases, so that a new one is found while it is bare.
    Seeker,
}

#[derive(Debug)]
struct Walker {
    id: SquadId,
    duty: Duty,
    unit: [UnitId; 1],
    course: Course,
    errand: Option<(Pixel, Frame)>,
}

#[derive(Debug, Default)]
pub(super) struct Scout {
    walkers: Vec<Walker>,
    given_up: Vec<(Pixel, Frame)>,
    /// By duty, from when another may be sent.
    next: [Frame; 4],
    wanted_zerglings: i32,
}

/// Where a zergling turns to before it stops beside a building, since a bite would raise the alarm.
fn shy_away(unit: &Unit, course: &Course, world: &World) -> Option<Pixel> {
    course
        .bearing(unit.position, 0)
        .filter(|bearing| bearing.remaining < ABOUT_TO_STOP && !unit.kind.is_worker())?;
    let mut enemies = world.enemies.visible().map(|enemy| &enemy.unit);
    let building =
        enemies.find(|other| other.kind.is_building() && unit.gap(other) < TEMPTATION)?;
    Some(unit.position.toward(building.position, -TEMPTATION))
}

impl Mission for Scout {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        let is_over = |walker: &mut Walker| {
            !is_wanted(walker.duty, context) || offered.iter().all(|it| it.id != walker.unit[0])
        };
        let ended: Vec<Walker> = self.walkers.extract_if(.., is_over).collect();
        let caution = if world.enemies.has_raiders() {
            HUNTED
        } else {
            1
        };
        for walker in ended {
            self.given_up
                .extend(walker.errand.map(|(at, _)| (at, world.frame)));
            self.next[walker.duty as usize] = match walker.duty {
                // Only an enemy that has not been found is worth a second drone.
                Duty::Opening if world.bases.enemy_main().is_some() => Frame(TECH_SHOWS),
                Duty::Sentry => world.frame + NEXT_SENTRY * caution,
                _ => world.frame + NEXT_EXPLORER * caution,
            };
            walker.course.abandon(context.navigator);
        }
        for duty in [Duty::Opening, Duty::Sentry, Duty::Explorer, Duty::Seeker] {
            let most = if duty == Duty::Seeker { SEEKERS } else { 1 };
            let is_open = self.walkers.iter().filter(|it| it.duty == duty).count() < most
                && world.frame >= self.next[duty as usize];
            if is_open
                && is_wanted(duty, context)
                && let Some(unit) = self.choose(duty, offered, context)
            {
                let id = context.new_squad_id();
                self.walkers.push(Walker {
                    id,
                    duty,
                    unit: [unit],
                    course: Course::new(id),
                    errand: None,
                });
            }
        }
        let is_due =
            |duty: Duty| is_wanted(duty, context) && world.frame >= self.next[duty as usize];
        self.wanted_zerglings = if may_raid(context) && is_third_due(context) {
            SPARING_FOR_RAIDS
        } else {
            i32::from(is_due(Duty::Sentry) || is_due(Duty::Explorer))
        };
        self.walkers.iter().map(|it| it.unit[0]).collect()
    }

    fn step(&mut self, context: &mut Context) {
        let world = context.world;
        if !world.frame.every(STEP_FRAMES, 2) {
            return;
        }
        self.given_up
            .retain(|&(_, since)| world.frame - since < GIVEN_UP);
        for index in 0..self.walkers.len() {
            let taken: Vec<Pixel> = self
                .walkers
                .iter()
                .filter_map(|it| Some(it.errand?.0))
                .collect();
            let walker = &mut self.walkers[index];
            if let Some(unit) = world.own_unit(walker.unit[0]) {
                walker.review_errand(unit, &taken, &mut self.given_up, context);
                let action = walker.walk(unit, context);
                context.order(unit.id, action);
            }
        }
    }

    fn wishes(&self) -> Vec<Wish> {
        let wish = Wish::Have(UnitType::Zerg_Zergling, self.wanted_zerglings);
        Vec::from_iter((self.wanted_zerglings > 0).then_some(wish))
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        let views = self.walkers.iter().map(|walker| SquadView {
            id: walker.id,
            role: Role::Scout,
            state: if walker.duty == Duty::Sentry {
                "watching"
            } else {
                "scouting"
            },
            members: &walker.unit,
            route: walker.course.waypoints(),
        });
        views.collect()
    }
}

/// No pack is made against a Zerg.
fn may_raid(context: &Context) -> bool {
    context.config.runby.enabled && context.intel.race != Some(Race::Zerg)
}

/// Whether the enemy may be taking a third base, and has no vultures to catch those that look for it.
fn is_third_due(context: &Context) -> bool {
    context.world.frame.0 >= FIRST_SEEKER
        && context.intel.shows(Sign::Expansion)
        && !context.world.enemies.has_raiders()
}

fn is_wanted(duty: Duty, context: &Context) -> bool {
    let (world, intel, now) = (context.world, context.intel, context.world.frame.0);
    match duty {
        Duty::Opening => {
            let is_found = world.bases.enemy_main().is_some();
            let is_read = intel.seen_army > 0
                || intel.shows(Sign::Expansion)
                || intel.shows(Sign::Rush)
                || (intel.builds().next().is_some() && now > EARLIEST_READ);
            // Zealots cannot catch a drone, and what comes after them decides our tech.
            let awaits_tech = intel.race == Some(Race::Protoss)
                && now < TECH_SHOWS
                && !(intel.shows(Sign::Expansion) || intel.shows(Sign::Rush))
                && intel.count(UnitType::Protoss_Cybernetics_Core) == 0
                && is_found;
            context.briefing.spares_a_drone
                && (awaits_tech || now < DRONE_RECALL && !(is_found && is_read))
        }
        Duty::Sentry => {
            let first = if intel.shows(Sign::Expansion) {
                LATE_SENTRY
            } else {
                FIRST_SENTRY
            };
            now >= first && intel.door.is_some() && !intel.shows(Sign::Rush)
        }
        Duty::Seeker => {
            let zerglings = (world.own.iter()).filter(|it| it.kind == UnitType::Zerg_Zergling);
            let sparing = if may_raid(context) {
                SPARING_FOR_RAIDS
            } else {
                SPARING
            };
            is_third_due(context) && zerglings.count() as i32 >= sparing
        }
        Duty::Explorer => now >= FIRST_EXPLORER || (now >= FIRST_SENTRY && intel.door.is_none()),
    }
}

impl Scout {
    fn choose(&self, duty: Duty, offered: &[&Unit], context: &Context) -> Option<UnitId> {
        let kind = if duty == Duty::Opening {
            UnitType::Zerg_Drone
        } else {
            UnitType::Zerg_Zergling
        };
        let is_busy = |id: UnitId| {
            let squad = context.others.iter().find(|it| it.members.contains(&id));
            let is_idle =
                squad.is_some_and(|it| it.role == Role::Army && it.stance != Stance::Engaging);
            self.walkers.iter().any(|it| it.unit[0] == id) || (!kind.is_worker() && !is_idle)
        };
        let free = offered
            .iter()
            .filter(|it| it.kind == kind && !is_busy(it.id));
        let is_working = |it: &Unit| it.order != rsbwapi::Order::MoveToMinerals;
        let to = context.world.enemy_side();
        free.min_by_key(|it| (is_working(it), it.position.distance(to)))
            .map(|it| it.id)
    }
}

impl Walker {
    fn review_errand(
        &mut self,
        unit: &Unit,
        taken: &[Pixel],
        given_up: &mut Vec<(Pixel, Frame)>,
        context: &Context,
    ) {
        let world = context.world;
        if let Some((at, _)) = self
            .errand
            .take_if(|(_, since)| world.frame - *since > PATIENCE)
        {
            given_up.push((at, world.frame));
        }
        self.errand.take_if(|(at, _)| world.visible.get(at.tile()));
        if self.errand.is_none() && self.duty != Duty::Sentry {
            let is_open = |at: &Pixel| !taken.contains(at) && given_up.iter().all(|it| it.0 != *at);
            let errand = match self.duty {
                Duty::Seeker => errands::free_base(unit, is_open, world),
                _ => errands::any_base(unit, given_up, world),
            };
            self.errand = errand.map(|at| (at, world.frame));
        }
    }

    fn walk(&mut self, unit: &Unit, context: &mut Context) -> Action {
        let world = context.world;
        let door = context.intel.door.filter(|_| self.duty == Duty::Sentry);
        let home = world.front_base().center;
        let to = door.or(self.errand.map(|(at, _)| at)).unwrap_or(home);
        let query = Query {
            goal: Goal::Approach,
            ..Query::new(unit.kind, unit.position, to)
        };
        self.course.steer(context.navigator, query);
        let is_danger = |enemy: &&Enemy| {
            let is_mobile = enemy.unit.kind.can_move() && !enemy.unit.kind.is_worker();
            let margin = if is_mobile { WARY } else { 0 };
            (!is_mobile || world.frame - enemy.last_seen < MEMORY)
                && enemy.unit.position.distance(unit.position) < HORIZON
                && reach(enemy, Layer::Ground, world)
                    .is_some_and(|range| enemy.unit.firing_gap(unit) <= range + margin)
        };
        if let Some(enemy) = world.enemies.located().find(is_danger) {
            // A sentry that keeps ahead of an army all the way home also keeps it in sight.
            let is_ahead = unit.position.distance(home) < enemy.unit.position.distance(home);
            return Action::Move(if door.is_some() && is_ahead {
                home
            } else {
                context.influence.flee(unit.position, Layer::Ground)
            });
        }
        let onward = self
            .course
            .bearing(unit.position, LOOKAHEAD)
            .map_or(to, |it| it.next);
        Action::Move(shy_away(unit, &self.course, world).unwrap_or(onward))
    }
}
