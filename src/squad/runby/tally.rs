//! Keeps one runby's score.

use std::collections::BTreeMap;

use super::prospect::Prospect;
use crate::grid::Pixel;
use crate::world::{Base, RunbyReport, Side, SquadId, Unit, UnitId, World, rules};

/// A zergling this many pixels from one of the target's patches has arrived.
const ARRIVAL: i32 = 6 * 32;

#[derive(Debug)]
pub(super) struct Tally {
    pub report: RunbyReport,
    /// The hit points of those still on the way in.
    inbound: BTreeMap<UnitId, i32>,
    /// Enemies that members were biting in the last frame.
    bitten: Vec<UnitId>,
}

impl Tally {
    pub fn new(squad: SquadId, members: &[UnitId], prospect: &Prospect, world: &World) -> Self {
        let report = RunbyReport {
            squad,
            start_frame: world.frame,
            end_frame: world.frame,
            target: prospect.mineral_line,
            launched: prospect.size,
            defended: prospect.defended,
            damage_predicted: prospect.damage,
            ..RunbyReport::default()
        };
        let units = members.iter().filter_map(|&id| world.own_unit(id));
        Self {
            report,
            inbound: units.map(|unit| (unit.id, unit.hit_points)).collect(),
            bitten: Vec::new(),
        }
    }

    /// Called in every frame, while `members` still lists those that have just died.
    pub fn watch(&mut self, members: &[UnitId], target: &Base, is_going_in: bool, world: &World) {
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
        let is_at_minerals = |at: Pixel| {
            let mut patches = target
                .minerals
                .iter()
                .filter_map(|&id| world.neutrals.get(id));
            patches.any(|patch| patch.position.distance(at) <= ARRIVAL)
        };
        self.inbound.retain(|&id, health| {
            let unit = world.own_unit(id);
            let now = unit.map_or(0, |unit| unit.hit_points);
            if is_going_in {
                report.damage_taken += (*health - now).max(0);
            }
            *health = now;
            let has_arrived = unit.is_some_and(|unit| is_at_minerals(unit.position));
            report.arrived += i32::from(has_arrived);
            unit.is_some() && !has_arrived
        });
        let victim = |unit: &Unit| {
            let enemy = world.enemies.get(unit.order_target?)?;
            (unit.gap(&enemy.unit) <= 32).then_some(enemy.unit.id)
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
