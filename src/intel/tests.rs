use super::*;
use crate::grid::{BitGrid, Frame};
use crate::world::scene::Scene;

/// Shows the scene at every look between two frames, after `change` has had its say.
fn watch(
    scene: &mut Scene,
    frames: std::ops::Range<i32>,
    mut change: impl FnMut(&mut Scene),
) -> (Intel, World) {
    let (mut world, mut intel, config) = (scene.world(), Intel::default(), Config::default());
    for frame in frames {
        scene.seen.frame = Frame(frame);
        change(scene);
        world.update(&scene.seen);
        if frame % PERIOD == 0 {
            intel.update(&world, &config, &mut Vec::new());
        }
    }
    (intel, world)
}

fn base_with(depot: UnitType, buildings: &[UnitType]) -> Scene {
    let mut scene = Scene::with_bases();
    scene.enemy(depot, 1664, 1648);
    for (&kind, index) in buildings.iter().zip(0..) {
        scene.enemy(kind, 1500 + 160 * index, 1850);
    }
    scene
}

#[test]
fn builds_go_by_their_usual_names() {
    use UnitType as U;
    for (depot, buildings, build) in [
        (U::Protoss_Nexus, &[U::Protoss_Forge][..], Sign::ForgeExpand),
        (U::Protoss_Nexus, &[U::Protoss_Gateway; 2], Sign::TwoGate),
        (
            U::Protoss_Nexus,
            &[U::Protoss_Gateway, U::Protoss_Cybernetics_Core],
            Sign::OneGateCore,
        ),
        (
            U::Terran_Command_Center,
            &[U::Terran_Barracks, U::Terran_Factory],
            Sign::Mech,
        ),
        (
            U::Terran_Command_Center,
            &[U::Terran_Barracks, U::Terran_Academy],
            Sign::Bio,
        ),
        (U::Zerg_Hatchery, &[U::Zerg_Spawning_Pool], Sign::FourPool),
    ] {
        let (intel, _) = watch(&mut base_with(depot, buildings), 0..32, |_| {});
        assert_eq!(intel.builds().collect::<Vec<_>>(), [build]);
    }
}

#[test]
fn zerglings_tell_their_pool_by_how_far_they_have_walked() {
    let builds = |x, y| {
        let mut scene = base_with(UnitType::Zerg_Hatchery, &[]);
        scene.enemy(UnitType::Zerg_Zergling, x, y);
        let (intel, _) = watch(&mut scene, 3180..3201, |_| {});
        intel.builds().collect::<Vec<_>>()
    };
    assert_eq!(builds(600, 500), [Sign::FourPool]);
    assert_eq!(builds(1500, 1500), [Sign::NinePool]);
}

/// A nexus and two gateways that are seen once, and then lost in the fog.
fn lose_sight(scene: &mut Scene) {
    if scene.seen.frame.0 == 1 {
        scene
            .seen
            .units
            .retain(|it| it.side != crate::world::Side::Enemy);
        scene.seen.visible = BitGrid::new(64, 64);
    }
}

#[test]
fn unseen_army_grows_in_the_fog_within_its_income_and_not_while_its_gateways_are_watched() {
    let scene = || base_with(UnitType::Protoss_Nexus, &[UnitType::Protoss_Gateway; 2]);
    let (fogged, _) = watch(&mut scene(), 0..7200, lose_sight);
    // One base mines about 4,000 by then, and probes, pylons and buildings take over half.
    assert!((700..1800).contains(&fogged.unseen_army), "{fogged:?}");
    assert!((20..28).contains(&fogged.workers), "{}", fogged.workers);
    assert_eq!(watch(&mut scene(), 0..7200, |_| {}).0.unseen_army, 0);
}

#[test]
fn unseen_army_fades_once_every_base_has_been_looked_at() {
    let unseen = |looks| {
        let mut scene = base_with(UnitType::Protoss_Nexus, &[UnitType::Protoss_Gateway; 2]);
        let first_sight = scene.seen.clone();
        let (intel, _) = watch(&mut scene, 0..10_400, |scene| {
            let frame = scene.seen.frame;
            if looks && frame.0 == 8000 {
                scene.seen = crate::world::Observation {
                    frame,
                    ..first_sight.clone()
                };
            } else {
                scene
                    .seen
                    .units
                    .retain(|it| frame.0 == 0 || it.side != crate::world::Side::Enemy);
                scene.seen.visible = BitGrid::from_fn(64, 64, |_| frame.0 == 0);
            }
        });
        intel.unseen_army
    };
    let [doubted, believed] = [true, false].map(unseen);
    assert!(
        doubted > 0 && 3 * doubted < believed,
        "{doubted} {believed}"
    );
}

#[test]
fn unseen_money_of_a_zerg_is_taken_for_zerglings_only_if_it_has_the_larvae() {
    let walking_percent = |buildings: &[UnitType]| {
        let mut scene = base_with(UnitType::Zerg_Hatchery, buildings);
        let (intel, _) = watch(&mut scene, 0..7200, lose_sight);
        let walkers: i32 = intel.dangers.waves.iter().map(|it| it.value).sum();
        100 * walkers / intel.unseen_army
    };
    let (pool, hatchery) = (UnitType::Zerg_Spawning_Pool, UnitType::Zerg_Hatchery);
    assert_eq!(walking_percent(&[pool, hatchery]), 100);
    assert!(walking_percent(&[pool]) <= 25);
}

#[test]
fn army_that_walks_towards_us_has_a_target_and_one_that_walks_home_has_none() {
    let group = |step: i32| {
        let mut scene = base_with(UnitType::Protoss_Nexus, &[]);
        scene.row(
            UnitType::Protoss_Zealot,
            crate::world::Side::Enemy,
            5,
            Pixel::new(1200, 800),
        );
        let (intel, _) = watch(&mut scene, 0..49, |scene| {
            let zealots = scene
                .seen
                .units
                .iter_mut()
                .filter(|it| it.kind == UnitType::Protoss_Zealot);
            zealots.for_each(|it| it.position = it.position.offset(step, step / 2));
        });
        let [group] = &intel.groups[..] else {
            panic!("{:?}", intel.groups)
        };
        group.clone()
    };
    let coming = group(-3);
    assert_eq!(
        (coming.value, coming.target, group(3).target),
        (500, Some(0), None)
    );
    // About 800 pixels, at a zealot's 4 a frame.
    assert!(
        (200..260).contains(&coming.arrival(0, Frame(48)).unwrap()),
        "{coming:?}"
    );
}

#[test]
fn flyers_are_expected_sooner_for_each_step_of_their_tech_that_is_seen() {
    let air = |buildings| {
        let mut scene = base_with(UnitType::Protoss_Nexus, buildings);
        watch(&mut scene, 0..32, |_| {}).0.dangers.air.unwrap()
    };
    let (none, core) = (air(&[]), air(&[UnitType::Protoss_Cybernetics_Core]));
    assert!(none > core && core > air(&[UnitType::Protoss_Stargate]));
}
