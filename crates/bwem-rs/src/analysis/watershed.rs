//! Grows areas down from the peaks of altitude, as if the sea were draining away.
//!
//! A cell that surfaces alone starts a basin; one beside a basin joins it. Where two basins meet
//! they either merge, or stay apart and the cell becomes part of a chokepoint.

use std::cmp::Reverse;

use super::surface::Surface;
use crate::grid::Grid;
use crate::position::Footprint;
use crate::{Area, AreaId, TilePosition};

/// Isolated ground with fewer cells gets no area.
const MIN_AREA_CELLS: u32 = 64;
/// A basin with fewer cells, or a lower peak in pixels, merges with any that it meets.
const MIN_SEPARATE_CELLS: u32 = 80;
const MIN_SEPARATE_PEAK: u16 = 80;
/// Basins merge if they meet at this share of either's peak: the ground has hardly narrowed.
const MERGE_PERCENT: u32 = 90;
/// No chokepoint is drawn within this many tiles of the middle of a start location.
const START_CLEARANCE: i32 = 3;

/// The label of a cell outside every area; the others hold an area's id.
pub(super) const NO_AREA: u16 = u16::MAX;

pub(super) struct Partition {
    pub areas: Vec<Area>,
    pub labels: Vec<u16>,
    pub contacts: Vec<Contact>,
}

/// A cell where two areas meet. It lies in one, and shares a side with the other.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub areas: [AreaId; 2],
    pub cell: usize,
}

#[derive(Clone, Copy, Default)]
struct Basin {
    /// The basin that absorbed it, or itself.
    parent: u32,
    cells: u32,
    peak: u16,
    top: u32,
}

struct Flood<'a> {
    grid: Grid,
    altitude: &'a [u16],
    starts: &'a [TilePosition],
    /// Each cell's basin when it surfaced. Basin 0 is the water.
    owners: Vec<u32>,
    basins: Vec<Basin>,
    /// A cell, and a neighbouring basin that its own did not merge with.
    meetings: Vec<(usize, u32)>,
}

pub(super) fn partition(
    grid: Grid,
    surface: &[Surface],
    altitude: &[u16],
    starts: &[TilePosition],
) -> Partition {
    let mut flood = Flood {
        grid,
        altitude,
        starts,
        owners: grid.layer(0),
        basins: vec![Basin::default()],
        meetings: Vec::new(),
    };
    for cell in highest_first(surface, altitude) {
        flood.surface(cell as usize);
    }
    flood.finish()
}

/// The open ground, by counting sort.
fn highest_first(surface: &[Surface], altitude: &[u16]) -> Vec<u32> {
    let open = || {
        (0..)
            .zip(surface.iter().zip(altitude))
            .filter(|(_, (surface, _))| surface.is_open())
    };
    let highest = altitude.iter().copied().max().unwrap_or(0);
    let mut slots = vec![0_u32; usize::from(highest) + 1];
    for (_, (_, &level)) in open() {
        slots[usize::from(level)] += 1;
    }
    let mut total = 0;
    for slot in slots.iter_mut().rev() {
        total += std::mem::replace(slot, total);
    }
    let mut order = vec![0; total as usize];
    for (cell, (_, &level)) in open() {
        let slot = &mut slots[usize::from(level)];
        order[*slot as usize] = cell;
        *slot += 1;
    }
    order
}

impl Flood<'_> {
    fn surface(&mut self, cell: usize) {
        let around = self.grid.sides(cell).map(|side| self.owners[side]);
        let any = around.into_iter().fold(0, u32::max);
        let owner = if any == 0 {
            let parent = self.basins.len() as u32;
            self.basins.push(Basin {
                parent,
                cells: 0,
                peak: self.altitude[cell],
                top: cell as u32,
            });
            parent
        } else if any - 1
            == around
                .into_iter()
                .fold(u32::MAX, |least, owner| least.min(owner.wrapping_sub(1)))
        {
            // All neighbours that have surfaced agree. Wrapping ranks water last without a branch.

            self.root(any)
        } else {
            self.meet(cell, around)
        };
        self.owners[cell] = owner;
        self.basins[owner as usize].cells += 1;
    }

    /// Settles a cell that may lie between basins, and returns the one it joins.
    fn meet(&mut self, cell: usize, around: [u32; 4]) -> u32 {
        let mut roots = around.map(|owner| self.root(owner));
        let any = roots.into_iter().fold(0, u32::max);
        if roots.iter().all(|&root| root == any || root == 0) {
            return any;
        }
        // Taking turns at who gets the cell keeps a frontier from drifting to one side.
        roots.sort_unstable_by_key(|&root| Reverse(root));
        let count = roots.iter().filter(|&&root| root != 0).count();
        let roots = &mut roots[..count];
        if self.meetings.len() % 2 == 1 {
            roots.reverse();
        }
        let mut owner = roots[0];
        for pair in roots.windows(2).filter(|pair| pair[0] != pair[1]) {
            if self.should_merge(cell, owner, pair[1]) {
                owner = self.merge(owner, pair[1]);
            } else {
                self.meetings.push((cell, pair[1]));
            }
        }
        owner
    }

    fn root(&mut self, mut basin: u32) -> u32 {
        loop {
            let parent = self.basins[basin as usize].parent;
            if parent == basin {
                return basin;
            }
            self.basins[basin as usize].parent = self.basins[parent as usize].parent;
            basin = parent;
        }
    }

    fn by_size(&self, a: u32, b: u32) -> [usize; 2] {
        let (a, b) = (a as usize, b as usize);
        if self.basins[a].cells < self.basins[b].cells {
            [a, b]
        } else {
            [b, a]
        }
    }

    fn should_merge(&self, cell: usize, a: u32, b: u32) -> bool {
        let [smaller, larger] = self.by_size(a, b).map(|basin| self.basins[basin]);
        let lower_peak = u32::from(smaller.peak.min(larger.peak));
        smaller.cells < MIN_SEPARATE_CELLS
            || smaller.peak < MIN_SEPARATE_PEAK
            || 100 * u32::from(self.altitude[cell]) >= MERGE_PERCENT * lower_peak
            || self.is_near_start(cell)
    }

    fn is_near_start(&self, cell: usize) -> bool {
        let tile = self.grid.position(cell).to_tile();
        self.starts.iter().any(|&start| {
            let middle = Footprint::depot(start).center().to_walk().to_tile();
            (tile.x - middle.x).pow(2) + (tile.y - middle.y).pow(2) <= START_CLEARANCE.pow(2)
        })
    }

    fn merge(&mut self, a: u32, b: u32) -> u32 {
        let [smaller, larger] = self.by_size(a, b);
        let absorbed = self.basins[smaller];
        self.basins[smaller].parent = larger as u32;
        let merged = &mut self.basins[larger];
        merged.cells += absorbed.cells;
        if absorbed.peak > merged.peak {
            (merged.peak, merged.top) = (absorbed.peak, absorbed.top);
        }
        merged.parent
    }

    fn finish(mut self) -> Partition {
        let mut areas = Vec::new();
        let mut label_of = vec![NO_AREA; self.basins.len()];
        for (index, basin) in self.basins.iter().enumerate() {
            if basin.parent as usize == index && basin.cells >= MIN_AREA_CELLS {
                label_of[index] = areas.len() as u16;
                areas.push(Area {
                    id: AreaId(label_of[index]),
                    top: self.grid.position(basin.top as usize),
                    cell_count: basin.cells,
                    elevation: 0,
                    chokepoints: Vec::new(),
                    bases: Vec::new(),
                });
            }
        }
        for basin in 0..label_of.len() {
            label_of[basin] = label_of[self.root(basin as u32) as usize];
        }
        let labels: Vec<_> = self
            .owners
            .iter()
            .map(|&owner| label_of[owner as usize])
            .collect();
        let contacts = (self.meetings.iter())
            .filter_map(|&(cell, other)| {
                let (own, other) = (labels[cell], label_of[other as usize]);
                (own != other).then_some(Contact {
                    areas: [own.min(other), own.max(other)].map(AreaId),
                    cell,
                })
            })
            .collect();
        Partition {
            areas,
            labels,
            contacts,
        }
    }
}
