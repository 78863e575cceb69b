//! The upper level of a route: which areas to go through.

use bwem_rs::{AreaId, Chokepoint, Map};

use super::search::{Frontier, Node, ROOT, STRAIGHT, octile, octile_between};
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};

/// Estimates are raised by one part in this many, since each link counts the least it could cost.
/// That shortens the search far more than it lengthens the route.
const HASTE: u32 = 16;

/// The part of a chokepoint that is free.
#[derive(Clone, Copy, Debug)]
struct Gate {
    /// The corners of its bounding box.
    first: Walk,
    last: Walk,
    /// The cost from the chokepoint's centre to its furthest cell.
    radius: u32,
}

impl Gate {
    fn of(chokepoint: &Chokepoint, free: &BitGrid<8>) -> Option<Self> {
        let cells = chokepoint.cells().iter().map(|&cell| Walk::from(cell));
        cells
            .filter(|&cell| free.get(cell))
            .map(|cell| Self {
                first: cell,
                last: cell,
                radius: octile_between(cell, chokepoint.center().into()),
            })
            .reduce(|one, other| Self {
                first: Walk::new(
                    one.first.x.min(other.first.x),
                    one.first.y.min(other.first.y),
                ),
                last: Walk::new(one.last.x.max(other.last.x), one.last.y.max(other.last.y)),
                radius: one.radius.max(other.radius),
            })
    }

    /// The cost over open ground to the box from `first` to `last`.
    #[inline]
    fn gap(&self, first: Walk, last: Walk) -> u32 {
        octile(
            (self.first.x - last.x).max(first.x - self.last.x).max(0),
            (self.first.y - last.y).max(first.y - self.last.y).max(0),
        )
    }
}

/// The cost to a goal from each chokepoint, going only through chokepoints that have a free cell.
///
/// Jump point search takes these costs as its estimates. So it heads for the right chokepoint,
/// keeps out of dead ends, and goes round by other areas when fire closes the short way, yet is
/// free to cross each chokepoint at the best cell.
#[derive(Clone, Debug, Default)]
pub struct Guide {
    goal: Walk,
    /// By chokepoint.
    gates: Vec<Option<Gate>>,
    frontier: Frontier<()>,
    /// The gates that lead to the goal, with the cost from there, area by area.
    exits: Vec<(Gate, u32)>,
    /// Where each area's exits start, and then their number.
    first_exits: Vec<usize>,
}

impl Guide {
    pub fn plan(&mut self, map: &Map, free: &BitGrid<8>, goal: Walk, work: &mut Work) {
        self.goal = goal;
        self.gates.clear();
        let chokepoints = map.chokepoints().iter();
        self.gates
            .extend(chokepoints.map(|chokepoint| Gate::of(chokepoint, free)));
        work.spend(self.gates.len() as u32 * 25);
        let goal_area = map.nearest_area(goal.into());
        self.find_costs(map, goal_area);
        self.exits.clear();
        self.first_exits.clear();
        self.first_exits.push(0);
        for area in map.areas() {
            if Some(area.id()) != goal_area {
                self.exits
                    .extend(area.chokepoints().iter().filter_map(|id| {
                        let cost = self.frontier.least_cost(id.index() as u32);
                        self.gates[id.index()].zip((cost != u32::MAX).then_some(cost))
                    }));
            }
            self.first_exits.push(self.exits.len());
        }
    }

    /// Dijkstra's search from the goal. Each link counts the least it could cost.
    fn find_costs(&mut self, map: &Map, goal_area: Option<AreaId>) {
        self.frontier.reset(self.gates.len());
        let node = |slot: usize, cost| Node {
            slot: slot as u32,
            cost,
            parent: ROOT,
            place: (),
        };
        for id in goal_area.iter().flat_map(|&area| map[area].chokepoints()) {
            if let Some(gate) = self.gates[id.index()] {
                self.frontier
                    .offer(node(id.index(), gate.gap(self.goal, self.goal)), || 0);
            }
        }
        while let Some((_, reached)) = self.frontier.pop() {
            let from = &map.chokepoints()[reached.slot as usize];
            for area in from.areas() {
                for &to in map[area].chokepoints() {
                    let Some((one, other)) =
                        self.gates[from.id().index()].zip(self.gates[to.index()])
                    else {
                        continue;
                    };
                    let pixels = map.chokepoint_distance(area, from.id(), to).unwrap_or(0);
                    let walked = (pixels / 8 * STRAIGHT).saturating_sub(one.radius + other.radius);
                    let link = walked.max(one.gap(other.first, other.last));
                    self.frontier
                        .offer(node(to.index(), reached.cost + link), || 0);
                }
            }
        }
    }

    /// An estimate of the cost from a cell to the goal.
    #[inline]
    pub fn remaining(&self, map: &Map, cell: Walk) -> u32 {
        let exits = map.nearest_area(cell.into()).map_or(&[][..], |area| {
            &self.exits[self.first_exits[area.index()]..self.first_exits[area.index() + 1]]
        });
        let by_exits = exits
            .iter()
            .map(|(gate, onward)| gate.gap(cell, cell) + onward);
        let least = by_exits
            .min()
            .unwrap_or(0)
            .max(octile_between(cell, self.goal));
        least + least / HASTE
    }
}
