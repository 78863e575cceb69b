//! What seldom happens or changes, as one JSON object for each frame that has any.

use serde::{Deserialize, Serialize};

use super::columns::named;
use super::{RecordError, Result};
use crate::record::{Areas, Beliefs, Moment, SquadPlan};
use crate::world::{Decision, Observation, Opponent, PlayerId, RunbyReport, SquadId, Upgrades};

const MAX_PLAYERS: usize = 12;
const MAX_SQUADS: usize = 4096;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The poll at which the wall-clock backstop fired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backstop: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    upgrades: Option<Research>,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_progress: Option<Research>,
    /// Each one's id, race and upgrades.
    #[serde(skip_serializing_if = "Option::is_none")]
    opponents: Option<Vec<(PlayerId, i32, Research)>>,
    /// Those that are new or changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    squads: Vec<SquadPlan>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disbanded: Vec<SquadId>,
    /// Those that are new or changed, with their places in the list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runbys: Vec<(usize, RunbyReport)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<Areas>,
}

/// The upgrades that have a level, and the bits of the techs.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Research(Vec<(u8, u8)>, u64);

impl From<&Upgrades> for Research {
    fn from(upgrades: &Upgrades) -> Self {
        let levels = (0..).zip(upgrades.levels).filter(|&(_, level)| level > 0);
        Self(levels.collect(), upgrades.techs)
    }
}

impl From<Research> for Upgrades {
    fn from(Research(levels, techs): Research) -> Self {
        let mut upgrades = Self {
            techs,
            ..Self::NONE
        };
        for (upgrade, level) in levels {
            if let Some(slot) = upgrades.levels.get_mut(usize::from(upgrade)) {
                *slot = level;
            }
        }
        upgrades
    }
}

/// Brings `known` up to date, and returns it if it was not.
fn changed<'a, T: PartialEq + Clone>(known: &mut T, now: &'a T) -> Option<&'a T> {
    (known != now).then(|| {
        known.clone_from(now);
        now
    })
}

impl Notes {
    pub fn compare_players(&mut self, known: &mut Observation, now: &Observation) {
        let (old, new) = (&mut known.holdings, &now.holdings);
        self.upgrades = changed(&mut old.upgrades, &new.upgrades).map(Research::from);
        self.in_progress = changed(&mut old.in_progress, &new.in_progress).map(Research::from);
        self.opponents = changed(&mut known.opponents, &now.opponents).map(|opponents| {
            let stored = |it: &Opponent| (it.id, it.race as i32, Research::from(&it.upgrades));
            opponents.iter().map(stored).collect()
        });
    }

    pub fn compare_beliefs(&mut self, known: &mut Beliefs, now: &Beliefs) {
        if known.squads != now.squads {
            let is_new = |squad: &&SquadPlan| !known.squads.contains(squad);
            self.squads = now.squads.iter().filter(is_new).cloned().collect();
            let is_gone = |id: &SquadId| now.squads.iter().all(|squad| squad.id != *id);
            let ids = known.squads.iter().map(|squad| squad.id);
            self.disbanded = ids.filter(is_gone).collect();
            known.squads.clone_from(&now.squads);
        }
        if known.runbys != now.runbys {
            let numbered = now.runbys.iter().cloned().enumerate();
            let is_new = |(index, runby): &(usize, _)| known.runbys.get(*index) != Some(runby);
            self.runbys = numbered.filter(is_new).collect();
            known.runbys.clone_from(&now.runbys);
        }
        self.areas = changed(&mut known.areas, &now.areas).map(|areas| Areas::clone(areas));
    }

    pub fn apply(self, moment: &mut Moment) -> Result<()> {
        let (seen, beliefs) = (&mut moment.observation, &mut moment.beliefs);
        (moment.backstop_fired_at, moment.decisions) = (self.backstop, self.decisions);
        if let Some(upgrades) = self.upgrades {
            seen.holdings.upgrades = upgrades.into();
        }
        if let Some(in_progress) = self.in_progress {
            seen.holdings.in_progress = in_progress.into();
        }
        if let Some(opponents) = self.opponents {
            seen.opponents.clear();
            for (id, race, upgrades) in opponents.into_iter().take(MAX_PLAYERS) {
                let (race, upgrades) = (named(race)?, upgrades.into());
                seen.opponents.push(Opponent { id, race, upgrades });
            }
        }
        let squads = &mut beliefs.squads;
        squads.retain(|squad| !self.disbanded.contains(&squad.id));
        for squad in self.squads {
            match squads.binary_search_by_key(&squad.id, |known| known.id) {
                Ok(index) => squads[index] = squad,
                Err(index) if squads.len() < MAX_SQUADS => squads.insert(index, squad),
                Err(_) => return Err(RecordError::TooLarge("4,096 squads at once")),
            }
        }
        for (index, runby) in self.runbys {
            match beliefs.runbys.get_mut(index) {
                Some(known) => *known = runby,
                None => beliefs.runbys.push(runby),
            }
        }
        if let Some(areas) = self.areas {
            beliefs.areas = areas.into();
        }
        Ok(())
    }
}
