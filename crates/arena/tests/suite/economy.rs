use bwapi_wrapper::BWAPI_UnitTypes_Enum_Enum::{
    Resource_Mineral_Field, Resource_Vespene_Geyser, Zerg_Creep_Colony, Zerg_Drone, Zerg_Extractor,
    Zerg_Hatchery, Zerg_Lair, Zerg_Larva, Zerg_Overlord, Zerg_Spawning_Pool, Zerg_Zergling,
};
use bwapi_wrapper::prelude::{TilePosition, UnitType, UpgradeType};
use skitter_arena::World;
use skitter_arena::world::{BOT, Command, Study, Task, UnitId};

use crate::support::{add, field, run, until};

/// A hatchery at tile (10, 10) with three larvae, a drone, an overlord, and a thousand of each resource.
fn base() -> World {
    let mut world = field();
    let hatchery = add(&mut world, BOT, Zerg_Hatchery, 384, 368);
    (0..3).for_each(|_| world.spawn_larva(hatchery));
    add(&mut world, BOT, Zerg_Drone, 384, 280);
    add(&mut world, BOT, Zerg_Overlord, 800, 368);
    (world.players[BOT].minerals, world.players[BOT].gas) = (1000, 1000);
    world
}

fn all(world: &World, kind: UnitType) -> Vec<UnitId> {
    world
        .units()
        .filter(|(_, unit)| unit.kind() == kind && unit.is_completed())
        .map(|(id, _)| id)
        .collect()
}

fn order(world: &mut World, kind: UnitType, command: Command) -> bool {
    world.issue(all(world, kind)[0], command)
}

fn resource(world: &mut World, kind: UnitType, (x, y): (i32, i32), amount: i32) -> UnitId {
    let id = add(world, world.neutral(), kind, x, y);
    world.unit_mut(id).resources = amount;
    id
}

#[test]
fn egg_needs_its_tech_and_gives_two_zerglings() {
    let mut world = base();
    assert!(!order(
        &mut world,
        Zerg_Larva,
        Command::Morph(Zerg_Zergling)
    ));
    add(&mut world, BOT, Zerg_Spawning_Pool, 560, 352);
    assert!(order(
        &mut world,
        Zerg_Hatchery,
        Command::Morph(Zerg_Zergling)
    ));
    run(&mut world, 3);
    assert_eq!(
        (world.players[BOT].minerals, world.supply(BOT)),
        (950, (4, 18))
    );
    // As on OpenBW: the build time, and 34 frames of animation.
    assert_eq!(
        until(&mut world, 500, |world| all(world, Zerg_Zergling).len()
            == 2),
        Some(420 + 33)
    );
    assert_eq!(world.supply(BOT), (4, 18));
}

#[test]
fn orders_within_the_latency_cannot_spend_the_same_minerals_twice() {
    let mut world = base();
    world.players[BOT].minerals = 50;
    for larva in all(&world, Zerg_Larva) {
        assert!(world.issue(larva, Command::Morph(Zerg_Drone)));
    }
    run(&mut world, 10);
    assert_eq!(
        (world.players[BOT].minerals, all(&world, Zerg_Larva).len()),
        (0, 2)
    );
}

#[test]
fn supply_blocks_everything_but_an_overlord() {
    let mut world = base();
    world.kill(all(&world, Zerg_Overlord)[0]);
    assert!(!order(&mut world, Zerg_Larva, Command::Morph(Zerg_Drone)));
    assert!(order(&mut world, Zerg_Larva, Command::Morph(Zerg_Overlord)));
}

#[test]
fn hatchery_makes_a_larva_every_342_frames_up_to_three() {
    let mut world = base();
    world.kill(all(&world, Zerg_Larva)[0]);
    assert_eq!(
        until(&mut world, 400, |world| all(world, Zerg_Larva).len() == 3),
        Some(342)
    );
    run(&mut world, 1000);
    assert_eq!(all(&world, Zerg_Larva).len(), 3);
}

#[test]
fn cancelled_egg_is_refunded_and_shows_a_larva_that_dies() {
    let mut world = base();
    let larva = all(&world, Zerg_Larva)[0];
    for command in [Command::Morph(Zerg_Drone), Command::CancelMorph] {
        assert!(world.issue(larva, command));
        run(&mut world, 3);
    }
    assert_eq!(
        (
            world.unit(larva).kind(),
            world.unit(larva).is_alive(),
            world.players[BOT].minerals
        ),
        (Zerg_Larva, true, 1000)
    );
    run(&mut world, 1);
    assert!(!world.unit(larva).is_alive());
}

#[test]
fn building_needs_creep_which_a_new_colony_spreads_slowly() {
    let mut world = base();
    let spare = add(&mut world, BOT, Zerg_Drone, 384, 240);
    let far = Command::Build(Zerg_Spawning_Pool, TilePosition::new(25, 10));
    assert!(order(
        &mut world,
        Zerg_Drone,
        Command::Build(Zerg_Creep_Colony, TilePosition::new(19, 10))
    ));
    until(&mut world, 500, |world| {
        all(world, Zerg_Creep_Colony).len() == 1
    })
    .unwrap();
    assert!(!world.issue(spare, far));
    run(&mut world, 2400);
    assert!(world.issue(spare, far));
    world.kill(all(&world, Zerg_Creep_Colony)[0]);
    world.issue(spare, Command::Stop);
    run(&mut world, 2400);
    assert!(!world.issue(spare, far));
}

#[test]
fn cancelled_building_gives_back_the_drone_and_three_quarters_of_its_price() {
    let mut world = base();
    let drone = all(&world, Zerg_Drone)[0];
    world.issue(
        drone,
        Command::Build(Zerg_Spawning_Pool, TilePosition::new(15, 10)),
    );
    until(&mut world, 200, |world| {
        world.unit(drone).kind() == Zerg_Spawning_Pool
    })
    .unwrap();
    assert!(world.issue(drone, Command::CancelMorph));
    run(&mut world, 5);
    assert_eq!(
        (all(&world, Zerg_Drone), world.players[BOT].minerals),
        (vec![drone], 950)
    );
}

#[test]
fn hatchery_keeps_three_tiles_from_resources() {
    let mut world = base();
    resource(&mut world, Resource_Mineral_Field, (31 * 32, 368), 1500);
    assert!(!order(
        &mut world,
        Zerg_Drone,
        Command::Build(Zerg_Hatchery, TilePosition::new(24, 10))
    ));
    assert!(order(
        &mut world,
        Zerg_Drone,
        Command::Build(Zerg_Hatchery, TilePosition::new(23, 10))
    ));
}

#[test]
fn geyser_becomes_the_extractor_and_comes_back_as_another_unit() {
    let mut world = base();
    let geyser = resource(&mut world, Resource_Vespene_Geyser, (384, 192), 12);
    assert!(order(
        &mut world,
        Zerg_Drone,
        Command::Build(Zerg_Extractor, TilePosition::new(10, 5))
    ));
    until(&mut world, 800, |world| {
        all(world, Zerg_Extractor) == [geyser]
    })
    .unwrap();
    assert!(all(&world, Zerg_Drone).is_empty());

    let drone = add(&mut world, BOT, Zerg_Drone, 384, 280);
    assert!(world.issue(drone, Command::RightClick(geyser)));
    for total in [8, 12, 14] {
        until(&mut world, 200, |world| {
            world.players[BOT].gathered_gas == total
        })
        .expect("a spent geyser gives 2");
    }
    world.kill(geyser);
    assert!(matches!(all(&world, Resource_Vespene_Geyser)[..], [new] if new != geyser));
}

#[test]
fn mined_out_field_vanishes_and_its_drone_takes_the_next() {
    let mut world = base();
    let [small, next] = [(368, 8), (400, 1500)]
        .map(|(y, amount)| resource(&mut world, Resource_Mineral_Field, (192, y), amount));
    order(&mut world, Zerg_Drone, Command::Gather(small));
    run(&mut world, 500);
    assert!(!world.unit(small).is_alive() && world.unit(next).resources < 1500);
}

#[test]
fn lair_works_as_a_hatchery_while_it_morphs() {
    let mut world = base();
    add(&mut world, BOT, Zerg_Spawning_Pool, 560, 352);
    assert!(order(&mut world, Zerg_Hatchery, Command::Morph(Zerg_Lair)));
    world.kill(all(&world, Zerg_Larva)[0]);
    run(&mut world, 400);
    assert_eq!(
        (
            all(&world, Zerg_Lair).len(),
            all(&world, Zerg_Larva).len(),
            world.supply(BOT).1
        ),
        (0, 3, 18)
    );
    assert!(order(&mut world, Zerg_Larva, Command::Morph(Zerg_Drone)));
    run(&mut world, 1200);
    assert_eq!(all(&world, Zerg_Lair).len(), 1);
}

#[test]
fn upgrade_is_paid_for_once_and_takes_its_time() {
    let mut world = base();
    let pools = [352, 448].map(|y| add(&mut world, BOT, Zerg_Spawning_Pool, 560, y));
    let speed = Command::Study(Study::Upgrade(UpgradeType::Metabolic_Boost));
    assert!(
        !world.issue(
            pools[0],
            Command::Study(Study::Upgrade(UpgradeType::Adrenal_Glands))
        ),
        "it needs a hive"
    );
    assert!(pools.iter().all(|&pool| world.issue(pool, speed)));
    assert_eq!(
        until(&mut world, 2000, |world| world.players[BOT]
            .level(UpgradeType::Metabolic_Boost)
            == 1),
        Some(1502)
    );
    assert_eq!(
        (world.players[BOT].gas, world.unit(pools[1]).task()),
        (900, Task::Idle)
    );
    assert!(!world.issue(pools[0], speed));
}
