//! Fog of war and detection.

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType};

use super::{Team, Unit, UnitId, World};
use crate::geometry::rings;
use crate::map::{MAX_TILES, Map};

/// The game adds to what a player sees as units move, and takes away only this often.
pub(super) const FOG_PERIOD: i32 = 100;
const MAX_SIGHT_TILES: i32 = 11;
const BUILDING_DETECTION_RANGE: i32 = 7 * 32;

/// A tile near a viewer, and the two tiles nearer still through which it can be seen.
struct Ray {
    offset: TilePosition,
    /// The least sight range, in tiles, that takes it in.
    range: i32,
    through: [usize; 2],
}

/// One team's view. The grids have BWAPI's layout: see [`column_major`].
pub(crate) struct Sight {
    pub visible: Vec<bool>,
    pub explored: Vec<bool>,
    /// The longest look taken from each tile since the fog last fell, on foot and from the air.
    looked: Vec<[u8; 2]>,
    rays: Vec<Ray>,
}

pub(crate) fn column_major(tile: TilePosition) -> usize {
    (tile.x * MAX_TILES + tile.y) as usize
}

impl Sight {
    pub fn new(map: &Map) -> Self {
        let tiles = (map.width * MAX_TILES) as usize;
        // A unit sees a disc whose radius is one tile more than its sight range.
        let range = |(x, y): (i32, i32)| {
            (0..=MAX_SIGHT_TILES).find(|range| x * x + y * y <= (range + 1) * (range + 2))
        };
        let mut offsets: Vec<(i32, i32)> = rings(MAX_SIGHT_TILES + 1)
            .filter(|&offset| range(offset).is_some())
            .collect();
        offsets.sort_by_key(|(x, y)| x * x + y * y);
        let index = |offset| {
            offsets
                .iter()
                .position(|&known| known == offset)
                .unwrap_or(0)
        };
        let rays = offsets.iter().map(|&(x, y)| {
            let diagonal = (x - x.signum(), y - y.signum());
            let straight = match x.abs().cmp(&y.abs()) {
                std::cmp::Ordering::Greater => (diagonal.0, y),
                std::cmp::Ordering::Less => (x, diagonal.1),
                std::cmp::Ordering::Equal => diagonal,
            };
            Ray {
                offset: TilePosition::new(x, y),
                range: range((x, y)).unwrap_or(0),
                through: [index(diagonal), index(straight)],
            }
        });
        Self {
            visible: vec![false; tiles],
            explored: vec![false; tiles],
            looked: vec![[0; 2]; tiles],
            rays: rays.collect(),
        }
    }

    fn fog(&mut self) {
        self.visible.fill(false);
        self.looked.fill([0; 2]);
    }

    /// Higher ground and doodads are seen, and hide what is behind them.
    pub fn look(&mut self, map: &Map, from: Position, range_tiles: i32, from_air: bool) {
        let centre = from.to_tile_position();
        let Some(index) = map.tile_index(centre) else {
            return;
        };
        let looked = &mut self.looked[column_major(centre)][usize::from(from_air)];
        if i32::from(*looked) > range_tiles {
            return;
        }
        *looked = range_tiles as u8 + 1;
        let eye = map.ground_height[index] & !1;
        let mut open = [false; ((2 * MAX_SIGHT_TILES + 3).pow(2)) as usize];
        open[0] = true;
        for (number, ray) in self
            .rays
            .iter()
            .take_while(|ray| ray.range <= range_tiles)
            .enumerate()
        {
            let tile = centre + ray.offset;
            if (open[ray.through[0]] || open[ray.through[1]])
                && let Some(index) = map.tile_index(tile)
            {
                self.visible[column_major(tile)] = true;
                self.explored[column_major(tile)] = true;
                let height = map.ground_height[index];
                open[number] |= from_air || (height <= eye && height & 1 == 0);
            }
        }
    }
}

impl World {
    pub(super) fn look_around(&mut self, id: UnitId) {
        let unit = &self.units[id];
        if let Some(sight) = self.sight.get_mut(unit.team as usize) {
            let unfinished = unit.building && unit.working_kind() == UnitType::None;
            let range = if unfinished {
                4
            } else {
                self.players[unit.owner].sight(unit.kind) / 32
            };
            sight.look(&self.map, unit.position, range, unit.flying);
        }
    }

    pub(super) fn renew_fog(&mut self) {
        self.sight.iter_mut().for_each(Sight::fog);
        for index in 0..self.live.len() {
            self.look_around(self.live[index]);
        }
    }

    pub fn sees_tile(&self, team: Team, tile: TilePosition) -> bool {
        self.map.tile_index(tile).is_some()
            && self
                .sight
                .get(team as usize)
                .is_some_and(|sight| sight.visible[column_major(tile)])
    }

    /// A cloaked unit shows as a ripple. A burrowed one shows only while it attacks.
    pub fn sees(&self, team: Team, unit: &Unit) -> bool {
        unit.alive
            && (unit.team == team
                || unit.inside.is_none()
                    && unit.bounds().tiles().any(|tile| self.sees_tile(team, tile))
                    && (!unit.burrowed || unit.cooldown > 0 || self.has_detector_near(team, unit)))
    }

    /// Whether `team` sees the unit well enough to attack it.
    pub fn detects(&self, team: Team, unit: &Unit) -> bool {
        self.sees(team, unit)
            && (unit.team == team || !unit.needs_detection() || self.has_detector_near(team, unit))
    }

    fn has_detector_near(&self, team: Team, hidden: &Unit) -> bool {
        self.near(team, hidden.bounds().grown(MAX_SIGHT_TILES * 32))
            .any(|(id, bounds)| {
                let unit = &self.units[id];
                let range = || {
                    if unit.building {
                        BUILDING_DETECTION_RANGE
                    } else {
                        self.players[unit.owner].sight(unit.kind)
                    }
                };
                unit.kind.is_detector()
                    && unit.is_completed()
                    && bounds.gap(hidden.bounds()) <= range()
            })
    }
}
