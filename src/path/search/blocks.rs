//! A rough cheapest path, over blocks of 8×8 cells.

use std::cmp::Reverse;
use std::ops::Range;

use super::frontier::{Frontier, Node, ROOT};
use super::weighted::{Field, TOLL_SCALE};
use super::{Status, octile_between, square};
use crate::budget::Work;
use crate::grid::{BitGrid, Point, Walk};

const WORK_PER_NODE: u32 = 16;

pub type Block = Point<64>;

pub fn block_of(cell: Walk) -> Block {
    Block::new(cell.x >> 3, cell.y >> 3)
}

/// Connected cells of one block that are all safe, or all under fire. Keeping the two apart lets
/// the search see a safe lane that is narrower than a block.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    /// One byte a row.
    cells: u64,
    /// The middle of its bounding box, which may not be one of its cells.
    middle: Walk,
    mean_toll: u32,
    pub is_safe: bool,
}

impl Patch {
    pub fn block(&self) -> Block {
        block_of(self.middle)
    }

    /// Its cell that is nearest to the middle.
    pub fn anchor(&self) -> Walk {
        cells_of(self.cells, self.block())
            .min_by_key(|&cell| octile_between(cell, self.middle))
            .unwrap_or(self.middle)
    }
}

fn cells_of(cells: u64, block: Block) -> impl Iterator<Item = Walk> {
    square::members(cells).map(move |(x, y)| block.walk().offset(x, y))
}

fn read_block(grid: &BitGrid<8>, block: Block) -> u64 {
    let pitch = grid.words_per_row();
    let first = block.y as usize * 8 * pitch + block.x as usize / 8;
    (0..8).fold(0, |cells, row| {
        let word = grid.words().get(first + row * pitch).unwrap_or(&0);
        cells | (word >> (block.x % 8 * 8) & 0xff) << (8 * row)
    })
}

/// A* over patches. A block is split into patches when the search first comes to it, so there is
/// nothing to keep up to date.
#[derive(Clone, Debug, Default)]
pub struct BlockSearch {
    frontier: Frontier<()>,
    blocks_across: i32,
    /// For each block that has been split, its range of `patches`.
    split: Vec<Option<(u32, u32)>>,
    patches: Vec<Patch>,
    goal: Walk,
    goal_patch: u32,
    is_backward: bool,
    found: u32,
}

impl BlockSearch {
    /// Both ends must be open cells.
    pub fn begin(&mut self, field: &Field<impl Fn(Walk) -> u32>, start: Walk, goal: Walk) {
        // A* cannot foresee a toll, and covers all the safe ground on its side before it pays one.
        // So it starts from the end that has less, or is deeper in the fire.
        let freedom = |end: Walk| (field.safe.reach(end), Reverse((field.toll)(end)));
        self.is_backward = freedom(goal) < freedom(start);
        let (start, goal) = if self.is_backward {
            (goal, start)
        } else {
            (start, goal)
        };
        let size = field.open.cells();
        let last = block_of(Walk::new(size.width() - 1, size.height() - 1));
        self.blocks_across = last.x + 1;
        self.split.clear();
        self.split
            .resize(((last.x + 1) * (last.y + 1)) as usize, None);
        self.patches.clear();
        self.frontier.reset(0);
        self.goal = goal;
        self.goal_patch = self.patch_at(field, goal);
        let root = Node {
            slot: self.patch_at(field, start),
            cost: 0,
            parent: ROOT,
            place: (),
        };
        self.frontier.offer(root, || 0);
    }

    pub fn run(&mut self, field: &Field<impl Fn(Walk) -> u32>, work: &mut Work) -> Status {
        while !work.is_spent() {
            let Some((number, node)) = self.frontier.pop() else {
                return Status::NoWay;
            };
            if node.slot == self.goal_patch {
                self.found = number;
                return Status::Found;
            }
            work.spend(WORK_PER_NODE);
            self.expand(field, number, node);
        }
        Status::Paused
    }

    /// How many patches the search has come across.
    pub fn breadth(&self) -> usize {
        self.patches.len()
    }

    /// Replaces `path` with the patches along the way that was found, start first.
    pub fn write_path(&self, path: &mut Vec<Patch>) {
        path.clear();
        let nodes = self.frontier.ancestry(self.found);
        path.extend(nodes.map(|node| self.patches[node.slot as usize]));
        if !self.is_backward {
            path.reverse();
        }
    }

    fn expand(&mut self, field: &Field<impl Fn(Walk) -> u32>, number: u32, node: Node<()>) {
        let from = self.patches[node.slot as usize];
        let (cells, block) = (from.cells, from.block());
        // The cells that one step can reach, in this block and in each of its neighbours.
        let corner = |own: u32, x: i32, y: i32| {
            let legal = || field.open.grid().is_free_square(block.walk().offset(x, y));
            u64::from(cells >> own & 1 != 0 && legal()) << (63 - own)
        };
        let [east, south, west, north] = square::across_sides(cells);
        let entries = [
            (0, 0, square::grown(cells) & !cells),
            (1, 0, east),
            (0, 1, south),
            (-1, 0, west),
            (0, -1, north),
            (-1, -1, corner(0, -1, -1)),
            (1, -1, corner(7, 7, -1)),
            (-1, 1, corner(56, -1, 7)),
            (1, 1, corner(63, 7, 7)),
        ];
        for (dx, dy, entry) in entries {
            if entry == 0 {
                continue;
            }
            for slot in self.patches_of(field, block.offset(dx, dy)) {
                if node.cost >= self.frontier.least_cost(slot) {
                    continue;
                }
                let to = &self.patches[slot as usize];
                if to.cells & entry != 0 {
                    let length = octile_between(from.middle, to.middle);
                    let toll = length * (from.mean_toll + to.mean_toll) / (2 * TOLL_SCALE);
                    let next = Node {
                        slot,
                        cost: node.cost.saturating_add(length + toll),
                        parent: number,
                        place: (),
                    };
                    self.frontier
                        .offer(next, || octile_between(to.middle, self.goal));
                }
            }
        }
    }

    fn patch_at(&mut self, field: &Field<impl Fn(Walk) -> u32>, cell: Walk) -> u32 {
        let bit = 1 << (cell.y % 8 * 8 + cell.x % 8);
        self.patches_of(field, block_of(cell))
            .find(|&slot| self.patches[slot as usize].cells & bit != 0)
            .expect("an open cell is in a patch")
    }

    #[inline]
    fn patches_of(&mut self, field: &Field<impl Fn(Walk) -> u32>, block: Block) -> Range<u32> {
        let index = (block.y * self.blocks_across + block.x) as usize;
        if !(0..self.blocks_across).contains(&block.x) || index >= self.split.len() {
            return 0..0;
        }
        let (first, end) =
            self.split[index].unwrap_or_else(|| self.split_block(field, block, index));
        first..end
    }

    #[inline(never)]
    fn split_block(
        &mut self,
        field: &Field<impl Fn(Walk) -> u32>,
        block: Block,
        index: usize,
    ) -> (u32, u32) {
        let first = self.patches.len() as u32;
        let safe = read_block(field.safe.cells(), block);
        let under_fire = if safe == u64::MAX {
            0
        } else {
            read_block(field.open.cells(), block) & !safe
        };
        for (mut rest, is_safe) in [(safe, true), (under_fire, false)] {
            while rest != 0 {
                let cells = square::first_part(rest);
                let (x, y) = square::middle(cells);
                rest ^= cells;
                self.patches.push(Patch {
                    cells,
                    middle: block.walk().offset(x, y),
                    mean_toll: if is_safe {
                        0
                    } else {
                        mean_toll(field, cells, block)
                    },
                    is_safe,
                });
            }
        }
        self.frontier.make_room(self.patches.len());
        let range = (first, self.patches.len() as u32);
        self.split[index] = Some(range);
        range
    }
}

fn mean_toll(field: &Field<impl Fn(Walk) -> u32>, cells: u64, block: Block) -> u32 {
    /// Eight cells, no two in one row or column.
    const SAMPLE: u64 = 0x0840_0410_0280_2001;
    let sample = if cells & SAMPLE == 0 {
        cells
    } else {
        cells & SAMPLE
    };
    cells_of(sample, block).map(&field.toll).sum::<u32>() / sample.count_ones()
}
