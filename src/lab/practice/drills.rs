//! What a DRILL argument can be: a built-in name or a file.

use std::path::Path;

use skitter_arena::Drill;

use crate::invocation::BadInput;
use crate::lab::maps::built_in;

pub const FULL_GAME: &str = "full-game";

macro_rules! drills {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../maps/drills/", $name, ".toml")))),*]
    };
}

/// The name and the text of each drill in `maps/drills/`.
pub const BUILT_IN: &[(&str, &str)] = drills![
    "full-game",
    "cannon-expand",
    "bunker-natural",
    "bunker-in-main",
    "sunken-line",
    "tanks-on-high-ground",
    "sealed-wall",
    "zergling-gap",
    "ramp-block",
    "army-returns",
];

pub fn load(drill: impl AsRef<Path>) -> Result<Drill, BadInput> {
    Ok(match built_in("drill", BUILT_IN, drill.as_ref())? {
        Some((name, text)) => Drill::parse(&format!("{name}.toml"), text)?,
        None => Drill::load(drill.as_ref())?,
    })
}

pub(super) fn help() -> String {
    let names: Vec<&str> = BUILT_IN.iter().map(|(name, _)| *name).collect();
    format!("A drill file, or one of: {}", names.join(", "))
}
