//! An rsbwapi bot that draws the analysis over the game, and keeps it up to date as blockers fall.

use bwem_rs::{Map, Neutral, NeutralId, NeutralKind, Terrain, TilePosition};
use rsbwapi::{AiModule, Color, Game, Unit, UnitType};

/// Call this on the first frame: later, only the neutrals in sight are listed.
fn read_terrain(game: &Game) -> Terrain {
    let (width, height) = (game.map_width(), game.map_height());
    let rows =
        |scale: i32| (0..height * scale).flat_map(move |y| (0..width * scale).map(move |x| (x, y)));
    let starts = game.get_start_locations().into_iter();
    Terrain {
        width: width as u32,
        height: height as u32,
        walkable: rows(4).map(|cell| game.is_walkable(cell)).collect(),
        buildable: rows(1).map(|tile| game.is_buildable(tile)).collect(),
        ground_height: rows(1)
            .map(|tile| game.get_ground_height(tile) as u8)
            .collect(),
        starts: starts
            .map(|tile| TilePosition::new(tile.x, tile.y))
            .collect(),
        neutrals: game
            .get_all_units()
            .iter()
            .filter_map(read_neutral)
            .collect(),
    }
}

fn read_neutral(unit: &Unit) -> Option<Neutral> {
    if !unit.get_player().is_neutral() {
        return None;
    }
    let unit_type = unit.get_type();
    let kind = match unit_type {
        UnitType::Resource_Vespene_Geyser => NeutralKind::Geyser,
        UnitType::Zerg_Egg | UnitType::Zerg_Lurker_Egg => NeutralKind::Building,
        _ if unit_type.is_mineral_field() => NeutralKind::Mineral,
        _ if unit_type.is_building() => NeutralKind::Building,
        _ => return None,
    };
    // Every tile that it touches, because eggs are not placed on the tile grid.
    let (left, top) = (
        unit.get_left().div_euclid(32),
        unit.get_top().div_euclid(32),
    );
    Some(Neutral {
        id: NeutralId(unit.get_id() as u32),
        kind,
        tile: TilePosition::new(left, top),
        width: (unit.get_right() / 32 - left + 1) as u32,
        height: (unit.get_bottom() / 32 - top + 1) as u32,
        resources: unit.get_resources() as u32,
    })
}

#[derive(Default)]
struct Overlay {
    map: Option<Map>,
}

impl AiModule for Overlay {
    fn on_start(&mut self, game: &Game) {
        let analysis = Map::new(&read_terrain(game));
        self.map = analysis.inspect_err(|error| eprintln!("{error}")).ok();
    }

    fn on_unit_destroy(&mut self, _: &Game, unit: Unit) {
        let id = NeutralId(unit.get_id() as u32);
        if let Some(map) = self.map.as_mut().filter(|map| map.neutral(id).is_some()) {
            *map = map.without_neutral(id);
        }
    }

    fn on_frame(&mut self, game: &Game) {
        let Some(map) = &self.map else { return };
        for chokepoint in map.chokepoints() {
            let [from, to] = chokepoint.ends().map(bwem_rs::WalkPosition::center);
            let color = if chokepoint.is_blocked() {
                Color::Red
            } else {
                Color::Yellow
            };
            game.draw_line_map((from.x, from.y), (to.x, to.y), color);
        }
        for base in map.bases() {
            let center = base.center();
            let color = if base.is_island() {
                Color::Blue
            } else {
                Color::White
            };
            game.draw_circle_map((center.x, center.y), 64, color, false);
        }
    }
}

fn main() {
    rsbwapi::start(|_| Overlay::default());
}
