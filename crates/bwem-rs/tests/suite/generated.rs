//! Properties of seeded random terrain, checked against brute force.

use std::collections::BTreeSet;

use bwem_rs::{Map, NeutralKind, Terrain, TilePosition, WalkPosition};

use crate::build::{add, land};

/// SplitMix64, so that a seed gives the same terrain on every platform.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % u64::from(limit)) as u32
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }
}

/// Rooms and corridors, speckled with rocks and heaped with neutrals.
fn terrain(seed: u64, width: u32, height: u32) -> Terrain {
    let random = &mut Random(seed);
    let tiles = width * height;
    let place = |random: &mut Random, (wide, high): (u32, u32)| {
        let x = random.below(width + wide - 1) as i32 + 1 - wide as i32;
        (
            x,
            random.below(height + high - 1) as i32 + 1 - high as i32,
            wide,
            high,
        )
    };
    let shapes = [
        (12, 12),
        (8, 9),
        (16, 7),
        (20, 2),
        (2, 20),
        (14, 1),
        (3, 16),
        (3, 3),
    ];
    let pieces: Vec<_> = (0..=tiles / (30 + random.below(40)))
        .map(|_| {
            let shape = random.pick(&shapes);
            place(random, shape)
        })
        .collect();
    let mut terrain = land(width, height, &pieces);
    let rockiness = random.pick(&[0, 1, 20]);
    for tile in &mut terrain.buildable {
        *tile &= random.below(40) >= rockiness;
    }
    for cell in &mut terrain.walkable {
        *cell &= random.below(400) >= rockiness;
    }
    let kinds = [
        (NeutralKind::Mineral, (2, 1)),
        (NeutralKind::Mineral, (2, 1)),
        (NeutralKind::Geyser, (4, 2)),
        (NeutralKind::Building, (4, 3)),
        (NeutralKind::Building, (1, 1)),
    ];
    for _ in 0..tiles / random.pick(&[25, 60, 300]) {
        let (kind, size) = random.pick(&kinds);
        let spot = place(random, size);
        for _ in 0..random.pick(&[1, 1, 1, 3]) {
            add(&mut terrain, kind, spot, random.pick(&[0, 8, 1500]));
        }
    }
    let (x, y, wide, high) = pieces[0];
    if wide >= 8 && high >= 7 && x >= 0 && y >= 0 && x + 8 <= width as i32 && y + 7 <= height as i32
    {
        terrain.starts.push(TilePosition::new(x + 2, y + 2));
    }
    terrain
}

fn for_each_map(seeds: u64, mut check: impl FnMut(&Terrain, Map, &mut Random)) {
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut random = Random(!seed);
        let (width, height) = match seed {
            0 => (1, 1),
            1 => (256, 1),
            _ => (1 + random.below(80), 1 + random.below(80)),
        };
        let terrain = terrain(seed, width, height);
        check(&terrain, Map::new(&terrain).unwrap(), &mut random);
    }
}

fn cells(terrain: &Terrain) -> impl Iterator<Item = WalkPosition> + use<> {
    let (width, height) = (terrain.width as i32 * 4, terrain.height as i32 * 4);
    (0..height).flat_map(move |y| (0..width).map(move |x| WalkPosition::new(x, y)))
}

fn cells_in_areas(terrain: &Terrain, map: &Map) -> Vec<WalkPosition> {
    cells(terrain)
        .filter(|&at| map.area_at(at).is_some())
        .collect()
}

fn sides(at: WalkPosition) -> [WalkPosition; 4] {
    [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(x, y)| WalkPosition::new(at.x + x, at.y + y))
}

/// The connected pieces of ground that the map's standing neutrals leave free.
fn flood_fill(terrain: &Terrain, map: &Map) -> Vec<Vec<WalkPosition>> {
    let (width, height) = (terrain.width as i32, terrain.height as i32);
    let on_map =
        |at: WalkPosition| (0..width * 4).contains(&at.x) && (0..height * 4).contains(&at.y);
    let index = |at: WalkPosition| (at.y * width * 4 + at.x) as usize;
    let is_ground = |at: WalkPosition| {
        let mut block = (0..9).map(|i| WalkPosition::new(at.x + i % 3 - 1, at.y + i / 3 - 1));
        terrain.buildable[(at.y / 4 * width + at.x / 4) as usize]
            || block.all(|near| !on_map(near) || terrain.walkable[index(near)])
    };
    let mut free: Vec<_> = cells(terrain).map(is_ground).collect();
    for neutral in map.neutrals() {
        let (corner, wide) = (neutral.tile.to_walk(), neutral.width as i32 * 4);
        let under = (0..wide * neutral.height as i32 * 4)
            .map(|i| WalkPosition::new(corner.x + i % wide, corner.y + i / wide));
        under
            .filter(|&at| on_map(at))
            .for_each(|at| free[index(at)] = false);
    }
    let mut pieces = Vec::new();
    for seed in cells(terrain) {
        let (mut piece, mut pending) = (Vec::new(), vec![seed]);
        while let Some(at) = pending.pop() {
            if on_map(at) && std::mem::take(&mut free[index(at)]) {
                piece.push(at);
                pending.extend(sides(at));
            }
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces
}

/// A cell of each piece that is more than a pocket.
fn rooms(terrain: &Terrain, map: &Map) -> BTreeSet<WalkPosition> {
    let large = flood_fill(terrain, map)
        .into_iter()
        .filter(|piece| piece.len() >= 400);
    large
        .filter_map(|piece| piece.into_iter().find(|&at| map.area_at(at).is_some()))
        .collect()
}

/// `rooms` are those of the untouched map. Returns how many pairs of them are still apart.
fn check_against_flood_fill(
    terrain: &Terrain,
    map: &Map,
    rooms: &BTreeSet<WalkPosition>,
    random: &mut Random,
) -> u32 {
    let mut large = Vec::new();
    for mut piece in flood_fill(terrain, map) {
        piece.retain(|&at| map.area_at(at).is_some());
        let Some(&first) = piece.first() else {
            continue;
        };
        let areas: BTreeSet<_> = piece.iter().filter_map(|&at| map.area_at(at)).collect();
        assert!(
            areas
                .iter()
                .all(|&area| map.is_connected(area, map.area_at(first).unwrap()))
        );
        assert!(map.path(random.pick(&piece), random.pick(&piece)).is_some());
        large.extend(piece.into_iter().find(|at| rooms.contains(at)));
    }
    let pairs = large
        .iter()
        .enumerate()
        .flat_map(|(i, &from)| large[..i].iter().map(move |&to| (from, to)));
    pairs
        .inspect(|&(from, to)| assert_eq!(map.path(from, to), None, "{from:?} to {to:?}"))
        .count() as u32
}

#[test]
fn path_exists_where_a_flood_fill_says_so_as_neutrals_fall() {
    let (mut separate, mut opened) = (0, 0);
    let blocked = |map: &Map| {
        map.chokepoints()
            .iter()
            .filter(|chokepoint| chokepoint.is_blocked())
            .count()
    };
    for_each_map(150, |terrain, mut map, random| {
        opened += blocked(&map);
        let rooms = rooms(terrain, &map);
        for share in [3, 2, 1] {
            separate += check_against_flood_fill(terrain, &map, &rooms, random);
            for neutral in &terrain.neutrals {
                if random.below(share) == 0 {
                    map = map.without_neutral(neutral.id);
                }
            }
        }
        check_against_flood_fill(terrain, &map, &rooms, random);
        assert_eq!(blocked(&map), 0);
    });
    assert!(
        separate > 100 && opened > 100,
        "{separate} separate pairs, {opened} walls"
    );
}

#[test]
fn largest_map_agrees_with_a_flood_fill() {
    for seed in 0..3 {
        let terrain = terrain(seed, 256, 256);
        let map = Map::new(&terrain).unwrap();
        assert!(map.chokepoints().len() > 100);
        check_against_flood_fill(&terrain, &map, &rooms(&terrain, &map), &mut Random(seed));
    }
}

#[test]
fn areas_that_touch_share_an_open_chokepoint() {
    for_each_map(100, |terrain, map, _| {
        let open = map
            .chokepoints()
            .iter()
            .filter(|chokepoint| !chokepoint.is_blocked());
        let joined: BTreeSet<_> = open.map(bwem_rs::Chokepoint::areas).collect();
        for at in cells_in_areas(terrain, &map) {
            let here = map.area_at(at).unwrap();
            for there in sides(at).into_iter().filter_map(|side| map.area_at(side)) {
                assert!(here >= there || joined.contains(&[here, there]), "{at:?}");
            }
        }
    });
}

#[test]
fn altitude_and_nearest_area_equal_brute_force() {
    for_each_map(40, |terrain, map, random| {
        let all: Vec<_> = cells(terrain).collect();
        let beside = all.iter().flat_map(|&at| sides(at).into_iter().chain([at]));
        let sea: Vec<_> = beside.filter(|&at| map.is_sea(at)).collect();
        let inside = cells_in_areas(terrain, &map);
        for _ in 0..30 {
            let at = random.pick(&all);
            let squared = sea
                .iter()
                .map(|to| (to.x - at.x).pow(2) + (to.y - at.y).pow(2))
                .min()
                .unwrap();
            assert_eq!(
                map.altitude(at),
                (8.0 * f64::from(squared).sqrt()).round() as u32
            );
            let steps = |to: &WalkPosition| to.x.abs_diff(at.x) + to.y.abs_diff(at.y);
            let chosen = inside
                .iter()
                .filter(|&&to| map.area_at(to) == map.nearest_area(at));
            assert_eq!(chosen.map(steps).min(), inside.iter().map(steps).min());
        }
    });
}

#[test]
fn paths_cross_open_chokepoints_from_area_to_area_shortest_first() {
    let mut alternatives = 0;
    for_each_map(100, |terrain, map, random| {
        let inside = cells_in_areas(terrain, &map);
        for _ in 0..inside.len().min(10) {
            let (from, to) = (random.pick(&inside), random.pick(&inside));
            let paths = map.paths(from, to, 6);
            assert_eq!(
                paths.first().map(bwem_rs::Path::length),
                map.ground_distance(to, from)
            );
            assert!(paths.is_sorted_by_key(bwem_rs::Path::length));
            assert_eq!(
                paths
                    .iter()
                    .map(bwem_rs::Path::chokepoints)
                    .collect::<BTreeSet<_>>()
                    .len(),
                paths.len()
            );
            for path in &paths {
                let end = path
                    .chokepoints()
                    .iter()
                    .try_fold(map.area_at(from).unwrap(), |area, &id| {
                        map[id].across_from(area).filter(|_| !map[id].is_blocked())
                    });
                assert_eq!(end, map.area_at(to));
            }
            alternatives += paths.len().saturating_sub(1);
        }
    });
    assert!(alternatives > 100, "{alternatives}");
}

#[test]
fn every_start_has_a_base_and_no_resource_has_two() {
    for_each_map(100, |terrain, map, _| {
        let starts = map.bases().iter().filter(|base| base.is_start());
        assert_eq!(
            starts.map(bwem_rs::Base::tile).collect::<Vec<_>>(),
            terrain.starts
        );
        let mut claimed = BTreeSet::new();
        for base in map.bases() {
            assert!(
                base.minerals()
                    .iter()
                    .chain(base.geysers())
                    .all(|&id| claimed.insert(id))
            );
            assert!(map[base.area()].bases().contains(&base.id()));
        }
    });
}

/// A deliberate change to the analysis changes the number; another platform must not.
#[test]
fn result_is_the_same_on_every_platform_and_for_any_order_of_neutrals() {
    let mut fingerprint = 0_u64;
    for_each_map(30, |terrain, map, random| {
        let mut reordered = terrain.clone();
        reordered.neutrals.reverse();
        let described = format!("{map:?}");
        assert_eq!(described, format!("{:?}", Map::new(&reordered).unwrap()));
        let all: Vec<_> = cells(terrain).collect();
        let paths = map.paths(random.pick(&all), random.pick(&all), 3);
        for byte in format!("{described}{paths:?}").bytes() {
            fingerprint = (fingerprint ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    });
    assert_eq!(fingerprint, 751_568_098_488_166_277);
}
