//! Where in the playbook the game is: which opening or plan, and how far through its steps.

use rsbwapi::{Race, UnitType};

use super::learning;
use super::outlook::Outlook;
use crate::config::Config;
use crate::playbook::{GamePlan, Opening, Rule, Stage, Target};
use crate::world::{Decision, Setup};

/// An opening is left when it has waited this many frames for one step: something that it counts on is gone.
const LONGEST_STEP: i32 = 2000;
/// The scouting drone goes by this frame, if losses have kept the drones below their number.
const LATEST_SCOUT: i32 = 2400;

#[derive(Debug)]
pub(super) struct Progress {
    first: String,
    /// Why that one, until it has been recorded.
    announcement: Option<Decision>,
    /// The last opening that was played.
    opening: usize,
    /// The steps of it that are done, and the frame of the last.
    done: (usize, i32),
    /// `None` during the opening.
    plan: Option<usize>,
    /// As it was known when the plan was chosen.
    race: Option<Race>,
}

fn decision(choice: String, reason: String) -> Decision {
    Decision {
        squad: None,
        choice,
        reason,
    }
}

impl Progress {
    pub fn new(setup: &Setup, config: &Config) -> Self {
        let (opening, reason) = learning::choose(setup, config);
        let first = config.playbook.openings[opening].name.clone();
        Self {
            announcement: Some(decision(format!("open with {first}"), reason)),
            first,
            opening,
            done: (0, 0),
            plan: None,
            race: None,
        }
    }

    pub fn opening(&self) -> &str {
        &self.first
    }

    fn entry<'a>(&self, outlook: Outlook<'a>) -> &'a Opening {
        &outlook.config.playbook.openings[self.opening]
    }

    /// The opening's steps that are still to come.
    pub fn steps<'a>(&self, outlook: Outlook<'a>) -> &'a [Target] {
        match self.plan {
            None => &self.entry(outlook).steps[self.done.0..],
            Some(_) => &[],
        }
    }

    /// During the opening, the matchup's.
    pub fn plan<'a>(&self, outlook: Outlook<'a>) -> &'a GamePlan {
        &outlook.config.playbook.plans[self.plan.unwrap_or(outlook.matchup().plan)]
    }

    pub fn spares_a_drone(&self, outlook: Outlook) -> bool {
        let has_begun = outlook.census.started(UnitType::Zerg_Spawning_Pool) > 0
            || outlook.census.started(UnitType::Zerg_Overlord) > 1;
        let is_time = |drones| outlook.drones() >= drones || outlook.world.frame.0 > LATEST_SCOUT;
        has_begun && self.entry(outlook).scout.is_some_and(is_time)
    }

    pub fn advance(&mut self, outlook: Outlook, decisions: &mut Vec<Decision>) {
        decisions.extend(self.announcement.take());
        let (book, now) = (&outlook.config.playbook, outlook.world.frame.0);
        // A step stays done: the drone that became a pool is not replaced unless a later step says so.
        while self
            .steps(outlook)
            .first()
            .is_some_and(|&step| outlook.has(step))
        {
            self.done = (self.done.0 + 1, now);
        }
        let opening = self.entry(outlook);
        let is_true = |term| outlook.is_true(term);
        let taken = |rules: &[Rule<Stage>]| {
            let rule = rules.iter().find(|rule| outlook.allows(rule))?;
            let reason = rule.when.as_ref().and_then(|it| it.explain(is_true));
            Some((rule.what, reason))
        };
        let sequel = |reason: String| {
            let stage = taken(&opening.then).map(|(stage, _)| stage);
            Some((
                stage.unwrap_or(Stage::Plan(outlook.matchup().plan)),
                Some(reason),
            ))
        };
        let is_race_news = std::mem::replace(&mut self.race, outlook.race()) != outlook.race();
        let until = opening.until.as_ref().and_then(|it| it.explain(is_true));
        let change = match (self.plan, until) {
            (Some(_), _) if is_race_news => sequel("the enemy's race is known now".to_owned()),
            (Some(plan), _) => taken(&book.plans[plan].switch),
            _ if let Some(switch) = taken(&opening.switch) => Some(switch),
            (_, Some(until)) => sequel(format!("the opening ends early, since {until}")),
            _ if self.steps(outlook).is_empty() => sequel("the opening is done".to_owned()),
            _ if now - self.done.1 > LONGEST_STEP => sequel("the opening is stuck".to_owned()),
            _ => None,
        };
        let Some((stage, reason)) = change else {
            return;
        };
        match stage {
            Stage::Opening(index) => (self.opening, self.done, self.plan) = (index, (0, now), None),
            Stage::Plan(index) => self.plan = Some(index),
        }
        let reason = reason.unwrap_or_else(|| "the playbook says so".to_owned());
        decisions.push(decision(
            format!("go on to {}", book.name_of(stage)),
            reason,
        ));
    }
}
