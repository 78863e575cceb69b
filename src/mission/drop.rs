//! Over the wall: overlords carry zerglings or lurkers to a mineral line, and lift the survivors out.

use rsbwapi::{UnitType, UpgradeType};

use super::runby::ledger;
use super::runby::rehearsal::{Pack, Rehearsal, Unknowns};
use super::runby::tally::{Leg, Tally};
use super::runby::targets::is_likely_mined;
use super::{Mission, airlift, soldiers};
use crate::combat::Aim;
use crate::grid::{Frame, Pixel};
use crate::squad::group::{self, Objective, Squad, Stance, units};
use crate::squad::route::Course;
use crate::squad::{Context, Roster};
use crate::threat::Sources;
use crate::words;
use crate::world::{
    Action, Base, BaseIndex, Flags, Layer, Role, RunbyKind, RunbyReport, SquadView, Unit, UnitId,
};

/// What two overlords carry, and the fewest that are worth the trip.
const LOADS: [(UnitType, usize, usize); 2] = [
    (UnitType::Zerg_Lurker, 2, 2),
    (UnitType::Zerg_Zergling, 16, 8),
];
/// In frames: between two looks for a target, after a drop, and at most for boarding and for a raid without a kill.
const LOOK_FRAMES: i32 = 120;
const REST_FRAMES: i32 = 720;
const BOARDING_FRAMES: i32 = 720;
const BARREN_FRAMES: i32 = 720;
/// Landing places lie on rings round the mineral line, this many pixels out.
const RINGS: [i32; 3] = [160, 288, 416];
const BEARINGS: [(i32, i32); 8] = [
    (3, 0),
    (2, 2),
    (0, 3),
    (-2, 2),
    (-3, 0),
    (-2, -2),
    (0, -3),
    (2, -2),
];
/// An overlord's share of the risk, in minerals, and the pixels of flight that cost one more.
const OVERLORD_RISK: i32 = 50;
const PIXELS_PER_MINERAL: i32 = 32;
/// Passengers stand within this many pixels of each other.
const TOGETHER: i32 = 480;
/// A flight turns back when its route would cost each overlord this many hit points.
const TOO_HOT: i32 = 150;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Boarding,
    Flying,
    Raiding,
    Lifting,
    Returning,
}

#[derive(Debug)]
struct Flight {
    phase: Phase,
    since: Frame,
    target: BaseIndex,
    landing: Pixel,
    overlords: Vec<UnitId>,
    passengers: Vec<UnitId>,
    course: Course,
    tally: Tally,
}

#[derive(Debug, Default)]
pub(super) struct Drop {
    flight: Option<Flight>,
    /// The passengers, while they are on the ground at the target.
    roster: Roster,
    next_look: Frame,
    finished: Vec<RunbyReport>,
}

impl Mission for Drop {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        let upgrades = [UpgradeType::Ventral_Sacs, UpgradeType::Pneumatized_Carapace];
        let is_able = context.config.runby.enabled
            && upgrades.iter().all(|&it| world.holdings.upgrades.has(it));
        if self.flight.is_none() && is_able && world.frame >= self.next_look {
            self.next_look = world.frame + LOOK_FRAMES;
            self.flight = LOADS
                .into_iter()
                .find_map(|load| self.plan(load, offered, context));
        }
        let raiding = self.flight.iter().filter(|it| it.phase == Phase::Raiding);
        let raiders: Vec<&Unit> = raiding
            .flat_map(|it| units(&it.passengers, world))
            .collect();
        self.roster
            .enlist(&soldiers(&raiders), Role::Runby, context);
        let Some(flight) = &self.flight else {
            return Vec::new();
        };
        let minerals = world.bases.all()[flight.target].mineral_line;
        let has_workers = world
            .enemies
            .near(minerals, TOGETHER)
            .any(|it| it.unit.kind.is_worker());
        for squad in &mut self.roster.squads {
            squad.objective = Objective::Attack(minerals);
            squad.aim = if has_workers { Aim::Workers } else { Aim::Army };
        }
        [&flight.overlords[..], &flight.passengers].concat()
    }

    fn step(&mut self, context: &mut Context) {
        self.roster.step(context);
        let is_driven_off = self
            .roster
            .squads
            .iter()
            .any(|it| it.stance == Stance::Retreating);
        if let Some(flight) = self.flight.take_if(|it| !it.step(is_driven_off, context)) {
            context.decide(
                flight.tally.report.squad,
                "end runby",
                flight.tally.outcome(),
            );
            flight.course.abandon(context.navigator);
            self.finished.push(flight.tally.report);
            self.next_look = context.world.frame + REST_FRAMES;
        }
    }

    fn squads(&self) -> Vec<&Squad> {
        self.roster.squads.iter().collect()
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        let flight = self.flight.iter().map(|it| SquadView {
            id: it.tally.report.squad,
            role: Role::Runby,
            state: "dropping",
            members: &it.overlords,
            route: it.course.waypoints(),
        });
        flight
            .chain(self.roster.squads.iter().map(Squad::view))
            .collect()
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        let under_way = self.flight.iter().map(|it| &it.tally.report);
        self.finished.iter().chain(under_way).cloned().collect()
    }
}

/// The place near the minerals that no weapon covers, on the side away from the enemy's door.
fn landing(base: &Base, context: &Context) -> Option<Pixel> {
    let (world, minerals) = (context.world, base.mineral_line);
    let places = RINGS.into_iter().flat_map(|ring| {
        BEARINGS.map(|(x, y)| minerals.toward(minerals.offset(99 * x, 99 * y), ring))
    });
    let is_fit = |at: &Pixel| {
        world.footing.is_open(at.tile())
            && world.area_at(*at) == world.area_at(base.center)
            && [Layer::Air, Layer::Ground]
                .iter()
                .all(|&it| context.threats.damage(it, Sources::Both, at.walk()) == 0)
    };
    let door = context.intel.door.unwrap_or(base.center);
    places
        .filter(is_fit)
        .min_by_key(|at| 2 * at.distance(minerals) - at.distance(door))
}

impl Drop {
    fn plan(
        &self,
        (kind, most, fewest): (UnitType, usize, usize),
        offered: &[&Unit],
        context: &mut Context,
    ) -> Option<Flight> {
        let (world, config) = (context.world, &context.config.runby);
        let idle = context
            .others
            .iter()
            .filter(|it| it.role == Role::Army && it.stance != Stance::Engaging);
        let members: Vec<UnitId> = idle.flat_map(|it| &it.members).copied().collect();
        let mut passengers = offered.to_vec();
        passengers.retain(|it| it.kind == kind && members.contains(&it.id));
        let from = group::center(passengers.iter().copied())?;
        passengers.retain(|it| it.position.distance(from) < TOGETHER);
        passengers.truncate(most);
        let mut overlords = offered.to_vec();
        overlords.retain(|it| {
            it.kind == UnitType::Zerg_Overlord && it.hit_points == it.kind.max_hit_points()
        });
        overlords.sort_by_key(|it| it.position.distance(from));
        let needed = (passengers.len() * kind.space_required() as usize)
            .div_ceil(UnitType::Zerg_Overlord.space_provided() as usize);
        let overlords = overlords
            .get(..needed)
            .filter(|_| passengers.len() >= fewest)?;

        let (pack, unknowns) = (
            Pack::of(passengers.iter().copied()),
            Unknowns::guess(None, 0, context.intel),
        );
        let least_return =
            ledger::least_return(RunbyKind::Drop, &self.finished, &world.setup, config);
        let prospects = world
            .bases
            .all()
            .iter()
            .filter(|it| is_likely_mined(it, context))
            .filter_map(|base| {
                let at = landing(base, context)?;
                let rehearsal = Rehearsal::of(
                    pack,
                    &[at, base.mineral_line],
                    base,
                    unknowns,
                    world,
                    config,
                );
                let cost = rehearsal.payoff.cost
                    + OVERLORD_RISK * needed as i32
                    + from.distance(at) / PIXELS_PER_MINERAL;
                let gain = rehearsal.payoff.gain;
                (100 * gain >= least_return * cost).then_some((gain - cost, base, at, rehearsal))
            });
        let (_, base, landing, rehearsal) = prospects.max_by_key(|(profit, ..)| *profit)?;
        let (id, ids) = (context.new_squad_id(), |units: &[&Unit]| {
            units.iter().map(|it| it.id).collect::<Vec<_>>()
        });
        let reason = format!(
            "{} would be dropped {} and kill {} workers",
            words::count(pack.size, kind),
            world.place_name(base.center),
            rehearsal.payoff.kills
        );
        context.decide(id, "launch runby", reason);
        let report = RunbyReport {
            squad: id,
            kind: RunbyKind::Drop,
            target: base.mineral_line,
            defended: rehearsal.is_covered,
            damage_predicted: rehearsal.damage,
            ..RunbyReport::default()
        };
        Some(Flight {
            phase: Phase::Boarding,
            since: world.frame,
            target: base.index,
            landing,
            overlords: ids(overlords),
            tally: Tally::new(report, &ids(&passengers), world),
            passengers: ids(&passengers),
            course: Course::new(id),
        })
    }
}

impl Flight {
    /// False once it is over.
    fn step(&mut self, is_driven_off: bool, context: &mut Context) -> bool {
        let world = context.world;
        let (base, destroyed) = (
            &world.bases.all()[self.target],
            self.tally.report.value_destroyed,
        );
        let leg = if self.phase == Phase::Lifting {
            Leg::Out
        } else {
            Leg::In
        };
        self.tally.watch(&self.passengers, base, leg, world);
        if self.tally.report.value_destroyed > destroyed && self.phase == Phase::Raiding {
            self.since = world.frame;
        }
        self.passengers.retain(|&id| context.holds(id));
        self.overlords.retain(|&id| context.holds(id));
        let passengers: Vec<&Unit> = units(&self.passengers, world).collect();
        let overlords: Vec<&Unit> = units(&self.overlords, world).collect();
        let (aboard, waited) = (
            passengers.iter().filter(|it| it.is(Flags::LOADED)).count(),
            world.frame - self.since,
        );
        let next = match self.phase {
            _ if passengers.is_empty() => return false,
            Phase::Boarding | Phase::Lifting
                if waited < BOARDING_FRAMES && airlift::board(&passengers, &overlords, context) =>
            {
                self.phase
            }
            Phase::Boarding | Phase::Lifting | Phase::Returning if aboard == 0 => return false,
            Phase::Boarding => Phase::Flying,
            Phase::Lifting => Phase::Returning,
            Phase::Flying if aboard == 0 => Phase::Raiding,
            Phase::Flying => {
                if world.frame.every(LOOK_FRAMES / 4, 0) && aboard == passengers.len() {
                    self.landing = landing(base, context).unwrap_or(self.landing);
                }
                airlift::deliver(&overlords, self.landing, &mut self.course, context);
                let is_too_hot =
                    self.course.damage(context.navigator) > TOO_HOT && aboard == passengers.len();
                if is_too_hot {
                    Phase::Returning
                } else {
                    Phase::Flying
                }
            }
            Phase::Raiding
                if (is_driven_off && !overlords.is_empty()) || waited > BARREN_FRAMES =>
            {
                Phase::Lifting
            }
            Phase::Raiding => {
                for overlord in overlords {
                    let is_in_fire =
                        context
                            .threats
                            .damage(Layer::Air, Sources::Both, overlord.position.walk())
                            > 0;
                    let flee =
                        || Action::Move(context.influence.flee(overlord.position, Layer::Air));
                    context.order(overlord.id, if is_in_fire { flee() } else { Action::Stop });
                }
                Phase::Raiding
            }
            Phase::Returning => {
                airlift::deliver(
                    &overlords,
                    world.front_base().mineral_line,
                    &mut self.course,
                    context,
                );
                Phase::Returning
            }
        };
        if std::mem::replace(&mut self.phase, next) != next {
            self.since = world.frame;
            self.course.clear(context.navigator);
            // Those that did not get aboard go back to the army.
            if matches!(next, Phase::Flying | Phase::Returning) {
                self.passengers
                    .retain(|&id| world.own_unit(id).is_some_and(|it| it.is(Flags::LOADED)));
            }
        }
        true
    }
}
