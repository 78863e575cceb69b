//! One weapon's reach, as plain data.

use rsbwapi::{UnitType, WeaponType};

use crate::grid::{Pixel, PixelBox, RoundedBox, SpanMap, Walk};
use crate::world::{Layer, UnitId, rules};

/// Damage is counted in 256ths of a hit point a frame.
pub const DAMAGE_SCALE: i32 = 256;

/// What a stamp is painted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Ground,
    Air,
    Detection,
}

impl Field {
    /// The unit of ours whose size and armour the field is worked out for.
    pub const fn reference(self) -> UnitType {
        match self {
            Self::Ground => UnitType::Zerg_Zergling,
            Self::Air => UnitType::Zerg_Mutalisk,
            Self::Detection => UnitType::Zerg_Lurker,
        }
    }
}

impl From<Layer> for Field {
    fn from(layer: Layer) -> Self {
        match layer {
            Layer::Ground => Self::Ground,
            Layer::Air => Self::Air,
        }
    }
}

/// An area and the damage done in it. A layer is the sum of its stamps.
///
/// A weapon with splash has two: a wide one for the splash, and one for the rest of a direct hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// `None` for a storm, or for the spines of an unseen lurker.
    pub unit: Option<UnitId>,
    /// `WeaponType::None` for detection.
    pub weapon: WeaponType,
    pub field: Field,
    /// The box that ranges run from. A mobile unit's covers every position in its walk cell.
    pub bounds: PixelBox,
    pub min_range: i32,
    /// With all margins.
    pub max_range: i32,
    /// In 256ths of a hit point a frame; 1 for detection.
    pub damage: i32,
    /// False if the source is out of sight.
    pub seen: bool,
}

impl Stamp {
    /// Its shape moves by as many cells.
    pub fn moved(mut self, cells: Walk) -> Self {
        let shift = cells.corner();
        self.bounds.left += shift.x;
        self.bounds.right += shift.x;
        self.bounds.top += shift.y;
        self.bounds.bottom += shift.y;
        self
    }

    /// Where the reference unit's position can be while its box touches the attacker's.
    pub fn core(&self) -> PixelBox {
        let ours = rules::bounds(self.field.reference(), Pixel::default());
        PixelBox {
            left: self.bounds.left - ours.right - 1,
            top: self.bounds.top - ours.bottom - 1,
            right: self.bounds.right - ours.left + 1,
            bottom: self.bounds.bottom - ours.top + 1,
        }
    }

    /// The cells with a pixel on which the field's reference unit would be in range.
    pub fn shape(&self) -> SpanMap {
        let core = self.core();
        let within = |radius| RoundedBox { core, radius };
        let mut shape = SpanMap::default();
        shape.add(within(self.max_range));
        if self.min_range > 0 {
            shape.carve(within(self.min_range - 1));
        }
        shape
    }
}
