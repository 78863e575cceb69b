//! Goes through the enemy's bases in turn: plans the way to each, and asks for a pack where one would pay.

use std::fmt::Display;

use rsbwapi::{UnitType, UpgradeType};

use super::errand::Errand;
use super::rehearsal::Pack;
use super::spare::is_fast;
use super::targets::Target;
use crate::economy::Wish;
use crate::grid::Frame;
use crate::path::{Navigator, Route, RouteId};
use crate::squad::{Context, group, posts};
use crate::world::{BaseIndex, RunbyKind, Unit, World};

/// The way that is being weighed. No squad has such an id.
const ROUTE: RouteId = RouteId(u32::MAX);
/// In frames: before a base is weighed again, and between two refusals in the log.
const PASSED_OVER: i32 = 96;
const REFUSAL_PERIOD: i32 = 480;
/// A call for zerglings lapses when no target has looked worth it for this many frames.
const LAPSE_FRAMES: i32 = 360;
/// A pack is made of this many more than the fewest that would do, or else as large as may be.
const MARGIN: i32 = 5;
/// What a drone that is made now brings in more than one that is made later, in minerals. That is all that a pack for an
/// outer base costs, since it comes back to the army.
const DRONE_FORGONE: i32 = 50;
/// While a pack is made, the enemy adds soldiers worth one mineral for each this many frames of the game.
const GROWTH_FRAMES: i32 = 50;

#[derive(Debug, Default)]
pub(super) struct Survey {
    /// The one whose way is being planned.
    errand: Option<Errand>,
    /// The bases that are left alone, and until when.
    resting: Vec<(BaseIndex, Frame)>,
    next_refusal: Frame,
    /// The size of the pack that is worth making, whether it needs speed, and until when.
    call: Option<(i32, bool, Frame)>,
    /// Until when the zerglings are being saved up for an outer base.
    saved_until: Frame,
}

impl Survey {
    pub fn rest(&mut self, base: BaseIndex, until: Frame) {
        self.resting.retain(|it| it.0 != base);
        self.resting.push((base, until));
    }

    pub fn pass_over(&mut self, base: BaseIndex, world: &World) {
        self.rest(base, world.frame + PASSED_OVER);
    }

    pub fn is_left_alone(&self, target: &Target, world: &World) -> bool {
        (self.resting.iter()).any(|it| it.0 == target.base.index && world.frame < it.1)
            || (target.kind != RunbyKind::OuterBase && world.frame < self.saved_until)
    }

    pub fn stop(&mut self, navigator: &mut Navigator) {
        self.errand = None;
        navigator.forget(ROUTE);
    }

    /// From the pack, or without one from home. `None` until it has been planned.
    pub fn way_to(
        &mut self,
        target: &Target,
        pack: &[&Unit],
        context: &mut Context,
    ) -> Option<(Errand, Route)> {
        let world = context.world;
        let mut errand = Errand::new(target);
        match self.errand.filter(|it| it.target == errand.target) {
            Some(earlier) => errand.gap = earlier.gap,
            None => context.navigator.forget(ROUTE),
        }
        let route = context.navigator.route(ROUTE).cloned();
        if let Some(route) = route {
            self.stop(context.navigator);
            if !errand.narrows(&route) {
                return Some((errand, route));
            }
        }
        let home = || posts::post(world.front_base(), 0, world);
        let from = group::center(pack.iter().copied()).unwrap_or_else(home);
        context.navigator.request(ROUTE, errand.query(from, world));
        self.errand = Some(errand);
        None
    }

    pub fn log(&mut self, refusal: impl Display, context: &mut Context) {
        if context.world.frame >= self.next_refusal {
            self.next_refusal = context.world.frame + REFUSAL_PERIOD;
            context.decide(None, "no runby", refusal.to_string());
        }
    }

    /// Calls for a pack of more than `present`, if it would gain more than drones from the same larvae.
    pub fn fund(
        &mut self,
        target: &Target,
        errand: Errand,
        route: &Route,
        present: usize,
        context: &mut Context,
    ) {
        let (now, most) = (context.world.frame, context.config.runby.max_size);
        let Some(fewest) = target.fewest.filter(|_| target.may_fund) else {
            return;
        };
        let drone = if errand.razes {
            DRONE_FORGONE
        } else {
            context.config.runby.worker_value
        };
        let enough = most.min(fewest + MARGIN);
        // Much of an army that is about to march will be gone.
        let (most, growth) = if target.is_for_later {
            (enough, -context.intel.unseen_army / 2)
        } else {
            (most, now.0 / GROWTH_FRAMES)
        };
        let sizes = [enough, most].into_iter();
        let found = sizes.filter(|&it| it > present as i32).find_map(|size| {
            let ahead = (errand.weigh(Pack::fresh(size), route, growth, context)).ok()?;
            let larvae = (size - present as i32) / 2;
            (ahead.payoff.profit() >= larvae * drone).then_some((size, ahead))
        });
        let Some((size, ahead)) = found else { return };
        if self.wish(context.world).is_none() {
            let place = context.world.place_name(target.base.center);
            context.decide(None, "call for more zerglings", format!("{place}, {ahead}"));
        }
        self.call = Some((size, !target.is_for_later, now + LAPSE_FRAMES));
        if errand.razes {
            self.saved_until = now + LAPSE_FRAMES;
        }
    }

    /// Speed, and then the pack that has been called for.
    pub fn wish(&self, world: &World) -> Option<Wish> {
        let (size, needs_speed, _) = self.call.filter(|it| world.frame < it.2)?;
        Some(if is_fast(world) || !needs_speed {
            Wish::Have(UnitType::Zerg_Zergling, size)
        } else {
            Wish::Upgrade(UpgradeType::Metabolic_Boost, 1)
        })
    }
}
