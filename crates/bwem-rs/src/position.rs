//! The game's three scales of coordinates. All count from the top left corner.

pub(crate) const CELL_PIXELS: i32 = 8;
pub(crate) const TILE_PIXELS: i32 = 32;
pub(crate) const TILE_CELLS: i32 = 4;

macro_rules! coordinates {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            /// Grows to the right.
            pub x: i32,
            /// Grows downwards.
            pub y: i32,
        }

        impl $name {
            /// The position with these coordinates.
            pub const fn new(x: i32, y: i32) -> Self {
                Self { x, y }
            }
        }
    };
}

coordinates! {
    /// A pixel.
    Position
}
coordinates! {
    /// A walk cell: 8×8 pixels.
    WalkPosition
}
coordinates! {
    /// A build tile: 32×32 pixels, or 4×4 walk cells.
    TilePosition
}

impl Position {
    /// The walk cell that holds this pixel.
    pub const fn to_walk(self) -> WalkPosition {
        WalkPosition::new(
            self.x.div_euclid(CELL_PIXELS),
            self.y.div_euclid(CELL_PIXELS),
        )
    }
}

impl WalkPosition {
    /// The pixel in the middle of this cell.
    pub const fn center(self) -> Position {
        Position::new(
            self.x.saturating_mul(CELL_PIXELS) | (CELL_PIXELS / 2),
            self.y.saturating_mul(CELL_PIXELS) | (CELL_PIXELS / 2),
        )
    }

    /// The tile that holds this cell.
    pub const fn to_tile(self) -> TilePosition {
        TilePosition::new(self.x.div_euclid(TILE_CELLS), self.y.div_euclid(TILE_CELLS))
    }

    /// In cells, between cells of the map.
    pub(crate) fn squared_distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).pow(2) + self.y.abs_diff(other.y).pow(2)
    }

    pub(crate) fn pixels_to(self, other: Self) -> u32 {
        pixels_from_squared_cells(self.squared_distance(other))
    }
}

impl TilePosition {
    /// The top left walk cell of this tile.
    pub const fn to_walk(self) -> WalkPosition {
        WalkPosition::new(
            self.x.saturating_mul(TILE_CELLS),
            self.y.saturating_mul(TILE_CELLS),
        )
    }
}

pub(crate) fn pixels_from_squared_cells(squared: u32) -> u32 {
    rounded_root(squared * (CELL_PIXELS * CELL_PIXELS) as u32)
}

/// The same on every platform: no integer's root is near enough to a half for precision to matter.
pub(crate) fn rounded_root(squared: u32) -> u32 {
    (f64::from(squared).sqrt() + 0.5) as u32
}

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub corner: TilePosition,
    pub width: i32,
    pub height: i32,
}

impl Footprint {
    /// Where a Hatchery, Nexus or Command Center stands.
    pub fn depot(corner: TilePosition) -> Self {
        Self {
            corner,
            width: 4,
            height: 3,
        }
    }

    pub fn tile(corner: TilePosition) -> Self {
        Self {
            corner,
            width: 1,
            height: 1,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (1 - other.width..self.width).contains(&(other.corner.x - self.corner.x))
            && (1 - other.height..self.height).contains(&(other.corner.y - self.corner.y))
    }

    pub fn grown(self, tiles: i32) -> Self {
        Self {
            corner: TilePosition::new(self.corner.x - tiles, self.corner.y - tiles),
            width: self.width + 2 * tiles,
            height: self.height + 2 * tiles,
        }
    }

    /// Its tiles that lie on a map of this size, row by row.
    pub fn tiles_within(self, (width, height): (i32, i32)) -> impl Iterator<Item = TilePosition> {
        let TilePosition { x, y } = self.corner;
        let columns = x.max(0)..(x + self.width).min(width);
        (y.max(0)..(y + self.height).min(height))
            .flat_map(move |y| columns.clone().map(move |x| TilePosition::new(x, y)))
    }

    pub fn contains(self, tile: TilePosition) -> bool {
        (0..self.width).contains(&(tile.x - self.corner.x))
            && (0..self.height).contains(&(tile.y - self.corner.y))
    }

    pub fn center(self) -> Position {
        Position::new(
            (2 * self.corner.x + self.width) * TILE_PIXELS / 2,
            (2 * self.corner.y + self.height) * TILE_PIXELS / 2,
        )
    }

    /// From its nearest pixel.
    pub fn pixels_to(self, point: Position) -> u32 {
        let gap = |value: i32, first_tile: i32, tiles: i32| {
            let first = first_tile * TILE_PIXELS;
            value.abs_diff(value.clamp(first, first + tiles * TILE_PIXELS - 1))
        };
        let across = gap(point.x, self.corner.x, self.width);
        let down = gap(point.y, self.corner.y, self.height);
        rounded_root(across * across + down * down)
    }
}
