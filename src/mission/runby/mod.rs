//! Zerglings that run past the defence to the workers.

mod blind_spots;
mod call;
mod counterattack;
mod cover;
mod hideout;
mod hunt;
mod lanes;
pub(super) mod ledger;
mod lurk;
pub(super) mod prospect;
pub(super) mod rehearsal;
pub(super) mod run;
mod setbacks;
pub(super) mod spare;
mod staging;
pub(super) mod survey;
pub(super) mod tally;

use prospect::{Objection, Prospect};
use rsbwapi::UnitType;
use run::Runby;
use spare::{can_spare, is_in_a_fight, is_mopping_up, is_needed_at_home, is_outmatched};
use staging::Staging;
use survey::Survey;

use super::Mission;
use crate::allocator::Owner;
use crate::economy::Wish;
use crate::grid::{Frame, Pixel};
use crate::playbook::Tactic;
use crate::squad::Context;
use crate::squad::group::{self, Squad, units};
use crate::world::{BaseIndex, Role, RunbyReport, SquadView, Unit, UnitId};

/// Zerglings this many pixels from a pack's centre are part of it.
const TOGETHER: i32 = 224;
/// This many survivors of a runby go on to look for the next.
const ONWARD: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Runbys {
    /// The pack that is waiting for its chance.
    staging: Option<Staging>,
    next_staging: Frame,
    active: Vec<Runby>,
    survey: Survey,
    cover: cover::Cover,
    /// The size of the pack that is worth making.
    wanted: i32,
}

/// Those of a squad's zerglings that are on offer.
pub(super) fn zerglings<'a>(squad: &Squad, offered: &[&'a Unit]) -> Vec<&'a Unit> {
    let is_member =
        |unit: &&Unit| unit.kind == UnitType::Zerg_Zergling && squad.members.contains(&unit.id);
    offered.iter().copied().filter(is_member).collect()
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

impl Mission for Runbys {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        if context.config.runby.enabled {
            // A squad lists those that a raid has taken until its own mission next recruits.
            let raid = Some(Owner::Mission(Tactic::Raid));
            let mut free = offered.to_vec();
            free.retain(|it| context.allocator.owner(it.id) != raid);
            match self.staging.take() {
                Some(staging) => self.review_staging(staging, &free, context),
                None => self.find_pack(&free, context),
            }
        }
        self.wanted = self.demand(context);
        self.cover
            .recruit(self.pack_under_fire(context), offered, context);
        let views = self.views();
        let members = views.iter().flat_map(|it| it.members).copied();
        members.chain(self.cover.defiler).collect()
    }

    fn wishes(&self) -> Vec<Wish> {
        let size = self.wanted;
        // One more is the scout.
        Vec::from_iter((size > 0).then_some(Wish::Have(UnitType::Zerg_Zergling, size + 1)))
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        let active = self.active.iter().map(Runby::view);
        active
            .chain(self.staging.iter().map(Staging::view))
            .collect()
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        let under_way = self.active.iter().map(|runby| runby.tally.report.clone());
        self.survey
            .finished
            .iter()
            .cloned()
            .chain(under_way)
            .collect()
    }

    fn step(&mut self, context: &mut Context) {
        if let Some(staging) = &mut self.staging {
            staging.step(context);
        }
        for runby in &mut self.active {
            runby.step(context);
        }
        if let Some(pack) = self.pack_under_fire(context) {
            self.cover.step(pack, context);
        }
        for runby in self.active.extract_if(.., |runby| runby.is_over()) {
            let members = runby.members.clone();
            let survivors: Vec<&Unit> = units(&members, context.world).collect();
            let goes_on = runby.tally.report.arrived > 0
                && survivors.len() >= ONWARD
                && self.staging.is_none();
            let report = runby.conclude(context, &mut self.survey.setbacks);
            if goes_on {
                self.staging = Staging::new(
                    context.new_squad_id(),
                    &survivors,
                    report.target,
                    None,
                    context,
                );
            }
            self.survey.finished.push(report);
        }
    }
}

impl Runbys {
    /// How many zerglings the strategy is asked for.
    fn demand(&self, context: &Context) -> i32 {
        let is_called_for = self.active.is_empty() && !is_mopping_up(context);
        let size = self.survey.call.size(context.world.frame);
        size.filter(|_| is_called_for).unwrap_or(0)
    }

    /// The middle of the first pack whose way or target is defended.
    fn pack_under_fire(&self, context: &Context) -> Option<Pixel> {
        let runby = self.active.iter().find(|it| it.tally.report.defended)?;
        group::center(units(&runby.members, context.world))
    }

    fn targets(&self) -> Vec<BaseIndex> {
        self.active.iter().map(|runby| runby.target).collect()
    }

    /// Launches the waiting pack if a target pays; otherwise it waits on, or rejoins the army.
    fn review_staging(&mut self, mut staging: Staging, offered: &[&Unit], context: &mut Context) {
        let (world, min_size) = (context.world, staging.fewest);
        if staging.recall_spent_spotter(world) {
            self.survey.setbacks.note_look(world.frame);
        }
        let all: Vec<&Unit> = units(&staging.members, world).collect();
        let mut together = nearest_to_center(&all, all.len());
        // Where the way is single file, one that went ahead to look goes in too: sent home, it would block the gap.
        if together.len() >= min_size && staging.faces_a_gap() {
            together.extend(staging.ahead_of(&together, world));
        }
        let pack = if together.len() >= min_size {
            &together
        } else {
            &all
        };
        staging.lies_in_wait = counterattack::is_due(&self.survey.finished, context);
        let prospect = self.survey.best(staging.id, pack, &self.targets(), context);
        if let Some(prospect) = prospect.as_ref().filter(|it| {
            it.objection.is_none()
                && together.len() >= min_size
                && !staging.is_too_soon(it, context)
        }) {
            staging.course.clear(context.navigator);
            self.launch(&together, prospect, context);
        } else if let Some(reason) = staging.reason_to_disband(context) {
            context.decide(staging.id, "rejoin the army", reason.to_owned());
            staging.course.clear(context.navigator);
            self.next_staging = world.frame + context.config.runby.retry_frames;
        } else {
            staging.follow(prospect, context);
            staging.take_in(offered, self.survey.call.size(world.frame), context);
            self.staging = Some(staging);
        }
    }

    /// Takes the largest free pack of zerglings out of the army, to launch now or to wait for a chance.
    fn find_pack(&mut self, offered: &[&Unit], context: &mut Context) {
        let (world, config) = (context.world, &context.config.runby);
        let is_outmatched = is_outmatched(context);
        let is_free = |squad: &&Squad| {
            let can_only_watch = || {
                squad.role == Role::Defence
                    && counterattack::must_break_out(squad.center, &self.survey.finished, context)
            };
            (squad.role == Role::Army || can_only_watch())
                && (is_outmatched || !is_in_a_fight(squad, world))
        };
        let free = context.others.iter().copied().filter(is_free);
        let largest = free.max_by_key(|squad| zerglings(squad, offered).len());
        let is_ready = |squad: &&Squad| {
            zerglings(squad, offered).len() >= config.min_size as usize
                && (is_outmatched || !is_mopping_up(context))
        };
        let Some(squad) = largest.filter(is_ready) else {
            return self.survey.look_without_a_pack(context);
        };
        let all = zerglings(squad, offered);
        let pack = nearest_to_center(&all, config.max_size.max(config.min_size) as usize);
        let is_home = squad.center.distance(world.front_base().center) < counterattack::AT_HOME;
        let is_for_counterattack = counterattack::is_due(&self.survey.finished, context)
            && counterattack::can_leave_home(&pack, context);
        if pack.len() < config.min_size as usize
            || (is_home && !is_for_counterattack && is_needed_at_home(&pack, context))
        {
            return;
        }

        let Some(prospect) = self.survey.best(squad.id, &pack, &self.targets(), context) else {
            return;
        };
        let goes_in_advance = is_for_counterattack
            && prospect.objection != Some(Objection::Sealed)
            && counterattack::is_door_open(context);
        if prospect.objection.is_none() {
            self.launch(&pack, &prospect, context);
        } else if world.frame >= self.next_staging
            && !is_in_a_fight(squad, world)
            && !is_mopping_up(context)
            && (goes_in_advance || can_spare(squad, &pack, &prospect, context))
        {
            self.staging = Staging::new(
                context.new_squad_id(),
                &pack,
                prospect.mineral_line,
                Some(prospect),
                context,
            );
        }
    }

    fn launch(&mut self, pack: &[&Unit], whole: &Prospect, context: &mut Context) {
        let halves: [&[&Unit]; 2] = pack.split_at(pack.len() / 2).into();
        let can_split = halves[0].len() >= context.config.runby.min_size as usize;
        let split = can_split
            .then(|| self.survey.split(halves, whole, context))
            .flatten();
        let strikes: Vec<_> = match &split {
            Some(prospects) => halves.into_iter().zip(prospects).collect(),
            None => vec![(pack, whole)],
        };
        for (members, prospect) in strikes {
            let members = members.iter().map(|unit| unit.id).collect();
            self.active.push(Runby::launch(
                context.new_squad_id(),
                members,
                prospect,
                context,
            ));
        }
    }
}
