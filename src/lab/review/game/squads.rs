//! Each squad's plans, and the way it really went.

use std::collections::BTreeMap;

use serde::Serialize;

use super::timeline::Tracks;
use crate::grid::Pixel;
use crate::record::{Moment, SquadPlan};
use crate::world::{Observation, SquadId};

#[derive(Default, Serialize)]
pub struct Squads {
    /// Where each squad's middle is, while it has members in sight.
    trails: Tracks<2>,
    /// With the frame from which each held.
    plans: BTreeMap<SquadId, Vec<(i32, SquadPlan)>>,
    #[serde(skip)]
    numbers: usize,
}

impl Squads {
    pub fn add(&mut self, moment: &Moment) {
        let (squads, seen) = (&moment.beliefs.squads, &moment.observation);
        let trails = squads
            .iter()
            .filter_map(|it| Some((it.id.0, middle(it, seen)?.into())));
        self.trails.sample(seen.frame.0, trails);
        for squad in squads {
            let plans = self.plans.entry(squad.id).or_default();
            if plans.last().is_none_or(|(_, plan)| plan != squad) {
                self.numbers += 32 + squad.members.len() + squad.route.len() * 2;
                plans.push((seen.frame.0, squad.clone()));
            }
        }
    }

    pub fn numbers(&self) -> usize {
        self.numbers + self.trails.numbers()
    }
}

/// The median, so that one straggler does not drag the trail across a cliff.
fn middle(squad: &SquadPlan, seen: &Observation) -> Option<Pixel> {
    let places = squad.members.iter().filter_map(|id| {
        let index = seen.units.binary_search_by_key(id, |unit| unit.id).ok()?;
        Some((seen.units[index].position.x, seen.units[index].position.y))
    });
    let (mut xs, mut ys): (Vec<i32>, Vec<i32>) = places.unzip();
    xs.sort_unstable();
    ys.sort_unstable();
    Some(Pixel::new(*xs.get(xs.len() / 2)?, ys[ys.len() / 2]))
}
