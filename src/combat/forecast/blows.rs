//! What a shot does, to its target and to those beside it.

use rsbwapi::{DamageType, ExplosionType, UnitType, WeaponType};

use super::MELEE_RANGE;
use super::fighter::{Fighter, State, radius};
use crate::grid::Pixel;
use crate::world::rules::{self, Attack};

/// The game adds up to two frames to each cooldown, and a unit loses a little more in turning to its target.
const DITHER_FRAMES: i32 = 1;
/// A glave bounces this many pixels, twice, with a third of its force each time.
const BOUNCE_PIXELS: i32 = 96;
const BOUNCES: [i32; 2] = [85, 28];
/// A lurker's spines are twice this many pixels wide.
const SPINE_PIXELS: i32 = 16;
/// Of every 256 shots up a cliff, this many hit.
pub(super) const UPHILL_HITS: i32 = 137;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Splash {
    None,
    /// Full, half and quarter damage within so many pixels.
    Rings([u8; 3]),
    /// The same, on the shooter's side too.
    Blast([u8; 3]),
    Line,
    Bounce,
    /// No damage: a dark swarm comes down on the target.
    Swarm,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Weapon {
    /// For each hit, in 256ths of a point.
    pub damage: i32,
    pub cooldown: i32,
    pub min_range: i32,
    pub max_range: i32,
    pub hits: u8,
    /// In quarters, what gets through to a small, a medium and a large target.
    pub quarters: [u8; 3],
    pub splash: Splash,
    pub is_spell: bool,
    pub is_suicidal: bool,
}

impl Weapon {
    pub fn new(kind: UnitType, attack: &Attack) -> Self {
        let weapon = attack.weapon;
        let rings = [
            weapon.inner_splash_radius(),
            weapon.median_splash_radius(),
            weapon.outer_splash_radius(),
        ]
        .map(|pixels| pixels as u8);
        // The tables give a firebat three hits, of which a small target takes two.
        let hits = match kind {
            UnitType::Terran_Firebat => 2,
            _ => attack.hits,
        };
        let max_range = match kind {
            UnitType::Terran_Vulture_Spider_Mine => rules::MINE_TRIGGER - radius(kind),
            // A bunker's range is its marines', who stand at its centre.
            _ => attack.max_range - (radius(kind) - radius(rules::shooter(kind))),
        };
        Self {
            damage: 256 * attack.damage,
            cooldown: attack.cooldown + DITHER_FRAMES,
            min_range: attack.min_range,
            max_range,
            hits: hits as u8,
            quarters: match weapon.damage_type() {
                DamageType::Concussive => [4, 2, 1],
                DamageType::Explosive => [2, 3, 4],
                _ => [4; 3],
            },
            splash: match weapon {
                WeaponType::Glave_Wurm => Splash::Bounce,
                WeaponType::Subterranean_Spines => Splash::Line,
                _ if rings[2] == 0 => Splash::None,
                _ if weapon.explosion_type() == ExplosionType::Radial_Splash => {
                    Splash::Blast(rings)
                }
                _ => Splash::Rings(rings),
            },
            is_spell: false,
            is_suicidal: rules::dies_attacking(kind),
        }
    }

    pub fn is_melee(&self) -> bool {
        self.max_range <= MELEE_RANGE
    }

    /// On a small target, in 256ths of a point a frame.
    pub fn rate(&self) -> i32 {
        self.damage * i32::from(self.hits * self.quarters[0]) / 4 / self.cooldown
    }

    /// `force` is in 256ths. Returns the health that the victim loses.
    #[inline]
    pub fn hit(&self, victim: &mut Fighter, force: i32) -> i32 {
        let before = victim.hit_points.max(0) + victim.shields;
        let armor = victim.armor * i32::from(!self.is_spell);
        for _ in 0..self.hits {
            let mut damage = (self.damage * force) >> 8;
            // Shields take every damage type in full.
            if victim.shields > 0 {
                damage = (damage - victim.shield_armor).max(128);
                let absorbed = damage.min(victim.shields);
                (victim.shields, damage) = (victim.shields - absorbed, damage - absorbed);
            }
            if damage > 0 {
                let quarters = i32::from(self.quarters[usize::from(victim.size)]);
                victim.hit_points -= ((damage - armor) * quarters / 4).max(128);
            }
        }
        before - victim.hit_points.max(0) - victim.shields
    }

    /// Hits the bystanders of a shot from `from` at `target`. Returns the health that they lose.
    pub fn spill(&self, from: Pixel, target: &Fighter, spared: usize, side: &mut [Fighter]) -> i32 {
        let (at, mut bounces) = (target.position, BOUNCES.into_iter());
        let mut force_on = |other: &Fighter| match self.splash {
            Splash::Rings(rings) | Splash::Blast(rings) => {
                // Those that run are in single file here, but abreast in the game.
                let gap =
                    (other.position.distance(at) << u8::from(other.is_running)) - other.radius;
                let ring = rings.iter().position(|&it| gap <= i32::from(it))?;
                Some(256 >> ring)
            }
            Splash::Line => {
                let reach = from.distance(other.position);
                let is_on_line = || {
                    from.toward(at, reach).distance(other.position) <= SPINE_PIXELS + other.radius
                };
                (reach <= self.max_range + 2 * other.radius && is_on_line()).then_some(256)
            }
            Splash::Bounce if other.position.distance(at) <= BOUNCE_PIXELS => bounces.next(),
            _ => None,
        };
        let mut total = 0;
        for (index, other) in side.iter_mut().enumerate() {
            let is_exposed = (other.layer == target.layer || self.splash == Splash::Bounce)
                && !matches!(other.state, State::Dead | State::Away(_));
            if index != spared
                && is_exposed
                && let Some(force) = force_on(other)
            {
                total += self.hit(other, force);
            }
        }
        total
    }
}
