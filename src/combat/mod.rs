//! Fight prediction, target choice and the control of single units.

mod control;
mod simulation;
mod targets;

pub use control::fight;
pub use simulation::{Forecast, Simulation};
pub use targets::{Targets, is_worth_a_shot};
