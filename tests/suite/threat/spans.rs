//! The span map and the spatial hash, against plain sets.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use skitter::grid::{Pixel, PixelBox, RoundedBox, SpanMap, SpatialHash, Walk, approx_length};

use super::scene::seeded;

fn holds(shape: RoundedBox, at: Pixel) -> bool {
    let dx = (shape.core.left - at.x).max(at.x - shape.core.right).max(0);
    let dy = (shape.core.top - at.y).max(at.y - shape.core.bottom).max(0);
    approx_length(dx, dy) <= shape.radius
}

fn pixels(cell: Walk) -> impl Iterator<Item = Pixel> {
    (0..64).map(move |n| cell.corner().offset(n % 8, n / 8))
}

fn square(cells: i32) -> impl Iterator<Item = Walk> {
    (-cells..cells).flat_map(move |y| (-cells..cells).map(move |x| Walk::new(x, y)))
}

/// Small enough that the game's distance rule leaves no stray pixels.
fn small_shape() -> impl Strategy<Value = RoundedBox> {
    (-60..40, -60..40, 0..50, 0..50, 0..16).prop_map(|(left, top, width, height, radius)| {
        let core = PixelBox {
            left,
            top,
            right: left + width,
            bottom: top + height,
        };
        RoundedBox { core, radius }
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn span_map_holds_what_was_added_and_not_carved(edits in vec((any::<bool>(), small_shape()), 1..12)) {
        let (mut spans, mut cells) = (SpanMap::default(), BTreeSet::new());
        for (adds, shape) in edits {
            if adds {
                spans.add(shape);
                cells.extend(square(15).filter(|&cell| pixels(cell).any(|at| holds(shape, at))));
            } else {
                spans.carve(shape);
                cells.retain(|&cell| !pixels(cell).all(|at| holds(shape, at)));
            }
        }
        prop_assert_eq!(&spans.cells().collect::<BTreeSet<_>>(), &cells);
        prop_assert!(square(15).all(|cell| spans.contains(cell) == cells.contains(&cell)));
        let runs = spans.runs();
        prop_assert!(runs.windows(2).all(|two| (two[0].y, two[0].right) < (two[1].y, two[1].left)));
    }

    #[test]
    fn spatial_hash_finds_each_item_in_range_once(
        points in vec((-100..2200, -100..2200), 0..60), x in -100..2200, y in -100..2200, radius in 0..700,
    ) {
        let mut hash = SpatialHash::new(64, 64);
        hash.insert(Pixel::new(x, y), usize::MAX);
        hash.clear();
        for (index, &(x, y)) in points.iter().enumerate() {
            hash.insert(Pixel::new(x, y), index);
        }
        let found: Vec<usize> = hash.near(Pixel::new(x, y), radius).collect();
        prop_assert!(!found.contains(&usize::MAX));
        for (index, &(px, py)) in points.iter().enumerate() {
            let times = found.iter().filter(|&&other| other == index).count();
            let distance = (px - x).abs().max((py - y).abs());
            prop_assert!(times <= 1 && (times == 1 || distance > radius));
            prop_assert!(times == 0 || distance < radius + 512);
        }
    }
}

#[test]
fn circle_of_any_radius_covers_every_pixel_in_range_and_carves_none_outside() {
    for radius in 0..520 {
        let circle = RoundedBox::circle(Pixel::new(radius % 8, radius / 8 % 8), radius);
        let mut disc = SpanMap::default();
        disc.add(circle);
        let mut rim = disc.clone();
        rim.carve(circle);
        let is_near_edge =
            |cell: &Walk| (cell.center().distance(Pixel::default()) - radius).abs() < 40;
        for cell in square(radius / 8 + 3).filter(is_near_edge) {
            let inside = pixels(cell).filter(|&at| holds(circle, at)).count();
            assert!(inside == 0 || disc.contains(cell), "{radius} {cell:?}");
            assert!(
                inside == 0 || inside == 64 || rim.contains(cell),
                "{radius} {cell:?}"
            );
        }
    }
}
