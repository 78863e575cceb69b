//! What the strategy and the missions ask of the economy.

use std::borrow::Cow;

use rsbwapi::{TechType, UnitType, UpgradeType};

use super::{Census, buildings_at};
use crate::orders::Cost;
use crate::words;
use crate::world::{Action, BaseIndex, World};

/// Something to own. A wish states a total, so whatever is lost gets replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Units or buildings. A hatchery wished for this way goes inside a base that we hold.
    Have(UnitType, i32),
    /// Like `Have`, but money is saved for units even while they lack larvae or supply.
    SaveFor(UnitType, i32),
    /// Hatcheries at mineral lines.
    Bases(i32),
    /// Sunken or spore colonies at one base.
    Colonies(UnitType, BaseIndex, i32),
    Upgrade(UpgradeType, i32),
    Research(TechType),
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The most pressing first, each with its reason. Money is saved for one before any goes to the next.
    pub wishes: Vec<(Wish, Cow<'static, str>)>,
    pub gas_workers: i32,
}

impl Plan {
    pub fn wish(&mut self, wish: Wish, reason: impl Into<Cow<'static, str>>) {
        self.wishes.push((wish, reason.into()));
    }
}

impl Wish {
    /// The kind of unit or building, unless it is an upgrade.
    pub fn kind(self) -> Option<UnitType> {
        match self {
            Self::Have(kind, _) | Self::SaveFor(kind, _) | Self::Colonies(kind, ..) => Some(kind),
            Self::Bases(_) => Some(UnitType::Zerg_Hatchery),
            Self::Upgrade(..) | Self::Research(_) => None,
        }
    }

    /// Whether buying for one also serves the other.
    pub(super) fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Colonies(kind, base, _), Self::Colonies(its_kind, its_base, _)) => {
                (kind, base) == (its_kind, its_base)
            }
            (Self::Upgrade(one, _), Self::Upgrade(another, _)) => one == another,
            _ => self == other || (self.kind().is_some() && self.kind() == other.kind()),
        }
    }

    /// How many are still to be begun. An upgrade has one level missing at most.
    pub fn missing(self, census: &Census, world: &World) -> i32 {
        let (done, begun) = (&world.holdings.upgrades, &world.holdings.in_progress);
        match self {
            Self::Have(kind, count) | Self::SaveFor(kind, count) => count - census.started(kind),
            Self::Colonies(kind, base, count) => {
                count - buildings_at(kind, &world.bases.all()[base], world).count() as i32
            }
            Self::Bases(count) => count - world.bases.ours().count() as i32,
            Self::Upgrade(it, level) => i32::from(done.level(it) < level && !begun.has(it)),
            Self::Research(it) => i32::from(!done.knows(it) && !begun.knows(it)),
        }
    }

    /// Of the next one.
    pub(super) fn cost(self, world: &World) -> Cost {
        let cost = |action| Cost::of(action, &world.holdings.upgrades);
        match self {
            Self::Upgrade(upgrade, _) => cost(Action::Upgrade(upgrade)),
            Self::Research(tech) => cost(Action::Research(tech)),
            Self::Colonies(kind, ..) => Cost {
                minerals: kind.mineral_price() + UnitType::Zerg_Creep_Colony.mineral_price(),
                ..cost(Action::Morph(UnitType::Zerg_Creep_Colony))
            },
            _ => cost(Action::Morph(self.kind().unwrap_or(UnitType::None))),
        }
    }

    /// The frames until its tech can be there, if what is lacking is begun in time.
    pub(super) fn wait(self, census: &Census, world: &World) -> i32 {
        match self {
            Self::Upgrade(it, _) => {
                let level = world.holdings.upgrades.level(it) + 1;
                let needs = [it.what_upgrades(), it.whats_required(level)];
                needs
                    .map(|need| census.soonest(need))
                    .into_iter()
                    .fold(0, i32::max)
            }
            Self::Research(it) => census
                .soonest(it.what_researches())
                .max(census.soonest(it.required_unit())),
            _ => self.kind().map_or(0, |kind| census.soonest_to_make(kind)),
        }
    }

    /// "a spawning pool", "metabolic boost"
    pub(super) fn name(self) -> String {
        match self {
            Self::Bases(_) => "a new base".to_owned(),
            Self::Upgrade(upgrade, _) => words::plain(&upgrade),
            Self::Research(tech) => words::plain(&tech),
            _ => {
                let name = words::unit(self.kind().unwrap_or(UnitType::None));
                let article = if name.starts_with(['e', 'o', 'u']) {
                    "an"
                } else {
                    "a"
                };
                format!("{article} {name}")
            }
        }
    }
}
