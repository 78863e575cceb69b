//! A defiler that follows a pack in, and casts dark swarm where the guns are.

use rsbwapi::{TechType, UnitType};

use crate::control::{self, Casts, Situation};
use crate::grid::Pixel;
use crate::squad::Context;
use crate::world::{Action, Unit, UnitId};

/// A defiler is half as fast as the pack, so it must be within this many pixels of it to be in time.
const AT_HAND: i32 = 800;
/// The army keeps this many.
const KEPT: usize = 1;

#[derive(Debug, Default)]
pub(super) struct Cover {
    pub defiler: Option<UnitId>,
    casts: Casts,
}

impl Cover {
    /// `pack` is the middle of a pack that is bound for a defended mineral line, if there is one.
    pub fn recruit(&mut self, pack: Option<Pixel>, offered: &[&Unit], context: &mut Context) {
        let Some(pack) = pack else {
            self.defiler = None;
            return;
        };
        let defilers = offered
            .iter()
            .filter(|it| it.kind == UnitType::Zerg_Defiler);
        if defilers.clone().any(|it| Some(it.id) == self.defiler) {
            return;
        }
        let is_ready = |it: &&&Unit| {
            it.energy >= TechType::Dark_Swarm.energy_cost() && it.position.distance(pack) < AT_HAND
        };
        let can_spare = defilers.clone().count() > KEPT;
        let nearest = (defilers.filter(is_ready)).min_by_key(|it| it.position.distance(pack));
        self.defiler = nearest.filter(|_| can_spare).map(|it| it.id);
        if self.defiler.is_some() {
            let reason = "guns cover the way in, and the army can spare a defiler";
            context.decide(None, "cover a runby", reason.to_owned());
        }
    }

    pub fn step(&mut self, pack: Pixel, context: &mut Context) {
        let (world, threats) = (context.world, context.threats);
        let Some(defiler) = self.defiler.and_then(|id| world.own_unit(id)) else {
            return;
        };
        let rear = world.waypoint(defiler.position, world.front_base().center);
        let situation = Situation {
            center: defiler.position,
            world,
            threats,
            rear,
        };
        let action = control::reflex(defiler, situation)
            .or_else(|| control::cast(defiler, true, &mut self.casts, situation))
            .unwrap_or(Action::Move(pack));
        context.order(defiler.id, action);
    }
}
