//! What went wrong before, so that it is not tried twice.

use super::prospect::{Objection, Prospect};
use crate::grid::{Frame, Pixel};
use crate::path::{Blocker, Outcome, Route};
use crate::squad::route::distance_to;
use crate::world::{BaseIndex, World};

/// A route or an enemy this many pixels from a block is at it.
const AT_THE_BLOCK: i32 = 96;
/// A block that is seen clear sooner than this many frames later may only have given chase.
const SETTLING: i32 = 240;
/// The fewest frames between two looks that may cost a zergling.
const LOOK_PERIOD: i32 = 1440;

#[derive(Debug, Default)]
pub(super) struct Setbacks {
    /// Where runbys did not pay, and from when each may be tried again.
    failures: Vec<(BaseIndex, Frame)>,
    /// Where a way was held, and when.
    blocks: Vec<(Pixel, Frame)>,
    next_look: Frame,
    last_move_out: Frame,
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
        self.blocks
            .retain(|(other, _)| other.distance(at) >= AT_THE_BLOCK);
        self.blocks.push((at, now));
    }

    /// A zergling has gone into the fire as far as it could.
    pub fn note_look(&mut self, now: Frame) {
        self.next_look = now + LOOK_PERIOD;
    }

    /// Those that held a way before the enemy's army moved out will have gone with it.
    pub fn note_move_out(&mut self, now: Frame) {
        if now - std::mem::replace(&mut self.last_move_out, now) > LOOK_PERIOD {
            (self.blocks, self.next_look) = (Vec::new(), now);
        }
    }

    /// Forgets the blocks that have been seen clear.
    pub fn review(&mut self, world: &World) {
        self.blocks.retain(|&(at, when)| {
            let is_manned = || {
                world.enemies.located().any(|enemy| {
                    enemy.unit.position.distance(at) < AT_THE_BLOCK
                        && !enemy.unit.kind.is_building()
                })
            };
            world.last_seen(at.tile()) - when < SETTLING || is_manned()
        });
    }

    /// Adds what the past has against a prospect. `can_lose_one` says that the pack has a zergling to spare.
    pub fn judge(&self, prospect: &mut Prospect, way: &[Pixel], can_lose_one: bool, now: Frame) {
        let may_look = can_lose_one && now >= self.next_look;
        if self
            .failures
            .iter()
            .any(|&(target, retry_at)| target == prospect.target && now < retry_at)
        {
            prospect.object(Objection::FailedLastTime);
        }
        match self
            .blocks
            .iter()
            .find(|(at, _)| distance_to(way, *at) < AT_THE_BLOCK)
        {
            Some(&(at, when)) if may_look && now - when >= LOOK_PERIOD => {
                prospect.dark_spot = Some(at);
            }
            Some(_) => prospect.object(Objection::HeldLastTime),
            None => {}
        }
        if may_look {
            prospect.insist_on_a_look();
        }
    }
}

#[cfg(test)]
mod tests {
    use rsbwapi::UnitType;

    use super::*;
    use crate::world::scene::Scene;

    #[test]
    fn held_ramp_is_remembered_until_it_is_seen_clear() {
        let is_remembered = |frame, is_in_sight, is_manned| {
            let (mut scene, mut setbacks) = (Scene::with_bases(), Setbacks::default());
            setbacks.note_block(Pixel::new(1000, 1000), Frame(0));
            scene.seen.frame = Frame(frame);
            scene.seen.visible = crate::grid::BitGrid::from_fn(64, 64, |_| is_in_sight);
            if is_manned {
                scene.enemy(UnitType::Protoss_Zealot, 1020, 1000);
            }
            setbacks.review(&scene.world());
            !setbacks.blocks.is_empty()
        };
        assert!(is_remembered(9000, false, false) && is_remembered(9000, true, true));
        assert!(is_remembered(100, true, false) && !is_remembered(9000, true, false));
    }
}
