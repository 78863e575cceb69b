//! Draws threat, routes and squad states over the game.

use super::Parts;
use crate::grid::Pixel;
use crate::mission::Missions;
use crate::threat::{Field, ThreatMap};
use crate::world::{Role, Shape, Tint, World};

/// Well inside BWAPI's limit of 20,000. Squads are drawn first, so that threat is what gets cut.
const MAX_SHAPES: usize = 10_000;

pub(super) fn draw(parts: &mut Parts) {
    let shapes = squads(&parts.missions, &parts.world).chain(threats(&parts.threats));
    parts.output.shapes.extend(shapes.take(MAX_SHAPES));
}

fn squads<'a>(missions: &'a Missions, world: &'a World) -> impl Iterator<Item = Shape> {
    missions.views().flat_map(move |squad| {
        let tint = match squad.role {
            Role::Runby => Tint::Green,
            Role::Army | Role::Harass => Tint::White,
            Role::Defence | Role::Escort => Tint::Yellow,
            Role::Scout => Tint::Cyan,
        };
        let positions = squad
            .members
            .iter()
            .filter_map(|&id| world.own_unit(id))
            .map(|unit| unit.position);
        let label = Pixel::mean(positions.clone())
            .filter(|_| squad.role != Role::Scout)
            .map(|middle| {
                Shape::Text(
                    middle,
                    format!("{:?} {}: {}", squad.role, squad.id.0, squad.state),
                )
            });
        let route = squad
            .route
            .windows(2)
            .map(move |leg| Shape::Line(leg[0], leg[1], tint));
        label
            .into_iter()
            .chain(route)
            .chain(positions.map(move |at| Shape::Circle(at, 10, tint)))
    })
}

/// Each ground threat's reach: red while it is in sight, orange while it is remembered.
fn threats(threats: &ThreatMap) -> impl Iterator<Item = Shape> {
    threats
        .stamps()
        .filter(|stamp| stamp.field == Field::Ground)
        .flat_map(|stamp| {
            let (area, tint) = (
                stamp.bounds,
                if stamp.seen { Tint::Red } else { Tint::Orange },
            );
            let middle = Pixel::new(
                area.left.midpoint(area.right),
                area.top.midpoint(area.bottom),
            );
            let reach = stamp.max_range + (area.right - area.left) / 2;
            let blind =
                (stamp.min_range > 0).then_some(Shape::Circle(middle, stamp.min_range, tint));
            [Shape::Box(area, tint), Shape::Circle(middle, reach, tint)]
                .into_iter()
                .chain(blind)
        })
}
