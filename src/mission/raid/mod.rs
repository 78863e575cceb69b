//! Zerglings that the army can do without go for a base that it is not at, and fight whatever thin defence is there.

mod sortie;
mod targets;

use rsbwapi::{UnitType, UpgradeType};

use super::Mission;
use super::runby::spare::{held_percent, is_needed_for_the_attack};
use super::runby::zerglings;
use crate::economy::Wish;
use crate::grid::Frame;
use crate::squad::group::{Squad, Stance};
use crate::squad::{Context, Roster};
use crate::world::{BaseIndex, Role, RunbyReport, SquadView, Unit, UnitId, rules};
use sortie::Sortie;
use targets::{Target, is_outmatched};

/// What stays at home must be worth this many percent of what is coming.
const HELD_PERCENT: i32 = 80;
/// A fight against this many times less is won without the zerglings.
const WON: i32 = 3;
/// In frames: between two plans, and before a base is raided again.
const PLAN_FRAMES: i32 = 24;
const REST_FRAMES: i32 = 480;
/// A pack is made of this many more than the fewest that would do.
const MARGIN: i32 = 5;

#[derive(Debug, Default)]
pub(super) struct Raid {
    roster: Roster,
    sortie: Option<Sortie>,
    resting: Vec<(BaseIndex, Frame)>,
    next_plan: Frame,
    /// The zerglings that would make up a pack for a base that waits for one.
    wanted: Option<i32>,
    finished: Vec<RunbyReport>,
}

impl Mission for Raid {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        // Slow zerglings are caught on the way.
        let is_able = context.config.runby.enabled
            && world.holdings.upgrades.has(UpgradeType::Metabolic_Boost);
        if is_able && world.frame >= self.next_plan {
            (self.next_plan, self.wanted) = (world.frame + PLAN_FRAMES, None);
            self.review(offered, context);
        }
        let mut pack = offered.to_vec();
        pack.retain(|unit| (self.sortie.iter()).any(|it| it.members.contains(&unit.id)));
        let members = self.roster.enlist(&pack, Role::Runby, context);
        if let Some(sortie) = &self.sortie {
            for squad in &mut self.roster.squads {
                squad.objective = sortie.objective(squad, world);
            }
        }
        members
    }

    fn step(&mut self, context: &mut Context) {
        if let Some(sortie) = &mut self.sortie {
            sortie.watch(context);
        }
        self.roster.step(context);
    }

    fn wishes(&self) -> Vec<Wish> {
        Vec::from_iter(
            self.wanted
                .map(|it| Wish::Have(UnitType::Zerg_Zergling, it)),
        )
    }

    fn squads(&self) -> &[Squad] {
        &self.roster.squads
    }

    /// The largest squad changes as the pack splits and joins, and the review follows a runby by one id.
    fn views(&self) -> Vec<SquadView<'_>> {
        let mut views: Vec<SquadView> = self.squads().iter().map(Squad::view).collect();
        if let Some((pack, sortie)) = views.first_mut().zip(self.sortie.as_ref()) {
            pack.id = sortie.tally.report.squad;
        }
        views
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        let under_way = self.sortie.iter().map(|it| &it.tally.report);
        self.finished.iter().chain(under_way).cloned().collect()
    }
}

impl Raid {
    fn review(&mut self, offered: &[&Unit], context: &mut Context) {
        let now = context.world.frame;
        self.resting.retain(|&(_, since)| now - since < REST_FRAMES);
        let mut open = targets::all(&self.finished, context);
        open.retain(|it| self.resting.iter().all(|&(base, _)| base != it.base));
        let Some(sortie) = &mut self.sortie else {
            let best = open.into_iter().min_by_key(Target::cost);
            self.sortie = best.and_then(|it| self.send(it, offered, context));
            return;
        };
        if !sortie.goes_on(self.roster.squads.first(), &open, context) {
            self.resting.push((sortie.target.base, now));
            context.decide(
                sortie.tally.report.squad,
                "end runby",
                sortie.tally.outcome(),
            );
            self.finished.push(sortie.tally.report.clone());
            self.sortie = None;
        }
    }

    /// Help comes for a base within seconds, so all go that can be spared. If those are too few, more are asked for.
    fn send(&mut self, target: Target, offered: &[&Unit], context: &mut Context) -> Option<Sortie> {
        let base = &context.world.bases.all()[target.base];
        let is_idle = |squad: &&&Squad| {
            let fight = squad.contact.filter(|_| squad.stance == Stance::Engaging);
            squad.role == Role::Army
                && fight.is_none_or(|it| WON * it.forecast.enemy_value < it.forecast.own_value)
        };
        let idle = context.others.iter().filter(is_idle);
        let mut pack: Vec<&Unit> = idle.flat_map(|it| zerglings(it, offered)).collect();
        if (pack.len() as i32) < target.fewest {
            self.wanted = target.pays.then_some(target.fewest + MARGIN);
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
