//! Mining, production and building placement.

mod census;
mod construction;
mod militia;
mod mining;
mod placement;
mod plan;
mod production;
#[cfg(test)]
mod tests;

pub use census::{Census, buildings_at};
use construction::Construction;
use mining::Mining;
pub use plan::{Plan, Wish};
use production::Production;
use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::influence::Influence;
use crate::orders::Orders;
use crate::threat::ThreatMap;
use crate::world::{UnitId, World};

#[derive(Debug, Default)]
pub struct Economy {
    mining: Mining,
    construction: Construction,
    scout: Option<UnitId>,
    has_lent_scout: bool,
}

impl Economy {
    /// The drone that the scouts may command.
    pub fn scout(&self) -> Option<UnitId> {
        self.scout
    }

    /// The drone that is on its way to a new base, and where that is.
    pub fn settler(&self) -> Option<(UnitId, Pixel)> {
        self.construction
            .settler()
            .map(|(drone, site)| (drone, site.center()))
    }

    /// Spends what it can on the plan's wishes.
    pub fn produce(
        &mut self,
        plan: &Plan,
        world: &World,
        threats: &ThreatMap,
        orders: &mut Orders,
    ) {
        Production::new(
            world,
            threats,
            orders,
            &mut self.construction,
            &mut self.mining,
        )
        .serve(plan);
    }

    /// Keeps every drone at work.
    pub fn work(
        &mut self,
        plan: &Plan,
        world: &World,
        threats: &ThreatMap,
        influence: &Influence,
        orders: &mut Orders,
    ) {
        self.scout = self
            .scout
            .filter(|&id| plan.scout && world.own_unit(id).is_some());
        if plan.scout && !self.has_lent_scout {
            self.scout = self.mining.release_nearest(world.enemy_side(), world);
            self.has_lent_scout = self.scout.is_some();
        }
        self.construction.work(world, orders);
        construction::cancel_doomed(world, threats, orders);
        let miners = world.own.iter().filter(|unit| {
            unit.kind == UnitType::Zerg_Drone
                && unit.is_completed()
                && Some(unit.id) != self.scout
                && !self.construction.employs(unit.id)
        });
        self.mining
            .work(miners.clone(), plan.gas_workers, world, threats, orders);
        militia::defend(miners, world, threats, influence, orders);
    }
}
