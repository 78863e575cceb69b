//! The part of a line that follows "if".

use rsbwapi::{Race, UnitType};

use super::item::{Item, Target, enemy_unit, leading_number};
use super::vocabulary::look_up;
use super::{RACES, Sign};
use crate::words::{self, FRAME_MS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Sign(Sign),
    /// It was seen in most of the last games against this opponent.
    Usually(Sign),
    /// It was seen in the last game, which we lost. An opponent that learns will try it again.
    Lately(Sign),
    Race(Race),
    /// The enemy is known to have at least so many.
    Enemy(UnitType, i32),
    /// We have it, or have begun it.
    Own(Target),
    /// The game has passed this frame.
    After(i32),
    /// Its flyers are more than we can shoot down, or will be.
    LosingTheAir,
    /// The only free bases are those that cannot be walked to.
    Landlocked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// It holds when, in any one list, each term has the truth that stands beside it.
    alternatives: Vec<Vec<(Term, bool)>>,
}

/// Something that applies always, or while its condition holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule<T> {
    pub what: T,
    pub when: Option<Condition>,
}

impl<T> Rule<T> {
    pub(super) fn parse(
        text: &str,
        what: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Self, String> {
        let (text, when) = match text.split_once(" if ") {
            Some((text, condition)) => (text, Some(Condition::parse(condition)?)),
            None => (text, None),
        };
        Ok(Self {
            what: what(text)?,
            when,
        })
    }

    pub fn applies(&self, is_true: impl Fn(Term) -> bool) -> bool {
        self.when
            .as_ref()
            .is_none_or(|when| when.met(is_true).is_some())
    }
}

impl Condition {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let all = |terms: &str| terms.split(" and ").map(clause).collect();
        Ok(Self {
            alternatives: text.split(" or ").map(all).collect::<Result<_, _>>()?,
        })
    }

    /// The first of its lists of terms that holds.
    fn met(&self, is_true: impl Fn(Term) -> bool) -> Option<&Vec<(Term, bool)>> {
        (self.alternatives.iter())
            .find(|terms| terms.iter().all(|&(term, truth)| is_true(term) == truth))
    }

    /// Why it holds, if it does: "the enemy has expanded and we have a lair".
    pub fn explain(&self, is_true: impl Fn(Term) -> bool) -> Option<String> {
        let said = self
            .met(is_true)?
            .iter()
            .map(|&(term, truth)| term.say(truth));
        Some(said.collect::<Vec<_>>().join(" and "))
    }
}

impl Term {
    fn say(self, truth: bool) -> String {
        let either = |yes, no| if truth { yes } else { no };
        match self {
            Self::Sign(sign) => format!("we see {}{}", either("", "no sign of "), sign.words()),
            Self::Usually(sign) => {
                let often = either("most", "few");
                format!("{often} of our last games showed {}", sign.words())
            }
            Self::Lately(sign) => {
                format!(
                    "we {} the last game to {}",
                    either("lost", "did not lose"),
                    sign.words()
                )
            }
            Self::Race(race) => format!("the enemy is {}{race:?}", either("", "not ")),
            Self::Enemy(kind, 1) if !truth => format!("the enemy has no {}", words::unit(kind)),
            Self::Enemy(kind, count) => {
                let bound = either("at least", "fewer than");
                format!("the enemy has {bound} {}", words::count(count, kind))
            }
            Self::Own(Target { item, total }) => {
                let what = match item {
                    Item::Unit(kind) | Item::Everywhere(kind) => words::count(total, kind),
                    Item::Base => format!("{total} bases"),
                    _ if total > 1 => format!("level {total} of {item}"),
                    _ => item.to_string(),
                };
                format!("we {} {what}", either("have", "do not have"))
            }
            Self::After(frame) => {
                format!(
                    "it is {} {}",
                    either("past", "before"),
                    words::clock(frame + 1)
                )
            }
            Self::LosingTheAir => format!("we are {}losing the air", either("", "not ")),
            Self::Landlocked => format!("{} free base can be walked to", either("no", "a")),
        }
    }
}

fn clause(text: &str) -> Result<(Term, bool), String> {
    match text.split_once(' ') {
        Some(("not", rest)) if !rest.starts_with("not ") => {
            clause(rest).map(|(term, truth)| (term, !truth))
        }
        Some(("before", time)) => Ok((Term::After(frame_at(time)?), false)),
        _ => Ok((term(text)?, true)),
    }
}

fn term(text: &str) -> Result<Term, String> {
    if let Some(time) = text.strip_prefix("after ") {
        return Ok(Term::After(frame_at(time)?));
    }
    let build = |name: &str| {
        let signs: Vec<_> = Sign::ALL.iter().map(|&it| (it.name(), it)).collect();
        look_up("build", &name.replace(' ', "-"), &signs)
    };
    if let Some(name) = text.strip_prefix("usually ") {
        return build(name).map(Term::Usually);
    }
    if let Some(name) = text.strip_prefix("lately ") {
        return build(name).map(Term::Lately);
    }
    if let Some(owned) = text.strip_prefix("we have ") {
        let (count, name) = leading_number(owned)?;
        let (item, total) = (Item::parse(name)?, count.unwrap_or(1));
        return Ok(Term::Own(Target { item, total }));
    }
    if let (Some(count), name) = leading_number(text)? {
        return Ok(Term::Enemy(enemy_unit(name)?, count));
    }
    let signs = Sign::ALL.iter().map(|&it| (it.name(), Term::Sign(it)));
    let races = RACES.map(|(name, race)| (name, Term::Race(race)));
    let others = [
        ("losing-the-air", Term::LosingTheAir),
        ("landlocked", Term::Landlocked),
    ];
    let known: Vec<_> = signs.chain(races).chain(others).collect();
    look_up("condition", &text.replace(' ', "-"), &known).map_err(|error| match enemy_unit(text) {
        Ok(_) => format!("an enemy unit needs a number; did you mean \"1 {text}\"?"),
        Err(_) => error,
    })
}

fn frame_at(time: &str) -> Result<i32, String> {
    let parts = time.split_once(':').and_then(|(minutes, seconds)| {
        let seconds = seconds.parse::<u8>().ok().filter(|&it| it < 60)?;
        Some(i32::from(minutes.parse::<u8>().ok()?) * 60 + i32::from(seconds))
    });
    let seconds = parts.ok_or_else(|| format!("{time:?} is no time; write it like \"5:30\""))?;
    Ok(seconds * 1000 / FRAME_MS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn condition_is_explained_by_the_part_of_it_that_holds() {
        let text = "2 corsairs or air-due and we have 2 sunkens and not expansion and after 5:30";
        let condition = Condition::parse(text).unwrap();
        let is_true = |term| !matches!(term, Term::Enemy(..) | Term::Sign(Sign::Expansion));
        assert_eq!(
            condition.explain(is_true).unwrap(),
            "we see a risk of flyers and we have 2 sunken colonies and we see no sign of an expansion and it is past 5:30"
        );
        assert_eq!(condition.explain(|_| false), None);
    }
}
