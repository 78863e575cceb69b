//! Questions about the lie of the land, in the bot's own coordinates.

use super::bases::ground_distance;
use super::{Base, World};
use crate::grid::{Pixel, Walk};

impl World {
    /// In pixels; `None` when no ground joins the two.
    pub fn ground_distance(&self, from: Pixel, to: Pixel) -> Option<i32> {
        ground_distance(&self.terrain, from, to)
    }

    pub fn area_at(&self, at: Pixel) -> Option<bwem_rs::AreaId> {
        self.terrain.nearest_area(at.walk().into())
    }

    pub(crate) fn is_in_a_main(&self, at: Pixel) -> bool {
        let mut mains = self.bases.all().iter().filter(|it| it.is_start);
        mains.any(|it| self.area_at(it.center) == self.area_at(at))
    }

    /// Pixels to the nearest cliff or water.
    pub fn altitude(&self, at: Pixel) -> i32 {
        self.terrain.altitude(at.walk().into()) as i32
    }

    /// The middle and the width of each chokepoint between two places, in order.
    pub fn chokepoints_between(&self, from: Pixel, to: Pixel) -> Vec<(Pixel, i32)> {
        let path = self.terrain.path(from.walk().into(), to.walk().into());
        let ids = path.iter().flat_map(bwem_rs::Path::chokepoints);
        ids.map(|id| &self.terrain[*id])
            .map(|choke| (Walk::from(choke.center()).center(), choke.width() as i32))
            .collect()
    }

    /// Where to send a worker that is bound for `to`. The game's own pathing does not know of minerals or buildings that
    /// shut a pass, and wanders before them for ever. Where it would try one, this is the next open chokepoint.
    pub fn waypoint(&self, from: Pixel, to: Pixel) -> Pixel {
        /// A chokepoint has been reached from this many pixels past half its width.
        const REACHED: i32 = 96;

        let Some(walk) = self.ground_distance(from, to) else {
            return to;
        };
        let shut = (self.terrain.chokepoints().iter()).filter(|it| it.is_blocked());
        let mut passes = shut.map(|it| Walk::from(it.center()).center());
        if !passes.any(|at| from.distance(at) + at.distance(to) + REACHED < walk) {
            return to;
        }
        let mut gates = self.chokepoints_between(from, to).into_iter();
        let ahead = gates.find(|(at, width)| at.distance(from) > width / 2 + REACHED);
        ahead.map_or(to, |(at, _)| at)
    }

    /// Where attacks come from: the enemy's main, or until that is known another start.
    pub fn enemy_side(&self) -> Pixel {
        let home = self.bases.home();
        let starts = self.bases.enemy_starts();
        let farthest = || starts.max_by_key(|base| base.center.distance(home.center));
        self.bases
            .enemy_main()
            .or_else(farthest)
            .unwrap_or(home)
            .center
    }

    /// The way into a base, as seen from the enemy's side.
    pub fn entrance(&self, base: &Base) -> Pixel {
        let chokepoints = self.chokepoints_between(base.center, self.enemy_side());
        let outside = chokepoints
            .iter()
            .find(|(at, _)| at.distance(base.center) > 128);
        outside.map_or_else(|| self.enemy_side(), |&(at, _)| at)
    }

    /// The base that an attack meets first: the natural once we hold it.
    pub fn front_base(&self) -> &Base {
        let (home, natural) = (self.bases.home(), self.bases.natural());
        let held = natural
            .into_iter()
            .chain([home])
            .find(|base| base.is_ours());
        held.or_else(|| self.bases.ours().next()).unwrap_or(home)
    }
}

#[cfg(test)]
mod tests {
    use rsbwapi::UnitType;

    use crate::grid::{BitGrid, Pixel, Tile};
    use crate::world::scene::Scene;
    use crate::world::{Side, rules};

    #[test]
    fn worker_is_led_round_a_pass_that_minerals_shut() {
        let waypoint = |is_shut| {
            // A cliff across the map, with a narrow pass on the left and a wide one on the right.
            let is_open =
                |tile: Tile| !(28..36).contains(&tile.y) || matches!(tile.x, 10..12 | 52..58);
            let mut scene = Scene::new();
            scene.setup.map.walkable = BitGrid::from_fn(256, 256, |cell| is_open(cell.tile()));
            scene.setup.map.buildable = BitGrid::from_fn(64, 64, is_open);
            if is_shut {
                let kind = UnitType::Resource_Mineral_Field;
                scene.add(
                    kind,
                    Side::Neutral,
                    rules::building_center(kind, Tile::new(10, 32)),
                );
            }
            scene
                .world()
                .waypoint(Pixel::new(352, 500), Pixel::new(352, 1600))
        };
        assert_eq!(waypoint(false), Pixel::new(352, 1600));
        assert!(waypoint(true).x > 1600);
    }
}
