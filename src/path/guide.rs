//! The upper level of a route: which areas to go through.

use bwem_rs::{AreaId, Map};

use super::doors::{Door, Doors};
use super::search::{Frontier, Node, ROOT, STRAIGHT, octile, octile_between};
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};

/// Estimates are raised by one part in this many, since each link counts the least it could cost.
/// That shortens the search far more than it lengthens the route.
const HASTE: u32 = 16;

/// The part of a door that is free.
#[derive(Clone, Copy, Debug, Default)]
struct Gate {
    /// The corners of its bounding box.
    first: Walk,
    last: Walk,
    /// The cost from its chokepoint's centre, if it has one, to its furthest cell.
    radius: u32,
}

impl Gate {
    fn of(door: &Door, map: &Map, free: &BitGrid<8>) -> Option<Self> {
        let center = door.chokepoint.map(|id| map[id].center().into());
        door.cells
            .iter()
            .copied()
            .filter(|&cell| free.get(cell))
            .map(|cell| Self {
                first: cell,
                last: cell,
                radius: center.map_or(0, |center| octile_between(cell, center)),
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

/// The cost to a goal from each door, going only through doors that have a free cell.
///
/// Jump point search takes these costs as its estimates. So it heads for the right chokepoint,
/// keeps out of dead ends, and goes round by other areas when fire closes the short way, yet is
/// free to cross each chokepoint at the best cell.
#[derive(Clone, Debug, Default)]
pub struct Guide {
    goal: Walk,
    /// By door.
    gates: Vec<Option<Gate>>,
    frontier: Frontier<Gate>,
    /// The gates that lead to the goal, with the cost from there, area by area.
    exits: Vec<(Gate, u32)>,
    /// Where each area's exits start, and then their number.
    first_exits: Vec<usize>,
}

impl Guide {
    pub fn plan(
        &mut self,
        (map, doors): (&Map, &Doors),
        free: &BitGrid<8>,
        goal: Walk,
        work: &mut Work,
    ) {
        self.goal = goal;
        self.gates.clear();
        self.gates
            .extend(doors.all.iter().map(|door| Gate::of(door, map, free)));
        work.spend(self.gates.len() as u32 * 20);
        let goal_area = map.nearest_area(goal.into());
        self.find_costs(map, doors, goal_area);
        self.exits.clear();
        self.first_exits.clear();
        self.first_exits.push(0);
        for (area, doors) in map.areas().iter().zip(&doors.by_area) {
            if Some(area.id()) != goal_area {
                self.exits.extend(doors.iter().filter_map(|&door| {
                    let cost = self.frontier.least_cost(door as u32);
                    self.gates[door].zip((cost != u32::MAX).then_some(cost))
                }));
            }
            self.first_exits.push(self.exits.len());
        }
    }

    /// Dijkstra's search from the goal. Each link counts the least it could cost.
    fn find_costs(&mut self, map: &Map, doors: &Doors, goal_area: Option<AreaId>) {
        self.frontier.reset(self.gates.len());
        let node = |door: usize, cost, gate| Node {
            slot: door as u32,
            cost,
            parent: ROOT,
            place: gate,
        };
        let gates_of = |area: AreaId| {
            let doors = doors.by_area[area.index()].iter();
            doors.filter_map(|&door| Some((door, self.gates[door]?)))
        };
        for (door, gate) in goal_area.into_iter().flat_map(gates_of) {
            self.frontier
                .offer(node(door, gate.gap(self.goal, self.goal), gate), || 0);
        }
        while let Some((
            _,
            Node {
                slot,
                cost,
                place: near,
                ..
            },
        )) = self.frontier.pop()
        {
            let from = &doors.all[slot as usize];
            for area in from.areas {
                for (to, far) in gates_of(area) {
                    if self.frontier.least_cost(to as u32) <= cost {
                        continue;
                    }
                    let chokepoints = from.chokepoint.zip(doors.all[to].chokepoint);
                    let pixels =
                        chokepoints.and_then(|(from, to)| map.chokepoint_distance(area, from, to));
                    let walked = (pixels.unwrap_or(0) / 8 * STRAIGHT)
                        .saturating_sub(near.radius + far.radius);
                    let link = walked.max(near.gap(far.first, far.last));
                    self.frontier.offer(node(to, cost + link, far), || 0);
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
