//! Cheapest paths, cell by cell, where some cells cost more.

use super::frontier::{Frontier, Node, ROOT};
use super::{DIAGONAL, STRAIGHT, Space, Status, octile_between};
use crate::budget::Work;
use crate::grid::Walk;

const WORK_PER_NODE: u32 = 8;
/// A toll of this much doubles the cost of a step.
pub const TOLL_SCALE: u32 = 16;
/// Keeps the cost of any way across a map within 32 bits.
pub const MAX_TOLL: u32 = 255 * TOLL_SCALE;

/// Each step, with the bits of `JumpGrid::neighbourhood` that it needs free.
const STEPS: [(Walk, u32, u32); 8] = [
    (Walk::new(0, -1), STRAIGHT, 0o002),
    (Walk::new(-1, 0), STRAIGHT, 0o010),
    (Walk::new(1, 0), STRAIGHT, 0o040),
    (Walk::new(0, 1), STRAIGHT, 0o200),
    (Walk::new(-1, -1), DIAGONAL, 0o013),
    (Walk::new(1, -1), DIAGONAL, 0o046),
    (Walk::new(-1, 1), DIAGONAL, 0o310),
    (Walk::new(1, 1), DIAGONAL, 0o640),
];

/// Ground on which some cells are under fire.
pub struct Field<'a, T> {
    pub open: &'a Space,
    /// The open cells that take no toll.
    pub safe: &'a Space,
    /// What a step onto any other open cell costs beyond its length, in `TOLL_SCALE`ths of that
    /// length. At most `MAX_TOLL`.
    pub toll: T,
}

impl<T: Fn(Walk) -> u32> Field<'_, T> {
    /// The cost of a step onto an open cell.
    #[inline]
    pub fn step_cost(&self, length: u32, onto: Walk) -> u32 {
        if self.safe.cells().get(onto) {
            length
        } else {
            length + length * (self.toll)(onto) / TOLL_SCALE
        }
    }
}

/// A* over single cells. It is slow for each cell, so it is kept to short stretches.
#[derive(Clone, Debug, Default)]
pub struct Weighted {
    frontier: Frontier<Walk>,
    goal: Option<Walk>,
    found: u32,
}

impl Weighted {
    /// Starts from an open cell. With no goal, the search ends at the safe cell that is cheapest
    /// to reach.
    pub fn begin(&mut self, open: &Space, start: Walk, goal: Option<Walk>) {
        let (width, height) = (open.cells().width(), open.cells().height());
        self.frontier.reset((width * height) as usize);
        self.goal = goal;
        let root = Node {
            slot: (start.y * width + start.x) as u32,
            cost: 0,
            parent: ROOT,
            place: start,
        };
        self.frontier.offer(root, || 0);
    }

    /// Goes on only from the cells that `within` accepts.
    pub fn run(
        &mut self,
        field: &Field<impl Fn(Walk) -> u32>,
        within: impl Fn(Walk) -> bool,
        work: &mut Work,
    ) -> Status {
        let width = field.open.cells().width();
        while !work.is_spent() {
            let Some((number, node)) = self.frontier.pop() else {
                return Status::NoWay;
            };
            let is_safe = || field.safe.cells().get(node.place);
            if self.goal.map_or_else(is_safe, |goal| goal == node.place) {
                self.found = number;
                return Status::Found;
            }
            if !within(node.place) {
                continue;
            }
            work.spend(WORK_PER_NODE);
            let free = field.open.grid().neighbourhood(node.place);
            for (step, length, needed) in STEPS {
                let cell = node.place + step;
                let slot = (cell.y * width + cell.x) as u32;
                if free & needed == needed
                    && node.cost.saturating_add(length) < self.frontier.least_cost(slot)
                {
                    let next = Node {
                        slot,
                        cost: node.cost.saturating_add(field.step_cost(length, cell)),
                        parent: number,
                        place: cell,
                    };
                    let remaining = || self.goal.map_or(0, |goal| octile_between(cell, goal));
                    self.frontier.offer(next, remaining);
                }
            }
        }
        Status::Paused
    }

    /// Appends the ends and bends of the path that was found, start first.
    pub fn append_path(&self, path: &mut Vec<Walk>) {
        let first = path.len();
        let mut last_step = None;
        for node in self.frontier.ancestry(self.found) {
            let step = path[first..].last().map(|&later| later - node.place);
            if step.is_some() && step == last_step {
                path.pop();
            }
            path.push(node.place);
            last_step = step;
        }
        path[first..].reverse();
    }
}
