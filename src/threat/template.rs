//! A stamp's cells, worked out once.

use crate::grid::{SpanMap, Walk};

/// A cell relative to a template's origin.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    /// In a plane's array. Working it out for each cell makes sliding over twice as slow.
    pub index: i32,
    pub x: i16,
    pub y: i16,
}

#[derive(Debug)]
pub struct Template {
    pub shape: SpanMap,
    pub area: usize,
    /// The corners of the bounding box, both inside it.
    pub first: Walk,
    pub last: Walk,
    /// By `slot`; all empty for what never moves.
    rims: [Vec<Offset>; 9],
}

fn slot(step: Walk) -> usize {
    (step.y * 3 + step.x + 4) as usize
}

impl Template {
    /// For planes whose rows are `stride` cells apart.
    pub fn new(shape: SpanMap, moves: bool, stride: usize) -> Self {
        let (mut first, mut last, mut area) = (Walk::default(), Walk::default(), 0);
        for run in shape.runs() {
            first = Walk::new(first.x.min(run.left), first.y.min(run.y));
            last = Walk::new(last.x.max(run.right - 1), last.y.max(run.y));
            area += (run.right - run.left) as usize;
        }
        let mut rims: [Vec<Offset>; 9] = Default::default();
        let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| Walk::new(x, y)));
        for step in steps.filter(|_| moves) {
            let mut rim = shape.clone();
            rim.carve_shifted(&shape, step);
            let offset = |at: Walk| Offset {
                index: at.y * stride as i32 + at.x,
                x: at.x as i16,
                y: at.y as i16,
            };
            rims[slot(step)] = rim.cells().map(offset).collect();
        }
        Self {
            shape,
            area,
            first,
            last,
            rims,
        }
    }

    /// The cells that the shape leaves when it moves by `step`, to a neighbouring cell.
    ///
    /// Those that it enters are the ones it would leave by stepping back.
    pub fn rim(&self, step: Walk) -> &[Offset] {
        &self.rims[slot(step)]
    }

    /// Whether going this many cells one step at a time is less work than painting anew.
    pub fn slides(&self, steps: i32) -> bool {
        // Whole runs are painted with vector instructions, at about a quarter of the cost a cell.
        let rim = self.rim(Walk::new(1, 1)).len();
        rim > 0 && rim * steps as usize <= (self.area / 4).max(rim)
    }

    /// How many cells it extends from its origin on either axis.
    pub fn extent(&self) -> i32 {
        (-self.first.x.min(self.first.y)).max(self.last.x.max(self.last.y))
    }
}
