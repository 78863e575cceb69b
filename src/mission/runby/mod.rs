//! Zerglings that go round the enemy's army, and past its defence, to the workers.

mod blind_spots;
mod counterattack;
mod cover;
mod errand;
mod hideout;
mod hunt;
mod lanes;
pub(super) mod ledger;
mod lurk;
pub(super) mod rehearsal;
mod run;
mod spare;
mod stragglers;
mod survey;
pub(super) mod tally;
pub(super) mod targets;
mod waiting;

use errand::{Errand, Refusal};
use rehearsal::Pack;
use run::Runby;
use survey::Survey;
use targets::Target;
use waiting::Waiting;

use super::Mission;
use crate::economy::Wish;
use crate::grid::{Frame, Pixel};
use crate::squad::Context;
use crate::squad::group::{self, units};
use crate::world::Kind::Zerg_Zergling;
use crate::world::RunbyKind::{Counterattack, Onward, OuterBase};
use crate::world::{RunbyReport, SquadView, Unit, UnitId};

const MOST_AT_ONCE: usize = 2;
/// This many survivors of a runby go on to look for the next.
const ONWARD: usize = 4;
/// This many of the zerglings that are called for may be out as scouts.
const SCOUTING: i32 = 2;
/// A base is left alone for this many frames after a runby that did not fail. A new one is bare only for a while, so a
/// pack that was turned back on the road to it tries again sooner.
const REST_FRAMES: i32 = 480;
const SECOND_TRY: i32 = 160;

#[derive(Debug, Default)]
pub(super) struct Runbys {
    active: Vec<Runby>,
    waiting: Option<Waiting>,
    next_wait: Frame,
    survey: Survey,
    cover: cover::Cover,
    wish: Option<Wish>,
    finished: Vec<RunbyReport>,
}

impl Mission for Runbys {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        if context.config.runby.enabled {
            self.review_waiting(context);
            self.plan(offered, context);
        }
        self.wish = (self.survey.wish(context.world)).filter(|_| self.active.is_empty());
        (self.cover).recruit(self.pack_under_fire(context), offered, context);
        let views = self.views();
        let members = views.iter().flat_map(|it| it.members).copied();
        members.chain(self.cover.defiler).collect()
    }

    fn wishes(&self) -> Vec<Wish> {
        Vec::from_iter(self.wish)
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        let active = self.active.iter().map(Runby::view);
        active
            .chain(self.waiting.iter().map(Waiting::view))
            .collect()
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        let under_way = self.active.iter().map(|runby| &runby.tally.report);
        self.finished.iter().chain(under_way).cloned().collect()
    }

    fn step(&mut self, context: &mut Context) {
        let world = context.world;
        if let Some(waiting) = &mut self.waiting {
            waiting.step(context);
        }
        for runby in &mut self.active {
            runby.step(context);
        }
        if let Some(pack) = self.pack_under_fire(context) {
            self.cover.step(pack, context);
        }
        for runby in self.active.extract_if(.., |runby| runby.is_over()) {
            let (config, report) = (&context.config.runby, &runby.tally.report);
            let rest = if report.kind == OuterBase && !runby.has_committed {
                SECOND_TRY
            } else if runby.tally.has_failed(config) {
                config.retry_frames
            } else {
                REST_FRAMES
            };
            self.survey.rest(runby.target, world.frame + rest);
            let survivors: Vec<&Unit> = units(&runby.members, world).collect();
            // One that was too early for a counterattack would meet that army on its way home.
            let next = match report.arrived {
                0 => counterattack::is_due(&self.finished, context).then_some(Counterattack),
                _ => Some(Onward),
            };
            if let Some(next) = next.filter(|_| survivors.len() >= ONWARD)
                && self.waiting.is_none()
            {
                self.waiting = Waiting::new(&survivors, report.target, next, context);
            }
            self.finished.extend(runby.end(context));
        }
    }
}

impl Runbys {
    /// The middle of the first pack whose way or target is defended.
    fn pack_under_fire(&self, context: &Context) -> Option<Pixel> {
        let runby = self.active.iter().find(|it| it.tally.report.defended)?;
        group::center(units(&runby.members, context.world))
    }

    fn review_waiting(&mut self, context: &mut Context) {
        let Some(waiting) = &mut self.waiting else {
            return;
        };
        if let Some(reason) = waiting.reason_to_disband(&self.finished, context) {
            context.decide(waiting.id, "rejoin the army", reason.to_owned());
            waiting.course.clear(context.navigator);
            self.next_wait = context.world.frame + context.config.runby.retry_frames;
            self.waiting = None;
        }
    }

    /// Weighs one base at a time: for the pack that there is, and else for one that could be made.
    fn plan(&mut self, offered: &[&Unit], context: &mut Context) {
        let mut targets = targets::all(&self.finished, context);
        targets.retain(|target| {
            self.active.len() < MOST_AT_ONCE
                && self.active.iter().all(|it| it.target != target.base.index)
                && !self.survey.is_left_alone(target, context.world)
        });
        let mut choices = targets.into_iter().map(|it| {
            let pack = match &self.waiting {
                Some(waiting) => waiting.pack_for(&it, context),
                None => spare::pack_for(&it, offered, &self.finished, context),
            };
            (it, pack)
        });
        let Some((target, pack)) = choices.find(|(it, pack)| it.may_fund || !pack.is_empty())
        else {
            let zerglings = offered.iter().filter(|it| it.kind == Zerg_Zergling);
            if zerglings.count() as i32 >= context.config.runby.min_size
                && let Some(reason) = targets::why_home_is_held(context)
            {
                self.survey.log(reason, context);
            }
            return self.survey.stop(context.navigator);
        };
        let Some((errand, route)) = self.survey.way_to(&target, &pack, context) else {
            return;
        };
        let verdict = (!pack.is_empty())
            .then(|| errand.weigh(Pack::of(pack.iter().copied()), &route, 0, context));
        if !matches!(verdict, Some(Ok(_))) || target.is_for_later {
            (self.survey).fund(&target, errand, &route, pack.len(), context);
        }
        if verdict.is_some_and(|it| !matches!(it, Err(Refusal::Sealed)))
            && self.hides_first(&target, &pack, context)
        {
            return;
        }
        if let Some(Ok(ahead)) = verdict {
            return self.launch(&pack, errand, &ahead.to_string(), context);
        }
        self.survey.pass_over(target.base.index, context.world);
        if let Some(Err(refusal)) = verdict {
            let place = context.world.place_name(target.base.center);
            self.survey.log(format_args!("{refusal}, {place}"), context);
        }
    }

    /// A pack that is to strike behind a stronger army hides until that has gone by.
    fn hides_first(&mut self, target: &Target, pack: &[&Unit], context: &mut Context) -> bool {
        if self.waiting.is_some()
            || target.kind == OuterBase
            || spare::is_near(target, pack, context)
            || !counterattack::may_leave(pack, &self.finished, context)
            || !counterattack::is_door_open(context)
        {
            return false;
        }
        let wish = self.survey.wish(context.world);
        let is_growing =
            matches!(wish, Some(Wish::Have(_, size)) if size > pack.len() as i32 + SCOUTING);
        if context.world.frame >= self.next_wait && !is_growing {
            let near = target.base.mineral_line;
            self.waiting = Waiting::new(pack, near, Counterattack, context);
        }
        self.survey.pass_over(target.base.index, context.world);
        true
    }

    fn launch(
        &mut self,
        pack: &[&Unit],
        mut errand: Errand,
        forecast: &str,
        context: &mut Context,
    ) {
        if let Some(mut waiting) = self.waiting.take() {
            waiting.course.clear(context.navigator);
            if waiting.kind == Onward {
                errand.kind = Onward;
            }
        }
        let id = context.new_squad_id();
        let place = (context.world).place_name(errand.base(context.world).center);
        context.decide(id, "launch runby", format!("{place}, {forecast}"));
        let members = pack.iter().map(|it| it.id).collect();
        self.active
            .push(Runby::set_out(id, members, errand, context.world));
    }
}
