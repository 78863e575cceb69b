//! What one unit does about its target.

use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::world::{Action, Enemy, Flags, Layer, Unit, World, rules};

/// Frames a unit needs to turn round and fire, after stepping back.
const TURN_FRAMES: i32 = 7;
const KITE_PIXELS: i32 = 96;
/// A target this far out of range is run at, and aimed for up to this many frames ahead of it.
const CHASE_PIXELS: i32 = 56;
const LEAD_FRAMES: i32 = 10;
/// A unit this few pixels behind a running target can bite it.
const ALONGSIDE: i32 = 22;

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
    // The game's own chase stalls at each change of target, and aims at where the target was.
    if unit.layer() == Layer::Ground
        && !foe.kind.is_building()
        && gap > attack.max_range + CHASE_PIXELS
    {
        let lead = (gap / 8).min(LEAD_FRAMES);
        return Action::Move(
            foe.position
                .offset(target.velocity.x * lead, target.velocity.y * lead),
        );
    }
    if attack.max_range <= 32 && is_overtaking(unit, target, world) {
        return Action::Move(foe.position.offset(
            target.velocity.x * LEAD_FRAMES,
            target.velocity.y * LEAD_FRAMES,
        ));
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

/// A bite stops the biter, so one from behind a running target comes too late. It is taken from alongside.
fn is_overtaking(unit: &Unit, target: &Enemy, world: &World) -> bool {
    let (velocity, behind) = (target.velocity, target.unit.position - unit.position);
    let pace = velocity.distance(Pixel::default());
    let is_faster = 5 * rules::speed(unit.kind, &world.holdings.upgrades) > 6 * 256 * pace;
    pace >= 3 && is_faster && behind.x * velocity.x + behind.y * velocity.y > ALONGSIDE * pace
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::scene::Scene;

    /// What a zergling at (x, 500) does about a probe at (500, 500) that moves `pace` pixels a frame to the right.
    fn against_probe(x: i32, pace: i32) -> Action {
        let mut scene = Scene::new();
        scene.own(UnitType::Zerg_Zergling, x, 500);
        scene.enemy(UnitType::Protoss_Probe, 500, 500);
        let world = scene.world();
        let mut probe = world.enemies.all()[0];
        probe.velocity = Pixel::new(pace, 0);
        fight(&world.own[0], &probe, &world)
    }

    #[test]
    fn zergling_overtakes_a_running_worker_before_it_bites() {
        assert_eq!(against_probe(470, 4), Action::Move(Pixel::new(540, 500)));
        assert!(matches!(against_probe(485, 4), Action::Attack(_)));
        assert!(matches!(against_probe(470, 0), Action::Attack(_)));
    }
}
