//! Where to be: coarse heat layers on build tiles, and workmaps that combine them.

mod brush;
mod emitter;
mod map;
mod queries;
mod refresh;
mod terrain;
mod workmap;

pub use map::Influence;
pub use workmap::Workmap;

/// No unit's influence, and no workmap, extends further than this many tiles from its centre.
pub const MAX_RADIUS: i32 = 16;
const WINDOW: usize = 2 * MAX_RADIUS as usize + 1;

/// A layer of influence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heat {
    /// Peaks at a unit's value in minerals and gas.
    OwnPresence,
    EnemyPresence,
    /// Peaks at a unit's damage to ground targets, in 256ths of a hit point a frame.
    OwnThreat,
    EnemyThreat,
    /// The same, to air targets.
    EnemyAirThreat,
    /// Peaks at 256 a worker.
    EnemyWorkers,
    /// The frames left until the last enemy to pass a tile is forgotten.
    Trails,
    /// Peaks at the value of each unit that we lost. It never decays.
    Deaths,
}

impl Heat {
    /// This many layers, from the first, are painted afresh from the living units.
    const REFRESHED: usize = Self::Trails as usize;
}
