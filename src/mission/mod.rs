//! What the units are used for. Each mission says which units it needs, and commands only those.

mod airlift;
mod attack;
mod defend;
mod drop;
mod expand;
mod ferry;
mod harass;
mod outskirts;
mod overlords;
mod runby;
mod scout;

use crate::allocator::{Allocator, Owner};
use crate::config::Config;
use crate::economy::Wish;
use crate::grid::Pixel;
use crate::influence::Influence;
use crate::intel::Intel;
use crate::orders::Orders;
use crate::path::Navigator;
use crate::playbook::Tactic;
use crate::squad::group::Squad;
use crate::squad::{Briefing, Context};
use crate::threat::ThreatMap;
use crate::world::{Decision, Flags, RunbyReport, SquadId, SquadView, Unit, UnitId, World, rules};

/// Each mission recruits once in this many frames, each in a frame of its own as far as they go round.
const RECRUIT_PERIOD: i32 = 8;

trait Mission: std::fmt::Debug {
    /// The units that it needs, out of its own, the free ones and those of missions that rank lower.
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId>;

    /// Commands its units. Called in every frame.
    fn step(&mut self, context: &mut Context);

    /// What it wishes to have made.
    fn wishes(&self) -> Vec<Wish> {
        Vec::new()
    }

    /// Those that others may count on in a fight.
    fn squads(&self) -> Vec<&Squad> {
        Vec::new()
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        self.squads().into_iter().map(Squad::view).collect()
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        Vec::new()
    }
}

fn begin(tactic: Tactic) -> Box<dyn Mission> {
    match tactic {
        Tactic::Scout => Box::new(scout::Scout::default()),
        Tactic::Overlords => Box::new(overlords::Overlords::default()),
        Tactic::Runby => Box::new(runby::Runbys::default()),
        Tactic::Drop => Box::new(drop::Drop::default()),
        Tactic::Ferry => Box::new(ferry::Ferry::default()),
        Tactic::Defend => Box::new(defend::Defend::default()),
        Tactic::Expand => Box::new(expand::Expand::default()),
        Tactic::Harass => Box::new(harass::Harass::default()),
        Tactic::Attack => Box::new(attack::Attack::default()),
    }
}

fn soldiers<'a>(offered: &[&'a Unit]) -> Vec<&'a Unit> {
    let all = offered.iter().copied();
    all.filter(|unit| rules::is_soldier(unit.kind) && !unit.is(Flags::LOADED))
        .collect()
}

/// The rest of the bot, as the missions see it.
pub struct Surroundings<'a> {
    pub world: &'a World,
    pub threats: &'a ThreatMap,
    pub influence: &'a Influence,
    pub config: &'a Config,
    pub intel: &'a Intel,
    pub briefing: &'a Briefing,
    pub settler: Option<(UnitId, Pixel)>,
    pub allocator: &'a mut Allocator,
    pub navigator: &'a mut Navigator,
    pub orders: &'a mut Orders,
    pub decisions: &'a mut Vec<Decision>,
}

#[derive(Debug)]
pub struct Missions {
    /// In the order of `Tactic::ALL`. One that does not run is offered no units.
    all: Vec<Box<dyn Mission>>,
    last_squad: SquadId,
    /// Those from before a panic.
    earlier_runbys: Vec<RunbyReport>,
}

impl Default for Missions {
    fn default() -> Self {
        Self {
            all: Tactic::ALL.iter().copied().map(begin).collect(),
            last_squad: SquadId::default(),
            earlier_runbys: Vec::new(),
        }
    }
}

impl Missions {
    pub fn step(&mut self, around: &mut Surroundings) {
        let (world, ranking) = (around.world, &around.briefing.ranking);
        around.allocator.rank(ranking, world);
        for (&tactic, turn) in Tactic::ALL.iter().zip(0..) {
            if world
                .frame
                .every(RECRUIT_PERIOD, RECRUIT_PERIOD - turn % RECRUIT_PERIOD)
            {
                let owner = Owner::Mission(tactic);
                let mut offered = around.allocator.offer(owner, world);
                offered.retain(|_| ranking.contains(&tactic));
                let mut needed =
                    self.call(tactic, around, |it, context| it.recruit(&offered, context));
                needed.retain(|_| ranking.contains(&tactic));
                around.allocator.assign(owner, needed);
            }
            self.call(tactic, around, |it, context| it.step(context));
        }
    }

    fn call<T>(
        &mut self,
        tactic: Tactic,
        around: &mut Surroundings,
        act: impl FnOnce(&mut dyn Mission, &mut Context) -> T,
    ) -> T {
        let (before, rest) = self.all.split_at_mut(tactic as usize);
        let (mission, after) = rest.split_first_mut().expect("each tactic has a mission");
        let others: Vec<&Squad> = (before.iter().chain(&*after))
            .flat_map(|it| it.squads())
            .collect();
        let mut context = Context {
            world: around.world,
            threats: around.threats,
            influence: around.influence,
            config: around.config,
            intel: around.intel,
            briefing: around.briefing,
            settler: around.settler,
            others: &others,
            allocator: around.allocator,
            owner: Owner::Mission(tactic),
            navigator: around.navigator,
            orders: around.orders,
            decisions: around.decisions,
            last_squad: &mut self.last_squad,
        };
        act(mission.as_mut(), &mut context)
    }

    /// Starts afresh after a panic. Only what has already been reported is kept.
    pub fn reset(&mut self) {
        *self = Self {
            last_squad: self.last_squad,
            earlier_runbys: self.runbys(),
            ..Self::default()
        };
    }

    pub fn views(&self) -> impl Iterator<Item = SquadView<'_>> {
        self.all.iter().flat_map(|mission| mission.views())
    }

    /// What the missions that run wish to have made, in their order.
    pub fn wishes(&self, briefing: &Briefing) -> Vec<Wish> {
        let running = briefing.ranking.iter().map(|&it| &self.all[it as usize]);
        running.flat_map(|mission| mission.wishes()).collect()
    }

    /// Every runby so far, those under way included.
    pub fn runbys(&self) -> Vec<RunbyReport> {
        let lately = self.all.iter().flat_map(|mission| mission.runbys());
        self.earlier_runbys.iter().cloned().chain(lately).collect()
    }
}
