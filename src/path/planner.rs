//! One route at a time, in cells: which searches to run, and in what order.

use bwem_rs::Map;

use super::doors::Doors;
use super::guide::Guide;
use super::search::{
    Field, Jps, LeastCost, Space, Status, Wave, Weighted, cells_along, octile_between,
};
use super::{Goal, NoWay, Stretch, snap};
use crate::budget::Work;
use crate::config::PathConfig;
use crate::grid::Walk;

/// What a route is planned on. Its spaces must not change until the plan is finished.
pub struct Scene<'a, T> {
    /// The open cells, and those under obstacles.
    pub terrain: &'a Space,
    pub field: Field<'a, T>,
    /// `None` in the air.
    pub areas: Option<(&'a Map, &'a Doors)>,
}

/// How a path ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Destination,
    Approach,
    /// With the cell that it could not enter.
    Wall(Stretch, Walk),
    Fire(Stretch, Walk),
    NoWay(NoWay),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    /// The shortest way over bare terrain shows where the wall is.
    FindWall,
    /// The shortest way through fire shows where the fire begins.
    FindFire,
    Escape,
    Approach,
    Safe,
    LeastDamage,
    #[default]
    Finished,
}

#[derive(Debug)]
pub struct Planner {
    /// The limit and the slack of an approach, in cells.
    approach: (i32, i32),
    guide: Guide,
    jps: Jps,
    weighted: Weighted,
    least_cost: LeastCost,
    wave: Wave,
    stage: Stage,
    goal: Goal,
    /// The ends that were asked for, snapped.
    ends: (Walk, Walk),
    /// Where the path has got to, and where it is heading.
    here: Walk,
    target: Walk,
    path: Vec<Walk>,
    probe: Vec<Walk>,
    ending: Ending,
}

impl Planner {
    pub fn new(config: &PathConfig) -> Self {
        Self {
            approach: (config.approach_pixels / 8, config.approach_slack_pixels / 8),
            guide: Guide::default(),
            jps: Jps::default(),
            weighted: Weighted::default(),
            least_cost: LeastCost::default(),
            wave: Wave::default(),
            stage: Stage::Finished,
            goal: Goal::Reach,
            ends: Default::default(),
            here: Walk::default(),
            target: Walk::default(),
            path: Vec::new(),
            probe: Vec::new(),
            ending: Ending::default(),
        }
    }

    /// Allocates the one large table, so that the first route need not.
    pub fn warm_up(&mut self, space: &Space) {
        self.weighted.begin(space, Walk::default(), None);
    }

    /// Drops any plan that is under way. Ends that have no path between them are found out here,
    /// with no search.
    pub fn begin(
        &mut self,
        scene: &Scene<impl Fn(Walk) -> u32>,
        (from, to): (Walk, Walk),
        goal: Goal,
        work: &mut Work,
    ) {
        self.path.clear();
        (self.goal, self.ending) = (goal, Ending::Destination);
        self.stage = self
            .first_stage(scene, from, to, work)
            .unwrap_or_else(|no_way| self.give_up(no_way));
    }

    /// `None` when the work has run out first.
    pub fn run(&mut self, scene: &Scene<impl Fn(Walk) -> u32>, work: &mut Work) -> Option<Ending> {
        while self.stage != Stage::Finished {
            self.stage = match self.search(scene, work) {
                Status::Paused => return None,
                Status::Found => self.next_stage(scene, work),
                // All the ground in reach is under fire.
                Status::NoWay if self.stage == Stage::Escape => {
                    self.ending = Ending::Fire(self.stretch(scene, self.here), self.here);
                    Stage::Finished
                }
                Status::NoWay => self.give_up(NoWay::Unreachable),
            };
        }
        Some(self.ending)
    }

    /// The ends and bends of the finished path, start first. Each lies on a row, column or diagonal
    /// with the next.
    pub fn path(&self) -> &[Walk] {
        &self.path
    }

    fn give_up(&mut self, no_way: NoWay) -> Stage {
        self.path.clear();
        self.ending = Ending::NoWay(no_way);
        Stage::Finished
    }

    fn first_stage(
        &mut self,
        scene: &Scene<impl Fn(Walk) -> u32>,
        from: Walk,
        to: Walk,
        work: &mut Work,
    ) -> Result<Stage, NoWay> {
        let open = scene.field.open;
        let size = open.cells();
        let on_map = |cell: Walk| {
            (0..size.width()).contains(&cell.x) && (0..size.height()).contains(&cell.y)
        };
        if !on_map(from) || !on_map(to) {
            return Err(NoWay::OffMap);
        }
        let (start, end) = snap::ends(open, from, to);
        self.here = start.ok_or(NoWay::StartUnwalkable)?;
        // A goal deep in a crowd has no open cell near it, but the way there can still be begun.
        self.target = end
            .or_else(|| snap::nearest(scene.terrain, to))
            .ok_or(NoWay::GoalUnwalkable)?;
        self.ends = (self.here, self.target);
        self.path.push(self.here);
        if open.connects(self.here, self.target) {
            return Ok(self.head_for_target(scene, work));
        }
        // A cell that is open only by a few pixels is not a terrain cell, but is next to one.
        let on_terrain = |cell| snap::nearest(scene.terrain, cell).unwrap_or(cell);
        let (start, end) = (on_terrain(self.here), on_terrain(self.target));
        if !scene.terrain.connects(start, end) {
            return Err(NoWay::Unreachable);
        }
        self.target = end;
        self.begin_jps(scene, scene.terrain, start, work);
        Ok(Stage::FindWall)
    }

    /// Open cells connect `here` to the target.
    fn head_for_target(&mut self, scene: &Scene<impl Fn(Walk) -> u32>, work: &mut Work) -> Stage {
        let Field { open, safe, .. } = scene.field;
        if safe.connects(self.here, self.target) {
            self.begin_jps(scene, safe, self.here, work);
            return Stage::Safe;
        }
        if self.goal == Goal::Reach {
            self.least_cost.begin(&scene.field, self.here, self.target);
            return Stage::LeastDamage;
        }
        if !safe.cells().get(self.here) {
            self.weighted.begin(open, self.here, None);
            return Stage::Escape;
        }
        if self.goal == Goal::Approach {
            let (origin, home) = ((open.cells(), self.target), (safe, self.here));
            let landings = self.wave.landings(origin, home, self.approach, work);
            if !landings.is_empty() {
                // One search backward from all of them finds the one with the shortest path.
                self.jps
                    .begin(safe.grid(), landings.iter().copied(), self.here);
                self.plan_guide(scene, safe, self.here, work);
                return Stage::Approach;
            }
        }
        self.begin_jps(scene, open, self.here, work);
        Stage::FindFire
    }

    fn begin_jps<T>(&mut self, scene: &Scene<T>, space: &Space, start: Walk, work: &mut Work) {
        self.jps.begin(space.grid(), [start], self.target);
        self.plan_guide(scene, space, self.target, work);
    }

    fn plan_guide<T>(&mut self, scene: &Scene<T>, space: &Space, goal: Walk, work: &mut Work) {
        if let Some(areas) = scene.areas {
            self.guide.plan(areas, space.cells(), goal, work);
        }
    }

    fn search(&mut self, scene: &Scene<impl Fn(Walk) -> u32>, work: &mut Work) -> Status {
        let field = &scene.field;
        let (space, goal) = match self.stage {
            Stage::FindWall => (scene.terrain, self.target),
            Stage::FindFire => (field.open, self.target),
            Stage::Approach => (field.safe, self.here),
            Stage::Safe => (field.safe, self.target),
            Stage::Escape => return self.weighted.run(field, |_| true, work),
            Stage::LeastDamage => {
                return self
                    .least_cost
                    .run(field, (&mut self.jps, &mut self.weighted), work);
            }
            Stage::Finished => return Status::Found,
        };
        match scene.areas {
            Some((areas, _)) => {
                self.jps
                    .run(space.grid(), |cell| self.guide.remaining(areas, cell), work)
            }
            None => self
                .jps
                .run(space.grid(), |cell| octile_between(cell, goal), work),
        }
    }

    fn next_stage(&mut self, scene: &Scene<impl Fn(Walk) -> u32>, work: &mut Work) -> Stage {
        self.probe.clear();
        match self.stage {
            Stage::Escape => self.weighted.append_path(&mut self.probe),
            Stage::LeastDamage => self.probe.extend(self.least_cost.path()),
            _ => self.jps.append_path(&mut self.probe),
        }
        match self.stage {
            Stage::FindWall => {
                let ahead = self.stop_short(scene.field.open, work);
                self.ending = Ending::Wall(self.stretch(scene, self.target), ahead);
                return self.head_for_target(scene, work);
            }
            Stage::FindFire => {
                let ahead = self.stop_short(scene.field.safe, work);
                self.ending = Ending::Fire(self.stretch(scene, self.target), ahead);
                return self.head_for_target(scene, work);
            }
            Stage::Approach => {
                self.probe.reverse();
                if self.ending == Ending::Destination {
                    self.ending = Ending::Approach;
                }
            }
            _ => {}
        }
        self.path.extend(&self.probe[1..]);
        self.here = self.path[self.path.len() - 1];
        if self.stage == Stage::Escape {
            self.head_for_target(scene, work)
        } else {
            Stage::Finished
        }
    }

    /// Makes the target the last cell along the probe that `space` connects to `here`, and returns
    /// the cell after it.
    fn stop_short(&mut self, space: &Space, work: &mut Work) -> Walk {
        self.probe.reverse();
        let home = space.region(self.here);
        let mut ahead = self.target;
        self.target = self.here;
        for cell in cells_along(&self.probe) {
            work.spend(1);
            if space.region(cell) == home {
                self.target = cell;
                break;
            }
            ahead = cell;
        }
        ahead
    }

    fn stretch<T>(&self, scene: &Scene<T>, stop: Walk) -> Stretch {
        let area = |cell: Walk| {
            scene
                .areas
                .and_then(|(areas, _)| areas.nearest_area(cell.into()))
        };
        if area(stop) == area(self.ends.1) {
            Stretch::AfterLastChokepoint
        } else if area(stop) == area(self.ends.0) {
            Stretch::BeforeFirstChokepoint
        } else {
            Stretch::BetweenChokepoints
        }
    }
}
