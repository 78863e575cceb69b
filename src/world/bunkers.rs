//! Tells an empty bunker from a full one. A client cannot see inside, but it can see who gets shot.

use rsbwapi::UnitType;

use super::{Enemy, Flags, MapData, Observation, Side, Unit};

/// A bunker is shown empty by this many frames with a target in range and no harm done.
pub(super) const PROOF_FRAMES: i32 = 48;
/// Out of sight for longer than this, it may have been filled.
const TRUST_FRAMES: i32 = 72;
/// Well inside the range of any marine in a bunker.
const BAIT_RANGE: i32 = 160;
/// The range of a ghost in a bunker.
const HARM_RANGE: i32 = 288;
/// Infantry that vanishes this close has gone in.
const DOOR_RANGE: i32 = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct BunkerWatch {
    /// Our units in the previous frame; kept only while a bunker is in sight.
    before: Vec<Unit>,
}

impl BunkerWatch {
    /// Keeps each bunker's `held_fire`.
    pub fn update(&mut self, enemies: &mut [Enemy], seen: &Observation, map: &MapData) {
        let own = || seen.units.iter().filter(|unit| unit.side == Side::Own);
        let mut any_in_sight = false;
        for index in 0..enemies.len() {
            if enemies[index].unit.kind != UnitType::Terran_Bunker {
                continue;
            }
            let bunker = enemies[index];
            let within = |unit: &Unit, range| unit.gap(&bunker.unit) <= range;
            let went_in = |enemy: &Enemy| {
                seen.frame - enemy.last_seen == 1
                    && enemy.unit.kind.space_required() == 1
                    && within(&enemy.unit, DOOR_RANGE)
            };
            let was_shot = |unit: &Unit| within(unit, HARM_RANGE) && is_hurt_since(unit, seen);
            if seen.frame - bunker.last_seen > TRUST_FRAMES
                || enemies.iter().any(went_in)
                || self.before.iter().any(was_shot)
            {
                enemies[index].held_fire = 0;
            } else if bunker.visible
                && bunker.unit.is_completed()
                && own().any(|unit| within(unit, BAIT_RANGE) && is_bait(unit, &bunker.unit, map))
            {
                enemies[index].held_fire += 1;
            }
            any_in_sight |= bunker.visible;
        }
        self.before.clear();
        if any_in_sight {
            self.before.extend(own());
        }
    }
}

fn is_hurt_since(before: &Unit, seen: &Observation) -> bool {
    match seen.units.binary_search_by_key(&before.id, |unit| unit.id) {
        Ok(index) => seen.units[index].health() < before.health(),
        Err(_) => seen.destroyed.contains(&before.id),
    }
}

/// Whether marines in the bunker would see the unit and shoot at it.
fn is_bait(unit: &Unit, bunker: &Unit, map: &MapData) -> bool {
    let level = |unit: &Unit| map.ground_height.get(unit.position.tile()).unwrap_or(0) / 2;
    // The bunker sees no ground above its own, nor what flies over it.
    level(unit) <= level(bunker)
        && unit.kind.can_move()
        && !unit.flags.intersects(Flags::BURROWED | Flags::INVINCIBLE)
}
