//! Drones on their way to become buildings.

use rsbwapi::UnitType;

use super::placement::{Surveyor, is_shut_in};
use crate::allocator::{Allocator, Owner};
use crate::grid::{Frame, Pixel, Tile};
use crate::orders::Orders;
use crate::threat::{DAMAGE_SCALE, Sources, ThreatMap};
use crate::world::rules::{self, bounds, building_center, footprint};
use crate::world::{Action, BaseIndex, Enemy, Flags, Layer, Unit, UnitId, World};

/// A drone this many pixels from its site is given the order to build.
const AT_SITE: i32 = 128;
/// A site that cannot be built on for this many frames, with the money ready, is given up.
const PATIENCE: i32 = 200;
/// The same for a drone that never gets there.
const LONGEST_WALK: i32 = 2400;
/// How long a site that failed is left alone, in frames.
const REFUSAL_FRAMES: i32 = 1500;

/// The same for a purpose that found no site.
const SITELESS_FRAMES: i32 = 48;
/// After soldiers have stopped a settler, its money is free for other things for this many frames more.
const SETBACK_FRAMES: i32 = 480;
/// A colony that is waiting for creep looks for a site once in this many frames.
const CREEP_PERIOD: i32 = 16;
/// Soldiers this many pixels from a drone escort it.
const ESCORT_PIXELS: i32 = 224;
/// A patch with no more minerals than this, within this many pixels of a base's site, is there to block it.
const BLOCKING_PATCH: i32 = 40;
const BLOCKING_PIXELS: i32 = 96;
/// An overlord this many pixels from a site shows all of it.
const DETECTED_PIXELS: i32 = 192;
/// A drone with more hit points than this fights for its site.
const FIT_TO_FIGHT: i32 = 20;
/// One with no more than this has been hit.
pub(super) const HURT: i32 = 28;
/// A rising building with less than one part in this many of its hit points is being hit.
const NEARLY_DEAD: i32 = 25;
/// A building is cancelled when the fire on it would finish it in this many frames.
const CANCEL_FRAMES: i32 = 16;
/// A hatchery that is being torn down by a stronger army is cancelled with this many frames to go.
const LAST_CHANCE: i32 = 32;

/// What a building is for, which decides where it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Building(UnitType),
    Expansion,
    /// A creep colony that is to become this kind.
    Colony(UnitType, BaseIndex),
}

impl Purpose {
    pub(super) fn kind(self) -> UnitType {
        match self {
            Self::Building(kind) => kind,
            Self::Expansion => UnitType::Zerg_Hatchery,
            Self::Colony(..) => UnitType::Zerg_Creep_Colony,
        }
    }
}

#[derive(Debug)]
pub(super) struct Project {
    purpose: Purpose,
    pub(super) site: Tile,
    /// `None` until the money is near enough for a drone to set off.
    pub(super) drone: Option<UnitId>,
    pub(super) funded: bool,
    pub(super) is_logged: bool,
    /// Named by a wish in the present pass over the plan.
    wanted: bool,
    frames_walking: i32,
    frames_ferried: i32,
    frames_trying: i32,
}

#[derive(Debug, Default)]
pub(super) struct Construction {
    projects: Vec<Project>,
    refused: Vec<(Tile, Frame)>,
    /// Purposes that found no site, and when. Looking again at once would find none either.
    siteless: Vec<(Purpose, Frame)>,
}

impl Construction {
    pub(super) fn builders(&self) -> impl Iterator<Item = UnitId> {
        self.projects.iter().filter_map(|project| project.drone)
    }

    /// The drone that is on its way to a new base, and that base.
    pub(super) fn settler(&self) -> Option<(UnitId, Tile)> {
        let mut expansions = self
            .projects
            .iter()
            .filter(|project| project.purpose == Purpose::Expansion);
        expansions.find_map(|project| Some((project.drone?, project.site)))
    }

    /// Starts a pass over the plan, at whose end the projects that no wish claimed are dropped.
    pub(super) fn begin_pass(&mut self, world: &World) {
        self.retire(world);
        self.refused
            .retain(|&(_, since)| world.frame - since < REFUSAL_FRAMES);
        self.siteless
            .retain(|&(_, since)| world.frame - since < SITELESS_FRAMES);
        self.projects
            .iter_mut()
            .for_each(|project| project.wanted = false);
    }

    pub(super) fn end_pass(&mut self) {
        // A ferry takes so long that the wish for a base would lapse on the way.
        self.projects
            .retain(|project| project.wanted || project.frames_ferried > 0);
    }

    /// How many projects for this purpose the wishes so far have claimed.
    pub(super) fn claimed(&self, purpose: Purpose) -> i32 {
        self.projects
            .iter()
            .filter(|project| project.wanted && project.purpose == purpose)
            .count() as i32
    }

    /// An unclaimed project for this purpose, or a new one if there is a site for it.
    pub(super) fn claim(
        &mut self,
        purpose: Purpose,
        world: &World,
        threats: &ThreatMap,
    ) -> Option<&mut Project> {
        if purpose == Purpose::Expansion && is_shut_in(world) {
            return None;
        }
        let open = self
            .projects
            .iter()
            .position(|project| !project.wanted && project.purpose == purpose);
        let project = if let Some(index) = open {
            if !self.projects[index].has_creep(world) && world.frame.every(CREEP_PERIOD, 0) {
                let mut project = self.projects.remove(index);
                project.site = self
                    .find_site(purpose, world, threats)
                    .unwrap_or(project.site);
                self.projects.insert(index, project);
            }
            &mut self.projects[index]
        } else {
            let site = self.find_site(purpose, world, threats)?;
            self.projects.push_mut(Project {
                purpose,
                site,
                drone: None,
                funded: false,
                is_logged: false,
                wanted: true,
                frames_walking: 0,
                frames_ferried: 0,
                frames_trying: 0,
            })
        };
        project.wanted = true;
        Some(project)
    }

    fn find_site(&mut self, purpose: Purpose, world: &World, threats: &ThreatMap) -> Option<Tile> {
        if self.siteless.iter().any(|&(failed, _)| failed == purpose) {
            return None;
        }
        let planned = self
            .projects
            .iter()
            .map(|project| (project.purpose.kind(), project.site));
        let refused = self
            .refused
            .iter()
            .map(|&(site, _)| site)
            .chain(planned.clone().map(|(_, site)| site));
        let surveyor = Surveyor::new(world, threats, planned, refused.collect());
        let site = match purpose {
            Purpose::Building(UnitType::Zerg_Extractor) => surveyor.geyser(),
            Purpose::Building(kind) => surveyor.sheltered(kind),
            Purpose::Expansion => surveyor.expansion(),
            Purpose::Colony(becoming, base) => surveyor.colony(becoming, &world.bases.all()[base]),
        };
        if site.is_none() {
            self.siteless.push((purpose, world.frame));
        }
        site
    }

    /// Drops the projects that have begun, lost their drone, or are stuck.
    fn retire(&mut self, world: &World) {
        self.projects.retain(|project| {
            let Some(id) = project.drone else { return true };
            let is_drone = world
                .own_unit(id)
                .is_some_and(|unit| unit.kind == UnitType::Zerg_Drone);
            // A drone that dies on the way to a far base would be followed by another, and another.
            let killed = world.own_unit(id).is_none() && project.purpose == Purpose::Expansion;
            let stuck = project.frames_trying > PATIENCE
                || project.frames_walking + project.frames_ferried / 2 > LONGEST_WALK;
            // A drone that is being run down goes back to the others.
            let is_hunted = world.own_unit(id).is_some_and(|drone| {
                drone.hit_points <= HURT
                    && world
                        .enemies
                        .visible()
                        .any(|it| it.unit.order_target == Some(id) && !it.unit.kind.is_worker())
            });
            if killed || stuck || (is_hunted && project.purpose != Purpose::Expansion) {
                self.refused.push((project.site, world.frame));
            }
            let is_opposed =
                || (world.enemies.all().iter()).any(|it| rules::is_soldier(it.unit.kind));
            if project.purpose == Purpose::Expansion
                && (killed || stuck || is_hunted)
                && is_opposed()
            {
                self.siteless
                    .push((project.purpose, world.frame + SETBACK_FRAMES));
            }
            is_drone && !stuck && !is_hunted
        });
    }

    pub(super) fn work(&mut self, world: &World, allocator: &Allocator, orders: &mut Orders) {
        self.retire(world);
        for project in &mut self.projects {
            project
                .drone
                .take_if(|id| allocator.owner(*id) != Some(Owner::Construction));
            match project.drone.and_then(|id| world.own_unit(id)) {
                Some(drone) if project.needs_ferry(drone, world) => project.frames_ferried += 1,
                Some(drone) => orders.want(drone.id, project.step(drone, world)),
                None => {}
            }
        }
    }
}

/// Cancelling a building that is about to fall returns its drone and most of its price.
pub(super) fn cancel_doomed(world: &World, threats: &ThreatMap, orders: &mut Orders) {
    let is_rising = |unit: &&Unit| {
        unit.kind.is_building() && !unit.is_completed() && unit.kind.what_builds().0.is_worker()
    };
    for building in world.own.iter().filter(is_rising) {
        let fire = threats.damage(Layer::Ground, Sources::Seen, building.position.walk());
        // It gains more than a worker's sting takes, so the first few hit points are no sign.
        let is_hit = building.hit_points * NEARLY_DEAD < building.kind.max_hit_points();
        // Once it is finished, nothing comes back.
        let is_last_chance = building.remaining_build < LAST_CHANCE
            && building.kind == UnitType::Zerg_Hatchery
            && fire > 0
            && 3 * building.hit_points < 2 * building.kind.max_hit_points()
            && is_shut_in(world);
        if is_hit || is_last_chance || building.hit_points * DAMAGE_SCALE < fire * CANCEL_FRAMES {
            orders.want(building.id, Action::CancelMorph);
        }
    }
}

/// With vultures about, a drone waits at the front base for its escort.
fn needs_escort(drone: &Unit, site: Pixel, world: &World) -> bool {
    let is_escort = |unit: &Unit| {
        rules::is_soldier(unit.kind) && unit.position.distance(drone.position) < ESCORT_PIXELS
    };
    let front = world.front_base().center;
    world.enemies.has_raiders()
        && world
            .bases
            .natural()
            .is_some_and(|natural| natural.center.distance(site) > AT_SITE)
        && drone.position.distance(front) < ESCORT_PIXELS
        && !world.own.iter().any(is_escort)
}

impl Project {
    /// An order to the drone would keep it from being picked up.
    fn needs_ferry(&self, drone: &Unit, world: &World) -> bool {
        self.purpose == Purpose::Expansion
            && (drone.is(Flags::LOADED)
                || world
                    .ground_distance(drone.position, self.site.center())
                    .is_none())
    }

    fn has_creep(&self, world: &World) -> bool {
        let is_colony = matches!(self.purpose, Purpose::Colony(..));
        !is_colony || footprint(self.purpose.kind(), self.site).all(|tile| world.creep.get(tile))
    }

    fn step(&mut self, drone: &Unit, world: &World) -> Action {
        let kind = self.purpose.kind();
        let center = building_center(kind, self.site);
        let explored =
            footprint(kind, self.site).all(|tile| world.last_seen(tile) > Frame::LONG_AGO);
        if drone.position.distance(center) > AT_SITE || !explored || !self.has_creep(world) {
            self.frames_walking += 1;
            let is_held_back =
                self.purpose == Purpose::Expansion && needs_escort(drone, center, world);
            return if is_held_back {
                Action::Stop
            } else {
                Action::Move(world.waypoint(drone.position, center))
            };
        }
        // Map makers put small patches on some sites, to be mined away first.
        let site_box = bounds(kind, center);
        let in_the_way = world.neutrals.all().iter().find(|neutral| {
            kind.is_resource_depot()
                && neutral.kind.is_mineral_field()
                && neutral.resources <= BLOCKING_PATCH
                && site_box.grown(BLOCKING_PIXELS).contains(neutral.position)
        });
        if let Some(patch) = in_the_way {
            self.frames_walking += 1;
            return Action::Gather(patch.id);
        }
        // A scouting worker or a mine on the site keeps it from being built on. A drone does not wake a mine.
        let is_squatting = |enemy: &&Enemy| {
            let it = &enemy.unit;
            (it.kind.is_worker() || it.kind == UnitType::Terran_Vulture_Spider_Mine)
                && it.is(Flags::DETECTED)
                && site_box.gap(it.bounds()) == 0
        };
        if let Some(squatter) = world.enemies.visible().find(is_squatting)
            && drone.hit_points > FIT_TO_FIGHT
        {
            self.frames_walking += 1;
            return Action::Attack(squatter.unit.id);
        }
        if !self.funded {
            return Action::Move(center);
        }
        let is_watched = |unit: &Unit| {
            unit.kind == UnitType::Zerg_Overlord && unit.position.distance(center) < DETECTED_PIXELS
        };
        // An overlord is on its way, to show the mine that may be the cause.
        if self.purpose == Purpose::Expansion
            && world.enemies.has_raiders()
            && !world.own.iter().any(is_watched)
        {
            self.frames_walking += 1;
        } else {
            self.frames_trying += 1;
        }
        Action::Build(kind, self.site)
    }
}
