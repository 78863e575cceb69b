use rsbwapi::{Race, UnitType};

use super::rules::building_center;
use super::scene::Scene;
use super::*;
use crate::grid::{BitGrid, Frame, Tile};

const ALLY: PlayerId = PlayerId(2);

#[test]
fn random_opponents_race_is_that_of_its_first_unit_seen() {
    let mut scene = Scene::new();
    scene.seen.opponents.push(Opponent {
        id: PlayerId(1),
        race: Race::Unknown,
        upgrades: Upgrades::NONE,
    });
    scene.own(UnitType::Zerg_Drone, 100, 100);
    let mut world = scene.world();
    assert_eq!(world.enemies.race(), None);
    scene.enemy(UnitType::Protoss_Probe, 200, 100);
    world.update(&scene.seen);
    assert_eq!(world.enemies.race(), Some(Race::Protoss));

    scene.seen.units.clear();
    scene.enemy(UnitType::Zerg_Ultralisk, 200, 100);
    world.update(&scene.seen);
    assert_eq!(world.enemies.race(), Some(Race::Protoss));
}

fn holder(world: &World, site: Tile) -> Holder {
    let bases = world.bases.all().iter();
    let nearest = bases.min_by_key(|base| base.site.distance(site));
    nearest.unwrap().holder
}

#[test]
fn ally_holds_its_start_unseen_and_any_base_where_its_depot_was_last_seen() {
    let (start, expansion) = (Tile::new(50, 50), Tile::new(10, 34));
    let mut scene = Scene::with_bases();
    scene.setup.allies.push(Ally {
        id: ALLY,
        start: Some(start),
    });
    let mut world = World::new(scene.setup.clone());
    let mut look = |scene: &mut Scene, rows: i32| {
        scene.seen.frame = Frame(scene.seen.frame.0 + 4);
        scene.seen.visible = BitGrid::from_fn(64, 64, |tile| tile.y < rows);
        world.update(&scene.seen);
        assert!(world.bases.enemy_main().is_none());
        [holder(&world, start), holder(&world, expansion)]
    };
    assert_eq!(look(&mut scene, 20), [Holder::Ally, Holder::Nobody]);

    let nexus = UnitType::Protoss_Nexus;
    scene
        .add(nexus, Side::Neutral, building_center(nexus, expansion))
        .player = ALLY;
    assert_eq!(look(&mut scene, 40), [Holder::Ally; 2]);
    scene.seen.units.pop();
    assert_eq!(look(&mut scene, 20), [Holder::Ally; 2]);
    assert_eq!(look(&mut scene, 64), [Holder::Nobody; 2]);
}

#[test]
fn main_behind_a_wall_stays_the_main_when_the_enemy_expands_to_another_start() {
    let main_when_found_at = |frame| {
        let (walled, other) = (Tile::new(50, 50), Tile::new(10, 34));
        let mut scene = Scene::with_bases();
        scene.setup.map.starts.push(other);
        scene.seen.visible = BitGrid::from_fn(64, 64, |tile| tile.y < 24);
        scene.enemy(UnitType::Protoss_Forge, 1900, 1900);
        let mut world = scene.world();
        assert_eq!(world.bases.enemy_main().unwrap().site, walled);
        let at = building_center(UnitType::Protoss_Nexus, other);
        scene.enemy(UnitType::Protoss_Nexus, at.x, at.y);
        scene.seen.frame = Frame(frame);
        world.update(&scene.seen);
        world.bases.enemy_main().unwrap().site == walled
    };
    // Early on, the forge was a proxy.
    assert_eq!([3000, 11_000].map(main_when_found_at), [false, true]);
}
