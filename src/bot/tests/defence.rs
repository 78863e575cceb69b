use super::*;
use crate::world::Kind::{Protoss_Corsair, Protoss_Dragoon};
use crate::world::Role;

/// Sixteen hydralisks, some way from the main.
fn army_at_home() -> Scene {
    let mut scene = Scene::with_bases();
    for row in 0..2 {
        scene.row(
            Zerg_Hydralisk,
            Side::Own,
            8,
            Pixel::new(700, 600 + 24 * row),
        );
    }
    scene
}

fn defenders(scene: &Scene) -> usize {
    let (bot, _) = watch(scene, &[]);
    let defending = bot.squads().filter(|it| it.role == Role::Defence);
    defending.map(|it| it.members.len()).sum()
}

#[test]
fn few_hydralisks_chase_corsairs_and_none_while_an_army_is_about() {
    let mut scene = army_at_home();
    scene.row(Protoss_Corsair, Side::Enemy, 6, Pixel::new(200, 100));
    assert!((2..10).contains(&defenders(&scene)));
    scene.row(Protoss_Zealot, Side::Enemy, 10, Pixel::new(1300, 700));
    assert_eq!(defenders(&scene), 0);
}

#[test]
fn army_sallies_against_a_weak_force_at_its_door_though_the_whole_is_stronger() {
    let sallies = |zealots| {
        let mut scene = army_at_home();
        scene.row(Protoss_Zealot, Side::Enemy, zealots, Pixel::new(400, 1000));
        scene.row(Protoss_Dragoon, Side::Enemy, 16, Pixel::new(1600, 1900));
        chose(&watch(&scene, &[]).1, "sally")
    };
    assert!(sallies(6) && !sallies(14));
}

#[test]
fn zerglings_wait_for_the_hydralisks_behind_them_before_they_charge() {
    let charges = |hydralisks_at: i32| {
        let mut scene = Scene::with_bases();
        scene.row(Zerg_Zergling, Side::Own, 6, Pixel::new(1000, 1000));
        scene.row(
            Zerg_Hydralisk,
            Side::Own,
            10,
            Pixel::new(950, hydralisks_at),
        );
        scene.row(Protoss_Dragoon, Side::Enemy, 3, Pixel::new(1030, 1200));
        let zergling = scene.seen.units.iter().find(|it| it.kind == Zerg_Zergling);
        let (_, output) = watch(&scene, &[]);
        assert!(chose(&output, "engage"));
        !matches!(runbys::orders(&output)[&zergling.unwrap().id], Action::Move(to) if to.y < 1000)
    };
    assert!(charges(900) && !charges(800));
}

#[test]
fn soldiers_that_were_seen_behind_a_front_rank_count_long_after() {
    let attacks = |behind| {
        let mut scene = army_at_home();
        scene.row(Protoss_Dragoon, Side::Enemy, 3, Pixel::new(750, 900));
        let later = Scene {
            setup: scene.setup.clone(),
            seen: scene.seen.clone(),
        };
        scene.row(Protoss_Dragoon, Side::Enemy, behind, Pixel::new(650, 980));
        let (mut bot, _) = watch(&scene, &[]);
        show(&mut bot, &later, 72..1200);
        bot.squads().any(|it| it.state == "fighting")
    };
    assert!(attacks(0) && !attacks(12));
}

#[test]
fn vulture_is_left_to_the_sunken_until_it_comes_for_the_drones() {
    let called = |has_sunken, x| {
        let mut scene = army_at_home();
        if has_sunken {
            scene.own(rsbwapi::UnitType::Zerg_Sunken_Colony, 480, 416);
        }
        scene.enemy(Terran_Vulture, x, 200);
        defenders(&scene) > 0
    };
    assert!(!called(true, 800) && called(true, 300) && called(false, 800));
}
