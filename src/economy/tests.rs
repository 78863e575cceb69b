use rsbwapi::UnitType;

use super::*;
use crate::config::Config;
use crate::grid::{Pixel, Tile};
use crate::world::Kind::{
    Protoss_Probe, Zerg_Creep_Colony, Zerg_Drone, Zerg_Egg, Zerg_Hatchery, Zerg_Lair, Zerg_Larva,
    Zerg_Mutalisk, Zerg_Spawning_Pool, Zerg_Spire, Zerg_Sunken_Colony, Zerg_Zergling,
};
use crate::world::scene::Scene;
use crate::world::{Action, Flags, Side, rules};

fn base(minerals: i32, drones: i32, larvae: i32) -> Scene {
    let mut scene = Scene::with_bases();
    scene.seen.holdings.minerals = minerals;
    scene.row(Zerg_Drone, Side::Own, drones, Pixel::new(280, 300));
    scene.row(Zerg_Larva, Side::Own, larvae, Pixel::new(360, 420));
    scene
}

/// What the economy orders on seeing this scene, once its drones have jobs.
fn actions(scene: &Scene, wishes: &[Wish]) -> Vec<Action> {
    let (world, config) = (scene.world(), Config::default());
    let (threats, influence) = (
        ThreatMap::new(&world, &config.threat),
        Influence::new(&world, &config.influence),
    );
    let plan = Plan {
        wishes: wishes.iter().map(|&wish| (wish, "".into())).collect(),
        ..Plan::default()
    };
    let mut allocator = Allocator::default();
    let (mut economy, mut orders, mut commands) =
        (Economy::default(), Orders::default(), Vec::new());
    economy.work(
        &plan,
        &world,
        (&threats, &influence),
        &mut allocator,
        &mut orders,
    );
    economy.produce(&plan, &world, &threats, &mut orders);
    economy.work(
        &plan,
        &world,
        (&threats, &influence),
        &mut allocator,
        &mut orders,
    );
    orders.flush(&world, &mut commands);
    commands.iter().map(|command| command.action).collect()
}

/// The same, without the mining.
fn errands(scene: &Scene, wishes: &[Wish]) -> Vec<Action> {
    let mut all = actions(scene, wishes);
    all.retain(|action| !matches!(action, Action::Gather(_)));
    all
}

/// The site that a drone builds on or walks to.
fn site(action: Action, kind: UnitType) -> Tile {
    match action {
        Action::Build(_, site) => site,
        Action::Move(center) => center
            .offset(-16 * kind.tile_width(), -16 * kind.tile_height())
            .tile(),
        other => panic!("{other:?} builds nothing"),
    }
}

#[test]
fn no_patch_gets_a_second_drone_while_another_has_none() {
    let mut patches = actions(&base(0, 8, 0), &[]);
    patches.sort_by_key(|action| format!("{action:?}"));
    patches.dedup();
    assert_eq!(patches.len(), 8);
}

#[test]
fn fifty_minerals_buy_one_drone_however_many_larvae_there_are() {
    assert_eq!(
        errands(&base(50, 4, 3), &[Wish::Have(Zerg_Drone, 9)]),
        [Action::Morph(Zerg_Drone)]
    );
}

#[test]
fn money_is_saved_for_an_earlier_wish() {
    let wishes = [Wish::Have(Zerg_Spawning_Pool, 1), Wish::Have(Zerg_Drone, 9)];
    assert_eq!(errands(&base(100, 4, 3), &wishes), []);
}

#[test]
fn drone_leaves_for_the_natural_only_when_earlier_drones_are_paid_for() {
    let scene = base(300, 9, 0);
    assert_eq!(
        errands(&scene, &[Wish::SaveFor(Zerg_Drone, 12), Wish::Bases(2)]),
        []
    );
    let natural = scene.world().bases.natural().unwrap().center;
    assert_eq!(errands(&scene, &[Wish::Bases(2)]), [Action::Move(natural)]);
}

#[test]
fn sunken_starts_as_a_creep_colony() {
    let mut scene = base(200, 4, 0);
    scene.own(Zerg_Spawning_Pool, 600, 300);
    let wish = [Wish::Colonies(Zerg_Sunken_Colony, 0, 1)];
    let [first] = errands(&scene, &wish)[..] else {
        panic!("one drone goes")
    };
    assert!(site(first, Zerg_Creep_Colony).distance(scene.setup.start) <= 5);
    scene.own(Zerg_Creep_Colony, 384, 256);
    assert_eq!(errands(&scene, &wish), [Action::Morph(Zerg_Sunken_Colony)]);
}

#[test]
fn pool_keeps_off_the_mining_lanes_and_a_tile_from_the_hatchery() {
    let scene = base(200, 4, 0);
    let pool = site(
        errands(&scene, &[Wish::Have(Zerg_Spawning_Pool, 1)])[0],
        Zerg_Spawning_Pool,
    );
    let is_in_the_way = |tile: Tile| (4..=14).contains(&tile.x) && (9..=13).contains(&tile.y);
    assert!(
        !rules::footprint(Zerg_Spawning_Pool, pool).any(is_in_the_way),
        "{pool:?}"
    );
}

#[test]
fn census_counts_eggs_and_a_rising_lair_as_a_hatchery() {
    let mut scene = Scene::new();
    scene.own(Zerg_Egg, 100, 100).build_type = Zerg_Zergling;
    scene
        .own(Zerg_Lair, 300, 300)
        .flags
        .remove(Flags::COMPLETED);
    let spire = scene.own(Zerg_Spire, 500, 300);
    (spire.flags, spire.remaining_build) = (Flags::DETECTED, 700);
    let census = Census::take(&scene.world(), &Orders::default());
    assert_eq!(census.started(Zerg_Zergling), 2);
    assert_eq!(
        (census.finished(Zerg_Hatchery), census.finished(Zerg_Lair)),
        (1, 0)
    );
    assert_eq!(census.wait_to_make(Zerg_Mutalisk), Some(700));
    assert_eq!(census.wait_to_make(Zerg_Zergling), None);
}

#[test]
fn drones_fight_a_probe_only_once_it_attacks() {
    let mut scene = base(0, 6, 0);
    let probe = scene.enemy(Protoss_Probe, 300, 330).id;
    assert_eq!(errands(&scene, &[]), []);
    scene
        .seen
        .units
        .last_mut()
        .unwrap()
        .flags
        .insert(Flags::STARTING_ATTACK);
    assert_eq!(errands(&scene, &[]), [Action::Attack(probe); 2]);
}

/// Our main and natural, with eight drones at the natural.
fn two_bases() -> Scene {
    let mut scene = Scene::with_bases();
    let natural = scene.world().bases.natural().unwrap().center;
    scene.add(Zerg_Hatchery, Side::Own, natural);
    scene.row(Zerg_Drone, Side::Own, 8, Pixel::new(200, 1136));
    scene
}

#[test]
fn drones_leave_a_base_that_is_overrun_and_stay_at_one_that_is_held() {
    let staying = |zealots, sunkens| {
        let mut scene = two_bases();
        scene.row(
            UnitType::Protoss_Zealot,
            Side::Enemy,
            zealots,
            Pixel::new(520, 1200),
        );
        scene.row(
            Zerg_Sunken_Colony,
            Side::Own,
            sunkens,
            Pixel::new(480, 1100),
        );
        let world = scene.world();
        let is_here = |action: &Action| matches!(action, Action::Gather(it) if world.neutrals.get(*it).unwrap().position.y > 800);
        actions(&scene, &[]).into_iter().filter(is_here).count()
    };
    assert_eq!((staying(5, 0), staying(5, 3)), (0, 8));
}

#[test]
fn no_soldier_hatches_at_a_base_that_the_enemy_holds_unless_money_lies_idle() {
    let hatches = |zealots, minerals| {
        let mut scene = two_bases();
        scene.seen.holdings.minerals = minerals;
        scene.own(Zerg_Spawning_Pool, 600, 300);
        scene.own(Zerg_Larva, 384, 1190);
        scene.row(
            UnitType::Protoss_Zealot,
            Side::Enemy,
            zealots,
            Pixel::new(520, 1200),
        );
        actions(&scene, &[Wish::Have(Zerg_Zergling, 2)]).contains(&Action::Morph(Zerg_Zergling))
    };
    assert_eq!(
        [hatches(0, 100), hatches(5, 100), hatches(5, 600)],
        [true, false, true]
    );
}

#[test]
fn spare_hatchery_shields_the_natural_from_zealots_but_keeps_away_from_dragoons() {
    let is_at_the_natural = |enemy| {
        let mut scene = two_bases();
        scene.seen.holdings.minerals = 300;
        scene.enemy(enemy, 1700, 1700);
        let site = site(
            errands(&scene, &[Wish::Have(Zerg_Hatchery, 3)])[0],
            Zerg_Hatchery,
        );
        site.center()
            .distance(scene.world().bases.natural().unwrap().center)
            < 320
    };
    assert_eq!(
        [UnitType::Protoss_Zealot, UnitType::Protoss_Dragoon].map(is_at_the_natural),
        [true, false]
    );
}

#[test]
fn chamber_goes_between_the_natural_and_the_enemy() {
    let mut scene = two_bases();
    scene.seen.holdings.minerals = 75;
    let chamber = UnitType::Zerg_Evolution_Chamber;
    let site = site(errands(&scene, &[Wish::Have(chamber, 1)])[0], chamber);
    let (center, world) = (rules::building_center(chamber, site), scene.world());
    let natural = world.bases.natural().unwrap().center;
    assert!(center.distance(natural) < 320, "{site:?}");
    assert!(
        center.distance(world.enemy_side()) < natural.distance(world.enemy_side()) - 96,
        "{site:?}"
    );
}

#[test]
fn no_sunken_closes_the_gap_between_two_buildings() {
    let mut scene = base(200, 4, 0);
    scene.own(Zerg_Spawning_Pool, 600, 300);
    // Only a corridor two tiles wide is free to build on, between two walls of buildings.
    scene.setup.map.buildable = crate::grid::BitGrid::from_fn(64, 64, |it| {
        (18..20).contains(&it.x) && (14..16).contains(&it.y)
    });
    scene.own(Zerg_Sunken_Colony, 17 * 32, 15 * 32);
    let wish = [Wish::Colonies(Zerg_Sunken_Colony, 0, 4)];
    assert_eq!(errands(&scene, &wish).len(), 1);
    scene.own(Zerg_Sunken_Colony, 21 * 32, 15 * 32);
    assert_eq!(errands(&scene, &wish), []);
}

#[test]
fn one_hatchery_makes_three_eggs_in_a_thousand_frames_and_the_rest_piles_up() {
    let world = base(0, 16, 0).world();
    let (orders, drones) = (Orders::default(), [Purchase::eggs(Zerg_Drone, 99, &world)]);
    let projection = Projection::new(
        &world,
        &Census::take(&world, &orders),
        orders.purse(&world),
        0,
    );
    let after = projection.after(&drones, 1000, false);
    assert_eq!((after.eggs, after.supply_taken), (3, 6));
    assert!((500..600).contains(&after.minerals), "{after:?}");
}

#[test]
fn new_canal_digs_its_exit_at_another_base() {
    let mut scene = base(0, 0, 0);
    let natural = scene.world().bases.natural().unwrap().center;
    scene.add(Zerg_Hatchery, Side::Own, natural);
    scene.own(UnitType::Zerg_Nydus_Canal, 544, 352);
    let exits = actions(&scene, &[]);
    assert!(
        matches!(exits[..], [Action::Build(UnitType::Zerg_Nydus_Canal, site)] if site.center().distance(natural) < 320),
        "{exits:?}"
    );
}

#[test]
fn no_money_is_kept_for_a_base_while_a_stronger_army_holds_the_natural() {
    let mut scene = base(300, 9, 1);
    let wishes = [Wish::Bases(2), Wish::Have(Zerg_Drone, 12)];
    let natural = scene.world().bases.natural().unwrap().center;
    scene.row(
        UnitType::Protoss_Zealot,
        Side::Enemy,
        4,
        natural.offset(400, 0),
    );
    assert_eq!(errands(&scene, &wishes), [Action::Morph(Zerg_Drone)]);
    scene.row(UnitType::Zerg_Hydralisk, Side::Own, 5, Pixel::new(600, 300));
    assert_eq!(
        errands(&scene, &wishes).first(),
        Some(&Action::Move(natural))
    );
}

#[test]
fn building_touches_others_when_the_creep_has_no_more_room() {
    let mut scene = base(200, 4, 0);
    scene.seen.creep = crate::grid::BitGrid::from_fn(64, 64, |tile| {
        (14..17).contains(&tile.x) && (10..12).contains(&tile.y)
    });
    let [action] = errands(&scene, &[Wish::Have(Zerg_Spawning_Pool, 1)])[..] else {
        panic!("one drone goes to build")
    };
    assert_eq!(site(action, Zerg_Spawning_Pool), Tile::new(14, 10));
}

#[test]
fn drones_leave_the_patches_that_a_vulture_reaches() {
    let mut scene = base(0, 8, 0);
    scene.enemy(UnitType::Terran_Vulture, 180, 660);
    let (world, config) = (scene.world(), Config::default());
    let mut threats = ThreatMap::new(&world, &config.threat);
    threats.update(&world, &[], u32::MAX);
    let (mut orders, mut commands) = (Orders::default(), Vec::new());
    let drones = world.own.iter().filter(|it| it.kind == Zerg_Drone);
    Mining::default().work(drones, 0, &world, &threats, &mut orders);
    orders.flush(&world, &mut commands);
    let rows = commands.iter().map(|command| match command.action {
        Action::Gather(patch) => world.neutrals.get(patch).unwrap().position.tile().y,
        other => panic!("{other:?}"),
    });
    assert_eq!(commands.len(), 8);
    assert!(rows.max() < Some(14), "{commands:?}");
}
