//! Zerglings that run past the defence to the workers.

mod call;
mod doubts;
mod forecast;
mod hideout;
mod hunt;
mod lanes;
mod lurk;
mod prospect;
mod run;
mod setbacks;
mod spare;
mod staging;
mod survey;
mod tally;

use prospect::Prospect;
use rsbwapi::UnitType;
use run::Runby;
use spare::{can_spare, is_in_a_fight, is_mopping_up, is_needed_at_home};
use staging::Staging;
use survey::Survey;

use super::Field;
use super::group::{self, Squad, units};
use super::roster::Roster;
use crate::grid::Frame;
use crate::world::{BaseIndex, Role, RunbyReport, SquadView, Unit, UnitId, World};

const PLAN_PERIOD: i32 = 12;
/// Zerglings this many pixels from a pack's centre are part of it.
const TOGETHER: i32 = 224;

#[derive(Debug, Default)]
pub(super) struct Runbys {
    /// The pack that is waiting for its chance.
    staging: Option<Staging>,
    next_staging: Frame,
    active: Vec<Runby>,
    finished: Vec<RunbyReport>,
    survey: Survey,
}

fn zerglings<'a>(squad: &Squad, world: &'a World) -> impl Iterator<Item = &'a Unit> {
    (squad.members.iter())
        .filter_map(|&id| world.own_unit(id))
        .filter(|unit| unit.kind == UnitType::Zerg_Zergling)
}

/// Up to `most` of the zerglings that are near enough to each other to go in together.
fn nearest_to_center<'a>(zerglings: &[&'a Unit], most: usize) -> Vec<&'a Unit> {
    let center = group::center(zerglings.iter().copied()).unwrap_or_default();
    let mut pack = zerglings.to_vec();
    pack.retain(|unit| unit.position.distance(center) <= TOGETHER);
    pack.sort_by_key(|unit| unit.position.distance(center));
    pack.truncate(most);
    pack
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

    /// How many zerglings the strategy is asked for. None are, once runbys have cost more than they brought.
    pub fn demand(&self, world: &World) -> i32 {
        let balance: i32 = self
            .finished
            .iter()
            .map(|report| report.value_destroyed - report.value_lost)
            .sum();
        let is_called_for = balance >= 0 && self.active.is_empty() && !is_mopping_up(world);
        self.survey
            .call
            .size(world.frame)
            .filter(|_| is_called_for)
            .unwrap_or(0)
    }

    fn targets(&self) -> Vec<BaseIndex> {
        self.active.iter().map(|runby| runby.target).collect()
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
    fn review_staging(&mut self, mut staging: Staging, field: &mut Field, roster: &mut Roster) {
        let (world, min_size) = (field.world, field.config.runby.min_size as usize);
        if staging.recall_spent_spotter(world) {
            self.survey.setbacks.note_look(world.frame);
        }
        let all: Vec<&Unit> = units(&staging.members, world).collect();
        let together = nearest_to_center(&all, all.len());
        let pack = if together.len() >= min_size {
            &together
        } else {
            &all
        };
        let prospect = self.survey.best(staging.id, pack, &self.targets(), field);
        if let Some(prospect) = prospect
            .as_ref()
            .filter(|it| it.objection.is_none() && together.len() >= min_size)
        {
            staging.course.clear(field.navigator);
            self.launch(&together, prospect, field, roster);
        } else if let Some(reason) = staging.reason_to_disband(&roster.squads, field) {
            field.decide(staging.id, "rejoin the army", reason.to_owned());
            staging.course.clear(field.navigator);
            self.next_staging = world.frame + field.config.runby.retry_frames;
        } else {
            staging.follow(prospect, field);
            staging.take_in(
                &mut roster.squads,
                self.survey.call.size(world.frame),
                field,
            );
            self.staging = Some(staging);
        }
    }

    /// Takes the largest free pack of zerglings out of the army, to launch now or to wait for a chance.
    fn find_pack(&mut self, field: &mut Field, roster: &mut Roster) {
        let (world, config) = (field.world, &field.config.runby);
        let free = roster
            .squads
            .iter()
            .filter(|squad| squad.role == Role::Army && !is_in_a_fight(squad, world));
        let largest = free.max_by_key(|squad| zerglings(squad, world).count());
        let is_ready = |squad: &&Squad| {
            zerglings(squad, world).count() >= config.min_size as usize && !is_mopping_up(world)
        };
        let Some(squad) = largest.filter(is_ready) else {
            return self.survey.stop(field.navigator);
        };
        let all: Vec<&Unit> = zerglings(squad, world).collect();
        let pack = nearest_to_center(&all, config.max_size.max(config.min_size) as usize);
        let is_home = squad.center.distance(world.front_base().center) < 1200;
        if pack.len() < config.min_size as usize || (is_home && is_needed_at_home(&pack, world)) {
            return;
        }
        let Some(prospect) = self.survey.best(squad.id, &pack, &self.targets(), field) else {
            return;
        };
        if prospect.objection.is_none() {
            self.launch(&pack, &prospect, field, roster);
        } else if world.frame >= self.next_staging && can_spare(squad, &pack, &prospect, field) {
            self.staging = Staging::new(roster.next_id(), &pack, prospect, field);
        }
        for squad in &mut roster.squads {
            squad.members.retain(|&id| !self.employs(id));
        }
    }

    fn launch(&mut self, pack: &[&Unit], whole: &Prospect, field: &mut Field, roster: &mut Roster) {
        let halves: [&[&Unit]; 2] = pack.split_at(pack.len() / 2).into();
        let can_split = halves[0].len() >= field.config.runby.min_size as usize;
        let split = can_split
            .then(|| self.survey.split(halves, whole, field))
            .flatten();
        let strikes: Vec<_> = match &split {
            Some(prospects) => halves.into_iter().zip(prospects).collect(),
            None => vec![(pack, whole)],
        };
        for (members, prospect) in strikes {
            let members = members.iter().map(|unit| unit.id).collect();
            self.active
                .push(Runby::launch(roster.next_id(), members, prospect, field));
        }
    }

    pub fn step(&mut self, field: &mut Field) {
        if let Some(staging) = &mut self.staging {
            staging.step(field);
        }
        for runby in &mut self.active {
            runby.step(field);
        }
        for runby in self.active.extract_if(.., |runby| runby.is_over()) {
            self.finished
                .push(runby.conclude(field, &mut self.survey.setbacks));
        }
    }
}
