//! Keeps one runby's score.

use std::collections::BTreeMap;

use super::rehearsal::has_arrived;
use crate::combat::MELEE_RANGE;
use crate::config::RunbyConfig;
use crate::grid::Pixel;
use crate::squad::Context;
use crate::squad::route::distance_to;
use crate::threat::Sources;
use crate::words;
use crate::world::{Base, Layer, RunbyReport, Side, Unit, UnitId, World, rules};

/// A pack is about twice this many pixels wide.
const ON_ROUTE: i32 = 48;

/// The part of its journey that a pack is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mission) enum Leg {
    /// It has set out, but not yet committed.
    Road,
    In,
    Out,
}

#[derive(Debug)]
pub(in crate::mission) struct Tally {
    pub report: RunbyReport,
    /// The hit points of those still on the way in.
    inbound: BTreeMap<UnitId, i32>,
    /// The hit points that they lost before the pack committed.
    road_damage: i32,
    /// Enemies that members were biting in the last frame.
    bitten: Vec<UnitId>,
    /// Zergling-frames of the run, and those of them that were spent on the route.
    running: i32,
    on_route: i32,
}

impl Tally {
    pub fn new(mut report: RunbyReport, members: &[UnitId], world: &World) -> Self {
        (report.start_frame, report.end_frame) = (world.frame, world.frame);
        report.launched = members.len() as i32;
        let units = members.iter().filter_map(|&id| world.own_unit(id));
        Self {
            report,
            inbound: units.map(|unit| (unit.id, unit.hit_points)).collect(),
            road_damage: 0,
            bitten: Vec::new(),
            running: 0,
            on_route: 0,
        }
    }

    /// Notes whether the game's own pathing keeps the members to the route. Those behind its start do not count.
    pub fn watch_route<'a>(&mut self, members: impl Iterator<Item = &'a Unit>, route: &[Pixel]) {
        let Some(&start) = route.first() else { return };
        for unit in members {
            let stray = distance_to(route, unit.position);
            if stray < start.distance(unit.position) {
                self.running += 1;
                self.on_route += i32::from(stray <= ON_ROUTE);
            }
        }
    }

    /// Defenders that were unknown when the pack committed count too, until it arrives.
    pub fn watch_guards(&mut self, context: &Context) {
        let at = self.report.target.walk();
        let mut guards = (context.threats.attackers(Layer::Ground, Sources::Both, at))
            .filter_map(|attacker| context.world.enemies.get(attacker.unit?));
        self.report.defended |=
            self.report.arrived == 0 && guards.any(|guard| !guard.unit.kind.is_worker());
    }

    /// "9 of 12 arrived and 4 died; the way cost 120 hit points; 7 workers killed, 350 minerals and gas destroyed for 100"
    pub fn outcome(&self) -> String {
        let it = &self.report;
        format!(
            "{} of {} arrived and {} died; the way cost {} hit points; {} killed, {} minerals and gas destroyed for {}",
            it.arrived,
            it.launched,
            it.lost,
            self.road_damage + it.damage_taken,
            words::workers(it.workers_killed),
            it.value_destroyed,
            it.value_lost
        )
    }

    /// Whether it lost more than it gained, with a worker at what it was worth at the launch.
    pub fn has_failed(&self, config: &RunbyConfig) -> bool {
        let it = &self.report;
        (it.value_destroyed).max(it.workers_killed * config.worker_value) < it.value_lost
    }

    pub fn percent_on_route(&self) -> i32 {
        100 - 100 * (self.running - self.on_route) / self.running.max(1)
    }

    /// Called in every frame, while `members` still lists those that have just died.
    pub fn watch(&mut self, members: &[UnitId], target: &Base, leg: Leg, world: &World) {
        let report = &mut self.report;
        report.end_frame = world.frame;
        for dead in &world.deaths {
            if members.contains(&dead.id) {
                report.lost += 1;
                report.value_lost += rules::value(dead.kind);
            } else if dead.side == Side::Enemy && self.bitten.contains(&dead.id) {
                report.workers_killed += i32::from(dead.kind.is_worker());
                report.value_destroyed += rules::value(dead.kind);
            }
        }
        self.inbound.retain(|&id, health| {
            let unit = world.own_unit(id);
            let now = unit.map_or(0, |unit| unit.hit_points);
            match leg {
                Leg::Road => self.road_damage += (*health - now).max(0),
                Leg::In => report.damage_taken += (*health - now).max(0),
                Leg::Out => {}
            }
            *health = now;
            let is_there = unit.is_some_and(|unit| has_arrived(unit.position, target, world));
            report.arrived += i32::from(is_there);
            unit.is_some() && !is_there
        });
        let victim = |unit: &Unit| {
            let enemy = world.enemies.get(unit.order_target?)?;
            (unit.gap(&enemy.unit) <= unit.kind.ground_weapon().max_range().max(MELEE_RANGE))
                .then_some(enemy.unit.id)
        };
        self.bitten.clear();
        self.bitten.extend(
            members
                .iter()
                .filter_map(|&id| world.own_unit(id))
                .filter_map(victim),
        );
    }
}
