//! Frame-0 snapshots: BWAPI's shared memory, zlib-compressed.
//!
//! Fields are read from the bytes at their offsets, since a damaged file may hold values that are
//! not valid for the structure's booleans and enums.

use std::io::Read;
use std::mem::offset_of;

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType};
use bwapi_wrapper::{BWAPI_GameData as GameData, BWAPI_UnitData as UnitData};
use flate2::read::ZlibDecoder;
use num_traits::FromPrimitive;

use super::{MAX_STARTS, MAX_TILES, Map, Neutral};

const INFLATED_BYTES: usize = size_of::<GameData>();
const MAX_INITIAL_UNITS: i32 = 1700;

pub(super) fn read(compressed: &[u8]) -> Result<Map, String> {
    let data = inflate(compressed)?;
    let width = int(&data, offset_of!(GameData, mapWidth));
    let height = int(&data, offset_of!(GameData, mapHeight));
    if ![width, height]
        .iter()
        .all(|side| (1..=MAX_TILES).contains(side))
    {
        return Err(format!(
            "the map is {width} by {height} tiles; a side must be 1 to {MAX_TILES}"
        ));
    }
    let (columns, rows) = (width as usize, height as usize);
    let lossy = |offset, size| String::from_utf8_lossy(text(&data, offset, size)).into_owned();
    let map = Map {
        name: text(&data, offset_of!(GameData, mapName), 32).to_vec(),
        file_name: lossy(offset_of!(GameData, mapFileName), 260),
        hash: lossy(offset_of!(GameData, mapHash), 40),
        width,
        height,
        walkable: by_rows(columns * 4, rows * 4, |x, y| {
            data[offset_of!(GameData, isWalkable) + x * 1024 + y] != 0
        }),
        buildable: by_rows(columns, rows, |x, y| {
            data[offset_of!(GameData, isBuildable) + x * 256 + y] != 0
        }),
        ground_height: by_rows(columns, rows, |x, y| {
            int(
                &data,
                offset_of!(GameData, getGroundHeight) + (x * 256 + y) * 4,
            )
            .clamp(0, 5) as u8
        }),
        starts: starts(&data)?,
        neutrals: neutrals(&data)?,
    };
    let depot_fits = |start: &TilePosition| {
        map.tile_index(*start).is_some()
            && map.tile_index(*start + TilePosition::new(3, 2)).is_some()
    };
    let on_map = |unit: &Neutral| {
        (0..width * 32).contains(&unit.position.x) && (0..height * 32).contains(&unit.position.y)
    };
    if !map.starts.iter().all(depot_fits) || !map.neutrals.iter().all(on_map) {
        return Err("a start location or a neutral unit is off the map".into());
    }
    Ok(map)
}

fn inflate(compressed: &[u8]) -> Result<Vec<u8>, String> {
    let mut data = Vec::with_capacity(INFLATED_BYTES + 1);
    ZlibDecoder::new(compressed)
        .take(INFLATED_BYTES as u64 + 1)
        .read_to_end(&mut data)
        .map_err(|cause| {
            format!("not a map file (.toml) or a zlib-compressed frame-0 snapshot: {cause}")
        })?;
    if data.len() != INFLATED_BYTES {
        let size = if data.len() > INFLATED_BYTES {
            "more".into()
        } else {
            data.len().to_string()
        };
        return Err(format!(
            "a BWAPI 4.4.0 snapshot inflates to {INFLATED_BYTES} bytes, and this one to {size}"
        ));
    }
    Ok(data)
}

fn starts(data: &[u8]) -> Result<Vec<TilePosition>, String> {
    let count = int(data, offset_of!(GameData, startLocationCount));
    if !(1..=MAX_STARTS as i32).contains(&count) {
        return Err(format!(
            "the map has {count} start locations; it must have 1 to {MAX_STARTS}"
        ));
    }
    Ok((0..count as usize)
        .map(|index| offset_of!(GameData, startLocations) + index * 8)
        .map(|offset| TilePosition::new(int(data, offset), int(data, offset + 4)))
        .collect())
}

fn neutrals(data: &[u8]) -> Result<Vec<Neutral>, String> {
    let count = int(data, offset_of!(GameData, initialUnitCount));
    if !(0..=MAX_INITIAL_UNITS).contains(&count) {
        return Err(format!(
            "the map has {count} units; the limit is {MAX_INITIAL_UNITS}"
        ));
    }
    let neutral = int(data, offset_of!(GameData, neutral));
    Ok(data[offset_of!(GameData, units)..]
        .chunks_exact(size_of::<UnitData>())
        .take(count as usize)
        .filter(|unit| {
            unit[offset_of!(UnitData, exists)] != 0
                && int(unit, offset_of!(UnitData, player)) == neutral
        })
        .filter_map(|unit| {
            Some(Neutral {
                kind: UnitType::from_i32(int(unit, offset_of!(UnitData, type_)))
                    .filter(|&kind| (kind as i32) < UnitType::None as i32)?,
                position: Position::new(
                    int(unit, offset_of!(UnitData, positionX)),
                    int(unit, offset_of!(UnitData, positionY)),
                ),
                resources: int(unit, offset_of!(UnitData, resources)).max(0),
            })
        })
        .collect())
}

fn by_rows<T>(width: usize, height: usize, cell: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..width * height)
        .map(|index| cell(index % width, index / width))
        .collect()
}

fn int(data: &[u8], offset: usize) -> i32 {
    i32::from_le_bytes(std::array::from_fn(|byte| data[offset + byte]))
}

fn text(data: &[u8], offset: usize, size: usize) -> &[u8] {
    data[offset..offset + size]
        .split(|&byte| byte == 0)
        .next()
        .unwrap_or_default()
}
