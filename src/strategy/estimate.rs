//! A running guess at the enemy's whole army, the part that we have not seen included.

use rsbwapi::{Race, UnitType};

use crate::grid::Frame;
use crate::world::{Base, Holder, Unit, World, rules};

/// Before this frame, only the barracks and gateways that we have seen make soldiers.
const FIRST_SOLDIERS: i32 = 4200;
/// The value of the soldiers that one working base pays for in 1,000 frames, early on and later.
const EARLY_OUTPUT: i32 = 250;
const LATE_OUTPUT: i32 = 340;
const LATE: i32 = 9400;
/// An early second base puts the first soldiers off by this many frames.
const EXPANSION_DELAY: i32 = 3000;
/// A new base takes this many frames to pay for itself.
const PAYBACK_FRAMES: i32 = 1200;
/// A worker that is killed takes this much from the army.
const WORKER_LOSS: i32 = 90;
/// While we watch the enemy's door, the guess closes on what is seen over about this many frames.
const WATCH_FRAMES: i32 = 1200;
/// The guess runs this many frames ahead, which is how long an answer takes to make.
const LEAD_FRAMES: i32 = 600;

#[derive(Clone, Debug, Default)]
pub(super) struct Estimate {
    /// In thousandths of a mineral.
    army: i32,
    /// What has been taken off it for the enemy's losses and static defence.
    losses: i32,
    updated: Frame,
}

impl Estimate {
    /// `seen` is the value of the soldiers that are known to be alive; the answer is never less.
    pub fn update(&mut self, seen: i32, world: &World) -> i32 {
        let frames = (world.frame - std::mem::replace(&mut self.updated, world.frame)).clamp(0, 24);
        let is_defence = |unit: &&Unit| unit.kind.is_building() && unit.kind.can_attack();
        let defences = rules::total_value(
            world
                .enemies
                .located()
                .map(|enemy| &enemy.unit)
                .filter(is_defence),
        );
        let losses = (world.enemy_losses + WORKER_LOSS * world.enemy_workers_killed + defences)
            .max(self.losses);
        let output = output(world);
        self.army +=
            output * frames - 1000 * (losses - std::mem::replace(&mut self.losses, losses));
        if is_door_watched(world) {
            self.army -= (self.army - 1000 * seen) / WATCH_FRAMES * frames;
        }
        self.army = self.army.clamp(1000 * seen, 1000 * (seen + 8 * output));
        (self.army + output * LEAD_FRAMES) / 1000
    }
}

/// The value of the soldiers that it makes in 1,000 frames.
fn output(world: &World) -> i32 {
    // Larvae become drones as readily as soldiers, so a hatchery shows nothing.
    if world.enemies.race() == Some(Race::Zerg) {
        return 0;
    }
    let ready = world
        .enemies
        .located()
        .filter(|enemy| enemy.ready_at <= world.frame);
    let from_buildings = ready.map(|enemy| match enemy.unit.kind {
        UnitType::Protoss_Gateway => 130,
        UnitType::Terran_Barracks | UnitType::Terran_Factory => 90,
        _ => 0,
    });
    let expansions = world.bases.all().iter().filter(|base| {
        base.is_enemys()
            && world
                .bases
                .enemy_main()
                .is_some_and(|main| main.index != base.index)
    });
    let pays = |base: &&Base| match base.holder {
        Holder::Enemy(depot) => (world.enemies.get(depot))
            .is_some_and(|depot| world.frame - depot.ready_at > PAYBACK_FRAMES),
        _ => false,
    };
    let paying = expansions.clone().filter(pays).count() as i32;
    // Early cannons mean that a second base is coming.
    let has_cannon = world
        .enemies
        .located()
        .any(|enemy| enemy.unit.kind == UnitType::Protoss_Photon_Cannon);
    let is_greedy = has_cannon || expansions.count() > 0;
    let from_bases = match world.frame.0 {
        frame if frame < FIRST_SOLDIERS + EXPANSION_DELAY * i32::from(is_greedy) => 0,
        frame if frame < LATE => EARLY_OUTPUT,
        _ => LATE_OUTPUT * (1 + paying),
    };
    from_buildings
        .sum::<i32>()
        .min(if is_greedy { from_bases } else { LATE_OUTPUT })
        .max(from_bases)
}

fn is_door_watched(world: &World) -> bool {
    let natural =
        (world.bases.enemy_main()).and_then(|main| world.bases.natural_of(main, &world.terrain));
    natural.is_some_and(|base| world.frame - world.last_seen(base.center.tile()) < 240)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::scene::Scene;

    #[test]
    fn two_gateways_are_taken_to_make_zealots_until_the_zealots_are_seen_to_die() {
        let mut scene = Scene::new();
        scene.enemy(UnitType::Protoss_Gateway, 900, 900);
        scene.enemy(UnitType::Protoss_Gateway, 1100, 900);
        let (mut world, mut estimate) = (scene.world(), Estimate::default());
        let mut guess = 0;
        for frame in (0..=2000).step_by(4) {
            world.frame = Frame(frame);
            guess = estimate.update(0, &world);
        }
        assert_eq!(guess, 260 * (2000 + LEAD_FRAMES) / 1000);
        world.enemy_losses = 300;
        assert_eq!(estimate.update(0, &world), guess - 300);
        assert!(estimate.update(900, &world) >= 900);
    }
}
