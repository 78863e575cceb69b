//! What units can do, with upgrades applied.

use rsbwapi::{DamageType, UnitSizeType, UnitType, UpgradeType, WeaponType};

use super::Upgrades;
use crate::grid::{Pixel, PixelBox, Tile};

const BUNKER_SEATS: i32 = 4;
const BUNKER_RANGE_BONUS: i32 = 64;
/// How far reavers and carriers launch, in pixels.
const LAUNCH_RANGE: i32 = 256;
const REAVER_COOLDOWN: i32 = 60;
const INTERCEPTORS: i32 = 8;
const INTERCEPTOR_COOLDOWN: i32 = 37;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Ground,
    Air,
}

/// What one unit does to targets on one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attack {
    pub weapon: WeaponType,
    /// For each hit; armour is taken off each.
    pub damage: i32,
    pub hits: i32,
    pub cooldown: i32,
    pub min_range: i32,
    /// From the box of the unit's `shooter` to its target's.
    pub max_range: i32,
}

/// Bunkers and carriers are taken to be full.
pub fn attack(kind: UnitType, target: Layer, upgrades: &Upgrades) -> Option<Attack> {
    let with = |weapon: WeaponType, hits: i32| Attack {
        weapon,
        damage: weapon.damage_amount()
            + weapon.damage_bonus() * upgrades.level(weapon.upgrade_type()),
        hits: weapon.damage_factor() * hits.max(1),
        cooldown: weapon.damage_cooldown().max(1),
        min_range: weapon.min_range(),
        max_range: weapon.max_range() + range_bonus(weapon, upgrades),
    };
    let attack = match (kind, target) {
        (UnitType::Terran_Bunker, _) => {
            let marines = with(WeaponType::Gauss_Rifle, BUNKER_SEATS);
            Attack {
                max_range: marines.max_range + BUNKER_RANGE_BONUS,
                ..marines
            }
        }
        (UnitType::Protoss_Carrier, _) => Attack {
            cooldown: INTERCEPTOR_COOLDOWN,
            max_range: LAUNCH_RANGE,
            ..with(WeaponType::Pulse_Cannon, INTERCEPTORS)
        },
        (UnitType::Protoss_Reaver, Layer::Ground) => Attack {
            cooldown: REAVER_COOLDOWN,
            max_range: LAUNCH_RANGE,
            ..with(WeaponType::Scarab, 1)
        },
        (UnitType::Zerg_Zergling, Layer::Ground) if upgrades.has(UpgradeType::Adrenal_Glands) => {
            Attack {
                cooldown: 6,
                ..with(WeaponType::Claws, 1)
            }
        }
        (_, Layer::Ground) => with(kind.ground_weapon(), kind.max_ground_hits()),
        (_, Layer::Air) => with(kind.air_weapon(), kind.max_air_hits()),
    };
    (!matches!(attack.weapon, WeaponType::None | WeaponType::Unknown)).then_some(attack)
}

/// The unit whose box, at the same position, the range of this one's attack is measured from.
pub fn shooter(kind: UnitType) -> UnitType {
    match kind {
        UnitType::Terran_Bunker => UnitType::Terran_Marine,
        other => other,
    }
}

fn range_bonus(weapon: WeaponType, upgrades: &Upgrades) -> i32 {
    let (upgrade, bonus) = match weapon {
        WeaponType::Gauss_Rifle => (UpgradeType::U_238_Shells, 32),
        WeaponType::Needle_Spines => (UpgradeType::Grooved_Spines, 32),
        WeaponType::Phase_Disruptor => (UpgradeType::Singularity_Charge, 64),
        WeaponType::Hellfire_Missile_Pack => (UpgradeType::Charon_Boosters, 96),
        _ => return 0,
    };
    if upgrades.has(upgrade) { bonus } else { 0 }
}

impl Attack {
    /// Hit points that one volley takes from a target with no shields left, in 256ths.
    pub fn volley_against(&self, size: UnitSizeType, armor: i32) -> i32 {
        let share = match (self.weapon.damage_type(), size) {
            (DamageType::Concussive, UnitSizeType::Large) => 64,
            (DamageType::Concussive, UnitSizeType::Medium)
            | (DamageType::Explosive, UnitSizeType::Small) => 128,
            (DamageType::Explosive, UnitSizeType::Medium) => 192,
            _ => 256,
        };
        // A hit never does less than half a point.
        ((self.damage - armor) * share).max(128) * self.hits
    }
}

/// A spider mine wakes for anything inside a square that extends this many pixels from it.
pub(crate) const MINE_TRIGGER: i32 = 96;

/// Whether its one attack destroys it.
pub fn dies_attacking(kind: UnitType) -> bool {
    matches!(
        kind,
        UnitType::Zerg_Scourge
            | UnitType::Zerg_Infested_Terran
            | UnitType::Terran_Vulture_Spider_Mine
    )
}

/// From its box to its target's, in pixels; `None` if it is no detector.
pub fn detection_range(kind: UnitType, upgrades: &Upgrades) -> Option<i32> {
    let range = match kind {
        UnitType::Zerg_Overlord if upgrades.has(UpgradeType::Antennae) => 11 * 32,
        UnitType::Protoss_Observer if upgrades.has(UpgradeType::Sensor_Array) => 11 * 32,
        _ if kind.is_building() => 7 * 32,
        _ => kind.sight_range(),
    };
    kind.is_detector().then_some(range)
}

/// The most frames that a spell's unit lasts; `None` for every other unit.
pub fn lifetime(kind: UnitType) -> Option<i32> {
    match kind {
        UnitType::Spell_Scanner_Sweep => Some(262),
        UnitType::Spell_Disruption_Web => Some(360),
        UnitType::Spell_Dark_Swarm => Some(900),
        _ => None,
    }
}

pub fn armor(kind: UnitType, upgrades: &Upgrades) -> i32 {
    let plated = kind == UnitType::Zerg_Ultralisk && upgrades.has(UpgradeType::Chitinous_Plating);
    kind.armor() + upgrades.level(kind.armor_upgrade()) + 2 * i32::from(plated)
}

/// In 256ths of a pixel a frame.
pub fn speed(kind: UnitType, upgrades: &Upgrades) -> i32 {
    let base = (kind.top_speed() * 256.0) as i32;
    let upgrade = match kind {
        UnitType::Zerg_Zergling => UpgradeType::Metabolic_Boost,
        UnitType::Zerg_Hydralisk => UpgradeType::Muscular_Augments,
        UnitType::Zerg_Overlord => UpgradeType::Pneumatized_Carapace,
        UnitType::Zerg_Ultralisk => UpgradeType::Anabolic_Synthesis,
        UnitType::Terran_Vulture => UpgradeType::Ion_Thrusters,
        UnitType::Protoss_Zealot => UpgradeType::Leg_Enhancements,
        UnitType::Protoss_Shuttle => UpgradeType::Gravitic_Drive,
        UnitType::Protoss_Observer => UpgradeType::Gravitic_Boosters,
        UnitType::Protoss_Scout => UpgradeType::Gravitic_Thrusters,
        _ if kind.is_building() || !kind.can_move() => return 0,
        _ => return base,
    };
    // An upgrade adds half, and makes even an overlord this fast.
    if upgrades.has(upgrade) {
        (base * 3 / 2).max(853)
    } else {
        base
    }
}

/// A mobile unit that is built to fight, to cast spells, or to keep fighters alive.
pub fn is_soldier(kind: UnitType) -> bool {
    use UnitType as U;
    let unarmed = matches!(
        kind,
        U::Terran_Medic
            | U::Protoss_Reaver
            | U::Protoss_Carrier
            | U::Protoss_High_Templar
            | U::Terran_Science_Vessel
            | U::Protoss_Dark_Archon
            | U::Zerg_Defiler
            | U::Zerg_Queen
    );
    let is_ammunition = matches!(
        kind,
        U::Terran_Vulture_Spider_Mine | U::Protoss_Scarab | U::Protoss_Interceptor
    );
    let armed = [kind.ground_weapon(), kind.air_weapon()]
        .iter()
        .any(|weapon| !matches!(weapon, WeaponType::None | WeaponType::Unknown));
    (armed || unarmed) && !is_ammunition && !kind.is_building() && !kind.is_worker()
}

/// Nothing of ours catches it when it runs, so a chase only leads away from the fight, or onto mines.
pub fn is_elusive(kind: UnitType) -> bool {
    kind == UnitType::Terran_Vulture
        || (kind.is_flyer() && kind.top_speed() >= UnitType::Zerg_Mutalisk.top_speed())
}

/// Minerals plus gas for one unit, with what it morphed from.
pub fn value(kind: UnitType) -> i32 {
    let price = kind.mineral_price() + kind.gas_price();
    let (maker, _) = kind.what_builds();
    if kind.is_two_units_in_one_egg() {
        price / 2
    } else if matches!(
        kind,
        UnitType::Protoss_Archon | UnitType::Protoss_Dark_Archon
    ) {
        2 * value(maker)
    } else if kind.get_race() == rsbwapi::Race::Zerg
        && !matches!(maker, UnitType::Zerg_Larva | UnitType::None)
        && kind != UnitType::Zerg_Larva
    {
        price + value(maker)
    } else {
        price
    }
}

pub fn total_value<'a>(units: impl Iterator<Item = &'a super::Unit>) -> i32 {
    units.map(|unit| value(unit.kind)).sum()
}

pub fn bounds(kind: UnitType, position: Pixel) -> PixelBox {
    PixelBox {
        left: position.x - kind.dimension_left(),
        top: position.y - kind.dimension_up(),
        right: position.x + kind.dimension_right(),
        bottom: position.y + kind.dimension_down(),
    }
}

/// The position of a building whose top-left tile is `site`.
pub fn building_center(kind: UnitType, site: Tile) -> Pixel {
    site.corner()
        .offset(kind.tile_width() * 16, kind.tile_height() * 16)
}

/// The tiles under a building whose top-left tile is `site`.
pub fn footprint(kind: UnitType, site: Tile) -> impl Iterator<Item = Tile> {
    (0..kind.tile_height())
        .flat_map(move |y| (0..kind.tile_width()).map(move |x| site.offset(x, y)))
}

#[cfg(test)]
mod tests {
    use num_traits::FromPrimitive;

    use super::*;

    fn volley(attacker: UnitType, target: UnitType) -> i32 {
        let attack = attack(attacker, Layer::Ground, &Upgrades::NONE).unwrap();
        attack.volley_against(target.size(), target.armor()) / 256
    }

    #[test]
    fn armour_is_taken_off_each_of_a_zealots_two_hits() {
        assert_eq!(
            volley(UnitType::Protoss_Zealot, UnitType::Zerg_Zergling),
            16
        );
        assert_eq!(
            volley(UnitType::Protoss_Zealot, UnitType::Zerg_Sunken_Colony),
            12
        );
    }

    #[test]
    fn explosive_damage_is_halved_against_zerglings() {
        assert_eq!(
            volley(UnitType::Protoss_Dragoon, UnitType::Zerg_Zergling),
            10
        );
    }

    #[test]
    fn casters_are_soldiers_and_transports_are_not() {
        let casters = [
            UnitType::Terran_Science_Vessel,
            UnitType::Protoss_Dark_Archon,
            UnitType::Zerg_Defiler,
            UnitType::Zerg_Queen,
        ];
        assert!(casters.into_iter().all(is_soldier) && !is_soldier(UnitType::Terran_Dropship));
    }

    #[test]
    fn zergling_cannot_hit_air() {
        assert_eq!(
            attack(UnitType::Zerg_Zergling, Layer::Air, &Upgrades::NONE),
            None
        );
    }

    #[test]
    fn value_includes_what_a_unit_morphed_from() {
        assert_eq!(value(UnitType::Zerg_Zergling), 25);
        assert_eq!(value(UnitType::Zerg_Sunken_Colony), 175);
        assert_eq!(value(UnitType::Zerg_Lurker), 250);
        assert_eq!(value(UnitType::Protoss_Archon), 400);
        assert_eq!(value(UnitType::Protoss_Dark_Archon), 450);
    }

    #[test]
    fn every_unit_type_has_rules() {
        for kind in (0..UnitType::MAX as i32).filter_map(UnitType::from_i32) {
            let upgrades = &Upgrades::NONE;
            assert!(value(kind) >= 0 && speed(kind, upgrades) >= 0 && armor(kind, upgrades) >= 0);
            for layer in [Layer::Ground, Layer::Air] {
                assert!(attack(kind, layer, upgrades).is_none_or(|attack| attack.cooldown > 0));
            }
        }
    }
}
