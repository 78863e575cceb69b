//! A pack that is shut in with the defenders: it keeps away from them until the workers are open again.

use super::lanes::is_in_fire;
use crate::combat::{is_rooted, reach};
use crate::grid::{Frame, Pixel};
use crate::squad::Context;
use crate::world::{Base, Enemy, Layer, World, rules};

/// Hiding places lie on two rings round the base, this many pixels out.
const RINGS: [i32; 2] = [416, 640];
const QUADRANT: [(i32, i32); 3] = [(200, 0), (200, 100), (100, 200)];
/// Defenders this many pixels from the mineral line guard it.
const GUARDING: i32 = 320;
const SHORTEST_WAIT: i32 = 72;
const LONGEST_WAIT: i32 = 720;
/// In pixels: a hiding place is this far from any cliff, and no better for being further than this from defenders.
const ROOM: i32 = 32;
const FAR_ENOUGH: i32 = 800;
/// The hiding place is reconsidered once in this many frames.
const LOOK_PERIOD: i32 = 12;

#[derive(Debug)]
pub(super) struct Lurk {
    pub spot: Pixel,
    since: Frame,
}

fn defenders(world: &World) -> impl Iterator<Item = &Enemy> {
    world.enemies.located().filter(|enemy| {
        rules::is_soldier(enemy.unit.kind)
            && !is_rooted(&enemy.unit)
            && reach(enemy, Layer::Ground, world).is_some()
    })
}

/// The safe place in the base that the pack can reach with the longest start on the defenders.
fn hiding_place(from: Pixel, base: &Base, context: &Context) -> Option<Pixel> {
    let world = context.world;
    let turned = |(x, y): (i32, i32)| [(x, y), (-y, x), (-x, -y), (y, -x)];
    let bearings = QUADRANT.into_iter().flat_map(turned);
    let places = bearings
        .flat_map(|(x, y)| RINGS.map(|ring| base.center.toward(base.center.offset(x, y), ring)));
    let inside = places.filter(|&at| {
        world.map().walkable.get(at.walk())
            && world.altitude(at) >= ROOM
            && world.area_at(at) == world.area_at(base.center)
            && !is_in_fire(at, context)
    });
    inside.max_by_key(|&at| {
        let theirs = defenders(world)
            .map(|enemy| enemy.unit.position.distance(at))
            .min();
        theirs.unwrap_or(0).min(FAR_ENOUGH) - from.distance(at) / 2
    })
}

impl Lurk {
    pub fn begin(from: Pixel, base: &Base, context: &Context) -> Option<Self> {
        let spot = hiding_place(from, base, context)?;
        Some(Self {
            spot,
            since: context.world.frame,
        })
    }

    /// Moves on when it is found, which leads the defenders round the base.
    pub fn step(&mut self, center: Pixel, base: &Base, context: &Context) {
        let world = context.world;
        let is_found = || {
            defenders(world)
                .any(|enemy| enemy.visible && enemy.unit.position.distance(self.spot) < 256)
        };
        if world.frame.every(LOOK_PERIOD, 0) && is_found() {
            self.spot = hiding_place(center, base, context).unwrap_or(self.spot);
        }
    }

    /// Why the hunt should begin again, if it should.
    pub fn reason_to_hunt(&self, base: &Base, world: &World) -> Option<&'static str> {
        let waited = world.frame - self.since;
        let is_guarded = || {
            defenders(world).any(|enemy| enemy.unit.position.distance(base.mineral_line) < GUARDING)
        };
        if waited > LONGEST_WAIT {
            Some("the defenders may have left")
        } else {
            (waited > SHORTEST_WAIT && !is_guarded()).then_some("the defenders have been drawn off")
        }
    }
}
