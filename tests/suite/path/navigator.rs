//! What a squad is told, on small maps with real units.

use rsbwapi::UnitType;
use skitter::budget::{Progress, Work};
use skitter::grid::{BitGrid, Pixel};
use skitter::path::{
    Blocker, Goal, Navigator, NoWay, Outcome, Query, Reason, Route, RouteId, Stretch,
};
use skitter::threat::Sources;
use skitter::world::{Side, UnitId};

use super::stage::{ID, LING, Stage, at, query};

fn across(goal: Goal) -> Query {
    query(at(5, 32), at(90, 32), goal)
}

fn end(route: &Route) -> Pixel {
    *route.waypoints.last().unwrap()
}

fn wall_of(route: &Route) -> Option<UnitId> {
    match route.outcome {
        Outcome::Partial {
            blocker: Blocker::Obstacle(obstacle),
            ..
        } => Some(obstacle?.id),
        _ => None,
    }
}

#[test]
fn route_over_open_ground_is_one_straight_line() {
    let route = Stage::open().plan(query(at(5, 5), at(45, 35), Goal::Reach));
    assert_eq!(
        (route.outcome, route.damage, route.waypoints.len()),
        (Outcome::Safe, 0, 2)
    );
    assert_eq!(route.length, at(5, 5).distance(at(45, 35)));
}

#[test]
fn route_goes_round_by_another_door_when_a_cannon_covers_the_near_one() {
    let mut stage = Stage::rooms(&[4, 5, 31, 32]);
    stage.cannon(at(37, 35));
    let route = stage.plan(across(Goal::Reach));
    assert_eq!((route.outcome, route.damage), (Outcome::Safe, 0));
    assert!(!stage.touches_fire(&route));
    assert!(route.waypoints.iter().any(|point| point.tile().y <= 5));
    for leg in route.waypoints.windows(2) {
        assert!(stage.navigator.can_walk_straight(LING, leg[0], leg[1]));
    }
}

#[test]
fn half_covered_chokepoint_is_crossed_on_its_safe_side() {
    let mut stage = Stage::rooms(&(24..40).collect::<Vec<_>>());
    stage.cannon(at(32, 39));
    let route = stage.plan(across(Goal::SafeOnly));
    assert_eq!(route.outcome, Outcome::Safe);
    assert!(!stage.touches_fire(&route) && route.length < 87 * 32);
}

#[test]
fn runby_takes_the_door_with_fewer_cannons() {
    let mut stage = Stage::rooms(&[10, 11, 31, 32]);
    for position in [at(36, 35), at(36, 29), at(38, 35), at(36, 7)] {
        stage.cannon(position);
    }
    let route = stage.plan(across(Goal::Reach));
    assert_eq!(route.outcome, Outcome::UnderFire);
    assert!(route.waypoints.iter().any(|point| point.tile().y <= 11));
}

#[test]
fn expected_damage_is_time_in_range_times_the_rate_of_fire() {
    let mut stage = Stage::new(&["path.threat_aware=false"], |_| false);
    stage.add(
        UnitType::Zerg_Sunken_Colony,
        Side::Enemy,
        at(48, 33).offset(0, 16),
    );
    let ling = stage.plan(across(Goal::Reach));
    assert_eq!(
        (ling.outcome, ling.waypoints.len()),
        (Outcome::UnderFire, 2)
    );
    // 224 px of range each way and both bodies make about 520 px: 95 frames at 20 points in 32.
    assert!((56..=62).contains(&ling.damage), "{}", ling.damage);
    // A hydralisk takes 30 points a hit, and 142 frames.
    let hydra = stage.plan(Query {
        mover: UnitType::Zerg_Hydralisk,
        ..across(Goal::Reach)
    });
    assert!((126..=140).contains(&hydra.damage), "{}", hydra.damage);
}

#[test]
fn partial_route_says_where_it_is_blocked_and_by_whom() {
    for (x, stretch) in [
        (28, Stretch::BeforeFirstChokepoint),
        (60, Stretch::BetweenChokepoints),
        (88, Stretch::AfterLastChokepoint),
    ] {
        let mut stage = Stage::rooms(&[31, 32]);
        let cannon = stage.cannon(at(x, 35));
        let route = stage.plan(across(Goal::SafeOnly));
        let blocker = Blocker::Fire(Some(cannon));
        assert_eq!(route.outcome, Outcome::Partial { stretch, blocker });
        assert!(!stage.touches_fire(&route));
        assert!(stage.is_threatened(end(&route).walk().offset(2, 0)));
    }
}

#[test]
fn zealot_that_holds_a_ramp_blocks_it_until_it_dies() {
    let mut stage = Stage::rooms(&[32]);
    let zealot = stage.add(
        UnitType::Protoss_Zealot,
        Side::Enemy,
        at(64, 32).offset(0, 9),
    );
    assert_eq!(stage.plan(across(Goal::Reach)).outcome, Outcome::UnderFire);
    stage.step(stage.config.path.stationary_frames + 1);
    assert_eq!(wall_of(stage.route()), Some(zealot));
    assert!(end(stage.route()).distance(at(64, 32)) < 40);
    stage.kill(zealot);
    stage.step(stage.config.path.replan_frames);
    assert_eq!(stage.route().outcome, Outcome::Safe);
}

#[test]
fn gap_between_buildings_lets_through_exactly_the_units_that_fit() {
    let (barracks, depot) = (UnitType::Terran_Barracks, UnitType::Terran_Supply_Depot);
    for (gap, shift) in (14..=24).flat_map(|gap| [(gap, 0), (gap, 3), (gap, 6)]) {
        let mut stage = Stage::rooms(&[30, 31, 32, 33]);
        let edge = at(0, 32).y + shift;
        let wall = [
            stage.add(
                barracks,
                Side::Enemy,
                Pixel::new(1024, edge - barracks.dimension_down()),
            ),
            stage.add(
                depot,
                Side::Enemy,
                Pixel::new(1024, edge + gap + 1 + depot.dimension_up()),
            ),
        ];
        for (mover, height) in [(LING, 16), (UnitType::Zerg_Hydralisk, 23)] {
            let route = stage.plan(Query {
                mover,
                ..across(Goal::Reach)
            });
            assert_eq!(
                route.reaches_destination(),
                gap >= height,
                "{mover:?} {gap} {shift}"
            );
            assert!(gap >= height || wall.contains(&wall_of(&route).unwrap()));
        }
    }
}

#[test]
fn approach_point_is_on_our_side_of_the_fire_and_not_over_a_cliff() {
    // The target is two tiles from low ground that we could reach sooner than its own plateau.
    let mut stage = Stage::new(&[], |tile| tile.x == 40 && tile.y >= 6);
    stage.cannon(at(48, 40));
    let route = stage.plan(query(at(5, 40), at(43, 40), Goal::Approach));
    assert_eq!(route.outcome, Outcome::Approach);
    assert!(!stage.touches_fire(&route));
    let point = end(&route);
    assert!(point.x > at(41, 0).x && point.y < at(0, 38).y, "{point:?}");
    assert!(point.distance(at(43, 40)) < 9 * 32);
}

#[test]
fn approach_point_is_the_near_cell_with_the_shortest_path() {
    let mut stage = Stage::open();
    stage.cannon(at(48, 32));
    // The nearest safe cell is east of this target, but we come from the west.
    let route = stage.plan(query(at(5, 32), at(49, 32).offset(0, 32), Goal::Approach));
    assert!(end(&route).x < at(42, 0).x, "{route:?}");
}

#[test]
fn start_under_fire_takes_the_cheapest_way_out() {
    let mut stage = Stage::open();
    stage.cannon(at(48, 32));
    let route = stage.plan(query(at(42, 32), at(90, 32), Goal::SafeOnly));
    assert_eq!(route.outcome, Outcome::UnderFire);
    assert!(
        route.waypoints[1].x < at(42, 0).x && route.damage < 15,
        "{route:?}"
    );
}

#[test]
fn query_chooses_which_threats_count_and_how_much() {
    let mut stage = Stage::rooms(&[31, 32]);
    stage.cannon(at(36, 35));
    stage.step(1);
    stage.seen.units.clear();
    stage.seen.visible = BitGrid::new(96, 64);
    let mut passes = |sources, tolerance| {
        stage
            .plan(Query {
                sources,
                tolerance,
                ..across(Goal::SafeOnly)
            })
            .reaches_destination()
    };
    assert!(passes(Sources::Seen, 0) && passes(Sources::Both, 256));
    assert!(!passes(Sources::Remembered, 0) && !passes(Sources::Both, 200));
}

#[test]
fn flyer_crosses_walls_and_minds_only_anti_air() {
    let mut stage = Stage::rooms(&[]);
    let flight = Query {
        mover: UnitType::Zerg_Overlord,
        ..across(Goal::Reach)
    };
    stage.add(UnitType::Zerg_Sunken_Colony, Side::Enemy, at(48, 32));
    assert_eq!(stage.plan(flight).waypoints.len(), 2);
    stage.add(UnitType::Zerg_Spore_Colony, Side::Enemy, at(52, 32));
    let route = stage.plan(flight);
    assert!(route.outcome == Outcome::Safe && route.waypoints.len() > 2);
}

#[test]
fn hopeless_ends_are_refused_without_a_search() {
    let mut stage = Stage::new(&[], |tile| (30..60).contains(&tile.x));
    stage.step(3);
    for (from, to, no_way) in [
        (at(5, 5), at(96, 5), NoWay::OffMap),
        (Pixel::new(i32::MIN, -1), at(5, 5), NoWay::OffMap),
        (at(45, 5), at(5, 5), NoWay::StartUnwalkable),
        (at(5, 5), at(45, 5), NoWay::GoalUnwalkable),
        (at(5, 5), at(90, 5), NoWay::Unreachable),
    ] {
        stage.navigator.forget(ID);
        stage.navigator.request(ID, query(from, to, Goal::Reach));
        // One unit of work lets a plan begin, and no search take a step.
        stage.step_with(Work::new(1));
        assert_eq!(stage.route().outcome, Outcome::NoWay(no_way));
        assert!(stage.route().waypoints.is_empty());
    }
}

#[test]
fn ends_inside_buildings_move_to_their_edges() {
    let mut stage = Stage::open();
    stage.add(UnitType::Zerg_Hatchery, Side::Own, at(5, 32));
    stage.add(UnitType::Terran_Command_Center, Side::Enemy, at(90, 32));
    let route = stage.plan(across(Goal::Reach));
    assert_eq!(route.outcome, Outcome::Safe);
    assert!(end(&route).distance(at(90, 32)) < 72);
    assert!(!stage.navigator.is_passable(LING, at(90, 32)));
    assert!(
        !stage
            .navigator
            .can_walk_straight(LING, at(1, 32), at(9, 32))
    );
}

#[test]
fn route_is_planned_again_at_once_when_it_stops_being_valid() {
    let mut stage = Stage::new(&["path.replan_frames=1000"], |_| false);
    stage.plan(across(Goal::Reach));
    let mut next = |change: &dyn Fn(&mut Stage), frames| {
        change(&mut stage);
        stage.step(frames);
        (stage.route().revision, stage.route().reason)
    };
    let ask = |from, to| {
        move |stage: &mut Stage| stage.navigator.request(ID, query(from, to, Goal::Reach))
    };
    assert_eq!(next(&ask(at(6, 32), at(90, 32)), 9), (1, Reason::NewGoal));
    assert_eq!(
        next(&|stage| _ = stage.cannon(at(20, 5)), 9),
        (1, Reason::NewGoal)
    );
    let pylon = |stage: &mut Stage| _ = stage.add(UnitType::Protoss_Pylon, Side::Enemy, at(20, 32));
    assert_eq!(next(&pylon, 1), (2, Reason::Blocked));
    assert_eq!(next(&|_| {}, 9), (2, Reason::Blocked));
    assert_eq!(
        next(&|stage| _ = stage.cannon(at(60, 35)), 1),
        (3, Reason::Threatened)
    );
    assert_eq!(next(&ask(at(6, 32), at(90, 50)), 1), (4, Reason::NewGoal));
}

#[test]
fn planning_allocates_nothing_once_its_buffers_have_grown() {
    let mut stage = Stage::rooms(&[31, 32]);
    stage.cannon(at(36, 35));
    for (id, goal) in (0..).zip([Goal::Reach, Goal::SafeOnly, Goal::Approach]) {
        stage
            .navigator
            .request(RouteId(id), query(at(5, 32), at(40, 32), goal));
    }
    stage.step(3);
    let Stage {
        world,
        threat,
        navigator,
        ..
    } = &mut stage;
    let allocations = allocation_counter::measure(|| {
        for _ in 0..24 {
            world.frame.0 += 1;
            navigator.sync(world, threat);
            navigator.work(world, threat, &mut Work::unlimited());
        }
    });
    assert!(navigator.routes().all(|(_, route)| route.revision > 1));
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn periodic_plans_take_turns() {
    let mut stage = Stage::open();
    for id in 0..20 {
        stage
            .navigator
            .request(RouteId(id * 24), across(Goal::Reach));
    }
    stage.step(1);
    for _ in 0..48 {
        stage.step(1);
        let fresh = stage
            .navigator
            .routes()
            .filter(|(_, route)| route.planned == stage.world.frame);
        assert!(fresh.count() <= 1);
    }
    assert!(
        stage
            .navigator
            .routes()
            .all(|(_, route)| route.revision == 3)
    );
}

#[test]
fn plan_spread_over_many_frames_equals_one_made_at_once_by_a_new_navigator() {
    let mut stage = Stage::rooms(&[10, 11, 31, 32]);
    stage.cannon(at(36, 35));
    stage.cannon(at(36, 7));
    stage.navigator.request(ID, across(Goal::Reach));
    let mut frames = 0;
    while stage.step_with(Work::new(200)) == Progress::More {
        frames += 1;
    }
    let slow = stage.route().clone();
    stage.navigator = Navigator::new(&stage.world, &stage.config.path);
    assert!(frames > 10);
    assert_eq!(stage.plan(across(Goal::Reach)).waypoints, slow.waypoints);
}

#[test]
fn unseen_route_keeps_out_of_an_overlords_sight_even_when_it_ends_under_fire() {
    for is_defended in [false, true] {
        let mut stage = Stage::open();
        let overlord = at(45, 32);
        stage.add(UnitType::Zerg_Overlord, Side::Enemy, overlord);
        if is_defended {
            stage.cannon(at(92, 32));
        }
        let mut nearest =
            |query| skitter::squad::route::distance_to(&stage.plan(query).waypoints, overlord);
        assert!(nearest(across(Goal::Reach)) < 128);
        assert!(nearest(across(Goal::Reach).unseen()) > UnitType::Zerg_Overlord.sight_range() - 32);
    }
}

#[test]
fn crowd_of_new_obstacles_is_painted_within_the_budget() {
    let mut stage = Stage::open();
    stage.plan(across(Goal::Reach));
    let pylons: Vec<Pixel> = (0..40).map(|index| at(4 + 2 * index, 10)).collect();
    for &pylon in &pylons {
        stage.add(UnitType::Protoss_Pylon, Side::Enemy, pylon);
    }
    let painted = |stage: &Stage| {
        let shut = pylons
            .iter()
            .filter(|&&it| !stage.navigator.is_passable(LING, it));
        shut.count()
    };
    assert_eq!(stage.step_with(Work::new(1000)), Progress::More);
    assert!((1..20).contains(&painted(&stage)));
    stage.step(1);
    assert_eq!(painted(&stage), 40);
}
