//! The openings, as data.

use crate::world::Kind::{
    Zerg_Drone, Zerg_Extractor, Zerg_Hatchery, Zerg_Hydralisk_Den, Zerg_Lair, Zerg_Overlord,
    Zerg_Spawning_Pool, Zerg_Zergling,
};
use rsbwapi::UnitType;
use rsbwapi::{Race, UpgradeType};

use crate::economy::{Census, Wish};
use crate::world::World;

/// An opening that is not over by this frame is abandoned.
pub(super) const LONGEST_OPENING: i32 = 6500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tech {
    Mutalisks,
    Hydralisks,
}

#[derive(Debug)]
pub(super) struct Opening {
    pub name: &'static str,
    /// The win rate in percent that is assumed against Zerg, Terran, Protoss and Random.
    priors: [i32; 4],
    pub steps: &'static [Wish],
    /// What follows the zerglings.
    pub tech: Tech,
    /// Until this frame every larva after the opening becomes a zergling, or with a den a hydralisk.
    pub flood_until: i32,
    /// Its pool is early enough for the steps to go on under an early attack.
    pub survives_rush: bool,
    /// The number of drones at which one goes to scout.
    pub scout_at: Option<i32>,
}

const fn have(kind: UnitType, count: i32) -> Wish {
    Wish::Have(kind, count)
}

/// Later steps get no money that these will need, which keeps the opening in order.
const fn hatch(kind: UnitType, count: i32) -> Wish {
    Wish::SaveFor(kind, count)
}

const fn drones(count: i32) -> Wish {
    hatch(Zerg_Drone, count)
}

const fn zerglings(count: i32) -> Wish {
    hatch(Zerg_Zergling, count)
}

const OVERLORD: Wish = hatch(Zerg_Overlord, 2);
const THIRD_OVERLORD: Wish = hatch(Zerg_Overlord, 3);
const POOL: Wish = have(Zerg_Spawning_Pool, 1);
const GAS: Wish = have(Zerg_Extractor, 1);
const LAIR: Wish = have(Zerg_Lair, 1);
pub(super) const DEN: Wish = have(Zerg_Hydralisk_Den, 1);
const NATURAL: Wish = Wish::Bases(2);
const SPEED: Wish = Wish::Upgrade(UpgradeType::Metabolic_Boost, 1);

#[rustfmt::skip]
pub(super) const OPENINGS: &[Opening] = &[
    Opening {
        name: "9-pool-speed",
        priors: [65, 30, 35, 60],
        steps: &[drones(9), POOL, drones(9), GAS, OVERLORD, drones(9), zerglings(6), SPEED, zerglings(10)],
        tech: Tech::Mutalisks, flood_until: 0, survives_rush: true, scout_at: None,
    },
    Opening {
        name: "12-pool",
        priors: [45, 25, 25, 45],
        steps: &[drones(9), OVERLORD, drones(12), POOL, GAS, drones(12), zerglings(6), NATURAL, SPEED, zerglings(10), LAIR],
        tech: Tech::Mutalisks, flood_until: 0, survives_rush: false, scout_at: None,
    },
    Opening {
        name: "5-pool",
        priors: [30, 25, 25, 30],
        steps: &[drones(5), POOL, drones(6), zerglings(6), OVERLORD, zerglings(12)],
        tech: Tech::Mutalisks, flood_until: 4500, survives_rush: true, scout_at: Some(6),
    },
    Opening {
        name: "overpool",
        priors: [20, 30, 48, 50],
        steps: &[drones(9), OVERLORD, POOL, drones(11), NATURAL, zerglings(4), drones(14)],
        tech: Tech::Hydralisks, flood_until: 0, survives_rush: true, scout_at: Some(10),
    },
    Opening {
        name: "3-hatch-zergling",
        priors: [25, 25, 32, 40],
        steps: &[
            drones(9), OVERLORD, POOL, drones(11), NATURAL, zerglings(6), drones(12), GAS, drones(13),
            have(Zerg_Hatchery, 3), SPEED, drones(14),
        ],
        tech: Tech::Hydralisks, flood_until: 8000, survives_rush: true, scout_at: Some(10),
    },
    Opening {
        name: "12-hatch-mutalisk",
        priors: [25, 72, 40, 35],
        steps: &[
            drones(9), OVERLORD, drones(12), NATURAL, POOL, drones(12), GAS, drones(14), zerglings(2), LAIR,
            THIRD_OVERLORD, drones(17),
        ],
        tech: Tech::Mutalisks, flood_until: 0, survives_rush: false, scout_at: Some(10),
    },
    Opening {
        name: "12-hatch-hydralisk",
        priors: [15, 30, 32, 35],
        steps: &[
            drones(9), OVERLORD, drones(12), NATURAL, POOL, drones(14), GAS, zerglings(4), drones(15),
            THIRD_OVERLORD, DEN, drones(18),
        ],
        tech: Tech::Hydralisks, flood_until: 0, survives_rush: false, scout_at: Some(10),
    },
    Opening {
        name: "9-pool-flood",
        priors: [63, 25, 42, 40],
        steps: &[
            drones(9), POOL, drones(9), OVERLORD, drones(10), zerglings(6), NATURAL, zerglings(8), GAS, drones(9),
            zerglings(12), SPEED,
        ],
        tech: Tech::Mutalisks, flood_until: 7500, survives_rush: true, scout_at: None,
    },
    Opening {
        name: "9-pool-lair",
        priors: [35, 20, 20, 35],
        steps: &[drones(9), POOL, drones(9), GAS, OVERLORD, drones(9), zerglings(6), LAIR, zerglings(8), SPEED],
        tech: Tech::Mutalisks, flood_until: 0, survives_rush: true, scout_at: None,
    },
    Opening {
        name: "overpool-mutalisk",
        priors: [25, 55, 62, 50],
        steps: &[drones(9), OVERLORD, POOL, drones(11), NATURAL, zerglings(4), drones(13)],
        tech: Tech::Mutalisks, flood_until: 0, survives_rush: true, scout_at: Some(10),
    },
    Opening {
        name: "2-hatch-hydralisk",
        priors: [15, 25, 52, 30],
        steps: &[
            drones(9), OVERLORD, drones(12), NATURAL, POOL, GAS, drones(13), DEN,
            drones(15), THIRD_OVERLORD,
        ],
        tech: Tech::Hydralisks, flood_until: 9000, survives_rush: false, scout_at: Some(10),
    },
    Opening {
        name: "overpool-speed",
        priors: [30, 58, 64, 52],
        steps: &[
            drones(9), OVERLORD, POOL, drones(11), NATURAL, zerglings(4), GAS, drones(13), SPEED, THIRD_OVERLORD,
            zerglings(12),
        ],
        tech: Tech::Mutalisks, flood_until: 0, survives_rush: true, scout_at: Some(10),
    },
];

impl Opening {
    /// The drones that it ends with.
    pub(super) fn drones(&self) -> i32 {
        let mut counts = self.steps.iter().filter_map(|step| match step {
            Wish::SaveFor(Zerg_Drone, count) => Some(*count),
            _ => None,
        });
        counts.next_back().unwrap_or(0)
    }

    pub(super) fn prior(&self, enemy: Race) -> i32 {
        match enemy {
            Race::Zerg => self.priors[0],
            Race::Terran => self.priors[1],
            Race::Protoss => self.priors[2],
            _ => self.priors[3],
        }
    }
}

pub(super) fn is_done(step: Wish, world: &World, census: &Census) -> bool {
    let (done, begun) = (&world.holdings.upgrades, &world.holdings.in_progress);
    match step {
        Wish::Have(kind, count) | Wish::SaveFor(kind, count) | Wish::Colonies(kind, _, count) => {
            census.started(kind) >= count
        }
        Wish::Bases(count) => world.bases.ours().count() as i32 >= count,
        Wish::Upgrade(upgrade, level) => done.level(upgrade) + begun.level(upgrade) >= level,
        Wish::Research(tech) => done.knows(tech) || begun.knows(tech),
    }
}
