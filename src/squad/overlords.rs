//! Overlords look for the enemy, watch its door, detect for the army, and otherwise keep safe.

use rsbwapi::{Race, UnitType, UpgradeType};

use super::Field;
use super::contact::reach;
use super::group::Squad;
use crate::grid::{Frame, Pixel};
use crate::world::{Action, Flags, Layer, Unit, World};

/// An overlord is slow, so it leaves while a weapon is still this many pixels short.
const WARY: i32 = 192;

/// The nearest start that has not been seen.
pub(super) fn first_destination(world: &World) -> Option<Pixel> {
    let unexplored = world
        .bases
        .all()
        .iter()
        .filter(|base| base.is_start && world.last_seen(base.center.tile()) == Frame::LONG_AGO);
    let eldest = world
        .own
        .iter()
        .find(|unit| unit.kind == UnitType::Zerg_Overlord)?;
    unexplored
        .map(|base| base.center)
        .min_by_key(|at| at.distance(eldest.position))
}

pub(super) fn direct<'a>(
    overlords: impl Iterator<Item = &'a Unit>,
    squads: &[Squad],
    field: &mut Field,
) {
    let world = field.world;
    let mut free: Vec<&Unit> = overlords.collect();
    for (post, is_urgent) in posts(squads, world) {
        let Some(nearest) =
            (0..free.len()).min_by_key(|&index| free[index].position.distance(post))
        else {
            break;
        };
        fly(free.swap_remove(nearest), post, is_urgent, field);
    }
    let spore = world
        .own
        .iter()
        .find(|unit| unit.kind == UnitType::Zerg_Spore_Colony);
    let shelter = spore.map_or(world.bases.home().center, |spore| spore.position);
    for overlord in free {
        // Spread out, they see drops coming and do not all fall to one splash.
        let settled = overlord.position.distance(shelter) < if spore.is_some() { 128 } else { 256 };
        fly(
            overlord,
            if settled {
                field.influence.spread_out(overlord)
            } else {
                shelter
            },
            false,
            field,
        );
    }
}

/// The places that want an overlord, and whether each is worth the risk of being shot at.
fn posts(squads: &[Squad], world: &World) -> Vec<(Pixel, bool)> {
    let mut posts = Vec::new();
    let enemies = || world.enemies.all().iter().map(|enemy| &enemy.unit);
    let shoots_air = enemies().any(|unit| {
        unit.kind.air_weapon() != rsbwapi::WeaponType::None && !unit.kind.is_building()
    }) || enemies().any(|unit| {
        matches!(
            unit.kind,
            UnitType::Zerg_Spire | UnitType::Protoss_Stargate | UnitType::Protoss_Cybernetics_Core
        )
    });
    match world.bases.enemy_main() {
        _ if shoots_air => {}
        None => posts.extend(first_destination(world).map(|at| (at, false))),
        // Marines come too soon for an overlord to get away again.
        Some(_) if world.enemies.race() == Some(Race::Terran) => {}
        Some(main)
            if world.last_seen(main.center.tile()) == Frame::LONG_AGO
                || world.enemies.race() == Some(Race::Zerg) =>
        {
            posts.push((main.center.toward(world.bases.home().center, 96), false));
        }
        Some(main) => posts.extend(
            world
                .bases
                .natural_of(main, &world.terrain)
                .map(|base| (base.center, false)),
        ),
    }
    let front = world
        .bases
        .natural()
        .filter(|_| world.frame.0 < 4000)
        .unwrap_or(world.front_base());
    posts.push((front.center.toward(world.entrance(front), 96), false));

    let is_hidden = |unit: &Unit| {
        unit.flags.intersects(Flags::CLOAKED | Flags::BURROWED)
            || unit.kind == UnitType::Zerg_Lurker
    };
    if enemies().any(|unit| is_hidden(unit) && unit.kind != UnitType::Protoss_Observer)
        || world
            .holdings
            .upgrades
            .has(UpgradeType::Pneumatized_Carapace)
    {
        let escorted = squads
            .iter()
            .filter(|squad| squad.members.len() >= 5)
            .take(2);
        posts.extend(escorted.map(|squad| (squad.center, true)));
    }
    posts.extend(world.bases.ours().map(|base| (base.center, false)));
    posts
}

fn fly(overlord: &Unit, post: Pixel, is_urgent: bool, field: &mut Field) {
    let world = field.world;
    let margin = if is_urgent { 0 } else { WARY };
    let is_threatened = world.enemies.located().any(|enemy| {
        let unit = &enemy.unit;
        unit.position.distance(overlord.position) < 512
            && (unit.kind.is_building() || world.frame - enemy.last_seen < 120)
            && reach(enemy, Layer::Air, world).is_some_and(|range| {
                overlord.gap(unit) < range + if unit.kind.is_building() { 48 } else { margin }
            })
    });
    let action = if is_threatened {
        Action::Move(field.influence.flee(overlord.position, Layer::Air))
    } else if overlord.position.distance(post) < 32 {
        Action::Stop
    } else {
        Action::Move(post)
    };
    field.orders.want(overlord.id, action);
}
