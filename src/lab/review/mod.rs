//! `skitter review`: a page for a browser about one game, or about a folder of games.

mod files;
mod folder;
mod game;
mod html;
pub mod replay;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::invocation::Report;
use files::Game;
use game::Review;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A game record (.skr), a replay (.rep), or a folder of them
    path: PathBuf,
    /// Where to write the report
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Report> {
    if args.path.is_dir() {
        return folder::review(&args.path, &args.out);
    }
    let review = report(&args.path, &args.out)?;
    for warning in &review.warnings {
        eprintln!("warning: {warning}");
    }
    let players: Vec<String> = (review.players.iter())
        .map(|player| format!("{} ({})", player.name, player.race))
        .collect();
    let text = format!(
        "{} on {}, {}\nReport: {}",
        players.join(" against "),
        review.map,
        words::clock(review.frames),
        review.report.display()
    );
    Report::new(&json!(review), text)
}

/// Writes the page for a record or a replay into the folder `out`.
pub fn report(path: &Path, out: &Path) -> anyhow::Result<Review> {
    game::review(&Game::open(path)?, out)
}
