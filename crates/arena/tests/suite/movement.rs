use bwapi_wrapper::prelude::UnitType;
use skitter_arena::World;
use skitter_arena::drill::ENEMY;
use skitter_arena::world::{BOT, Command, Issued, Task};

use crate::support::{add, at, field, map, run, until, world_on};

/// A cliff across the map at tile row 20, with an opening `width` tiles wide from column 10.
fn pass(width: i32) -> World {
    world_on(
        map(40, |x, y| {
            if y == 20 && !(10..10 + width).contains(&x) {
                '#'
            } else {
                '.'
            }
        }),
        0,
    )
}

fn gets_across(world: &mut World, kind: UnitType) -> bool {
    let id = add(world, BOT, kind, 300, 480);
    assert!(world.issue(id, Command::Move(at(420, 860))));
    let across = until(world, 600, |world| {
        world.unit(id).position() == at(420, 860)
    })
    .is_some();
    world.kill(id);
    across
}

#[test]
fn command_takes_effect_after_the_latency() {
    for latency in 2..=6 {
        let mut world = field();
        world.latency = latency;
        let zergling = add(&mut world, BOT, UnitType::Zerg_Zergling, 300, 300);
        world.issue(zergling, Command::Move(at(600, 300)));
        assert_eq!(
            until(&mut world, 20, |world| world.unit(zergling).task()
                != Task::Idle),
            Some(latency)
        );
    }
}

#[test]
fn gap_between_buildings_fits_a_zergling_at_sixteen_pixels_and_not_at_fifteen() {
    for shift in 0..8 {
        for (gap, kind, fits) in [
            (16, UnitType::Zerg_Zergling, true),
            (15, UnitType::Zerg_Zergling, false),
            (22, UnitType::Zerg_Drone, false),
            (23, UnitType::Zerg_Drone, true),
        ] {
            let mut world = pass(4);
            let depot = UnitType::Terran_Supply_Depot;
            add(&mut world, ENEMY, depot, 330 + shift, 656);
            add(
                &mut world,
                ENEMY,
                depot,
                330 + shift + depot.width() + gap,
                656,
            );
            assert_eq!(
                gets_across(&mut world, kind),
                fits,
                "{kind:?}, gap {gap}, shift {shift}"
            );
        }
    }
}

#[test]
fn buildings_that_meet_at_a_corner_leave_no_way_through() {
    let mut world = pass(4);
    let depot = UnitType::Terran_Supply_Depot;
    add(&mut world, ENEMY, depot, 340, 630);
    add(
        &mut world,
        ENEMY,
        depot,
        340 + depot.width() + 15,
        630 + depot.height() + 15,
    );
    assert!(!gets_across(&mut world, UnitType::Zerg_Zergling));
}

#[test]
fn zealot_in_a_narrow_pass_blocks_zerglings_but_not_mutalisks() {
    let mut world = pass(1);
    let zealot = add(&mut world, ENEMY, UnitType::Protoss_Zealot, 336, 656);
    world.unit_mut(zealot).frozen = true;
    assert!(!gets_across(&mut world, UnitType::Zerg_Zergling));
    assert!(gets_across(&mut world, UnitType::Zerg_Mutalisk));
    world.kill(zealot);
    assert!(gets_across(&mut world, UnitType::Zerg_Zergling));
}

#[test]
fn destroyed_building_opens_the_way() {
    let mut world = pass(2);
    let depot = add(&mut world, ENEMY, UnitType::Terran_Supply_Depot, 352, 656);
    assert!(!gets_across(&mut world, UnitType::Zerg_Zergling));
    world.kill(depot);
    assert!(gets_across(&mut world, UnitType::Zerg_Zergling));
}

#[test]
fn crowd_files_through_a_pass_without_overlapping() {
    let mut world = pass(2);
    let crowd: Vec<_> = (0..40)
        .map(|_| {
            world
                .spawn_near(BOT, UnitType::Zerg_Zergling, at(900, 300))
                .unwrap()
        })
        .collect();
    for &id in &crowd {
        world.issue(id, Command::Move(at(900, 1000)));
    }
    let through = until(&mut world, 1000, |world| {
        for (index, &a) in crowd.iter().enumerate() {
            let bounds = world.unit(a).bounds();
            assert!(bounds.cells(3).all(|(x, y)| world.map().is_walkable(x, y)));
            assert!(
                crowd[..index]
                    .iter()
                    .all(|&b| !world.unit(b).bounds().intersects(bounds))
            );
        }
        world.frame() > 10 && crowd.iter().all(|&id| world.unit(id).task() == Task::Idle)
    });
    assert!(through.is_some());
    assert!(
        crowd
            .iter()
            .all(|&id| world.unit(id).position().get_approx_distance(at(900, 1000)) < 160)
    );
}

#[test]
fn worker_sent_to_minerals_walks_through_other_units() {
    let mut world = pass(1);
    let zealot = add(&mut world, ENEMY, UnitType::Protoss_Zealot, 336, 656);
    world.unit_mut(zealot).frozen = true;
    let neutral = world.neutral();
    let minerals = add(
        &mut world,
        neutral,
        UnitType::Resource_Mineral_Field,
        352,
        784,
    );
    let drone = add(&mut world, BOT, UnitType::Zerg_Drone, 336, 600);
    assert!(world.issue(drone, Command::Gather(minerals)));
    run(&mut world, 80);
    assert!(world.unit(drone).position().y > 700);
}

#[test]
fn frozen_zergling_moves_again_only_after_a_stop() {
    let mut world = field();
    let zergling = add(&mut world, BOT, UnitType::Zerg_Zergling, 300, 300);
    world.unit_mut(zergling).frozen = true;
    for (command, expected) in [
        (Command::Move(at(400, 300)), 300),
        (Command::Stop, 300),
        (Command::Move(at(400, 300)), 400),
    ] {
        world.issue(zergling, command);
        run(&mut world, 60);
        assert_eq!(world.unit(zergling).position().x, expected);
    }
}

#[test]
fn queued_move_waits_for_the_one_before() {
    let mut world = field();
    let unit = add(&mut world, BOT, UnitType::Zerg_Zergling, 300, 300);
    world.issue(unit, Command::Move(at(500, 300)));
    world.send(Issued {
        unit,
        command: Command::Move(at(500, 500)),
        queued: true,
    });
    for corner in [at(500, 300), at(500, 500)] {
        assert!(
            until(&mut world, 60, |world| world.unit(unit).position()
                == corner)
            .is_some()
        );
    }
}

#[test]
fn move_off_the_map_stops_at_its_edge() {
    let mut world = field();
    let mutalisk = add(&mut world, BOT, UnitType::Zerg_Mutalisk, 300, 300);
    world.issue(mutalisk, Command::Move(at(i32::MIN, i32::MAX)));
    run(&mut world, 300);
    let bounds = world.unit(mutalisk).bounds();
    assert_eq!((bounds.left, bounds.bottom), (0, 40 * 32 - 1));
}
