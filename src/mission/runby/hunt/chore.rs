//! What a pack does at a base where most of it has no worker to bite.

use crate::combat::{is_rooted, reach};
use crate::mission::runby::lanes::is_in_fire;
use crate::mission::runby::rehearsal::Payoff;
use crate::squad::Context;
use crate::world::{Enemy, Layer, Unit, UnitId, rules};

/// A depot with no more health than this for each zergling falls in ten seconds.
const DOOMED: i32 = 110;
/// With more than this, a gun that covers it would do more harm than the delay of killing that first.
const LAST_BITES: i32 = 27;
/// Soldiers give ground as they shoot, which the forecast makes too little of. So a pack that could leave fights them
/// only if it is worth this many times as much.
const EASY_ODDS: i32 = 2;
/// Once the depot is down, soldiers within this many pixels' walk are not waited for.
const RELIEF: i32 = 1400;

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
        let armed = (near.iter())
            .filter_map(|it| Some((&it.unit, reach(it, Layer::Ground, context.world)?)));
        let mut guns = armed.clone().filter(|it| is_rooted(it.0));
        let soldiers = armed.map(|it| it.0).filter(|it| rules::is_soldier(it.kind));
        let soldiers = rules::total_value(soldiers);
        // The forecast counts on killing defenders, which a pack that is after workers would only dodge.
        let beats_defenders = payoff.gain > payoff.kills * context.config.runby.worker_value;
        let depot = buildings.clone().find(|it| is_depot(it));
        let health_each = |it: &Unit| it.health() / pack.len() as i32;
        if let Some(depot) = depot.filter(|it| health_each(it) <= DOOMED) {
            let is_covered = guns.any(|(gun, range)| gun.gap(depot) < range);
            let guns_first = is_covered && beats_defenders && health_each(depot) > LAST_BITES;
            return Some(if guns_first && soldiers == 0 {
                Self::Fight
            } else {
                Self::Finish(depot.id)
            });
        }
        let coming = depot.map_or_else(|| relief(pack[0], context), |_| 0);
        if can_leave && EASY_ODDS * soldiers.max(coming) > rules::total_value(pack.iter().copied())
        {
            Some(Self::Leave)
        } else if beats_defenders && (soldiers > 0 || guns.next().is_some()) {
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

pub(super) fn is_depot(unit: &Unit) -> bool {
    unit.kind.is_resource_depot() && unit.layer() == Layer::Ground
}

/// The value of the enemy's walkers that could shut the pack in before it is out.
fn relief(zergling: &Unit, context: &Context) -> i32 {
    let walkers = (context.intel.groups.iter()).filter(|it| it.layer == Layer::Ground);
    let walk = |from| context.world.ground_distance(from, zergling.position);
    let near = walkers.filter(|it| walk(it.center).is_some_and(|it| it < RELIEF));
    near.map(|it| it.value).sum()
}
