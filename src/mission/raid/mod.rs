//! Zerglings that the army can do without go round the enemy's army, to a base that is thinly held.

mod targets;

use rsbwapi::{UnitType, UpgradeType};

use super::Mission;
use super::runby::prospect::ABREAST;
use super::runby::rehearsal::Pack;
use super::runby::run::Runby;
use super::runby::spare::{is_fast, is_needed_at_home};
use super::runby::zerglings;
use crate::economy::Wish;
use crate::grid::{Frame, Pixel};
use crate::path::{Query, RouteId};
use crate::squad::Context;
use crate::squad::group::{self, Squad, Stance};
use crate::world::{BaseIndex, Role, RunbyReport, SquadView, Unit, UnitId};
use targets::Target;

/// A fight against this many times less is won without the zerglings.
const WON: i32 = 2;
/// In frames: between two plans, before a base is weighed again, and before it is raided again.
const PLAN_FRAMES: i32 = 16;
const REFUSED_FRAMES: i32 = 96;
const REST_FRAMES: i32 = 480;
/// A pack is made of this many more than the fewest that would do.
const MARGIN: i32 = 5;
/// Zerglings this many pixels from the rest catch up on the way.
const STRAGGLING: i32 = 800;
const MOST_AT_ONCE: usize = 2;
/// The way that is being weighed. No squad has such an id.
const ROUTE: RouteId = RouteId(u32::MAX);

#[derive(Debug, Default)]
pub(super) struct Raid {
    runs: Vec<Runby>,
    /// The bases that are left alone, and until when.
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
            self.next_plan = world.frame + PLAN_FRAMES;
            let targets = targets::all(&self.finished, context);
            self.wanted = self.wish(&targets, context);
            let plan = self
                .target(targets, context)
                .and_then(|target| Some((target, spare_pack(target, offered, context)?)));
            match plan {
                Some((target, pack)) => self.send(target, &pack, context),
                None => context.navigator.forget(ROUTE),
            }
        }
        let members = self.runs.iter().flat_map(|it| &it.members);
        members.copied().collect()
    }

    fn step(&mut self, context: &mut Context) {
        for run in &mut self.runs {
            run.step(context);
        }
        for run in self.runs.extract_if(.., |it| it.is_over()) {
            self.resting
                .push((run.target, context.world.frame + REST_FRAMES));
            self.finished.push(run.end(context));
        }
    }

    fn wishes(&self) -> Vec<Wish> {
        Vec::from_iter(self.wanted)
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        self.runs.iter().map(Runby::view).collect()
    }

    fn runbys(&self) -> Vec<RunbyReport> {
        let running = self.runs.iter().map(|it| &it.tally.report);
        self.finished.iter().chain(running).cloned().collect()
    }
}

impl Raid {
    /// Speed, and then a pack for the base that takes the smallest.
    fn wish(&self, targets: &[Target], context: &Context) -> Option<Wish> {
        let size = targets.iter().filter_map(|it| it.worth_making).min()?;
        if is_fast(context.world) {
            let pack = Wish::Have(UnitType::Zerg_Zergling, size + MARGIN);
            self.runs.is_empty().then_some(pack)
        } else {
            Some(Wish::Upgrade(UpgradeType::Metabolic_Boost, 1))
        }
    }

    fn target(&mut self, all: Vec<Target>, context: &Context) -> Option<Target> {
        self.resting.retain(|it| context.world.frame < it.1);
        let is_open = |target: &Target| {
            self.runs.len() < MOST_AT_ONCE
                && self.runs.iter().all(|it| it.target != target.base)
                && self.resting.iter().all(|it| it.0 != target.base)
        };
        all.into_iter().filter(is_open).min_by_key(Target::cost)
    }

    /// Does nothing until the way has been planned.
    fn send(&mut self, target: Target, pack: &[&Unit], context: &mut Context) {
        let (world, from) = (context.world, pack[0].position);
        let base = &world.bases.all()[target.base];
        let query = Query::new(ABREAST, from, base.mineral_line).unseen();
        context.navigator.request(ROUTE, query);
        let Some(route) = (context.navigator.route(ROUTE)).filter(|it| it.query.to == query.to)
        else {
            return;
        };
        let verdict = (target.errand).weigh(Pack::of(pack.iter().copied()), route, base, context);
        context.navigator.forget(ROUTE);
        if verdict.is_err() {
            return (self.resting).push((target.base, world.frame + REFUSED_FRAMES));
        }
        let id = context.new_squad_id();
        let reason = format!(
            "{} zerglings can be spared, and the base {} calls for {}",
            pack.len(),
            world.place_name(base.center),
            target.fewest
        );
        context.decide(id, "launch runby", reason);
        let members = pack.iter().map(|it| it.id).collect();
        let way_in = (target.base, query);
        (self.runs).push(Runby::set_out(id, members, way_in, target.errand, world));
    }
}

/// Help comes for a base within seconds, so all go that can be spared. Slow zerglings are caught on the way.
fn spare_pack<'a>(
    target: Target,
    offered: &[&'a Unit],
    context: &Context,
) -> Option<Vec<&'a Unit>> {
    let is_idle = |squad: &&&Squad| {
        let fight = squad.contact.filter(|_| squad.stance == Stance::Engaging);
        squad.role == Role::Army
            && is_fast(context.world)
            && fight.is_none_or(|it| WON * it.forecast.enemy_value < it.forecast.own_value)
    };
    let idle = context.others.iter().filter(is_idle);
    let mut pack: Vec<&Unit> = idle.flat_map(|it| zerglings(it, offered)).collect();
    let near = |at: Pixel| move |it: &&Unit| it.position.distance(at) < STRAGGLING;
    let company = |at: &Pixel| pack.iter().copied().filter(near(*at)).count();
    let thickest = pack.iter().map(|it| it.position).max_by_key(company)?;
    pack.retain(near(thickest));
    let center = group::center(pack.iter().copied())?;
    pack.sort_by_key(|it| it.position.distance(center));
    pack.truncate(context.config.runby.max_size as usize);
    let mut sizes = (target.fewest as usize..=pack.len()).rev();
    pack.truncate(sizes.find(|&size| !is_needed_at_home(&pack[..size], context))?);
    Some(pack)
}
