use std::collections::BTreeMap;

use rsbwapi::{TechType, UnitType};

use super::*;
use crate::grid::{BitGrid, Tile};
use crate::world::{Decision, Role, RunbyKind, Unit, UnitId};

#[test]
fn runby_goes_round_cannons_that_cover_the_shortest_way() {
    let (bot, _) = watch(&cannon_line(), &[]);
    let [report] = &bot.runbys()[..] else {
        panic!("one runby is launched")
    };
    assert_eq!((report.launched, report.defended), (10, true));
    assert_eq!(report.damage_predicted, 0);
    let route = bot
        .squads()
        .find(|squad| squad.role == Role::Runby)
        .unwrap()
        .route;
    assert!(
        route.iter().any(|waypoint| (waypoint.x - 1536).abs() > 224),
        "{route:?}"
    );
}

#[test]
fn no_runby_goes_to_a_mineral_line_full_of_marines() {
    let mut scene = cannon_line();
    scene.row(Terran_Marine, Side::Enemy, 10, Pixel::new(1400, 1640));
    let (bot, output) = watch(&scene, &[]);
    assert!(bot.runbys().is_empty() && chose(&output, "no runby"));
}

#[test]
fn runbys_can_be_switched_off() {
    assert!(
        watch(&cannon_line(), &["runby.enabled=false"])
            .0
            .runbys()
            .is_empty()
    );
}

pub(super) fn zerglings(scene: &mut Scene) -> impl Iterator<Item = &mut Unit> {
    scene
        .seen
        .units
        .iter_mut()
        .filter(|unit| unit.kind == Zerg_Zergling)
}

/// The last order that each unit was given.
pub(super) fn orders(output: &Output) -> BTreeMap<UnitId, Action> {
    output
        .commands
        .iter()
        .map(|command| (command.unit, command.action))
        .collect()
}

fn open_base() -> Scene {
    let mut scene = cannon_line();
    scene
        .seen
        .units
        .retain(|unit| unit.kind != Protoss_Photon_Cannon);
    scene
}

#[test]
fn pack_in_the_open_runs_abreast_and_nobody_waits() {
    let mut scene = open_base();
    for (unit, index) in zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1520 + 20 * (index % 2), 400 + 50 * (index / 2));
    }
    let mut bot = Bot::new(scene.setup.clone(), Config::default());
    let orders = orders(&show(&mut bot, &scene, 0..44));
    let mut lanes: Vec<i32> = zerglings(&mut scene)
        .map(|unit| match orders[&unit.id] {
            Action::Move(to) if to.y > unit.position.y + 64 => to.x,
            other => panic!("{other:?}"),
        })
        .collect();
    lanes.sort_unstable();
    assert!(lanes[9] - lanes[0] >= 96, "{lanes:?}");
}

#[test]
fn one_zergling_looks_at_an_unseen_way_and_the_rest_go_once_it_is_seen() {
    let mut scene = open_base();
    scene.seen.visible = BitGrid::from_fn(64, 64, |tile| tile.y < 36 || tile.y > 48);
    for (unit, index) in zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1440 + 20 * (index % 5), 960 + 20 * (index / 5));
    }
    let going = |output: &Output| {
        let orders = orders(output).into_values();
        let onward = orders.filter(|it| matches!(it, Action::Move(to) if to.y > 1040));
        (onward.count(), chose(output, "go in"))
    };
    let (mut bot, output) = watch(&scene, &[]);
    assert_eq!(going(&output), (1, false));

    scene.seen.visible = BitGrid::from_fn(64, 64, |_| true);
    let output = show(&mut bot, &scene, 72..96);
    assert!(going(&output).0 >= 9 && going(&output).1, "{output:?}");
}

#[test]
fn natural_that_has_not_been_seen_behind_a_wall_is_a_target() {
    let mut scene = open_base();
    let natural = Tile::new(50, 24);
    for row in -3..5 {
        let patch = natural.offset(8, row).center();
        scene.add(UnitType::Resource_Mineral_Field, Side::Neutral, patch);
    }
    scene.seen.visible = BitGrid::from_fn(64, 64, |it| !(20..32).contains(&it.y));
    let targets = |scene: &Scene| {
        let mut bot = Bot::new(scene.setup.clone(), Config::default());
        let mut early = scene.seen.clone();
        early.units.retain(|it| it.kind != Zerg_Zergling);
        for frame in 3000..3024 {
            early.frame = Frame(frame);
            bot.step(&early, &mut Backstop::recorded(None));
        }
        show(&mut bot, scene, 9000..9072);
        (bot.runbys().iter().map(|it| it.target.y < 1000)).collect::<Vec<_>>()
    };
    assert_eq!(targets(&scene), [false]);
    scene.enemy(UnitType::Protoss_Forge, 1900, 1900);
    assert_eq!(targets(&scene), [true]);
}

/// The orders of a pack that was sent at an open base, once `arrange` has put it there.
fn hunt(arrange: impl Fn(&mut Scene)) -> (Scene, BTreeMap<UnitId, Action>) {
    let mut scene = open_base();
    let (mut bot, _) = watch(&scene, &[]);
    for (unit, index) in zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1440 + 18 * index, 1722);
    }
    arrange(&mut scene);
    let output = show(&mut bot, &scene, 72..168);
    assert!(chose(&output, "hunt workers"), "{:?}", output.decisions);
    (scene, orders(&output))
}

#[test]
fn hunters_share_the_workers_out_and_one_is_enough_for_a_dying_one() {
    let first_probe = |scene: &Scene| {
        scene
            .seen
            .units
            .iter()
            .position(|unit| unit.kind == Protoss_Probe)
            .unwrap()
    };
    let (scene, orders) = hunt(|scene| {
        let index = first_probe(scene) + 3;
        let probe = &mut scene.seen.units[index];
        (probe.hit_points, probe.shields) = (4, 0);
    });
    let probes = &scene.seen.units[first_probe(&scene)..][..8];
    let hunters: Vec<usize> = probes
        .iter()
        .map(|probe| {
            orders
                .values()
                .filter(|&&action| action == Action::Attack(probe.id))
                .count()
        })
        .collect();
    assert!(
        hunters.iter().sum::<usize>() == 10
            && hunters[3] == 1
            && hunters.iter().all(|&count| count <= 3),
        "{hunters:?}"
    );
}

#[test]
fn first_zergling_in_bites_the_worker_that_it_meets() {
    let mut scene = open_base();
    let (mut bot, _) = watch(&scene, &[]);
    for (unit, index) in zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1490, 1460 - 24 * index);
    }
    let leader = zerglings(&mut scene).next().unwrap().id;
    let probe = scene.enemy(Protoss_Probe, 1490, 1486).id;
    let output = show(&mut bot, &scene, 72..112);
    assert!(chose(&output, "hunt workers"), "{:?}", output.decisions);
    assert_eq!(orders(&output)[&leader], Action::Attack(probe));
}

#[test]
fn last_zergling_in_a_defended_main_bites_on_while_a_worker_is_at_hand() {
    let gives_up = |y| {
        let mut scene = open_base();
        let (mut bot, _) = watch(&scene, &[]);
        for (unit, index) in zerglings(&mut scene).zip(0..) {
            unit.position = Pixel::new(1440 + 18 * index, 1722);
        }
        assert!(chose(&show(&mut bot, &scene, 72..168), "hunt workers"));
        let dead: Vec<UnitId> = zerglings(&mut scene).skip(1).map(|it| it.id).collect();
        scene.seen.units.retain(|it| !dead.contains(&it.id));
        zerglings(&mut scene).next().unwrap().position = Pixel::new(1500, y);
        let guards = Pixel::new(1560, 1780);
        scene.row(UnitType::Protoss_Dragoon, Side::Enemy, 4, guards);
        chose(&show(&mut bot, &scene, 168..300), "leave")
    };
    assert_eq!([1722, 1860].map(gives_up), [false, true]);
}

#[test]
fn straggler_runs_on_past_a_zealot() {
    let (mut scene, orders) = hunt(|scene| {
        zerglings(scene).next().unwrap().position = Pixel::new(1500, 900);
        for index in 0..5 {
            scene.enemy(Protoss_Zealot, 1528 + 24 * index, 900);
        }
    });
    let order = orders[&zerglings(&mut scene).next().unwrap().id];
    assert!(matches!(order, Action::Move(to) if to.y > 960), "{order:?}");
}

#[test]
fn pack_that_is_shut_in_fights_on_and_hides_only_when_nothing_can_be_killed() {
    let mut scene = open_base();
    let (mut bot, _) = watch(&scene, &[]);
    for (unit, index) in zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1440 + 18 * index, 1722);
    }
    scene.row(Protoss_Zealot, Side::Enemy, 6, Pixel::new(1440, 1780));
    for index in 0..32 {
        scene.enemy(Protoss_Photon_Cannon, 32 + 64 * index, 1120);
    }
    let output = show(&mut bot, &scene, 72..800);
    assert!(chose(&output, "fight to the end") && !chose(&output, "hide inside"));
    let is_prey = |it: &Unit| [Protoss_Probe, Protoss_Zealot].contains(&it.kind);
    let dead = scene.seen.units.extract_if(.., |it| is_prey(it));
    scene.seen.destroyed = dead.map(|it| it.id).collect();
    scene.row(
        UnitType::Protoss_Archon,
        Side::Enemy,
        6,
        Pixel::new(1440, 1780),
    );
    let output = show(&mut bot, &scene, 800..960);
    assert!(chose(&output, "hide inside"), "{:?}", output.decisions);
}

#[test]
fn pack_is_called_for_when_there_is_none_and_a_mineral_line_is_open() {
    let calls = |marines| {
        let mut scene = open_base();
        scene.seen.units.retain(|it| it.kind != Zerg_Zergling);
        scene.row(Terran_Marine, Side::Enemy, marines, Pixel::new(1400, 1640));
        chose(&watch(&scene, &[]).1, "call for more zerglings")
    };
    assert!(calls(0) && !calls(12));
}

/// Twelve drones at an open mineral line, and this many of the enemy's zerglings in a far corner.
fn open_zerg_base(zerglings: i32) -> Scene {
    let mut scene = open_base();
    scene.seen.units.retain(|it| it.side != Side::Enemy);
    scene.enemy(UnitType::Zerg_Hatchery, 1664, 1648);
    let (line, corner) = (Pixel::new(1400, 1700), Pixel::new(100, 1950));
    scene.row(UnitType::Zerg_Drone, Side::Enemy, 12, line);
    scene.row(Zerg_Zergling, Side::Enemy, zerglings, corner);
    scene
}

#[test]
fn no_pack_is_made_against_a_zerg() {
    let mut scene = open_zerg_base(0);
    scene.seen.units.retain(|it| it.kind != Zerg_Zergling);
    assert!(!chose(&watch(&scene, &[]).1, "call for more zerglings"));
}

#[test]
fn main_of_a_zerg_with_soldiers_is_left_alone_until_we_outmatch_them() {
    let goes = |(zerglings, mutalisks)| {
        let mut scene = open_zerg_base(zerglings);
        scene.row(Zerg_Mutalisk, Side::Own, mutalisks, Pixel::new(500, 500));
        chose(&watch(&scene, &[]).1, "launch runby")
    };
    assert_eq!([(0, 0), (2, 0), (2, 1)].map(goes), [true, false, true]);
}

#[test]
fn main_that_is_ruled_out_is_logged_once_there_are_zerglings_for_a_pack() {
    let refusals = |scene: &Scene| -> Vec<String> {
        let decisions = watch(scene, &[]).1.decisions.into_iter();
        let refusals = decisions.filter(|it| it.choice == "no runby");
        refusals.map(|it| it.reason).collect()
    };
    let mut scene = open_zerg_base(2);
    let reasons = refusals(&scene);
    assert!(
        matches!(&reasons[..], [it] if it.starts_with("it is a Zerg with soldiers:")),
        "{reasons:?}"
    );
    let is_ours = |it: &Unit| it.kind == Zerg_Zergling && it.side == Side::Own;
    scene.seen.units.retain(|it| !is_ours(it));
    assert_eq!(refusals(&scene), [""; 0]);
}

/// The hit points that a pack would lose to guns on its way, if one is called for: with the zealots in our main, and in a far corner.
fn past_guns(kind: UnitType, guns: i32, zealots: i32, damage_percent: i32) -> [Option<i32>; 2] {
    let scale = format!("runby.damage_percent={damage_percent}");
    [Pixel::new(40, 60), Pixel::new(100, 1950)].map(|army| {
        let mut scene = open_base();
        scene.seen.units.retain(|it| it.kind != Zerg_Zergling);
        scene.row(Protoss_Probe, Side::Enemy, 8, Pixel::new(1440, 1600));
        for index in 0..guns {
            scene.enemy(kind, 1200 - 96 * index, 1240 - 96 * index);
        }
        scene.row(Protoss_Zealot, Side::Enemy, zealots, army);
        let options = ["path.threat_aware=false", "runby.min_size=15", &scale];
        let mut decisions = watch(&scene, &options).1.decisions.into_iter();
        let call = decisions.find(|it| it.choice == "call for more zerglings")?;
        let mut words = call.reason.split(' ').skip_while(|&it| it != "losing");
        words.nth(1)?.parse().ok()
    })
}

#[test]
fn bunker_is_taken_to_be_half_manned_once_its_army_has_moved_out() {
    let [left, full] = past_guns(UnitType::Terran_Bunker, 1, 1, 100).map(Option::unwrap);
    assert!(0 < left && 3 * left < 2 * full, "{left} {full}");
}

#[test]
fn army_that_marches_on_us_does_not_plug_the_way_behind_it() {
    let calls = |zealots| past_guns(Protoss_Photon_Cannon, 1, zealots, 300).map(|it| it.is_some());
    assert_eq!([1, 10].map(calls), [[true, true], [true, false]]);
}

#[test]
fn main_behind_two_guns_and_a_large_army_is_no_target_even_when_that_army_is_out() {
    let calls =
        |(cannons, zealots)| past_guns(Protoss_Photon_Cannon, cannons, zealots, 100)[0].is_some();
    assert_eq!([(1, 10), (2, 8), (2, 10)].map(calls), [true, true, false]);
}

/// Slow zerglings at home, and an enemy whose larger army has not left its own.
fn before_a_move_out(sunkens: i32) -> Scene {
    let mut scene = Scene::with_bases();
    for row in 0..8 {
        let patch = Pixel::new(1920, 208 + 32 * row);
        scene.add(UnitType::Resource_Mineral_Field, Side::Neutral, patch);
    }
    scene.row(Zerg_Zergling, Side::Own, 8, Pixel::new(500, 500));
    for index in 0..sunkens {
        scene.own(UnitType::Zerg_Sunken_Colony, 480 + 64 * index, 416);
    }
    scene.enemy(Protoss_Nexus, 1664, 1648);
    scene.row(Protoss_Probe, Side::Enemy, 8, Pixel::new(1440, 1700));
    scene.row(Protoss_Zealot, Side::Enemy, 7, Pixel::new(1400, 1600));
    scene
}

#[test]
fn pack_leaves_before_a_stronger_army_moves_out_only_if_sunkens_can_hold() {
    let leaves = |scene: &Scene| chose(&watch(scene, &[]).1, "gather for a runby");
    assert_eq!(
        [2, 0].map(|it| leaves(&before_a_move_out(it))),
        [true, false]
    );
    let mut hunted = before_a_move_out(2);
    hunted.enemy(Terran_Vulture, 1700, 1560);
    assert!(!leaves(&hunted));
}

#[test]
fn slow_pack_breaks_out_past_zealots_at_our_door_only_if_sunkens_can_hold() {
    let kinds = |sunkens| {
        let mut scene = before_a_move_out(sunkens);
        scene.seen.units.retain(|it| it.kind != Protoss_Zealot);
        scene.row(Protoss_Zealot, Side::Enemy, 5, Pixel::new(760, 300));
        let reports = watch(&scene, &[]).0.runbys();
        reports.iter().map(|it| it.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(2), [RunbyKind::Counterattack]);
    assert_eq!(kinds(0), []);
}

#[test]
fn pack_is_made_for_a_one_base_attack_only_once_its_signs_are_seen() {
    let calls = |gateways| {
        let mut scene = before_a_move_out(2);
        (scene.seen.units).retain(|it| ![Zerg_Zergling, Protoss_Zealot].contains(&it.kind));
        for index in 0..gateways {
            scene.enemy(UnitType::Protoss_Gateway, 1664 + 128 * index, 1840);
        }
        let mut bot = Bot::new(scene.setup.clone(), Config::default());
        scene.seen.visible = BitGrid::from_fn(64, 64, |it| it.y < 32);
        show(&mut bot, &scene, 0..2400);
        scene.seen.units.retain(|it| it.side != Side::Enemy);
        let output = show(&mut bot, &scene, 2400..6400);
        chose(&output, "call for more zerglings")
    };
    assert_eq!([1, 2].map(calls), [false, true]);
}

#[test]
fn pack_that_finds_the_army_still_at_home_hides_again() {
    let mut scene = before_a_move_out(2);
    scene.seen.units.retain(|it| it.kind != Protoss_Zealot);
    scene.row(Protoss_Zealot, Side::Enemy, 5, Pixel::new(760, 300));
    let (mut bot, _) = watch(&scene, &[]);
    for (unit, index) in zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1440 + 18 * index, 1100);
    }
    scene.row(Protoss_Zealot, Side::Enemy, 12, Pixel::new(1400, 1600));
    let output = show(&mut bot, &scene, 72..120);
    assert!(chose(&output, "leave"), "{:?}", output.decisions);
    let output = show(&mut bot, &scene, 120..400);
    assert!(
        chose(&output, "gather for a runby"),
        "{:?}",
        output.decisions
    );
}

#[test]
fn spare_defiler_follows_a_pack_and_swarms_the_cannons_that_it_runs_past() {
    let swarms = |defilers| {
        let mut scene = cannon_line();
        scene.row(
            UnitType::Zerg_Defiler,
            Side::Own,
            defilers,
            Pixel::new(1400, 440),
        );
        scene.seen.units.iter_mut().for_each(|it| it.energy = 150);
        let (mut bot, _) = watch(&scene, &[]);
        let own = scene.seen.units.iter_mut();
        for unit in own.filter(|it| [Zerg_Zergling, UnitType::Zerg_Defiler].contains(&it.kind)) {
            unit.position = unit.position.offset(0, 400);
        }
        let orders = show(&mut bot, &scene, 72..80).commands;
        (orders.iter()).any(|it| matches!(it.action, Action::Cast(TechType::Dark_Swarm, _)))
    };
    assert!(swarms(2) && !swarms(1));
}

#[test]
fn forge_is_taken_to_mean_cannons_at_workers_that_have_not_been_seen() {
    let expects_them_all = |has_forge| {
        let mut scene = open_base();
        scene.seen.visible = BitGrid::from_fn(64, 64, |tile| tile.y < 50 || tile.x > 50);
        scene.seen.units.retain(|it| it.kind != Protoss_Probe);
        if has_forge {
            scene.enemy(UnitType::Protoss_Forge, 1900, 1900);
        }
        let (_, output) = watch(&scene, &[]);
        let is_all = |it: &Decision| it.reason.contains("kill 11 workers");
        assert!(chose(&output, "launch runby"));
        output.decisions.iter().any(is_all)
    };
    assert!(expects_them_all(false) && !expects_them_all(true));
}
