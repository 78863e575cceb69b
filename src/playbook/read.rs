//! Reads and checks a playbook. Every error names its line, and says what to write instead.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::file::{self, File, Text, Versioned};
use super::item::{MOST, enemy_unit, leading_number, soldier};
use super::steps::BuildOrder;
use super::vocabulary::look_up;
use super::{
    Book, Condition, Counter, GamePlan, Item, Line, Matchup, Opening, Playbook, Preference, RACES,
    Rule, Stage, Tactic, Target,
};

const VERSION: i64 = 1;
const MAX_BYTES: usize = 100_000;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PlaybookError(String);

/// What is wrong, and at which byte.
struct Fault(usize, String);

type Checked<T> = Result<T, Fault>;

impl Playbook {
    /// The file in `bwapi-data/AI`, or without one the built-in playbook.
    pub fn in_use() -> Result<Self, PlaybookError> {
        let path = Path::new(super::FILE);
        if path.exists() {
            Self::load(path)
        } else {
            Ok(Self::default())
        }
    }

    pub fn load(path: &Path) -> Result<Self, PlaybookError> {
        let name = path.display().to_string();
        let error = |cause: &str| PlaybookError(format!("{name}: {cause}"));
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| error(&cause.to_string()))?;
        if bytes.len() > MAX_BYTES {
            return Err(error("larger than 100 kB"));
        }
        let text = String::from_utf8(bytes);
        Self::parse(
            &text.map_err(|_| error("not UTF-8 text; save it as UTF-8"))?,
            &name,
        )
    }

    /// `name` says where the text came from, for errors.
    pub fn parse(text: &str, name: &str) -> Result<Self, PlaybookError> {
        let book = read(text).map_err(|Fault(offset, cause)| {
            let line = 1 + text.bytes().take(offset).filter(|&it| it == b'\n').count();
            PlaybookError(format!("{name}:{line}: {cause}"))
        })?;
        Ok(Self(Arc::new(book)))
    }
}

fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Checked<T> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Fault(offset, error.message().to_owned())
    })
}

/// Parses a piece of text, whatever its spacing.
fn at<T>(text: &Text, parse: impl FnOnce(&str) -> Result<T, String>) -> Checked<T> {
    let words: Vec<&str> = text.get_ref().split_whitespace().collect();
    parse(&words.join(" ")).map_err(|cause| Fault(text.span().start, cause))
}

fn rules<T>(lines: &[Text], what: impl Fn(&str) -> Result<T, String>) -> Checked<Vec<Rule<T>>> {
    let rule = |line| at(line, |text| Rule::parse(text, &what));
    lines.iter().map(rule).collect()
}

fn number(number: &Spanned<i64>, range: RangeInclusive<i32>) -> Checked<i32> {
    let (least, most) = (range.start(), range.end());
    let cause = || format!("must be a whole number from {least} to {most}");
    (i32::try_from(*number.get_ref()).ok())
        .filter(|it| range.contains(it))
        .ok_or_else(|| Fault(number.span().start, cause()))
}

fn optional_count(count: Option<&Spanned<i64>>) -> Checked<Option<i32>> {
    count.map(|it| number(it, 1..=MOST)).transpose()
}

fn line(text: &str) -> Result<Line, String> {
    let (drones, rest) = leading_number(text)?;
    Ok(Line {
        drones: drones.unwrap_or(0),
        target: Target::parse(rest)?,
    })
}

fn in_file_order<T>(tables: BTreeMap<Text, T>) -> Vec<(Text, T)> {
    let mut tables: Vec<_> = tables.into_iter().collect();
    tables.sort_by_key(|(name, _)| name.span().start);
    tables
}

/// Each opening's and plan's name, with its place in its list.
struct Names {
    openings: Vec<(String, usize)>,
    plans: Vec<(String, usize)>,
}

fn read(text: &str) -> Checked<Book> {
    // This keeps every byte in its place.
    let lower = text.to_ascii_lowercase();
    let version = from_toml::<Versioned>(&lower)?.version;
    if version.as_ref().is_none_or(|it| *it.get_ref() != VERSION) {
        let cause = format!("this Skitter reads playbooks that begin with \"version = {VERSION}\"");
        return Err(Fault(version.map_or(0, |it| it.span().start), cause));
    }
    let file: File = from_toml(&lower)?;
    let is_taken = |name: &&Text| file.plans.contains_key(*name) || name.get_ref() == "auto";
    if let Some(name) = file.openings.keys().find(is_taken) {
        let cause = format!("the name {:?} is taken; choose another", name.get_ref());
        return Err(Fault(name.span().start, cause));
    }
    let (openings, plans) = (in_file_order(file.openings), in_file_order(file.plans));
    let names = Names {
        openings: (openings.iter().map(|it| it.0.get_ref().clone()).zip(0..)).collect(),
        plans: (plans.iter().map(|it| it.0.get_ref().clone()).zip(0..)).collect(),
    };
    for name in file.matchups.keys() {
        at(name, |name| look_up("matchup", name, &RACES))?;
    }
    let matchups = RACES.iter().map(|&(race, _)| {
        let missing = || Fault(text.len(), format!("add a [matchups.{race}] table"));
        let (name, matchup) = file.matchups.get_key_value(race).ok_or_else(missing)?;
        names.matchup(name, matchup)
    });
    let opponents = file.opponents.iter().map(|(name, it)| {
        let preference = names.preference(it.pin.as_ref(), &it.ban)?;
        Ok((name.get_ref().trim().to_owned(), preference))
    });
    let book = Book {
        text: text.to_owned(),
        openings: (openings.iter().map(|(name, it)| names.opening(name, it)))
            .collect::<Checked<_>>()?,
        plans: (plans.iter().map(|(name, it)| names.plan(name, it))).collect::<Checked<_>>()?,
        matchups: matchups.collect::<Checked<_>>()?,
        opponents: opponents.collect::<Checked<_>>()?,
    };
    let lines_of = |stage| match stage {
        Stage::Opening(index) => [&openings[index].1.switch[..], &openings[index].1.then].concat(),
        Stage::Plan(index) => plans[index].1.switch.clone(),
    };
    refuse_loops(&book, lines_of)?;
    Ok(book)
}

impl Names {
    fn stage(&self, name: &str) -> Result<Stage, String> {
        let openings = (self.openings.iter()).map(|(name, at)| (name, Stage::Opening(*at)));
        let plans = self.plans.iter().map(|(name, at)| (name, Stage::Plan(*at)));
        look_up(
            "opening or plan",
            name,
            &openings.chain(plans).collect::<Vec<_>>(),
        )
    }

    fn opening_index(&self, name: &Text) -> Checked<usize> {
        at(name, |name| look_up("opening", name, &self.openings))
    }

    fn opening(&self, name: &Text, opening: &file::Opening) -> Checked<Opening> {
        let mut order = BuildOrder::new();
        let add = |step| at(step, |text| order.add(text).map(|()| text.to_owned()));
        Ok(Opening {
            name: name.get_ref().clone(),
            notation: opening.steps.iter().map(add).collect::<Checked<_>>()?,
            steps: order.steps,
            scout: optional_count(opening.scout.as_ref())?,
            until: (opening.until.as_ref().map(|it| at(it, Condition::parse))).transpose()?,
            switch: rules(&opening.switch, |name| self.stage(name))?,
            then: rules(&opening.then, |name| self.stage(name))?,
        })
    }

    fn plan(&self, name: &Text, plan: &file::Plan) -> Checked<GamePlan> {
        let tech = rules(&plan.tech, line)?;
        let mut mix = Vec::new();
        for (unit, share) in &plan.mix {
            let kind = at(unit, soldier)?;
            let is_missing = |&need: &Item| {
                need != Item::Unit(rsbwapi::UnitType::Zerg_Spawning_Pool)
                    && !tech.iter().any(|it| implies(it.what.target, need))
            };
            if let Some(need) = Target::unit(kind, 1).needs().find(is_missing) {
                let cause = format!("{unit} needs {need}; add \"{need}\" to this plan's tech");
                return Err(Fault(unit.span().start, cause));
            }
            mix.push((kind, number(share, 1..=100)?));
        }
        Ok(GamePlan {
            name: name.get_ref().clone(),
            tech,
            mix,
            all_in: optional_count(plan.all_in.as_ref())?,
            switch: rules(&plan.switch, |name| self.stage(name))?,
        })
    }

    fn preference(&self, pin: Option<&Text>, ban: &[Text]) -> Checked<Preference> {
        Ok(Preference {
            pin: pin.map(|name| self.opening_index(name)).transpose()?,
            ban: (ban.iter().map(|name| self.opening_index(name))).collect::<Checked<_>>()?,
        })
    }

    fn matchup(&self, name: &Text, matchup: &file::Matchup) -> Checked<Matchup> {
        let preference = self.preference(matchup.pin.as_ref(), &matchup.ban)?;
        let mut win_rates = vec![None; self.openings.len()];
        for (opening, rate) in &matchup.win_rates {
            win_rates[self.opening_index(opening)?] = Some(number(rate, 0..=100)?);
        }
        let is_open = |index: usize| win_rates[index].is_some() && !preference.ban.contains(&index);
        if preference.pin.is_none() && !(0..win_rates.len()).any(is_open) {
            let cause = "no opening is left to play; give one a win rate, or pin one";
            return Err(Fault(name.span().start, cause.to_owned()));
        }
        let mut tactics: Vec<_> = Tactic::ALL.iter().map(|&it| (it.name(), it)).collect();
        // Stored playbooks, and the records that hold them, may use this name too.
        tactics.push(("raid", Tactic::Runby));
        Ok(Matchup {
            win_rates,
            preference,
            plan: at(&matchup.plan, |name| look_up("plan", name, &self.plans))?,
            reactions: rules(&matchup.reactions, line)?,
            tech: rules(&matchup.tech, line)?,
            counters: (matchup.counters.iter().map(counter)).collect::<Checked<_>>()?,
            missions: rules(&matchup.missions, |name| look_up("mission", name, &tactics))?,
        })
    }
}

/// Whether having `target` means having `item`.
fn implies(target: Target, item: Item) -> bool {
    target.item == item || target.needs().any(|need| implies(need.into(), item))
}

fn counter(counter: &file::Counter) -> Checked<Counter> {
    let each = *counter.each.get_ref();
    if !(0.01..=100.0).contains(&each) {
        let cause = "must be a number from 0.01 to 100".to_owned();
        return Err(Fault(counter.each.span().start, cause));
    }
    Ok(Counter {
        enemy: at(&counter.enemy, enemy_unit)?,
        unit: at(&counter.unit, soldier)?,
        percent: (each * 100.0).round() as i32,
        most: number(&counter.most, 1..=MOST)?,
    })
}

/// `lines_of` gives a stage's transitions as they were written, those of `switch` first.
fn refuse_loops(book: &Book, lines_of: impl Fn(Stage) -> Vec<Text>) -> Checked<()> {
    let onward = |stage| -> Vec<Stage> {
        let (switch, then) = match stage {
            Stage::Opening(at) => (&book.openings[at].switch, &book.openings[at].then[..]),
            Stage::Plan(at) => (&book.plans[at].switch, &[][..]),
        };
        switch.iter().chain(then).map(|rule| rule.what).collect()
    };
    let openings = (0..book.openings.len()).map(Stage::Opening);
    let mut cleared = Vec::new();
    for first in openings.chain((0..book.plans.len()).map(Stage::Plan)) {
        let mut way = vec![first];
        while let Some(&stage) = way.last() {
            let mut next = onward(stage).into_iter().enumerate();
            let Some((index, next)) = next.find(|(_, it)| !cleared.contains(it)) else {
                cleared.extend(way.pop());
                continue;
            };
            if let Some(start) = way.iter().position(|&it| it == next) {
                let circle = way[start..].iter().chain([&next]);
                let names: Vec<&str> = circle.map(|&it| book.name_of(it)).collect();
                let cause = format!("a loop: {}; remove one of these", names.join(" to "));
                return Err(Fault(lines_of(stage)[index].span().start, cause));
            }
            way.push(next);
        }
    }
    Ok(())
}
