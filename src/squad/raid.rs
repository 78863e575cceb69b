//! Where flyers go: to the best prey that they outweigh the defence of.

use super::Field;
use super::group::{Objective, Squad, Stance};
use super::objective::defence_near;
use crate::grid::{Frame, Pixel};
use crate::world::{Enemy, Flags, Layer, Role, rules};

/// A raid that is driven off a place leaves it alone for this many frames.
const SHUN_FRAMES: i32 = 720;
/// What each kind of prey is worth, in pixels of flight.
const MINERAL_LINE: i32 = 3000;
const UNIT: i32 = 1200;
const LOYALTY: i32 = 700;
/// Prey is weighed one piece to a square of this many pixels.
const SQUARE: i32 = 256;

#[derive(Debug, Default)]
pub(super) struct Raids {
    shunned: Vec<(Pixel, Frame)>,
}

impl Raids {
    pub fn target(&mut self, squad: &Squad, field: &Field) -> Option<Pixel> {
        let world = field.world;
        self.shunned
            .retain(|&(_, since)| world.frame - since < SHUN_FRAMES);
        let present = match squad.objective {
            Objective::Attack(at) if squad.role == Role::Army => Some(at),
            _ => None,
        };
        if squad.stance == Stance::Yielding && world.frame - squad.stance_since > 72 {
            let is_driven_off = |at: &Pixel| at.distance(squad.center) < 720 && self.is_open(*at);
            let place = present.filter(is_driven_off);
            self.shunned.extend(place.map(|at| (at, world.frame)));
        }
        let bases = world.bases.all().iter().filter(|base| base.is_enemys());
        let is_findable = |enemy: &&Enemy| {
            enemy.unit.kind.is_building()
                || (enemy.unit.is(Flags::DETECTED)
                    && world.frame - enemy.last_seen < 240
                    && !rules::is_elusive(enemy.unit.kind))
        };
        let worth = |enemy: &Enemy| {
            let kind = enemy.unit.kind;
            let is_unit = kind.is_worker()
                || rules::is_soldier(kind)
                || (kind.is_flyer() && !kind.is_building());
            if is_unit { UNIT } else { 0 }
        };
        let others = world
            .enemies
            .located()
            .filter(is_findable)
            .map(|enemy| (enemy.unit.position, worth(enemy)));
        let mut prey: Vec<(Pixel, i32)> = bases
            .map(|base| (base.mineral_line, MINERAL_LINE))
            .chain(others)
            .collect();
        let square = |at: Pixel| (at.x / SQUARE, at.y / SQUARE);
        prey.sort_by_key(|&(at, worth)| (square(at), -worth));
        prey.dedup_by_key(|(at, _)| square(*at));

        let strength = squad.value(world);
        let scored = prey
            .into_iter()
            .filter(|&(at, _)| self.is_open(at))
            .filter_map(|(at, worth)| {
                let defence = defence_near(at, Layer::Air, world);
                let loyalty = if present.is_some_and(|old| old.distance(at) < SQUARE) {
                    LOYALTY
                } else {
                    0
                };
                let cost = squad.center.distance(at) / 2 + 3000 * defence / strength.max(1)
                    - worth
                    - loyalty;
                (4 * defence <= 3 * strength).then_some((cost, at))
            });
        scored.min().map(|(_, at)| at)
    }

    fn is_open(&self, at: Pixel) -> bool {
        self.shunned
            .iter()
            .all(|(shunned, _)| shunned.distance(at) > SQUARE)
    }
}
