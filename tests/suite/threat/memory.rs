//! What is remembered through the fog.

use rsbwapi::{Order, UnitType as Kind};
use skitter::threat::Sources;
use skitter::world::{Flags, Layer, MapData, Side, UnitId};

use super::scene::{MIDDLE, SOURCES, Scene};

#[test]
fn tank_that_showed_itself_by_firing_stays_until_its_place_is_seen_empty() {
    let (mut scene, id) = Scene::with(Kind::Terran_Siege_Tank_Siege_Mode);
    let by_sources = |scene: &Scene| {
        SOURCES.map(|it| {
            scene
                .threat
                .damage(Layer::Ground, it, MIDDLE.offset(200, 0).walk())
        })
    };
    let full = scene.ground_at(200);
    assert_eq!(by_sources(&scene), [full, 0, full]);
    // The tile is still marked visible for a moment after the tank is not.
    scene.vanish(id);
    scene.run(2);
    scene.seen.visible.set(MIDDLE.tile(), false);
    scene.run(2000);
    assert_eq!(by_sources(&scene), [0, full, full]);
    scene.seen.visible.set(MIDDLE.tile(), true);
    scene.run(4);
    assert_eq!(by_sources(&scene), [0, 0, 0]);
    assert!(!scene.world.enemies.get(id).unwrap().located);
}

#[test]
fn mobile_unit_fades() {
    let (mut scene, id) = Scene::with(Kind::Terran_Marine);
    let full = scene.ground_at(0);
    scene.hide(id);
    let after = [1, 120, 118, 1].map(|frames| {
        scene.run(frames);
        scene.ground_at(0)
    });
    assert_eq!(after, [full, full / 2, full / 4, 0]);
}

#[test]
fn unit_that_walks_into_the_fog_is_remembered_there() {
    let (mut scene, id) = Scene::with(Kind::Protoss_Zealot);
    scene.unit(id).position = MIDDLE.offset(4, 0);
    let fog = MIDDLE.tile().offset(1, 0);
    scene.seen.visible.set(fog, false);
    scene.run(1);
    scene.vanish(id);
    scene.run(10);
    assert_eq!(
        scene.world.enemies.get(id).unwrap().unit.position.tile(),
        fog
    );
    assert!(
        scene
            .threat
            .damage(Layer::Ground, Sources::Remembered, fog.walk())
            > 0
    );
}

#[test]
fn unit_that_vanishes_in_the_open_is_alive_but_no_threat_there() {
    let (mut scene, id) = Scene::with(Kind::Terran_Marine);
    scene.vanish(id);
    scene.run(1);
    assert_eq!(
        (scene.world.enemies.all().len(), scene.ground_at(0)),
        (1, 0)
    );
}

#[test]
fn burrowed_lurker_and_mine_stay_until_a_detector_sees_them_gone() {
    for kind in [Kind::Zerg_Lurker, Kind::Terran_Vulture_Spider_Mine] {
        let (mut scene, id) = Scene::with(kind);
        scene.unit(id).order = Order::Burrowing;
        scene.run(1);
        scene.vanish(id);
        scene.run(1000);
        assert!(scene.ground_at(50) > 0);
        scene.add(Kind::Zerg_Overlord, Side::Own, MIDDLE.offset(100, 0));
        scene.run(4);
        assert_eq!(scene.ground_at(50), 0);
    }
}

#[test]
fn dead_unit_and_building_seen_gone_are_forgotten() {
    let (mut scene, marine) = Scene::with(Kind::Terran_Marine);
    let turret = scene.add(Kind::Terran_Missile_Turret, Side::Enemy, MIDDLE);
    let barracks = scene.add(Kind::Terran_Barracks, Side::Enemy, MIDDLE);
    scene.run(1);
    scene.kill(marine);
    scene.vanish(turret);
    scene.vanish(barracks);
    scene.run(4);
    let known: Vec<UnitId> = scene
        .world
        .enemies
        .all()
        .iter()
        .map(|enemy| enemy.unit.id)
        .collect();
    assert_eq!(known, [barracks], "only a barracks can have flown away");
}

#[test]
fn dead_refinery_is_forgotten_when_its_geyser_returns() {
    let (mut scene, id) = Scene::with(Kind::Terran_Refinery);
    (scene.unit(id).kind, scene.unit(id).side) = (Kind::Resource_Vespene_Geyser, Side::Neutral);
    scene.run(1);
    assert!(scene.world.enemies.all().is_empty());
}

#[test]
fn undetected_unit_keeps_its_last_known_health() {
    let (mut scene, id) = Scene::with(Kind::Terran_Wraith);
    scene.unit(id).hit_points = 50;
    scene.run(1);
    scene.unit(id).hit_points = 0;
    scene.unit(id).flags -= Flags::DETECTED;
    scene.run(1);
    assert_eq!(scene.world.enemies.get(id).unwrap().unit.hit_points, 50);
}

#[test]
fn colony_seen_to_start_morphing_takes_its_whole_build_time() {
    let (mut scene, id) = Scene::with(Kind::Zerg_Creep_Colony);
    scene.unit(id).kind = Kind::Zerg_Sunken_Colony;
    scene.unit(id).flags -= Flags::COMPLETED;
    scene.run(1);
    let ready_at = scene.world.enemies.get(id).unwrap().ready_at;
    assert_eq!(
        ready_at - scene.world.frame,
        Kind::Zerg_Sunken_Colony.build_time()
    );
    assert_eq!(scene.ground_at(100), 0);
}

#[test]
fn bunker_that_nobody_is_building_stays_unfinished() {
    let (mut scene, id) = Scene::with(Kind::Terran_Bunker);
    scene.unit(id).flags -= Flags::COMPLETED;
    scene.unit(id).hit_points = 100;
    scene.run(1000);
    assert_eq!(scene.ground_at(100), 0);
}

/// A bunker that has ignored a zergling, with the ids of both.
fn empty_bunker() -> (Scene, UnitId, UnitId) {
    let (mut scene, bunker) = Scene::with(Kind::Terran_Bunker);
    scene.run(100);
    let zergling = scene.add(Kind::Zerg_Zergling, Side::Own, MIDDLE.offset(150, 0));
    scene.run(47);
    assert!(scene.ground_at(100) > 0);
    scene.run(1);
    assert_eq!(scene.ground_at(100), 0);
    (scene, bunker, zergling)
}

#[test]
fn bunker_is_full_again_once_a_unit_near_it_is_hurt() {
    let (mut scene, _, zergling) = empty_bunker();
    scene.unit(zergling).hit_points -= 6;
    scene.run(1);
    assert!(scene.ground_at(100) > 0);
}

#[test]
fn bunker_is_full_again_once_a_marine_goes_in() {
    let (mut scene, ..) = empty_bunker();
    let marine = scene.add(Kind::Terran_Marine, Side::Enemy, MIDDLE.offset(-45, 0));
    scene.run(1);
    scene.vanish(marine);
    scene.run(1);
    assert_eq!(scene.ground_at(100), 4 * 6 * 256 / 15);
}

#[test]
fn bunker_is_full_again_after_a_while_out_of_sight() {
    let (mut scene, bunker, _) = empty_bunker();
    scene.hide(bunker);
    scene.run(73);
    assert!(scene.ground_at(100) > 0);
}

#[test]
fn bunker_that_cannot_see_up_a_cliff_is_not_shown_empty() {
    let (mut map, above) = (MapData::open_field(64, 64), MIDDLE.offset(150, 0));
    map.ground_height.set(above.tile(), 2);
    let mut scene = Scene::on(map);
    scene.add(Kind::Terran_Bunker, Side::Enemy, MIDDLE);
    scene.add(Kind::Zerg_Zergling, Side::Own, above);
    scene.run(100);
    assert!(scene.ground_at(100) > 0);
}
