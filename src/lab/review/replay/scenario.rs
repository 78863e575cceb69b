//! The map inside a replay, in StarCraft's CHK format: chunks of a tag, a size and contents.

use num_traits::FromPrimitive;
use rsbwapi::UnitType;

use super::{u16_at, u32_at};
use crate::grid::Pixel;

const UNIT_BYTES: usize = 36;
const MAX_UNITS: usize = 8192;

#[derive(Debug, Default)]
pub struct Scenario {
    pub resources: Vec<(UnitType, Pixel)>,
    /// With the slot that owns each.
    pub starts: Vec<(u8, Pixel)>,
}

impl Scenario {
    /// Protected maps hold broken chunks on purpose, so this takes what it can and never fails.
    pub fn parse(mut bytes: &[u8]) -> Self {
        let mut scenario = Self::default();
        while let Some(head) = bytes.split_off(..8)
            && let Some(contents) = bytes.split_off(..u32_at(head, 4) as usize)
        {
            if head.starts_with(b"UNIT") {
                for unit in contents.chunks_exact(UNIT_BYTES) {
                    scenario.place(unit);
                }
            }
        }
        scenario
    }

    fn place(&mut self, unit: &[u8]) {
        let at = Pixel::new(u16_at(unit, 4).into(), u16_at(unit, 6).into());
        match UnitType::from_u16(u16_at(unit, 8)) {
            _ if self.starts.len() + self.resources.len() >= MAX_UNITS => {}
            Some(UnitType::Special_Start_Location) => self.starts.push((unit[16], at)),
            Some(
                kind @ (UnitType::Resource_Mineral_Field
                | UnitType::Resource_Mineral_Field_Type_2
                | UnitType::Resource_Mineral_Field_Type_3
                | UnitType::Resource_Vespene_Geyser),
            ) => self.resources.push((kind, at)),
            _ => {}
        }
    }
}
