//! Everything the bot answers in one frame.

use rsbwapi::{TechType, UnitType, UpgradeType};
use serde::{Deserialize, Serialize};

use super::UnitId;
use crate::grid::{Frame, Pixel, PixelBox, Tile};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub commands: Vec<Command>,
    pub decisions: Vec<Decision>,
    /// Empty unless the overlay is on.
    pub shapes: Vec<Shape>,
}

impl Output {
    pub fn log_decisions(&self, frame: Frame) {
        for Decision {
            squad,
            choice,
            reason,
        } in &self.decisions
        {
            let squad = squad.map_or_else(String::new, |id| format!("squad {}: ", id.0));
            log::info!("frame {frame}: {squad}{choice}: {reason}");
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub unit: UnitId,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Pixel),
    AttackMove(Pixel),
    Attack(UnitId),
    Stop,
    Gather(UnitId),
    ReturnCargo,
    Build(UnitType, Tile),
    /// For larvae, hydralisks and buildings alike.
    Morph(UnitType),
    CancelMorph,
    Upgrade(UpgradeType),
    Research(TechType),
    Burrow,
    Unburrow,
    /// A spell on the ground, and on a unit.
    Cast(TechType, Pixel),
    CastOn(TechType, UnitId),
    /// Into an overlord or a nydus canal.
    Enter(UnitId),
    /// An overlord flies there and sets its cargo down.
    Unload(Pixel),
}

/// A choice worth explaining to whoever reviews the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// `None` for the economy and the strategy.
    pub squad: Option<SquadId>,
    /// A few words, such as "launch runby".
    pub choice: String,
    /// Why, in words and with the numbers that decided it.
    pub reason: String,
}

/// Never reused within a game.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SquadId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Runby,
    Army,
    Harass,
    Defence,
    Escort,
    Scout,
}

/// A squad as the record and the overlay show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SquadView<'a> {
    pub id: SquadId,
    pub role: Role,
    /// One word, such as "running".
    pub state: &'static str,
    pub members: &'a [UnitId],
    /// The planned waypoints; empty without a plan.
    pub route: &'a [Pixel],
}

/// What gave a runby its opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunbyKind {
    /// The enemy's army has moved out.
    Counterattack,
    /// Our army or our flyers are fighting it elsewhere.
    TwoPlaces,
    OuterBase,
    /// By overlord.
    Drop,
    /// From one mineral line to the next.
    Onward,
    /// The defence is simply thin enough.
    Direct,
    /// From a build that did not say, or that has other kinds.
    #[default]
    #[serde(other)]
    Unknown,
}

/// How a runby went, from the moment its squad committed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunbyReport {
    pub squad: SquadId,
    pub kind: RunbyKind,
    pub start_frame: Frame,
    pub end_frame: Frame,
    /// The mineral line it was sent to, in pixels.
    pub target: Pixel,
    pub launched: i32,
    /// Came alive within 6 tiles of the target's minerals.
    pub arrived: i32,
    pub lost: i32,
    /// A live weapon other than a worker's covered the shortest way in or the mineral line.
    pub defended: bool,
    /// Hit points lost on the way in.
    pub damage_predicted: i32,
    pub damage_taken: i32,
    pub workers_killed: i32,
    /// Minerals plus gas.
    pub value_destroyed: i32,
    pub value_lost: i32,
}

/// Something drawn over the game, in map pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Line(Pixel, Pixel, Tint),
    Box(PixelBox, Tint),
    Circle(Pixel, i32, Tint),
    Text(Pixel, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tint {
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    White,
}
