//! What each part of the strategy looks at, and the truth of the playbook's conditions.

use rsbwapi::{Race, UnitType};

use crate::combat::Worth;
use crate::config::Config;
use crate::economy::{Census, Projection};
use crate::intel::Intel;
use crate::playbook::{Item, Matchup, Rule, Sign, Target, Term};
use crate::world::{World, rules};

/// Their flyers may be worth this much more than our answer, when hydralisks can be made at once.
const AIR_MARGIN_WITH_DEN: i32 = 600;
/// Their spire is well ahead when its flyers can be here this many frames before ours hatch. It matters from so many before that.
const SPIRE_LEAD: i32 = 150;
const SPORE_FRAMES: i32 = 1500;

#[derive(Clone, Copy)]
pub(super) struct Outlook<'a> {
    pub world: &'a World,
    pub intel: &'a Intel,
    pub config: &'a Config,
    pub census: &'a Census,
    pub worth: &'a Worth,
    pub projection: &'a Projection,
}

impl<'a> Outlook<'a> {
    pub fn matchup(self) -> &'a Matchup {
        self.config.playbook.matchup(self.race())
    }

    pub fn race(self) -> Option<Race> {
        self.world.enemies.race()
    }

    pub fn drones(self) -> i32 {
        self.census.started(UnitType::Zerg_Drone)
    }

    pub fn bases(self) -> i32 {
        self.world.bases.ours().count() as i32
    }

    pub fn allows<T>(self, rule: &Rule<T>) -> bool {
        rule.applies(|term| self.is_true(term))
    }

    pub fn is_true(self, term: Term) -> bool {
        match term {
            Term::Sign(sign) => self.intel.shows(sign),
            Term::Usually(sign) => super::learning::is_usual(sign, &self.world.setup),
            Term::Lately(sign) => super::learning::has_lately_won(sign, &self.world.setup),
            Term::Race(race) => self.race().unwrap_or(Race::Random) == race,
            Term::Enemy(kind, count) => self.intel.count(kind) >= count,
            Term::Own(target) => self.has(target),
            Term::After(frame) => self.world.frame.0 >= frame,
            Term::Landlocked => super::growth::is_landlocked(self.world),
            Term::LosingTheAir => self.is_losing_the_air(),
        }
    }

    /// Whether it has at least been begun.
    pub fn has(self, Target { item, total }: Target) -> bool {
        let (done, begun) = (
            &self.world.holdings.upgrades,
            &self.world.holdings.in_progress,
        );
        match item {
            Item::Unit(kind) => self.census.started(kind) >= total,
            Item::Everywhere(kind) => self.census.started(kind) >= total * self.bases(),
            Item::Base => self.bases() >= total,
            Item::Upgrade(it) => done.level(it) + begun.level(it) >= total,
            Item::Research(it) => done.knows(it) || begun.knows(it),
        }
    }

    fn is_losing_the_air(self) -> bool {
        use UnitType as U;
        let (census, intel) = (self.census, self.intel);
        let answers = [
            U::Zerg_Mutalisk,
            U::Zerg_Hydralisk,
            U::Zerg_Scourge,
            U::Zerg_Devourer,
        ];
        let ours: i32 = answers
            .map(|it| census.started(it) * rules::value(it))
            .iter()
            .sum();
        let margin = AIR_MARGIN_WITH_DEN * census.finished(U::Zerg_Hydralisk_Den).min(1);
        let our_flock = census.soonest(U::Zerg_Spire) + U::Zerg_Mutalisk.build_time();
        let is_outraced = intel.race == Some(Race::Zerg)
            && intel.shows(Sign::Air)
            && census.finished(U::Zerg_Spire) == 0
            && (intel.dangers.air.map(|at| at - self.world.frame))
                .is_some_and(|theirs| theirs < SPORE_FRAMES && theirs + SPIRE_LEAD < our_flock);
        intel.air_army > ours + margin + rules::value(U::Zerg_Mutalisk) || is_outraced
    }
}
