use rsbwapi::Race;

use super::*;
use crate::grid::{Frame, Pixel};
use crate::playbook::Playbook;
use crate::world::Kind::{
    Protoss_Zealot, Zerg_Drone, Zerg_Hatchery, Zerg_Larva, Zerg_Overlord, Zerg_Spawning_Pool,
    Zerg_Sunken_Colony, Zerg_Zergling,
};
use crate::world::scene::Scene;
use crate::world::{PlayerInfo, Side};

/// One base, past any opening, with supply to spare.
fn midgame() -> Scene {
    let mut scene = Scene::with_bases();
    scene.seen.frame = Frame(8000);
    scene.row(Zerg_Drone, Side::Own, 12, Pixel::new(200, 300));
    scene.row(Zerg_Larva, Side::Own, 3, Pixel::new(360, 420));
    scene.row(Zerg_Overlord, Side::Own, 3, Pixel::new(360, 200));
    scene.own(Zerg_Spawning_Pool, 600, 300);
    (
        scene.seen.holdings.supply_used,
        scene.seen.holdings.supply_total,
    ) = (24, 50);
    scene
}

/// With an opening that is over at once.
fn config() -> Config {
    let text = Playbook::default().text.clone() + "[openings.none]\nsteps = []";
    let config = Config::new(Playbook::parse(&text, "f").unwrap());
    config
        .with_overrides(&["strategy.opening=none".into()])
        .unwrap()
}

fn decide(scene: &Scene) -> (Strategy, Vec<Decision>) {
    let (world, config, mut decisions) = (scene.world(), config(), Vec::new());
    let (mut strategy, mut intel) = (Strategy::new(&world, &config), Intel::default());
    intel.update(&world, &config, &mut decisions);
    for _ in 0..12 {
        strategy.update(
            (&world, &intel),
            &Orders::default(),
            &config,
            &Requests::default(),
            &mut decisions,
        );
    }
    (strategy, decisions)
}

/// The kinds that are wished for and missing, in order.
fn lacking(scene: &Scene) -> Vec<UnitType> {
    let (world, (strategy, _)) = (scene.world(), decide(scene));
    let census = Census::take(&world, &Orders::default());
    let missing = strategy
        .plan
        .wishes
        .iter()
        .filter(|(it, _)| it.missing(&census, &world) > 0);
    missing.filter_map(|(wish, _)| wish.kind()).collect()
}

fn first_of(scene: &Scene, kinds: &[UnitType]) -> Option<UnitType> {
    lacking(scene).into_iter().find(|it| kinds.contains(it))
}

#[test]
fn larvae_become_drones_until_an_army_is_at_the_door() {
    let (mut scene, kinds) = (midgame(), [Zerg_Drone, Zerg_Zergling]);
    assert_eq!(first_of(&scene, &kinds), Some(Zerg_Drone));
    scene.row(Protoss_Zealot, Side::Enemy, 6, Pixel::new(800, 600));
    assert_eq!(lacking(&scene)[..2], [Zerg_Sunken_Colony, Zerg_Zergling]);
}

#[test]
fn overlord_is_begun_before_the_supply_runs_out_and_not_long_before() {
    let wants_one = |used| {
        let mut scene = midgame();
        (
            scene.seen.holdings.supply_used,
            scene.seen.holdings.minerals,
        ) = (used, 600);
        lacking(&scene).contains(&Zerg_Overlord)
    };
    assert!(wants_one(46) && !wants_one(30));
}

#[test]
fn hatchery_is_all_that_is_wished_for_once_the_last_has_fallen_even_in_the_opening() {
    for frame in [100, 8000] {
        let mut scene = midgame();
        scene.seen.frame = Frame(frame);
        scene.seen.units.retain(|it| it.kind != Zerg_Hatchery);
        scene.row(Protoss_Zealot, Side::Enemy, 6, Pixel::new(800, 600));
        assert_eq!(lacking(&scene), [Zerg_Hatchery; 2]);
    }
}

#[test]
fn random_opponent_is_played_as_its_race_from_its_first_unit() {
    let against = |race| {
        let mut scene = midgame();
        scene.setup.opponents = vec![PlayerInfo {
            race,
            ..PlayerInfo::default()
        }];
        let (mut world, config) = (scene.world(), config());
        let (mut strategy, mut intel) = (Strategy::new(&world, &config), Intel::default());
        strategy.update(
            (&world, &intel),
            &Orders::default(),
            &config,
            &Requests::default(),
            &mut Vec::new(),
        );
        scene.enemy(Zerg_Overlord, 1500, 1500);
        scene.seen.frame = Frame(9000);
        world.update(&scene.seen);
        intel.update(&world, &config, &mut Vec::new());
        let mut decisions = Vec::new();
        strategy.update(
            (&world, &intel),
            &Orders::default(),
            &config,
            &Requests::default(),
            &mut decisions,
        );
        assert!(
            decisions
                .iter()
                .any(|it| it.choice == "go on to mutalisk-zergling"),
            "{decisions:?}"
        );
        (strategy.plan.wishes, strategy.briefing.ranking)
    };
    assert_eq!(against(Race::Unknown), against(Race::Zerg));
}

#[test]
fn opening_can_be_pinned_or_banned_by_race_and_by_opponent() {
    let opens = |name: &str, lines: &str| {
        let text = Playbook::default()
            .text
            .replace("[matchups.zerg]\n", "[matchups.zerg]\npin = '12-pool'\n")
            + lines;
        let mut scene = Scene::with_bases();
        scene.setup.opponents = vec![PlayerInfo {
            name: name.into(),
            ..PlayerInfo::default()
        }];
        let config = Config::new(Playbook::parse(&text, "f").unwrap());
        Strategy::new(&scene.world(), &config).opening().to_owned()
    };
    let pin = "[opponents.'Some Bot']\npin = '5-pool'";
    assert_eq!(
        (opens("Other", pin), opens("some BOT", pin)),
        ("12-pool".into(), "5-pool".into())
    );
    assert_ne!(
        opens("Other", "[opponents.other]\nban = ['12-pool']"),
        "12-pool"
    );
}

/// Whether an opening gives way at once to `sequel`, against a Protoss that has shown these signs in games that we won or lost.
fn switches(opening: &str, games: &[(&str, bool)], sequel: &str) -> bool {
    let mut scene = Scene::with_bases();
    scene.setup.opponents = vec![PlayerInfo {
        race: Race::Protoss,
        ..PlayerInfo::default()
    }];
    scene.enemy(UnitType::Protoss_Nexus, 1664, 1648);
    let game = |&(sign, won): &(&str, bool)| crate::world::PastGame {
        frames: 0,
        runbys: Vec::new(),
        opening: String::new(),
        won,
        signs: vec![sign.to_owned()],
    };
    scene.setup.history = games.iter().map(game).collect();
    let pin = [format!("strategy.opening={opening}")];
    let config = Config::default().with_overrides(&pin).unwrap();
    let (world, mut decisions) = (scene.world(), Vec::new());
    Strategy::new(&world, &config).update(
        (&world, &Intel::default()),
        &Orders::default(),
        &config,
        &Requests::default(),
        &mut decisions,
    );
    decisions
        .iter()
        .any(|it| it.choice == format!("go on to {sequel}"))
}

#[test]
fn opponent_that_usually_expands_behind_a_forge_is_met_with_a_hatchery_first() {
    let is_greedy = |games: &[_]| switches("12-pool-expand", games, "12-hatch-hydralisk");
    let (gates, forge) = (("two-gate", true), ("forge-expand", true));
    assert!(is_greedy(&[gates, forge, forge]));
    assert!(!is_greedy(&[forge, gates]) && !is_greedy(&[]));
}

#[test]
fn protoss_whose_proxy_has_lately_won_is_met_with_early_zerglings() {
    let floods = |games: &[_]| switches("12-hatch-hydralisk", games, "9-pool-flood");
    let (forge, lost, held) = (("forge-expand", true), ("proxy", false), ("proxy", true));
    assert!(floods(&[lost, forge, forge]));
    assert!(!floods(&[forge, forge, held]) && !floods(&[lost, forge, forge, forge]));
}

#[test]
fn creep_colony_becomes_a_sunken_unless_a_spore_is_waiting_for_it() {
    let becomes_a_sunken = |enemy| {
        let mut scene = midgame();
        scene.own(UnitType::Zerg_Creep_Colony, 300, 200);
        scene.own(UnitType::Zerg_Evolution_Chamber, 600, 400);
        scene.enemy(enemy, 1700, 1700);
        let (strategy, _) = decide(&scene);
        (strategy.plan.wishes.iter()).any(|(_, reason)| reason == "its colony stands already")
    };
    assert!(becomes_a_sunken(Zerg_Overlord) && !becomes_a_sunken(UnitType::Zerg_Mutalisk));
}

#[test]
fn upgrade_stops_waiting_for_drones_whose_larvae_the_army_has_taken() {
    let is_wished = |frame, hydralisks| {
        let mut scene = midgame();
        scene.seen.frame = Frame(frame);
        scene.enemy(UnitType::Protoss_Probe, 1700, 1700);
        scene.row(
            UnitType::Zerg_Hydralisk,
            Side::Own,
            hydralisks,
            Pixel::new(500, 600),
        );
        let range = Wish::Upgrade(rsbwapi::UpgradeType::Grooved_Spines, 1);
        decide(&scene)
            .0
            .plan
            .wishes
            .iter()
            .any(|(it, _)| *it == range)
    };
    assert!(is_wished(11_000, 22));
    assert!(!is_wished(8000, 22) && !is_wished(11_000, 6));
}

#[test]
fn two_bases_keep_ahead_of_the_probes_of_one() {
    let pace = |has_natural| {
        let mut scene = midgame();
        scene.setup.opponents = vec![PlayerInfo {
            race: Race::Protoss,
            ..PlayerInfo::default()
        }];
        let natural = scene.world().bases.natural().unwrap().center;
        scene.add(Zerg_Hatchery, Side::Own, natural);
        scene.row(Zerg_Drone, Side::Own, 11, Pixel::new(200, 1100));
        scene.enemy(UnitType::Protoss_Nexus, 1664, 1648);
        scene.row(
            UnitType::Protoss_Probe,
            Side::Enemy,
            20,
            Pixel::new(1400, 1750),
        );
        if has_natural {
            scene.enemy(UnitType::Protoss_Nexus, 1664, 900);
        }
        let (strategy, _) = decide(&scene);
        let mut wishes = strategy.plan.wishes.iter();
        wishes
            .find(|(_, reason)| reason == "the enemy has more workers")
            .unwrap()
            .0
    };
    assert_eq!(
        [false, true].map(pace),
        [Wish::Have(Zerg_Drone, 24), Wish::Have(Zerg_Drone, 18)]
    );
}

#[test]
fn third_base_waits_while_the_enemy_has_much_the_larger_army() {
    let wants_a_third = |dragoons| {
        let mut scene = midgame();
        let natural = scene.world().bases.natural().unwrap().center;
        scene.add(Zerg_Hatchery, Side::Own, natural);
        scene.row(Zerg_Drone, Side::Own, 22, Pixel::new(200, 1100));
        scene.row(
            UnitType::Protoss_Dragoon,
            Side::Enemy,
            dragoons,
            Pixel::new(1500, 1700),
        );
        let (strategy, _) = decide(&scene);
        (strategy.plan.wishes.iter()).any(|(it, _)| *it == Wish::Bases(3))
    };
    assert_eq!([1, 10].map(wants_a_third), [true, false]);
}

#[test]
fn outlying_base_gets_sunkens_against_raids_once_the_economy_is_grown() {
    let sunkens = |drones| {
        let mut scene = midgame();
        for row in 0..8 {
            let patch = Pixel::new(1920, 208 + 32 * row);
            scene.add(UnitType::Resource_Mineral_Field, Side::Neutral, patch);
        }
        scene.enemy(UnitType::Protoss_Nexus, 1664, 1648);
        scene.row(Protoss_Zealot, Side::Enemy, 15, Pixel::new(1400, 1750));
        scene.row(Zerg_Drone, Side::Own, drones - 12, Pixel::new(200, 500));
        scene.row(
            UnitType::Zerg_Hydralisk,
            Side::Own,
            50,
            Pixel::new(200, 700),
        );
        for base in scene.world().bases.all() {
            if base.holder == crate::world::Holder::Nobody {
                scene.add(Zerg_Hatchery, Side::Own, base.center);
            }
        }
        let (strategy, _) = decide(&scene);
        let totals = strategy.plan.wishes.iter().map(|(wish, _)| match wish {
            Wish::Colonies(Zerg_Sunken_Colony, _, total) => *total,
            _ => 0,
        });
        totals.sum::<i32>()
    };
    assert_eq!([30, 42].map(sunkens), [0, 1]);
}
