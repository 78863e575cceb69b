//! What the map costs: work, staleness, allocations and memory.

use rsbwapi::UnitType as Kind;
use skitter::config::Config;
use skitter::grid::Pixel;
use skitter::influence::Influence;
use skitter::threat::{Sources, ThreatMap};
use skitter::world::{Layer, MapData, Side};

use super::scene::{MIDDLE, Scene};

const HOME: [Pixel; 1] = [Pixel::new(100, 100)];

fn army(tiles: i32, units: i32) -> Scene {
    let mut scene = Scene::on(MapData::open_field(tiles, tiles));
    let kinds = [
        Kind::Terran_Marine,
        Kind::Protoss_Archon,
        Kind::Protoss_Carrier,
        Kind::Zerg_Overlord,
        Kind::Terran_Siege_Tank_Siege_Mode,
    ];
    for (n, kind) in (0..units).zip(kinds.into_iter().cycle()) {
        let side = tiles * 32 - 400;
        scene.add(
            kind,
            Side::Enemy,
            Pixel::new(n * 397 % side, n * 211 % side),
        );
    }
    scene
}

fn march(scene: &mut Scene) {
    let mobile = scene
        .seen
        .units
        .iter_mut()
        .filter(|unit| unit.kind.can_move());
    mobile.for_each(|unit| unit.position = unit.position.offset(8, 3));
    scene.observe();
}

#[test]
fn nearest_threat_is_painted_first() {
    let mut scene = Scene::new();
    let places = [1900, 300, 1100].map(|x| Pixel::new(x, 100));
    for at in places {
        scene.add(Kind::Zerg_Sunken_Colony, Side::Enemy, at);
    }
    scene.observe();
    for expected in [[false, true, false], [false, true, true], [true; 3]] {
        scene.threat.update(&scene.world, &HOME, 1);
        assert_eq!(places.map(|at| scene.ground(at) > 0), expected);
        assert_eq!(scene.threat.is_behind(), expected != [true; 3]);
    }
}

#[test]
fn work_stays_close_to_the_budget() {
    let mut scene = army(128, 400);
    scene.run(1);
    march(&mut scene);
    let work = scene.threat.update(&scene.world, &[], 5000);
    assert!(
        scene.threat.is_behind() && (5000..6500).contains(&work),
        "{work}"
    );
}

#[test]
fn far_enemy_waits_its_turn_while_a_near_one_does_not() {
    let mut scene = Scene::new();
    let ids = [200, 1900].map(|x| scene.add(Kind::Zerg_Zergling, Side::Enemy, Pixel::new(x, 100)));
    scene.run(1);
    for id in ids {
        scene.unit(id).position.y = 400;
    }
    for waited in 0..=scene.config.far_wait_frames {
        scene.observe();
        scene.threat.update(&scene.world, &HOME, u32::MAX);
        let moved = [200, 1900].map(|x| scene.ground(Pixel::new(x, 400)) > 0);
        assert_eq!(moved, [true, waited == scene.config.far_wait_frames]);
    }
}

#[test]
fn nothing_waits_longer_than_the_bound_even_with_no_budget() {
    let mut scene = army(64, 100);
    for _ in 0..=scene.config.max_stale_frames {
        assert_eq!(scene.threat.stamps().count(), 0);
        march(&mut scene);
        scene.threat.update(&scene.world, &HOME, 0);
    }
    assert!(scene.threat.stamps().eq(scene.rebuilt().stamps()));
}

#[test]
fn unit_that_stays_in_its_cell_is_not_repainted() {
    let (mut scene, id) = Scene::with(Kind::Terran_Marine);
    let revision = scene.threat.revision();
    scene.unit(id).position = MIDDLE.offset(7, 7);
    scene.show_upgrade(rsbwapi::UpgradeType::Terran_Vehicle_Weapons, 1);
    scene.run(1);
    assert_eq!(scene.threat.revision(), revision);
}

#[test]
fn map_made_anew_reports_every_region_as_changed() {
    let (scene, _) = Scene::with(Kind::Terran_Marine);
    let anew = ThreatMap::new(&scene.world, &scene.config);
    let changed = anew.changed_regions(Layer::Air, Sources::Both, scene.threat.revision());
    assert_eq!(changed.count(), 4 * 4);
}

#[test]
fn steady_frame_allocates_nothing() {
    let mut scene = army(128, 400);
    scene.run(2);
    let mut influence = Influence::new(&scene.world, &Config::default().influence);
    for _ in 0..20 {
        march(&mut scene);
        let Scene { world, threat, .. } = &mut scene;
        let allocations = allocation_counter::measure(|| {
            assert!(threat.update(world, &HOME, u32::MAX) > 0);
            influence.update(world);
            assert!(influence.paint_ahead(u32::MAX) > 0);
            std::hint::black_box(
                threat
                    .attackers(Layer::Ground, Sources::Both, MIDDLE.walk())
                    .count(),
            );
            std::hint::black_box((
                influence.flee(MIDDLE, Layer::Ground),
                influence.defend(MIDDLE),
            ));
        });
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn all_layers_of_the_largest_map_take_under_32_megabytes() {
    let mut scene = army(256, 1700);
    scene.observe();
    let allocations = allocation_counter::measure(|| {
        let influence = Influence::new(&scene.world, &Config::default().influence);
        std::hint::black_box((scene.rebuilt(), influence));
    });
    println!("{} bytes", allocations.bytes_max);
    assert!(allocations.bytes_max < 32_000_000);
}
