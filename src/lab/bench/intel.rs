//! Feeds the records of a match's games to intel alone, and compares what it believes with the truth.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::intel::{self, Intel};
use crate::invocation::{BadInput, Invocation, Report};
use crate::record::Record;
use crate::truth::{self, Truth};
use crate::world::World;

/// The frames at which it is judged.
const FRAMES: [i32; 5] = [4320, 7200, 10_080, 12_960, 15_840];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Folders of single games from `skitter match`, each with its record and its truth
    #[arg(required = true)]
    games: Vec<PathBuf>,
}

/// Sums over the games that lasted to a frame.
#[derive(Debug, Default, Serialize)]
struct Tally {
    games: i32,
    army: Errors,
    /// The same, if only what had been seen were counted.
    army_seen: Errors,
    workers: Errors,
}

#[derive(Debug, Default, Serialize)]
struct Errors {
    truth: i32,
    absolute: i32,
    signed: i32,
}

#[derive(Debug, Default, Serialize)]
struct Findings {
    by_frame: BTreeMap<i32, Tally>,
    /// For each opponent and each build that was named first, the frames at which it was.
    builds: BTreeMap<String, BTreeMap<&'static str, Vec<i32>>>,
}

impl Errors {
    fn add(&mut self, believed: i32, truth: i32) {
        self.truth += truth;
        self.absolute += (believed - truth).abs();
        self.signed += believed - truth;
    }

    fn describe(&self, games: i32) -> String {
        let percent = |sum: i32| 100 * i64::from(sum) / i64::from(self.truth.max(1));
        let (error, bias) = (percent(self.absolute), percent(self.signed));
        format!("{:>5} {error:>4}% {bias:>+4}%", self.truth / games)
    }
}

fn record_in(game: &Path) -> Result<Record, BadInput> {
    let files = std::fs::read_dir(game.join("bwapi-data/write"));
    let mut paths = files.into_iter().flatten().flatten().map(|it| it.path());
    let path = paths.find(|it| {
        // With learning, the folder also has the empty files that stand for dropped records.
        it.extension().is_some_and(|it| it == "skr") && it.metadata().is_ok_and(|it| it.len() > 0)
    });
    let path = path.ok_or_else(|| BadInput::in_file(game, "it holds no game record"))?;
    Record::open(&path).map_err(|error| BadInput::in_file(&path, error))
}

pub fn run(args: &Args, invocation: &Invocation) -> anyhow::Result<Report> {
    let mut findings = Findings::default();
    for game in &args.games {
        let path = truth::beside(&game.join("game.rep"));
        let truth = Truth::load(&path).map_err(|error| BadInput::in_file(&path, error))?;
        findings.add(&record_in(game)?, &truth, invocation);
    }
    let mut text = "Each is the true mean, the mean error and the bias.\n".to_owned();
    text.push_str(" frame  games  army               army seen          workers\n");
    for (frame, it) in &findings.by_frame {
        let [army, seen, workers] =
            [&it.army, &it.army_seen, &it.workers].map(|errors| errors.describe(it.games));
        writeln!(
            text,
            "{frame:>6} {:>6}  {army}  {seen}  {workers}",
            it.games
        )?;
    }
    for (opponent, builds) in &mut findings.builds {
        for (build, frames) in builds {
            frames.sort_unstable();
            let (games, median) = (frames.len(), frames[frames.len() / 2]);
            writeln!(
                text,
                "{}: {build} in {games} games, at a median of frame {median}",
                opponent.escape_debug()
            )?;
        }
    }
    Report::new(&findings, text)
}

impl Findings {
    fn add(&mut self, record: &Record, truth: &Truth, invocation: &Invocation) {
        let (mut world, mut intel) = (World::new(record.setup.clone()), Intel::default());
        let (mut playback, mut named) = (record.play(), None);
        while let Some(moment) = playback
            .advance()
            .filter(|_| world.frame.0 < FRAMES[FRAMES.len() - 1])
        {
            world.update(&moment.observation);
            let now = world.frame.0;
            if world.frame.every(intel::PERIOD, 0) {
                intel.update(&world, &invocation.config, &mut Vec::new());
                named = named.or_else(|| Some((intel.builds().next()?.name(), now)));
            }
            if FRAMES.contains(&now) {
                let (tally, theirs) =
                    (self.by_frame.entry(now).or_default(), &truth.at(now).theirs);
                tally.games += 1;
                tally.army.add(intel.army(), theirs.army);
                tally.army_seen.add(intel.seen_army, theirs.army);
                tally.workers.add(intel.workers, theirs.workers);
            }
        }
        let (build, frame) = named.unwrap_or(("no build named", world.frame.0));
        let builds = self.builds.entry(record.header.game.opponent.clone());
        builds.or_default().entry(build).or_default().push(frame);
    }
}
