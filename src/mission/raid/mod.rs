//! Zerglings that the army can do without go for a base that it is not at, and fight whatever thin defence is there.

mod sortie;
mod targets;

use rsbwapi::{UnitType, UpgradeType};

use super::Mission;
use super::runby::run::Runby;
use super::runby::spare::{held_percent, is_needed_for_the_attack, is_outmatched};
use super::runby::zerglings;
use crate::economy::Wish;
use crate::grid::Frame;
use crate::squad::Context;
use crate::squad::group::{Squad, Stance};
use crate::world::{BaseIndex, Role, RunbyReport, SquadView, Unit, UnitId, rules};
use sortie::{Progress, Sortie};
use targets::Target;

/// What stays at home must be worth this many percent of what is coming.
const HELD_PERCENT: i32 = 80;
/// A fight against this many times less is won without the zerglings.
const WON: i32 = 3;
/// In frames: between two plans, and before a base is raided again.
const PLAN_FRAMES: i32 = 24;
const REST_FRAMES: i32 = 480;
/// A pack is made of this many more than the fewest that would do.
const MARGIN: i32 = 5;

const MOST_AT_ONCE: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Raid {
    sorties: Vec<Sortie>,
    /// The packs that have got near a main or a natural, and run in for the workers.
    runs: Vec<Runby>,
    resting: Vec<(BaseIndex, Frame)>,
    next_plan: Frame,
    /// The zerglings that would make up a pack for a base that waits for one.
    wanted: Option<Wish>,
    finished: Vec<RunbyReport>,
}

impl Mission for Raid {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        if context.config.runby.enabled && world.frame >= self.next_plan {
            (self.next_plan, self.wanted) = (world.frame + PLAN_FRAMES, None);
            self.review(offered, context);
        }
        for sortie in &mut self.sorties {
            sortie.enlist(offered, context);
        }
        let running = self.runs.iter().map(|it| &it.members);
        let marching = self.sorties.iter().map(|it| &it.members);
        running.chain(marching).flatten().copied().collect()
    }

    fn step(&mut self, context: &mut Context) {
        for sortie in &mut self.sorties {
            sortie.step(context);
        }
        for run in &mut self.runs {
            run.step(context);
        }
        for run in self.runs.extract_if(.., |it| it.is_over()) {
            self.resting.push((run.target, context.world.frame));
            self.finished.push(run.end(context));
        }
    }

    fn wishes(&self) -> Vec<Wish> {
        Vec::from_iter(self.wanted)
    }

    fn squads(&self) -> Vec<&Squad> {
        self.sorties.iter().flat_map(Sortie::squads).collect()
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        let marching = self.sorties.iter().flat_map(Sortie::views);
        marching.chain(self.runs.iter().map(Runby::view)).collect()
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        let marching = self.sorties.iter().map(|it| &it.tally.report);
        let running = self.runs.iter().map(|it| &it.tally.report);
        let all = self.finished.iter().chain(running).chain(marching);
        all.cloned().collect()
    }
}

impl Raid {
    fn review(&mut self, offered: &[&Unit], context: &mut Context) {
        let now = context.world.frame;
        self.resting.retain(|&(_, since)| now - since < REST_FRAMES);
        let mut open = targets::all(&self.finished, context);
        open.retain(|it| self.resting.iter().all(|&(base, _)| base != it.base));
        for mut sortie in std::mem::take(&mut self.sorties) {
            match sortie.review(&open, context) {
                Progress::GoesOn => self.sorties.push(sortie),
                Progress::RunsIn { toll } => self.runs.push(sortie.run_in(toll, context)),
                Progress::Over => {
                    self.resting.push((sortie.target.base, now));
                    self.finished.push(sortie.end(context));
                }
            }
        }
        let marching = self.sorties.iter().map(|it| it.target.base);
        let taken: Vec<BaseIndex> = marching
            .chain(self.runs.iter().map(|it| it.target))
            .collect();
        let is_open = |it: &Target| {
            !taken.contains(&it.base) && self.resting.iter().all(|&(base, _)| base != it.base)
        };
        let best = open.into_iter().filter(is_open).min_by_key(Target::cost);
        if let Some(target) = best.filter(|_| taken.len() < MOST_AT_ONCE) {
            let sortie = self.send(target, offered, context);
            self.sorties.extend(sortie);
        }
    }

    /// Help comes for a base within seconds, so all go that can be spared. If those are too few, more are asked for.
    fn send(&mut self, target: Target, offered: &[&Unit], context: &mut Context) -> Option<Sortie> {
        // Slow zerglings are caught on the way.
        if !context
            .world
            .holdings
            .upgrades
            .has(UpgradeType::Metabolic_Boost)
        {
            self.wanted = target
                .pays
                .then_some(Wish::Upgrade(UpgradeType::Metabolic_Boost, 1));
            return None;
        }
        let base = &context.world.bases.all()[target.base];
        let is_idle = |squad: &&&Squad| {
            let fight = squad.contact.filter(|_| squad.stance == Stance::Engaging);
            squad.role == Role::Army
                && fight.is_none_or(|it| WON * it.forecast.enemy_value < it.forecast.own_value)
        };
        let idle = context.others.iter().filter(is_idle);
        let mut pack: Vec<&Unit> = idle.flat_map(|it| zerglings(it, offered)).collect();
        if (pack.len() as i32) < target.fewest {
            let is_first = self.sorties.is_empty() && self.runs.is_empty();
            let pack = Wish::Have(UnitType::Zerg_Zergling, target.fewest + MARGIN);
            self.wanted = (target.pays && is_first).then_some(pack);
            return None;
        }
        pack.sort_by_key(|it| it.position.distance(base.center));
        pack.truncate(context.config.runby.max_size as usize);
        let is_outmatched = is_outmatched(context);
        let can_go = |pack: &&[&Unit]| {
            let value = rules::total_value(pack.iter().copied());
            held_percent(pack, context) >= HELD_PERCENT
                && (is_outmatched || !is_needed_for_the_attack(value, context))
        };
        let sizes = (target.fewest as usize..=pack.len()).rev();
        let pack = sizes.map(|size| &pack[..size]).find(can_go)?;
        Some(Sortie::new(target, pack, context))
    }
}
