//! The one layer that gives orders. Squads and the economy only say what they want.

mod purse;
mod standing;
mod turn;

use std::collections::BTreeMap;

pub use purse::{Cost, Purse};
use standing::Standing;
use turn::Turn;

use crate::grid::Frame;
use crate::world::{Action, Command, Unit, UnitId, World};

#[derive(Debug, Default)]
pub struct Orders {
    intents: BTreeMap<UnitId, Action>,
    standing: BTreeMap<UnitId, Standing>,
    /// Since when each intent that found no room in its turn has waited.
    waiting: BTreeMap<UnitId, Frame>,
    turn: Turn,
}

/// A command that is worth sending.
struct Due<'a> {
    unit: &'a Unit,
    wanted: Action,
    action: Action,
    since: Frame,
}

impl Orders {
    /// A later intent for the same unit replaces one that is not sent yet, unless that is a purchase.
    pub fn want(&mut self, unit: UnitId, action: Action) {
        let intent = self.intents.entry(unit).or_insert(action);
        if !is_purchase(*intent) {
            *intent = action;
        }
    }

    /// Gives an order although the unit obeys it already.
    pub fn repeat(&mut self, unit: UnitId, action: Action) {
        self.standing.remove(&unit);
        self.want(unit, action);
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

    /// Turns the intents into the commands that are worth sending. What the turn has no room for
    /// stays wanted.
    pub fn flush(&mut self, world: &World, commands: &mut Vec<Command>) {
        self.standing.retain(|&id, standing| {
            world
                .own_unit(id)
                .inspect(|unit| standing.watch(unit, world.frame))
                .is_some()
        });
        let mut due = self.take_due(world);
        let room = self.turn.bytes_left(world);
        let bytes = |due: &[Due]| due.iter().map(|it| turn::bytes(it.action)).sum::<i32>();
        if bytes(&due) > room {
            due.sort_by_cached_key(|it| turn::deadline(it.unit, it.action, it.since, world));
            let mut left = room;
            let fitting = due.iter().take_while(|it| {
                left -= turn::bytes(it.action);
                left >= 0
            });
            for late in due.split_off(fitting.count()) {
                self.intents.insert(late.unit.id, late.wanted);
                self.waiting.insert(late.unit.id, late.since);
            }
        }
        self.turn.spend(world.frame, bytes(&due));
        for Due { unit, action, .. } in due {
            (self.standing.entry(unit.id)).and_modify(|it| it.give(unit, action, world.frame));
            commands.push(Command {
                unit: unit.id,
                action,
            });
        }
    }

    /// In order of id.
    fn take_due<'a>(&mut self, world: &'a World) -> Vec<Due<'a>> {
        let waiting = std::mem::take(&mut self.waiting);
        let due = |(id, wanted)| {
            let unit = world.own_unit(id)?;
            let standing = self
                .standing
                .entry(id)
                .or_insert_with(|| Standing::new(unit));
            Some(Due {
                unit,
                wanted,
                action: standing.next(unit, on_the_map(wanted, world), world)?,
                since: waiting.get(&id).copied().unwrap_or(world.frame),
            })
        };
        let intents = std::mem::take(&mut self.intents);
        intents.into_iter().filter_map(due).collect()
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
        Action::Cast(spell, at) => Action::Cast(spell, world.map().clamp(at)),
        other => other,
    }
}

#[cfg(test)]
mod tests;
