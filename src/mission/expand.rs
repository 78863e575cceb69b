//! Goes ahead of the drone that is to found a base, when raiders would catch it alone.

use super::{Mission, soldiers};
use crate::squad::group::{Objective, Squad, Stance};
use crate::squad::{Context, Roster};
use crate::world::{Layer, Role, Unit, UnitId, rules};

/// The value of an escort.
const ESCORT: i32 = 500;
/// Distances in pixels. No soldier comes from further than this...
const FURTHEST: i32 = 2000;
/// ...and an escort that is further than this from the drone fetches it first.
const IN_COMPANY: i32 = 400;
/// A chokepoint this near the drone has been reached.
const REACHED: i32 = 96;
const FLYING_AHEAD: i32 = 128;

#[derive(Debug, Default)]
pub(super) struct Expand {
    roster: Roster,
}

impl Mission for Expand {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        let trip = (context.settler.filter(|_| world.enemies.has_raiders()))
            .and_then(|(drone, site)| Some((world.own_unit(drone)?.position, site)));
        let Some((drone, site)) = trip else {
            return self.roster.enlist(&[], Role::Escort, context);
        };
        let is_fighting = |id| {
            (context.others.iter())
                .any(|it| it.stance == Stance::Engaging && it.members.contains(&id))
        };
        let mut escort = soldiers(offered);
        escort.retain(|it| it.position.distance(drone) < FURTHEST && !is_fighting(it.id));
        escort.sort_by_cached_key(|it| (!self.roster.has(it.id), it.position.distance(drone)));
        let mut value = 0;
        escort.retain(|unit| {
            value += rules::value(unit.kind);
            value - rules::value(unit.kind) < ESCORT
        });
        let members = self.roster.enlist(&escort, Role::Escort, context);
        let gates = world.chokepoints_between(drone, site);
        let ahead = gates
            .iter()
            .map(|&(at, _)| at)
            .find(|at| at.distance(drone) > REACHED);
        let ahead = ahead.unwrap_or(site);
        for squad in &mut self.roster.squads {
            squad.objective = Objective::Attack(match squad.layer {
                Layer::Air => drone.toward(ahead, FLYING_AHEAD),
                Layer::Ground if squad.center.distance(drone) > IN_COMPANY => drone,
                Layer::Ground => ahead,
            });
        }
        members
    }

    fn step(&mut self, context: &mut Context) {
        self.roster.step(context);
    }

    fn squads(&self) -> Vec<&Squad> {
        self.roster.squads.iter().collect()
    }
}
