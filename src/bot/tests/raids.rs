use rsbwapi::UnitType;

use super::*;
use crate::grid::BitGrid;
use crate::world::{Flags, Role, RunbyKind, RunbyReport};

const THIRD: Pixel = Pixel::new(1728, 336);

/// Twenty fast zerglings at home, against a Protoss whose third base is still free.
fn before_a_third() -> Scene {
    let mut scene = Scene::with_bases();
    scene.seen.holdings.upgrades.levels[UpgradeType::Metabolic_Boost as usize] = 1;
    for row in 0..8 {
        let patch = Pixel::new(1920, 240 + 32 * row);
        scene.add(UnitType::Resource_Mineral_Field, Side::Neutral, patch);
    }
    for row in 0..2 {
        scene.row(
            Zerg_Zergling,
            Side::Own,
            10,
            Pixel::new(500, 480 + 24 * row),
        );
    }
    scene.enemy(Protoss_Nexus, 1664, 1648);
    scene.row(Protoss_Zealot, Side::Enemy, 8, Pixel::new(1400, 1600));
    scene
}

fn bare_third() -> Scene {
    let mut scene = before_a_third();
    scene.enemy(Protoss_Nexus, THIRD.x, THIRD.y);
    scene
}

fn raids(scene: &Scene) -> Vec<RunbyReport> {
    watch(scene, &[]).0.runbys()
}

#[test]
fn base_with_no_workers_yet_is_raided_unless_runbys_are_off() {
    let reports = raids(&bare_third());
    let [report] = &reports[..] else {
        panic!("{reports:?}")
    };
    assert_eq!(report.kind, RunbyKind::OuterBase);
    assert!(
        report.launched >= 16 && report.target.distance(THIRD) < 160,
        "{report:?}"
    );
    let (bot, _) = watch(&bare_third(), &[]);
    assert!(
        bot.squads()
            .any(|it| it.id == report.squad && it.role == Role::Runby)
    );
    assert!(raids(&before_a_third()).is_empty());
    assert!(
        watch(&bare_third(), &["runby.enabled=false"])
            .0
            .runbys()
            .is_empty()
    );
}

#[test]
fn no_raid_goes_to_three_cannons_or_past_many_vultures() {
    let with = |kind, count, at| {
        let mut scene = bare_third();
        scene.row(kind, Side::Enemy, count, at);
        raids(&scene).len()
    };
    let (beside, afar) = (THIRD.offset(0, 128), Pixel::new(1500, 1900));
    assert_eq!(
        [1, 3].map(|it| with(Protoss_Photon_Cannon, it, beside)),
        [1, 0]
    );
    assert_eq!([1, 10].map(|it| with(Terran_Vulture, it, afar)), [1, 0]);
}

#[test]
fn raid_razes_the_depot_and_is_scored_for_it() {
    let mut scene = bare_third();
    let (mut bot, _) = watch(&scene, &[]);
    let nexus = scene.seen.units.last().unwrap().id;
    for (unit, index) in runbys::zerglings(&mut scene).zip(0..) {
        unit.position = THIRD.offset(72, 4 * index - 40);
    }
    let output = show(&mut bot, &scene, 72..200);
    assert!(chose(&output, "go in"), "{:?}", output.decisions);
    assert!((output.commands.iter()).any(|it| it.action == Action::Attack(nexus)));

    runbys::zerglings(&mut scene).for_each(|it| it.order_target = Some(nexus));
    show(&mut bot, &scene, 200..201);
    scene.seen.units.pop();
    scene.seen.destroyed.push(nexus);
    show(&mut bot, &scene, 201..202);
    scene.seen.destroyed.clear();
    assert!(chose(&show(&mut bot, &scene, 202..320), "end runby"));
    assert_eq!(bot.runbys()[0].value_destroyed, 400);
}

/// What ten zerglings at a bare third do about some soldiers, when its nexus has this much health: what they attack, and
/// whether they leave.
fn surprised_at_a_third(kind: UnitType, count: i32, health: i32) -> (Vec<UnitType>, bool) {
    at_a_third(health, |scene| {
        scene.row(kind, Side::Enemy, count, THIRD.offset(72, 36));
    })
}

fn at_a_third(health: i32, surprise: impl Fn(&mut Scene)) -> (Vec<UnitType>, bool) {
    let mut scene = bare_third();
    // Cliffs make it an area of its own, since a pack counts on no way out of a main.
    let is_ground =
        |x: i32, y: i32| x < 40 || y > 25 || (x > 41 && y < 24) || (12..16).contains(&y);
    scene.setup.map.walkable = BitGrid::from_fn(256, 256, |it| is_ground(it.x / 4, it.y / 4));
    scene.setup.map.buildable = BitGrid::from_fn(64, 64, |it| is_ground(it.x, it.y));
    let nexus = scene.seen.units.last_mut().unwrap();
    (nexus.hit_points, nexus.shields) = (health / 2, health / 2);
    (scene.seen.units).retain(|it| it.kind != Zerg_Zergling || it.position.y == 480);
    let (mut bot, _) = watch(&scene, &[]);
    for (unit, index) in runbys::zerglings(&mut scene).zip(0..) {
        unit.position = THIRD.offset(72, 4 * index - 20);
    }
    show(&mut bot, &scene, 72..168);
    surprise(&mut scene);
    show(&mut bot, &scene, 168..180);
    let (output, world) = (show(&mut bot, &scene, 180..300), scene.world());
    let mut victims: Vec<UnitType> = (output.commands.iter())
        .filter_map(|it| match it.action {
            Action::Attack(id) => Some(world.enemies.get(id)?.unit.kind),
            _ => None,
        })
        .collect();
    victims.dedup();
    (victims, chose(&output, "leave"))
}

#[test]
fn pack_with_no_worker_to_kill_finishes_a_doomed_depot_whoever_comes() {
    assert_eq!(
        surprised_at_a_third(UnitType::Protoss_Dragoon, 3, 600),
        (vec![Protoss_Nexus], false)
    );
}

#[test]
fn pack_with_no_worker_to_kill_fights_a_zealot_and_leaves_two_dragoons_be() {
    let fought = surprised_at_a_third(Protoss_Zealot, 1, 1500);
    assert_eq!(fought, (vec![Protoss_Zealot], false));
    assert!(surprised_at_a_third(UnitType::Protoss_Dragoon, 2, 1500).1);
}

#[test]
fn pack_keeps_to_a_doomed_depot_when_two_workers_turn_up_but_not_for_a_transfer() {
    let (victims, _) = surprised_at_a_third(Protoss_Probe, 2, 600);
    assert_eq!(victims, [Protoss_Nexus]);
    let (victims, _) = surprised_at_a_third(Protoss_Probe, 8, 600);
    assert_eq!(victims, [Protoss_Probe]);
}

#[test]
fn zerglings_with_no_worker_of_their_own_bite_the_depot() {
    let (victims, _) = surprised_at_a_third(Protoss_Probe, 2, 1500);
    assert!(
        victims.contains(&Protoss_Probe) && victims.contains(&Protoss_Nexus),
        "{victims:?}"
    );
}

#[test]
fn cannon_that_covers_a_depot_is_killed_first_unless_the_depot_is_all_but_dead() {
    let first = |health| surprised_at_a_third(Protoss_Photon_Cannon, 1, health).0[0];
    assert_eq!(
        [1000, 200].map(first),
        [Protoss_Photon_Cannon, Protoss_Nexus]
    );
}

#[test]
fn pack_does_not_stay_for_a_pylon_when_an_army_is_near() {
    let leaves = |dragoons| {
        let (_, has_left) = at_a_third(600, |scene| {
            let nexus = scene.seen.units.last().unwrap().id;
            scene.enemy(UnitType::Protoss_Pylon, THIRD.x + 64, THIRD.y + 96);
            scene.row(
                UnitType::Protoss_Dragoon,
                Side::Enemy,
                dragoons,
                Pixel::new(900, 700),
            );
            scene.seen.units.retain(|it| it.id != nexus);
            scene.seen.destroyed.push(nexus);
        });
        has_left
    };
    assert_eq!([0, 5].map(leaves), [false, true]);
}

/// Its zealots are far from its probes, and our zerglings too far to commit.
fn open_main() -> Scene {
    let mut scene = before_a_third();
    runbys::zerglings(&mut scene).for_each(|it| it.position = it.position.offset(-400, -400));
    scene.seen.units.retain(|it| it.kind != Protoss_Zealot);
    scene.row(Protoss_Zealot, Side::Enemy, 8, Pixel::new(800, 1950));
    scene.row(Protoss_Probe, Side::Enemy, 8, Pixel::new(1440, 1700));
    scene.row(Zerg_Hydralisk, Side::Own, 14, Pixel::new(500, 560));
    scene
}

#[test]
fn main_is_raided_unless_its_soldiers_are_at_home() {
    let mut guarded = open_main();
    guarded.row(
        UnitType::Protoss_Archon,
        Side::Enemy,
        10,
        Pixel::new(1400, 1640),
    );
    let mut alone = open_main();
    alone.seen.units.retain(|it| it.kind != Zerg_Hydralisk);
    let kinds = |scene: &Scene| raids(scene).iter().map(|it| it.kind).collect::<Vec<_>>();
    assert_eq!(kinds(&open_main()), [RunbyKind::TwoPlaces]);
    assert_eq!(kinds(&alone), [RunbyKind::Direct]);
    assert_eq!(kinds(&guarded), []);
}

#[test]
fn fewer_cannons_are_run_past_while_an_army_could_plug_the_way() {
    let most_cannons = |zealots, hydralisks| {
        let goes = |&cannons: &i32| {
            let mut scene = open_main();
            (scene.seen.units).retain(|it| ![Protoss_Zealot, Zerg_Hydralisk].contains(&it.kind));
            // A ring that leaves no way round, and does not reach the probes.
            for (x, y) in [
                (1000, 1940),
                (1000, 1620),
                (1150, 1340),
                (1480, 1250),
                (1820, 1250),
            ] {
                scene.row(
                    Protoss_Photon_Cannon,
                    Side::Enemy,
                    cannons,
                    Pixel::new(x, y),
                );
            }
            scene.row(Protoss_Zealot, Side::Enemy, zealots, Pixel::new(100, 1990));
            scene.row(Zerg_Hydralisk, Side::Own, hydralisks, Pixel::new(300, 560));
            !raids(&scene).is_empty()
        };
        (0..10).take_while(goes).last().unwrap()
    };
    let [bare, guarded, outmatched] = [
        most_cannons(2, 0),
        most_cannons(10, 0),
        most_cannons(10, 20),
    ];
    assert!(
        guarded < bare.min(outmatched),
        "{bare} {guarded} {outmatched}"
    );
}

#[test]
fn raid_passes_a_zealot_by_and_turns_back_from_an_army_on_its_road() {
    let meeting = |kind, count| {
        let mut scene = bare_third();
        let (mut bot, _) = watch(&scene, &[]);
        scene.row(kind, Side::Enemy, count, Pixel::new(760, 470));
        show(&mut bot, &scene, 72..120)
    };
    let passing = meeting(Protoss_Zealot, 1);
    assert!(!chose(&passing, "leave"), "{:?}", passing.decisions);
    assert!((passing.commands.iter()).all(|it| !matches!(it.action, Action::Attack(_))));
    assert!(chose(&meeting(UnitType::Protoss_Archon, 12), "leave"));
}

#[test]
fn mutalisks_bar_a_raid_until_ours_match_them() {
    let with = |ours| {
        let mut scene = bare_third();
        scene.row(Zerg_Mutalisk, Side::Enemy, 6, Pixel::new(300, 1950));
        scene.row(Zerg_Mutalisk, Side::Own, ours, Pixel::new(100, 100));
        raids(&scene).len()
    };
    assert_eq!([0, 6].map(with), [0, 1]);
}

#[test]
fn pack_is_made_of_the_larger_of_two_groups_that_are_far_apart() {
    let mut scene = bare_third();
    for (unit, index) in runbys::zerglings(&mut scene).zip(0..) {
        let corner = if index < 12 { 100 } else { 1950 };
        unit.position = Pixel::new(100 + 20 * (index % 12), corner);
    }
    assert_eq!(raids(&scene)[0].launched, 12);
}

#[test]
fn raid_that_gets_near_an_open_main_runs_in_as_the_same_runby() {
    let mut scene = open_main();
    let (mut bot, _) = watch(&scene, &[]);
    let id = bot.runbys()[0].squad;
    for (unit, index) in runbys::zerglings(&mut scene).zip(0..) {
        unit.position = Pixel::new(1700 + 20 * (index % 5), 1000 + 20 * (index / 5));
    }
    let output = show(&mut bot, &scene, 72..120);
    let states = bot.squads().filter(|it| it.id == id).map(|it| it.state);
    assert_eq!(
        states.collect::<Vec<_>>(),
        ["running"],
        "{:?}",
        output.decisions
    );
    assert_eq!(bot.runbys().iter().filter(|it| it.squad == id).count(), 1);
}

#[test]
fn two_new_bases_are_raided_at_once_by_different_zerglings() {
    let mut scene = bare_third();
    for row in 0..8 {
        let patch = Pixel::new(128, 1648 + 32 * row);
        scene.add(UnitType::Resource_Mineral_Field, Side::Neutral, patch);
    }
    scene.enemy(Protoss_Nexus, 384, 1776).flags = Flags::default();
    scene.row(Zerg_Zergling, Side::Own, 10, Pixel::new(500, 528));
    let (mut bot, _) = watch(&scene, &[]);
    show(&mut bot, &scene, 72..120);
    let reports = bot.runbys();
    let [first, second] = &reports[..] else {
        panic!("{reports:?}")
    };
    assert_ne!(first.target, second.target);
    assert!(first.launched + second.launched <= 30, "{reports:?}");
}

#[test]
fn pack_that_gets_no_nearer_ends_and_has_made_a_runby_only_if_it_lost_a_zergling() {
    for dead in [0, 1] {
        let mut scene = bare_third();
        let (mut bot, _) = watch(&scene, &[]);
        let (first, ids) = (
            bot.runbys().remove(0),
            bot.squads().find(|it| it.role == Role::Runby),
        );
        scene.seen.destroyed = ids.unwrap().members[..dead].to_vec();
        (scene.seen.units).retain(|it| !scene.seen.destroyed.contains(&it.id));
        runbys::zerglings(&mut scene).for_each(|it| it.hit_points -= 2);
        show(&mut bot, &scene, 72..73);
        scene.seen.destroyed.clear();
        assert!(!chose(&show(&mut bot, &scene, 73..340), "leave"));
        let output = show(&mut bot, &scene, 340..800);
        let cost = 2 * first.launched + 33 * dead as i32;
        let cost = format!("the way cost {cost} hit points");
        assert!(
            output.decisions.iter().any(|it| it.reason.contains(&cost)),
            "{:?}",
            output.decisions
        );
        let scores = bot
            .runbys()
            .into_iter()
            .filter(|it| it.squad == first.squad)
            .map(|it| (it.lost, it.damage_taken));
        assert_eq!(scores.collect::<Vec<_>>(), vec![(1, 0); dead]);
    }
}

#[test]
fn survivors_of_one_base_go_on_to_the_next() {
    let mut scene = bare_third();
    scene.seen.units.retain(|it| it.kind != Protoss_Zealot);
    let (mut bot, _) = watch(&scene, &[]);
    for (unit, index) in runbys::zerglings(&mut scene).zip(0..) {
        unit.position = THIRD.offset(72, 4 * index - 40);
    }
    show(&mut bot, &scene, 72..200);
    scene.seen.destroyed = vec![scene.seen.units.pop().unwrap().id];
    scene.row(Protoss_Probe, Side::Enemy, 8, Pixel::new(1440, 1700));
    show(&mut bot, &scene, 200..201);
    scene.seen.destroyed.clear();
    let output = show(&mut bot, &scene, 201..400);
    let kinds: Vec<RunbyKind> = bot.runbys().iter().map(|it| it.kind).collect();
    assert_eq!(
        kinds,
        [RunbyKind::OuterBase, RunbyKind::Onward],
        "{:?}",
        output.decisions
    );
}

#[test]
fn seeker_goes_to_a_free_base_that_is_out_of_sight() {
    let mut scene = before_a_third();
    scene.enemy(Protoss_Nexus, 384, 1136);
    scene.seen.visible = BitGrid::from_fn(64, 64, |it| it.x < 30 && it.y < 24);
    let bound_there = |first_frame: i32| {
        let mut bot = Bot::new(scene.setup.clone(), Config::default());
        show(&mut bot, &scene, first_frame..first_frame + 72);
        let scouts = bot.squads().filter(|it| it.role == Role::Scout);
        let ends = scouts.filter_map(|it| it.route.last().copied());
        ends.filter(|it| it.distance(THIRD) < 160).count()
    };
    assert_eq!([9600, 7200].map(bound_there), [1, 0]);
}

#[test]
fn zerglings_are_made_to_seek_a_third_unless_runbys_are_off() {
    let mut scene = before_a_third();
    scene.enemy(Protoss_Nexus, 384, 1136);
    scene.seen.units.retain(|it| it.kind != Zerg_Zergling);
    let wanted = |raids| {
        let mut config = Config::default();
        config.runby.enabled = raids;
        let mut bot = Bot::new(scene.setup.clone(), config);
        show(&mut bot, &scene, 9600..9672);
        bot.parts.missions.wishes(bot.parts.strategy.briefing())
    };
    let zerglings = |count| vec![crate::economy::Wish::Have(Zerg_Zergling, count)];
    assert_eq!([true, false].map(wanted), [3, 1].map(zerglings));
}

#[test]
fn zerglings_that_are_being_saved_up_for_a_third_are_not_sent_at_the_main() {
    let kinds = |has_third| {
        let mut scene = open_main();
        let mut kept = 0..7;
        (scene.seen.units).retain(|it| it.kind != Zerg_Zergling || kept.next().is_some());
        if has_third {
            scene.enemy(Protoss_Nexus, THIRD.x, THIRD.y);
            scene.enemy(Protoss_Zealot, THIRD.x, THIRD.y + 96);
        }
        let (bot, output) = watch(&scene, &[]);
        let kinds: Vec<RunbyKind> = bot.runbys().iter().map(|it| it.kind).collect();
        (kinds, chose(&output, "call for more zerglings"))
    };
    assert_eq!(kinds(false), (vec![RunbyKind::TwoPlaces], false));
    assert_eq!(kinds(true), (vec![], true));
}

#[test]
fn pack_that_was_turned_back_on_the_road_soon_tries_a_third_again() {
    let mut scene = bare_third();
    let (mut bot, _) = watch(&scene, &[]);
    let mut held = bare_third();
    held.row(
        UnitType::Protoss_Archon,
        Side::Enemy,
        12,
        Pixel::new(760, 470),
    );
    assert!(chose(&show(&mut bot, &held, 72..120), "leave"));
    let archons = held
        .seen
        .units
        .iter()
        .filter(|it| it.kind == UnitType::Protoss_Archon);
    scene.seen.destroyed = archons.map(|it| it.id).collect();
    show(&mut bot, &scene, 120..121);
    scene.seen.destroyed.clear();
    let output = show(&mut bot, &scene, 121..480);
    assert!(chose(&output, "launch runby"), "{:?}", output.decisions);
}

/// Where a zergling that has lost its pack is sent, with three cannons on the straight way back to it.
fn straggler_heads_for(options: &[&str]) -> Pixel {
    let mut scene = bare_third();
    let (mut bot, _) = watch(&scene, options);
    let straggler = runbys::zerglings(&mut scene).next().unwrap();
    straggler.position = Pixel::new(900, 1300);
    let id = straggler.id;
    scene.row(Protoss_Photon_Cannon, Side::Enemy, 3, Pixel::new(960, 960));
    match runbys::orders(&show(&mut bot, &scene, 72..120))[&id] {
        Action::Move(to) => to,
        other => panic!("{other:?}"),
    }
}

#[test]
fn straggler_goes_round_fire_to_its_pack_and_not_on_to_the_target() {
    // The target lies to the east, and the way back is shorter by the west.
    let to = straggler_heads_for(&[]);
    assert!(to.x < 850 && to.y > 1200, "{to:?}");
    let blind = straggler_heads_for(&["path.threat_aware=false"]);
    assert!(blind.x > 880 && blind.y < 1250, "{blind:?}");
}
