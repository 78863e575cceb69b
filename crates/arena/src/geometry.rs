//! Boxes and distances, in pixels, as the game measures them.

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType};

/// The game's approximation of the distance between two points.
pub fn distance(a: Position, b: Position) -> i32 {
    a.get_approx_distance(b)
}

/// The point `length` pixels from `from` in the direction of `to`.
pub fn toward(from: Position, to: Position, length: i32) -> Position {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let whole = ((dx * dx + dy * dy) as f32).sqrt().max(1.0);
    let scaled = |delta: i32| (delta as f32 * length as f32 / whole) as i32;
    Position::new(from.x + scaled(dx), from.y + scaled(dy))
}

pub fn mean(points: impl IntoIterator<Item = Position>) -> Option<Position> {
    let (sum, count) = points
        .into_iter()
        .fold((Position::default(), 0), |(sum, count), at| {
            (sum + at, count + 1)
        });
    (count > 0).then(|| sum / count)
}

/// Every offset of at most `radius` steps each way, ring by ring from the centre.
pub fn rings(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    let ring = |r: i32| {
        // From the middle of each side to its ends, so that nearer offsets come first.
        let along = (1..=2 * r).map(|n| if n % 2 == 0 { n / 2 } else { -(n / 2) });
        along.flat_map(move |t| [(t, r), (r, -t), (-t, -r), (-r, t)])
    };
    std::iter::once((0, 0)).chain((1..=radius).flat_map(ring))
}

/// How far a unit's box reaches from its centre.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Body {
    left: i32,
    up: i32,
    right: i32,
    down: i32,
}

impl Body {
    pub fn of(kind: UnitType) -> Self {
        Self {
            left: kind.dimension_left(),
            up: kind.dimension_up(),
            right: kind.dimension_right(),
            down: kind.dimension_down(),
        }
    }

    pub fn at(self, centre: Position) -> Rect {
        Rect {
            left: centre.x - self.left,
            top: centre.y - self.up,
            right: centre.x + self.right,
            bottom: centre.y + self.down,
        }
    }
}

/// A box that includes all four of its edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn point(at: Position) -> Self {
        Self {
            left: at.x,
            top: at.y,
            right: at.x,
            bottom: at.y,
        }
    }

    pub fn walk_cell(x: i32, y: i32) -> Self {
        Self {
            left: x * 8,
            top: y * 8,
            right: x * 8 + 7,
            bottom: y * 8 + 7,
        }
    }

    /// The whole tiles that a building takes.
    pub fn footprint(kind: UnitType, centre: Position) -> Self {
        let (x, y) = (kind.tile_width() * 16, kind.tile_height() * 16);
        Self {
            left: centre.x - x,
            top: centre.y - y,
            right: centre.x + x - 1,
            bottom: centre.y + y - 1,
        }
    }

    /// The smallest box that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            left: self.left - by,
            top: self.top - by,
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    /// The centres at which `body` would overlap this box.
    pub fn blocking(self, body: Body) -> Self {
        Self {
            left: self.left - body.right,
            top: self.top - body.down,
            right: self.right + body.left,
            bottom: self.bottom + body.up,
        }
    }

    /// The centres at which `body` is wholly inside this box.
    pub fn holding(self, body: Body) -> Self {
        Self {
            left: self.left + body.left,
            top: self.top + body.up,
            right: self.right - body.right,
            bottom: self.bottom - body.down,
        }
    }

    pub fn centre(self) -> Position {
        Position::new(
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        )
    }

    pub fn contains(self, at: Position) -> bool {
        self.left <= at.x && at.x <= self.right && self.top <= at.y && at.y <= self.bottom
    }

    pub fn intersects(self, other: Self) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }

    pub fn nearest_to(self, at: Position) -> Position {
        Position::new(
            at.x.max(self.left).min(self.right),
            at.y.max(self.top).min(self.bottom),
        )
    }

    pub fn distance_to(self, at: Position) -> i32 {
        distance(self.nearest_to(at), at)
    }

    /// The edge-to-edge distance: 0 for boxes that touch.
    pub fn gap(self, other: Self) -> i32 {
        let dx = (other.left - self.right).max(self.left - other.right) - 1;
        let dy = (other.top - self.bottom).max(self.top - other.bottom) - 1;
        distance(Position::default(), Position::new(dx.max(0), dy.max(0)))
    }

    /// The cells, `1 << shift` pixels wide, that the box touches.
    pub fn cells(self, shift: u32) -> impl Iterator<Item = (i32, i32)> {
        (self.top >> shift..=self.bottom >> shift)
            .flat_map(move |y| (self.left >> shift..=self.right >> shift).map(move |x| (x, y)))
    }

    pub fn tiles(self) -> impl Iterator<Item = TilePosition> {
        self.cells(5).map(|(x, y)| TilePosition::new(x, y))
    }
}
