//! What went wrong before, so that it is not tried twice.

use super::prospect::Objection;
use crate::grid::{Frame, Pixel};
use crate::path::{Blocker, Outcome, Route};
use crate::squad::route::distance_to;
use crate::world::{BaseIndex, World};

/// A route or an enemy this many pixels from a block is at it.
const AT_THE_BLOCK: i32 = 96;
/// A look counts once this many frames have passed, and after that many a block is worth another.
const SECOND_LOOK: i32 = 240;
const BLOCK_MEMORY: i32 = 4800;

#[derive(Debug, Default)]
pub(super) struct Setbacks {
    /// Where runbys did not pay, and from when each may be tried again.
    failures: Vec<(BaseIndex, Frame)>,
    /// Where a way was held, and when.
    blocks: Vec<(Pixel, Frame)>,
}

/// Where a unit seals this route. The pathfinder forgets a unit that is out of sight, but never a building.
pub(super) fn living_block(route: &Route) -> Option<Pixel> {
    match route.outcome {
        Outcome::Partial {
            blocker: Blocker::Obstacle(Some(obstacle)),
            ..
        } if obstacle.kind.can_move() => Some(obstacle.position),
        _ => None,
    }
}

impl Setbacks {
    pub fn note_failure(&mut self, target: BaseIndex, retry_at: Frame) {
        self.failures.retain(|&(other, _)| other != target);
        self.failures.push((target, retry_at));
    }

    pub fn note_block(&mut self, at: Pixel, now: Frame) {
        self.blocks.retain(|&(other, when)| {
            other.distance(at) >= AT_THE_BLOCK && now - when < BLOCK_MEMORY
        });
        self.blocks.push((at, now));
    }

    /// A way that was held stays closed until the spot has been seen clear.
    pub fn objection(&self, target: BaseIndex, way: &[Pixel], world: &World) -> Option<Objection> {
        let is_held = |&(at, when): &(Pixel, Frame)| {
            let is_manned = || {
                world
                    .enemies
                    .located()
                    .any(|enemy| enemy.unit.position.distance(at) < AT_THE_BLOCK)
            };
            world.frame - when < BLOCK_MEMORY
                && distance_to(way, at) < AT_THE_BLOCK
                && (world.last_seen(at.tile()) - when < SECOND_LOOK || is_manned())
        };
        let has_failed =
            |&(other, retry_at): &(BaseIndex, Frame)| other == target && world.frame < retry_at;
        if self.blocks.iter().any(is_held) {
            Some(Objection::HeldLastTime)
        } else {
            self.failures
                .iter()
                .any(has_failed)
                .then_some(Objection::FailedLastTime)
        }
    }
}
