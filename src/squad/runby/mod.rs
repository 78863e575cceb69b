//! Zerglings that run past the defence to the workers.

mod hunt;
mod prospect;
mod run;
mod staging;
mod survey;
mod tally;

use rsbwapi::UnitType;
use run::Runby;
use staging::Staging;
use survey::Survey;

use super::group::{self, Squad, Stance, units};
use super::roster::Roster;
use super::{Field, Scratch};
use crate::grid::Frame;
use crate::world::{Role, RunbyReport, SquadView, Unit, UnitId, World, rules};

const PLAN_PERIOD: i32 = 12;
/// An army this many times stronger than all the enemy has wins more by staying together.
const MOPPING_UP: i32 = 6;

#[derive(Debug, Default)]
pub(super) struct Runbys {
    /// The pack that is waiting for its chance.
    staging: Option<Staging>,
    next_staging: Frame,
    active: Vec<Runby>,
    finished: Vec<RunbyReport>,
    survey: Survey,
}

fn zerglings<'a>(squad: &'a Squad, world: &'a World) -> impl Iterator<Item = &'a Unit> + Clone {
    squad
        .units(world)
        .filter(|unit| unit.kind == UnitType::Zerg_Zergling)
}

fn is_mopping_up(world: &World) -> bool {
    let is_armed = |unit: &&Unit| {
        let is_static_defence = unit.kind.is_building()
            && rules::attack(unit.kind, rules::Layer::Ground, world.upgrades_of(unit)).is_some();
        is_static_defence || rules::is_soldier(unit.kind)
    };
    let theirs = rules::total_value(
        world
            .enemies
            .all()
            .iter()
            .map(|enemy| &enemy.unit)
            .filter(is_armed),
    );
    rules::total_value(world.own.iter().filter(|unit| rules::is_soldier(unit.kind)))
        > MOPPING_UP * theirs
}

impl Runbys {
    pub fn emptied(&self) -> Self {
        Self {
            finished: self.reports(),
            ..Self::default()
        }
    }

    pub fn employs(&self, id: UnitId) -> bool {
        self.views().any(|squad| squad.members.contains(&id))
    }

    pub fn views(&self) -> impl Iterator<Item = SquadView<'_>> {
        self.active
            .iter()
            .map(Runby::view)
            .chain(self.staging.iter().map(Staging::view))
    }

    pub fn reports(&self) -> Vec<RunbyReport> {
        let under_way = self.active.iter().map(|runby| runby.tally.report.clone());
        self.finished.iter().cloned().chain(under_way).collect()
    }

    pub fn plan(&mut self, field: &mut Field, roster: &mut Roster) {
        if !field.config.runby.enabled || !field.world.frame.every(PLAN_PERIOD, 5) {
            return;
        }
        match self.staging.take() {
            Some(staging) => self.review_staging(staging, field, roster),
            None => self.find_pack(field, roster),
        }
    }

    /// Launches the waiting pack if a target pays; otherwise it waits on, or rejoins the army.
    fn review_staging(&mut self, mut staging: Staging, field: &mut Field, roster: &Roster) {
        let world = field.world;
        let pack: Vec<&Unit> = units(&staging.members, world).collect();
        let is_taken = |base| self.active.iter().any(|runby| runby.target == base);
        let is_large_enough = pack.len() >= field.config.runby.min_size as usize;
        let prospect = is_large_enough
            .then(|| self.survey.best(staging.id, &pack, is_taken, field))
            .flatten();
        if let Some(prospect) = prospect {
            staging.course.clear(field.navigator);
            self.active
                .push(Runby::launch(staging.id, staging.members, &prospect, field));
        } else if let Some(reason) = staging.reason_to_disband(&roster.squads, field) {
            field.decide(staging.id, "rejoin the army", reason.to_owned());
            staging.course.clear(field.navigator);
            self.next_staging = world.frame + field.config.runby.retry_frames;
        } else {
            self.staging = Some(staging);
        }
    }

    /// Takes the largest free pack of zerglings out of the army, to launch now or to wait for a chance.
    fn find_pack(&mut self, field: &mut Field, roster: &mut Roster) {
        let (world, config) = (field.world, &field.config.runby);
        let free = roster
            .squads
            .iter()
            .filter(|squad| squad.role == Role::Army && squad.stance != Stance::Engaging);
        let largest = free.max_by_key(|squad| zerglings(squad, world).count());
        let is_ready = |squad: &&Squad| {
            zerglings(squad, world).count() >= config.min_size as usize && !is_mopping_up(world)
        };
        let Some(squad) = largest.filter(is_ready) else {
            return self.survey.stop(field.navigator);
        };
        let mut pack: Vec<&Unit> = zerglings(squad, world).collect();
        pack.sort_by_key(|unit| unit.position.distance(squad.center));
        pack.truncate(config.max_size.max(config.min_size) as usize);
        let members: Vec<UnitId> = pack.iter().map(|unit| unit.id).collect();

        let is_taken = |base| self.active.iter().any(|runby| runby.target == base);
        let is_home = squad.center.distance(world.front_base().center) < 1200;
        let is_free = !(is_home && staging::is_needed_at_home(&pack, world));
        if let Some(prospect) = self
            .survey
            .best(squad.id, &pack, is_taken, field)
            .filter(|_| is_free)
        {
            self.active
                .push(Runby::launch(roster.next_id(), members, &prospect, field));
        } else if world.frame >= self.next_staging
            && staging::can_spare(squad, &pack, world)
            && let Some(spot) =
                group::center(pack.iter().copied()).and_then(|from| staging::hideout(from, field))
        {
            self.staging = Some(Staging::new(roster.next_id(), members, spot, field));
        }
        for squad in &mut roster.squads {
            squad.members.retain(|&id| !self.employs(id));
        }
    }

    pub fn step(&mut self, field: &mut Field, scratch: &mut Scratch) {
        if let Some(staging) = &mut self.staging {
            staging.step(field);
        }
        for runby in &mut self.active {
            runby.step(field, scratch);
        }
        for runby in self.active.extract_if(.., |runby| runby.is_over()) {
            self.finished.push(runby.conclude(field, &mut self.survey));
        }
    }
}
