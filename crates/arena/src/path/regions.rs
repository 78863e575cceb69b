//! The long path. As in the game, it knows the terrain and nothing of buildings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use bwapi_wrapper::prelude::Position;

use super::pixels::{self, CORNERS, SIDES};
use super::space::Space;
use crate::geometry::{Rect, distance, mean, rings};

const NONE: u32 = u32::MAX;
/// A region is a connected part of a square of `1 << BLOCK` walk cells a side.
const BLOCK: u32 = 3;
const MAX_FIELDS: usize = 256;

struct Region {
    centre: Position,
    island: u32,
    /// Each with the distance between the centres.
    neighbours: Vec<(u32, i32)>,
}

/// Dijkstra's search outwards from one goal, taken only as far as it has been asked about.
struct Field {
    cost: Vec<i32>,
    next: Vec<u32>,
    open: BinaryHeap<Reverse<(i32, u32)>>,
}

pub struct Regions {
    labels: Vec<u32>,
    all: Vec<Region>,
    fields: BTreeMap<u32, Field>,
}

impl Regions {
    pub fn new(terrain: &Space) -> Self {
        let cells = || (0..terrain.rows).flat_map(|y| (0..terrain.columns).map(move |x| (x, y)));
        let usable: Vec<u64> = cells()
            .map(|(x, y)| larger_part(terrain.cell(x, y)))
            .collect();
        let cell = |x, y| terrain.index(x, y).map_or(0, |index| usable[index]);
        let joined = |x, y, side: (i32, i32)| {
            pixels::across(cell(x, y), side) & cell(x + side.0, y + side.1) != 0
        };
        let index = |x: i32, y: i32| (y * terrain.columns + x) as usize;

        let mut labels = vec![NONE; usable.len()];
        let mut all = Vec::new();
        for start in cells() {
            if usable[index(start.0, start.1)] == 0 || labels[index(start.0, start.1)] != NONE {
                continue;
            }
            labels[index(start.0, start.1)] = all.len() as u32;
            let mut members = vec![start];
            let mut done = 0;
            while let Some(&(x, y)) = members.get(done) {
                done += 1;
                for side in SIDES {
                    let (nx, ny) = (x + side.0, y + side.1);
                    let same_block = (nx >> BLOCK, ny >> BLOCK) == (x >> BLOCK, y >> BLOCK);
                    if same_block && joined(x, y, side) && labels[index(nx, ny)] == NONE {
                        labels[index(nx, ny)] = all.len() as u32;
                        members.push((nx, ny));
                    }
                }
            }
            all.push(Region {
                centre: centre(&members, cell),
                island: NONE,
                neighbours: Vec::new(),
            });
        }

        let mut regions = Self {
            labels,
            all,
            fields: BTreeMap::new(),
        };
        let on_edge = |along: i32| (along + 1) % (1 << BLOCK) <= 1;
        for (x, y) in cells().filter(|&(x, y)| on_edge(x) || on_edge(y)) {
            let straight = SIDES.into_iter().filter(|&side| joined(x, y, side));
            let diagonal = CORNERS
                .into_iter()
                .filter(|&(dx, dy)| joined(x, y, (dx, 0)) && joined(x + dx, y, (0, dy)));
            for (dx, dy) in straight.chain(diagonal) {
                regions.link(
                    regions.labels[index(x, y)],
                    regions.labels[index(x + dx, y + dy)],
                );
            }
        }
        regions.find_islands();
        regions
    }

    fn link(&mut self, a: u32, b: u32) {
        if a != b
            && self.all[a as usize]
                .neighbours
                .iter()
                .all(|&(known, _)| known != b)
        {
            let length = distance(self.all[a as usize].centre, self.all[b as usize].centre);
            self.all[a as usize].neighbours.push((b, length));
            self.all[b as usize].neighbours.push((a, length));
        }
    }

    fn find_islands(&mut self) {
        for first in 0..self.all.len() as u32 {
            let mut pending = vec![first];
            while let Some(id) = pending.pop() {
                let region = &mut self.all[id as usize];
                if region.island == NONE {
                    region.island = first;
                    pending.extend(region.neighbours.iter().map(|&(next, _)| next));
                }
            }
        }
    }

    fn at(&self, space: &Space, at: Position) -> Option<u32> {
        rings(2)
            .filter_map(|(dx, dy)| space.index((at.x >> 3) + dx, (at.y >> 3) + dy))
            .map(|index| self.labels[index])
            .find(|&label| label != NONE)
    }

    /// The centres of the regions on the way from `from` to as near to `to` as the ground allows.
    pub fn way(
        &mut self,
        space: &Space,
        from: Position,
        to: Position,
    ) -> impl Iterator<Item = Position> {
        let ends = self.at(space, from).and_then(|start| {
            let reachable =
                |&id: &u32| self.all[id as usize].island == self.all[start as usize].island;
            let goal = self.at(space, to).filter(reachable).or_else(|| {
                (0..self.all.len() as u32)
                    .filter(reachable)
                    .min_by_key(|&id| distance(self.all[id as usize].centre, to))
            });
            Some((start, goal?))
        });
        if let Some((start, goal)) = ends {
            self.search(start, goal);
        }
        let (mut at, field) = ends.map_or((NONE, None), |(start, goal)| {
            (start, self.fields.get(&goal))
        });
        let all = &self.all;
        std::iter::from_fn(move || {
            at = *field?.next.get(at as usize)?;
            Some(all.get(at as usize)?.centre)
        })
    }

    fn search(&mut self, start: u32, goal: u32) {
        if self.fields.len() >= MAX_FIELDS && !self.fields.contains_key(&goal) {
            self.fields.clear();
        }
        let field = self.fields.entry(goal).or_insert_with(|| {
            let mut cost = vec![i32::MAX; self.all.len()];
            cost[goal as usize] = 0;
            Field {
                cost,
                next: vec![NONE; self.all.len()],
                open: BinaryHeap::from([Reverse((0, goal))]),
            }
        });
        while let Some(&Reverse((cost, id))) = field.open.peek()
            && cost < field.cost[start as usize]
        {
            field.open.pop();
            for &(neighbour, length) in &self.all[id as usize].neighbours {
                if cost + length < field.cost[neighbour as usize] {
                    field.cost[neighbour as usize] = cost + length;
                    field.next[neighbour as usize] = id;
                    field.open.push(Reverse((cost + length, neighbour)));
                }
            }
        }
    }
}

/// Two corners that pinch a cell split it, and a region must not join the halves.
fn larger_part(free: u64) -> u64 {
    let first = pixels::flood(free & free.wrapping_neg(), free);
    std::cmp::max_by_key(free & !first, first, |part| part.count_ones())
}

/// The free pixel nearest to the middle of a region's cells.
fn centre(members: &[(i32, i32)], cell: impl Fn(i32, i32) -> u64) -> Position {
    let middle = |&(x, y): &(i32, i32)| Rect::walk_cell(x, y).centre();
    let mean = mean(members.iter().map(middle)).unwrap_or_default();
    let nearest = members
        .iter()
        .min_by_key(|member| distance(middle(member), mean));
    nearest.map_or(mean, |&(x, y)| pixels::nearest(cell(x, y), x, y, mean))
}
