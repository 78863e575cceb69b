//! The influence layers, and the questions asked of them.

use rsbwapi::UnitType as Kind;
use skitter::config::{Config, InfluenceConfig};
use skitter::grid::{BitGrid, Pixel, Tile, Walk};
use skitter::influence::{Heat, Influence, Workmap};
use skitter::world::{Layer, MapData, Side};

use super::scene::{MIDDLE, Scene};

const HEATS: [Heat; 8] = [
    Heat::OwnPresence,
    Heat::EnemyPresence,
    Heat::OwnThreat,
    Heat::EnemyThreat,
    Heat::EnemyAirThreat,
    Heat::EnemyWorkers,
    Heat::Trails,
    Heat::Deaths,
];

fn walled(is_wall: impl Fn(Walk) -> bool) -> Scene {
    let mut map = MapData::open_field(64, 64);
    map.walkable = BitGrid::from_fn(256, 256, |cell| !is_wall(cell));
    Scene::on(map)
}

fn influence(scene: &mut Scene) -> Influence {
    scene.observe();
    Influence::new(&scene.world, &Config::default().influence)
}

fn run(scene: &mut Scene, influence: &mut Influence, frames: i32) {
    for _ in 0..frames {
        scene.observe();
        influence.update(&scene.world);
    }
}

#[test]
fn ground_influence_does_not_leak_through_the_thinnest_cliff() {
    for wall in 132..136 {
        for (x, beyond) in [(wall - 1, 34), (wall + 1, 32)] {
            let mut scene = walled(|cell| cell.x == wall);
            scene.add(Kind::Terran_Marine, Side::Enemy, Walk::new(x, 128).center());
            let influence = influence(&mut scene);
            assert_eq!(
                influence.get(Heat::EnemyThreat, Tile::new(beyond, 32)),
                0,
                "{wall} {x}"
            );
            assert!(influence.get(Heat::EnemyThreat, Tile::new(66 - beyond, 32)) > 0);
        }
    }
}

#[test]
fn flyers_and_the_fire_of_sieged_tanks_cross_cliffs() {
    for kind in [Kind::Zerg_Mutalisk, Kind::Terran_Siege_Tank_Siege_Mode] {
        let mut scene = walled(|cell| cell.tile().x == 33);
        scene.add(kind, Side::Enemy, MIDDLE);
        assert!(influence(&mut scene).get(Heat::EnemyThreat, Tile::new(35, 32)) > 0);
    }
}

#[test]
fn ground_influence_goes_round_a_rock_and_is_otherwise_as_on_open_ground() {
    let rock = MIDDLE.tile().offset(2, 0);
    let [open, rocky] = [false, true].map(|has_rock| {
        let mut scene = walled(|cell| has_rock && cell.tile() == rock);
        scene.add(Kind::Terran_Marine, Side::Enemy, MIDDLE);
        influence(&mut scene)
    });
    let both = |tile| [&open, &rocky].map(|it| it.get(Heat::EnemyThreat, tile));
    let [direct, round] = both(rock.offset(1, 0));
    assert!(0 < round && round < direct);
    for tile in (0..64).flat_map(|y| (0..rock.x).map(move |x| Tile::new(x, y))) {
        assert_eq!(both(tile)[0], both(tile)[1]);
    }
}

#[test]
fn layers_are_the_same_in_every_frame_with_the_thread_on_or_off() {
    let mut scene = walled(|cell| cell.x % 40 < 4 && cell.y % 64 < 40);
    let kinds = [Kind::Terran_Marine, Kind::Terran_SCV, Kind::Zerg_Mutalisk];
    for n in 0..90 {
        let side = [Side::Own, Side::Enemy][n as usize % 2];
        scene.add(
            kinds[n as usize % 3],
            side,
            Pixel::new(n * 397 % 2048, n * 211 % 2048),
        );
    }
    let config = |thread| InfluenceConfig {
        thread,
        ..Config::default().influence
    };
    let mut both = [false, true].map(|thread| Influence::new(&scene.world, &config(thread)));
    for _ in 0..40 {
        for unit in &mut scene.seen.units {
            unit.position = scene.world.map().clamp(unit.position.offset(9, -5));
        }
        scene.observe();
        scene.kill(scene.seen.units[0].id);
        let [inline, threaded] = both.each_mut().map(|influence| {
            influence.update(&scene.world);
            influence.paint_ahead(scene.world.frame.0 as u32 * 100)
        });
        assert_eq!(inline, threaded, "other jobs must be left the same budget");
        assert!(
            HEATS
                .iter()
                .all(|&heat| both[0].layer(heat) == both[1].layer(heat))
        );
    }
    assert!(
        HEATS
            .iter()
            .all(|&heat| both[1].layer(heat).cells().iter().any(|&cell| cell > 0))
    );
}

#[test]
fn trail_decays_but_a_death_is_remembered() {
    let mut scene = Scene::new();
    let mut influence = influence(&mut scene);
    let enemy = scene.add(Kind::Terran_Vulture, Side::Enemy, MIDDLE);
    let ours = scene.add(Kind::Zerg_Zergling, Side::Own, MIDDLE);
    run(&mut scene, &mut influence, 4);
    scene.kill(enemy);
    scene.kill(ours);
    let after = [720, 720].map(|frames| {
        run(&mut scene, &mut influence, frames);
        [Heat::Trails, Heat::Deaths, Heat::EnemyPresence]
            .map(|heat| influence.get(heat, MIDDLE.tile()))
    });
    assert_eq!(after, [[720, 25, 0], [0, 25, 0]]);
}

#[test]
fn workmap_without_a_unit_is_as_if_it_were_not_there() {
    let mut scene = walled(|cell| cell.tile() == MIDDLE.tile().offset(1, 1));
    let id = scene.add(Kind::Zerg_Ultralisk, Side::Own, MIDDLE);
    let influence = influence(&mut scene);
    let window = Workmap::new(&influence, MIDDLE.offset(40, -70), 5, Layer::Ground);
    assert_eq!(
        window.of(Heat::OwnPresence).best(),
        Some((MIDDLE.tile().center(), 400))
    );
    let others = window.of_others(Heat::OwnPresence, id);
    assert_eq!(
        (others.best().unwrap().1, others.worst().unwrap().1),
        (0, 0)
    );
}

#[test]
fn workmap_arithmetic_keeps_its_scale() {
    let mut scene = Scene::new();
    scene.add(Kind::Zerg_Hydralisk, Side::Own, MIDDLE);
    let influence = influence(&mut scene);
    let heat = Workmap::new(&influence, MIDDLE, 6, Layer::Air)
        .of(Heat::OwnPresence)
        .normalise();
    let at_center = |score| Some((MIDDLE.tile().center(), score));
    assert_eq!(heat.best(), at_center(Workmap::ONE));
    assert_eq!(
        heat.clone().plus(&heat, 50).times(&heat).best(),
        at_center(1536)
    );
    assert_eq!(
        heat.clone().minus(&heat, 300).normalise().worst(),
        at_center(-Workmap::ONE)
    );
    assert_eq!(heat.invert().worst(), at_center(0));
}

#[test]
fn unit_flees_away_from_the_enemy_but_not_over_a_cliff() {
    let mut scene = walled(|cell| cell.tile().x == 29);
    scene.add(Kind::Terran_Marine, Side::Enemy, MIDDLE.offset(96, 0));
    let influence = influence(&mut scene);
    let [ground, air] = [Layer::Ground, Layer::Air].map(|layer| influence.flee(MIDDLE, layer));
    assert!(
        ground.tile().x > 29 && ground.x <= MIDDLE.x + 16,
        "{ground:?}"
    );
    assert_eq!(influence.get(Heat::EnemyThreat, ground.tile()), 0);
    assert!(air.tile().x < 29);
}

#[test]
fn base_is_defended_on_the_side_that_the_enemy_comes_from() {
    let mut scene = Scene::new();
    assert_eq!(influence(&mut scene).defend(MIDDLE), None);
    scene.add(Kind::Protoss_Zealot, Side::Enemy, MIDDLE.offset(0, 384));
    let spot = influence(&mut scene).defend(MIDDLE).unwrap().tile() - MIDDLE.tile();
    assert!(spot.x == 0 && (4..=12).contains(&spot.y), "{spot:?}");
}

#[test]
fn unit_spreads_out_only_when_it_is_crowded() {
    let mut scene = Scene::new();
    let id = scene.add(Kind::Zerg_Zergling, Side::Own, MIDDLE);
    assert_eq!(influence(&mut scene).spread_out(scene.unit(id)), MIDDLE);
    scene.add(Kind::Zerg_Zergling, Side::Own, MIDDLE.offset(32, 0));
    assert!(influence(&mut scene).spread_out(scene.unit(id)).x < MIDDLE.x - 32);
}

#[test]
fn front_line_lies_between_the_armies() {
    let mut scene = Scene::new();
    scene.add(Kind::Zerg_Hydralisk, Side::Own, MIDDLE.offset(-160, 0));
    assert_eq!(influence(&mut scene).front_line(MIDDLE), None);
    scene.add(Kind::Zerg_Hydralisk, Side::Enemy, MIDDLE.offset(160, 0));
    assert_eq!(
        influence(&mut scene).front_line(MIDDLE.offset(0, 200)),
        Some(MIDDLE.tile().center())
    );
}

#[test]
fn densest_workers_are_found_through_the_fog() {
    let mut scene = Scene::new();
    let crowd = MIDDLE.offset(300, 0);
    let ids = [MIDDLE, crowd, crowd.offset(8, 8), crowd.offset(0, 40)]
        .map(|at| scene.add(Kind::Protoss_Probe, Side::Enemy, at));
    scene.observe();
    for id in ids {
        scene.hide(id);
    }
    scene.run(1000);
    let influence = influence(&mut scene);
    assert_eq!(
        influence.densest_workers(MIDDLE),
        Some(crowd.tile().center())
    );
    assert_eq!(influence.densest_workers(Pixel::default()), None);
}
