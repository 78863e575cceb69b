//! The stamps of each posture: the game's weapons turned into areas.

use rsbwapi::{UnitType, WeaponType};

use super::posture::Posture;
use super::{DAMAGE_SCALE, Field, Stamp};
use crate::config::ThreatConfig;
use crate::grid::{Pixel, PixelBox, RoundedBox, approx_length};
use crate::world::rules::{self, Attack};
use crate::world::{Layer, Upgrades, World};

/// No stamp does more, so that 16,000 of them on one cell still fit an `i32`.
const MAX_DAMAGE: i32 = 512 * DAMAGE_SCALE;
/// The blast of a unit that dies attacking is spread over a second.
const SUICIDE_FRAMES: i32 = 24;
/// A storm strikes at this interval, whatever the armour. A nuke is painted as if it did too.
const STORM_FRAMES: i32 = 8;
/// A lurker's spines run this much further than its range, counted from its centre.
const SPINE_OVERSHOOT: i32 = 20;
/// Interceptors turn back once their target is this far beyond the range at which they launch.
const INTERCEPTOR_PURSUIT: i32 = 64;
/// The next spines from an unseen lurker are expected within this distance of the last.
const SPINE_SCATTER: i32 = 48;

/// The stamps of a source that is in walk cell (0, 0), at full strength.
pub fn stamps(posture: Posture, world: &World, config: &ThreatConfig) -> Vec<Stamp> {
    let ours = &world.holdings.upgrades;
    let mut stamps = match posture {
        Posture::Hazard { weapon, at } => hazard(weapon, at, ours),
        Posture::Unit {
            kind,
            player,
            stimmed,
            fixed_at,
        } => {
            let upgrades = world.enemies.upgrades(player);
            let speed = rules::speed(kind, upgrades) * if stimmed { 3 } else { 2 } / 2;
            let armed = Armed {
                kind,
                upgrades,
                stimmed,
                center: fixed_at.map_or(WHOLE_CELL, point),
                closing: match fixed_at {
                    Some(_) => 0,
                    None => (speed * config.closing_frames + 255) / 256,
                },
            };
            let weapons = [Layer::Ground, Layer::Air].map(|layer| armed.weapon(layer, ours));
            let weapons = weapons.into_iter().flatten();
            weapons.chain(armed.detection()).collect()
        }
    };
    for stamp in &mut stamps {
        stamp.max_range += config.margin_pixels;
        stamp.damage = stamp.damage.clamp(1, MAX_DAMAGE);
    }
    stamps
}

const WHOLE_CELL: PixelBox = PixelBox {
    left: 0,
    top: 0,
    right: 7,
    bottom: 7,
};

fn point(at: Pixel) -> PixelBox {
    RoundedBox::circle(at, 0).core
}

fn stamp(weapon: WeaponType, field: Field, bounds: PixelBox, range: i32, damage: i32) -> Stamp {
    Stamp {
        unit: None,
        weapon,
        field,
        bounds,
        min_range: 0,
        max_range: range,
        damage,
        seen: true,
    }
}

fn damage_per_frame(attack: &Attack, field: Field, ours: &Upgrades) -> i32 {
    let target = field.reference();
    attack.volley_against(target.size(), rules::armor(target, ours)) / attack.cooldown
}

fn hazard(weapon: WeaponType, at: Pixel, ours: &Upgrades) -> Vec<Stamp> {
    let radius = weapon.outer_splash_radius();
    if weapon != WeaponType::Subterranean_Spines {
        let damage = weapon.damage_amount() * DAMAGE_SCALE / STORM_FRAMES;
        let blast = |field| stamp(weapon, field, point(at), radius, damage);
        return vec![blast(Field::Ground), blast(Field::Air)];
    }
    let spines =
        rules::attack(UnitType::Zerg_Lurker, Layer::Ground, &Upgrades::NONE).map(|attack| {
            let damage = damage_per_frame(&attack, Field::Ground, ours);
            stamp(
                weapon,
                Field::Ground,
                point(at),
                radius + SPINE_SCATTER,
                damage,
            )
        });
    spines.into_iter().collect()
}

/// An enemy unit that is able to use its weapons.
struct Armed<'a> {
    kind: UnitType,
    upgrades: &'a Upgrades,
    stimmed: bool,
    /// Where its position may be.
    center: PixelBox,
    /// How many pixels it can close by.
    closing: i32,
}

impl Armed<'_> {
    fn bounds(&self, kind: UnitType) -> PixelBox {
        PixelBox {
            left: self.center.left - kind.dimension_left(),
            top: self.center.top - kind.dimension_up(),
            right: self.center.right + kind.dimension_right(),
            bottom: self.center.bottom + kind.dimension_down(),
        }
    }

    fn detection(&self) -> Option<Stamp> {
        let range = rules::detection_range(self.kind, self.upgrades)? + self.closing;
        Some(stamp(
            WeaponType::None,
            Field::Detection,
            self.bounds(self.kind),
            range,
            1,
        ))
    }

    fn weapon(&self, layer: Layer, ours: &Upgrades) -> Vec<Stamp> {
        let Some(mut attack) = rules::attack(self.kind, layer, self.upgrades) else {
            return Vec::new();
        };
        if self.stimmed {
            attack.cooldown = (attack.cooldown / 2).max(5);
        }
        if rules::dies_attacking(self.kind) {
            attack.cooldown = SUICIDE_FRAMES;
        }
        let field = Field::from(layer);
        let damage = damage_per_frame(&attack, field, ours);
        let mut direct = stamp(
            attack.weapon,
            field,
            self.bounds(rules::shooter(self.kind)),
            attack.max_range,
            damage,
        );
        // What can move can also step back.
        if self.center != WHOLE_CELL {
            direct.min_range = attack.min_range;
        }
        let mut splash = attack.weapon.outer_splash_radius();
        match self.kind {
            // The whole line does full damage.
            UnitType::Zerg_Lurker => {
                direct.bounds = self.center;
                direct.max_range += SPINE_OVERSHOOT + std::mem::take(&mut splash);
            }
            UnitType::Terran_Vulture_Spider_Mine => {
                (direct.bounds, direct.max_range) = (self.center.grown(rules::MINE_TRIGGER), 0);
            }
            UnitType::Protoss_Carrier => direct.max_range += INTERCEPTOR_PURSUIT,
            // Their damage is counted with their owner's, but it may be out of sight.
            UnitType::Protoss_Interceptor | UnitType::Protoss_Scarab => {
                (direct.damage, splash) = (1, 0);
            }
            _ => {}
        }
        direct.max_range += self.closing;
        if splash > 0 {
            with_splash(direct, splash)
        } else {
            vec![direct]
        }
    }
}

/// Adds the band where a shot at a neighbour splashes, at the half damage of the middle ring.
fn with_splash(mut direct: Stamp, radius: i32) -> Vec<Stamp> {
    // The shot lands on the neighbour's centre, which is beyond the edge that was in range.
    let neighbour = direct.field.reference();
    let to_center = approx_length(
        neighbour.dimension_left().max(neighbour.dimension_right()) + 1,
        neighbour.dimension_up().max(neighbour.dimension_down()) + 1,
    );
    let reach = direct.max_range + to_center + radius;
    // Inside the minimum range it is our far edge that is nearest to the blast.
    let inward = radius + approx_length(neighbour.width(), neighbour.height())
        - (neighbour.dimension_up().min(neighbour.dimension_right()) + 1);
    let splash = Stamp {
        min_range: (direct.min_range - inward).max(0),
        // By the game's rule two legs of a trip can be shorter than the straight line.
        max_range: reach + reach / 32,
        damage: direct.damage / 2,
        ..direct
    };
    direct.damage -= splash.damage;
    vec![direct, splash]
}
