//! Zerglings that run past the defence to the workers.

mod hunt;
mod prospect;
mod run;
mod survey;
mod tally;

use rsbwapi::UnitType;
use run::Runby;
use survey::Survey;

use super::group::{Squad, Stance};
use super::roster::Roster;
use super::{Field, Scratch};
use crate::world::{Role, RunbyReport, SquadView, UnitId, World};

const PLAN_PERIOD: i32 = 12;

#[derive(Debug, Default)]
pub(super) struct Runbys {
    active: Vec<Runby>,
    finished: Vec<RunbyReport>,
    survey: Survey,
}

fn zerglings<'a>(
    squad: &'a Squad,
    world: &'a World,
) -> impl Iterator<Item = &'a crate::world::Unit> + Clone {
    squad
        .units(world)
        .filter(|unit| unit.kind == UnitType::Zerg_Zergling)
}

impl Runbys {
    pub fn emptied(&self) -> Self {
        Self {
            finished: self.reports(),
            ..Self::default()
        }
    }

    pub fn employs(&self, id: UnitId) -> bool {
        self.active.iter().any(|runby| runby.members.contains(&id))
    }

    pub fn views(&self) -> impl Iterator<Item = SquadView<'_>> {
        self.active.iter().map(Runby::view)
    }

    pub fn reports(&self) -> Vec<RunbyReport> {
        let under_way = self.active.iter().map(|runby| runby.tally.report.clone());
        self.finished.iter().cloned().chain(under_way).collect()
    }

    /// Weighs each enemy mineral line for the largest free pack of zerglings, and launches it if one pays.
    pub fn plan(&mut self, field: &mut Field, roster: &mut Roster) {
        let (world, config) = (field.world, &field.config.runby);
        if !config.enabled || !world.frame.every(PLAN_PERIOD, 5) {
            return;
        }
        let free = roster
            .squads
            .iter()
            .filter(|squad| squad.role == Role::Army && squad.stance != Stance::Engaging);
        let largest = free.max_by_key(|squad| zerglings(squad, world).count());
        let Some(squad) =
            largest.filter(|squad| zerglings(squad, world).count() >= config.min_size as usize)
        else {
            self.survey.stop(field.navigator);
            return;
        };
        let mut pack: Vec<_> = zerglings(squad, world).collect();
        pack.sort_by_key(|unit| unit.position.distance(squad.center));
        pack.truncate(config.max_size.max(config.min_size) as usize);
        let is_taken = |base| self.active.iter().any(|runby| runby.target == base);
        if let Some(prospect) = self.survey.best(squad, &pack, is_taken, field) {
            let members: Vec<UnitId> = pack.iter().map(|unit| unit.id).collect();
            roster
                .squads
                .iter_mut()
                .for_each(|squad| squad.members.retain(|id| !members.contains(id)));
            self.active
                .push(Runby::launch(roster.next_id(), members, &prospect, field));
        }
    }

    pub fn step(&mut self, field: &mut Field, scratch: &mut Scratch) {
        self.active
            .iter_mut()
            .for_each(|runby| runby.step(field, scratch));
        for runby in self.active.extract_if(.., |runby| runby.is_over()) {
            let report = runby.conclude(field, &mut self.survey);
            self.finished.push(report);
        }
    }
}
