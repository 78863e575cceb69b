use rsbwapi::UpgradeType;

use super::*;
use crate::config::Config;
use crate::world::Flags;
use crate::world::Kind::{
    Protoss_Nexus, Protoss_Photon_Cannon, Protoss_Probe, Protoss_Zealot, Terran_Marine,
    Terran_Vulture,
};
use crate::world::scene::Scene;

const ZERGLING_HEALTH: i32 = 35;
/// From the north to the mineral line of `mining_base`.
const WAY: [Pixel; 2] = [Pixel::new(1540, 200), Pixel::new(1540, 1648)];

fn mining_base() -> Scene {
    let mut scene = Scene::with_bases();
    scene.seen.holdings.upgrades.levels[UpgradeType::Metabolic_Boost as usize] = 1;
    scene.enemy(Protoss_Nexus, 1664, 1648);
    scene.row(Protoss_Probe, Side::Enemy, 10, Pixel::new(1440, 1700));
    scene
}

fn forecast_with(scene: &Scene, unknowns: Unknowns) -> Rehearsal {
    let world = scene.world();
    let base = world.bases.all().iter().find(|it| it.is_enemys()).unwrap();
    let config = Config::default().runby;
    Rehearsal::of(Pack::fresh(10), &WAY, base, unknowns, &world, &config)
}

/// With `count` of a kind in a row that begins at (x, y).
fn against(count: i32, kind: UnitType, x: i32, y: i32) -> Rehearsal {
    let mut scene = mining_base();
    scene.row(kind, Side::Enemy, count, Pixel::new(x, y));
    forecast_with(&scene, Unknowns::default())
}

#[test]
fn open_base_loses_all_but_the_workers_that_run() {
    let open = forecast_with(&mining_base(), Unknowns::default());
    assert_eq!((open.damage, open.survivors, open.payoff.kills), (0, 10, 8));
    assert!(open.payoff.cost < 2 * ZERGLING_VALUE, "{open:?}");
}

#[test]
fn cannon_fires_a_shot_every_22_frames_while_the_pack_is_in_range() {
    // Its circle and our column are 610 pixels, or 93 frames, and two shots kill a zergling.
    let passed = against(1, Protoss_Photon_Cannon, 1600, 800);
    assert_eq!(
        (passed.damage, passed.toll),
        (4 * ZERGLING_HEALTH / 2, passed.damage)
    );
}

#[test]
fn vulture_out_of_range_cuts_the_pack_off_and_a_cannon_does_not() {
    assert_eq!(against(1, Protoss_Photon_Cannon, 1270, 800).damage, 0);
    assert!(against(1, Terran_Vulture, 1270, 800).damage >= ZERGLING_HEALTH);
}

#[test]
fn damage_ends_where_the_pack_has_arrived() {
    let behind = against(1, Protoss_Photon_Cannon, 1540, 1760);
    assert!(behind.damage == 0 && behind.is_covered, "{behind:?}");
}

#[test]
fn army_at_the_minerals_saves_most_workers_and_one_far_off_does_not() {
    let guarded = against(12, Terran_Marine, 1400, 1780).payoff;
    assert!(
        guarded.kills < 4 && guarded.cost == 10 * ZERGLING_VALUE,
        "{guarded:?}"
    );
    assert_eq!(against(12, Terran_Marine, 100, 100).payoff.kills, 8);
}

#[test]
fn pack_kills_one_zealot_first_and_passes_six_by() {
    assert_eq!(against(1, Protoss_Zealot, 1540, 1760).payoff.aim, Aim::Army);
    assert_eq!(
        against(6, Protoss_Zealot, 1540, 1760).payoff.aim,
        Aim::Workers
    );
}

#[test]
fn vultures_cannot_follow_through_a_gap() {
    let mut scene = mining_base();
    scene.row(Terran_Vulture, Side::Enemy, 8, Pixel::new(700, 900));
    let [open, walled] = [None, Some(Pixel::new(1540, 1200))].map(|gap| {
        forecast_with(
            &scene,
            Unknowns {
                gap,
                ..Unknowns::default()
            },
        )
        .payoff
    });
    assert!(open.kills < 8 && walled.kills == 8, "{open:?} {walled:?}");
}

#[test]
fn gap_between_two_buildings_keeps_the_pack_under_fire_for_longer() {
    let mut scene = mining_base();
    scene.enemy(Protoss_Photon_Cannon, 1640, 900);
    let open = forecast_with(&scene, Unknowns::default()).damage;
    for x in [1470, 1610] {
        scene.enemy(UnitType::Protoss_Gateway, x, 800);
    }
    let narrow = forecast_with(&scene, Unknowns::default()).damage;
    assert!(narrow > open, "{narrow} against {open}");
}

#[test]
fn defenders_that_our_army_is_fighting_do_less_harm_and_those_that_our_flock_is_least() {
    let beside = |kind| {
        let mut scene = mining_base();
        scene.row(Terran_Marine, Side::Enemy, 6, Pixel::new(1560, 800));
        scene.row(kind, Side::Own, 1, Pixel::new(1700, 700));
        forecast_with(&scene, Unknowns::default()).damage
    };
    let [fought, watched] = [UnitType::Zerg_Mutalisk, UnitType::Zerg_Overlord].map(beside);
    assert!(0 < fought && 3 * fought < 2 * watched, "{fought} {watched}");
    let on_foot = beside(UnitType::Zerg_Hydralisk);
    assert!(fought < on_foot && on_foot < watched, "{on_foot}");
}

#[test]
fn mine_on_the_way_goes_off_and_one_beside_it_does_not() {
    let [on, beside] = [1560, 1700].map(|x| {
        let mut scene = mining_base();
        let mine = scene.enemy(UnitType::Terran_Vulture_Spider_Mine, x, 800);
        mine.flags |= Flags::BURROWED;
        forecast_with(&scene, Unknowns::default()).damage
    });
    assert!(on >= ZERGLING_HEALTH && beside == 0, "{on} {beside}");
}
