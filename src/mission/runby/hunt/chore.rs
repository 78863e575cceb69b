//! What a pack does at a base where most of it has no worker to bite.

use crate::combat::{is_rooted, reach};
use crate::mission::runby::lanes::is_in_fire;
use crate::mission::runby::rehearsal::Payoff;
use crate::squad::Context;
use crate::world::{Enemy, Layer, Unit, UnitId, rules};

/// A depot with no more health than this for each zergling falls in ten seconds.
const DOOMED: i32 = 110;
/// Soldiers give ground as they shoot, which the forecast makes too little of. So a pack that could leave fights them
/// only if it is worth this many times as much.
const EASY_ODDS: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chore {
    /// This depot, whoever comes to save it.
    Finish(UnitId),
    /// The buildings that nothing covers.
    Raze,
    Fight,
    Leave,
}

impl Chore {
    pub fn choose(
        pack: &[&Unit],
        near: &[&Enemy],
        payoff: Payoff,
        can_leave: bool,
        context: &Context,
    ) -> Option<Self> {
        let mut buildings = (near.iter().map(|it| &it.unit))
            .filter(|it| it.kind.is_building() && it.layer() == Layer::Ground);
        let is_doomed =
            |it: &&Unit| it.kind.is_resource_depot() && it.health() <= DOOMED * pack.len() as i32;
        if let Some(depot) = buildings.clone().find(is_doomed) {
            return Some(Self::Finish(depot.id));
        }
        let mut armed = (near.iter())
            .filter(|it| reach(it, Layer::Ground, context.world).is_some())
            .map(|it| &it.unit);
        let soldiers = rules::total_value(armed.clone().filter(|it| rules::is_soldier(it.kind)));
        // The forecast counts on killing defenders, which a pack that is after workers would only dodge.
        let beats_defenders = payoff.gain > payoff.kills * context.config.runby.worker_value;
        if can_leave && EASY_ODDS * soldiers > rules::total_value(pack.iter().copied()) {
            Some(Self::Leave)
        } else if beats_defenders && (soldiers > 0 || armed.any(is_rooted)) {
            Some(Self::Fight)
        } else {
            (soldiers == 0 && buildings.any(|it| !is_in_fire(it.position, context)))
                .then_some(Self::Raze)
        }
    }

    pub fn razes(self) -> bool {
        matches!(self, Self::Finish(_) | Self::Raze)
    }
}
