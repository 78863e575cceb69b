//! The report on a folder of games.

mod gather;
mod page;
mod results;

use std::path::Path;

use serde_json::json;

use super::files::Game;
use super::{game, html};
use crate::invocation::{BadInput, Report};
use gather::Folder;
use results::Results;

/// A page takes up to a second, and a few megabytes.
const MAX_GAME_PAGES: usize = 40;

pub fn review(path: &Path, out: &Path) -> anyhow::Result<Report> {
    let mut folder = Folder::gather(path);
    if folder.games.is_empty() && folder.replays.is_empty() {
        let cause = match folder.warnings.first() {
            Some(first) => format!("nothing in this folder can be read; {first}"),
            None => "no game records, summaries or replays in this folder".to_owned(),
        };
        return Err(BadInput::in_file(path, cause).into());
    }
    let results = Results::new(&folder.games);
    write_game_pages(&mut folder, &results, out)?;
    for warning in &folder.warnings {
        eprintln!("warning: {warning}");
    }
    let place = std::fs::canonicalize(path)?;
    let name = html::file_name(&place, &place.to_string_lossy());
    let report = html::save(out, &name, &page::render(path, &folder, &results))?;
    let mut lines = vec![page::headline(&folder, &results)];
    for (opponent, tally) in &results.by_opponent {
        lines.push(format!(
            "  {opponent}: {} of {} won",
            tally.wins, tally.games
        ));
    }
    lines.push(format!("Report: {}", report.display()));
    let json = json!({
        "report": report,
        "games": results.total.games,
        "wins": results.total.wins,
        "warnings": folder.warnings,
    });
    Report::new(&json, lines.join("\n"))
}

/// The losses worth watching come first, then the latest games, then the replays.
fn write_game_pages(folder: &mut Folder, results: &Results, out: &Path) -> anyhow::Result<()> {
    let is_watched = |index: &usize| results.to_watch.iter().any(|loss| loss.game == *index);
    let mut games: Vec<_> = folder.games.iter_mut().enumerate().rev().collect();
    games.sort_by_key(|(index, _)| !is_watched(index));
    let files = games.into_iter().filter_map(|(_, game)| game.file.as_mut());
    let replays = folder.replays.iter_mut().map(|replay| &mut replay.file);
    for file in files.chain(replays).take(MAX_GAME_PAGES) {
        match Game::open(&file.path) {
            Ok(game) => {
                let review = game::review(&game, out)?;
                folder.warnings.extend(review.warnings);
                file.page = review
                    .report
                    .file_name()
                    .map(|it| it.to_string_lossy().into_owned());
            }
            Err(error) => folder.warnings.push(error.0),
        }
    }
    Ok(())
}
