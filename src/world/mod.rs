//! What the bot is told, what it remembers, what it answers, and the rules of the game.

mod bunkers;
mod enemies;
mod hazards;
mod bases;
mod geography;
mod neutrals;
mod observation;
mod output;
pub mod rules;
#[cfg(test)]
pub(crate) mod scene;
mod setup;
mod state;
mod terrain_input;
mod unit;
mod upgrades;

pub use bases::{Base, BaseIndex, Bases, Holder};
pub use enemies::{Enemies, Enemy};
pub use hazards::Hazard;
pub use neutrals::Neutrals;
pub use observation::{Bullet, Holdings, Observation, Opponent};
pub use output::{
    Action, Command, Decision, Output, Role, RunbyReport, Shape, SquadId, SquadView, Tint,
};
pub use rules::Layer;
pub use setup::{MapData, PastGame, PlayerInfo, Setup};
pub use state::World;
pub use unit::{Flags, PlayerId, Side, Unit, UnitId};
pub use upgrades::Upgrades;
