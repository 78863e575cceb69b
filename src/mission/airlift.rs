//! Overlords that pick units up, fly round the fire, and set them down.

use rsbwapi::UnitType;

use crate::grid::Pixel;
use crate::path::{Goal, Query};
use crate::squad::Context;
use crate::squad::route::Course;
use crate::world::{Action, Flags, Unit, UnitId, World};

/// How many pixels ahead on the route an overlord is sent.
const LOOKAHEAD: i32 = 128;
/// It sets its cargo down from this many pixels, and at once when it has no more hit points than this.
const OVER_THE_SPOT: i32 = 96;
const GOING_DOWN: i32 = 80;

pub(super) fn cargo(overlord: UnitId, world: &World) -> impl Iterator<Item = &Unit> {
    (world.own.iter()).filter(move |it| it.is(Flags::LOADED) && it.link == Some(overlord))
}

/// Gives each passenger the nearest overlord with room. Returns whether any is still to board.
pub(super) fn board(passengers: &[&Unit], overlords: &[&Unit], context: &mut Context) -> bool {
    let world = context.world;
    let room = |it: &&Unit| {
        it.kind.space_provided()
            - cargo(it.id, world)
                .map(|it| it.kind.space_required())
                .sum::<i32>()
    };
    let mut rooms: Vec<i32> = overlords.iter().map(room).collect();
    let mut meetings = vec![None; overlords.len()];
    for unit in passengers.iter().filter(|it| !it.is(Flags::LOADED)) {
        let fitting = (0..overlords.len()).filter(|&it| rooms[it] >= unit.kind.space_required());
        let is_its = |it: usize| unit.order_target == Some(overlords[it].id);
        if let Some(index) =
            fitting.min_by_key(|&it| (!is_its(it), overlords[it].position.distance(unit.position)))
        {
            rooms[index] -= unit.kind.space_required();
            meetings[index].get_or_insert(unit.position);
            context.order(
                unit.id,
                crate::control::rise_for(Action::Enter(overlords[index].id), unit),
            );
        }
    }
    for (overlord, meeting) in overlords.iter().zip(&meetings) {
        // From near by, the game has the two meet by themselves.
        if let Some(at) = meeting.filter(|at| at.distance(overlord.position) > LOOKAHEAD) {
            context.order(overlord.id, Action::Move(at));
        }
    }
    meetings.iter().any(Option::is_some)
}

/// Flies to `to` by the safest way, and there sets the cargo down.
pub(super) fn deliver(overlords: &[&Unit], to: Pixel, course: &mut Course, context: &mut Context) {
    let world = context.world;
    let Some(from) = crate::squad::group::center(overlords.iter().copied()) else {
        return;
    };
    let query = Query {
        goal: Goal::Reach,
        ..Query::new(UnitType::Zerg_Overlord, from, to).unseen()
    };
    course.steer(context.navigator, query);
    for overlord in overlords {
        let at = overlord.position;
        let is_laden = cargo(overlord.id, world).next().is_some();
        let action =
            if is_laden && overlord.hit_points <= GOING_DOWN && world.footing.is_open(at.tile()) {
                Action::Unload(at.tile().center())
            } else if at.distance(to) > OVER_THE_SPOT {
                Action::Move(course.bearing(at, LOOKAHEAD).map_or(to, |it| it.next))
            } else if is_laden {
                Action::Unload(to)
            } else {
                Action::Stop
            };
        context.order(overlord.id, action);
    }
}
