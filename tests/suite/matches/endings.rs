//! Games that the launchers misjudge, and games that are stopped on purpose.

use std::fs;

use serde_json::json;

use super::bad_input::assert_refused;
use super::column;
use super::mock::Mock;

#[test]
fn of_two_launchers_that_claim_the_win_the_one_that_saw_the_end_is_believed() {
    let mock = Mock::new(&["laggard", "outrun", "desync", "draw"]);
    let report = mock.play("--games 1 --jobs 4", 0);
    let outcomes = ["win", "loss", "engine_fault", "engine_fault"];
    assert_eq!(column(&report, "outcome"), outcomes);
    let bytes = |name| fs::read(mock.path(name)).unwrap();
    assert!(bytes("out/laggard-001/game.rep").starts_with(&bytes("laggard-ours.rep")));
    assert!(bytes("out/outrun-001/game.rep").starts_with(&bytes("outrun-theirs.rep")));
    let desync = mock.read("out/desync-001/result.json");
    assert!(desync.contains("dropped the other, at frame 2980"));
}

#[test]
fn game_that_goes_on_without_its_opponent_is_ended_and_judged_by_how_it_left() {
    let mock = Mock::new(&["lingers", "wreck"]);
    let report = mock.play("--games 1 --jobs 2", 0);
    assert_eq!(column(&report, "outcome"), ["win", "opponent_crash"]);
    assert!(mock.path("out/lingers-001/game.rep").exists());
}

#[test]
fn neither_side_learns_from_a_void_game() {
    let mock = Mock::new(&["win"]);
    mock.write("void-in", "win-002");
    let report = mock.play("--games 3", 0);
    assert_eq!(column(&report, "outcome"), ["win", "opponent_crash", "win"]);
    assert_eq!(mock.read("out/win-003/history-seen"), "win-001\n");
    assert_eq!(mock.read("out/win-003/opponent/read-listing"), "win-001\n");
}

#[test]
fn loss_that_either_side_took_for_a_win_is_not_learned() {
    let mock = Mock::new(&["outrun", "laggard"]);
    mock.play("--games 2 --jobs 2", 0);
    assert_eq!(mock.read("out/laggard-002/opponent/read-listing"), "");
    assert!(
        mock.read("out/laggard-001/result.json")
            .contains("nobody learns from it")
    );
    assert_eq!(mock.read("out/outrun-002/read-listing"), "");
}

#[test]
fn stopped_game_is_neither_won_nor_lost() {
    // Our launcher calls the first a loss, and both call the second a win. The third ends sooner.
    let mock = Mock::new(&["limit", "leaver", "loss"]);
    let report = mock.play("--games 1 --jobs 3 --stop-at 4000", 0);
    assert_eq!(column(&report, "outcome"), ["stopped", "stopped", "loss"]);
    let figures = ["stopped", "frame_limits", "losses", "counted"].map(|key| &report["total"][key]);
    assert_eq!(json!(figures), json!([2, 0, 1, 1]));
    assert!(
        mock.read("out/limit-001/arguments")
            .contains("--max-frames\n4000\n")
    );
}

#[test]
fn stopped_games_are_not_added_to_others() {
    let mock = Mock::new(&["limit"]);
    assert_refused(&mock, "--stop-at 5001", "past its frame_limit of 5000");
    mock.play("--games 1 --no-learning", 0);
    assert_refused(&mock, "--out out --stop-at 4000", "\"stop_at\"");
    fs::remove_dir_all(mock.path("out")).unwrap();
    mock.play("--games 1 --stop-at 4000", 0);
    assert_refused(&mock, "--out out --stop-at 3000", "\"stop_at\"");
    assert_refused(&mock, "--out out --no-learning", "\"stop_at\"");
}
