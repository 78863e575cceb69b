//! Routes that keep out of enemy fire, or cross it where it hurts least.
//!
//! Squads ask the [`Navigator`]. It keeps each mover's *clearance* grid up to date with the
//! *obstacles*, and hands one request at a time to the *planner*, which chooses among the grid
//! *searches* and steers them with a *guide* over the map's areas.

mod clearance;
mod doors;
mod fire;
mod guide;
mod movers;
mod navigator;
mod obstacles;
pub mod planner;
mod request;
mod route;
pub mod search;
mod sight;
mod snap;

pub use clearance::Clearance;
pub use doors::Doors;
pub use fire::Fire;
pub use navigator::Navigator;
pub use obstacles::Obstacle;
pub use route::{Blocker, Goal, NoWay, Outcome, Query, Reason, Route, RouteId, Stretch};
