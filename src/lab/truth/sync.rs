//! A replay holds only orders. If its playback strays from the game, it still plays on.

use std::collections::BTreeSet;

use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::lab::review::replay::{Item, Purchase, Replay};
use crate::record::Record;
use crate::truth::{
    LostSync, Positions, ROW_PERIOD, Row, SNAPSHOT_PERIOD, Snapshot, Team, Truth, type_name,
};
use crate::world::{Observation, Side, Unit, rules};

/// The two may number a moment this many frames apart. OpenBW's playback is one frame ahead.
const SKEW: i32 = 2;
/// A unit may die while its order is on the way. So sync is lost only when this many of the last
/// `ORDERS_WEIGHED` units that one player told to make something do not exist.
const STRAY_ORDERS: usize = 4;
const ORDERS_WEIGHED: usize = 10;
/// A purchase by a recalled group has the group's number for its buyer.
const GROUPS: u16 = 10;

/// Takes the side of the record's player, and compares the two. Where there is no record, only
/// the replay's own orders can show a loss of sync.
pub fn verify(
    truth: &mut Truth,
    positions: &mut Positions,
    replay: &Replay,
    record: Option<&Record>,
) -> Result<(), LostSync> {
    if let Some(record) = record {
        let home = rules::building_center(UnitType::Zerg_Hatchery, record.setup.start);
        let distance = |team| truth.players[team].start.distance(home);
        if distance(Team::Theirs) < distance(Team::Ours) {
            truth.swap_sides(positions);
        }
        let agreed_until = compare_with_record(truth, positions, record)?;
        truth.matches_record = agreed_until.is_some_and(|it| it + ROW_PERIOD > truth.frames());
    }
    if truth.matches_record {
        return Ok(());
    }
    compare_with_orders(truth.frames(), positions, &replay.purchases)
}

/// Returns the last frame that could be compared.
fn compare_with_record(
    truth: &Truth,
    positions: &Positions,
    record: &Record,
) -> Result<Option<i32>, LostSync> {
    let (mut playback, mut agreed_until) = (record.play(), None);
    let mut snapshots = positions.0.iter().peekable();
    while let Some(snapshot) = snapshots.peek()
        && let Some(moment) = playback.advance()
    {
        let (seen, frame) = (&moment.observation, snapshot.frame);
        if seen.frame.0 < frame - SKEW {
            continue;
        }
        let row = Some(truth.at(frame)).filter(|row| row.frame == frame);
        let own = || seen.units.iter().filter(|it| it.side == Side::Own);
        let is_bank_ahead = || own().any(|it| has_just_changed(it, snapshot));
        let difference = (row
            .filter(|_| !is_bank_ahead())
            .and_then(|row| bank_difference(row, seen)))
        .or_else(|| unit_difference(snapshot, seen));
        match difference {
            None => agreed_until = snapshots.next().map(|it| it.frame),
            Some(cause) if seen.frame.0 >= frame + SKEW => return Err(LostSync { frame, cause }),
            Some(_) => {}
        }
    }
    Ok(agreed_until)
}

fn bank_difference(row: &Row, seen: &Observation) -> Option<String> {
    let played = (row.ours.minerals, row.ours.gas);
    let recorded = (seen.holdings.minerals, seen.holdings.gas);
    (played != recorded).then(|| {
        format!(
            "we have {} minerals and {} gas in it, and {} and {} in the record",
            played.0, played.1, recorded.0, recorded.1
        )
    })
}

/// An order to morph a building, or to cancel a morph, changes the type and the bank at once. That shows one frame
/// sooner in the game than in its playback.
fn has_just_changed(unit: &Unit, snapshot: &Snapshot) -> bool {
    let played = Team::BOTH.iter().flat_map(|&team| &snapshot.units[team]);
    played.filter(|it| it.position == unit.position).any(|it| {
        let is_cancelled = !it.is_finished && it.kind.what_builds().0 == unit.kind;
        let is_morphed = it.kind.is_building()
            && unit.kind.is_building()
            && unit.kind.what_builds().0 == it.kind;
        is_cancelled || is_morphed
    })
}

/// All that the bot saw of either side must be in the playback, to the pixel.
fn unit_difference(snapshot: &Snapshot, seen: &Observation) -> Option<String> {
    let played: BTreeSet<(i32, Pixel)> = (Team::BOTH.iter())
        .flat_map(|&team| &snapshot.units[team])
        .map(|unit| (unit.kind as i32, unit.position))
        .collect();
    let mut units = seen.units.iter().filter(|unit| unit.side != Side::Neutral);
    let missing = units.find(|unit| {
        !played.contains(&(unit.kind as i32, unit.position)) && !has_just_changed(unit, snapshot)
    })?;
    Some(format!(
        "it lacks the {} that the record has at {:?}",
        type_name(missing.kind),
        missing.position
    ))
}

/// An order names its unit by a number that the game hands out as units are made. A playback that
/// has strayed soon makes other units, under other numbers.
fn compare_with_orders(
    last_frame: i32,
    positions: &Positions,
    purchases: &[Purchase],
) -> Result<(), LostSync> {
    let players_after = |frame: i32| -> BTreeSet<u8> {
        let later = purchases.iter().filter(|order| order.frame.0 > frame);
        later.map(|order| order.player).collect()
    };
    let strays = players_after(-1).into_iter().filter_map(|player| {
        let mut buyers = BTreeSet::new();
        let orders: Vec<(i32, bool)> = (purchases.iter())
            .filter(|it| it.player == player && it.frame.0 + SNAPSHOT_PERIOD < last_frame)
            .filter(|it| it.buyer >= GROUPS && buyers.insert(it.buyer))
            .map(|order| (order.frame.0, has_buyer(order, positions)))
            .collect();
        (1..=orders.len()).find_map(|end| {
            let latest = &orders[end.saturating_sub(ORDERS_WEIGHED)..end];
            let mut strays = latest.iter().filter(|(_, exists)| !exists);
            strays.nth(STRAY_ORDERS - 1).map(|&(frame, _)| frame)
        })
    });
    let (frame, cause) = match strays.min() {
        Some(frame) => (frame, "its orders go to units that do not exist"),
        None if players_after(last_frame + ROW_PERIOD).len() > 1 => {
            (last_frame, "its game is over, yet both players play on")
        }
        None => return Ok(()),
    };
    let cause = cause.to_owned();
    Err(LostSync { frame, cause })
}

fn has_buyer(order: &Purchase, positions: &Positions) -> bool {
    let race = match order.item {
        Item::Building(kind, _) | Item::Train(kind) | Item::Morph(kind) => kind.get_race(),
        Item::Upgrade(upgrade) => upgrade.get_race(),
        Item::Research(tech) => tech.get_race(),
    };
    let frame = order.frame.0;
    let around = |team| positions.between(team, frame - SNAPSHOT_PERIOD, frame + SNAPSHOT_PERIOD);
    let mut units = Team::BOTH.into_iter().flat_map(around).flatten();
    units.any(|unit| unit.id.0 == order.buyer && unit.kind.get_race() == race)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::truth::{Marker, Sides};
    use crate::world::Kind::*;
    use crate::world::UnitId;

    /// The record has a unit of the first type, `pixels` from where the playback has one of the second.
    fn agrees(recorded: UnitType, kind: UnitType, is_finished: bool, pixels: i32) -> bool {
        let (id, position) = (UnitId(1), Pixel::new(640, 640));
        let mut seen = crate::record::tests::moment(0).observation;
        seen.units = vec![Unit::new(
            id,
            recorded,
            Side::Enemy,
            position.offset(pixels, 0),
        )];
        let theirs = vec![Marker {
            id,
            kind,
            position,
            is_finished,
        }];
        let units = Sides {
            ours: Vec::new(),
            theirs,
        };
        unit_difference(&Snapshot { frame: 0, units }, &seen).is_none()
    }

    #[test]
    fn morph_or_its_cancelling_may_show_sooner_in_the_record() {
        for (from, to) in [
            (Zerg_Creep_Colony, Zerg_Sunken_Colony),
            (Zerg_Creep_Colony, Zerg_Spore_Colony),
            (Zerg_Hatchery, Zerg_Lair),
            (Zerg_Lair, Zerg_Hive),
            (Zerg_Spire, Zerg_Greater_Spire),
        ] {
            assert!(agrees(to, from, true, 0), "{to:?}");
            assert!(agrees(from, to, false, 0), "{to:?} cancelled");
        }
        assert!(agrees(Zerg_Drone, Zerg_Creep_Colony, false, 0));
        assert!(agrees(Zerg_Hydralisk, Zerg_Lurker_Egg, false, 0));
    }

    #[test]
    fn change_that_no_order_makes_at_once_is_a_loss_of_sync() {
        assert!(!agrees(Zerg_Sunken_Colony, Zerg_Creep_Colony, true, 1));
        assert!(!agrees(Zerg_Sunken_Colony, Zerg_Spore_Colony, false, 0));
        assert!(!agrees(Zerg_Creep_Colony, Zerg_Sunken_Colony, true, 0));
        assert!(!agrees(Zerg_Drone, Zerg_Creep_Colony, true, 0));
        assert!(!agrees(Zerg_Hatchery, Zerg_Drone, true, 0));
    }
}
