//! Units and times as players say them.

use std::collections::BTreeMap;

use rsbwapi::UnitType;

/// A frame lasts this long at the speed that every competitive game is played at.
pub const FRAME_MS: i32 = 42;
/// A list of units names this many kinds, and counts the rest together.
const KINDS_NAMED: usize = 3;
/// A place this many pixels from a depot is at its base.
const IN_BASE: i32 = 480;
/// A place that is far from every base.
pub const NOWHERE: &str = "in the open";

/// One of BWAPI's names without its race, as in "hydralisk den".
pub fn plain(name: &impl std::fmt::Debug) -> String {
    let name = format!("{name:?}").to_lowercase().replace('_', " ");
    let races = ["zerg ", "terran ", "protoss "];
    let rest = races.iter().find_map(|race| name.strip_prefix(race));
    rest.unwrap_or(&name).to_owned()
}

/// A tank is a tank whether or not it is sieged.
pub fn unsieged(kind: UnitType) -> UnitType {
    match kind {
        UnitType::Terran_Siege_Tank_Siege_Mode => UnitType::Terran_Siege_Tank_Tank_Mode,
        other => other,
    }
}

pub fn unit(kind: UnitType) -> String {
    match unsieged(kind) {
        UnitType::Terran_Siege_Tank_Tank_Mode => "tank".to_owned(),
        UnitType::Terran_Vulture_Spider_Mine => "spider mine".to_owned(),
        other => plain(&other),
    }
}

/// "1 hatchery", "2 hatcheries", "4 scourge".
pub fn count(number: i32, kind: UnitType) -> String {
    let name = unit(kind);
    if number == 1 || name.ends_with("templar") || kind == UnitType::Zerg_Scourge {
        format!("{number} {name}")
    } else if let Some(stem) = name.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        format!("{number} {stem}ies")
    } else if name.ends_with('s') {
        format!("{number} {name}es")
    } else {
        format!("{number} {name}s")
    }
}

/// "1 worker", "2 workers".
pub(crate) fn workers(number: i32) -> String {
    format!("{number} worker{}", if number == 1 { "" } else { "s" })
}

/// "9 marines and 2 medics", the most numerous first.
pub fn force(units: impl IntoIterator<Item = UnitType>) -> String {
    let mut kinds = BTreeMap::new();
    for kind in units.into_iter().map(unsieged) {
        kinds.entry(kind as usize).or_insert((kind, 0)).1 += 1;
    }
    let mut kinds: Vec<(UnitType, i32)> = kinds.into_values().collect();
    kinds.sort_by_key(|&(_, number)| -number);
    let (named, rest) = kinds.split_at(kinds.len().min(KINDS_NAMED));
    let mut parts: Vec<String> = named.iter().map(|&(kind, n)| count(n, kind)).collect();
    let others: i32 = rest.iter().map(|(_, number)| number).sum();
    parts.extend((others > 0).then(|| format!("{others} more")));
    match &parts[..] {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// "our third", for the base that was taken after `order` others.
pub fn base(owner: &str, order: usize) -> String {
    let names = ["main", "natural", "third", "fourth", "fifth"];
    format!("{owner} {}", names.get(order).unwrap_or(&"outlying base"))
}

/// "near our third", for a place so many pixels from that base. `None` when it is too far to go by it.
pub fn place(pixels: i32, base: &str) -> Option<String> {
    let relation = if pixels <= IN_BASE { "at" } else { "near" };
    (pixels <= 2 * IN_BASE).then(|| format!("{relation} {base}"))
}

/// Game time as minutes and seconds.
pub fn clock(frame: i32) -> String {
    let seconds = i64::from(frame) * i64::from(FRAME_MS) / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn force_is_listed_as_a_player_would_say_it() {
        let tanks = [
            UnitType::Terran_Siege_Tank_Siege_Mode,
            UnitType::Terran_Medic,
            UnitType::Terran_Siege_Tank_Tank_Mode,
        ];
        assert_eq!(force(tanks), "2 tanks and 1 medic");
        assert_eq!(force([]), "nothing");
        assert_eq!(count(2, UnitType::Zerg_Sunken_Colony), "2 sunken colonies");
        assert_eq!(count(2, UnitType::Protoss_Gateway), "2 gateways");
        assert_eq!([1, 2].map(workers), ["1 worker", "2 workers"]);
    }
}
