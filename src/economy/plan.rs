//! What the strategy asks of the economy.

use rsbwapi::{TechType, UnitType, UpgradeType};

use crate::world::BaseIndex;

/// Something to own. A wish states a total, so whatever is lost gets replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Units or buildings. A hatchery wished for this way goes inside a base that we hold.
    Have(UnitType, i32),
    /// Like `Have`, but money is saved for units even while they lack larvae or supply.
    SaveFor(UnitType, i32),
    /// Hatcheries at mineral lines.
    Bases(i32),
    /// Sunken or spore colonies at one base.
    Colonies(UnitType, BaseIndex, i32),
    Upgrade(UpgradeType, i32),
    Research(TechType),
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The most pressing first. Money is saved for one before any goes to the next.
    pub wishes: Vec<Wish>,

    pub gas_workers: i32,
    /// Lend a drone to the scouts.
    pub scout: bool,
}
