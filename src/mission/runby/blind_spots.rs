//! What is not known about a way in, and where its known fire begins.

use super::lanes::is_in_fire;
use crate::grid::Pixel;
use crate::path::Route;
use crate::squad::Context;
use crate::squad::route::along;
use crate::world::Base;

/// Ground this many pixels from an enemy base is where its defenders stand.
const ENEMY_GROUND: i32 = 576;
/// A look at the way is worth having only this many pixels from its end, where it warns no workers.
const LOOK_SHORT: i32 = 384;
const STRIDE: i32 = 64;

#[derive(Default)]
pub(super) struct BlindSpots {
    /// How many pixels along it lies the first place on enemy ground that has not been seen lately, if that comes before any fire.
    pub blind_spot: Option<i32>,
    /// The first such place, before the fire or not, at the enemy's main or natural, where its army waits.
    pub ambush: Option<Pixel>,
    /// How many pixels along it fire begins.
    pub fire: Option<i32>,
}

impl BlindSpots {
    pub fn of(route: &Route, context: &Context) -> Self {
        let world = context.world;
        let main = world.bases.enemy_main();
        let natural = main.and_then(|main| world.bases.natural_of(main, &world.terrain));
        let held = world.bases.all().iter().filter(|base| base.is_enemys());
        let mut way = Self::default();
        for (at, walked) in along(&route.waypoints, STRIDE).zip((0..).step_by(STRIDE as usize)) {
            way.fire = way.fire.or(is_in_fire(at, context).then_some(walked));
            let age = world.frame - world.last_seen(at.tile());
            if age <= context.config.runby.fresh_frames || walked + LOOK_SHORT >= route.length {
                continue;
            }
            let is_near = |base: &Base| base.center.distance(at) < ENEMY_GROUND;
            let is_at_home = main.into_iter().chain(natural).any(is_near);
            if way.fire.is_none() && (is_at_home || held.clone().any(is_near)) {
                way.blind_spot.get_or_insert(walked);
            }
            way.ambush = way.ambush.or(is_at_home.then_some(at));
        }
        way
    }
}
