//! The map file: a picture with one character for each build tile.

use std::path::Path;

use bwapi_wrapper::prelude::{TilePosition, UnitType};
use serde::Deserialize;
use toml::Spanned;

use super::{MAX_STARTS, MAX_TILES, Map, Neutral, building_centre};
use crate::input::{InputError, Source};

const MIN_TILES: usize = 16;
const MAX_RESOURCES: usize = 400;
const MINERALS_IN_A_FIELD: i32 = 1500;
const GAS_IN_A_GEYSER: i32 = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapFile {
    version: Option<Spanned<u32>>,
    name: String,
    terrain: Spanned<String>,
}

#[derive(Clone, Copy)]
struct Ground {
    walkable: bool,
    buildable: bool,
    height: u8,
}

fn ground(symbol: char) -> Option<Ground> {
    let (walkable, buildable, height) = match symbol {
        '#' => (false, false, 0),
        '.' => (true, true, 0),
        ',' | '/' => (true, false, 0),
        '+' => (true, true, 2),
        '^' => (true, false, 2),
        _ => return None,
    };
    Some(Ground {
        walkable,
        buildable,
        height,
    })
}

fn object(symbol: char) -> Option<(UnitType, &'static str)> {
    match symbol {
        'M' => Some((UnitType::Resource_Mineral_Field, "mineral field")),
        'G' => Some((UnitType::Resource_Vespene_Geyser, "geyser")),
        'S' => Some((UnitType::Special_Start_Location, "start location")),
        _ => None,
    }
}

struct Row {
    line: usize,
    symbols: Vec<char>,
}

pub(super) fn parse(source: Source) -> Result<Map, InputError> {
    let file: MapFile = source.parse()?;
    source.check_version(file.version.as_ref())?;
    let rows = rows(source, &file.terrain)?;
    let tiles: Vec<Ground> = (0..rows.len())
        .flat_map(|y| (0..rows[0].symbols.len()).map(move |x| (x, y)))
        .map(|(x, y)| ground_at(&rows, x, y))
        .collect();
    let (width, height) = (rows[0].symbols.len(), rows.len());
    let mut checksum = flate2::Crc::new();
    for row in &rows {
        checksum.update(String::from_iter(&row.symbols).as_bytes());
    }
    let mut map = Map {
        name: file.name.into_bytes(),
        file_name: Path::new(source.file)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        hash: format!("{:040x}", checksum.sum()),
        width: width as i32,
        height: height as i32,
        walkable: (0..width * height * 16)
            .map(|cell| tiles[cell / (width * 16) * width + cell % (width * 4) / 4].walkable)
            .collect(),
        buildable: tiles.iter().map(|tile| tile.buildable).collect(),
        ground_height: tiles.iter().map(|tile| tile.height).collect(),
        starts: Vec::new(),
        neutrals: Vec::new(),
    };
    place_objects(source, rows, &mut map)?;
    if !(1..=MAX_STARTS).contains(&map.starts.len()) {
        let cause = format!(
            "the map has {} start locations (`S`); it must have 1 to {MAX_STARTS}",
            map.starts.len()
        );
        return Err(source.error(&file.terrain, cause));
    }
    if map.neutrals.len() > MAX_RESOURCES {
        let cause = format!(
            "the map has {} mineral fields and geysers; the limit is {MAX_RESOURCES}",
            map.neutrals.len()
        );
        return Err(source.error(&file.terrain, cause));
    }
    Ok(map)
}

fn rows(source: Source, terrain: &Spanned<String>) -> Result<Vec<Row>, InputError> {
    // Counted back from the closing quotes, because TOML drops a line end after the opening ones.
    let first_line = source
        .line_at(terrain.span().end)
        .saturating_sub(terrain.get_ref().matches('\n').count());
    let rows: Vec<Row> = (first_line..)
        .zip(terrain.get_ref().lines())
        .map(|(line, text)| Row {
            line,
            symbols: text.trim().to_ascii_uppercase().chars().collect(),
        })
        .filter(|row| !row.symbols.is_empty())
        .collect();
    let (width, height) = (rows.first().map_or(0, |row| row.symbols.len()), rows.len());
    if ![width, height]
        .iter()
        .all(|side| (MIN_TILES..=MAX_TILES as usize).contains(side))
    {
        let cause = format!(
            "the map is {width} by {height} tiles; a side must be {MIN_TILES} to {MAX_TILES}"
        );
        return Err(source.error(terrain, cause));
    }
    for row in &rows {
        let error = |cause: String| InputError::new(source.file, Some(row.line), cause);
        if row.symbols.len() != width {
            return Err(error(format!(
                "this row has {} tiles, and the first has {width}",
                row.symbols.len()
            )));
        }
        if let Some(x) = row
            .symbols
            .iter()
            .position(|&symbol| ground(symbol).is_none() && object(symbol).is_none())
        {
            return Err(error(format!(
                "tile {} is {:?}, which is none of # . , / + ^ M G S",
                x + 1,
                row.symbols[x]
            )));
        }
    }
    Ok(rows)
}

/// Rock beside high ground is its cliff, and as high, so that it hides the plateau's edge.
fn ground_at(rows: &[Row], x: usize, y: usize) -> Ground {
    let mut tile = ground_under(&rows[y].symbols, x);
    if !tile.walkable {
        let around = rows[y.saturating_sub(1)..]
            .iter()
            .take(3)
            .flat_map(|row| row.symbols[x.saturating_sub(1)..].iter().take(3));
        tile.height = around
            .filter_map(|&symbol| Some(ground(symbol)?.height))
            .max()
            .unwrap_or(0);
    }
    tile
}

/// An object stands on buildable ground as high as the nearest open ground in its row.
fn ground_under(row: &[char], x: usize) -> Ground {
    ground(row[x]).unwrap_or_else(|| {
        let nearest = (1..row.len())
            .flat_map(|step| [x.wrapping_sub(step), x + step])
            .find_map(|x| ground(*row.get(x)?).filter(|ground| ground.walkable));
        Ground {
            walkable: true,
            buildable: true,
            height: nearest.map_or(0, |ground| ground.height),
        }
    })
}

fn place_objects(source: Source, mut rows: Vec<Row>, map: &mut Map) -> Result<(), InputError> {
    for y in 0..rows.len() {
        for x in 0..map.width as usize {
            let symbol = rows[y].symbols[x];
            let Some((kind, name)) = object(symbol) else {
                continue;
            };
            let (width, height) = (kind.tile_width() as usize, kind.tile_height() as usize);
            let line = rows[y].line;
            for part in 0..width * height {
                match rows
                    .get_mut(y + part / width)
                    .and_then(|row| row.symbols.get_mut(x + part % width))
                {
                    Some(tile) if *tile == symbol => *tile = '.',
                    _ => {
                        let cause = format!(
                            "the {name} at tile {} must be a block of {width} by {height} `{symbol}`",
                            x + 1
                        );
                        return Err(InputError::new(source.file, Some(line), cause));
                    }
                }
            }
            let tile = TilePosition::new(x as i32, y as i32);
            if kind.is_resource_container() {
                let resources = if kind.is_mineral_field() {
                    MINERALS_IN_A_FIELD
                } else {
                    GAS_IN_A_GEYSER
                };
                map.neutrals.push(Neutral {
                    kind,
                    position: building_centre(kind, tile),
                    resources,
                });
            } else {
                map.starts.push(tile);
            }
        }
    }
    Ok(())
}
