//! Minerals, gas and supply that are not spoken for.

use crate::world::{Action, Holdings, Upgrades};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub minerals: i32,
    pub gas: i32,
    /// In half units.
    pub supply: i32,
}

impl Cost {
    pub fn of(action: Action, upgrades: &Upgrades) -> Self {
        let (minerals, gas, supply) = match action {
            Action::Build(kind, _) => (kind.mineral_price(), kind.gas_price(), 0),
            Action::Morph(kind) => {
                let hatched = if kind.is_two_units_in_one_egg() { 2 } else { 1 };
                let freed = kind.what_builds().0.supply_required();
                (
                    kind.mineral_price(),
                    kind.gas_price(),
                    kind.supply_required() * hatched - freed,
                )
            }
            Action::Upgrade(upgrade) => {
                let level = upgrades.level(upgrade) + 1;
                (upgrade.mineral_price(level), upgrade.gas_price(level), 0)
            }
            Action::Research(tech) => (tech.mineral_price(), tech.gas_price(), 0),
            _ => (0, 0, 0),
        };
        Self {
            minerals,
            gas,
            supply,
        }
    }
}

/// Each amount goes below zero when more is set aside than we have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purse {
    pub minerals: i32,
    pub gas: i32,
    pub supply: i32,
}

impl Purse {
    pub(super) fn new(holdings: &Holdings) -> Self {
        Self {
            minerals: holdings.minerals,
            gas: holdings.gas,
            supply: holdings.supply_total - holdings.supply_used,
        }
    }

    pub fn covers(&self, cost: Cost) -> bool {
        [
            (cost.minerals, self.minerals),
            (cost.gas, self.gas),
            (cost.supply, self.supply),
        ]
        .iter()
        .all(|&(needed, held)| needed <= held.max(0))
    }

    pub fn set_aside(&mut self, cost: Cost) {
        self.minerals -= cost.minerals;
        self.gas -= cost.gas;
        self.supply -= cost.supply;
    }
}
