//! Keeps every squad's route up to date, within a budget.

use rsbwapi::UnitType;

use super::movers::Movers;
use super::planner::{Ending, Planner, Scene};
use super::request::Request;
use super::search::{Field, TOLL_SCALE, is_clear, smooth};
use super::{Blocker, Fire, Outcome, Query, Reason, Route, RouteId, sight, snap};
use crate::budget::{Progress, Work};
use crate::config::PathConfig;
use crate::grid::{BitGrid, Frame, Pixel, Walk};
use crate::threat::ThreatMap;
use crate::world::{World, rules};

/// An obstacle this many pixels from the mover's box may be what stops it.
const BLOCKER_REACH: i32 = 16;
/// A step in the enemy's sight is worth two more to avoid.
const SIGHT_TOLL: u32 = 2 * TOLL_SCALE;

/// The plan that is under way.
#[derive(Clone, Copy, Debug)]
struct Task {
    id: RouteId,
    query: Query,
    reason: Reason,
}

/// Each frame: `sync`, then any number of `request`s, and `work` from the scheduler.
#[derive(Debug)]
pub struct Navigator {
    config: PathConfig,
    now: Frame,
    movers: Movers,
    /// In order of id.
    requests: Vec<Request>,
    planner: Planner,
    task: Option<Task>,
    path: Vec<Walk>,
}

/// The fire that a query's route is to keep out of.
fn avoided<'a>(threat: &'a ThreatMap, query: &Query, config: &PathConfig) -> Option<Fire<'a>> {
    (config.threat_aware && query.tolerance < i32::MAX).then(|| Fire::new(threat, query))
}

impl Navigator {
    /// Does no heavy work, and may be called at any point of a game.
    pub fn new(world: &World, config: &PathConfig) -> Self {
        Self {
            config: config.clone(),
            now: world.frame,
            movers: Movers::new(world, config),
            requests: Vec::new(),
            planner: Planner::new(config),
            task: None,
            path: Vec::new(),
        }
    }

    /// Takes in the obstacles that have come and gone, and queues the routes that need planning.
    pub fn sync(&mut self, world: &World, threat: &ThreatMap) {
        self.now = world.frame;
        self.movers.sync(world, &self.config);
        for request in &mut self.requests {
            // One that is waiting for its first route, or for a new goal's, may be for a mover whose
            // grids are not made yet.
            if !request.is_urgent() && self.task.is_none_or(|task| task.id != request.id) {
                let open = self.movers.clearance(request.query.mover).open();
                let fire = avoided(threat, &request.query, &self.config);
                request.review(self.now, open, fire, &self.config);
            }
        }
    }

    /// Asks for a route, or updates the query of one. It is cheap enough for every frame: a new
    /// `from` alone causes no planning.
    pub fn request(&mut self, id: RouteId, query: Query) {
        match self.slot(id) {
            Ok(index) => self.requests[index].ask(query, self.now),
            Err(index) => {
                let sharing = |&phase: &i32| {
                    self.requests
                        .iter()
                        .filter(|other| other.phase == phase)
                        .count()
                };
                let phase = (0..self.config.replan_frames)
                    .min_by_key(sharing)
                    .unwrap_or(0);
                self.requests
                    .insert(index, Request::new(id, query, phase, self.now));
            }
        }
    }

    pub fn forget(&mut self, id: RouteId) {
        self.requests.retain(|request| request.id != id);
        self.task.take_if(|task| task.id == id);
    }

    /// The latest finished route. It answers its own `query`, which may be older than the request.
    pub fn route(&self, id: RouteId) -> Option<&Route> {
        self.requests[self.slot(id).ok()?].route.as_ref()
    }

    /// Every finished route, in order of id.
    pub fn routes(&self) -> impl Iterator<Item = (RouteId, &Route)> {
        let requests = self.requests.iter();
        requests.filter_map(|request| Some((request.id, request.route.as_ref()?)))
    }

    /// The latest path to be planned, in cells and before smoothing.
    pub fn latest_path(&self) -> &[Walk] {
        self.planner.path()
    }

    /// The cells in which the mover fits.
    pub fn open_cells(&self, mover: UnitType) -> &BitGrid<8> {
        self.movers.clearance(mover).open()
    }

    /// Whether the mover fits there, to within a walk cell.
    pub fn is_passable(&self, mover: UnitType, at: Pixel) -> bool {
        self.open_cells(mover).get(at.walk())
    }

    /// Whether no terrain or obstacle is in the way. Threat does not count. A unit that is pressed
    /// against something can walk away from it.
    pub fn can_walk_straight(&self, mover: UnitType, from: Pixel, to: Pixel) -> bool {
        let open = self.open_cells(mover);
        let start = snap::adjacent(open, from.walk());
        start.is_some_and(|start| is_clear(open, start, to.walk()))
    }

    /// Plans routes, earliest deadline first, until none is waiting or the work is spent.
    pub fn work(&mut self, world: &World, threat: &ThreatMap, work: &mut Work) -> Progress {
        if !self.movers.repaint(work) {
            return Progress::More;
        }
        loop {
            let is_new = self.task.is_none();
            let waiting = self
                .requests
                .iter_mut()
                .filter(|request| request.due.is_some());
            let next = waiting.min_by_key(|request| request.due.map(|due| due.deadline));
            if is_new && next.is_none() {
                self.warm_up(world, threat, work);
                return Progress::Done;
            }
            if work.is_spent() {
                return Progress::More;
            }
            if let Some(request) = next.filter(|_| is_new) {
                let (id, query) = (request.id, request.query);
                self.task = request.begin().map(|reason| Task { id, query, reason });
                let watchers = query.shuns_sight.then(|| sight::watchers(&query, world));
                let fire = avoided(threat, &query, &self.config);
                self.movers
                    .take_snapshot(query.mover, fire, &watchers.unwrap_or_default(), work);
            }
            self.advance(is_new, world, threat, work);
        }
    }

    fn slot(&self, id: RouteId) -> Result<usize, usize> {
        self.requests
            .binary_search_by_key(&id, |request| request.id)
    }

    /// Spreads the making of grids over idle frames. Frame 0 has the terrain analysis to pay for.
    fn warm_up(&mut self, world: &World, threat: &ThreatMap, work: &mut Work) {
        if self.now.0 > 0
            && work.spent() == 0
            && let Some(mover) = self.movers.unprepared()
        {
            let query = Query::new(mover, Pixel::default(), Pixel::default());
            self.movers
                .take_snapshot(mover, avoided(threat, &query, &self.config), &[], work);
            self.movers.doors(mover, &world.terrain, work);
            self.planner.warm_up(self.movers.snapshot(mover).0);
        }
    }

    /// Works on the task, and publishes its route if that finishes it.
    fn advance(&mut self, is_new: bool, world: &World, threat: &ThreatMap, work: &mut Work) {
        let Some(Task { id, query, reason }) = self.task else {
            return;
        };
        let (clearance, obstacles) = (self.movers.clearance(query.mover), self.movers.obstacles());
        let (open, safe) = self.movers.snapshot(query.mover);
        let (fire, upgrades) = (Fire::new(threat, &query), &world.holdings.upgrades);
        let damage_toll = fire.toll(self.config.detour_pixels, upgrades);
        let toll = |cell| {
            let is_watched = query.shuns_sight && !safe.cells().get(cell);
            damage_toll(cell).max(SIGHT_TOLL * u32::from(is_watched))
        };
        let doors = self.movers.doors(query.mover, &world.terrain, work);
        let scene = Scene {
            terrain: clearance.terrain(),
            field: Field { open, safe, toll },
            areas: doors.map(|doors| (&world.terrain, doors)),
        };
        if is_new {
            let ends = (query.from.walk(), query.to.walk());
            self.planner.begin(&scene, ends, query.goal, work);
        }
        let Some(ending) = self.planner.run(&scene, work) else {
            return;
        };
        self.task = None;
        self.path.clear();
        self.path.extend(self.planner.path());
        smooth(&mut self.path, &scene.field, work);

        let slot = self.slot(id).expect("forgetting a request ends its task");
        let request = &mut self.requests[slot];
        let keeps_to_safe_cells = request.watch(&self.path, &scene.field);
        let is_unhurt = keeps_to_safe_cells && self.config.threat_aware && query.tolerance <= 0;
        let damage = if is_unhurt {
            0
        } else {
            fire.expected_damage(&self.path, upgrades)
        };
        let outcome = match ending {
            Ending::Destination
                if keeps_to_safe_cells && (self.config.threat_aware || damage == 0) =>
            {
                Outcome::Safe
            }
            Ending::Destination => Outcome::UnderFire,
            Ending::Approach => Outcome::Approach,
            Ending::Wall(stretch, ahead) => {
                let body = rules::bounds(query.mover, ahead.center());
                let blocker = Blocker::Obstacle(obstacles.blocking(body, BLOCKER_REACH));
                Outcome::Partial { stretch, blocker }
            }
            Ending::Fire(stretch, ahead) => {
                let blocker = Blocker::Fire(fire.worst_attacker(ahead));
                Outcome::Partial { stretch, blocker }
            }
            Ending::NoWay(no_way) => Outcome::NoWay(no_way),
        };
        let old = request
            .route
            .take()
            .map(|old| (old.waypoints, old.revision));
        let (mut waypoints, revision) = old.unwrap_or_default();
        waypoints.clear();
        waypoints.extend(
            self.path
                .iter()
                .map(|&cell| clearance.standing_point(cell, obstacles.boxes())),
        );
        let length = waypoints
            .windows(2)
            .map(|leg| leg[0].distance(leg[1]))
            .sum();
        work.spend(length as u32 / 16);
        request.route = Some(Route {
            waypoints,
            length,
            damage,
            outcome,
            query,
            planned: self.now,
            revision: revision + 1,
            reason,
        });
    }
}
