//! Keeps every squad's route up to date, within a budget.

use std::cell::OnceCell;

use rsbwapi::UnitType;

use super::fire::{Fire, layer_of};
use super::obstacles::Obstacles;
use super::planner::{Ending, Planner, Scene};
use super::request::Request;
use super::search::{Field, Space, cells_along, is_clear, smooth};
use super::{Blocker, Clearance, Outcome, Query, Reason, Route, RouteId, snap};
use crate::budget::{Progress, Work};
use crate::config::PathConfig;
use crate::grid::{BitGrid, Frame, Pixel, Walk};
use crate::threat::ThreatMap;
use crate::world::{Layer, World, rules};

/// The movers whose grids are made ahead of need, one in each idle frame.
const USUAL_MOVERS: [UnitType; 2] = [UnitType::Zerg_Zergling, ANY_FLYER];
const ANY_FLYER: UnitType = UnitType::Zerg_Mutalisk;
/// An obstacle this many pixels from the mover's box may be what stops it.
const BLOCKER_REACH: i32 = 16;

/// One size of mover's grids.
#[derive(Debug, Default)]
struct Mover {
    /// Made when first needed, and then kept up to date.
    clearance: OnceCell<Box<Clearance>>,
    /// The open and the safe cells, as of its latest plan.
    spaces: Option<Box<[Space; 2]>>,
}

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
    areas: bwem_rs::Map,
    walkable: BitGrid<8>,
    obstacles: Obstacles,
    /// By unit type.
    movers: Vec<Mover>,
    /// In order of id.
    requests: Vec<Request>,
    planner: Planner,
    task: Option<Task>,
    safe_cells: BitGrid<8>,
    path: Vec<Walk>,
}

fn mover_index(mover: UnitType) -> usize {
    (if mover.is_flyer() { ANY_FLYER } else { mover }) as usize
}

impl Navigator {
    /// Does no heavy work, and may be called at any point of a game.
    pub fn new(world: &World, config: &PathConfig) -> Self {
        let mut obstacles = Obstacles::default();
        obstacles.sync(world, config);
        Self {
            config: config.clone(),
            now: world.frame,
            areas: bwem_rs::Map::new(&world.map().into()).expect("the map is well formed"),
            walkable: world.map().walkable.clone(),
            obstacles,
            movers: (0..=UnitType::MAX as usize)
                .map(|_| Mover::default())
                .collect(),
            requests: Vec::new(),
            planner: Planner::new(config),
            task: None,
            safe_cells: BitGrid::default(),
            path: Vec::new(),
        }
    }

    /// Takes in the obstacles that have come and gone, and queues the routes that need planning.
    pub fn sync(&mut self, world: &World, threat: &ThreatMap) {
        self.now = world.frame;
        self.obstacles.sync(world, &self.config);
        if !self.obstacles.changes().is_empty() {
            for (index, mover) in self.movers.iter_mut().enumerate() {
                if let Some(clearance) = mover
                    .clearance
                    .get_mut()
                    .filter(|_| index != ANY_FLYER as usize)
                {
                    for &changed in self.obstacles.changes() {
                        clearance.repaint(changed, self.obstacles.boxes());
                    }
                }
            }
        }
        for request in &mut self.requests {
            let is_being_planned = self.task.is_some_and(|task| task.id == request.id);
            let clearance = self.movers[mover_index(request.query.mover)]
                .clearance
                .get();
            if let Some(clearance) = clearance.filter(|_| !is_being_planned) {
                let fire = self
                    .config
                    .threat_aware
                    .then(|| Fire::new(threat, &request.query));
                request.review(self.now, clearance.open(), fire, &self.config);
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
        self.clearance(mover).open()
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
        loop {
            let is_new = self.task.is_none();
            let waiting = self
                .requests
                .iter_mut()
                .filter(|request| request.due.is_some());
            let next = waiting.min_by_key(|request| request.due.map(|due| due.deadline));
            if is_new && next.is_none() {
                self.warm_up(work);
                return Progress::Done;
            }
            if work.is_spent() {
                return Progress::More;
            }
            if let Some(request) = next.filter(|_| is_new) {
                let (id, query) = (request.id, request.query);
                self.task = request.begin().map(|reason| Task { id, query, reason });
                self.copy_cells(&query, threat, work);
            }
            self.advance(is_new, world, threat, work);
        }
    }

    fn slot(&self, id: RouteId) -> Result<usize, usize> {
        self.requests
            .binary_search_by_key(&id, |request| request.id)
    }

    fn clearance(&self, mover: UnitType) -> &Clearance {
        self.movers[mover_index(mover)].clearance.get_or_init(|| {
            Box::new(match layer_of(mover) {
                Layer::Ground => {
                    Clearance::on_ground(mover, &self.walkable, self.obstacles.boxes())
                }
                Layer::Air => Clearance::in_air(self.walkable.width(), self.walkable.height()),
            })
        })
    }

    fn warm_up(&mut self, work: &mut Work) {
        let is_cold = |mover: &&UnitType| self.movers[mover_index(**mover)].spaces.is_none();
        // Frame 0 has the terrain analysis to pay for.
        if let Some(&mover) = USUAL_MOVERS
            .iter()
            .find(is_cold)
            .filter(|_| self.now.0 > 0 && work.spent() == 0)
        {
            let open = Space::new(self.clearance(mover).open());
            work.spend(open.cells().words().len() as u32 * 25);
            self.planner.warm_up(&open);
            self.movers[mover_index(mover)].spaces = Some(Box::new([open.clone(), open]));
        }
    }

    /// Brings the mover's spaces up to date for a query.
    fn copy_cells(&mut self, query: &Query, threat: &ThreatMap, work: &mut Work) {
        let mut spaces = self.movers[mover_index(query.mover)]
            .spaces
            .take()
            .unwrap_or_default();
        let mut cells = std::mem::take(&mut self.safe_cells);
        cells.copy_from(self.clearance(query.mover).open());
        let [open, safe] = &mut *spaces;
        open.update(&cells, work);
        if self.config.threat_aware {
            Fire::new(threat, query).remove_threatened(&mut cells, work);
        }
        safe.update(&cells, work);
        self.safe_cells = cells;
        self.movers[mover_index(query.mover)].spaces = Some(spaces);
    }

    /// Works on the task, and publishes its route if that finishes it.
    fn advance(&mut self, is_new: bool, world: &World, threat: &ThreatMap, work: &mut Work) {
        let Some(Task { id, query, reason }) = self.task else {
            return;
        };
        let mover = &self.movers[mover_index(query.mover)];
        let (Some(clearance), Some([open, safe]), Ok(slot)) = (
            mover.clearance.get(),
            mover.spaces.as_deref(),
            self.slot(id),
        ) else {
            unreachable!("a task has its request and its grids");
        };
        let (fire, upgrades) = (Fire::new(threat, &query), &world.holdings.upgrades);
        let toll = fire.toll(self.config.detour_pixels, upgrades);
        let scene = Scene {
            terrain: clearance.terrain(),
            field: Field { open, safe, toll },
            areas: (!query.mover.is_flyer()).then_some(&self.areas),
        };
        if is_new {
            self.planner.begin(
                &scene,
                (query.from.walk(), query.to.walk()),
                query.goal,
                work,
            );
        }
        let Some(ending) = self.planner.run(&scene, work) else {
            return;
        };
        self.task = None;

        self.path.clear();
        self.path.extend(self.planner.path());
        smooth(&mut self.path, &scene.field, work);
        let outcome = match ending {
            Ending::Destination => {
                let is_hit = |cell| {
                    if self.config.threat_aware {
                        !safe.cells().get(cell)
                    } else {
                        fire.is_threatened(cell)
                    }
                };
                if cells_along(self.planner.path()).any(is_hit) {
                    Outcome::UnderFire
                } else {
                    Outcome::Safe
                }
            }
            Ending::Approach => Outcome::Approach,
            Ending::Wall(stretch, ahead) => {
                let body = rules::bounds(query.mover, ahead.center());
                let blocker = Blocker::Obstacle(self.obstacles.blocking(body, BLOCKER_REACH));
                Outcome::Partial { stretch, blocker }
            }
            Ending::Fire(stretch, ahead) => {
                let blocker = Blocker::Fire(fire.worst_attacker(ahead));
                Outcome::Partial { stretch, blocker }
            }
            Ending::NoWay(no_way) => Outcome::NoWay(no_way),
        };
        let request = &mut self.requests[slot];
        request.watch(&self.path, &scene.field);
        let (mut waypoints, revision) = request
            .route
            .take()
            .map(|old| (old.waypoints, old.revision))
            .unwrap_or_default();
        waypoints.clear();
        waypoints.extend(
            self.path
                .iter()
                .map(|&cell| clearance.standing_point(cell, self.obstacles.boxes())),
        );
        let length = waypoints
            .windows(2)
            .map(|leg| leg[0].distance(leg[1]))
            .sum();
        work.spend(length as u32 / 8);
        request.route = Some(Route {
            waypoints,
            length,
            damage: fire.expected_damage(&self.path, upgrades),
            outcome,
            query,
            planned: self.now,
            revision: revision + 1,
            reason,
        });
    }
}
