//! What one unit does about its target.

use rsbwapi::UnitType;

use crate::world::{Action, Enemy, Flags, Layer, Unit, World, rules};

/// Frames a unit needs to turn round and fire, after stepping back.
const TURN_FRAMES: i32 = 7;
const KITE_PIXELS: i32 = 96;

pub fn fight(unit: &Unit, target: &Enemy, world: &World) -> Action {
    let foe = &target.unit;
    let Some(attack) = rules::attack(unit.kind, foe.layer(), &world.holdings.upgrades) else {
        return Action::Move(foe.position);
    };
    let gap = unit.gap(foe);
    if unit.kind == UnitType::Zerg_Lurker {
        return match (unit.is(Flags::BURROWED), gap) {
            // Burrowed, it picks its own targets.
            (true, gap) if gap <= attack.max_range + 48 => Action::Burrow,
            (true, _) => Action::Unburrow,
            (false, gap) if gap <= attack.max_range - 48 => Action::Burrow,
            (false, _) => Action::Move(foe.position),
        };
    }
    let reloading = unit.cooldown > world.setup.latency + TURN_FRAMES;
    let reply = rules::attack(foe.kind, unit.layer(), world.upgrades_of(foe));
    // Stepping back pays only against a shorter weapon that is about to reach us.
    let outranges = reply
        .is_some_and(|reply| reply.max_range + 32 < attack.max_range && gap < reply.max_range + 48);
    let is_scourge = foe.kind == UnitType::Zerg_Scourge;
    if reloading && (outranges || is_scourge) && !foe.kind.is_building() {
        return Action::Move(unit.position.toward(foe.position, -KITE_PIXELS));
    }
    // Closing in while reloading makes room for those behind, and keeps a fleeing target in range.
    let blocks_others = unit.layer() == Layer::Ground && attack.max_range > 32 && gap > 64;
    if reloading && blocks_others && reply.is_some_and(|reply| reply.max_range >= attack.max_range)
    {
        return Action::Move(foe.position);
    }
    Action::Attack(foe.id)
}
