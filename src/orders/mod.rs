//! The one layer that gives orders. Squads and the economy only say what they want.

mod purse;
mod standing;

use std::collections::BTreeMap;

pub use purse::{Cost, Purse};
use standing::Standing;

use crate::world::{Action, Command, UnitId, World};

#[derive(Debug, Default)]
pub struct Orders {
    intents: BTreeMap<UnitId, Action>,
    standing: BTreeMap<UnitId, Standing>,
}

impl Orders {
    /// A later intent for the same unit in the same frame replaces the earlier one, unless that is a purchase.
    pub fn want(&mut self, unit: UnitId, action: Action) {
        let intent = self.intents.entry(unit).or_insert(action);
        if !is_purchase(*intent) {
            *intent = action;
        }
    }

    /// Purchases that were ordered, or are about to be, and that the game does not show yet.
    pub fn promised<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Command> + 'a {
        let in_flight = self.standing.iter().filter_map(|(&unit, standing)| {
            let action = standing.action;
            (is_purchase(action) && standing.is_in_flight(world.own_unit(unit)?, world))
                .then_some(Command { unit, action })
        });
        let wanted = self
            .intents
            .iter()
            .map(|(&unit, &action)| Command { unit, action });
        in_flight.chain(wanted.filter(|command| is_purchase(command.action)))
    }

    /// What is left to spend once the promises are kept.
    pub fn purse(&self, world: &World) -> Purse {
        let mut purse = Purse::new(&world.holdings);
        for command in self.promised(world) {
            purse.set_aside(Cost::of(command.action, &world.holdings.upgrades));
        }
        purse
    }

    /// Turns this frame's intents into the commands that are worth sending.
    pub fn flush(&mut self, world: &World, commands: &mut Vec<Command>) {
        self.standing.retain(|&id, standing| {
            world
                .own_unit(id)
                .inspect(|unit| standing.watch(unit, world.frame))
                .is_some()
        });
        while let Some((id, wanted)) = self.intents.pop_first() {
            let Some(unit) = world.own_unit(id) else {
                continue;
            };
            let wanted = on_the_map(wanted, world);
            let standing = self
                .standing
                .entry(id)
                .or_insert_with(|| Standing::new(unit));
            if let Some(action) = standing.next(unit, wanted, world) {
                commands.push(Command { unit: id, action });
            }
        }
    }
}

/// A drone's building is paid for on arrival, so the economy sets that money aside itself.
fn is_purchase(action: Action) -> bool {
    matches!(
        action,
        Action::Morph(_) | Action::Upgrade(_) | Action::Research(_)
    )
}

fn on_the_map(action: Action, world: &World) -> Action {
    match action {
        Action::Move(to) => Action::Move(world.map().clamp(to)),
        Action::AttackMove(to) => Action::AttackMove(world.map().clamp(to)),
        other => other,
    }
}

#[cfg(test)]
mod tests;
