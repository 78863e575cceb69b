//! Finds the games under a folder, each once, however many of its files are there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::lab::review::files::{files_under, game_folder, has_extension, match_replay};
use crate::lab::review::replay::ReplayHeader;
use crate::lab::review::words::printable;
use crate::record::{self, GameLine, Record};

#[derive(Default)]
pub struct Folder {
    /// Oldest first.
    pub games: Vec<Entry>,
    /// Those that belong to none of the games.
    pub replays: Vec<LoneReplay>,
    pub warnings: Vec<String>,
}

pub struct Entry {
    pub line: GameLine,
    /// Its record, or else its replay.
    pub file: Option<GameFile>,
    /// Why a match's referee did not count it.
    pub void: Option<String>,
}

pub struct LoneReplay {
    pub header: ReplayHeader,
    pub file: GameFile,
}

pub struct GameFile {
    pub path: PathBuf,
    /// The name of its own page, once that is written.
    pub page: Option<String>,
}

impl Folder {
    pub fn gather(path: &Path) -> Self {
        let (mut folder, mut games) = (Self::default(), BTreeMap::new());
        let files = files_under(path);
        for file in &files {
            if let Err(cause) = folder.read_games(file, &mut games) {
                folder.warn(file, cause);
            }
        }
        folder.games = games.into_values().collect();
        folder.games.sort_by_key(|game| game.line.time);
        let paired: Vec<PathBuf> = (folder.games.iter())
            .filter_map(|game| match_replay(&game.file.as_ref()?.path, game.line.seed))
            .collect();
        for file in files.iter().filter(|file| has_extension(file, "rep")) {
            if !fs::canonicalize(file).is_ok_and(|file| paired.contains(&file)) {
                folder.add_replay(file);
            }
        }
        folder
    }

    fn read_games(
        &mut self,
        file: &Path,
        games: &mut BTreeMap<String, Entry>,
    ) -> anyhow::Result<()> {
        if record::is_history_file(file) {
            let (lines, unread) = record::read_lines(file)?;
            if unread > 0 {
                self.warn(file, format!("{unread} of its lines cannot be read"));
            }
            // A game's folder also lists the games before it; its own is the last.
            let own = lines.len().saturating_sub(1);
            for (index, line) in lines.into_iter().enumerate() {
                let entry = merge(games, line);
                if index == own && file.parent().is_some_and(|it| it.ends_with("write")) {
                    entry.void = entry.void.take().or_else(|| void_reason(file));
                }
            }
        // An empty record is one that made room for another.
        } else if has_extension(file, "skr") && fs::metadata(file)?.len() > 0 {
            merge(games, Record::open(file)?.line()).file = Some(GameFile::new(file));
        }
        Ok(())
    }

    fn add_replay(&mut self, path: &Path) {
        let header = match ReplayHeader::open(path) {
            Ok(header) => header,
            Err(error) => return self.warn(path, error),
        };
        let file = GameFile::new(path);
        let mut games = self.games.iter_mut();
        match games.find(|game| game.line.seed == header.seed && header.seed != 0) {
            Some(game) => drop(game.file.get_or_insert(file)),
            None => self.replays.push(LoneReplay { header, file }),
        }
    }

    fn warn(&mut self, file: &Path, cause: impl std::fmt::Display) {
        self.warnings.push(format!("{}: {cause}", file.display()));
    }
}

impl GameFile {
    fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            page: None,
        }
    }
}

fn merge(games: &mut BTreeMap<String, Entry>, mut line: GameLine) -> &mut Entry {
    for name in [
        &mut line.opponent,
        &mut line.map,
        &mut line.opening,
        &mut line.build,
    ] {
        *name = printable(name);
    }
    let entry = games.entry(line.id.clone()).or_insert_with(|| Entry {
        line: GameLine::default(),
        file: None,
        void: None,
    });
    if (line.finished, line.frames) >= (entry.line.finished, entry.line.frames) {
        entry.line = line;
    }
    entry
}

/// The bot cannot tell that its opponent crashed or stood still, but a match's `result.json` says.
fn void_reason(file: &Path) -> Option<String> {
    let text = fs::read(game_folder(file)?.join("result.json")).ok()?;
    let result: serde_json::Value = serde_json::from_slice(&text).ok()?;
    let outcome = result.get("outcome")?.as_str()?;
    let is_void = ["opponent_crash", "opponent_idle", "engine_fault"].contains(&outcome);
    is_void.then(|| outcome.replace('_', " "))
}
