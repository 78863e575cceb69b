//! One live route, and when it is to be planned again.

use super::fire::Fire;
use super::search::{Field, all_touched_words};
use super::{Query, Reason, Route, RouteId};
use crate::config::PathConfig;
use crate::grid::{BitGrid, Frame, Walk};

/// A destination that moves less than this many pixels waits for the next periodic plan.
const GOAL_DRIFT: i32 = 48;

/// The cells of a route that lie in one word of a walk grid.
#[derive(Clone, Copy, Debug)]
struct Tread {
    word: usize,
    cells: u64,
    /// Those that were safe when it was planned.
    safe: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Due {
    pub deadline: Frame,
    pub reason: Reason,
}

#[derive(Debug)]
pub struct Request {
    pub id: RouteId,
    pub query: Query,
    /// Which frame of each period is its turn.
    pub phase: i32,
    pub due: Option<Due>,
    pub route: Option<Route>,
    /// The query of the latest plan to begin.
    begun: Query,
    treads: Vec<Tread>,
}

impl Request {
    pub fn new(id: RouteId, query: Query, phase: i32, now: Frame) -> Self {
        Self {
            id,
            query,
            phase,
            due: Some(Due {
                deadline: now,
                reason: Reason::NewGoal,
            }),
            route: None,
            begun: query,
            treads: Vec::new(),
        }
    }

    pub fn ask(&mut self, query: Query, now: Frame) {
        self.query = query;
        let (from, to) = (self.begun.from, self.begun.to);
        if to.distance(query.to) >= GOAL_DRIFT || self.begun != (Query { from, to, ..query }) {
            self.make_due(now, Reason::NewGoal);
        }
    }

    /// Takes it out of the queue.
    pub fn begin(&mut self) -> Option<Reason> {
        self.begun = self.query;
        self.due.take().map(|due| due.reason)
    }

    pub fn is_urgent(&self) -> bool {
        self.due.is_some_and(|due| due.reason != Reason::Periodic)
    }

    fn make_due(&mut self, deadline: Frame, reason: Reason) {
        let deadline = self.due.map_or(deadline, |due| due.deadline.min(deadline));
        self.due = Some(Due { deadline, reason });
    }

    /// Queues it if its turn has come or its route no longer holds. With no `fire`, only obstacles
    /// count.
    pub fn review(
        &mut self,
        now: Frame,
        open: &BitGrid<8>,
        fire: Option<Fire>,
        config: &PathConfig,
    ) {
        let Some(route) = &self.route else { return };
        // A route hugs the edge of the fire, so a moving enemy would have it planned every frame.
        let is_resting = matches!(route.reason, Reason::Threatened | Reason::Blocked)
            && now - route.planned < config.rest_frames;
        let fault = |tread: &Tread| {
            if tread.cells & !open.words()[tread.word] != 0 {
                return Some(Reason::Blocked);
            }
            (fire?.threatened_among(tread.word, tread.safe) != 0).then_some(Reason::Threatened)
        };
        let treads = if is_resting { &[][..] } else { &self.treads };
        if let Some(reason) = treads.iter().find_map(fault) {
            self.make_due(now, reason);
        } else if now.every(config.replan_frames, self.phase) {
            self.make_due(now + config.replan_frames / 2, Reason::Periodic);
        }
    }

    /// Notes the cells that `review` is to watch, and returns whether they are all safe.
    pub fn watch<T>(&mut self, path: &[Walk], field: &Field<T>) -> bool {
        let (open, safe) = (field.open.cells(), field.safe.cells());
        self.treads.clear();
        for leg in path.windows(2) {
            all_touched_words(open, leg[0], leg[1], |word, cells| {
                let safe = cells & safe.words()[word];
                self.treads.push(Tread { word, cells, safe });
                true
            });
        }
        self.treads.iter().all(|tread| tread.safe == tread.cells)
    }
}
