//! After the hunt, or a failed run: going home, or staying inside when that is cheaper.

use rsbwapi::UnitType;

use super::{Phase, Runby};
use crate::grid::{Frame, Pixel};
use crate::path::Query;
use crate::squad::Field;
use crate::squad::group::units;
use crate::squad::runby::forecast::damage_along;
use crate::squad::runby::hunt::Hunt;
use crate::squad::runby::lurk::Lurk;

/// A pack stays inside when the way out would cost this many percent of its hit points, but only so often.
const DEAR_EXIT: i32 = 40;
const MOST_STAYS: i32 = 3;
/// A retreat that lasts longer than this many frames is left to the army.
const LONGEST_RETREAT: i32 = 480;

impl Runby {
    pub(super) fn turn_back(&mut self, reason: String, field: &mut Field) {
        field.decide(self.id, "leave", reason);
        self.course.clear(field.navigator);
        self.revision = 0;
        self.phase = Phase::Leaving {
            since: field.world.frame,
        };
    }

    pub(super) fn leave(&mut self, center: Pixel, since: Frame, field: &mut Field) {
        let world = field.world;
        let home = world.front_base().center;
        let route = self.course.steer(
            field.navigator,
            Query::new(UnitType::Zerg_Zergling, center, home),
        );
        let plan = route.map(|route| (route.revision, route.reaches_destination(), route.damage));
        if let Some((revision, reaches, fire)) = plan {
            if (reaches && fire == 0 && world.frame - since > 72)
                || world.frame - since > LONGEST_RETREAT
            {
                self.phase = Phase::Over;
            } else if std::mem::replace(&mut self.revision, revision) == 0 {
                self.weigh_exit(center, reaches, field);
            }
        }
        self.follow_course(units(&self.members, world), home, field);
    }

    /// A pack that is inside stays there if getting out would cost too much of it.
    fn weigh_exit(&mut self, center: Pixel, is_open: bool, field: &mut Field) {
        let world = field.world;
        let pack = self.pack(world);
        let (damage, health) = (
            damage_along(pack, self.course.waypoints(), world, &field.config.runby),
            pack.health,
        );
        let base = &world.bases.all()[self.target];
        let is_inside = world.area_at(center) == world.area_at(base.center);
        if !is_inside || (is_open && damage * 100 < health * DEAR_EXIT) {
            return;
        }
        self.stays += 1;
        let reason = if is_open {
            format!("the way out would cost {damage} of {health} hit points")
        } else {
            "the way out is shut".to_owned()
        };
        if let Some(lurk) = Lurk::begin(center, base, field).filter(|_| self.stays <= MOST_STAYS) {
            field.decide(
                self.id,
                "hide inside",
                format!("{reason}, so it waits at {:?}", lurk.spot),
            );
            self.phase = Phase::Lurking(lurk);
        } else {
            field.decide(self.id, "fight to the end", reason);
            self.phase = Phase::Hunting(Hunt::new(world.frame, None));
        }
    }

    pub(super) fn lurk(&mut self, center: Pixel, field: &mut Field) {
        let Phase::Lurking(lurk) = &mut self.phase else {
            return;
        };
        let base = &field.world.bases.all()[self.target];
        lurk.step(center, base, field);
        let spot = lurk.spot;
        if let Some(reason) = lurk.reason_to_hunt(base, field.world) {
            field.decide(self.id, "hunt workers", reason.to_owned());
            self.phase = Phase::Hunting(Hunt::new(field.world.frame, Some(self.toll)));
        }
        self.course.steer(
            field.navigator,
            Query::new(UnitType::Zerg_Zergling, center, spot),
        );
        self.follow_course(units(&self.members, field.world), spot, field);
    }
}
