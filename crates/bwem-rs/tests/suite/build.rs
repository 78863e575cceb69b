//! Terrain for tests.

use bwem_rs::{Neutral, NeutralId, NeutralKind, Terrain, TilePosition, WalkPosition};

/// A left edge, a top edge, a width and a height, in tiles.
pub type Rectangle = (i32, i32, u32, u32);

/// Sea, with buildable ground in the given rectangles.
pub fn land(width: u32, height: u32, rectangles: &[Rectangle]) -> Terrain {
    let is_land = |x: u32, y: u32| {
        let (x, y) = (x as i32, y as i32);
        rectangles.iter().any(|&(left, top, wide, high)| {
            (left..left + wide as i32).contains(&x) && (top..top + high as i32).contains(&y)
        })
    };
    let buildable: Vec<_> = (0..width * height)
        .map(|i| is_land(i % width, i / width))
        .collect();
    let tile_of = |cell: u32| (cell / (width * 4) / 4 * width + cell % (width * 4) / 4) as usize;
    Terrain {
        width,
        height,
        walkable: (0..width * height * 16)
            .map(|cell| buildable[tile_of(cell)])
            .collect(),
        ground_height: vec![0; buildable.len()],
        buildable,
        starts: Vec::new(),
        neutrals: Vec::new(),
    }
}

pub fn add(
    terrain: &mut Terrain,
    kind: NeutralKind,
    (x, y, width, height): Rectangle,
    resources: u32,
) -> NeutralId {
    let id = NeutralId(terrain.neutrals.len() as u32);
    terrain.neutrals.push(Neutral {
        id,
        kind,
        tile: TilePosition::new(x, y),
        width,
        height,
        resources,
    });
    id
}

pub fn mineral(terrain: &mut Terrain, x: i32, y: i32, resources: u32) -> NeutralId {
    add(terrain, NeutralKind::Mineral, (x, y, 2, 1), resources)
}

pub fn cell_of_tile(x: i32, y: i32) -> WalkPosition {
    TilePosition::new(x, y).to_walk()
}
