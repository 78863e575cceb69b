//! Keeps a route open to each enemy mineral line, and remembers where runbys have failed.

use rsbwapi::{Race, UnitType};

use super::call::Call;
use super::counterattack;
use super::prospect::{ABREAST, Prospect, Ways};
use super::rehearsal::{Pack, ZERGLING_VALUE};
use super::setbacks::{Setbacks, living_block};
use super::spare::{is_fast, is_mopping_up, is_needed_for_the_attack};
use crate::grid::{Frame, Pixel};
use crate::path::{Navigator, Query, RouteId};
use crate::squad::Context;
use crate::squad::route::shortest;
use crate::squad::{group, posts};
use crate::world::{Base, BaseIndex, RunbyReport, SquadId, Unit, World};

/// Survey routes are numbered from here, well past any squad's id.
const FIRST_ROUTE: u32 = 1 << 30;
const MAX_TARGETS: usize = 4;
/// A route from further away than this, in pixels, was planned for some other pack.
const STALE_START: i32 = 256;
/// A target this many pixels further off must promise one mineral more.
const PIXELS_PER_MINERAL: i32 = 8;
/// Routes through fire are dear, so after finding no target worth having the survey rests this many frames.
const REST_FRAMES: i32 = 60;
/// The same when there is no pack.
const LONG_REST: i32 = 200;

/// How often a refusal is recorded, in frames.
const REFUSAL_PERIOD: i32 = 480;
/// How many more zerglings a pack may ask for. More than that would be a new army, and cost the economy too much.
const TOP_UPS: [i32; 2] = [4, 8];
/// What a drone that is made now brings in more than one that is made later, in minerals.
const DRONE_FORGONE: i32 = 50;
/// While they are made, the enemy adds soldiers worth one mineral for each this many frames of the game.
const GROWTH_FRAMES: i32 = 50;

#[derive(Debug, Default)]
pub(super) struct Survey {
    targets: Vec<BaseIndex>,
    pub setbacks: Setbacks,
    pub finished: Vec<RunbyReport>,
    next_refusal: Frame,
    resting_until: Frame,
    pub call: Call,
}

/// The wide way, the shortest, and the one in single file.
fn route_ids(base: BaseIndex) -> [RouteId; 3] {
    [0, 1, 2].map(|which| RouteId(FIRST_ROUTE + 3 * base as u32 + which))
}

/// `None` until they are planned.
fn ways(base: BaseIndex, navigator: &Navigator) -> Option<Ways<'_>> {
    let [wide, shortest, narrow] = route_ids(base).map(|id| navigator.route(id));
    let (wide, shortest) = (wide?, shortest?);
    let (best, gap) = if wide.reaches_destination() {
        (wide, None)
    } else {
        (
            narrow?,
            Some(wide.waypoints.last().copied().unwrap_or(wide.query.from)),
        )
    };
    Some(Ways {
        best,
        shortest,
        gap,
    })
}

/// Bases that are seen to be held, and a main that is only inferred.
pub(in crate::mission) fn is_likely_mined(base: &Base, world: &World) -> bool {
    let is_main = world
        .bases
        .enemy_main()
        .is_some_and(|main| main.index == base.index);
    base.is_enemys() || (is_main && world.last_seen(base.center.tile()) == Frame::LONG_AGO)
}

impl Survey {
    pub fn stop(&mut self, navigator: &mut Navigator) {
        self.targets
            .drain(..)
            .flat_map(route_ids)
            .for_each(|id| navigator.forget(id));
    }

    /// The best target for this pack, whether or not anything stands against it.
    pub fn best(
        &mut self,
        squad: SquadId,
        pack: &[&Unit],
        taken: &[BaseIndex],
        context: &mut Context,
    ) -> Option<Prospect> {
        let from = group::center(pack.iter().copied())?;
        let pack = Pack::of(pack.iter().copied());
        self.wake(from, taken, context)?;
        self.setbacks.review(context.world);
        if context.intel.move_out().is_some() {
            self.setbacks.note_move_out(context.world.frame);
        }
        for &target in &self.targets {
            if let Some(at) =
                ways(target, context.navigator).and_then(|ways| living_block(ways.best))
            {
                self.setbacks.note_block(at, context.world.frame);
            }
        }
        let best = self.ranked(pack, from, 0, context).into_iter().next()?;
        if let Some(objection) = best
            .objection
            .filter(|_| context.world.frame >= self.next_refusal)
        {
            self.next_refusal = context.world.frame + REFUSAL_PERIOD;
            context.decide(squad, "no runby", format!("{objection}: {best}"));
        }
        if !best.is_promising() {
            self.look_for_larger(pack, from, context);
            self.resting_until = context.world.frame + REST_FRAMES;
            self.stop(context.navigator);
        }
        Some(best)
    }

    /// Asks for a pack, if one that set out from home would pay.
    pub fn look_without_a_pack(&mut self, context: &mut Context) {
        let world = context.world;
        let from = posts::post(world.front_base(), 0, world);
        if !self.can_call(context) || is_mopping_up(context) {
            self.stop(context.navigator);
        } else if self.wake(from, &[], context).is_some() {
            self.look_for_larger(Pack::fresh(0), from, context);
            self.resting_until = world.frame + LONG_REST;
            self.stop(context.navigator);
        }
    }

    /// Slow zerglings would get there too late, unless the enemy's army is tied to our door. A Zerg has made its
    /// answer by the time that any do.
    fn can_call(&self, context: &Context) -> bool {
        let world = context.world;
        self.call.is_possible(world.frame)
            && context.intel.race != Some(Race::Zerg)
            && (is_fast(world)
                || counterattack::must_break_out(
                    world.front_base().center,
                    &self.finished,
                    context,
                ))
    }

    /// Asks for a few more zerglings, if with those some target would pay.
    fn look_for_larger(&mut self, pack: Pack, from: Pixel, context: &mut Context) {
        let (world, most) = (context.world, context.config.runby.max_size);
        if !self.can_call(context) {
            return;
        }
        let growth = world.frame.0 / GROWTH_FRAMES;
        let sizes = TOP_UPS
            .into_iter()
            .map(|more| (pack.size.max(TOP_UPS[0]) + more).min(most));
        let found = (sizes.filter(|&size| size > pack.size))
            .filter_map(|size| {
                self.ranked(Pack::fresh(size), from, growth, context)
                    .into_iter()
                    .next()
            })
            // The same larvae could be drones.
            .find(|it| {
                it.is_promising()
                    && !is_needed_for_the_attack(it.size * ZERGLING_VALUE, context)
                    && it.profit() >= (it.size - pack.size) / 2 * DRONE_FORGONE
            });
        if let Some(prospect) = found {
            self.call.renew(&prospect, context);
        }
    }

    /// Asks for the routes. `None` while the survey rests, and until they are all planned.
    fn wake(&mut self, from: Pixel, taken: &[BaseIndex], context: &mut Context) -> Option<()> {
        (context.world.frame >= self.resting_until).then(|| self.retarget(from, taken, context))?;
        self.targets
            .iter()
            .try_for_each(|&base| ways(base, context.navigator).map(drop))
    }

    /// A target for each half of the pack, if two strikes at once gain more than `whole` would.
    pub fn split(
        &self,
        halves: [&[&Unit]; 2],
        whole: &Prospect,
        context: &Context,
    ) -> Option<[Prospect; 2]> {
        let [mut first, mut second] = halves.map(|half| {
            let from = group::center(half.iter().copied()).unwrap_or_default();
            let ranked = self
                .ranked(Pack::of(half.iter().copied()), from, 0, context)
                .into_iter();
            ranked.filter(|prospect| prospect.objection.is_none())
        });
        let first = first.next()?;
        let second = second.find(|other| other.target != first.target)?;
        (first.profit() + second.profit() > whole.profit()).then_some([first, second])
    }

    /// The best first.
    fn ranked(&self, pack: Pack, from: Pixel, growth: i32, context: &Context) -> Vec<Prospect> {
        let prospects = self.targets.iter().filter_map(|&target| {
            let ways = ways(target, context.navigator)?;
            let route =
                Some(ways.best).filter(|route| route.query.from.distance(from) < STALE_START)?;
            let base = &context.world.bases.all()[target];
            let mut prospect = Prospect::weigh(base, pack, ways, growth, &self.finished, context);
            let can_lose_one = pack.size > context.config.runby.min_size;
            self.setbacks.judge(
                &mut prospect,
                &route.waypoints,
                can_lose_one,
                context.world.frame,
            );
            // Without it, a pack between two targets would go to and fro.
            let walk = route.length / PIXELS_PER_MINERAL;
            Some((
                (
                    prospect.objection.is_none(),
                    prospect.is_promising(),
                    prospect.profit() - walk,
                ),
                prospect,
            ))
        });
        let mut prospects: Vec<_> = prospects.collect();
        prospects.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        prospects
            .into_iter()
            .map(|(_, prospect)| prospect)
            .collect()
    }

    fn retarget(&mut self, from: Pixel, taken: &[BaseIndex], context: &mut Context) {
        let world = context.world;
        let mut bases: Vec<&Base> = world
            .bases
            .all()
            .iter()
            .filter(|base| is_likely_mined(base, world) && !taken.contains(&base.index))
            .collect();
        bases.sort_by_key(|base| base.center.distance(from));
        bases.truncate(MAX_TARGETS);
        self.targets
            .retain(|&old| bases.iter().all(|base| base.index != old));
        self.stop(context.navigator);
        for base in bases {
            let query = Query::new(UnitType::Zerg_Zergling, from, base.mineral_line).unseen();
            let [wide, direct, narrow] = route_ids(base.index);
            context.navigator.request(
                wide,
                Query {
                    mover: ABREAST,
                    ..query
                },
            );
            if context
                .navigator
                .route(wide)
                .is_some_and(|route| !route.reaches_destination())
            {
                context.navigator.request(narrow, query);
            } else {
                context.navigator.forget(narrow);
            }
            context.navigator.request(direct, shortest(query));
            self.targets.push(base.index);
        }
    }
}
