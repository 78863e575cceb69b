//! One frame, top to bottom.

mod beliefs;
mod guard;
mod overlay;
#[cfg(test)]
mod tests;

use guard::Guard;
pub use guard::{Part, fail_if_asked, is_worth_logging};

use crate::allocator::{Allocator, Owner};
use crate::budget::{Backstop, Job, Progress, Scheduler, Work};
use crate::config::Config;
use crate::economy::Economy;
use crate::grid::Pixel;
use crate::influence::Influence;
use crate::intel::{self, Intel};
use crate::mission::{Missions, Surroundings};
use crate::orders::Orders;
use crate::path::Navigator;
use crate::playbook::Tactic;
use crate::strategy::{Requests, Strategy};
use crate::threat::ThreatMap;
use crate::world::{Observation, Output, RunbyReport, Setup, SquadView, Unit, World};

/// The strategy and production run once in this many frames.
const PLANNING_PERIOD: i32 = 4;

/// A function of plain data: the same observations always give the same output.
pub struct Bot {
    parts: Parts,
    scheduler: Scheduler,
    guard: Guard,
}

struct Parts {
    config: Config,
    world: World,
    threats: ThreatMap,
    influence: Influence,
    navigator: Navigator,
    strategy: Strategy,
    economy: Economy,
    intel: Intel,
    allocator: Allocator,
    missions: Missions,
    orders: Orders,
    /// The places where the threat map must be fresh.
    focus: Vec<Pixel>,
    output: Output,
}

impl Bot {
    pub fn new(setup: Setup, config: Config) -> Self {
        let world = World::new(setup);
        Self {
            scheduler: Scheduler::new(&config.budget),
            guard: Guard::default(),
            parts: Parts {
                threats: ThreatMap::new(&world, &config.threat),
                influence: Influence::new(&world, &config.influence),
                navigator: Navigator::new(&world, &config.path),
                strategy: Strategy::new(&world, &config),
                economy: Economy::default(),
                intel: Intel::default(),
                allocator: Allocator::default(),
                missions: Missions::default(),
                orders: Orders::default(),
                focus: Vec::new(),
                output: Output::default(),
                world,
                config,
            },
        }
    }

    pub fn step(&mut self, seen: &Observation, backstop: &mut Backstop) -> &Output {
        let Self {
            parts,
            scheduler,
            guard,
        } = self;
        parts.output.commands.clear();
        parts.output.decisions.clear();
        parts.output.shapes.clear();
        guard.run(Part::World, parts, |parts| parts.perceive(seen));
        guard.run(Part::Path, parts, |parts| {
            parts.navigator.sync(&parts.world, &parts.threats);
        });
        guard.run(Part::Influence, parts, |parts| {
            parts.influence.update(&parts.world);
        });
        scheduler.run(backstop, |job, work| {
            let part = match job {
                Job::Threat => Part::Threat,
                Job::Routes => Part::Path,
                Job::Influence => Part::Influence,
            };
            guard
                .run(part, parts, |parts| parts.work(job, work))
                .unwrap_or(Progress::Done)
        });
        if seen.frame.every(intel::PERIOD, intel::PERIOD / 2) {
            guard.run(Part::Intel, parts, Parts::weigh_enemy);
        }
        if seen.frame.every(PLANNING_PERIOD, 0) {
            guard.run(Part::Strategy, parts, Parts::plan);
            guard.run(Part::Economy, parts, Parts::produce);
        }
        guard.run(Part::Economy, parts, Parts::mine);
        guard.run(Part::Missions, parts, Parts::command);
        guard.run(Part::Orders, parts, |parts| {
            parts.orders.flush(&parts.world, &mut parts.output.commands);
        });
        if parts.config.game.overlay {
            guard.run(Part::Overlay, parts, overlay::draw);
        }
        &parts.output
    }

    /// The last step's answer.
    pub fn output(&self) -> &Output {
        &self.parts.output
    }

    pub fn world(&self) -> &World {
        &self.parts.world
    }

    pub fn threats(&self) -> &ThreatMap {
        &self.parts.threats
    }

    pub fn influence(&self) -> &Influence {
        &self.parts.influence
    }

    pub fn intel(&self) -> &Intel {
        &self.parts.intel
    }

    pub fn squads(&self) -> impl Iterator<Item = SquadView<'_>> {
        self.parts.missions.views()
    }

    pub fn runbys(&self) -> Vec<RunbyReport> {
        self.parts.missions.runbys()
    }

    pub fn opening(&self) -> &str {
        self.parts.strategy.opening()
    }

    /// How often a part has panicked.
    pub fn panics(&self) -> u32 {
        self.guard.panics()
    }
}

impl Parts {
    fn perceive(&mut self, seen: &Observation) {
        self.world.update(seen);
        self.focus.clear();
        self.focus
            .extend(self.world.own.iter().map(|unit| unit.position));
        self.focus.extend(
            self.navigator
                .routes()
                .flat_map(|(_, route)| &route.waypoints),
        );
    }

    fn work(&mut self, job: Job, work: &mut Work) -> Progress {
        match job {
            Job::Threat => {
                work.spend(self.threats.update(&self.world, &self.focus, work.left()));
                if self.threats.is_behind() {
                    Progress::More
                } else {
                    Progress::Done
                }
            }
            Job::Routes => self.navigator.work(&self.world, &self.threats, work),
            Job::Influence => {
                work.spend(self.influence.paint_ahead(work.left()));
                Progress::Done
            }
        }
    }

    fn weigh_enemy(&mut self) {
        self.intel
            .update(&self.world, &self.config, &mut self.output.decisions);
    }

    fn plan(&mut self) {
        let is_away =
            |unit: &&Unit| self.allocator.owner(unit.id) == Some(Owner::Mission(Tactic::Runby));
        let requests = Requests {
            zerglings_away: self.world.own.iter().filter(is_away).count() as i32,
            wishes: self.missions.wishes(self.strategy.briefing()),
        };
        let decisions = &mut self.output.decisions;
        self.strategy.update(
            (&self.world, &self.intel),
            &self.orders,
            &self.config,
            &requests,
            decisions,
        );
    }

    fn produce(&mut self) {
        let made = self.economy.produce(
            self.strategy.plan(),
            &self.world,
            &self.threats,
            &mut self.orders,
        );
        self.output.decisions.extend(made);
    }

    fn mine(&mut self) {
        let maps = (&self.threats, &self.influence);
        self.economy.work(
            self.strategy.plan(),
            &self.world,
            maps,
            &mut self.allocator,
            &mut self.orders,
        );
    }

    fn command(&mut self) {
        self.missions.step(&mut Surroundings {
            world: &self.world,
            threats: &self.threats,
            influence: &self.influence,
            config: &self.config,
            intel: &self.intel,
            briefing: self.strategy.briefing(),
            settler: self.economy.settler(),
            allocator: &mut self.allocator,
            navigator: &mut self.navigator,
            orders: &mut self.orders,
            decisions: &mut self.output.decisions,
        });
    }

    /// Makes a part anew, along with whatever was derived from it.
    fn reset(&mut self, part: Part) {
        let Self { world, config, .. } = self;
        match part {
            Part::World => {
                world.forget_enemies();
                self.reset(Part::Threat);
            }
            Part::Threat => {
                self.threats = ThreatMap::new(world, &config.threat);
                self.reset(Part::Path);
            }
            Part::Influence => self.influence = Influence::new(world, &config.influence),
            Part::Path => self.navigator = Navigator::new(world, &config.path),
            Part::Strategy => self.strategy = Strategy::new(world, config),
            Part::Intel => self.intel = Intel::default(),
            Part::Economy => self.economy = Economy::default(),
            Part::Missions => {
                self.missions.reset();
                self.allocator = Allocator::default();
                // The routes that the old squads asked for would be planned for ever.
                self.reset(Part::Path);
            }
            Part::Orders => self.orders = Orders::default(),
            Part::Overlay => config.game.overlay = false,
        }
    }
}
