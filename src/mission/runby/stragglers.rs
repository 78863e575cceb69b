//! Routes for the zerglings that are off their pack's.
//!
//! The game's own pathfinder would take them back to it straight through the army that the pack has gone round.

use super::lanes::{self, is_in_fire};
use crate::grid::Pixel;
use crate::path::{Navigator, Query, Route};
use crate::squad::Context;
use crate::squad::route::{Course, along, distance_to};
use crate::world::{SquadId, Unit};

/// A zergling this many pixels from a route is on it, in an outer lane.
pub(super) const ASTRAY: i32 = 96;
const STRIDE: i32 = 32;
/// Added to a squad's id for each of its side routes.
const SIDE_ROUTES: [u32; 3] = [1 << 28, 2 << 28, 3 << 28];

#[derive(Debug)]
pub(super) struct Stragglers([Course; SIDE_ROUTES.len()]);

impl Stragglers {
    pub fn new(squad: SquadId) -> Self {
        Self(SIDE_ROUTES.map(|it| Course::new(SquadId(squad.0 + it))))
    }

    pub fn clear(&mut self, navigator: &mut Navigator) {
        self.0.iter_mut().for_each(|way| way.clear(navigator));
    }

    /// As `lanes::spread`. Each side route starts at the furthest one out, and serves all that are beside it. It ends on
    /// the pack's, or the leaders of a pack that has turned round would go on by themselves.
    pub fn spread<'a>(
        &mut self,
        pack: impl Iterator<Item = &'a Unit>,
        course: &Course,
        context: &mut Context,
    ) -> Vec<(&'a Unit, Option<Pixel>)> {
        let mut steps = lanes::spread(pack, course, context);
        let stray = |unit: &Unit| distance_to(course.waypoints(), unit.position);
        // One that is in the fire already is safest running on.
        let is_cut_off = |from, to| {
            !is_in_fire(from, context)
                && along(&[from, to], STRIDE).any(|at| is_in_fire(at, context))
        };
        let mut strays: Vec<_> = (steps.iter_mut())
            .filter(|(unit, next)| {
                stray(unit) > ASTRAY && next.is_some_and(|to| is_cut_off(unit.position, to))
            })
            .collect();
        strays.sort_by_key(|(unit, _)| stray(unit));
        for way in &mut self.0 {
            let (Some(&&mut (last, Some(to))), Some(query)) =
                (strays.last(), course.query(context.navigator))
            else {
                way.clear(context.navigator);
                continue;
            };
            let from = last.position;
            let route = way.steer(context.navigator, Query { from, to, ..query });
            let is_whole = route.is_some_and(Route::reaches_destination);
            let is_beside = |at: Pixel| is_whole && distance_to(way.waypoints(), at) <= ASTRAY;
            strays.retain_mut(|(unit, next)| {
                let at = unit.position;
                if is_beside(at) {
                    *next = lanes::next_with_berth(way, at, context);
                }
                // Those that stand together wait for one route.
                !is_beside(at) && at.distance(from) > ASTRAY
            });
        }
        steps
    }
}
