//! A player's upgrades and research.

use rsbwapi::{TechType, UpgradeType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Upgrades {
    /// By `UpgradeType`.
    pub levels: [u8; 64],
    /// One bit for each `TechType`.
    pub techs: u64,
}

impl Upgrades {
    pub const NONE: Self = Self {
        levels: [0; 64],
        techs: 0,
    };

    pub fn level(&self, upgrade: UpgradeType) -> i32 {
        i32::from(self.levels[upgrade as usize])
    }

    pub fn has(&self, upgrade: UpgradeType) -> bool {
        self.level(upgrade) > 0
    }

    pub fn knows(&self, tech: TechType) -> bool {
        self.techs >> tech as u32 & 1 == 1
    }

    /// Keeps the higher of each level.
    pub fn absorb(&mut self, other: &Self) {
        for (level, &seen) in self.levels.iter_mut().zip(&other.levels) {
            *level = seen.max(*level);
        }
        self.techs |= other.techs;
    }
}

impl Default for Upgrades {
    fn default() -> Self {
        Self::NONE
    }
}
