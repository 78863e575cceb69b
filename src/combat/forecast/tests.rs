use rsbwapi::{UnitType, UpgradeType};

use super::*;
use crate::grid::{BitGrid, Grid, Tile};
use crate::world::Kind::{
    Protoss_Corsair, Protoss_Dark_Templar, Protoss_Dragoon, Protoss_High_Templar, Protoss_Zealot,
    Terran_Marine, Terran_Medic, Terran_Supply_Depot, Zerg_Defiler, Zerg_Hydralisk, Zerg_Lurker,
    Zerg_Mutalisk, Zerg_Scourge, Zerg_Zergling,
};
use crate::world::scene::Scene;
use crate::world::{Flags, Opponent, PlayerId, Upgrades};

/// Two blocks in ranks of six, whose front ranks are at x = 500 and x = 800.
fn line_up(own: (UnitType, i32), enemy: (UnitType, i32)) -> Scene {
    let mut scene = Scene::new();
    for index in 0..own.1 {
        scene.own(own.0, 500 - 28 * (index / 6), 940 + 28 * (index % 6));
    }
    for index in 0..enemy.1 {
        let unit = scene.enemy(enemy.0, 800 + 28 * (index / 6), 940 + 28 * (index % 6));
        unit.flags
            .set(Flags::DETECTED, !enemy.0.has_permanent_cloak());
    }
    scene
}

fn muster(scene: &Scene) -> (Simulation, World) {
    let (world, mut simulation) = (scene.world(), Simulation::default());
    for unit in scene.seen.units.iter().filter(|it| it.kind.can_move()) {
        simulation.add(unit, &world);
    }
    (simulation, world)
}

fn fight(scene: &Scene) -> Forecast {
    let (mut simulation, world) = muster(scene);
    simulation.fight(480, &world)
}

fn forecast(own: (UnitType, i32), enemy: (UnitType, i32)) -> Forecast {
    fight(&line_up(own, enemy))
}

#[test]
fn zealot_beats_two_zerglings_and_loses_to_five() {
    assert!(forecast((Zerg_Zergling, 2), (Protoss_Zealot, 1)).advantage() < -30);
    assert!(forecast((Zerg_Zergling, 5), (Protoss_Zealot, 1)).advantage() > 30);
}

#[test]
fn equal_forces_come_out_even() {
    let result = forecast((Zerg_Zergling, 8), (Zerg_Zergling, 8));
    assert!(result.advantage().abs() <= 15, "{result:?}");
}

#[test]
fn mutalisk_takes_no_damage_from_zealots_but_does_from_marines() {
    assert_eq!(
        forecast((Zerg_Mutalisk, 3), (Protoss_Zealot, 3)).own_loss,
        0
    );
    assert!(forecast((Zerg_Mutalisk, 3), (Terran_Marine, 3)).own_loss > 0);
}

#[test]
fn scourge_dies_with_its_one_blow() {
    let result = forecast((Zerg_Mutalisk, 6), (Zerg_Scourge, 2));
    assert_eq!(result.enemy_loss, result.enemy_value);
    assert!(result.own_loss <= 200, "{result:?}");
}

#[test]
fn undetected_enemy_cannot_be_hurt() {
    let result = forecast((Zerg_Zergling, 12), (Protoss_Dark_Templar, 1));
    assert!(result.enemy_loss == 0 && result.own_loss > 0);
}

#[test]
fn zerglings_cannot_reach_marines_behind_a_wall() {
    let mut scene = line_up((Zerg_Zergling, 8), (Terran_Marine, 1));
    for row in 0..32 {
        scene.enemy(Terran_Supply_Depot, 720, 32 + 64 * row);
    }
    let result = fight(&scene);
    assert!(result.enemy_loss == 0 && result.own_loss > 0, "{result:?}");
}

#[test]
fn crowd_pays_far_more_through_a_narrow_chokepoint_than_in_the_open() {
    let mut scene = line_up((Zerg_Zergling, 36), (Terran_Marine, 14));
    let open = fight(&scene);
    scene.setup.map.walkable = BitGrid::from_fn(256, 256, |cell| {
        !(76..92).contains(&cell.x) || (132..136).contains(&cell.y)
    });
    let narrow = fight(&scene);
    assert!(
        2 * narrow.own_loss > 3 * open.own_loss,
        "{open:?} {narrow:?}"
    );
    assert!(narrow.enemy_loss > 0, "they find the gap");
}

#[test]
fn equal_hydralisks_lose_uphill() {
    let mut scene = line_up((Zerg_Hydralisk, 10), (Zerg_Hydralisk, 10));
    scene.setup.map.ground_height = Grid::from_fn(64, 64, |tile: Tile| 2 * u8::from(tile.x >= 20));
    assert!(fight(&scene).advantage() < -30);
}

#[test]
fn corsairs_splash_beats_a_flock_that_outnumbers_them() {
    assert!(forecast((Zerg_Mutalisk, 2), (Protoss_Corsair, 1)).advantage() > 0);
    assert!(forecast((Zerg_Mutalisk, 11), (Protoss_Corsair, 9)).advantage() < 0);
}

#[test]
fn medics_shields_and_a_storm_each_raise_our_losses() {
    let with = |enemy, extra| {
        let mut scene = line_up((Zerg_Hydralisk, 12), (enemy, 5));
        scene.enemy(extra, 860, 1000);
        fight(&scene).own_loss - forecast((Zerg_Hydralisk, 12), (enemy, 5)).own_loss
    };
    assert!(
        with(Terran_Marine, Terran_Medic) > 0 && with(Protoss_Zealot, Protoss_High_Templar) > 0
    );

    let mut scene = line_up((Zerg_Zergling, 24), (Protoss_Dragoon, 4));
    let (plain, mut upgrades) = (fight(&scene), Upgrades::NONE);
    upgrades.levels[UpgradeType::Protoss_Plasma_Shields as usize] = 3;
    scene.seen.opponents.push(Opponent {
        id: PlayerId(1),
        race: rsbwapi::Race::Protoss,
        upgrades,
    });
    assert!(fight(&scene).own_loss > plain.own_loss);
}

#[test]
fn defiler_with_energy_turns_a_fight_against_marines() {
    let with_energy = |energy| {
        let mut scene = line_up((Zerg_Zergling, 18), (Terran_Marine, 16));
        scene.own(Zerg_Defiler, 520, 1000).energy = energy;
        fight(&scene).advantage()
    };
    assert!(with_energy(0) < 0 && with_energy(100) > 0);
}

#[test]
fn hidden_lurkers_spines_hit_a_whole_file() {
    let mut scene = Scene::new();
    scene.own(Zerg_Lurker, 500, 500).flags = Flags::COMPLETED | Flags::BURROWED;
    scene.row(Terran_Marine, Side::Enemy, 5, Pixel::new(560, 500));
    let (mut simulation, world) = muster(&scene);
    let result = simulation.fight(48, &world);
    assert_eq!(
        (result.own_loss, result.enemy_loss),
        (0, result.enemy_value)
    );
}

#[test]
fn zerglings_get_away_from_zealots_and_slow_hydralisks_do_not_from_dragoons() {
    let leave = |own, enemy| {
        let mut scene = line_up((own, 6), (enemy, 6));
        (scene.seen.units.iter_mut().skip(6)).for_each(|it| it.position.x -= 170);
        let (mut simulation, world) = muster(&scene);
        simulation.leave(Pixel::new(0, 1000), 96, &world)
    };
    assert_eq!(leave(Zerg_Zergling, Protoss_Zealot).own_loss, 0);
    let caught = leave(Zerg_Hydralisk, Protoss_Dragoon);
    assert!(caught.own_loss > 0 && caught.enemy_loss == 0, "{caught:?}");
}

#[test]
fn reinforcements_count_only_if_they_come_in_time() {
    let with_delay = |frames| {
        let (mut simulation, world) = muster(&line_up((Zerg_Hydralisk, 6), (Protoss_Dragoon, 1)));
        let late = Unit::new(
            crate::world::UnitId(99),
            Protoss_Dragoon,
            Side::Enemy,
            Pixel::new(800, 1000),
        );
        simulation.add(&late, &world).arrive_after(frames);
        simulation.fight(240, &world).own_loss
    };
    assert!(with_delay(24) > with_delay(1000));
}

#[test]
fn first_shot_of_a_unit_that_may_not_be_there_counts_in_part() {
    let first_shot = |percent| {
        let mut scene = Scene::new();
        let zergling = *scene.own(Zerg_Zergling, 500, 500);
        let dragoon = *scene.enemy(Protoss_Dragoon, 600, 500);
        let (world, mut simulation) = (scene.world(), Simulation::default());
        simulation.add(&zergling, &world);
        simulation.add(&dragoon, &world).scale(percent);
        simulation.fight_in_the_open(STEP_FRAMES);
        zergling.hit_points - simulation.own()[0].health()
    };
    assert_eq!([20, 100, 200].map(first_shot), [2, 10, 10]);
}
