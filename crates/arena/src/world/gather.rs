//! Mining minerals and gas.

use super::movement::Progress;
use super::{Cargo, Task, Team, Trip, Unit, UnitId, World};
use crate::geometry::Rect;
use crate::path::Goal;

/// Frames at the resource, with the game's mean wait for a unit's order to be looked at.
const MINING_FRAMES: i32 = 81;
const GAS_FRAMES: i32 = 37;
const LOAD: i32 = 8;
const DEPLETED_GAS_LOAD: i32 = 2;
/// Frames that a worker stands at the depot.
const UNLOADING_FRAMES: i32 = 11;
/// How far a worker looks for another field: when its own is taken, and when it is gone.
const FIELD_SEARCH: (i32, i32) = (8 * 32, 12 * 32);

impl World {
    pub(super) fn can_gather(&self, worker: &Unit, resource: UnitId) -> bool {
        let resource = &self.units[resource];
        let own_refinery = resource.owner == worker.owner && resource.working_kind().is_refinery();
        worker.kind.is_worker()
            && resource.alive
            && (resource.kind.is_mineral_field() || own_refinery)
    }

    pub(super) fn gather(&mut self, id: UnitId, resource: Option<UnitId>, trip: Trip) {
        let worker = &self.units[id];
        match (
            trip,
            resource.filter(|&resource| self.can_gather(worker, resource)),
        ) {
            (Trip::Returning, _) => self.return_cargo(id, resource),
            (_, None) => {
                let field = resource.filter(|&old| self.units[old].kind.is_mineral_field());
                let next = field.and_then(|old| {
                    self.nearest_field(self.units[old].bounds(), FIELD_SEARCH.1, false)
                });
                self.assign(
                    id,
                    next.map_or(Task::Idle, |next| Task::Gather(Some(next), Trip::Going)),
                );
            }
            (Trip::Going, Some(resource)) => self.approach_resource(id, resource),
            (Trip::Waiting, Some(resource)) if self.units[resource].occupant.is_none() => {
                self.start_harvest(id, resource);
            }
            (Trip::Harvesting, Some(resource)) if worker.timer == 0 => self.take_load(id, resource),
            _ => {}
        }
    }

    fn nearest_field(&self, from: Rect, range: i32, must_be_free: bool) -> Option<UnitId> {
        let level = self.map.level(from.centre());
        self.near(Team::Neutral, from.grown(range))
            .filter(|&(id, _)| {
                let field = &self.units[id];
                field.kind.is_mineral_field()
                    && self.map.level(field.position) == level
                    && !(must_be_free && field.occupant.is_some())
            })
            .min_by_key(|&(id, bounds)| (bounds.gap(from), id))
            .map(|(id, _)| id)
    }

    fn approach_resource(&mut self, id: UnitId, resource: UnitId) {
        let goal = Goal::beside(self.units[resource].bounds(), self.units[id].body, 0);
        match self.travel(id, goal) {
            Progress::UnderWay => {}
            Progress::GaveUp => self.assign(id, Task::Idle),
            Progress::Arrived => {
                let (worker, source) = (&self.units[id], &self.units[resource]);
                let is_field = source.kind.is_mineral_field();
                let full = matches!(
                    (worker.cargo, is_field),
                    (Some(Cargo::Minerals(_)), true) | (Some(Cargo::Gas(_)), false)
                );
                let taken = is_field && source.occupant.is_some();
                let free = taken
                    .then(|| self.nearest_field(worker.bounds(), FIELD_SEARCH.0, true))
                    .flatten();
                self.units[id].task = match free {
                    _ if full => Task::Gather(Some(resource), Trip::Returning),
                    Some(other) => Task::Gather(Some(other), Trip::Going),
                    None => Task::Gather(Some(resource), Trip::Waiting),
                };
            }
        }
    }

    fn start_harvest(&mut self, id: UnitId, resource: UnitId) {
        self.units[id].task = Task::Gather(Some(resource), Trip::Harvesting);
        self.units[resource].occupant = Some(id);
        if self.units[resource].kind.is_mineral_field() {
            self.units[id].timer = MINING_FRAMES;
        } else {
            self.units[id].timer = GAS_FRAMES;
            self.load(id, resource);
        }
    }

    fn take_load(&mut self, id: UnitId, resource: UnitId) {
        let source = &mut self.units[resource];
        let load = source.resources.min(LOAD);
        (source.resources, source.occupant) = (source.resources - load, None);
        let (is_field, empty, bounds) = (
            source.kind.is_mineral_field(),
            source.resources == 0,
            source.bounds(),
        );
        let worker = &mut self.units[id];
        (worker.task, worker.last_resource) = (
            Task::Gather(Some(resource), Trip::Returning),
            Some(resource),
        );
        worker.cargo = Some(if is_field {
            Cargo::Minerals(load)
        } else {
            Cargo::Gas(load.max(DEPLETED_GAS_LOAD))
        });
        if is_field {
            if empty {
                self.remove(resource);
            }
            return;
        }
        let Unit {
            kind,
            body,
            position,
            ref motion,
            ..
        } = self.units[id];
        let home = self
            .nearest_depot(&self.units[id])
            .map_or(self.map.bounds().centre(), |depot| {
                self.units[depot].position
            });
        let door = Goal::beside(bounds, body, 0).area.nearest_to(home);
        let exit = if self.navigator.space(motion.class).is_free(door) {
            Some(door)
        } else {
            self.free_spot(kind, door)
        };
        self.unload(id, exit.unwrap_or(position));
    }

    fn nearest_depot(&self, worker: &Unit) -> Option<UnitId> {
        self.units_of(worker.owner)
            .filter(|(_, unit)| unit.building && unit.working_kind().is_resource_depot())
            .min_by_key(|(_, depot)| depot.bounds().gap(worker.bounds()))
            .map(|(id, _)| id)
    }

    fn return_cargo(&mut self, id: UnitId, resource: Option<UnitId>) {
        let worker = &self.units[id];
        let depot = worker
            .target
            .filter(|&depot| self.units[depot].alive)
            .or_else(|| self.nearest_depot(worker));
        self.units[id].target = depot;
        let Some(depot) = depot else {
            self.units[id].busy_until = self.frame + MINING_FRAMES;
            return;
        };
        let goal = Goal::beside(self.units[depot].bounds(), self.units[id].body, 0);
        if self.travel(id, goal) == Progress::Arrived {
            let worker = &mut self.units[id];
            let player = &mut self.players[worker.owner];
            let (bank, total, load) = match worker.cargo.take() {
                Some(Cargo::Gas(load)) => (&mut player.gas, &mut player.gathered_gas, load),
                Some(Cargo::Minerals(load)) => {
                    (&mut player.minerals, &mut player.gathered_minerals, load)
                }
                None => (&mut player.minerals, &mut player.gathered_minerals, 0),
            };
            (*bank, *total) = (*bank + load, *total + load);
            (worker.task, worker.target) = (Task::Gather(resource, Trip::Going), None);
            worker.busy_until = self.frame + UNLOADING_FRAMES;
        }
    }

    /// Frees the resource that a worker was harvesting.
    pub(super) fn leave_resource(&mut self, id: UnitId) {
        if let Task::Gather(Some(resource), Trip::Harvesting) = self.units[id].task {
            self.units[resource].occupant = None;
        }
    }
}
