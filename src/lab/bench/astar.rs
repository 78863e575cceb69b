//! The baseline for the path benchmarks: A* over every cell.

use crate::grid::Walk;
use crate::path::search::{DIAGONAL, Frontier, Node, ROOT, STRAIGHT, TOLL_SCALE, octile};

/// Flat arrays with a blocked border, integer costs, and the same queue as jump point search.
#[derive(Default)]
pub struct AStar {
    pitch: i32,
    /// `TOLL_SCALE` plus the cell's toll; 0 if it is blocked.
    weights: Vec<u16>,
    frontier: Frontier<[i16; 2]>,
}

impl AStar {
    /// `toll` is `None` for a blocked cell.
    pub fn load(&mut self, width: i32, height: i32, toll: impl Fn(Walk) -> Option<u32>) {
        self.pitch = width + 2;
        self.weights.clear();
        self.weights.resize((self.pitch * (height + 2)) as usize, 0);
        for cell in (0..height).flat_map(|y| (0..width).map(move |x| Walk::new(x, y))) {
            let slot = self.slot(cell) as usize;
            self.weights[slot] = toll(cell).map_or(0, |toll| (TOLL_SCALE + toll) as u16);
        }
        self.frontier.reset(self.weights.len());
    }

    fn slot(&self, cell: Walk) -> u32 {
        ((cell.y + 1) * self.pitch + cell.x + 1) as u32
    }

    /// The least cost between two cells that are not blocked.
    pub fn cost(&mut self, from: Walk, to: Walk) -> Option<u32> {
        self.frontier.reset(self.weights.len());
        let (goal, pitch) = (self.slot(to), self.pitch);
        let root = Node {
            slot: self.slot(from),
            cost: 0,
            parent: ROOT,
            place: [from.x as i16, from.y as i16],
        };
        self.frontier.offer(root, || 0);
        while let Some((number, node)) = self.frontier.pop() {
            if node.slot == goal {
                return Some(node.cost);
            }
            let mut step = |dx: i32, dy: i32, length: u32| {
                let slot = node.slot.wrapping_add_signed(dy * pitch + dx);
                let weight = u32::from(self.weights[slot as usize]);
                if weight != 0 {
                    let (x, y) = (i32::from(node.place[0]) + dx, i32::from(node.place[1]) + dy);
                    let next = Node {
                        slot,
                        cost: node.cost.saturating_add(length * weight / TOLL_SCALE),
                        parent: number,
                        place: [x as i16, y as i16],
                    };
                    self.frontier.offer(next, || octile(x - to.x, y - to.y));
                }
                weight != 0
            };
            let (west, east) = (step(-1, 0, STRAIGHT), step(1, 0, STRAIGHT));
            for dy in [-1, 1] {
                if step(0, dy, STRAIGHT) {
                    _ = west && step(-1, dy, DIAGONAL);
                    _ = east && step(1, dy, DIAGONAL);
                }
            }
        }
        None
    }
}
