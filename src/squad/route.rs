//! One route for a whole squad, and where on it each member should head.

use crate::grid::Pixel;
use crate::path::{Blocker, Navigator, Outcome, Query, Route, RouteId};
use crate::world::{Side, SquadId};

#[derive(Debug)]
pub struct Course {
    id: RouteId,
    waypoints: Vec<Pixel>,
    /// Where it ends at enemy buildings that shut the way.
    wall: Option<Pixel>,
}

/// Where a unit stands in relation to a course, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bearing {
    /// The point to head for.
    pub next: Pixel,
    pub remaining: i32,
}

impl Course {
    pub fn new(squad: SquadId) -> Self {
        Self {
            id: RouteId(squad.0),
            waypoints: Vec::new(),
            wall: None,
        }
    }

    pub fn waypoints(&self) -> &[Pixel] {
        &self.waypoints
    }

    pub fn wall(&self) -> Option<Pixel> {
        self.wall
    }

    /// Keeps the route alive for another frame, and returns its latest plan.
    pub fn steer<'a>(&mut self, navigator: &'a mut Navigator, query: Query) -> Option<&'a Route> {
        let route = self.propose(navigator, query)?;
        self.adopt(&route.waypoints);
        self.wall = match route.outcome {
            Outcome::Partial {
                blocker: Blocker::Obstacle(Some(obstacle)),
                ..
            } if obstacle.side == Side::Enemy && obstacle.kind.is_building() => {
                route.waypoints.last().copied()
            }
            _ => None,
        };
        Some(route)
    }

    /// The hit points that one mover would lose on the latest plan.
    pub fn damage(&self, navigator: &Navigator) -> i32 {
        navigator.route(self.id).map_or(0, |route| route.damage)
    }

    /// What the latest plan answers.
    pub(crate) fn query(&self, navigator: &Navigator) -> Option<Query> {
        navigator.route(self.id).map(|route| route.query)
    }

    /// As `steer`, but the course stays as it is.
    pub fn propose<'a>(&self, navigator: &'a mut Navigator, query: Query) -> Option<&'a Route> {
        navigator.request(self.id, query);
        navigator.route(self.id)
    }

    pub fn adopt(&mut self, waypoints: &[Pixel]) {
        waypoints.clone_into(&mut self.waypoints);
    }

    /// The part that is still ahead of a unit at `at`.
    pub fn ahead_of(&self, at: Pixel) -> Option<Vec<Pixel>> {
        let (leg, from) = self.nearest(at)?;
        Some([&[from], &self.waypoints[leg + 1..]].concat())
    }

    /// The leg that passes nearest to `at`, and the point on it.
    fn nearest(&self, at: Pixel) -> Option<(usize, Pixel)> {
        let legs = self.waypoints.windows(2).enumerate();
        let nearest = legs.map(|(leg, ends)| (leg, nearest_on_leg(ends[0], ends[1], at)));
        nearest.rev().min_by_key(|(_, point)| point.distance(at))
    }

    /// How many pixels `at` lies to the right of the course.
    pub fn side_of(&self, at: Pixel) -> i32 {
        self.nearest(at).map_or(0, |(leg, _)| {
            let (from, to) = (self.waypoints[leg], self.waypoints[leg + 1]);
            let (ahead, aside) = (to - from, at - from);
            (ahead.x * aside.y - ahead.y * aside.x) / from.distance(to).max(1)
        })
    }

    pub fn clear(&mut self, navigator: &mut Navigator) {
        navigator.forget(self.id);
        self.waypoints.clear();
        self.wall = None;
    }

    pub fn abandon(mut self, navigator: &mut Navigator) {
        self.clear(navigator);
    }

    /// The point `lookahead` pixels further along than the nearest one to `at`.
    ///
    /// The game finds its own path to that point, so the shorter the lookahead, the more closely a
    /// unit keeps to the route.
    pub fn bearing(&self, at: Pixel, lookahead: i32) -> Option<Bearing> {
        let (leg, mut from) = self.nearest(at)?;
        let (mut next, mut remaining) = (None, 0);
        for &to in &self.waypoints[leg + 1..] {
            let length = from.distance(to);
            if next.is_none() && remaining + length >= lookahead {
                next = Some(from.toward(to, lookahead - remaining));
            }
            (from, remaining) = (to, remaining + length);
        }
        Some(Bearing {
            next: next.unwrap_or(from),
            remaining,
        })
    }
}

/// The same query, for the shortest way whatever fires on it.
pub fn shortest(query: Query) -> Query {
    Query {
        tolerance: i32::MAX,
        ..query
    }
}

/// Pixels from a point to the nearest part of a route.
pub fn distance_to(waypoints: &[Pixel], at: Pixel) -> i32 {
    let legs = waypoints.windows(2);
    legs.map(|ends| nearest_on_leg(ends[0], ends[1], at).distance(at))
        .min()
        .unwrap_or(i32::MAX)
}

/// Points `step` pixels apart along a route, from its start.
pub fn along(waypoints: &[Pixel], step: i32) -> impl Iterator<Item = Pixel> {
    let mut carried = 0;
    waypoints.windows(2).flat_map(move |ends| {
        let (length, first) = (ends[0].distance(ends[1]), carried);
        carried = (first - length).rem_euclid(step);
        (first..length)
            .step_by(step as usize)
            .map(|walked| ends[0].toward(ends[1], walked))
    })
}

/// The last `length` pixels of a route.
pub fn tail(waypoints: &[Pixel], length: i32) -> Vec<Pixel> {
    let mut left = length;
    for (leg, ends) in waypoints.windows(2).enumerate().rev() {
        if ends[0].distance(ends[1]) > left {
            return [&[ends[1].toward(ends[0], left)], &waypoints[leg + 1..]].concat();
        }
        left -= ends[0].distance(ends[1]);
    }
    waypoints.to_vec()
}

fn nearest_on_leg(from: Pixel, to: Pixel, at: Pixel) -> Pixel {
    let dot =
        |a: Pixel, b: Pixel| i64::from(a.x) * i64::from(b.x) + i64::from(a.y) * i64::from(b.y);
    let leg = to - from;
    let whole = dot(leg, leg).max(1);
    let part = dot(at - from, leg).clamp(0, whole);
    let scale = |length: i32| (i64::from(length) * part / whole) as i32;
    from.offset(scale(leg.x), scale(leg.y))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tail_begins_part_way_along_a_leg() {
        let way = [Pixel::new(0, 0), Pixel::new(400, 0), Pixel::new(400, 400)];
        assert_eq!(tail(&way, 500), [Pixel::new(300, 0), way[1], way[2]]);
        assert_eq!(tail(&way, 900), way);
    }

    #[test]
    fn unit_beside_the_route_heads_round_the_next_corner() {
        let mut course = Course::new(SquadId(1));
        assert_eq!(course.bearing(Pixel::new(0, 0), 100), None);
        course.waypoints = vec![Pixel::new(0, 0), Pixel::new(400, 0), Pixel::new(400, 400)];
        let bearing = |x, y| course.bearing(Pixel::new(x, y), 100).unwrap();
        assert_eq!(
            bearing(340, 30),
            Bearing {
                next: Pixel::new(400, 40),
                remaining: 460
            }
        );
        assert_eq!(
            bearing(390, 380),
            Bearing {
                next: Pixel::new(400, 400),
                remaining: 20
            }
        );
    }
}
