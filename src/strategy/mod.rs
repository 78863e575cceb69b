//! Chooses the opening, and then decides what the economy should make.

mod composition;
mod defences;
mod estimate;
mod gas;
mod growth;
mod intel;
mod learning;
mod openings;
mod quotas;

use intel::Intel;
use openings::Opening;
use rsbwapi::UnitType;

use crate::config::{Config, StrategyConfig};
use crate::economy::{Census, Plan, Wish};
use crate::world::{Decision, World};

/// What each part of the strategy looks at.
#[derive(Clone, Copy)]
struct Outlook<'a> {
    world: &'a World,
    census: &'a Census,
    intel: &'a Intel,
    config: &'a Config,
    opening: &'static Opening,
}

/// The enemy is weighed once in this many frames: a multiple of the bot's planning period.
const INTEL_PERIOD: i32 = 16;
/// Zerglings alone do not break more static defence than this.
const FORTRESS: i32 = 450;
/// With this many drones, a pack that a runby is waiting for comes before the opening and the economy.
const DRONES_FOR_A_PACK: i32 = 9;

impl Outlook<'_> {
    /// Whether the opening's one attack is still on.
    fn is_flooding(self) -> bool {
        let is_walled_out = if self.opening.steps.contains(&openings::DEN) {
            self.intel.is_pressed
        } else {
            self.intel.static_defence > FORTRESS || self.intel.mech > 0
        };
        self.world.frame.0 < self.opening.flood_until && !is_walled_out
    }

    /// A grown economy keeps a pack of zerglings whatever else it makes; later where vultures rule the map.
    fn wants_runby_pack(self) -> bool {
        let drones = if self.intel.mech > 0 { 32 } else { 20 };
        self.config.runby.enabled && self.census.started(UnitType::Zerg_Drone) >= drones
    }
}

#[derive(Debug)]
pub struct Strategy {
    opening: &'static Opening,
    /// Why this opening, until that has been recorded.
    announcement: Option<Decision>,
    /// The steps still to come.
    steps: &'static [Wish],
    intel: Intel,
    plan: Plan,
}

impl Strategy {
    pub fn new(world: &World, config: &StrategyConfig) -> Self {
        let (opening, reason) = learning::choose(&world.setup, &config.opening);
        let announcement = Some(Decision {
            squad: None,
            choice: format!("open with {}", opening.name),
            reason,
        });
        Self {
            opening,
            announcement,
            steps: opening.steps,
            intel: Intel::default(),
            plan: Plan::default(),
        }
    }

    pub fn opening(&self) -> &'static str {
        self.opening.name
    }

    /// The value that the enemy's army is guessed to have, seen or not.
    pub fn enemy_army(&self) -> i32 {
        self.intel.expected_ground_army + self.intel.air_army
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// `runby_pack` is the number of zerglings that a runby is waiting for.
    pub fn update(
        &mut self,
        world: &World,
        census: &Census,
        config: &Config,
        runby_pack: i32,
        decisions: &mut Vec<Decision>,
    ) {
        decisions.extend(self.announcement.take());
        if world.frame.every(INTEL_PERIOD, 0) {
            self.intel.update(world, decisions);
        }
        self.advance_opening(world, census, decisions);
        let outlook = Outlook {
            world,
            census,
            intel: &self.intel,
            config,
            opening: self.opening,
        };
        let wishes = &mut self.plan.wishes;
        wishes.clear();
        let in_opening = !self.steps.is_empty();
        wishes.push(Wish::Have(UnitType::Zerg_Drone, 3));
        growth::spire_race(outlook, wishes);
        growth::supply(outlook, in_opening, wishes);
        defences::wish(outlook, wishes);
        if runby_pack > 0 && census.started(UnitType::Zerg_Drone) >= DRONES_FOR_A_PACK {
            // One of them is the scout.
            wishes.push(Wish::Have(UnitType::Zerg_Zergling, runby_pack + 1));
        }
        if in_opening {
            wishes.extend(self.steps);
        } else {
            growth::wish(outlook, wishes);
        }
        self.plan.gas_workers = gas::workers(outlook, in_opening, self.plan.gas_workers);

        self.plan.scout = self.intel.wants_scout(world, census, self.opening);
    }

    /// A step stays done: the drone that became a pool is not replaced unless a later step says so.
    fn advance_opening(&mut self, world: &World, census: &Census, decisions: &mut Vec<Decision>) {
        while let [step, rest @ ..] = self.steps
            && openings::is_done(*step, world, census)
        {
            self.steps = rest;
        }
        let reason = if self.intel.is_rushed && !self.opening.survives_rush {
            "it would not survive the rush"
        } else if self.intel.is_pressed
            && world.bases.ours().count() > 1
            && census.started(UnitType::Zerg_Spawning_Pool) > 0
            && self.opening.drones() > 10
        {
            "an attack is coming before its tech would"
        } else if world.frame.0 > openings::LONGEST_OPENING {
            "it has fallen too far behind"
        } else {
            return;
        };
        if !std::mem::take(&mut self.steps).is_empty() {
            decisions.push(Decision {
                squad: None,
                choice: "leave the opening".into(),
                reason: reason.into(),
            });
        }
    }
}
