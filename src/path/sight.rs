//! What the enemy's units in the field can see. At its bases there is no hiding, so those are left out.

use super::Query;
use crate::budget::Work;
use crate::grid::{BitGrid, Pixel};
use crate::world::{Enemy, World, rules};

/// An enemy this many pixels from a base of its own, or from either end of the route, cannot be kept away from.
const UNAVOIDABLE: i32 = 640;
/// One that has been out of sight for this many frames has moved on.
const MEMORY: i32 = 240;
/// A march is followed for as long as a pack takes to meet it, at this many pixels a frame, but no longer than this.
const CLOSING_SPEED: i32 = 12;
const FORESIGHT: i32 = 144;
/// Watchers in one square of this many pixels count as one.
const SQUARE: i32 = 96;

/// The middle and the radius of each circle of sight, now and when the mover gets there.
pub(super) fn watchers(query: &Query, world: &World) -> Vec<(Pixel, i32)> {
    let is_in_the_field = |enemy: &&Enemy| {
        let at = enemy.unit.position;
        let mut bases = world.bases.all().iter().filter(|it| it.is_enemys());
        (enemy.is_entrenched() || world.frame - enemy.last_seen < MEMORY)
            && bases.all(|it| it.center.distance(at) > UNAVOIDABLE)
    };
    let circles = world
        .enemies
        .located()
        .filter(is_in_the_field)
        .flat_map(|enemy| {
            let (at, radius) = (enemy.unit.position, enemy.unit.kind.sight_range());
            let frames = (at.distance(query.from) / CLOSING_SPEED).min(FORESIGHT);
            let marches = rules::is_soldier(enemy.unit.kind);
            [0, frames * i32::from(marches)].map(|it| (at.after(enemy.velocity, it), radius))
        });
    let is_avoidable = |&(at, radius): &(Pixel, i32)| {
        at.distance(query.from) > radius + SQUARE && at.distance(query.to) > UNAVOIDABLE
    };
    let mut circles: Vec<_> = circles.filter(is_avoidable).collect();
    let square = |at: Pixel| (at.x / SQUARE, at.y / SQUARE);
    circles.sort_by_key(|&(at, radius)| (square(at), -radius));
    circles.dedup_by_key(|&mut (at, _)| square(at));
    circles
}

pub(super) fn remove_watched(cells: &mut BitGrid<8>, watchers: &[(Pixel, i32)], work: &mut Work) {
    for &(at, radius) in watchers {
        let (middle, radius) = (at.walk(), radius / 8);
        for dy in -radius..=radius {
            let reach = (radius * radius - dy * dy).isqrt();
            cells.clear_row(middle.y + dy, middle.x - reach..middle.x + reach + 1);
        }
        work.spend(4 * radius as u32);
    }
}
