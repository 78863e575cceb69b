//! Gives every unit that does not mine one role, and plays it.

mod army;
mod contact;
mod defence;
mod group;
mod objective;
mod overlords;
mod raid;
mod retreat;
mod roster;
mod route;
mod runby;
mod scouts;
mod search;
mod stance;

use group::Squad;
use objective::Command;
use roster::Roster;
use runby::Runbys;
use scouts::Scouts;

use crate::combat::{Simulation, Targets};
use crate::config::Config;
use crate::grid::Pixel;
use crate::influence::Influence;
use crate::orders::Orders;
use crate::path::Navigator;
use crate::threat::ThreatMap;
use crate::world::{Decision, RunbyReport, SquadId, SquadView, UnitId, World};

/// What squads read, and where their wishes go.
pub struct Field<'a> {
    pub world: &'a World,
    pub threats: &'a ThreatMap,
    pub influence: &'a Influence,
    pub config: &'a Config,
    /// The strategy's guess at the value of the enemy's whole army.
    pub enemy_army: i32,
    /// The drone that is on its way to a new base, and where that is.
    pub settler: Option<(UnitId, Pixel)>,
    pub navigator: &'a mut Navigator,
    pub orders: &'a mut Orders,
    pub decisions: &'a mut Vec<Decision>,
}

impl Field<'_> {
    fn decide(&mut self, squad: SquadId, choice: &str, reason: String) {
        self.decisions.push(Decision {
            squad: Some(squad),
            choice: choice.to_owned(),
            reason,
        });
    }
}

/// Buffers that every squad uses in turn.
#[derive(Debug, Default)]
struct Scratch {
    simulation: Simulation,
    targets: Targets,
}

#[derive(Debug, Default)]
pub struct Squads {
    roster: Roster,
    command: Command,
    runbys: Runbys,
    scouts: Scouts,
    scratch: Scratch,
}

impl Squads {
    /// `scout_drone` is the drone that the economy has lent, if any.
    pub fn step(&mut self, field: &mut Field, scout_drone: Option<UnitId>) {
        self.scouts.recruit(field, scout_drone, &mut self.roster);
        let is_taken = |id| self.runbys.employs(id) || self.scouts.employs(id);
        self.roster.update(field, is_taken);
        self.command.assign(field, &mut self.roster.squads);
        self.runbys.plan(field, &mut self.roster);
        army::step(field, &mut self.roster.squads, &mut self.scratch);
        self.runbys.step(field);
        self.scouts.step(field, &self.roster.squads);
    }

    /// Starts afresh after a panic. Only what has already been reported is kept.
    pub fn reset(&mut self) {
        let (roster, runbys) = (self.roster.emptied(), self.runbys.emptied());
        *self = Self {
            roster,
            runbys,
            ..Self::default()
        };
    }

    pub fn views(&self) -> impl Iterator<Item = SquadView<'_>> {
        let squads = self.roster.squads.iter().map(Squad::view);
        squads
            .chain(self.runbys.views())
            .chain([self.scouts.view()])
    }

    /// The size of the pack that a runby is waiting for; 0 when none is.
    pub fn zerglings_wanted(&self, world: &World) -> i32 {
        self.runbys.demand(world)
    }

    /// Every runby so far, those under way included.
    pub fn runbys(&self) -> Vec<RunbyReport> {
        self.runbys.reports()
    }
}
