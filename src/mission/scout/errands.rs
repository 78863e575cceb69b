//! Where a scout goes next.

use crate::grid::{Frame, Pixel};
use crate::mission::{outskirts, overlords};
use crate::world::{Base, Holder, Unit, World};

/// A place is no more worth a look for having gone unseen longer than this many frames.
const STALEST: i32 = 4000;
/// A seeker walks this many pixels further to a base for each frame more that it has gone unseen.
const CURIOSITY: i32 = 2;
/// A drone minds a walk this many times less than a zergling does.
const RESTLESS: i32 = 3;
/// The inside of a main is looked at this many pixels to each side of its centre.
const MAIN_RADIUS: i32 = 272;
/// The start that the first overlord is flying to counts as this many pixels further.
const TAKEN: i32 = 5000;

/// Until the enemy is found, a start; and then its main, or whichever base has gone unseen longest.
pub(super) fn any_base(walker: &Unit, given_up: &[(Pixel, Frame)], world: &World) -> Option<Pixel> {
    let age = |at: Pixel| world.frame - world.last_seen(at.tile());
    let bases = world
        .bases
        .all()
        .iter()
        .filter(|base| !base.is_ours() && base.holder != Holder::Ally);
    let walk = |at: Pixel| world.ground_distance(walker.position, at);
    let Some(main) = world.bases.enemy_main() else {
        let is_unexplored = |base: &&Base| world.last_seen(base.center.tile()) == Frame::LONG_AGO;
        let taken = overlords::first_destination(world);
        let cost =
            |at: &Pixel| walk(*at).unwrap_or(i32::MAX / 2) + TAKEN * i32::from(Some(*at) == taken);
        return world
            .bases
            .enemy_starts()
            .filter(is_unexplored)
            .map(|base| base.center)
            .min_by_key(cost);
    };
    let around = [(0, 0), (-1, 0), (0, -1), (1, 0), (0, 1)].map(|(dx, dy)| {
        world
            .map()
            .clamp(main.center.offset(dx * MAIN_RADIUS, dy * MAIN_RADIUS))
    });
    let is_inside = |at: &Pixel| {
        world.map().walkable.get(at.walk()) && world.area_at(*at) == world.area_at(main.center)
    };
    let natural = world
        .bases
        .natural_of(main, &world.terrain)
        .map(|base| base.center);
    let is_in_reach = |at: &Pixel| !walker.kind.is_worker() || Some(*at) == natural;
    // A zergling tries for the main's centre, and looks round it only once it is in.
    let looks_round = walker.kind.is_worker() || is_inside(&walker.position);
    let places = (around.into_iter().filter(|at| looks_round && is_inside(at)))
        .chain(bases.map(|base| base.center).filter(is_in_reach));
    let is_open = |at: &Pixel| {
        !world.visible.get(at.tile()) && given_up.iter().all(|(failed, _)| failed != at)
    };
    let scored = places.filter(is_open).filter_map(|at| {
        let remoteness = world.ground_distance(main.center, at).unwrap_or(0) / 2;
        // Gateways and barracks may stand at the natural, so a drone does not stay long in an empty main.
        let way = (walk(at)? + remoteness) / if walker.kind.is_worker() { RESTLESS } else { 1 };
        Some((way - age(at).min(STALEST), at))
    });
    scored.min().map(|(_, at)| at)
}

/// One that the enemy may have taken since it was last seen.
pub(super) fn free_base(
    seeker: &Unit,
    is_open: impl Fn(&Pixel) -> bool,
    world: &World,
) -> Option<Pixel> {
    let free = outskirts::bases(world).filter(|it| it.holder == Holder::Nobody);
    let unseen =
        (free.map(|it| it.center)).filter(|at| is_open(at) && !world.visible.get(at.tile()));
    let scored = unseen.filter_map(|at| {
        let [way, theirs, ours] = [
            seeker.position,
            world.enemy_side(),
            world.front_base().center,
        ]
        .map(|from| world.ground_distance(from, at));
        let age = (world.frame - world.last_seen(at.tile())).min(STALEST / 2);
        // It expands near its own bases, and away from ours.
        Some((way? + (theirs? - ours?) / 2 - CURIOSITY * age, at))
    });
    scored.min().map(|(_, at)| at)
}
