//! The run itself: following the route together, and noticing a block.

use super::{Phase, Runby};
use crate::grid::Pixel;
use crate::mission::runby::hunt::Hunt;
use crate::mission::runby::lanes;
use crate::mission::runby::stragglers::ASTRAY;
use crate::squad::Context;
use crate::squad::group::units;
use crate::world::{Action, Layer, Unit, World};

/// A pack that gains fewer pixels than this in `BLOCK_FRAMES` is blocked.
const PROGRESS: i32 = 24;
const BLOCK_FRAMES: i32 = 24;
/// No zergling gets more pixels than this ahead of the pack's middle. One that waits is in the way, and at
/// 72 pixels that halves the speed of them all.
const PACK_LEAD: i32 = 192;
/// Workers come out this many pixels from their minerals to fight.
const MOBBING: i32 = 384;
/// An enemy this many pixels from the leader is holding it up.
const TOUCHING: i32 = 12;

impl Runby {
    pub(super) fn run(&mut self, center: Pixel, context: &mut Context) {
        let world = context.world;
        let block = self.find_block(world);
        // What holds it up this near is the workers themselves.
        let is_mobbed = block.is_some_and(|at| at.distance(self.tally.report.target) < MOBBING);
        if self.tally.report.arrived > 0 || is_mobbed {
            let report = &self.tally.report;
            let reason = format!(
                "{} of {} are alive, after losing {} hit points; they kept to the route {}% of the time",
                self.members.len(),
                report.launched,
                report.damage_taken,
                self.tally.percent_on_route()
            );
            context.decide(self.id, "hunt workers", reason);
            self.phase = Phase::Hunting(Hunt::new(world.frame, Some(self.toll)));
            return self.hunt(center, context);
        }
        self.tally.watch_guards(context);
        let held = block.map(|at| format!("the way is held {}", context.world.place_name(at)));
        if let Some(reason) = self.replan(center, context).or(held) {
            return self.turn_back(reason, context);
        }
        (self.tally).watch_route(units(&self.members, world), self.course.waypoints());
        self.advance(center, context);
    }

    pub(super) fn advance(&mut self, center: Pixel, context: &mut Context) {
        let world = context.world;
        let is_in_fire = |unit: &Unit| lanes::is_in_fire(unit.position, context);
        // A lone leader warns the defence, so it waits; but under fire it would stand in the way of the rest.
        self.is_rushing |=
            self.tally.report.damage_taken > 0 || units(&self.members, world).any(is_in_fire);
        let pack = units(&self.members, world);
        for (unit, next) in self.stragglers.spread(pack, &self.course, context) {
            let action = if self.is_too_far_ahead(unit, center) {
                Action::Stop
            } else {
                Action::Move(next.unwrap_or(center))
            };
            context.order(unit.id, action);
        }
    }

    /// With the walk to the route, or a straggler that is level with its end would be taken for the leader.
    fn remaining(&self, at: Pixel) -> i32 {
        (self.course.bearing(at, 0)).map_or(0, |it| {
            it.remaining + (at.distance(it.next) - ASTRAY).max(0)
        })
    }

    pub(super) fn leader<'a>(&self, world: &'a World) -> Option<&'a Unit> {
        let members = self.members.iter().filter_map(|&id| world.own_unit(id));
        members.min_by_key(|it| self.remaining(it.position))
    }

    fn find_block(&mut self, world: &World) -> Option<Pixel> {
        let leader = self.leader(world)?;
        let is_touching = || {
            world.enemies.visible().any(|enemy| {
                enemy.unit.layer() == Layer::Ground
                    && !enemy.unit.kind.is_building()
                    && leader.gap(&enemy.unit) < TOUCHING
            })
        };
        if leader.position.distance(self.progress.0) > PROGRESS {
            self.progress = (leader.position, world.frame);
        }
        // With no enemy unit in the way it is only a jostle at a gap, which sorts itself out.
        let stalled = world.frame - self.progress.1;
        (stalled > 4 * BLOCK_FRAMES || (stalled > BLOCK_FRAMES && is_touching()))
            .then_some(leader.position)
    }

    fn is_too_far_ahead(&self, unit: &Unit, center: Pixel) -> bool {
        !self.is_rushing && self.remaining(unit.position) + PACK_LEAD < self.remaining(center)
    }
}
