//! Reads intel and the playbook, and says which missions run and what to make.

mod army;
mod defence;
mod growth;
mod learning;
mod outlook;
mod progress;
mod sunkens;
mod tech;
#[cfg(test)]
mod tests;

use rsbwapi::UnitType;

use defence::Defence;
use outlook::Outlook;
use progress::Progress;

use crate::config::Config;
use crate::economy::{Census, Plan, Projection, Wish};
use crate::intel::Intel;
use crate::orders::Orders;
use crate::playbook::Sign;
use crate::squad::Briefing;
use crate::world::{Decision, World};

/// With fewer drones than this, drones come before everything; and before what a mission wishes for, with fewer than this.
const FEWEST_DRONES: i32 = 3;
const DRONES_FOR_MISSIONS: i32 = 9;
/// Against a beaten enemy, soldiers come first from this many drones.
const DRONES_TO_FINISH: i32 = 14;

/// What the missions tell the strategy.
#[derive(Debug, Default)]
pub struct Requests {
    pub wishes: Vec<Wish>,
    /// Those on runbys, which count for half: they will miss an attack, but keep its reinforcements at home.
    pub zerglings_away: i32,
}

#[derive(Debug)]
pub struct Strategy {
    progress: Progress,
    defence: Defence,
    gas: growth::Gas,
    hatcheries: growth::Hatcheries,
    plan: Plan,
    briefing: Briefing,
}

impl Strategy {
    pub fn new(world: &World, config: &Config) -> Self {
        Self {
            progress: Progress::new(&world.setup, config),
            defence: Defence::default(),
            gas: growth::Gas::default(),
            hatcheries: growth::Hatcheries::default(),
            plan: Plan::default(),
            briefing: Briefing::default(),
        }
    }

    /// The one that the game began with.
    pub fn opening(&self) -> &str {
        self.progress.opening()
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn briefing(&self) -> &Briefing {
        &self.briefing
    }

    pub fn update(
        &mut self,
        (world, intel): (&World, &Intel),
        orders: &Orders,
        config: &Config,
        requests: &Requests,
        decisions: &mut Vec<Decision>,
    ) {
        let census = Census::take(world, orders);
        self.briefing.worth.update(&intel.mix(), world);
        let outlook = Outlook {
            world,
            intel,
            config,
            census: &census,
            worth: &self.briefing.worth,
            projection: &Projection::new(
                world,
                &census,
                orders.purse(world),
                self.plan.gas_workers,
            ),
        };
        self.progress.advance(outlook, decisions);
        let (game_plan, steps) = (self.progress.plan(outlook), self.progress.steps(outlook));
        let (matchup, drones, plan) = (outlook.matchup(), outlook.drones(), &mut self.plan);
        plan.wishes.clear();
        plan.wish(
            Wish::Have(UnitType::Zerg_Drone, FEWEST_DRONES),
            "nothing is mining",
        );
        let has_hatchery = census.started(UnitType::Zerg_Hatchery) > 0;
        growth::restore_income(outlook, plan);
        let overlords_at = plan.wishes.len();
        let mut is_army_short = false;
        if has_hatchery {
            tech::wish_lines(&matchup.reactions, outlook, plan);
            let need = self
                .defence
                .review(game_plan, requests.zerglings_away, outlook, decisions);
            is_army_short = need.soldiers > 0;
            defence::wish_urgent(need, game_plan, outlook, plan);
            let colonies_at = plan.wishes.len();
            if steps.is_empty() {
                if intel.shows(Sign::Beaten) && drones >= DRONES_TO_FINISH {
                    army::wish_all(game_plan, outlook, plan);
                }
                plan.wish(
                    Wish::Have(UnitType::Zerg_Spawning_Pool, 1),
                    "everything else needs it",
                );
                tech::wish_lines(&game_plan.tech, outlook, plan);
                army::wish_counters(outlook, plan);
                if drones >= intel.workers * config.strategy.drone_pace_percent / 100 {
                    army::wish(need.pressing, game_plan, outlook, plan);
                }
                tech::wish_lines(&matchup.tech, outlook, plan);
                if drones >= DRONES_FOR_MISSIONS {
                    plan.wishes.extend(
                        requests
                            .wishes
                            .iter()
                            .map(|&it| (it, "a scout, a runby or a drop needs it".into())),
                    );
                }
                growth::keep_pace(game_plan, outlook, plan);
                army::wish(need.soldiers, game_plan, outlook, plan);
                growth::wish_drones(game_plan, outlook, plan);
                army::wish_all(game_plan, outlook, plan);
                growth::postpone_bases(outlook, plan);
                self.hatcheries.wish(is_army_short, outlook, plan);
            } else {
                tech::wish_steps(steps, outlook, plan);
            }
            sunkens::finish_spare_colonies(colonies_at, outlook, plan);
            growth::insert_overlords(overlords_at, steps, outlook, plan);
        }
        self.gas
            .review(game_plan, steps.is_empty(), is_army_short, outlook, plan);

        let running = matchup.missions.iter().filter(|it| outlook.allows(it));
        let ranking = running.map(|it| it.what).collect();
        self.briefing.spares_a_drone = self.progress.spares_a_drone(outlook);
        self.briefing.is_all_in = game_plan.all_in.is_some();
        self.briefing.ranking = ranking;
    }
}
