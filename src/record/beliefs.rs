//! What the bot believed, as plain data that a later build can show without running a bot.

use std::sync::Arc;

use rsbwapi::{UnitType, WeaponType};
use serde::{Deserialize, Serialize};

use super::Runs;
use crate::grid::{Frame, Pixel, PixelBox, Tile};
use crate::world::{Flags, PlayerId, RunbyReport, SquadId, SquadView, UnitId};

/// The recorder keeps one of these, has the bot bring it up to date, and stores what changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beliefs {
    /// The enemies that are out of sight, in order of id.
    pub remembered: Vec<Remembered>,
    /// In order of id, then of reach.
    pub threats: Vec<ThreatStamp>,
    /// In order of id.
    pub squads: Vec<SquadPlan>,
    pub runbys: Vec<RunbyReport>,
    /// A layer keeps its place in this list for the whole game.
    pub influence: Vec<Heat>,
    /// Shared, so that finding it unchanged costs one comparison.
    pub areas: Arc<Areas>,
}

/// An enemy as it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remembered {
    pub id: UnitId,
    pub kind: UnitType,
    pub player: PlayerId,
    pub position: Pixel,
    pub flags: Flags,
    pub hit_points: i32,
    pub shields: i32,
    /// False once its last position has been seen empty.
    pub located: bool,
    pub last_seen: Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Ground,
    Air,
    Detection,
}

/// Threatens a unit whose centre is from `min_range` to `max_range` pixels away from `bounds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreatStamp {
    /// Tells a stamp from the others of its reach, from one frame to the next. Below 2^30.
    pub id: u32,
    pub reach: Reach,
    /// `None` for a storm, or for the spines of an unseen lurker.
    pub unit: Option<UnitId>,
    pub kind: UnitType,
    pub weapon: WeaponType,
    pub bounds: PixelBox,
    pub min_range: i32,
    pub max_range: i32,
    /// Hit points a frame, in 256ths.
    pub damage: i32,
    pub remembered: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SquadPlan {
    pub id: SquadId,
    /// Text, so that a record outlives a change of roles.
    pub role: String,
    pub state: String,
    pub members: Vec<UnitId>,
    pub route: Vec<Pixel>,
}

impl From<SquadView<'_>> for SquadPlan {
    fn from(squad: SquadView<'_>) -> Self {
        Self {
            id: squad.id,
            role: format!("{:?}", squad.role).to_lowercase(),
            state: squad.state.to_owned(),
            members: squad.members.to_vec(),
            route: squad.route.to_vec(),
        }
    }
}

/// An influence layer, coarsened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heat {
    pub name: String,
    /// Row by row, one for each square of `CELL_TILES` tiles; from 0 to `MAX_LEVEL`.
    pub levels: Vec<u8>,
}

impl Heat {
    pub const CELL_TILES: i32 = 2;
    pub const MAX_LEVEL: u8 = 15;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Areas {
    /// Each walk cell's area, counted from 1; 0 is none.
    pub cells: Runs,
    pub chokes: Vec<Choke>,
    pub bases: Vec<BaseSite>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choke {
    pub center: Pixel,
    pub ends: [Pixel; 2],
    pub blocked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct BaseSite {
    /// The top-left tile of its depot.
    pub tile: Tile,
    pub start: bool,
}
