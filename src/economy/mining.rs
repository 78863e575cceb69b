//! Gives each drone one mineral patch or extractor, and holds it there.

use std::collections::BTreeMap;

use rsbwapi::{Order, UnitType, WeaponType};

use super::evacuation::is_overrun;
use super::projection::MINERAL_RATE;
use super::trips::Trips;
use crate::combat::MELEE_RANGE;
use crate::grid::{Frame, Pixel};
use crate::orders::Orders;
use crate::threat::{Attacker, Sources, ThreatMap};
use crate::world::{Action, Base, BaseIndex, Flags, Holder, Layer, Unit, UnitId, World};

const DRONES_PER_EXTRACTOR: usize = 3;
const REVIEW_FRAMES: i32 = 12;
const TIDY_FRAMES: i32 = 480;
/// Drones set off for a new base when its hatchery has this many frames to go.
const TRANSFER_LEAD: i32 = 200;
/// What sharing a patch with 0, 1, 2 or 3 others is worth, in pixels of walking to avoid it.
const CROWDING: [i32; 4] = [0, 1500, 6000, 9000];
const UNDER_FIRE: i32 = 12_000;
/// The same for a patch that a gun on the ground has reached within this many frames.
const SNIPED: i32 = 6500;
const SNIPER_FRAMES: i32 = 360;
/// A patch this many pixels from a drone is in the base that it is at.
const LOCAL: i32 = 400;
/// Also in pixels of walking: each drone on a patch, keeping the present patch, dropping a load, and being hurt or on gas.
const EACH_OTHER: i32 = 100;
const LOYALTY: i32 = 700;
const WASTED_LOAD: i32 = 250;
const UNFIT: i32 = 5000;
/// A patch with no more minerals than this is as good as gone.
const MINED_OUT: i32 = 100;
/// A drone mines this many pixels from its patch.
const AT_PATCH: i32 = 40;
/// A way is checked for fire once in this many pixels.
const WAY_STEP: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Job {
    Minerals(UnitId),
    Gas(UnitId),
}

#[derive(Clone, Copy, Debug)]
struct Patch {
    id: UnitId,
    position: Pixel,
    /// The middle of its depot.
    base: Pixel,
    /// For its distance from the depot, and any danger.
    cost: i32,
    drones: usize,
}

#[derive(Debug, Default)]
pub(super) struct Mining {
    jobs: BTreeMap<UnitId, Job>,
    patches: Vec<Patch>,
    /// The bases that drones are to keep away from.
    overrun: Vec<BaseIndex>,
    /// When each patch was last in the reach of such a gun.
    sniped: BTreeMap<UnitId, Frame>,
    trips: Trips,
}

/// The patches at our bases, finished or not, that still have minerals.
pub fn patches(world: &World) -> i32 {
    let ids = world.bases.ours().flat_map(|base| &base.minerals);
    let patches = ids.filter_map(|&id| world.neutrals.get(id));
    patches.filter(|it| it.resources > MINED_OUT).count() as i32
}

/// Drones go wherever there is work, unless we hold an island. Then each base hatches only as many as it can use.
pub(super) fn has_work_for_a_drone(at: Pixel, world: &World) -> bool {
    let has_island = world
        .bases
        .ours()
        .any(|base| world.ground_distance(at, base.center).is_none());
    !has_island
        || world
            .bases
            .ours()
            .filter(|base| base.center.distance(at) < LOCAL)
            .any(|base| {
                let is_drone = |it: &&Unit| {
                    [it.kind, it.build_type].contains(&UnitType::Zerg_Drone)
                        && it.position.distance(base.center) < LOCAL
                };
                world.own.iter().filter(is_drone).count()
                    < 2 * base.minerals.len() + DRONES_PER_EXTRACTOR
            })
}

fn is_open(base: &Base, world: &World) -> bool {
    let Holder::Us(depot) = base.holder else {
        return false;
    };
    world.own_unit(depot).is_some_and(|depot| {
        depot.kind != UnitType::Zerg_Hatchery || depot.remaining_build <= TRANSFER_LEAD
    })
}

/// Drones hover, so mines do not wake for them.
fn is_safe_for_drones(at: Pixel, threats: &ThreatMap) -> bool {
    threats.damage(Layer::Ground, Sources::Both, at.walk()) == 0
        || (threats.attackers(Layer::Ground, Sources::Both, at.walk()))
            .all(|attacker| attacker.weapon == WeaponType::Spider_Mines)
}

/// Vultures and dragoons pick off the drones at the edge of a mineral line, from outside a sunken's range.
fn is_sniped(at: Pixel, world: &World, threats: &ThreatMap) -> bool {
    let is_sniper = |it: Attacker| {
        let shooter = it.unit.and_then(|id| world.enemies.get(id));
        it.weapon.max_range() > MELEE_RANGE
            && shooter
                .is_some_and(|it| it.unit.layer() == Layer::Ground && !it.unit.kind.is_worker())
    };
    !is_safe_for_drones(at, threats)
        && (threats.attackers(Layer::Ground, Sources::Both, at.walk())).any(is_sniper)
}

pub(super) fn is_way_clear(from: Pixel, to: Pixel, world: &World, threats: &ThreatMap) -> bool {
    let corners = world
        .chokepoints_between(from, to)
        .into_iter()
        .map(|(at, _)| at);
    let way: Vec<Pixel> = [from].into_iter().chain(corners).chain([to]).collect();
    way.windows(2).all(|leg| {
        let steps = (0..leg[0].distance(leg[1])).step_by(WAY_STEP);
        steps
            .map(|along| leg[0].toward(leg[1], along))
            .all(|at| is_safe_for_drones(at, threats))
    })
}

impl Patch {
    fn cost_for(&self, drone: &Unit, others: usize) -> i32 {
        self.cost
            + CROWDING[others.min(3)]
            + EACH_OTHER * others as i32
            + drone.position.distance(self.position) / 2
    }
}

impl Mining {
    /// Minerals for every 1,000 frames, roughly.
    pub(super) fn income(&self) -> i32 {
        MINERAL_RATE
            * self
                .jobs
                .values()
                .filter(|job| matches!(job, Job::Minerals(_)))
                .count() as i32
    }

    pub(super) fn is_unsafe(&self, at: Pixel, world: &World) -> bool {
        (self.overrun.iter()).any(|&base| world.bases.all()[base].center.distance(at) < LOCAL)
    }

    /// The miner that can be at `at` soonest without wasting a load.
    pub(super) fn nearest<'a>(&self, at: Pixel, world: &'a World) -> Option<&'a Unit> {
        let drones = self
            .jobs
            .iter()
            .filter_map(|(&id, job)| Some((world.own_unit(id)?, job)));
        let cost = |(drone, job): &(&Unit, &Job)| {
            let busy = drone.is(Flags::CARRYING_MINERALS) || drone.order == Order::MiningMinerals;
            let is_unfit =
                matches!(job, Job::Gas(_)) || drone.hit_points <= super::construction::HURT;
            drone.position.distance(at)
                + WASTED_LOAD * i32::from(busy)
                + UNFIT * i32::from(is_unfit)
        };
        drones.min_by_key(cost).map(|(drone, _)| drone)
    }

    pub(super) fn release_nearest(&mut self, at: Pixel, world: &World) -> Option<UnitId> {
        let id = self.nearest(at, world)?.id;
        self.jobs.remove(&id);
        Some(id)
    }

    pub(super) fn work<'a>(
        &mut self,
        drones: impl Iterator<Item = &'a Unit> + Clone,
        gas_workers: i32,
        world: &World,
        threats: &ThreatMap,
        orders: &mut Orders,
    ) {
        let jobless = drones
            .clone()
            .any(|drone| !self.jobs.contains_key(&drone.id));
        if (jobless && !self.patches.is_empty()) || world.frame.every(REVIEW_FRAMES, 0) {
            let ids: Vec<UnitId> = drones.clone().map(|drone| drone.id).collect();
            self.jobs.retain(|id, _| ids.binary_search(id).is_ok());
            let overrun = world.bases.ours().filter(|base| is_overrun(base, world));
            self.overrun = overrun.map(|base| base.index).collect();
            self.staff_extractors(gas_workers as usize, world);
            self.survey(world, threats);
            drones
                .clone()
                .for_each(|drone| self.assign(drone, world, threats));
        }
        if world.frame.every(TIDY_FRAMES, 0) {
            self.trips.tidy(world);
        }
        for drone in drones {
            let Some(&job) = self.jobs.get(&drone.id) else {
                continue;
            };
            let timed = match job {
                Job::Minerals(patch) => {
                    (self.trips.follow(drone, patch, world)).then_some(Action::Gather(patch))
                }
                Job::Gas(_) => None,
            };
            if let Some(action) = step(drone, job, self.is_unsafe(drone.position, world), world) {
                orders.want(drone.id, action);
            } else if let Some(action) = timed {
                orders.repeat(drone.id, action);
            }
        }
    }

    fn staff_extractors(&mut self, mut wanted: usize, world: &World) {
        let is_usable = |unit: &&Unit| {
            let at_base = |base: &Base| {
                base.center.distance(unit.position) < LOCAL
                    && is_open(base, world)
                    && !self.overrun.contains(&base.index)
            };
            unit.kind == UnitType::Zerg_Extractor
                && unit.is_completed()
                && world.bases.ours().any(at_base)
        };
        let mut extractors: Vec<&Unit> = world.own.iter().filter(is_usable).collect();
        extractors.sort_by_key(|extractor| extractor.resources == 0);
        self.jobs.retain(|_, job| match job {
            Job::Gas(id) => extractors.iter().any(|extractor| extractor.id == *id),
            Job::Minerals(_) => true,
        });
        for extractor in extractors {
            let (job, crew) = (Job::Gas(extractor.id), wanted.min(DRONES_PER_EXTRACTOR));
            wanted -= crew;
            let mut kept = 0;
            self.jobs.retain(|&id, held| {
                // A drone inside the extractor cannot be told to leave.
                let is_inside = || {
                    world
                        .own_unit(id)
                        .is_some_and(|drone| drone.order == Order::HarvestGas)
                };
                kept += usize::from(*held == job);
                *held != job || kept <= crew || is_inside()
            });
            for _ in kept..crew {
                let miner = self
                    .nearest(extractor.position, world)
                    .filter(|drone| {
                        world
                            .ground_distance(drone.position, extractor.position)
                            .is_some()
                    })
                    .map(|drone| drone.id);
                if let Some(held @ Job::Minerals(_)) = miner.and_then(|id| self.jobs.get_mut(&id)) {
                    *held = job;
                }
            }
        }
    }

    fn survey(&mut self, world: &World, threats: &ThreatMap) {
        self.sniped
            .retain(|_, last| world.frame - *last < SNIPER_FRAMES);
        self.patches.clear();
        let has_minerals = |base: &&Base| {
            base.minerals
                .iter()
                .any(|&id| world.neutrals.get(id).is_some())
        };
        let mut bases: Vec<&Base> = world
            .bases
            .ours()
            .filter(|base| is_open(base, world))
            .filter(has_minerals)
            .collect();
        if bases.is_empty() {
            // Mined out: a long walk is the only way to pay for another hatchery.
            let free = world
                .bases
                .all()
                .iter()
                .filter(|base| !base.is_enemys())
                .filter(has_minerals);
            let walk = |base: &&Base| world.ground_distance(world.front_base().center, base.center);
            bases.extend(free.min_by_key(|base| walk(base).unwrap_or(i32::MAX)));
        }
        for base in bases {
            let danger = if self.overrun.contains(&base.index) {
                UNDER_FIRE
            } else {
                0
            };
            for patch in base
                .minerals
                .iter()
                .filter_map(|&id| world.neutrals.get(id))
            {
                if is_sniped(patch.position.toward(base.center, AT_PATCH), world, threats) {
                    self.sniped.insert(patch.id, world.frame);
                }
                let cost = danger
                    + SNIPED * i32::from(self.sniped.contains_key(&patch.id))
                    + 2 * patch.position.distance(base.center);
                self.patches.push(Patch {
                    id: patch.id,
                    position: patch.position,
                    base: base.center,
                    cost,
                    drones: 0,
                });
            }
        }
        self.jobs.retain(|_, job| match job {
            Job::Minerals(id) => {
                let patch = self.patches.iter_mut().find(|patch| patch.id == *id);
                patch.map(|patch| patch.drones += 1).is_some()
            }
            Job::Gas(_) => true,
        });
    }

    /// Gives a drone its first patch, or moves it to a clearly better one.
    fn assign(&mut self, drone: &Unit, world: &World, threats: &ThreatMap) {
        let current = match self.jobs.get(&drone.id) {
            Some(Job::Gas(_)) => return,
            Some(Job::Minerals(_))
                if drone.order == Order::MiningMinerals
                    && !self.is_unsafe(drone.position, world) =>
            {
                return;
            }
            Some(Job::Minerals(id)) => self.patches.iter().position(|patch| patch.id == *id),
            None => None,
        };
        if let Some(index) = current {
            self.patches[index].drones -= 1;
        }
        let cost = |&index: &usize| {
            let patch = &self.patches[index];
            patch.cost_for(drone, patch.drones) - if current == Some(index) { LOYALTY } else { 0 }
        };
        let best_of = |is_allowed: &dyn Fn(&Patch) -> bool| {
            (0..self.patches.len())
                .filter(|&index| is_allowed(&self.patches[index]))
                .min_by_key(cost)
        };
        let is_local = |patch: &Patch| patch.position.distance(drone.position) < LOCAL;
        let is_reachable = |&index: &usize| {
            let patch = &self.patches[index];
            is_local(patch)
                || current == Some(index)
                || is_way_clear(drone.position, patch.position, world, threats)
        };
        // Better a crowded patch than a walk through the enemy, unless there is nothing to stay for.
        let stay = || best_of(&|patch| is_local(patch) && patch.cost < UNDER_FIRE);
        let mut anywhere = best_of(&|_| true);
        let can_walk_to = |patch: &Patch| {
            is_local(patch) || world.ground_distance(drone.position, patch.base).is_some()
        };
        if anywhere.is_some_and(|it| !can_walk_to(&self.patches[it])) {
            anywhere = best_of(&can_walk_to);
        }
        if let Some(best) = anywhere.filter(is_reachable).or_else(stay).or(anywhere) {
            self.patches[best].drones += 1;
            self.jobs
                .insert(drone.id, Job::Minerals(self.patches[best].id));
        }
    }
}

/// `None` while the game's own harvesting does the right thing.
fn step(drone: &Unit, job: Job, is_unsafe: bool, world: &World) -> Option<Action> {
    let refuge = match job {
        Job::Minerals(patch) if is_unsafe => world.neutrals.get(patch),
        _ => None,
    };
    // A drone that is leaving does not stop to hand in its load.
    if let Some(patch) = refuge.filter(|it| it.position.distance(drone.position) > LOCAL) {
        let is_laden = drone
            .flags
            .intersects(Flags::CARRYING_MINERALS | Flags::CARRYING_GAS);
        let can_mineral_walk = world.visible.get(patch.position.tile()) && !is_laden;
        return Some(if can_mineral_walk {
            Action::Gather(patch.id)
        } else {
            Action::Move(patch.position)
        });
    }
    if matches!(
        drone.order,
        Order::MiningMinerals
            | Order::HarvestGas
            | Order::ReturnMinerals
            | Order::ReturnGas
            | Order::ResetCollision
    ) {
        return None;
    }
    if drone
        .flags
        .intersects(Flags::CARRYING_MINERALS | Flags::CARRYING_GAS)
    {
        return Some(Action::ReturnCargo);
    }
    match job {
        Job::Gas(_) if drone.order == Order::WaitForGas => None,
        Job::Gas(extractor) => {
            (drone.order_target != Some(extractor)).then_some(Action::Gather(extractor))
        }
        // Left alone, a drone that finds its patch busy wanders off to another.
        Job::Minerals(patch) if drone.order_target == Some(patch) => None,
        Job::Minerals(patch) => {
            let at = world.neutrals.get(patch)?.position;
            let is_far = drone.position.distance(at) > LOCAL;
            let next = if is_far {
                world.waypoint(drone.position, at)
            } else {
                at
            };
            Some(if next == at && world.visible.get(at.tile()) {
                Action::Gather(patch)
            } else {
                Action::Move(next)
            })
        }
    }
}
