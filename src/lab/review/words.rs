//! Numbers and names as a person reads them.

use std::fmt::Debug;

/// A frame lasts this long at the speed that every competitive game is played at.
const FRAME_MS: i64 = 42;

/// Game time as minutes and seconds.
pub fn clock(frames: i32) -> String {
    let seconds = i64::from(frames) * FRAME_MS / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Without control characters, which are colour codes in a map's name and escapes in a terminal.
pub fn printable(name: &str) -> String {
    let visible: String = name.chars().filter(|letter| !letter.is_control()).collect();
    visible.trim().to_owned()
}

/// `Zerg_Spawning_Pool` as "Spawning Pool".
pub fn type_name(kind: impl Debug) -> String {
    let name = format!("{kind:?}");
    let bare = [
        "Zerg_",
        "Terran_",
        "Protoss_",
        "Resource_",
        "Special_",
        "Spell_",
    ]
    .iter()
    .find_map(|prefix| name.strip_prefix(prefix));
    bare.unwrap_or(&name).replace('_', " ")
}
