//! The fewest walk cells that close one piece of ground off from another.
//!
//! By Menger's theorem they are as many as the paths between the two that share no cell, so this
//! is a maximum flow in which each cell is an entry and an exit, joined by a capacity of one.

use std::collections::VecDeque;

use crate::path::Space;
use crate::path::pixels::SIDES;

pub type Cell = (i32, i32);
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Inside,
    Open,
    Outside,
    Closed,
}

pub struct Cut {
    /// The cells of each way in.
    pub entrances: Vec<Vec<Cell>>,
    /// For each cell, whether it is on the inner side.
    pub enclosed: Vec<bool>,
}

/// Of equal cuts, this finds the one nearest to the inside.
pub fn narrowest(space: &Space, ground: impl Fn(Cell) -> Ground) -> Cut {
    let cell_of = |index: usize| (index as i32 % space.columns, index as i32 / space.columns);
    let ground: Vec<Ground> = (0..(space.columns * space.rows) as usize)
        .map(|index| ground(cell_of(index)))
        .collect();
    let inside: Vec<usize> = (0..ground.len())
        .filter(|&index| ground[index] == Ground::Inside)
        .collect();
    // For each cell on a path, the one before it.
    let mut fed_by = vec![NONE; ground.len()];
    // Node `2 * cell` is a cell's entry and `2 * cell + 1` its exit.
    let mut came_from = vec![NONE; 2 * ground.len()];
    loop {
        came_from.fill(NONE);
        let mut open: VecDeque<usize> = inside.iter().map(|cell| 2 * cell + 1).collect();
        for &node in &open {
            (came_from[node], came_from[node - 1]) = (node as u32, node as u32);
        }
        let mut end = None;
        while let Some(node) = open.pop_front() {
            let cell = node / 2;
            let mut visit = |next: usize| {
                if came_from[next] == NONE {
                    came_from[next] = node as u32;
                    open.push_back(next);
                }
            };
            if ground[cell] == Ground::Outside {
                end = Some(node);
                break;
            } else if node % 2 == 0 {
                visit(
                    2 * if fed_by[cell] == NONE {
                        cell
                    } else {
                        fed_by[cell] as usize
                    } + 1,
                );
            } else {
                let (x, y) = cell_of(cell);
                let neighbours = SIDES
                    .into_iter()
                    .filter(|&side| space.joins(x, y, side))
                    .filter_map(|(dx, dy)| space.index(x + dx, y + dy));
                neighbours
                    .chain([cell])
                    .filter(|&next| ground[next] != Ground::Closed)
                    .for_each(|next| visit(2 * next));
            }
        }
        let Some(mut node) = end else { break };
        while came_from[node] as usize != node {
            let before = came_from[node] as usize;
            if node % 2 == 0 {
                fed_by[node / 2] = if before / 2 == node / 2 {
                    NONE
                } else {
                    before as u32 / 2
                };
            }
            node = before;
        }
    }
    let enclosed: Vec<bool> = (0..ground.len())
        .map(|cell| came_from[2 * cell + 1] != NONE)
        .collect();
    let cells = (0..ground.len()).filter(|&cell| came_from[2 * cell] != NONE && !enclosed[cell]);
    Cut {
        entrances: groups(cells.map(cell_of).collect(), |a, b| {
            (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= 2
        }),
        enclosed,
    }
}

/// Splits `items` into the groups that `linked` pairs hold together.
pub fn groups<T: Copy>(mut items: Vec<T>, linked: impl Fn(T, T) -> bool) -> Vec<Vec<T>> {
    let mut groups = Vec::new();
    while let Some(first) = items.pop() {
        let mut group = vec![first];
        let mut done = 0;
        while let Some(&member) = group.get(done) {
            group.extend(items.extract_if(.., |other| linked(member, *other)));
            done += 1;
        }
        groups.push(group);
    }
    groups
}
