//! Bounding boxes.

use super::{Pixel, approx_length};

/// A rectangle of pixels. All four edges are inside it, as in the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelBox {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl PixelBox {
    pub const fn grown(self, margin: i32) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    pub const fn contains(self, point: Pixel) -> bool {
        self.left <= point.x
            && point.x <= self.right
            && self.top <= point.y
            && point.y <= self.bottom
    }

    /// The edge-to-edge distance that weapon ranges are compared with; 0 for boxes that touch.
    pub fn gap(self, other: Self) -> i32 {
        let dx = (self.left - other.right).max(other.left - self.right) - 1;
        let dy = (self.top - other.bottom).max(other.top - self.bottom) - 1;
        approx_length(dx.max(0), dy.max(0))
    }
}
