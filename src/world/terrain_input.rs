//! The map as the terrain analysis wants it, and positions to and from that crate's types.

use bwem_rs::{Neutral, NeutralId, NeutralKind, Position, Terrain, TilePosition, WalkPosition};
use rsbwapi::UnitType;

use super::{Layer, MapData, Unit, UnitId};
use crate::grid::{BitGrid, Pixel, Tile, Walk};

impl From<&MapData> for Terrain {
    fn from(map: &MapData) -> Self {
        Self {
            width: map.width() as u32,
            height: map.height() as u32,
            walkable: unpack(&map.walkable),
            buildable: unpack(&map.buildable),
            ground_height: map.ground_height.cells().to_vec(),
            starts: map.starts.iter().map(|&start| start.into()).collect(),
            neutrals: map.neutrals.iter().filter_map(obstacle).collect(),
        }
    }
}

fn unpack<const SIZE: i32>(bits: &BitGrid<SIZE>) -> Vec<bool> {
    let mut cells = vec![false; (bits.width() * bits.height()) as usize];
    for at in bits.ones() {
        cells[(at.y * bits.width() + at.x) as usize] = true;
    }
    cells
}

/// Critters wander off, and spells and power-ups are walked over, so they are left out.
fn obstacle(unit: &Unit) -> Option<Neutral> {
    let kind = match unit.kind {
        kind if kind.is_mineral_field() => NeutralKind::Mineral,
        UnitType::Resource_Vespene_Geyser => NeutralKind::Geyser,
        UnitType::Zerg_Egg | UnitType::Zerg_Lurker_Egg => NeutralKind::Building,
        kind if kind.is_building() && unit.layer() == Layer::Ground => NeutralKind::Building,
        _ => return None,
    };
    // Eggs are not placed on the tile grid, and the nearest tile alone would leave gaps in a wall.
    let (first, last) = if unit.kind.is_building() {
        let last = unit
            .tile()
            .offset(unit.kind.tile_width() - 1, unit.kind.tile_height() - 1);
        (unit.tile(), last)
    } else {
        let (kind, at) = (unit.kind, unit.position);
        (
            at.offset(-kind.dimension_left(), -kind.dimension_up())
                .tile(),
            at.offset(kind.dimension_right(), kind.dimension_down())
                .tile(),
        )
    };
    Some(Neutral {
        id: unit.id.into(),
        kind,
        tile: first.into(),
        width: (last.x - first.x + 1) as u32,
        height: (last.y - first.y + 1) as u32,
        resources: unit.resources.max(0) as u32,
    })
}

impl From<UnitId> for NeutralId {
    fn from(id: UnitId) -> Self {
        Self(id.0.into())
    }
}

impl From<NeutralId> for UnitId {
    fn from(id: NeutralId) -> Self {
        Self(id.0 as u16)
    }
}

macro_rules! same_scale {
    ($ours:ty, $theirs:ty) => {
        impl From<$ours> for $theirs {
            fn from(at: $ours) -> Self {
                Self::new(at.x, at.y)
            }
        }

        impl From<$theirs> for $ours {
            fn from(at: $theirs) -> Self {
                Self::new(at.x, at.y)
            }
        }
    };
}
same_scale!(Pixel, Position);
same_scale!(Walk, WalkPosition);
same_scale!(Tile, TilePosition);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Side;

    fn neutrals(kind: UnitType, at: Pixel) -> Vec<Neutral> {
        let mut map = MapData::open_field(16, 16);
        map.neutrals
            .push(Unit::new(UnitId(7), kind, Side::Neutral, at));
        Terrain::from(&map).neutrals
    }

    #[test]
    fn critters_and_spells_are_not_obstacles() {
        for kind in [UnitType::Critter_Bengalaas, UnitType::Spell_Disruption_Web] {
            assert_eq!(neutrals(kind, Pixel::new(200, 200)), []);
        }
    }

    #[test]
    fn egg_off_the_grid_covers_every_tile_it_touches() {
        let egg = neutrals(UnitType::Zerg_Egg, Pixel::new(64, 80))[0];
        assert_eq!(
            (egg.tile, egg.width, egg.height),
            (TilePosition::new(1, 2), 2, 1)
        );
    }
}
