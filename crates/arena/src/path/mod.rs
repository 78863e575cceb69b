//! How ground units find their way: a long path over regions, walked in short legs.

pub mod pixels;
mod regions;
mod search;
mod space;

use bwapi_wrapper::prelude::Position;

use crate::geometry::{Body, Rect, toward};
use crate::map::Map;
use regions::Regions;
pub use search::Search;
pub use space::Space;

/// How many regions ahead a leg ends, and how many cells its search may open.
const LEG: (usize, usize) = (5, 4000);
/// The same for a leg that only has to get round other units.
const DETOUR: (usize, usize) = (2, 160);
/// In pixels. A longer walk goes from region to region, even over open ground.
const LONGEST_LEG: i32 = 512;
/// A leg that is not the last ends this many pixels from its region's centre.
pub const LEG_SLACK: i32 = 40;

/// Where a unit's centre wants to be: within `reach` pixels of `area`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Goal {
    pub area: Rect,
    pub reach: i32,
}

impl Goal {
    pub fn near(at: Position, reach: i32) -> Self {
        Self {
            area: Rect::point(at),
            reach,
        }
    }

    /// With at most `gap` pixels between `body` and `target`.
    pub fn beside(target: Rect, body: Body, gap: i32) -> Self {
        Self {
            area: target.blocking(body).grown(1),
            reach: gap,
        }
    }

    pub fn remaining(self, from: Position) -> i32 {
        (self.area.distance_to(from) - self.reach).max(0)
    }

    /// Where the straight line from `from` arrives.
    pub fn arrival(self, from: Position) -> Position {
        // The game's distances are up to a twelfth longer than true ones.
        toward(self.area.nearest_to(from), from, self.reach * 7 / 8)
    }
}

/// What a planned path achieves.
#[derive(Debug, Clone, Copy, Default)]
pub struct Leg {
    /// It aims at the goal itself, not at a point on the way.
    pub last: bool,
    /// It gets to where it aims.
    pub found: bool,
}

/// One size of unit.
struct Class {
    space: Space,
    /// Made when a unit of this size first has to go round something.
    regions: Option<Regions>,
}

/// The ground as each size of unit finds it.
#[derive(Default)]
pub struct Navigator {
    classes: Vec<Class>,
    solids: Vec<Rect>,
    search: Search,
}

impl Navigator {
    /// The number by which the other methods know units of this size.
    pub fn class(&mut self, map: &Map, body: Body) -> usize {
        self.classes
            .iter()
            .position(|class| class.space.body == body)
            .unwrap_or_else(|| {
                let mut space = Space::new(map, body);
                for &solid in &self.solids {
                    space.block(solid);
                }
                self.classes.push(Class {
                    space,
                    regions: None,
                });
                self.classes.len() - 1
            })
    }

    pub fn space(&self, class: usize) -> &Space {
        &self.classes[class].space
    }

    pub fn add_solid(&mut self, solid: Rect) {
        self.solids.push(solid);
        for class in &mut self.classes {
            class.space.block(solid);
        }
    }

    pub fn remove_solid(&mut self, map: &Map, solid: Rect) {
        if let Some(index) = self.solids.iter().position(|&known| known == solid) {
            self.solids.swap_remove(index);
        }
        for Class { space, .. } in &mut self.classes {
            let area = solid.blocking(space.body);
            space.reset(map, area);
            for &other in &self.solids {
                if other.blocking(space.body).intersects(area.grown(8)) {
                    space.block(other);
                }
            }
        }
    }

    /// Fills `path`, last waypoint first, with the next leg towards `goal`, round `crowd`.
    pub fn plan(
        &mut self,
        map: &Map,
        class: usize,
        from: Position,
        goal: Goal,
        crowd: &[Rect],
        path: &mut Vec<Position>,
    ) -> Leg {
        let Class { space, regions } = &mut self.classes[class];
        let search = &mut self.search;
        path.clear();
        search.look_around(space, from, crowd);
        if goal.remaining(from) <= LONGEST_LEG && search.sees(space, from, goal.arrival(from)) {
            path.push(goal.arrival(from));
            return Leg {
                last: true,
                found: true,
            };
        }

        let (hops, budget) = if crowd.is_empty() { LEG } else { DETOUR };
        let regions = regions.get_or_insert_with(|| Regions::new(&Space::new(map, space.body)));
        let ahead: Vec<Position> = regions
            .way(space, from, goal.area.centre())
            .filter(|&centre| space.is_free(centre))
            .take_while(|&centre| goal.remaining(centre) > 0)
            .take(hops + 1)
            .collect();
        if ahead.len() <= hops {
            return Leg {
                last: true,
                found: search.run(space, from, goal, budget, path),
            };
        }
        if let Some(&centre) = ahead[hops / 2..]
            .iter()
            .rfind(|&&centre| search.sees(space, from, centre))
        {
            path.push(centre);
            return Leg {
                last: false,
                found: true,
            };
        }
        let on_the_way = Goal::near(ahead[hops - 1], LEG_SLACK);
        Leg {
            last: false,
            found: search.run(space, from, on_the_way, budget, path),
        }
    }
}
