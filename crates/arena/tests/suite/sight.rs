use bwapi_wrapper::prelude::{TechType, TilePosition, UnitType};
use skitter_arena::World;
use skitter_arena::drill::ENEMY;
use skitter_arena::world::{BOT, Command, Study, Team};

use crate::support::{add, at, field, health, map, run, until, world_on};

fn plateau() -> World {
    world_on(map(40, |x, _| if x >= 15 { '+' } else { '.' }), 0)
}

#[test]
fn high_ground_is_hidden_from_below_but_not_from_the_air() {
    let mut world = plateau();
    let worker = add(&mut world, ENEMY, UnitType::Terran_SCV, 560, 400);
    let zergling = add(&mut world, BOT, UnitType::Zerg_Zergling, 440, 400);
    assert!(world.sees(Team::Enemy, world.unit(zergling)));
    assert!(!world.sees(Team::Bot, world.unit(worker)));
    assert!(!world.issue(zergling, Command::Attack(worker)));
    add(&mut world, BOT, UnitType::Zerg_Overlord, 440, 400);
    assert!(world.sees(Team::Bot, world.unit(worker)));
}

#[test]
fn fog_returns_within_a_hundred_frames() {
    let mut world = field();
    let zergling = add(&mut world, BOT, UnitType::Zerg_Zergling, 400, 400);
    let sees = |world: &World, x| world.sees_tile(Team::Bot, TilePosition::new(x, 12));
    assert!(sees(&world, 18) && !sees(&world, 19));
    world.teleport(zergling, at(1000, 1000));
    assert_eq!(until(&mut world, 200, |world| !sees(world, 18)), Some(99));
}

#[test]
fn hit_reveals_the_attacker_for_a_while() {
    let mut world = plateau();
    let tank = add(
        &mut world,
        ENEMY,
        UnitType::Terran_Siege_Tank_Siege_Mode,
        700,
        400,
    );
    let victim = add(&mut world, BOT, UnitType::Zerg_Zergling, 400, 400);
    assert!(!world.sees(Team::Bot, world.unit(tank)));
    until(&mut world, 50, |world| health(world, victim) < 35).unwrap();
    assert!(world.sees(Team::Bot, world.unit(tank)));
    run(&mut world, 100);
    assert!(!world.sees(Team::Bot, world.unit(tank)));
}

#[test]
fn cloaked_unit_is_seen_but_cannot_be_attacked_without_a_detector() {
    let mut world = field();
    let templar = add(&mut world, ENEMY, UnitType::Protoss_Dark_Templar, 520, 400);
    let hydralisk = add(&mut world, BOT, UnitType::Zerg_Hydralisk, 400, 400);
    assert!(world.sees(Team::Bot, world.unit(templar)));
    assert!(!world.issue(hydralisk, Command::Attack(templar)));
    add(&mut world, BOT, UnitType::Zerg_Overlord, 400, 400);
    assert!(world.issue(hydralisk, Command::Attack(templar)));
}

#[test]
fn burrowing_needs_research_and_hides_a_unit_from_all_but_detectors() {
    let mut world = field();
    let zergling = add(&mut world, BOT, UnitType::Zerg_Zergling, 400, 400);
    add(&mut world, ENEMY, UnitType::Terran_Supply_Depot, 600, 400);
    assert!(!world.issue(zergling, Command::Burrow));
    world.players[BOT].learn(Study::Tech(TechType::Burrowing));
    for (command, seen) in [
        (Command::Burrow, false),
        (Command::Unburrow, true),
        (Command::Burrow, false),
    ] {
        assert!(world.issue(zergling, command));
        run(&mut world, 30);
        assert_eq!(world.sees(Team::Enemy, world.unit(zergling)), seen);
    }
    add(&mut world, ENEMY, UnitType::Terran_Missile_Turret, 600, 480);
    assert!(world.detects(Team::Enemy, world.unit(zergling)));
}
