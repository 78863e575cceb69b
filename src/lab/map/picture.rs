//! Draws an analysed map, with a legend beneath it.

use bwem_rs::{Map, Neutral, NeutralId, NeutralKind, Position, Terrain, WalkPosition};

use super::canvas::{Canvas, Color, TEXT_HEIGHT, text_width};

/// Picture pixels to a walk cell, and to a tile.
const CELL: i32 = 2;
const TILE: i32 = 4 * CELL;
const LEGEND_COLUMN: i32 = 128;
const LEGEND_ROW: i32 = 20;

const BLACK: Color = [0, 0, 0];
const WHITE: Color = [255, 255, 255];
const SEA: Color = [16, 18, 28];
const LAKE: Color = [52, 56, 72];
const NO_AREA: Color = [96, 96, 96];
const CHOKEPOINT: Color = [255, 226, 64];
const BLOCKED: Color = [255, 48, 48];
const BLOCKER: Color = [255, 110, 235];
const MINERAL: Color = [110, 225, 255];
const GEYSER: Color = [70, 240, 110];
const BUILDING: Color = [190, 170, 140];
const START: Color = [255, 150, 40];
const BASE: Color = WHITE;
const ISLAND: Color = [165, 165, 255];
/// Muted, so that every mark stands out against them.
const AREAS: [Color; 7] = [
    [78, 112, 80],
    [82, 100, 138],
    [134, 104, 72],
    [116, 86, 124],
    [66, 118, 122],
    [132, 84, 88],
    [118, 120, 70],
];

const LEGEND: [(&str, Color); 13] = [
    ("AREA", AREAS[0]),
    ("NO AREA", NO_AREA),
    ("SEA", SEA),
    ("LAKE", LAKE),
    ("CHOKEPOINT", CHOKEPOINT),
    ("BLOCKED", BLOCKED),
    ("BLOCKER", BLOCKER),
    ("START", START),
    ("BASE", BASE),
    ("ISLAND BASE", ISLAND),
    ("MINERALS", MINERAL),
    ("GEYSER", GEYSER),
    ("BUILDING", BUILDING),
];

pub fn draw(terrain: &Terrain, map: &Map) -> Canvas {
    let width = (terrain.width as i32 * TILE).max(LEGEND_COLUMN);
    let height = terrain.height as i32 * TILE;
    let columns = width / LEGEND_COLUMN;
    let rows = (LEGEND.len() as i32 + columns - 1) / columns;
    let mut canvas = Canvas::new(width, height + rows * LEGEND_ROW, BLACK);
    draw_ground(&mut canvas, terrain, map);
    draw_gathering(&mut canvas, map);
    draw_neutrals(&mut canvas, map);
    draw_chokepoints(&mut canvas, map);
    draw_labels(&mut canvas, map);
    for (place, (name, color)) in (0..).zip(LEGEND) {
        let x = place % columns * LEGEND_COLUMN + LEGEND_ROW / 2;
        let y = height + place / columns * LEGEND_ROW + LEGEND_ROW / 2;
        canvas.fill_around((x, y), (TEXT_HEIGHT + 2, TEXT_HEIGHT + 2), NO_AREA);
        canvas.fill_around((x, y), (TEXT_HEIGHT, TEXT_HEIGHT), color);
        canvas.text((x + TEXT_HEIGHT + text_width(name) / 2, y), name, WHITE);
    }
    canvas
}

fn point(at: Position) -> (i32, i32) {
    (at.x * TILE / 32, at.y * TILE / 32)
}

fn middle(neutral: &Neutral) -> (i32, i32) {
    (
        neutral.tile.x * TILE + neutral.width as i32 * TILE / 2,
        neutral.tile.y * TILE + neutral.height as i32 * TILE / 2,
    )
}

/// A colour for each area, unlike its neighbours' wherever the palette allows.
fn area_colors(map: &Map) -> Vec<Color> {
    let mut colors: Vec<Color> = Vec::new();
    for (index, area) in map.areas().iter().enumerate() {
        let neighbors = area
            .chokepoints()
            .iter()
            .filter_map(|&id| map[id].across_from(area.id()));
        let taken: Vec<_> = neighbors
            .filter_map(|other| colors.get(other.index()))
            .collect();
        let mut choices = AREAS.iter().cycle().skip(index).take(AREAS.len());
        let free = choices.find(|color| !taken.contains(color));
        colors.push(*free.unwrap_or(&AREAS[0]));
    }
    colors
}

/// Higher ground is lighter.
fn draw_ground(canvas: &mut Canvas, terrain: &Terrain, map: &Map) {
    let colors = area_colors(map);
    let (width, height) = (terrain.width as i32, terrain.height as i32);
    for (x, y) in (0..height * 4).flat_map(|y| (0..width * 4).map(move |x| (x, y))) {
        let at = WalkPosition::new(x, y);
        let level = terrain.ground_height[(y / 4 * width + x / 4) as usize] / 2;
        let color = match map.area_at(at) {
            Some(area) => colors[area.index()].map(|channel| channel - 20 + 20 * level.min(2)),
            None if map.is_sea(at) => SEA,
            None if map.is_lake(at) => LAKE,
            None => NO_AREA,
        };
        canvas.fill((x * CELL, y * CELL), (CELL, CELL), color);
    }
}

/// A thread from each base to each of its resources.
fn draw_gathering(canvas: &mut Canvas, map: &Map) {
    for base in map.bases() {
        let resources = base.minerals().iter().chain(base.geysers());
        for resource in resources.filter_map(|&id| map.neutral(id)) {
            canvas.line(point(base.center()), middle(resource), [170, 170, 170]);
        }
    }
}

fn draw_neutrals(canvas: &mut Canvas, map: &Map) {
    let in_walls = map
        .chokepoints()
        .iter()
        .flat_map(bwem_rs::Chokepoint::blocking_neutrals);
    let on_bases = map
        .bases()
        .iter()
        .flat_map(bwem_rs::Base::blocking_neutrals);
    let blockers: std::collections::BTreeSet<&NeutralId> = in_walls.chain(on_bases).collect();
    // Resources go on top, since buildings are sometimes placed over them.
    let mut neutrals = map.neutrals().to_vec();
    neutrals.sort_by_key(|neutral| neutral.kind != NeutralKind::Building);
    for neutral in &neutrals {
        let color = match neutral.kind {
            NeutralKind::Mineral => MINERAL,
            NeutralKind::Geyser => GEYSER,
            _ => BUILDING,
        };
        let (width, height) = (neutral.width as i32 * TILE, neutral.height as i32 * TILE);
        if blockers.contains(&neutral.id) {
            canvas.fill_around(middle(neutral), (width, height), BLOCKER);
            canvas.fill_around(middle(neutral), (width - 6, height - 6), color);
        } else {
            canvas.fill_around(middle(neutral), (width, height), BLACK);
            canvas.fill_around(middle(neutral), (width - 2, height - 2), color);
        }
    }
}

fn draw_chokepoints(canvas: &mut Canvas, map: &Map) {
    for chokepoint in map.chokepoints() {
        let color = if chokepoint.is_blocked() {
            BLOCKED
        } else {
            CHOKEPOINT
        };
        for cell in chokepoint.cells() {
            canvas.fill_around(point(cell.center()), (CELL, CELL), color);
        }
        let center = point(chokepoint.center().center());
        canvas.fill_around(center, (TILE, TILE), BLACK);
        canvas.fill_around(center, (TILE - 2, TILE - 2), color);
    }
}

/// Areas are marked A0, A1…, and bases B0, B1…, as the text report numbers them.
fn draw_labels(canvas: &mut Canvas, map: &Map) {
    for area in map.areas() {
        let (x, mut y) = point(area.top().center());
        for &base in area.bases() {
            let (base_x, base_y) = point(map[base].center());
            if (x - base_x).abs() < 4 * TILE && (y - base_y).abs() < 5 * TILE / 2 {
                y = base_y + 5 * TILE / 2;
            }
        }
        let label = format!("A{}", area.id().index());
        canvas.text((x + 1, y + 1), &label, BLACK);
        canvas.text((x, y), &label, WHITE);
    }
    for base in map.bases() {
        let (rim, inside) = match (base.is_start(), base.is_island()) {
            (true, true) => (ISLAND, START),
            (true, false) => (BLACK, START),
            (false, true) => (BLACK, ISLAND),
            (false, false) => (BLACK, BASE),
        };
        let center = point(base.center());
        canvas.fill_around(center, (4 * TILE, 3 * TILE), rim);
        canvas.fill_around(center, (4 * TILE - 4, 3 * TILE - 4), inside);
        canvas.text(center, &format!("B{}", base.id().index()), BLACK);
    }
}
