//! The whole bot, shown one situation for a second or two.

mod defence;
mod raids;
mod runbys;

use rsbwapi::UpgradeType;

use super::*;
use crate::grid::Frame;
use crate::world::Flags;
use crate::world::Kind::{
    Protoss_Gateway, Protoss_Nexus, Protoss_Photon_Cannon, Protoss_Probe, Protoss_Zealot,
    Terran_Barracks, Terran_Marine, Terran_Vulture, Zerg_Hatchery, Zerg_Hydralisk, Zerg_Mutalisk,
    Zerg_Overlord, Zerg_Scourge, Zerg_Zergling,
};
use crate::world::scene::Scene;
use crate::world::{Action, Side};

/// The bot after 72 frames in which nothing moves, and all that it answered.
fn watch(scene: &Scene, options: &[&str]) -> (Bot, Output) {
    let options: Vec<String> = options.iter().map(ToString::to_string).collect();
    let mut bot = Bot::new(
        scene.setup.clone(),
        Config::default().with_overrides(&options).unwrap(),
    );
    let output = show(&mut bot, scene, 0..72);
    (bot, output)
}

fn show(bot: &mut Bot, scene: &Scene, frames: std::ops::Range<i32>) -> Output {
    let (mut seen, mut all) = (scene.seen.clone(), Output::default());
    for frame in frames {
        seen.frame = Frame(frame);
        let output = bot.step(&seen, &mut Backstop::recorded(None));
        all.commands.extend(&output.commands);
        all.decisions.extend_from_slice(&output.decisions);
    }
    assert_eq!(bot.panics(), 0);
    all
}

fn chose(output: &Output, choice: &str) -> bool {
    output
        .decisions
        .iter()
        .any(|decision| decision.choice == choice)
}

fn skirmish(zealots: i32) -> Scene {
    let mut scene = Scene::with_bases();
    scene.row(Zerg_Zergling, Side::Own, 8, Pixel::new(1000, 1000));
    scene.row(Protoss_Zealot, Side::Enemy, zealots, Pixel::new(1050, 1070));
    scene
}

/// Fast zerglings outside a base whose cannons stand between them and its probes.
fn cannon_line() -> Scene {
    let mut scene = Scene::with_bases();
    scene.seen.holdings.upgrades.levels[UpgradeType::Metabolic_Boost as usize] = 1;
    scene.row(Zerg_Zergling, Side::Own, 10, Pixel::new(1400, 500));
    scene.enemy(Protoss_Nexus, 1664, 1648);
    scene.row(Protoss_Probe, Side::Enemy, 8, Pixel::new(1440, 1700));
    scene.enemy(Protoss_Photon_Cannon, 1504, 1120);
    scene.enemy(Protoss_Photon_Cannon, 1568, 1120);
    scene
}

#[test]
fn eight_zerglings_attack_one_zealot_and_run_from_six() {
    let attacks = |output: &Output| {
        output
            .commands
            .iter()
            .any(|command| matches!(command.action, Action::Attack(_)))
    };
    let (_, bold) = watch(&skirmish(1), &[]);
    assert!(chose(&bold, "engage") && attacks(&bold));
    let (_, shy) = watch(&skirmish(6), &[]);
    assert!(chose(&shy, "retreat") && !attacks(&shy));
}

#[test]
fn maxed_army_attacks_a_tank_line_only_with_a_bank_to_replace_it() {
    let engages = |minerals| {
        let mut scene = Scene::with_bases();
        (
            scene.seen.holdings.supply_used,
            scene.seen.holdings.minerals,
        ) = (396, minerals);
        for row in 0..6 {
            let (ours, tank) = (
                Pixel::new(1000, 900 + 24 * row),
                crate::world::Kind::Terran_Siege_Tank_Siege_Mode,
            );
            scene.row(Zerg_Hydralisk, Side::Own, 10, ours);
            scene.row(tank, Side::Enemy, 8, Pixel::new(1000, 1400 + 24 * row));
        }
        chose(&watch(&scene, &[]).1, "engage")
    };
    assert!(engages(3000) && !engages(300));
}

#[test]
fn every_soldier_has_exactly_one_role() {
    let mut scene = cannon_line();
    scene.row(Zerg_Zergling, Side::Own, 3, Pixel::new(500, 500));
    let (bot, _) = watch(&scene, &[]);
    let mut members: Vec<_> = bot
        .squads()
        .flat_map(|squad| squad.members)
        .copied()
        .collect();
    members.sort();
    let zerglings = bot
        .world()
        .own
        .iter()
        .filter(|unit| unit.kind == Zerg_Zergling);
    assert_eq!(members, zerglings.map(|unit| unit.id).collect::<Vec<_>>());
}

#[test]
fn overlay_is_off_by_default_and_stays_inside_the_shape_limit() {
    let mut scene = cannon_line();
    for row in 0..25 {
        scene.row(
            Terran_Marine,
            Side::Enemy,
            64,
            Pixel::new(300, 1300 + 24 * row),
        );
    }
    assert!(watch(&cannon_line(), &[]).0.output().shapes.is_empty());
    let shapes = watch(&scene, &["game.overlay=true"])
        .0
        .output()
        .shapes
        .len();
    assert!((1600..20_000).contains(&shapes), "{shapes}");
}

fn attacks_with(output: &Output, scene: &Scene, kind: rsbwapi::UnitType) -> Vec<rsbwapi::UnitType> {
    let kind_of = |id| {
        scene
            .seen
            .units
            .iter()
            .find(|unit| unit.id == id)
            .unwrap()
            .kind
    };
    let ordered = output
        .commands
        .iter()
        .filter(|command| kind_of(command.unit) == kind);
    ordered
        .filter_map(|command| match command.action {
            Action::Attack(target) => Some(kind_of(target)),
            _ => None,
        })
        .collect()
}

#[test]
fn hydralisks_that_retreat_still_fire_at_what_has_caught_them() {
    let mut scene = Scene::with_bases();
    scene.row(Zerg_Hydralisk, Side::Own, 3, Pixel::new(1000, 1000));
    scene.row(Protoss_Zealot, Side::Enemy, 10, Pixel::new(960, 1060));
    let (_, output) = watch(&scene, &[]);
    assert!(chose(&output, "retreat") && !chose(&output, "engage"));
    assert!(attacks_with(&output, &scene, Zerg_Hydralisk).contains(&Protoss_Zealot));
}

#[test]
fn two_scourge_go_for_each_mutalisk_and_none_for_an_overlord() {
    let mut scene = Scene::with_bases();
    scene.row(Zerg_Scourge, Side::Own, 6, Pixel::new(1000, 1000));
    scene.enemy(Zerg_Overlord, 1050, 1060);
    scene.enemy(Zerg_Mutalisk, 1050, 1160);
    let (_, mut output) = watch(&scene, &[]);
    output
        .commands
        .retain(|command| matches!(command.action, Action::Attack(_)));
    output.commands.sort_by_key(|command| command.unit);
    output.commands.dedup();
    assert_eq!(
        attacks_with(&output, &scene, Zerg_Scourge),
        [Zerg_Mutalisk; 2]
    );
}

#[test]
fn hatchery_that_is_about_to_fall_is_cancelled() {
    let cancels = |hit_points| {
        let mut scene = Scene::with_bases();
        let hatchery = scene.own(Zerg_Hatchery, 384, 1136);
        hatchery.flags.remove(Flags::COMPLETED);
        hatchery.hit_points = hit_points;
        let (_, output) = watch(&scene, &[]);
        output
            .commands
            .iter()
            .any(|command| command.action == Action::CancelMorph)
    };
    assert!(cancels(40) && !cancels(125));
}

#[test]
fn two_early_gateways_are_read_as_an_attack_and_one_is_not() {
    let prepares = |gateways| {
        let mut scene = Scene::with_bases();
        scene.enemy(Protoss_Nexus, 1664, 1648);
        for index in 0..gateways {
            scene.enemy(Protoss_Gateway, 1664 + 160 * index, 1850);
        }
        chose(&watch(&scene, &[]).1, "recognise an early attack")
    };
    assert!(prepares(2) && !prepares(1));
}

#[test]
fn overlord_fetches_the_drone_for_a_base_across_the_water_once_it_can_carry() {
    let is_fetched = |ventral_sacs| {
        let mut scene = Scene::with_bases();
        scene.setup.map.walkable =
            crate::grid::BitGrid::from_fn(256, 256, |cell| !(90..106).contains(&cell.y));
        scene.setup.map.buildable =
            crate::grid::BitGrid::from_fn(64, 64, |tile| !(22..27).contains(&tile.y));
        scene.seen.holdings.minerals = 2000;
        scene.seen.holdings.upgrades.levels[UpgradeType::Ventral_Sacs as usize] = ventral_sacs;
        scene.row(
            crate::world::Kind::Zerg_Drone,
            Side::Own,
            12,
            Pixel::new(200, 250),
        );
        let overlord = scene.own(Zerg_Overlord, 600, 300).id;
        scene.own(Zerg_Overlord, 900, 100);
        let (_, output) = watch(&scene, &["strategy.opening=12-hatch-mutalisk"]);
        (output.commands.iter())
            .any(|it| it.unit == overlord && matches!(it.action, Action::Enter(_)))
    };
    assert!(is_fetched(1) && !is_fetched(0));
}

/// The last order of each of six mutalisks, with this enemy 300 pixels to their north.
fn flock_orders(kind: rsbwapi::UnitType, has_base: bool) -> Vec<Action> {
    let mut scene = Scene::with_bases();
    scene.row(Zerg_Mutalisk, Side::Own, 6, Pixel::new(1000, 1000));
    if has_base {
        scene.enemy(Protoss_Nexus, 1664, 1648);
    }
    let enemy = scene.enemy(kind, 1060, 700);
    enemy.flags.set(Flags::LIFTED, kind.is_building());
    let (_, output) = watch(&scene, &[]);
    runbys::orders(&output).into_values().collect()
}

#[test]
fn mutalisks_leave_a_vulture_for_the_mineral_line() {
    let orders = flock_orders(Terran_Vulture, true);
    let is_southward = |action: &Action| matches!(action, Action::Move(to) if to.y > 1050);
    assert!(
        orders.len() >= 6 && orders.iter().all(is_southward),
        "{orders:?}"
    );
}

#[test]
fn mutalisks_go_for_a_floating_building_that_is_all_the_enemy_has() {
    let orders = flock_orders(Terran_Barracks, false);
    let is_northward = |action: &Action| match action {
        Action::Move(to) => to.y < 950,
        action => matches!(action, Action::Attack(_)),
    };
    assert!(
        orders.len() >= 6 && orders.iter().all(is_northward),
        "{orders:?}"
    );
}

#[test]
fn mutalisks_do_not_raid_while_the_enemy_has_more() {
    let raids = |theirs| {
        let mut scene = Scene::with_bases();
        scene.row(Zerg_Mutalisk, Side::Own, 3, Pixel::new(700, 700));
        scene.enemy(Zerg_Hatchery, 1664, 1648);
        scene.row(Zerg_Mutalisk, Side::Enemy, theirs, Pixel::new(1800, 100));
        let (bot, _) = watch(&scene, &[]);
        bot.squads().any(|it| it.state == "advancing")
    };
    assert_eq!([2, 4].map(raids), [true, false]);
}
