//! Shortest paths where every step costs the same.

use super::frontier::{Frontier, Node, ROOT};
use super::jump_grid::JumpGrid;
use super::lanes::{HEADINGS, bit};
use super::slots::Slots;
use super::{DIAGONAL, STRAIGHT, Status, octile_between};
use crate::budget::Work;
use crate::grid::Walk;

const WORK_PER_NODE: u32 = 12;
/// The heading of a node where the search starts.
const EVERY_WAY: u8 = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Arrival {
    x: i16,
    y: i16,
    heading: u8,
}

impl Arrival {
    fn cell(self) -> Walk {
        Walk::new(self.x.into(), self.y.into())
    }
}

/// Jump point search with block scans, and with no nodes on diagonals.
///
/// Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014.
#[derive(Clone, Debug, Default)]
pub struct Jps {
    frontier: Frontier<Arrival>,
    slots: Slots,
    goal: Walk,
    found: u32,
}

impl Jps {
    /// Starts a search for the shortest path to `goal` from any of `starts`. Those that are blocked
    /// or off the grid are left out. The grid must not change until the search ends.
    pub fn begin(&mut self, grid: &JumpGrid, starts: impl IntoIterator<Item = Walk>, goal: Walk) {
        let cells = grid.cells();
        self.slots
            .reset(self.frontier.nodes().iter().map(|node| node.slot));
        self.frontier.reset(self.slots.len());
        self.goal = goal;
        let mut roots = Expansion {
            grid,
            frontier: &mut self.frontier,
            slots: &mut self.slots,
            remaining: |cell| octile_between(cell, goal),
            goal,
            parent: ROOT,
        };
        for start in starts {
            if cells.get(start) && cells.get(goal) {
                roots.offer(start, 0, EVERY_WAY.into());
            }
        }
    }

    /// The path is a shortest one if `remaining` never overestimates the cost from a cell to the
    /// goal. One is found, if there is one, whatever it estimates.
    pub fn run(
        &mut self,
        grid: &JumpGrid,
        remaining: impl Fn(Walk) -> u32,
        work: &mut Work,
    ) -> Status {
        let mut expansion = Expansion {
            grid,
            frontier: &mut self.frontier,
            slots: &mut self.slots,
            remaining,
            goal: self.goal,
            parent: ROOT,
        };
        while !work.is_spent() {
            let Some((number, node)) = expansion.frontier.pop() else {
                return Status::NoWay;
            };
            if node.place.cell() == self.goal {
                self.found = number;
                return Status::Found;
            }
            work.spend(WORK_PER_NODE);
            expansion.parent = number;
            expansion.expand(node.place, node.cost);
        }
        Status::Paused
    }

    /// Appends the ends and bends of the path that was found, start first. Each lies on a row,
    /// column or diagonal with the next.
    pub fn append_path(&self, path: &mut Vec<Walk>) {
        let first = path.len();
        let mut later = self.goal;
        path.push(later);
        for node in self.frontier.ancestry(self.found).skip(1) {
            let cell = node.place.cell();
            let gap = later - cell;
            let diagonal = gap.x.abs().min(gap.y.abs());
            let bend = cell.offset(gap.x.signum() * diagonal, gap.y.signum() * diagonal);
            if bend != cell && bend != later {
                path.push(bend);
            }
            path.push(cell);
            later = cell;
        }
        path[first..].reverse();
    }
}

struct Expansion<'a, H> {
    grid: &'a JumpGrid,
    frontier: &'a mut Frontier<Arrival>,
    slots: &'a mut Slots,
    remaining: H,
    goal: Walk,
    parent: u32,
}

impl<H: Fn(Walk) -> u32> Expansion<'_, H> {
    #[inline]
    fn expand(&mut self, arrival: Arrival, cost: u32) {
        let cell = arrival.cell();
        if arrival.heading == EVERY_WAY {
            for heading in 0..4 {
                self.jump_straight(cell, cost, heading);
                self.jump_diagonally(cell, cost, heading, (heading + 1) % 4);
            }
            return;
        }
        let heading = usize::from(arrival.heading) % 4;
        let plain = self.grid.plain();
        let (index, ahead) = (plain.index(cell), plain.stride(HEADINGS[heading]));
        let opens = |side: usize| {
            let beside = index.wrapping_add_signed(plain.stride(HEADINGS[side % 4]));
            bit(&plain.free, beside) & !bit(&plain.free, beside.wrapping_add_signed(-ahead))
        };
        let (right, left) = (opens(heading + 1), opens(heading + 3));
        self.jump_straight(cell, cost, heading);
        // A jump point opens on at least one side, and seldom on both. Choosing the side by
        // arithmetic leaves no branch to mispredict.
        let mut side = (heading + 3 - 2 * right as usize) % 4;
        for _ in 0..right + left {
            self.jump_straight(cell, cost, side);
            self.jump_diagonally(cell, cost, heading, side);
            side ^= 2;
        }
    }

    #[inline]
    fn jump_straight(&mut self, from: Walk, cost: u32, heading: usize) {
        let lanes = &self.grid.lanes[heading];
        let index = lanes.index(from);
        let to_goal = index.wrapping_sub(lanes.index(self.goal));
        // A goal on another line lies beyond the blocked word that ends this one.
        if to_goal < lanes.pitch() && lanes.is_clear(index, to_goal as u32) {
            self.offer(self.goal, cost + to_goal as u32 * STRAIGHT, heading);
        } else if lanes.turn_ahead(index) != 0 {
            self.offer_turn(from, cost, heading);
        }
    }

    /// Goes along the diagonal between two headings, and scans along both from each cell.
    #[inline]
    fn jump_diagonally(&mut self, from: Walk, cost: u32, first: usize, second: usize) {
        let grid = self.grid;
        let step = HEADINGS[first] + HEADINGS[second];
        let lanes = [&grid.lanes[first], &grid.lanes[second]];
        let strides = lanes.map(|lanes| lanes.stride(step));
        let square_stride = grid.plain().stride(step);
        let mut square = grid
            .plain()
            .index(from.offset(step.x.min(0), step.y.min(0)));
        let mut at = lanes.map(|lanes| lanes.index(from));
        let along = |steps: u32| from.offset(step.x * steps as i32, step.y * steps as i32);
        let mut length = 0;
        loop {
            // Which scans find something is unpredictable, so they are noted first, two bits a
            // step, and made afterwards.
            let (mut scans, batch_start) = (0_u64, length);
            while length - batch_start < 32 && bit(&grid.squares, square) != 0 {
                square = square.wrapping_add_signed(square_stride);
                at = [0, 1].map(|lane| at[lane].wrapping_add_signed(strides[lane]));
                scans = scans << 2 | lanes[0].turn_ahead(at[0]) | lanes[1].turn_ahead(at[1]) << 1;
                length += 1;
            }
            while scans != 0 {
                let position = scans.trailing_zeros();
                scans &= scans - 1;
                let (steps, lane) = (length - position / 2, position as usize % 2);
                let heading = [first, second][lane];
                self.offer_turn(along(steps), cost + steps * DIAGONAL, heading);
            }
            if length - batch_start < 32 {
                break;
            }
        }
        let gap = self.goal - from;
        let level = (gap.x * step.x).min(gap.y * step.y) as u32;
        if level.wrapping_sub(1) < length {
            let rest = self.goal - along(level);
            let heading = [first, second][usize::from((rest.x == 0) == (HEADINGS[first].y == 0))];
            let lanes = &grid.lanes[heading];
            if lanes.is_clear(lanes.index(along(level)), (rest.x + rest.y).unsigned_abs()) {
                self.offer(self.goal, cost + octile_between(from, self.goal), heading);
            }
        }
    }

    #[inline]
    fn offer_turn(&mut self, from: Walk, cost: u32, heading: usize) {
        let lanes = &self.grid.lanes[heading];
        let steps = lanes.steps_to_turn(lanes.index(from));
        let step = HEADINGS[heading];
        let turn = from.offset(step.x * steps as i32, step.y * steps as i32);
        self.offer(turn, cost + steps * STRAIGHT, heading);
    }

    #[inline]
    fn offer(&mut self, cell: Walk, cost: u32, heading: usize) {
        if self.frontier.nodes().len() > self.slots.len() / 3 {
            self.slots.grow();
            self.frontier
                .renumber(self.slots.len(), |arrival| self.slots.of(arrival.cell()));
        }
        let node = Node {
            slot: self.slots.of(cell),
            cost,
            parent: self.parent,
            place: Arrival {
                x: cell.x as i16,
                y: cell.y as i16,
                heading: heading as u8,
            },
        };
        self.frontier.offer(node, || (self.remaining)(cell));
    }
}
