//! How each kind of unit fights. Every mission uses the same control, and adding a unit is one file here.

mod casts;
mod chase;
mod defiler;
mod fan;
mod guardian;
mod hydralisk;
mod lurker;
mod mutalisk;
pub mod overlord;
mod queen;
mod reflex;
mod scourge;
#[cfg(test)]
mod tests;
mod zergling;

use rsbwapi::UnitType;

pub use casts::Casts;
pub use mutalisk::way_out;
pub use reflex::reflex;

use crate::grid::Pixel;
use crate::threat::{Sources, ThreatMap};
use crate::world::{Action, Enemy, Flags, Layer, Unit, World, rules};

/// What a unit knows of the fight that its squad is in.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub world: &'a World,
    pub threats: &'a ThreatMap,
    /// Where the whole squad heads to get away from the enemy.
    pub rear: Pixel,
    /// The middle of the squad.
    pub center: Pixel,
}

impl Situation<'_> {
    /// In 256ths of a hit point a frame.
    fn fire_on(&self, layer: Layer, at: Pixel) -> i32 {
        let at = self.world.map().clamp(at);
        self.threats.damage(layer, Sources::Both, at.walk())
    }
}

/// What one unit does about its target.
pub fn fight(unit: &Unit, target: &Enemy, situation: Situation) -> Action {
    let (foe, world) = (&target.unit, situation.world);
    let Some(attack) = rules::attack(unit.kind, foe.layer(), &world.holdings.upgrades) else {
        return Action::Move(foe.position);
    };
    match unit.kind {
        UnitType::Zerg_Lurker => lurker::fight(unit, target, &attack, situation),
        UnitType::Zerg_Mutalisk => mutalisk::fight(unit, target, &attack, situation),
        UnitType::Zerg_Scourge => scourge::fight(unit, target, situation),
        UnitType::Zerg_Hydralisk => hydralisk::fight(unit, target, &attack, situation),
        UnitType::Zerg_Guardian | UnitType::Zerg_Devourer => guardian::fight(unit, foe, situation),
        _ => zergling::fight(unit, target, &attack, situation),
    }
}

/// What a caster does, if it is to do anything but keep with its squad. `is_committed` says that the squad fights.
pub fn cast(
    unit: &Unit,
    is_committed: bool,
    casts: &mut Casts,
    situation: Situation,
) -> Option<Action> {
    match unit.kind {
        UnitType::Zerg_Defiler => defiler::act(unit, is_committed, casts, situation),
        UnitType::Zerg_Queen => queen::act(unit, casts, situation),
        _ => None,
    }
}

/// What a unit does where it is to wait.
pub fn hold(unit: &Unit) -> Action {
    if unit.kind == UnitType::Zerg_Lurker {
        Action::Burrow
    } else {
        Action::Stop
    }
}

/// A burrowed unit has to come up before it can do anything else.
pub fn rise_for(action: Action, unit: &Unit) -> Action {
    if unit.is(Flags::BURROWED) && !matches!(action, Action::Burrow | Action::Stop) {
        Action::Unburrow
    } else {
        action
    }
}
