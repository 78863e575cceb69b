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
