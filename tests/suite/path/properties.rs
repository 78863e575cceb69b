//! Seeded random grids, against the `pathfinding` crate's Dijkstra.

use fastrand::Rng;
use pathfinding::prelude::{bfs_reach, dijkstra};
use rsbwapi::UnitType;
use skitter::budget::Work;
use skitter::config::Config;
use skitter::grid::{BitGrid, Grid, Pixel, PixelBox, Walk};
use skitter::path::planner::{Ending, Planner, Scene};
use skitter::path::search::{
    Field, Jps, Space, Status, TOLL_SCALE, cells_along, is_clear, octile_between, smooth,
};
use skitter::path::{Clearance, Doors, Goal};
use skitter::world::{MapData, rules};

fn steps(free: &BitGrid<8>, from: Walk) -> impl Iterator<Item = Walk> {
    let around = (0..9).map(move |index| from.offset(index % 3 - 1, index / 3 - 1));
    around.filter(move |&to| {
        let cells = [to, Walk::new(to.x, from.y), Walk::new(from.x, to.y)];
        to != from && cells.iter().all(|&cell| free.get(cell))
    })
}

fn step_cost(from: Walk, onto: Walk, toll: u32) -> u32 {
    octile_between(from, onto) * (TOLL_SCALE + toll) / TOLL_SCALE
}

fn optimum(
    free: &BitGrid<8>,
    toll: impl Fn(Walk) -> u32,
    start: Walk,
    is_goal: impl Fn(&Walk) -> bool,
) -> Option<u32> {
    let toll = &toll;
    let successors =
        |&from: &Walk| steps(free, from).map(move |to| (to, step_cost(from, to, toll(to))));
    dijkstra(&start, successors, is_goal)
        .filter(|_| free.get(start))
        .map(|(_, cost)| cost)
}

/// Fails unless each step of the path is legal.
fn walk(free: &BitGrid<8>, toll: impl Fn(Walk) -> u32, path: &[Walk]) -> u32 {
    let cells: Vec<_> = cells_along(path).collect();
    let costs = cells.windows(2).map(|step| {
        assert!(steps(free, step[0]).any(|cell| cell == step[1]), "{step:?}");
        step_cost(step[0], step[1], toll(step[1]))
    });
    costs.sum()
}

fn any_cell(random: &mut Rng, grid: &BitGrid<8>) -> Walk {
    Walk::new(random.i32(0..grid.width()), random.i32(0..grid.height()))
}

fn any_free_cell(random: &mut Rng, grid: &BitGrid<8>) -> Walk {
    std::iter::repeat_with(|| any_cell(random, grid))
        .find(|&cell| grid.get(cell))
        .unwrap()
}

fn disc(center: Walk, radius: i32) -> impl Iterator<Item = Walk> {
    let square = (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| (x, y)));
    square
        .filter(move |(x, y)| x * x + y * y <= radius * radius)
        .map(move |(x, y)| center.offset(x, y))
}

#[test]
fn jump_point_search_is_optimal_on_a_grid_that_keeps_changing() {
    let mut random = Rng::with_seed(1);
    let (mut jps, mut space, mut found) = (Jps::default(), Space::default(), 0);
    for _ in 0..120 {
        let [width, height] =
            [(); 2].map(|()| [1, 2, 7, 40, 63, 64, 65, 128, 150][random.usize(..9)]);
        let walls = [0, 1, 10, 35][random.usize(..4)];
        let mut free = BitGrid::from_fn(width, height, |_| random.u32(..100) >= walls);
        for _ in 0..12 {
            let value = random.bool();
            disc(any_cell(&mut random, &free), random.i32(0..12))
                .for_each(|cell| free.set(cell, value));
            space.update(&free, &mut Work::unlimited());
            let [start, goal] = [(); 2].map(|()| any_cell(&mut random, &free));
            let best = optimum(&free, |_| 0, start, |&cell| cell == goal);
            assert_eq!(space.connects(start, goal), best.is_some());
            jps.begin(space.grid(), [start], goal);
            let mut slice = || {
                jps.run(
                    space.grid(),
                    |cell| octile_between(cell, goal),
                    &mut Work::new(50),
                )
            };
            let status =
                std::iter::repeat_with(&mut slice).find(|&status| status != Status::Paused);
            assert_eq!(status == Some(Status::Found), best.is_some());
            if best.is_some() {
                let mut path = Vec::new();
                jps.append_path(&mut path);
                assert_eq!((path[0], path[path.len() - 1]), (start, goal));
                assert_eq!(Some(walk(&free, |_| 0, &path)), best);
                found += 1;
            }
        }
    }
    assert!(found > 500);
}

/// Rooms with doors, rocks, and discs of fire.
struct Battle {
    areas: bwem_rs::Map,
    doors: Doors,
    open: Space,
    safe: Space,
    tolls: Grid<u32, 8>,
}

impl Battle {
    fn new(random: &mut Rng) -> Self {
        let (width, height) = (192, 160);
        let mut open = BitGrid::from_fn(width, height, |cell: Walk| {
            cell.x % 66 < 58 && cell.y % 56 < 48
        });
        for _ in 0..45 {
            disc(any_cell(random, &open), random.i32(6..12)).for_each(|cell| open.set(cell, true));
        }
        for _ in 0..15 {
            disc(any_cell(random, &open), random.i32(1..8)).for_each(|cell| open.set(cell, false));
        }
        let (mut safe, mut tolls) = (open.clone(), Grid::new(width, height, 0));
        for _ in 0..random.u32(3..10) {
            let toll = random.u32(20..200);
            for cell in disc(any_cell(random, &open), random.i32(8..26)) {
                safe.set(cell, false);
                tolls.set(cell, tolls.get(cell).unwrap_or(0) + toll);
            }
        }
        let map = MapData {
            walkable: open.clone(),
            buildable: BitGrid::new(width / 4, height / 4),
            ..MapData::open_field(width / 4, height / 4)
        };
        let areas = bwem_rs::Map::new(&(&map).into()).unwrap();
        let open = Space::new(&open);
        Self {
            doors: Doors::new(&areas, &open),
            areas,
            open,
            safe: Space::new(&safe),
            tolls,
        }
    }

    fn toll(&self) -> impl Fn(Walk) -> u32 {
        |cell| self.tolls.get(cell).unwrap()
    }

    fn scene(&self) -> Scene<'_, impl Fn(Walk) -> u32> {
        Scene {
            terrain: &self.open,
            field: Field {
                open: &self.open,
                safe: &self.safe,
                toll: self.toll(),
            },
            areas: Some((&self.areas, &self.doors)),
        }
    }

    fn plan(&self, planner: &mut Planner, ends: (Walk, Walk), goal: Goal) -> Ending {
        planner.begin(&self.scene(), ends, goal, &mut Work::unlimited());
        let slices = std::iter::repeat_with(|| planner.run(&self.scene(), &mut Work::new(300)));
        slices.flatten().next().unwrap()
    }
}

fn for_random_trips(
    seed: u64,
    battles: u32,
    mut check: impl FnMut(&Battle, &mut Planner, Walk, Walk),
) {
    let (mut random, mut planner) = (Rng::with_seed(seed), Planner::new(&Config::default().path));
    for _ in 0..battles {
        let battle = Battle::new(&mut random);
        for _ in 0..12 {
            let [start, goal] = [(); 2].map(|()| any_free_cell(&mut random, battle.open.cells()));
            check(&battle, &mut planner, start, goal);
        }
    }
}

#[test]
fn route_is_found_when_one_exists_and_costs_near_the_optimum() {
    let mut ratios = [Vec::new(), Vec::new()];
    for_random_trips(2, 60, |battle, planner, start, goal| {
        let (open, safe) = (battle.open.cells(), battle.safe.cells());
        let ending = battle.plan(planner, (start, goal), Goal::Reach);
        let is_goal = |cell: &Walk| *cell == goal;
        let safe_best = optimum(safe, |_| 0, start, is_goal);
        let best = safe_best.or_else(|| optimum(open, battle.toll(), start, is_goal));
        assert_eq!(ending == Ending::Destination, best.is_some());
        let Some(best) = best.filter(|&best| best > 0) else {
            return;
        };
        let allowed = if safe_best.is_some() { safe } else { open };
        let mut path = planner.path().to_vec();
        let ratio = f64::from(walk(allowed, battle.toll(), &path)) / f64::from(best);
        ratios[usize::from(safe_best.is_none())].push(ratio);
        smooth(&mut path, &battle.scene().field, &mut Work::unlimited());
        assert_eq!((path[0], path[path.len() - 1]), (start, goal));
        assert!(path.windows(2).all(|leg| is_clear(allowed, leg[0], leg[1])));
    });
    for mut ratios in ratios {
        ratios.sort_by(f64::total_cmp);
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        let p99 = ratios[ratios.len() * 99 / 100];
        println!("{} routes: mean {mean:.4}, p99 {p99:.4}", ratios.len());
        assert!(ratios.len() > 150 && ratios[0] >= 1.0 && mean < 1.02 && p99 < 1.10);
    }
}

#[test]
fn careful_route_takes_the_cheapest_way_out_and_is_then_safe() {
    let (mut escapes, mut approaches, mut partial) = (0, 0, 0);
    for_random_trips(3, 25, |battle, planner, start, goal| {
        let (open, safe) = (battle.open.cells(), battle.safe.cells());
        for kind in [Goal::SafeOnly, Goal::Approach] {
            let ending = battle.plan(planner, (start, goal), kind);
            let cells: Vec<_> = cells_along(planner.path()).collect();
            let Some(exit) = cells.iter().position(|&cell| safe.get(cell)) else {
                continue;
            };
            let way_out = optimum(open, battle.toll(), start, |&cell| safe.get(cell));
            assert_eq!(Some(walk(open, battle.toll(), &cells[..=exit])), way_out);
            walk(safe, |_| 0, &cells[exit..]);
            let end = cells[cells.len() - 1];
            assert_eq!(
                ending == Ending::Destination,
                battle.safe.connects(cells[exit], goal)
            );
            assert_eq!(ending == Ending::Destination, end == goal);
            assert!(end == goal || steps(open, end).any(|cell| !safe.get(cell)));
            escapes += usize::from(exit > 0);
            approaches += usize::from(ending == Ending::Approach);
            partial += usize::from(matches!(ending, Ending::Fire(..)));
        }
    });
    assert!(escapes > 30 && approaches > 30 && partial > 30);
}

#[test]
fn cells_connect_where_a_unit_can_pass_pixel_by_pixel_and_nowhere_else() {
    let mut random = Rng::with_seed(4);
    let (mut passable, mut missed) = (0, 0);
    for round in 0..150 {
        let mover = [
            UnitType::Zerg_Zergling,
            UnitType::Zerg_Hydralisk,
            UnitType::Zerg_Ultralisk,
        ][round % 3];
        let walkable = BitGrid::from_fn(32, 24, |_| random.u32(..150) > 0);
        let kinds = [
            UnitType::Protoss_Zealot,
            UnitType::Protoss_Pylon,
            UnitType::Terran_Marine,
        ];
        let mut boxes: Vec<PixelBox> = (0..9)
            .map(|_| {
                rules::bounds(
                    kinds[random.usize(..3)],
                    Pixel::new(random.i32(60..200), random.i32(0..192)),
                )
            })
            .collect();
        let mut clearance = Clearance::on_ground(mover, &walkable, &boxes);
        while boxes.len() > 6 - round % 3 {
            let gone = boxes.swap_remove(0);
            clearance.repaint(gone, &boxes);
        }
        assert_eq!(
            clearance.open(),
            Clearance::on_ground(mover, &walkable, &boxes).open()
        );

        let fits = |&center: &Pixel| {
            let body = rules::bounds(mover, center);
            let overlaps = |other: &PixelBox| {
                body.left <= other.right
                    && other.left <= body.right
                    && body.top <= other.bottom
                    && other.top <= body.bottom
            };
            let mut cells = (body.top >> 3..=body.bottom >> 3)
                .flat_map(|y| (body.left >> 3..=body.right >> 3).map(move |x| Walk::new(x, y)));
            !boxes.iter().any(overlaps) && cells.all(|cell| walkable.get(cell))
        };
        let space = Space::new(clearance.open());
        let start = any_free_cell(&mut random, space.cells());
        let neighbours = |pixel: &Pixel| {
            [(1, 0), (0, 1), (-1, 0), (0, -1)]
                .map(|(dx, dy)| pixel.offset(dx, dy))
                .into_iter()
                .filter(fits)
        };
        let mut reached = BitGrid::<1>::new(256, 192);
        bfs_reach(clearance.standing_point(start, &boxes), neighbours)
            .for_each(|pixel| reached.set(pixel, true));
        let mut unconnected = 0;
        for cell in space.cells().ones() {
            let point = clearance.standing_point(cell, &boxes);
            assert!(fits(&point) && point.walk() == cell);
            assert!(
                reached.get(point) || !space.connects(start, cell),
                "a leak in round {round}"
            );
            unconnected += usize::from(reached.get(point) && !space.connects(start, cell));
            passable += usize::from(reached.get(point));
        }
        missed += unconnected;
    }
    // A passage that bends within one cell of a pinched corner may be taken for closed.
    assert!(missed * 100 < passable, "{missed} of {passable}");
}
