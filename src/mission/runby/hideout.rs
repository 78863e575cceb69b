//! Where a pack waits for its chance.

use crate::grid::{Pixel, Walk};
use crate::squad::Context;
use crate::squad::route::distance_to;
use crate::world::{Holder, World};

/// A hideout is at least this many pixels from the enemy's buildings and from its army's road.
const OUT_OF_SIGHT: i32 = 416;
/// An army spreads out as it leaves its natural, so a hideout is this many pixels from that.
const THEIR_DOORSTEP: i32 = 800;
/// A walk that is within this many pixels of the one through the enemy's main is taken to pass through it.
const THROUGH_THE_MAIN: i32 = 400;

pub(super) fn is_watched(at: Pixel, world: &World) -> bool {
    world
        .enemies
        .located()
        .any(|enemy| enemy.unit.position.distance(at) < OUT_OF_SIGHT)
}

/// The open ground nearest to the target that neither the enemy's buildings nor its marching army see.
pub(super) fn hideout(from: Pixel, target: Pixel, context: &Context) -> Option<Pixel> {
    let world = context.world;
    let (theirs, ours) = (world.bases.enemy_main()?.center, world.front_base().center);
    let chokepoints = world
        .chokepoints_between(theirs, ours)
        .into_iter()
        .map(|(at, _)| at);
    let road: Vec<Pixel> = [theirs]
        .into_iter()
        .chain(chokepoints)
        .chain([ours])
        .collect();
    let tops = world
        .terrain
        .areas()
        .iter()
        .map(|area| Walk::from(area.top()).center());
    let gates = world
        .terrain
        .chokepoints()
        .iter()
        .map(|choke| Walk::from(choke.center()).center());
    let natural =
        (world.bases.enemy_main()).and_then(|it| world.bases.natural_of(it, &world.terrain));
    let empty = world
        .bases
        .all()
        .iter()
        .filter(|it| it.holder == Holder::Nobody);
    let hidden = tops
        .chain(gates)
        .chain(empty.map(|it| it.center))
        .filter(|&at| !is_watched(at, world) && distance_to(&road, at) >= OUT_OF_SIGHT)
        .filter(|&at| natural.is_none_or(|it| it.center.distance(at) >= THEIR_DOORSTEP));
    let scored = hidden.filter_map(|at| {
        let to_main = world.ground_distance(at, theirs)?;
        // Ground that is reached only through the enemy's main or natural is no place to wait.
        let is_inside = world.ground_distance(from, at)? + THROUGH_THE_MAIN
            > world.ground_distance(from, theirs)? + to_main / 2;
        (!is_inside).then_some((world.ground_distance(at, target)?, at))
    });
    scored.min().map(|(_, at)| at)
}
