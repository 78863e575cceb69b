//! What the numbers of unit types, weapons and orders mean.

use std::collections::BTreeMap;
use std::fmt::Debug;

use num_traits::FromPrimitive;
use rsbwapi::{Order, UnitType, WeaponType};
use serde::Serialize;

use crate::lab::review::words::type_name;

#[derive(Serialize)]
pub struct Glossary {
    kinds: BTreeMap<i32, Kind>,
    weapons: BTreeMap<i32, String>,
    orders: BTreeMap<i32, String>,
}

#[derive(Serialize)]
struct Kind {
    name: String,
    /// Pixels from its centre: left, up, right and down.
    size: [i32; 4],
    max_health: i32,
    class: &'static str,
}

impl Glossary {
    pub fn new() -> Self {
        let kinds = (0..UnitType::MAX as i32).filter_map(UnitType::from_i32);
        Self {
            kinds: kinds.map(|kind| (kind as i32, Kind::new(kind))).collect(),
            weapons: names::<WeaponType>(),
            orders: names::<Order>(),
        }
    }
}

fn names<T: FromPrimitive + Debug>() -> BTreeMap<i32, String> {
    let named = |number| Some((number, type_name(T::from_i32(number)?)));
    (0..256).filter_map(named).collect()
}

impl Kind {
    fn new(kind: UnitType) -> Self {
        Self {
            name: type_name(kind),
            size: [
                kind.dimension_left(),
                kind.dimension_up(),
                kind.dimension_right(),
                kind.dimension_down(),
            ],
            max_health: kind.max_hit_points() + kind.max_shields(),
            class: match kind {
                UnitType::Resource_Vespene_Geyser => "geyser",
                UnitType::Zerg_Larva | UnitType::Zerg_Egg => "young",
                _ if kind.is_mineral_field() => "mineral",
                _ if kind.is_building() => "building",
                _ if kind.is_worker() => "worker",
                _ if kind.is_flyer() => "flyer",
                _ => "fighter",
            },
        }
    }
}
