//! The bookkeeping that every best-first search here shares.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const UNREACHED: u32 = u32::MAX;
/// The parent of a node where the search starts.
pub const ROOT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Node<T> {
    /// Numbers the place, from 0.
    pub slot: u32,
    pub cost: u32,
    pub parent: u32,
    pub place: T,
}

/// A cheaper way to a place adds a node, and the dearer one is skipped when its turn comes. So a
/// place is opened again when an estimate has misled the search.
#[derive(Clone, Debug, Default)]
pub struct Frontier<T> {
    least_cost: Vec<u32>,
    nodes: Vec<Node<T>>,
    /// The estimate in the high half, and the node's number, inverted, in the low: of equals, the
    /// newest goes first.
    queue: BinaryHeap<Reverse<u64>>,
}

impl<T: Copy> Frontier<T> {
    /// Takes time in proportion to the last search, not to the grid.
    pub fn reset(&mut self, slots: usize) {
        for node in self.nodes.drain(..) {
            self.least_cost[node.slot as usize] = UNREACHED;
        }
        self.queue.clear();
        self.make_room(slots);
    }

    pub fn nodes(&self) -> &[Node<T>] {
        &self.nodes
    }

    /// Gives every place a new slot, in the middle of a search.
    pub fn renumber(&mut self, slots: usize, mut slot_of: impl FnMut(T) -> u32) {
        for node in &self.nodes {
            self.least_cost[node.slot as usize] = UNREACHED;
        }
        self.make_room(slots);
        // Of the nodes for one place, the last is the cheapest.
        for node in &mut self.nodes {
            node.slot = slot_of(node.place);
            self.least_cost[node.slot as usize] = node.cost;
        }
    }

    pub fn make_room(&mut self, slots: usize) {
        if self.least_cost.len() < slots {
            self.least_cost.resize(slots, UNREACHED);
        }
    }

    #[inline]
    pub fn least_cost(&self, slot: u32) -> u32 {
        self.least_cost[slot as usize]
    }

    /// `remaining` estimates the cost from the node to the goal.
    #[inline]
    pub fn offer(&mut self, node: Node<T>, remaining: impl FnOnce() -> u32) {
        let least = &mut self.least_cost[node.slot as usize];
        if node.cost < *least {
            *least = node.cost;
            let estimate = node.cost.saturating_add(remaining());
            let number = self.nodes.len() as u32;
            self.nodes.push(node);
            self.queue
                .push(Reverse(u64::from(estimate) << 32 | u64::from(!number)));
        }
    }

    /// The most promising node, and its number.
    #[inline]
    pub fn pop(&mut self) -> Option<(u32, Node<T>)> {
        loop {
            let number = !(self.queue.pop()?.0 as u32);
            let node = self.nodes[number as usize];
            if node.cost == self.least_cost[node.slot as usize] {
                return Some((number, node));
            }
        }
    }

    /// The nodes from this one back to its root.
    pub fn ancestry(&self, number: u32) -> impl Iterator<Item = &Node<T>> {
        let node = |number: u32| self.nodes.get(number as usize);
        std::iter::successors(node(number), move |child| node(child.parent))
    }
}
