//! Predicts the damage on a way, by running the pack past defenders that turn to meet it.

use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::squad::contact::{is_in_walking_reach, is_rooted, reach};
use crate::squad::route::{along, distance_to};
use crate::world::{Enemy, Layer, World, rules};

const STEP_FRAMES: i32 = 4;
/// A defender goes for a pack that comes within this many pixels.
const ALARM: i32 = 352;
/// Defenders further than this from the whole way never take part.
const EARSHOT: i32 = 480;
/// A soldier that has not been seen for this many frames could be anywhere.
const LOST_TRACK: i32 = 480;
/// The pixels of column that each zergling adds.
const FILE: i32 = 10;
/// How far the edge of the pack is from its route, in pixels.
const HALF_WIDTH: i32 = 32;
/// How long a defender stands still to fire, in frames.
const SHOT_FRAMES: i32 = 8;
pub(super) const ZERGLING_HEALTH: i32 = 35;

/// One that was standing still when last seen is taken to stay there for this many frames.
const PARKED_FRAMES: i32 = 2000;

pub(super) fn is_parked(enemy: &Enemy, world: &World) -> bool {
    enemy.located
        && enemy.last_seen - enemy.last_moved > 12
        && world.frame - enemy.last_seen < PARKED_FRAMES
}

struct Guard {
    position: Pixel,
    /// Pixels a step.
    stride: i32,
    flies: bool,
    /// From its centre to a zergling's.
    range: i32,
    /// Hit points a volley.
    damage: i32,
    cooldown: i32,
    /// The frames at which it can next fire, and next move.
    loaded_at: i32,
    free_at: i32,
    is_alarmed: bool,
}

/// A pack, and the way it would take.
pub(super) struct Gauntlet<'a> {
    pub way: &'a [Pixel],
    /// The pixels at the way's end that are not counted.
    pub short_by: i32,
    pub size: i32,
    /// Where the soldiers that we have lost track of are taken to stand, if on the way at all.
    pub ambush: Option<Pixel>,
}

impl Gauntlet<'_> {
    /// In hit points.
    pub fn damage(&self, world: &World) -> i32 {
        let mut guards: Vec<Guard> = (world.enemies.all().iter())
            .filter_map(|enemy| self.guard(enemy, world))
            .collect();
        if guards.is_empty() {
            return 0;
        }
        let stride =
            rules::speed(UnitType::Zerg_Zergling, &world.holdings.upgrades) * STEP_FRAMES / 256;
        let mut track: Vec<Pixel> = along(self.way, stride).collect();
        track.truncate(
            track
                .len()
                .saturating_sub((self.short_by / stride) as usize),
        );
        let column = (self.size * FILE / stride) as usize;
        let mut damage = 0;
        for step in 0..track.len() + column {
            let pack = &track[step.saturating_sub(column)..track.len().min(step + 1)];
            let now = step as i32 * STEP_FRAMES;
            damage += guards
                .iter_mut()
                .map(|guard| guard.step(pack, now, world))
                .sum::<i32>();
            if damage >= self.size * ZERGLING_HEALTH {
                break;
            }
        }
        damage
    }

    fn guard(&self, enemy: &Enemy, world: &World) -> Option<Guard> {
        let unit = &enemy.unit;
        let range = reach(enemy, Layer::Ground, world)?;
        let (age, is_rooted) = (world.frame - enemy.last_seen, is_rooted(unit));
        let is_near_way = distance_to(self.way, unit.position) < EARSHOT;
        let is_placed = enemy.located && (is_rooted || is_near_way)
            || age < LOST_TRACK
            || is_parked(enemy, world);
        let position = if is_placed {
            Some(unit.position).filter(|_| is_near_way)
        } else {
            self.ambush
        }?;
        let upgrades = world.upgrades_of(unit);
        let attack = rules::attack(unit.kind, Layer::Ground, upgrades)
            .filter(|_| !enemy.is_shown_empty())?;

        let zergling = UnitType::Zerg_Zergling;
        let hit = attack.volley_against(
            zergling.size(),
            rules::armor(zergling, &world.holdings.upgrades),
        ) / 256;
        let damage = match attack.weapon.outer_splash_radius() {
            // Half the swings at a running zergling come too late.
            0 if range <= 32 => hit / 2,
            0 => hit.min(ZERGLING_HEALTH),
            _ => hit.min(ZERGLING_HEALTH) * 3 / 2,
        };
        Some(Guard {
            position,
            stride: if is_rooted {
                0
            } else {
                rules::speed(unit.kind, upgrades) * STEP_FRAMES / 256
            },
            flies: unit.layer() == Layer::Air,
            range: range + (unit.kind.width() + unit.kind.height()) / 4 + HALF_WIDTH,
            damage,
            cooldown: attack.cooldown,
            loaded_at: 0,
            free_at: 0,
            is_alarmed: false,
        })
    }
}

impl Guard {
    /// The damage that it does in this step. `pack` runs from the tail to the head.
    fn step(&mut self, pack: &[Pixel], now: i32, world: &World) -> i32 {
        let Some(&head) = pack.last() else { return 0 };
        if !self.is_alarmed && head.distance(self.position) > ALARM.max(self.range) {
            return 0;
        }
        if !std::mem::replace(&mut self.is_alarmed, true)
            && !self.flies
            && !is_in_walking_reach(self.position, head, world)
        {
            self.stride = 0;
        }
        let ends = [pack[0], pack[pack.len() / 2], head];
        let nearest = ends
            .into_iter()
            .min_by_key(|at| at.distance(self.position))
            .unwrap_or(head);
        let distance = nearest.distance(self.position);
        if distance <= self.range && now >= self.loaded_at {
            (self.loaded_at, self.free_at) = (now + self.cooldown, now + SHOT_FRAMES);
            return self.damage;
        }
        if distance > self.range && now >= self.free_at {
            self.position = self.position.toward(nearest, self.stride);
        }
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Kind::{Protoss_Photon_Cannon, Terran_Vulture};
    use crate::world::scene::Scene;

    fn damage_from(kind: UnitType, pixels_off_the_way: i32) -> i32 {
        let mut scene = Scene::new();
        scene.enemy(kind, 1000, 1000 + pixels_off_the_way);
        let way = [Pixel::new(200, 1000), Pixel::new(1800, 1000)];
        let gauntlet = Gauntlet {
            way: &way,
            short_by: 0,
            size: 8,
            ambush: None,
        };
        gauntlet.damage(&scene.world())
    }

    #[test]
    fn cannon_fires_a_shot_every_22_frames_while_the_pack_is_in_range() {
        // Its circle and our column are 630 pixels, or 115 frames, and a shot waits for a whole step.
        assert!((5 * 20..=6 * 20).contains(&damage_from(Protoss_Photon_Cannon, 0)));
    }

    #[test]
    fn vulture_out_of_range_cuts_the_pack_off_and_a_cannon_does_not() {
        assert_eq!(damage_from(Protoss_Photon_Cannon, 300), 0);
        assert!(damage_from(Terran_Vulture, 300) >= 60);
    }
}
