//! Mining, production and building placement.

mod canal;
mod census;
mod construction;
mod evacuation;
mod militia;
mod mining;
mod placement;
mod plan;
mod production;
mod projection;
#[cfg(test)]
mod tests;
mod trips;

pub use census::{Census, buildings_at};
use construction::Construction;
use mining::Mining;
pub use mining::patches;
pub use plan::{Plan, Wish};
use production::Production;
pub use projection::{GAS_RATE, Projection, Purchase};
use rsbwapi::UnitType;

use crate::allocator::{Allocator, Owner};
use crate::grid::Pixel;
use crate::influence::Influence;
use crate::orders::Orders;
use crate::threat::ThreatMap;
use crate::world::{Decision, Flags, Unit, UnitId, World};

#[derive(Debug, Default)]
pub struct Economy {
    mining: Mining,
    construction: Construction,
}

impl Economy {
    /// The drone that is on its way to a new base, and where that is.
    pub fn settler(&self) -> Option<(UnitId, Pixel)> {
        let settler = self.construction.settler();
        settler.map(|(drone, site)| (drone, site.center()))
    }

    /// Spends what it can on the plan's wishes, and returns what it decided.
    pub fn produce(
        &mut self,
        plan: &Plan,
        world: &World,
        threats: &ThreatMap,
        orders: &mut Orders,
    ) -> Vec<Decision> {
        Production::new(
            world,
            threats,
            orders,
            &mut self.construction,
            &mut self.mining,
        )
        .serve(plan)
    }

    /// Keeps every drone at work that no mission has taken.
    pub fn work(
        &mut self,
        plan: &Plan,
        world: &World,
        (threats, influence): (&ThreatMap, &Influence),
        allocator: &mut Allocator,
        orders: &mut Orders,
    ) {
        allocator.assign(Owner::Militia, []);
        allocator.assign(Owner::Construction, self.construction.builders());
        self.construction.work(world, allocator, orders);
        construction::cancel_doomed(world, threats, orders);
        canal::dig_exits(world, threats, orders);
        let is_free_drone = |unit: &&Unit| {
            unit.kind == UnitType::Zerg_Drone
                && unit.is_completed()
                && !unit.is(Flags::LOADED)
                && allocator.owner(unit.id).is_none()
        };
        let drones: Vec<&Unit> = world.own.iter().filter(is_free_drone).collect();
        // The militia keep their patches, to go back to.
        self.mining.work(
            drones.iter().copied(),
            plan.gas_workers,
            world,
            threats,
            orders,
        );
        let militia = militia::defend(drones.iter().copied(), world, threats, influence, orders);
        allocator.assign(Owner::Militia, militia);
    }
}
