//! The other way to a least-damage route: jump point search that also stops wherever the toll changes.
//!
//! It is optimal. Its straight jumps are looked up in tables whose making is not timed, which flatters it.

use crate::grid::Walk;
use crate::path::search::{DIAGONAL, Frontier, Node, ROOT, STRAIGHT, TOLL_SCALE, octile_between};

const STRAIGHTS: [Walk; 4] = [
    Walk::new(1, 0),
    Walk::new(0, 1),
    Walk::new(-1, 0),
    Walk::new(0, -1),
];
const DIAGONALS: [Walk; 4] = [
    Walk::new(1, 1),
    Walk::new(-1, 1),
    Walk::new(-1, -1),
    Walk::new(1, -1),
];

#[derive(Default)]
pub struct WeightedJps {
    pitch: i32,
    /// `TOLL_SCALE` plus the cell's toll; 0 if it is blocked. The border is blocked.
    weights: Vec<u16>,
    /// The cells that have an open neighbour of another weight.
    is_edge: Vec<bool>,
    /// For each straight direction, the steps to the next jump point; negated, to the last cell before a wall.
    jumps: Vec<[i16; 4]>,
    /// A place is a cell, and the step that led onto it.
    frontier: Frontier<(Walk, Walk)>,
}

impl WeightedJps {
    /// `toll` is `None` for a blocked cell.
    pub fn load(&mut self, width: i32, height: i32, toll: impl Fn(Walk) -> Option<u32>) {
        self.pitch = width + 2;
        let slots = (self.pitch * (height + 2)) as usize;
        (self.weights, self.is_edge, self.jumps) =
            (vec![0; slots], vec![false; slots], vec![[0; 4]; slots]);
        let cells: Vec<Walk> = (0..height)
            .flat_map(|y| (0..width).map(move |x| Walk::new(x, y)))
            .collect();
        for &cell in &cells {
            let slot = self.slot(cell);
            self.weights[slot] = toll(cell).map_or(0, |toll| (TOLL_SCALE + toll) as u16);
        }
        for &cell in &cells {
            let (slot, own) = (self.slot(cell), self.weight(cell));
            let mut around = STRAIGHTS
                .iter()
                .chain(&DIAGONALS)
                .map(|&step| self.weight(cell + step));
            self.is_edge[slot] = around.any(|other| other != 0 && other != own);
        }
        for (direction, step) in STRAIGHTS.into_iter().enumerate() {
            for index in 0..cells.len() {
                // Each cell comes after the one that it steps onto.
                let cell = cells[if direction < 2 {
                    cells.len() - 1 - index
                } else {
                    index
                }];
                let (slot, next) = (self.slot(cell), cell + step);
                self.jumps[slot][direction] = match self.jumps[self.slot(next)][direction] {
                    _ if self.weight(next) == 0 => 0,
                    _ if self.is_edge[self.slot(next)] || self.passes_corner(next, step) => 1,
                    onward if onward > 0 => onward + 1,
                    onward => onward - 1,
                };
            }
        }
        self.frontier.reset(slots);
    }

    fn slot(&self, cell: Walk) -> usize {
        ((cell.y + 1) * self.pitch + cell.x + 1) as usize
    }

    fn weight(&self, cell: Walk) -> u32 {
        self.weights[self.slot(cell)].into()
    }

    fn passes_corner(&self, cell: Walk, step: Walk) -> bool {
        let sides = [Walk::new(step.y, step.x), Walk::new(-step.y, -step.x)];
        sides
            .into_iter()
            .any(|side| self.weight(cell + side) != 0 && self.weight(cell + side - step) == 0)
    }

    fn jump_straight(&self, from: Walk, step: Walk, goal: Walk) -> Option<i32> {
        let direction = if step.y == 0 { 1 - step.x } else { 2 - step.y };
        let steps = i32::from(self.jumps[self.slot(from)][direction as usize]);
        let to_goal = goal - from;
        let ahead = to_goal.x * step.x + to_goal.y * step.y;
        let is_in_line = to_goal.x * step.y == to_goal.y * step.x;
        if is_in_line && (1..=steps.abs()).contains(&ahead) {
            Some(ahead)
        } else {
            (steps > 0).then_some(steps)
        }
    }

    fn jump_diagonally(&self, from: Walk, step: Walk, goal: Walk) -> Option<i32> {
        let parts = [Walk::new(step.x, 0), Walk::new(0, step.y)];
        let (mut cell, mut steps) = (from, 0);
        while [parts[0], parts[1], step]
            .iter()
            .all(|&part| self.weight(cell + part) != 0)
        {
            (cell, steps) = (cell + step, steps + 1);
            if cell == goal
                || self.is_edge[self.slot(cell)]
                || parts
                    .iter()
                    .any(|&part| self.jump_straight(cell, part, goal).is_some())
            {
                return Some(steps);
            }
        }
        None
    }

    /// The least cost between two cells that are not blocked.
    pub fn cost(&mut self, from: Walk, to: Walk) -> Option<u32> {
        self.frontier.reset(self.weights.len());
        let root = Node {
            slot: self.slot(from) as u32,
            cost: 0,
            parent: ROOT,
            place: (from, Walk::default()),
        };
        self.frontier.offer(root, || 0);
        while let Some((parent, node)) = self.frontier.pop() {
            let (cell, came) = node.place;
            if cell == to {
                return Some(node.cost);
            }
            // After a diagonal the search fans out ahead; after a straight step, also round the corner.
            let least_heading = i32::from(came.x != 0 && came.y != 0);
            let is_edge = self.is_edge[node.slot as usize];
            for step in STRAIGHTS.into_iter().chain(DIAGONALS) {
                if !is_edge && step.x * came.x + step.y * came.y < least_heading {
                    continue;
                }
                let (jump, length) = if step.x != 0 && step.y != 0 {
                    (self.jump_diagonally(cell, step, to), DIAGONAL)
                } else {
                    (self.jump_straight(cell, step, to), STRAIGHT)
                };
                let Some(steps) = jump else { continue };
                let end = cell.offset(step.x * steps, step.y * steps);
                let cost = node
                    .cost
                    .saturating_add(steps as u32 * (length * self.weight(end) / TOLL_SCALE));
                let next = Node {
                    slot: self.slot(end) as u32,
                    cost,
                    parent,
                    place: (end, step),
                };
                self.frontier.offer(next, || octile_between(end, to));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::bench::astar::AStar;

    #[test]
    fn it_finds_the_costs_that_a_star_does() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let blocks: Vec<Option<u32>> = (0..64)
                .map(|_| {
                    random
                        .choice([None, Some(0), Some(0), Some(0), Some(40)])
                        .unwrap()
                })
                .collect();
            let toll = |cell: Walk| blocks[(cell.y / 5 * 8 + cell.x / 5) as usize];
            let [from, to] = [(); 2].map(|()| Walk::new(random.i32(0..40), random.i32(0..40)));
            if toll(from).and(toll(to)).is_some() {
                let (mut jps, mut astar) = (WeightedJps::default(), AStar::default());
                jps.load(40, 40, toll);
                astar.load(40, 40, toll);
                assert_eq!(
                    jps.cost(from, to),
                    astar.cost(from, to),
                    "{from:?} to {to:?}"
                );
            }
        }
    }
}
