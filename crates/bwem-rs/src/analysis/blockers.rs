//! Finds the neutrals that close a passage.
//!
//! Neutrals that touch are judged together, as a cluster, so walls of any thickness are found and
//! stacks and overlaps need no rule of their own. Walk round a cluster, and round any lake or
//! other neutral met on the way: if the sea splits that walk into two parts that each open onto
//! some room, the cluster blocks.

use super::surface::Surface;
use crate::grid::Grid;
use crate::position::Footprint;
use crate::{Neutral, NeutralKind, Terrain, TilePosition};

/// In cells. A smaller pocket behind resources is just the back of a mineral line.
const MIN_ROOM_BEHIND_RESOURCES: usize = 400;
const MIN_ROOM_BEHIND_BUILDINGS: usize = 10;

#[derive(Default)]
struct Cluster {
    tiles: Vec<TilePosition>,
    members: Vec<Neutral>,
}

/// Marks the cells under neutrals, and returns the neutrals that block.
pub(super) fn mark(
    grid: Grid,
    terrain: &Terrain,
    neutrals: &[Neutral],
    surface: &mut [Surface],
) -> Vec<Neutral> {
    let mut clusters = clusters(terrain, neutrals);
    let cells = |cluster: &Cluster| -> Vec<usize> {
        cluster
            .tiles
            .iter()
            .flat_map(|&tile| grid.tile_rows(tile))
            .flatten()
            .collect()
    };
    for cell in clusters.iter().flat_map(cells) {
        surface[cell].cover();
    }
    let mut shores = Shores {
        grid,
        surface,
        labels: grid.layer(0),
        rooms: Vec::new(),
        seen: grid.layer(false),
    };
    clusters.retain(|cluster| {
        let has_building = cluster
            .members
            .iter()
            .any(|member| member.kind == NeutralKind::Building);
        let min_room = if has_building {
            MIN_ROOM_BEHIND_BUILDINGS
        } else {
            MIN_ROOM_BEHIND_RESOURCES
        };
        shores.separates(&cells(cluster), min_room)
    });
    for cell in clusters.iter().flat_map(cells) {
        surface[cell].block();
    }
    let mut blockers: Vec<_> = clusters
        .into_iter()
        .flat_map(|cluster| cluster.members)
        .collect();
    blockers.sort_unstable_by_key(|blocker| blocker.id);
    blockers
}

fn clusters(terrain: &Terrain, neutrals: &[Neutral]) -> Vec<Cluster> {
    let tiles_of = |footprint: Footprint| footprint.tiles_within(terrain.size());
    let mut covered = vec![false; terrain.buildable.len()];
    for tile in neutrals
        .iter()
        .flat_map(|neutral| tiles_of(neutral.footprint()))
    {
        covered[terrain.tile_index(tile)] = true;
    }
    let mut owners = vec![0; covered.len()];
    let mut clusters: Vec<Cluster> = Vec::new();
    for neutral in neutrals {
        let seed = TilePosition::new(neutral.tile.x.max(0), neutral.tile.y.max(0));
        let mut pending = vec![seed];
        let mut tiles = Vec::new();
        while let Some(tile) = pending.pop() {
            if std::mem::take(&mut covered[terrain.tile_index(tile)]) {
                owners[terrain.tile_index(tile)] = clusters.len();
                tiles.push(tile);
                pending.extend(tiles_of(Footprint::tile(tile).grown(1)));
            }
        }
        if !tiles.is_empty() {
            clusters.push(Cluster {
                tiles,
                members: Vec::new(),
            });
        }
        clusters[owners[terrain.tile_index(seed)]]
            .members
            .push(*neutral);
    }
    clusters
}

/// A shore is a connected set of free cells that each touch a lake or a neutral. They are traced
/// when first met, and shared by all the clusters along them.
struct Shores<'a> {
    grid: Grid,
    surface: &'a [Surface],
    /// Each cell's shore, counted from 1.
    labels: Vec<u32>,
    /// How many free cells each shore opens onto, counted no further than matters.
    rooms: Vec<usize>,
    seen: Vec<bool>,
}

impl Shores<'_> {
    fn separates(&mut self, cells: &[usize], min_room: usize) -> bool {
        let (grid, surface) = (self.grid, self.surface);
        let border = cells
            .iter()
            .flat_map(|&cell| grid.sides(cell))
            .filter(|&cell| surface[cell].is_free());
        let mut first = None;
        for cell in border {
            let shore = self.shore_at(cell);
            if self.rooms[shore] >= min_room && *first.get_or_insert(shore) != shore {
                return true;
            }
        }
        false
    }

    fn shore_at(&mut self, seed: usize) -> usize {
        if self.labels[seed] == 0 {
            let (grid, surface) = (self.grid, self.surface);
            let label = self.rooms.len() as u32 + 1;
            let shore = grid.flood(seed, |cell| {
                let around = || grid.sides(cell).into_iter().chain(grid.corners(cell));
                let wanted = self.labels[cell] == 0
                    && surface[cell].is_free()
                    && around().any(|near| surface[near].is_obstacle());
                if wanted {
                    self.labels[cell] = label;
                }
                wanted
            });
            let room = self.room_at(seed).max(shore.len());
            self.rooms.push(room);
        }
        self.labels[seed] as usize - 1
    }

    fn room_at(&mut self, seed: usize) -> usize {
        let mut count = 0;
        let room = self.grid.flood(seed, |cell| {
            let wanted = count < MIN_ROOM_BEHIND_RESOURCES
                && self.surface[cell].is_free()
                && !self.seen[cell];
            self.seen[cell] |= wanted;
            count += usize::from(wanted);
            wanted
        });
        for cell in room {
            self.seen[cell] = false;
        }
        count
    }
}
