use rsbwapi::{BulletType, TechType};

use super::*;
use crate::config::Config;
use crate::world::Kind::{
    Protoss_Probe, Protoss_Zealot, Terran_Marine, Terran_Siege_Tank_Siege_Mode, Zerg_Defiler,
    Zerg_Hydralisk, Zerg_Lurker, Zerg_Mutalisk, Zerg_Queen, Zerg_Zergling,
};
use crate::world::scene::Scene;
use crate::world::{Bullet, Side};

const REAR: Pixel = Pixel::new(100, 500);

/// Gives `act` the first of ours, in a squad whose rear is to the left.
fn first<T>(scene: &Scene, act: impl FnOnce(&Unit, Situation) -> T) -> T {
    let world = scene.world();
    let mut threats = ThreatMap::new(&world, &Config::default().threat);
    threats.update(&world, &[world.own[0].position], u32::MAX);
    let situation = Situation {
        world: &world,
        threats: &threats,
        rear: REAR,
        center: Pixel::new(300, 500),
    };
    act(&world.own[0], situation)
}

/// What one of ours at (x, 500) does about an enemy at (500, 500) that moves `pace` pixels a frame to the right.
fn duel(own: (UnitType, i32), cooldown: i32, enemy: UnitType, pace: i32) -> Action {
    let mut scene = Scene::new();
    scene.own(own.0, own.1, 500).cooldown = cooldown;
    scene.enemy(enemy, 500, 500);
    first(&scene, |unit, situation| {
        let mut target = situation.world.enemies.all()[0];
        target.velocity = Pixel::new(pace, 0);
        fight(unit, &target, situation)
    })
}

#[test]
fn zergling_overtakes_a_running_worker_before_it_bites() {
    let against_probe = |x, pace| duel((Zerg_Zergling, x), 0, Protoss_Probe, pace);
    assert_eq!(against_probe(470, 4), Action::Move(Pixel::new(540, 500)));
    assert!(matches!(against_probe(485, 4), Action::Attack(_)));
    assert!(matches!(against_probe(470, 0), Action::Attack(_)));
}

#[test]
fn rear_rank_slants_off_to_its_own_wing_and_the_front_rank_goes_straight() {
    for kind in [Zerg_Hydralisk, Zerg_Zergling] {
        let drift = |y, is_behind_another| {
            let mut scene = Scene::new();
            scene.own(kind, 260, y);
            scene.own(kind, if is_behind_another { 296 } else { 200 }, y);
            scene.enemy(Protoss_Zealot, 560, y);
            let action = first(&scene, |unit, situation| {
                fight(unit, &situation.world.enemies.all()[0], situation)
            });
            let Action::Move(to) = action else {
                panic!("{action:?}")
            };
            assert!(to.x > 300);
            (to.y - y) / 64
        };
        assert_eq!(
            [drift(470, true), drift(530, true), drift(530, false)],
            [-1, 1, 0]
        );
    }
}

#[test]
fn mutalisk_flies_in_at_speed_fires_and_leaves_a_marines_range_to_reload() {
    let against_marine = |x, cooldown| duel((Zerg_Mutalisk, x), cooldown, Terran_Marine, 0);
    assert!(matches!(against_marine(300, 0), Action::Move(to) if to.x > 440));
    assert!(matches!(against_marine(380, 0), Action::Attack(_)));
    assert_eq!(against_marine(380, 28), Action::Move(REAR));
    assert!(matches!(
        duel((Zerg_Mutalisk, 380), 28, Protoss_Zealot, 0),
        Action::Attack(_)
    ));
}

#[test]
fn hydralisk_steps_back_from_a_zealot_only_while_it_reloads() {
    let against_zealot = |cooldown| duel((Zerg_Hydralisk, 460), cooldown, Protoss_Zealot, 0);
    assert!(matches!(against_zealot(14), Action::Move(to) if to.x < 460));
    assert!(matches!(against_zealot(0), Action::Attack(_)));
}

#[test]
fn lurker_burrows_early_for_marines_that_come_and_follows_those_that_do_not() {
    assert_eq!(
        duel((Zerg_Lurker, 260), 0, Terran_Marine, -4),
        Action::Burrow
    );
    assert!(matches!(
        duel((Zerg_Lurker, 260), 0, Terran_Marine, 0),
        Action::Move(_)
    ));
}

#[test]
fn unit_leaves_a_storm_by_the_nearest_edge_and_runs_further_from_a_nuke() {
    let escape = |kind, x| {
        let mut scene = Scene::new();
        scene.own(Zerg_Hydralisk, x, 500);
        scene.seen.bullets.push(Bullet {
            kind,
            position: Pixel::new(500, 500),
            source: None,
            remaining_frames: 40,
        });
        first(&scene, reflex)
    };
    assert!(matches!(escape(BulletType::Psionic_Storm, 520), Some(Action::Move(to)) if to.x > 580));
    assert_eq!(escape(BulletType::Psionic_Storm, 700), None);
    assert!(matches!(escape(Bullet::NUKE_DOT, 700), Some(Action::Move(to)) if to.x > 800));
}

#[test]
fn irradiated_mutalisk_leaves_the_stack() {
    let mut scene = Scene::new();
    scene.own(Zerg_Mutalisk, 510, 500).flags |= Flags::IRRADIATED;
    scene.own(Zerg_Mutalisk, 500, 500);
    assert!(matches!(first(&scene, reflex), Some(Action::Move(to)) if to.x > 650));
}

fn defiler_behind_zerglings(energy: i32) -> Scene {
    let mut scene = Scene::new();
    scene.seen.holdings.upgrades.techs = 1 << TechType::Consume as u32;
    scene.own(Zerg_Defiler, 300, 500).energy = energy;
    scene.row(Zerg_Zergling, Side::Own, 8, Pixel::new(320, 500));
    scene.row(Terran_Marine, Side::Enemy, 8, Pixel::new(640, 500));
    scene
}

#[test]
fn defiler_swarms_the_front_once_and_eats_a_zergling_when_it_cannot() {
    let mut casts = Casts::default();
    let mut act = |energy| {
        first(&defiler_behind_zerglings(energy), |unit, it| {
            cast(unit, true, &mut casts, it)
        })
    };
    let Some(Action::Cast(TechType::Dark_Swarm, at)) = act(200) else {
        panic!("no swarm")
    };
    assert!((440..640).contains(&at.x), "{at:?}");
    assert!(!matches!(act(100), Some(Action::Cast(_, again)) if again.distance(at) < 128));
    assert!(matches!(
        act(20),
        Some(Action::CastOn(TechType::Consume, _))
    ));
}

#[test]
fn defiler_plagues_a_clump_but_not_a_lone_marine() {
    let against = |ranks| {
        let mut scene = Scene::new();
        scene.seen.holdings.upgrades.techs = 1 << TechType::Plague as u32;
        scene.own(Zerg_Defiler, 300, 500).energy = 150;
        for rank in 0..ranks {
            scene.row(
                Terran_Marine,
                Side::Enemy,
                ranks,
                Pixel::new(600, 470 + 20 * rank),
            );
        }
        first(&scene, |unit, it| {
            cast(unit, false, &mut Casts::default(), it)
        })
    };
    assert!(matches!(
        against(4),
        Some(Action::Cast(TechType::Plague, _))
    ));
    assert_eq!(against(1), None);
}

#[test]
fn two_queens_spawn_broodlings_on_two_tanks() {
    let mut scene = Scene::new();
    scene.seen.holdings.upgrades.techs = 1 << TechType::Spawn_Broodlings as u32;
    (0..2).for_each(|_| scene.own(Zerg_Queen, 300, 500).energy = 150);
    let tanks = [600, 650].map(|x| scene.enemy(Terran_Siege_Tank_Siege_Mode, x, 500).id);
    let mut casts = Casts::default();
    let actions = first(&scene, |_, it| {
        [0, 1].map(|n| cast(&it.world.own[n], false, &mut casts, it))
    });
    assert_eq!(
        actions,
        tanks.map(|id| Some(Action::CastOn(TechType::Spawn_Broodlings, id)))
    );
}
