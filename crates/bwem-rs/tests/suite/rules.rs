//! One rule a test, on terrain drawn for it.

use bwem_rs::{Base, Map, NeutralKind, Terrain, TilePosition, WalkPosition};

use crate::build::{add, cell_of_tile, land, mineral};

const WEST: WalkPosition = WalkPosition::new(40, 40);
const EAST: WalkPosition = WalkPosition::new(160, 40);

/// Two rooms, and a corridor between them on rows 9 and 10.
fn rooms() -> Terrain {
    land(50, 20, &[(0, 0, 20, 20), (20, 9, 10, 2), (30, 0, 20, 20)])
}

#[test]
fn all_sea_has_no_areas_and_no_paths() {
    let map = Map::new(&land(64, 64, &[])).unwrap();
    assert!(map.areas().is_empty() && map.is_sea(WEST));
    assert_eq!(map.nearest_area(WEST), None);
    assert_eq!(map.ground_distance(WEST, EAST), None);
}

#[test]
fn all_land_is_one_area_that_peaks_in_the_middle() {
    let map = Map::new(&land(256, 256, &[(0, 0, 256, 256)])).unwrap();
    let [area] = map.areas() else {
        panic!("{map:?}")
    };
    assert_eq!(area.cell_count(), 1024 * 1024);
    assert_eq!(map.altitude(area.top()), 512 * 8);
    assert_eq!(map.ground_distance(WEST, EAST), Some(960));
}

#[test]
fn rock_is_a_lake_and_leaves_altitude_alone() {
    let map = Map::new(&land(
        21,
        21,
        &[
            (0, 0, 21, 10),
            (0, 11, 21, 10),
            (0, 0, 10, 21),
            (11, 0, 10, 21),
        ],
    ))
    .unwrap();
    assert!(map.is_lake(WEST) && !map.is_sea(WEST));
    assert_eq!((map.altitude(WEST), map.area_at(WEST)), (41 * 8, None));
    assert_eq!(map.nearest_area(WEST), Some(map.areas()[0].id()));
}

#[test]
fn corridor_is_a_chokepoint_as_wide_as_itself() {
    let mut terrain = rooms();
    terrain.ground_height = (0..1000)
        .map(|tile| if tile % 50 < 20 { 3 } else { 0 })
        .collect();
    let map = Map::new(&terrain).unwrap();
    let [chokepoint] = map.chokepoints() else {
        panic!("{map:?}")
    };
    assert_eq!(chokepoint.width(), 64);
    assert_eq!(chokepoint.ends().map(|end| end.y), [36, 43]);
    let [west, east] = [WEST, EAST].map(|at| map.area_at(at).unwrap());
    assert_eq!(chokepoint.across_from(west), Some(east));
    assert_eq!([west, east].map(|area| map[area].elevation()), [1, 0]);
    assert!(map.ground_distance(WEST, EAST).unwrap().abs_diff(960) <= 64);
}

#[test]
fn position_off_the_map_counts_as_the_nearest_on_it() {
    let map = Map::new(&rooms()).unwrap();
    let (far_west, far_east) = (
        WalkPosition::new(i32::MIN, i32::MIN),
        WalkPosition::new(i32::MAX, 0),
    );
    assert_eq!((map.altitude(far_west), map.area_at(far_west)), (0, None));
    assert_eq!(map.nearest_area(far_east), map.area_at(EAST));
    assert_eq!(map.path(far_west, far_east).unwrap().chokepoints().len(), 1);
}

#[test]
fn stack_blocks_until_its_last_neutral_is_gone() {
    let mut terrain = rooms();
    let stack = [(); 3].map(|()| add(&mut terrain, NeutralKind::Building, (24, 9, 2, 2), 0));
    let mut map = Map::new(&terrain).unwrap();
    for (gone, &id) in stack.iter().enumerate() {
        assert_eq!(map.chokepoints()[0].blocking_neutrals(), &stack[gone..]);
        assert_eq!(map.path(WEST, EAST), None);
        map = map.without_neutral(id);
    }
    assert!(map.path(WEST, EAST).is_some());
}

#[test]
fn thick_wall_opens_when_one_lane_is_clear() {
    let mut terrain = rooms();
    let [front_top, _, back_top, back_bottom] =
        [(22, 9), (22, 10), (24, 9), (24, 10)].map(|(x, y)| mineral(&mut terrain, x, y, 8));
    let dented = Map::new(&terrain).unwrap().without_neutral(front_top);
    assert_eq!(dented.without_neutral(back_bottom).path(WEST, EAST), None);
    assert!(dented.without_neutral(back_top).path(WEST, EAST).is_some());
}

#[test]
fn walls_close_behind_each_other_both_block() {
    let mut terrain = rooms();
    let [front, _, back, _] =
        [(22, 9), (22, 10), (25, 9), (25, 10)].map(|(x, y)| mineral(&mut terrain, x, y, 8));
    let dented = Map::new(&terrain).unwrap().without_neutral(front);
    assert_eq!(dented.path(WEST, EAST), None);
    assert!(dented.without_neutral(back).path(WEST, EAST).is_some());
}

#[test]
fn base_behind_a_wall_is_an_island_until_the_wall_falls() {
    let mut terrain = rooms();
    terrain.starts.push(TilePosition::new(4, 8));
    mineral(&mut terrain, 0, 9, 1500);
    mineral(&mut terrain, 47, 9, 1500);
    let wall = [9, 10].map(|y| mineral(&mut terrain, 24, y, 1500));
    let islands = |map: &Map| map.bases().iter().map(Base::is_island).collect::<Vec<_>>();
    let map = Map::new(&terrain).unwrap();
    assert_eq!(
        islands(&map),
        [false, true],
        "two rich blockers make no base"
    );
    assert_eq!(islands(&map.without_neutral(wall[0])), [false, false]);
}

#[test]
fn depot_keeps_three_tiles_from_its_minerals_but_may_cover_a_tiny_patch() {
    let mut terrain = land(40, 40, &[(0, 0, 40, 40)]);
    let line: Vec<_> = (17..22)
        .map(|y| mineral(&mut terrain, 5, y, 1500))
        .collect();
    let tiny = mineral(&mut terrain, 11, 19, 8);
    let map = Map::new(&terrain).unwrap();
    let [base] = map.bases() else {
        panic!("{map:?}")
    };
    assert_eq!(base.tile(), TilePosition::new(10, 18));
    assert_eq!(
        (base.minerals(), base.blocking_neutrals()),
        (&line[..], &[tiny][..])
    );
    let later = map.without_neutral(tiny).without_neutral(line[0]);
    let base = &later[base.id()];
    assert_eq!(
        (base.minerals(), base.blocking_neutrals()),
        (&line[1..], &[][..])
    );
}

#[test]
fn start_has_a_base_even_with_no_resources_or_in_the_sea() {
    let mut terrain = rooms();
    terrain.starts = vec![TilePosition::new(4, 8), TilePosition::new(23, 1)];
    let map = Map::new(&terrain).unwrap();
    assert_eq!(
        map.bases().iter().map(Base::tile).collect::<Vec<_>>(),
        terrain.starts
    );
}

#[test]
fn base_does_not_gather_across_a_cliff() {
    let mut terrain = land(41, 20, &[(0, 0, 20, 20), (21, 0, 20, 20)]);
    terrain.starts.push(TilePosition::new(14, 8));
    let beyond = mineral(&mut terrain, 22, 9, 1500);
    let map = Map::new(&terrain).unwrap();
    assert_eq!(map.bases()[0].minerals(), []);
    assert_eq!(map.bases()[1].minerals(), [beyond]);
}

#[test]
fn second_door_is_the_alternative_path() {
    let mut terrain = land(
        50,
        20,
        &[
            (0, 0, 20, 20),
            (20, 9, 10, 2),
            (20, 0, 10, 2),
            (30, 0, 20, 20),
        ],
    );
    terrain.starts.push(TilePosition::new(4, 8));
    let map = Map::new(&terrain).unwrap();
    let paths = map.paths(WEST, EAST, 5);
    let rows: Vec<_> = paths
        .iter()
        .map(|path| map[path.chokepoints()[0]].center().to_tile().y / 5)
        .collect();
    assert!(matches!(rows[..], [1 | 2, 0]), "{rows:?}");
    assert!(paths[0].length() < paths[1].length());
    assert_eq!(map.paths(WEST, EAST, 0), []);
    assert_eq!(map.paths(WEST, cell_of_tile(1, 1), 5).len(), 1);
}

#[test]
fn map_can_be_shared_between_threads() {
    let map = Map::new(&rooms()).unwrap();
    let there = std::thread::scope(|scope| scope.spawn(|| map.path(WEST, EAST)).join().unwrap());
    assert_eq!(there, map.path(WEST, EAST));
}
