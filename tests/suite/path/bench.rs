//! `skitter bench paths` and `skitter bench routes`.

use std::ffi::OsStr;
use std::process::Command;

use serde_json::{Value, json};

const GRID: &str = "type octile\nheight 3\nwidth 5\nmap\n...@.\n.T.@.\n...@.\n";

fn bench(args: &[&OsStr]) -> (i32, Value) {
    let mut skitter = Command::new(env!("CARGO_BIN_EXE_skitter"));
    let output = skitter
        .args(["bench", "--json"])
        .args(args)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap(),
    )
}

fn bench_paths(scenario: &str, grid: &str) -> (i32, Value) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.scen");
    std::fs::write(&file, scenario).unwrap();
    std::fs::write(folder.path().join("my grid.map"), grid).unwrap();
    bench(&["paths".as_ref(), file.as_ref()])
}

#[test]
fn problem_with_no_path_has_no_length() {
    let problems = [
        "0 0 2 2 4",
        "2 2 2 2 0",
        "0 0 4 0 0",
        "1 1 0 0 0",
        "0 0 -1 99 0",
    ];
    let lines = problems.map(|problem| format!("0\tmaps/my grid.map\t5\t3\t{problem}\r\n\r\n"));
    let scenario = format!("\u{feff}Version 1.0\r\n{}", lines.concat());
    let (status, report) = bench_paths(&scenario, &GRID.replace('\n', "\r\n"));
    assert_eq!(
        (status, &report["lengths"]),
        (0, &json!([4.0, 0.0, null, null, null]))
    );
}

#[test]
fn bad_file_is_named_with_its_line() {
    let good = "version 1\n0 my grid.map 5 3 0 0 2 2 4\n";
    for (scenario, grid, message) in [
        (
            good.replace("2 2", "2 x"),
            GRID.into(),
            "a.scen:2: \"x\" is not a whole number",
        ),
        (
            good.replace("my ", ""),
            GRID.into(),
            "a.scen:2: the grid grid.map is not beside",
        ),
        (
            good.replace("5 3", "3 5"),
            GRID.into(),
            "a.scen:2: gives the size 3×5",
        ),
        (
            good.into(),
            GRID.replace(".T.", ".."),
            "grid.map:6: has 4 cells",
        ),
        (
            good.into(),
            GRID.replace(['3', '5'], "9000"),
            "more than 4194304 cells",
        ),
    ] {
        let (status, report) = bench_paths(&scenario, &grid);
        assert!(
            status == 2 && report["error"].as_str().unwrap().contains(message),
            "{report}"
        );
    }
}

#[test]
fn every_route_of_the_benchmark_is_found_near_the_optimum() {
    let (status, report) = bench(&["routes", "--map", "causeway"].map(OsStr::new));
    assert_eq!(
        (status, &report["routes"], &report["routes_found"]),
        (0, &json!(400), &json!(400))
    );
    let ratio = |key: &str| report["cost_ratio"][key].as_f64().unwrap();
    assert!(
        (1.0..1.02).contains(&ratio("mean")) && ratio("p99") < 1.1,
        "{report}"
    );
}
