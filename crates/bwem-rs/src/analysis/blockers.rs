//! Finds the neutrals that close a passage.
//!
//! Neutrals that touch are judged together, as a cluster, so walls of any thickness are found and
//! stacks and overlaps need no rule of their own. Walk round a cluster, and round any lake or
//! other neutral met on the way: if the sea splits that walk into two parts that each open onto
//! some room, the cluster blocks. Room counts what lies past other clusters, or two walls close
//! behind each other would each seem to guard a dead end.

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
        count: 0,
    };
    let mut taken = grid.layer(false);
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
        shores.separates(&cells(cluster), min_room, &mut taken)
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
    count: u32,
}

impl Shores<'_> {
    /// Whether the cluster on these cells lies between two shores with room behind them.
    fn separates(&mut self, cells: &[usize], min_room: usize, taken: &mut [bool]) -> bool {
        let (grid, surface) = (self.grid, self.surface);
        let border = cells
            .iter()
            .flat_map(|&cell| grid.sides(cell))
            .filter(|&cell| surface[cell].is_free());
        let mut doors: Vec<_> = border.map(|cell| (self.shore_at(cell), cell)).collect();
        doors.sort_unstable();
        doors.dedup_by_key(|&mut (shore, _)| shore);
        if doors.len() < 2 {
            return false;
        }
        set_all(taken, cells, true);
        let mut roomy = doors
            .iter()
            .filter(|&&(_, cell)| self.has_room(cell, min_room, taken));
        let separates = roomy.nth(1).is_some();
        set_all(taken, cells, false);
        separates
    }

    fn shore_at(&mut self, seed: usize) -> u32 {
        if self.labels[seed] == 0 {
            let (grid, surface) = (self.grid, self.surface);
            self.count += 1;
            grid.flood(seed, |cell| {
                let around = || grid.sides(cell).into_iter().chain(grid.corners(cell));
                let wanted = self.labels[cell] == 0
                    && surface[cell].is_free()
                    && around().any(|near| surface[near].is_obstacle());
                if wanted {
                    self.labels[cell] = self.count;
                }
                wanted
            });
        }
        self.labels[seed]
    }

    /// Whether that many free cells can be reached without passing one that is `taken`.
    fn has_room(&self, seed: usize, min_room: usize, taken: &mut [bool]) -> bool {
        let mut room = 0;
        let reached = self.grid.flood(seed, |cell| {
            let wanted = room < min_room && self.surface[cell].is_ground() && !taken[cell];
            taken[cell] |= wanted;
            room += usize::from(wanted && self.surface[cell].is_free());
            wanted
        });
        set_all(taken, &reached, false);
        room >= min_room
    }
}

fn set_all(layer: &mut [bool], cells: &[usize], value: bool) {
    for &cell in cells {
        layer[cell] = value;
    }
}
