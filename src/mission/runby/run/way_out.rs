//! After the hunt, or a failed run: going home, or staying inside when that is cheaper.

use rsbwapi::{TechType, UnitType};

use super::{Phase, Runby};
use crate::grid::{Frame, Pixel};
use crate::mission::runby::hunt::Hunt;
use crate::mission::runby::lurk::Lurk;
use crate::mission::runby::rehearsal::{Workers, damage_along};
use crate::path::Query;
use crate::squad::Context;
use crate::squad::group::units;
use crate::squad::route::along;
use crate::threat::Sources;
use crate::world::{Action, Unit};

/// A pack stays inside when the way out would cost this many percent of its hit points: the second at an outer base
/// with fewer than so many workers to stay for.
const DEAR_EXIT: [i32; 2] = [40, 95];
const FEW_WORKERS: i32 = 3;
/// From an outer base, the way out is this many pixels of the way home: what stands further on can be gone round. In the
/// main or the natural all of it counts, since a pack that stays keeps soldiers at home.
const EXIT: i32 = 1024;
const STRIDE: i32 = 32;
/// One that has stayed or hidden oftener than this hides no more.
const MOST_STAYS: i32 = 3;
/// A retreat that lasts longer than this many frames is left to the army.
const LONGEST_RETREAT: i32 = 480;
/// A pack with a clear way home rejoins the army after this many frames.
const SHORTEST_RETREAT: i32 = 72;
/// Zerglings that can, burrow within this many pixels of their hiding place.
const HIDING_PLACE: i32 = 80;

impl Runby {
    pub(super) fn turn_back(&mut self, reason: String, context: &mut Context) {
        context.decide(self.id, "leave", reason);
        self.course.clear(context.navigator);
        self.revision = 0;
        self.phase = Phase::Leaving {
            since: context.world.frame,
        };
    }

    pub(super) fn leave(&mut self, center: Pixel, since: Frame, context: &mut Context) {
        let world = context.world;
        let home = world.front_base().center;
        let route = self.course.steer(
            context.navigator,
            Query::new(UnitType::Zerg_Zergling, center, home),
        );
        let plan = route.map(|route| (route.revision, route.reaches_destination(), route.damage));
        if let Some((revision, reaches, fire)) = plan {
            if (reaches && fire == 0 && world.frame - since > SHORTEST_RETREAT)
                || world.frame - since > LONGEST_RETREAT
            {
                self.phase = Phase::Over;
            } else if std::mem::replace(&mut self.revision, revision) == 0 {
                self.weigh_exit(center, reaches, context);
            }
        }
        self.follow_course(|_| true, home, context);
    }

    /// A pack that is inside stays there if getting out would cost too much of it.
    fn weigh_exit(&mut self, center: Pixel, is_open: bool, context: &mut Context) {
        let world = context.world;
        let pack = self.pack(world);
        let length = if self.errand.razes { EXIT } else { i32::MAX };
        let exit: Vec<Pixel> = along(self.course.waypoints(), STRIDE)
            .take((length / STRIDE) as usize)
            .collect();
        let damage = damage_along(pack, &exit, world, &context.config.runby);
        let health = pack.health;
        let base = &world.bases.all()[self.target];
        let is_inside = world.area_at(center) == world.area_at(base.center);
        let is_bare = self.errand.razes && Workers::expected(base, world).count < FEW_WORKERS;
        if !is_inside || (is_open && damage * 100 < health * DEAR_EXIT[usize::from(is_bare)]) {
            return;
        }
        let reason = if is_open {
            format!("the way out would cost {damage} of {health} hit points")
        } else {
            "the way out is shut".to_owned()
        };
        self.stays += 1;
        context.decide(self.id, "fight to the end", reason);
        self.phase = Phase::Hunting(Hunt::new(world.frame, None));
    }

    /// With nowhere to hide, or once it has hidden often enough, it hunts on.
    pub(super) fn hide(&mut self, center: Pixel, context: &mut Context) {
        let base = &context.world.bases.all()[self.target];
        if self.stays <= MOST_STAYS
            && let Some(lurk) = Lurk::begin(center, base, context)
        {
            self.stays += 1;
            let reason = "it cannot get out, nor at a worker, so it waits in a far corner";
            context.decide(self.id, "hide inside", reason.to_owned());
            self.phase = Phase::Lurking(lurk);
        }
    }

    pub(super) fn lurk(&mut self, center: Pixel, context: &mut Context) {
        let Phase::Lurking(lurk) = &mut self.phase else {
            return;
        };
        let base = &context.world.bases.all()[self.target];
        lurk.step(center, base, context);
        let spot = lurk.spot;
        if let Some(reason) = lurk.reason_to_hunt(base, context.world) {
            context.decide(self.id, "hunt workers", reason.to_owned());
            self.phase = Phase::Hunting(Hunt::new(context.world.frame, None));
        }
        self.course.steer(
            context.navigator,
            Query::new(UnitType::Zerg_Zergling, center, spot),
        );
        let world = context.world;
        let can_burrow = world.holdings.upgrades.knows(TechType::Burrowing)
            && !context.threats.is_detected(Sources::Both, spot.walk());
        let is_there = |unit: &&Unit| can_burrow && unit.position.distance(spot) < HIDING_PLACE;
        for unit in units(&self.members, world).filter(is_there) {
            context.order(unit.id, Action::Burrow);
        }
        self.follow_course(|it| !is_there(it), spot, context);
    }
}
