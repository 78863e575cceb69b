use bwapi_wrapper::BWAPI_UnitTypes_Enum_Enum::{
    Protoss_Dragoon, Protoss_Photon_Cannon, Protoss_Zealot, Terran_Bunker, Terran_Marine,
    Terran_Siege_Tank_Siege_Mode as Sieged_Tank, Terran_Supply_Depot, Terran_Vulture,
    Zerg_Hydralisk, Zerg_Mutalisk, Zerg_Overlord, Zerg_Ultralisk, Zerg_Zergling,
};
use bwapi_wrapper::prelude::{UnitType, UpgradeType};
use skitter_arena::World;
use skitter_arena::drill::ENEMY;
use skitter_arena::world::{BOT, Command, POINT, Study, UnitId};

use crate::support::{add, field, health, map, run, until, world_on};

/// Adds a unit of the bot's that does nothing, `gap` pixels to the right of `shooter`.
fn dummy(world: &mut World, shooter: UnitId, kind: UnitType, gap: i32) -> UnitId {
    let (edge, y) = (
        world.unit(shooter).bounds().right,
        world.unit(shooter).position().y,
    );
    let id = add(world, BOT, kind, edge + 1 + gap + kind.dimension_left(), y);
    world.unit_mut(id).frozen = true;
    id
}

/// The health that the first attack takes, to the half point, or `None` if none lands.
fn first_hit(world: &mut World, victim: UnitId) -> Option<f64> {
    let total = |world: &World| world.unit(victim).hit_points + world.unit(victim).shields;
    let before = total(world);
    until(world, 200, |world| total(world) < before)?;
    Some((f64::from(before - total(world)) * 2.0 / f64::from(POINT)).round() / 2.0)
}

fn duel(
    shooter: UnitType,
    victim: UnitType,
    gap: i32,
    upgrades: &[(usize, UpgradeType)],
) -> Option<f64> {
    let mut world = field();
    for &(player, upgrade) in upgrades {
        world.players[player].learn(Study::Upgrade(upgrade));
    }
    let shooter = add(&mut world, ENEMY, shooter, 400, 400);
    add(&mut world, ENEMY, Zerg_Overlord, 700, 500);
    world.issue(shooter, Command::Hold);
    run(&mut world, 5);
    let victim = dummy(&mut world, shooter, victim, gap);
    first_hit(&mut world, victim)
}

#[test]
fn range_is_measured_from_edge_to_edge() {
    assert_eq!(
        duel(Protoss_Photon_Cannon, Zerg_Zergling, 224, &[]),
        Some(20.0)
    );
    assert_eq!(duel(Protoss_Photon_Cannon, Zerg_Zergling, 225, &[]), None);
}

#[test]
fn sieged_tank_cannot_hit_what_is_beside_it() {
    assert_eq!(duel(Sieged_Tank, Zerg_Ultralisk, 63, &[]), None);
    assert_eq!(duel(Sieged_Tank, Zerg_Ultralisk, 64, &[]), Some(69.0));
}

#[test]
fn armour_comes_off_each_hit_and_then_size_scales_it() {
    assert_eq!(duel(Protoss_Zealot, Zerg_Ultralisk, 4, &[]), Some(14.0));
    assert_eq!(duel(Protoss_Dragoon, Zerg_Zergling, 40, &[]), Some(10.0));
    assert_eq!(duel(Protoss_Dragoon, Zerg_Hydralisk, 40, &[]), Some(15.0));
    assert_eq!(duel(Terran_Vulture, Zerg_Hydralisk, 40, &[]), Some(10.0));
    assert_eq!(duel(Terran_Vulture, Zerg_Ultralisk, 40, &[]), Some(5.0));
}

#[test]
fn shields_take_full_damage_whatever_the_size() {
    assert_eq!(duel(Terran_Vulture, Protoss_Dragoon, 40, &[]), Some(20.0));
}

#[test]
fn upgrades_change_damage_armour_and_range() {
    assert_eq!(
        duel(
            Terran_Marine,
            Zerg_Zergling,
            40,
            &[(ENEMY, UpgradeType::Terran_Infantry_Weapons)]
        ),
        Some(7.0)
    );
    assert_eq!(
        duel(
            Terran_Marine,
            Zerg_Zergling,
            40,
            &[(BOT, UpgradeType::Zerg_Carapace)]
        ),
        Some(5.0)
    );
    assert_eq!(duel(Terran_Marine, Zerg_Zergling, 160, &[]), None);
    assert_eq!(
        duel(
            Terran_Marine,
            Zerg_Zergling,
            160,
            &[(ENEMY, UpgradeType::U_238_Shells)]
        ),
        Some(6.0)
    );
}

#[test]
fn ground_weapon_cannot_hit_the_air() {
    assert_eq!(duel(Protoss_Zealot, Zerg_Mutalisk, 0, &[]), None);
    assert_eq!(duel(Terran_Marine, Zerg_Mutalisk, 0, &[]), Some(6.0));
}

#[test]
fn bunker_adds_two_tiles_of_range_and_lets_its_crew_out_when_it_falls() {
    for (gap, hit) in [(192, Some(6.0)), (193, None)] {
        let mut world = field();
        let bunker = add(&mut world, ENEMY, Terran_Bunker, 400, 400);
        let marine = add(&mut world, ENEMY, Terran_Marine, 400, 400);
        world.load(marine, bunker);
        let victim = dummy(&mut world, marine, Zerg_Zergling, gap);
        assert_eq!(first_hit(&mut world, victim), hit);
        assert!(!world.issue(victim, Command::Attack(marine)));
        world.kill(bunker);
        world.teleport(victim, world.unit(marine).position() + (60, 0));
        assert!(world.issue(victim, Command::Attack(marine)));
    }
}

#[test]
fn splash_falls_off_with_distance_and_hits_friends() {
    let mut world = field();
    let tank = add(&mut world, ENEMY, Sieged_Tank, 400, 400);
    let victim = dummy(&mut world, tank, Zerg_Zergling, 200);
    let centre = world.unit(victim).position();
    let friends = [20, 35, 45].map(|gap| {
        add(
            &mut world,
            ENEMY,
            Terran_Supply_Depot,
            centre.x + gap + Terran_Supply_Depot.dimension_left(),
            centre.y,
        )
    });
    first_hit(&mut world, victim);
    assert_eq!(friends.map(|id| 500 - health(&world, id)), [34, 17, 0]);
}

#[test]
fn glave_wurm_bounces_twice_for_a_third_each_time() {
    let mut world = field();
    let mutalisk = add(&mut world, BOT, Zerg_Mutalisk, 400, 400);
    let victims =
        [500, 540, 580, 620].map(|x| add(&mut world, ENEMY, UnitType::Terran_SCV, x, 400));
    for id in victims {
        world.unit_mut(id).frozen = true;
    }
    world.issue(mutalisk, Command::Attack(victims[0]));
    first_hit(&mut world, victims[0]);
    run(&mut world, 15);
    assert_eq!(victims.map(|id| 60 - health(&world, id)), [9, 3, 1, 0]);
}

#[test]
fn nearly_half_of_the_shots_uphill_miss() {
    let hits = |ground: char| {
        let mut world = world_on(map(40, |x, _| if x >= 15 { ground } else { '.' }), 0);
        let marine = add(&mut world, ENEMY, Terran_Marine, 400, 400);
        add(&mut world, ENEMY, Zerg_Overlord, 400, 400);
        let victim = dummy(&mut world, marine, Terran_Supply_Depot, 100);
        let landed = (0..15_500).filter(|_| {
            world.unit_mut(victim).hit_points = 500 * POINT;
            world.step();
            health(&world, victim) < 500
        });
        landed.count()
    };
    assert!(
        (980..=1010).contains(&hits('.')),
        "a marine fires every 15.5 frames"
    );
    assert!((490..=570).contains(&hits('+')));
}

#[test]
fn unit_attacks_what_can_hit_back_before_what_is_nearer() {
    let mut world = field();
    let marine = add(&mut world, ENEMY, Terran_Marine, 400, 400);
    let drone = dummy(&mut world, marine, UnitType::Zerg_Drone, 20);
    let hydralisk = dummy(&mut world, marine, Zerg_Hydralisk, 100);
    assert!(first_hit(&mut world, hydralisk).is_some());
    assert_eq!(health(&world, drone), 40);
}
