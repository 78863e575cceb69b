//! What a squad asks for, and what it gets.

use rsbwapi::UnitType;

use super::Obstacle;
use crate::grid::{Frame, Pixel};
use crate::threat::Sources;
use crate::world::UnitId;

/// The asker's own name for a route. A squad shares one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RouteId(pub u32);

/// What to do when no safe route reaches the destination. When one does, all three take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Go through the fire, where that costs least.
    Reach,
    /// Go along the shortest way as far as is safe.
    SafeOnly,
    /// Go to the safe cell near the destination that has the shortest path. With none near, as
    /// `SafeOnly`.
    Approach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    pub from: Pixel,
    pub to: Pixel,
    pub mover: UnitType,
    pub sources: Sources,
    /// A cell is safe up to this much damage, in the threat map's 256ths of a hit point a frame.
    /// `i32::MAX` asks for the shortest way.
    pub tolerance: i32,
    pub goal: Goal,
    /// What the enemy's units in the field see, or are about to, counts as light fire.
    pub shuns_sight: bool,
}

impl Query {
    /// Counts every threat, tolerates none, and goes through fire if it must.
    pub fn new(mover: UnitType, from: Pixel, to: Pixel) -> Self {
        Self {
            from,
            to,
            mover,
            sources: Sources::Both,
            tolerance: 0,
            goal: Goal::Reach,
            shuns_sight: false,
        }
    }

    pub fn unseen(self) -> Self {
        Self {
            shuns_sight: true,
            ..self
        }
    }
}

/// Why a route was planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It was first asked for, or its query changed.
    NewGoal,
    Periodic,
    /// Fire came to cover a part that was safe.
    Threatened,
    /// An obstacle came to stand on it.
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It reaches the destination and touches no threatened cell.
    Safe,
    /// It reaches the destination through fire: by the way of least damage or, with
    /// `path.threat_aware` off, by the shortest.
    UnderFire,
    /// It ends at the approach point.
    Approach,
    /// It ends where the way is blocked.
    Partial { stretch: Stretch, blocker: Blocker },
    /// It has no waypoints.
    NoWay(NoWay),
}

/// Where a partial route is blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stretch {
    BeforeFirstChokepoint,
    BetweenChokepoints,
    /// Also for a route that crosses none.
    AfterLastChokepoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    /// The way is walled off. It is `None` if the wall fell while the route was being planned.
    Obstacle(Option<Obstacle>),
    /// The unit that does the most damage just ahead; `None` for a storm or an unseen lurker.
    Fire(Option<UnitId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoWay {
    OffMap,
    /// The mover fits nowhere near the start.
    StartUnwalkable,
    GoalUnwalkable,
    /// The terrain itself keeps the two apart.
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// From the start to the end, with a clear straight line from each to the next.
    pub waypoints: Vec<Pixel>,
    /// In pixels.
    pub length: i32,
    /// Hit points that one mover would lose at full speed, with every weapon in range firing at it.
    pub damage: i32,
    pub outcome: Outcome,
    /// As it was when planning began.
    pub query: Query,
    pub planned: Frame,
    /// 1 for the first plan of a request.
    pub revision: u32,
    pub reason: Reason,
}

impl Route {
    pub fn reaches_destination(&self) -> bool {
        matches!(self.outcome, Outcome::Safe | Outcome::UnderFire)
    }
}
