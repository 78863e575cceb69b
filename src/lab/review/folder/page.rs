//! The folder's report as tables. Text becomes markup only through `text`, which escapes it.

use std::fmt::Display;
use std::path::Path;

use super::gather::{Entry, Folder, GameFile, LoneReplay};
use super::results::{Results, Tallies, Tally};
use crate::lab::review::html::{document, escape};
use crate::lab::review::words::clock;

const GAMES_LISTED: usize = 500;

/// A whole `<td>`.
struct Cell(String);

fn text(value: impl Display) -> Cell {
    Cell(format!("<td>{}</td>", escape(&value.to_string())))
}

fn table<const N: usize>(
    title: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [Cell; N]>,
) -> String {
    let rows: Vec<String> = rows.map(|row| row.map(|cell| cell.0).concat()).collect();
    if rows.is_empty() {
        return String::new();
    }
    format!(
        "<section><h2>{title}</h2><table>\n<tr><th>{}</th></tr>\n<tr>{}</tr>\n</table></section>\n",
        headings.join("</th><th>"),
        rows.join("</tr>\n<tr>")
    )
}

pub fn headline(folder: &Folder, results: &Results) -> String {
    let total = results.total;
    let void = folder.games.len() - total.games as usize;
    let parts = [
        (
            folder.games.len(),
            format!(
                "Won {} of {} ({}%)",
                total.wins,
                total.games,
                total.percent_won()
            ),
        ),
        (
            total.unfinished as usize,
            format!("Unfinished: {}", total.unfinished),
        ),
        (void, format!("Not counted: {void}")),
        (
            folder.replays.len(),
            format!("Replays without a record: {}", folder.replays.len()),
        ),
    ];
    let shown = parts.into_iter().filter(|(count, _)| *count > 0);
    shown
        .map(|(_, part)| part + ".")
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn render(path: &Path, folder: &Folder, results: &Results) -> String {
    let title = format!("Games in {}", path.display());
    let to_watch = results.to_watch.iter().map(|loss| {
        let Entry { line, file, .. } = &folder.games[loss.game];
        let (why, length) = (text(loss.reasons.join("; ")), text(clock(line.frames)));
        [
            link(file.as_ref()),
            text(&line.opponent),
            text(&line.map),
            length,
            why,
        ]
    });
    let runbys = (results.by_opponent.iter())
        .map(|(name, tally)| (name.as_str(), tally))
        .chain([("All", &results.total)])
        .filter(|(_, tally)| tally.runbys.count > 0);
    let body = [
        format!("<main><h1>{}</h1>\n", escape(&title)),
        format!("<p id=\"headline\">{}</p>\n", headline(folder, results)),
        table(
            "Losses most worth watching",
            ["", "Opponent", "Map", "Length", "Why"],
            to_watch,
        ),
        "<div class=\"pair\">".to_owned(),
        tallies("By opponent", &results.by_opponent),
        tallies("By map", &results.by_map),
        tallies("By opening", &results.by_opening),
        tallies("By build", &results.by_build),
        "</div>".to_owned(),
        table(
            "Runby returns",
            [
                "Opponent",
                "Runbys",
                "Sent",
                "Arrived",
                "Workers killed",
                "Destroyed",
                "Lost",
                "Return",
            ],
            runbys.map(runby_row),
        ),
        table(
            "Latest games",
            [
                "", "Result", "Opponent", "Map", "Opening", "Length", "Build",
            ],
            folder.games.iter().rev().take(GAMES_LISTED).map(game_row),
        ),
        table(
            "Replays",
            ["", "Players", "Map", "Length"],
            folder.replays.iter().map(replay_row),
        ),
        table(
            "Warnings",
            [""],
            folder.warnings.iter().map(|it| [text(it)]),
        ),
        "</main>\n".to_owned(),
    ];
    document(&title, include_str!("../page/folder.css"), &body.concat())
}

fn tallies(title: &str, tallies: &Tallies) -> String {
    let rows = tallies.iter().map(|(name, tally)| {
        let percent = tally.percent_won();
        let bar = format!(
            "<td><span class=\"bar\"><i style=\"width:{percent}%\"></i></span>{percent}%</td>"
        );
        [text(name), text(tally.games), text(tally.wins), Cell(bar)]
    });
    table(title, ["", "Games", "Wins", "Win rate"], rows)
}

fn runby_row((name, tally): (&str, &Tally)) -> [Cell; 8] {
    let runbys = tally.runbys;
    let ratio = f64::from(runbys.value_destroyed) / f64::from(runbys.value_lost);
    [
        text(name),
        text(runbys.count),
        text(runbys.launched),
        text(runbys.arrived),
        text(runbys.workers_killed),
        text(runbys.value_destroyed),
        text(runbys.value_lost),
        text(if ratio.is_finite() {
            format!("{ratio:.2}×")
        } else {
            "–".to_owned()
        }),
    ]
}

fn game_row(Entry { line, file, void }: &Entry) -> [Cell; 7] {
    let result = match void {
        Some(reason) => text(format!("not counted: {reason}")),
        None if line.won => Cell("<td class=\"won\">win</td>".to_owned()),
        None if line.finished => Cell("<td class=\"lost\">loss</td>".to_owned()),
        None => Cell("<td class=\"lost\">unfinished</td>".to_owned()),
    };
    [
        link(file.as_ref()),
        result,
        text(format!("{} ({})", line.opponent, line.race)),
        text(&line.map),
        text(&line.opening),
        text(clock(line.frames)),
        text(&line.build),
    ]
}

fn replay_row(LoneReplay { header, file }: &LoneReplay) -> [Cell; 4] {
    let players = header.players.iter();
    let names: Vec<String> = players
        .map(|it| format!("{} ({:?})", it.name, it.race))
        .collect();
    [
        link(Some(file)),
        text(names.join(", ")),
        text(&header.map),
        text(clock(header.frames)),
    ]
}

fn link(file: Option<&GameFile>) -> Cell {
    let Some(GameFile { path, page }) = file else {
        return text("");
    };
    let path = escape(&path.to_string_lossy());
    Cell(match page {
        Some(page) => format!(
            "<td><a href=\"{}\" title=\"{path}\">Watch</a></td>",
            escape(page)
        ),
        None => format!("<td class=\"file\">{path}</td>"),
    })
}
