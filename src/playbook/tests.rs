use rsbwapi::UnitType;

use super::*;

/// The built-in playbook with these lines put in after its version, which is then line 1.
fn with(lines: &str) -> Result<Playbook, String> {
    let (_, rest) = BUILT_IN.split_once("version = 1\n").unwrap();
    Playbook::parse(&format!("version = 1\n{lines}\n{rest}"), "f").map_err(|it| it.to_string())
}

fn opening(steps: &str) -> Result<Playbook, String> {
    with(&format!("[openings.new]\nsteps = [\n{steps}]"))
}

#[test]
fn every_opening_name_of_the_first_release_is_still_there() {
    let names = "9-pool-speed 12-pool 5-pool overpool 3-hatch-zergling 12-hatch-mutalisk 12-hatch-hydralisk \
                 9-pool-flood 9-pool-lair overpool-mutalisk 2-hatch-hydralisk overpool-speed";
    for name in names.split(' ') {
        assert!(Playbook::default().opening_named(name).is_some(), "{name}");
    }
}

#[test]
fn supply_numbers_become_drones_and_a_building_takes_one() {
    let book = opening(r#""9 overlord", "12 hatch", "11 pool", "12 lings x5""#).unwrap();
    let drones = |total| Target::unit(UnitType::Zerg_Drone, total);
    let expected = [
        drones(9),
        Target::unit(UnitType::Zerg_Overlord, 2),
        drones(12),
        Target {
            item: Item::Base,
            total: 2,
        },
        Target::unit(UnitType::Zerg_Spawning_Pool, 1),
        drones(12),
        Target::unit(UnitType::Zerg_Zergling, 6),
    ];
    assert_eq!(book.openings[0].steps, expected);
}

#[test]
fn impossible_step_gets_its_line_and_a_suggestion() {
    for (steps, error) in [
        (
            "'9 pool',\n'hydrlisk'",
            r#"f:5: unknown unit, building or upgrade "hydrlisk"; did you mean "hydralisk"?"#,
        ),
        (
            "'9 pool', 'gas',\n'spire'",
            r#"f:5: spire needs lair; put "lair" before it"#,
        ),
        (
            "'9 pool', 'speed'",
            r#"f:4: speed needs gas; put "gas" before it"#,
        ),
        (
            "'9 overlord', '12 hatch', '9 pool'",
            r#"f:4: the steps before "9 pool" already take 11 supply; did you mean "11 pool"?"#,
        ),
        (
            "'12 hatch', 'overlord'",
            r#"f:4: "12 hatch" is supply-blocked; put an "overlord" before it"#,
        ),
        (
            "'9 pool', 'gas', 'speed x2'",
            "f:4: speed goes no higher than 1",
        ),
        (
            "'pool', 'sunken x3'",
            r#"f:4: too few to morph; put "drone" before it"#,
        ),
        (
            "'9999999999 pool'",
            "f:4: 9999999999 must be a whole number from 1 to 400",
        ),
    ] {
        assert_eq!(opening(steps).unwrap_err(), error);
    }
}

#[test]
fn loop_of_plans_is_refused() {
    let plan = |name, next| {
        format!("[plans.{name}]\nmix = {{ zergling = 1 }}\nswitch = ['{next} if rush']\n")
    };
    let error = with(&(plan("a", "b") + &plan("b", "a"))).unwrap_err();
    assert_eq!(error, "f:7: a loop: a to b to a; remove one of these");
}

#[test]
fn other_faults_are_named() {
    for (lines, error) in [
        (
            "[plans.a]\nmix = { lurker = 1 }",
            r#"f:3: lurker needs lurker aspect; add "lurker aspect" to this plan's tech"#,
        ),
        (
            "[plans.a]\nmix = { ling = 1 }\ntech = ['den if corsair']",
            r#"f:4: an enemy unit needs a number; did you mean "1 corsair"?"#,
        ),
        (
            "[plans.a]\nmix = { ling = 1 }\ntech = ['den if after 5']",
            r#"f:4: "5" is no time; write it like "5:30""#,
        ),
        (
            "[opponents.x]\npin = 'overpol'",
            r#"f:3: unknown opening "overpol"; did you mean "overpool"?"#,
        ),
    ] {
        assert_eq!(with(lines).unwrap_err(), error);
    }
    let newer = Playbook::parse("\nversion = 2\nnews = 1", "f").unwrap_err();
    assert!(newer.to_string().starts_with("f:2: this Skitter reads"));
}

#[test]
fn file_saved_by_notepad_in_capitals_reads_like_a_clean_one() {
    let text = format!(
        "\u{feff}{}",
        BUILT_IN.to_uppercase().replace('\n', "\r\n\r\n")
    );
    let (saved, clean) = (Playbook::parse(&text, "f").unwrap(), Playbook::default());
    assert_eq!(
        (&saved.openings, &saved.plans, &saved.matchups),
        (&clean.openings, &clean.plans, &clean.matchups)
    );
}

#[test]
fn and_binds_before_or() {
    let condition = Condition::parse("rush or two gate and not before 1:00").unwrap();
    let holds = |truths: &[Term]| condition.explain(|term| truths.contains(&term)).is_some();
    assert!(holds(&[Term::Sign(Sign::Rush)]) && !holds(&[Term::Sign(Sign::TwoGate)]));
    assert!(holds(&[Term::Sign(Sign::TwoGate), Term::After(1428)]));
}

#[test]
fn damaged_playbook_is_refused_or_read_but_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<&str> = BUILT_IN.split_inclusive([' ', '"', '\n']).collect();
    let mut refused = 0;
    for _ in 0..200 {
        let mut changed = words.clone();
        changed[random.usize(..words.len())] = words[random.usize(..words.len())];
        refused += i32::from(Playbook::parse(&changed.concat(), "f").is_err());
    }
    assert!(refused > 20, "{refused}");
}

#[test]
fn raid_is_another_name_for_the_runby_mission() {
    let missions = |text: &str| {
        let book = Playbook::parse(text, "f").unwrap();
        let all = book.matchups.iter().flat_map(|it| &it.missions);
        all.map(|it| it.what).collect::<Vec<_>>()
    };
    let renamed = BUILT_IN.replace(r#""runby""#, r#""raid""#);
    assert!(renamed != BUILT_IN && missions(&renamed) == missions(BUILT_IN));
}
