//! What is painted for one enemy, and what should be.

use super::Stamp;
use super::catalog::{Catalog, Coat, ProfileId};
use super::layers::Layers;
use super::plane::Revision;
use super::posture::FULL_STRENGTH;
use crate::grid::{Frame, Walk};
use crate::world::UnitId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SourceId {
    Unit(UnitId),
    Hazard(u32),
}

impl SourceId {
    pub fn unit(self) -> Option<UnitId> {
        match self {
            Self::Unit(id) => Some(id),
            Self::Hazard(_) => None,
        }
    }
}

/// A profile put on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub profile: ProfileId,
    pub origin: Walk,
    pub strength: u8,
    pub seen: bool,
}

impl Placement {
    pub fn damage(self, coat: &Coat) -> i32 {
        (coat.stamp.damage * i32::from(self.strength) / i32::from(FULL_STRENGTH)).max(1)
    }

    pub fn stamp(self, coat: &Coat, id: SourceId) -> Stamp {
        Stamp {
            unit: id.unit(),
            damage: self.damage(coat),
            seen: self.seen,
            ..coat.stamp.moved(self.origin)
        }
    }

    fn paint(self, sign: i32, layers: &mut Layers, catalog: &Catalog, now: Revision) -> u32 {
        let paint = |coat: &Coat| {
            let plane = layers.plane(coat.stamp.field, self.seen);
            plane.paint(&coat.template, self.origin, sign * self.damage(coat), now)
        };
        catalog.get(self.profile).coats.iter().map(paint).sum()
    }

    fn move_to(self, to: Walk, layers: &mut Layers, catalog: &Catalog, now: Revision) -> u32 {
        let from = self.origin;
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
        let shift = |coat: &Coat| {
            let plane = layers.plane(coat.stamp.field, self.seen);
            let (template, damage) = (&*coat.template, self.damage(coat));
            if template.slides(steps) {
                plane.slide(template, [from, to], damage, now)
            } else {
                plane.paint(template, from, -damage, now) + plane.paint(template, to, damage, now)
            }
        };
        catalog.get(self.profile).coats.iter().map(shift).sum()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub id: SourceId,
    pub painted: Option<Placement>,
    pub wanted: Option<Placement>,
    /// While the two differ, the frame in which they began to.
    pub stale_since: Frame,
}

impl Source {
    pub fn new(id: SourceId, now: Frame) -> Self {
        Self {
            id,
            painted: None,
            wanted: None,
            stale_since: now,
        }
    }

    pub fn is_stale(&self) -> bool {
        self.painted != self.wanted
    }

    pub fn wanting(mut self, wanted: Option<Placement>, now: Frame) -> Self {
        if !self.is_stale() {
            self.stale_since = now;
        }
        self.wanted = wanted;
        self
    }

    /// Returns the work done.
    pub fn repaint(&mut self, layers: &mut Layers, catalog: &Catalog, now: Revision) -> u32 {
        match (
            std::mem::replace(&mut self.painted, self.wanted),
            self.wanted,
        ) {
            (Some(old), Some(new @ Placement { origin, .. }))
                if new == Placement { origin, ..old } =>
            {
                old.move_to(origin, layers, catalog, now)
            }
            (old, new) => {
                old.map_or(0, |old| old.paint(-1, layers, catalog, now))
                    + new.map_or(0, |new| new.paint(1, layers, catalog, now))
            }
        }
    }
}
