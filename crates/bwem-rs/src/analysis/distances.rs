//! Ground distances from a chokepoint to every tile of its two areas.

use std::collections::VecDeque;

use super::Passage;
use super::spots::{EAST, Graph, NORTH, SOUTH, Spot, WEST};
use crate::grid::Grid;

/// In pixels.
const STRAIGHT_STEP: u32 = 32;
const DIAGONAL_STEP: u32 = 45;

/// The distances from one chokepoint over one area.
pub(crate) struct Field {
    /// The node beside the chokepoint.
    origin: u16,
    /// Pixels from the chokepoint's centre to the edge of the area.
    lead: u32,
    /// Pixels from the origin to each node.
    distances: Vec<u32>,
}

impl Field {
    pub fn to_spot(&self, spot: Spot) -> u32 {
        self.lead + self.distances[usize::from(spot.node)]
    }

    /// To the chokepoint of another field over the same area.
    pub fn to_field(&self, other: &Self) -> u32 {
        self.lead + self.distances[usize::from(other.origin)] + other.lead
    }

    /// A lower bound on the way between two spots, by the triangle inequality. It allows for
    /// rounding to tiles, and for steps in eight directions being up to a twelfth too long.
    pub fn least_between(&self, [a, b]: [Spot; 2]) -> u32 {
        (self.to_spot(a).abs_diff(self.to_spot(b)) * 12 / 13).saturating_sub(DIAGONAL_STEP)
    }
}

pub(super) fn fields(
    grid: Grid,
    spots: &[Spot],
    graphs: &[Graph],
    passage: &Passage,
) -> [Field; 2] {
    [0, 1].map(|side| {
        let doorstep = passage.doorsteps[side];
        let origin = spots[grid.cell(doorstep)].node;
        let distances = distances_from(&graphs[passage.areas[side].index()], origin);
        Field {
            origin,
            lead: doorstep.pixels_to(passage.center),
            distances,
        }
    })
}

/// Dijkstra's algorithm. With a queue for each length of step both stay sorted, so it needs no heap.
fn distances_from(graph: &Graph, origin: u16) -> Vec<u32> {
    let mut distances = vec![u32::MAX; graph.len()];
    distances[usize::from(origin)] = 0;
    let mut straight = VecDeque::from([(0, origin)]);
    let mut diagonal = VecDeque::new();
    loop {
        let take_diagonal = diagonal
            .front()
            .is_some_and(|first| straight.front().is_none_or(|other| first < other));
        let next = if take_diagonal {
            diagonal.pop_front()
        } else {
            straight.pop_front()
        };
        let Some((distance, node)) = next else {
            return distances;
        };
        if distance > distances[usize::from(node)] {
            continue;
        }
        let mut reach = |queue: &mut VecDeque<_>, node: u16, distance: u32| {
            if distance < distances[usize::from(node)] {
                distances[usize::from(node)] = distance;
                queue.push_back((distance, node));
            }
        };
        let sides = graph[usize::from(node)];
        for side in sides {
            reach(&mut straight, side, distance + STRAIGHT_STEP);
        }
        for (vertical, horizontal) in [(NORTH, WEST), (NORTH, EAST), (SOUTH, WEST), (SOUTH, EAST)] {
            // Both ways round must lead to the same tile, or the step would cut a corner.
            let corner = graph[usize::from(sides[vertical])][horizontal];
            if corner == graph[usize::from(sides[horizontal])][vertical] {
                reach(&mut diagonal, corner, distance + DIAGONAL_STEP);
            }
        }
    }
}
