use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use crate::analysis::{self, Layers};
use crate::path::PathCache;
use crate::{
    Area, AreaId, Base, BaseId, Chokepoint, ChokepointId, Error, Neutral, NeutralId, Terrain,
    WalkPosition,
};

/// An analysed map. It never changes, is cheap to clone, and can be shared between threads.
///
/// Queries take any position, on the map or off it. Ids are good for the map they came from and
/// for those derived from it; one from another map may panic, as a bad index into a slice does.
#[derive(Clone)]
pub struct Map {
    pub(crate) layers: Arc<Layers>,
    pub(crate) areas: Vec<Area>,
    pub(crate) chokepoints: Vec<Chokepoint>,
    pub(crate) bases: Vec<Base>,
    pub(crate) neutrals: Vec<Neutral>,
    /// For each area, the first area of those that open chokepoints join it to.
    pub(crate) continents: Vec<AreaId>,
    pub(crate) paths: Arc<PathCache>,
}

impl Map {
    /// Analyses the terrain. The result is the same on every platform, and for any order of the
    /// neutrals.
    ///
    /// # Errors
    /// When the terrain contradicts itself or passes a limit: see [`Error`].
    pub fn new(terrain: &Terrain) -> Result<Self, Error> {
        terrain.check()?;
        let mut neutrals = terrain.neutrals.clone();
        neutrals.sort_unstable_by_key(|neutral| neutral.id);
        let analysis::Analysis {
            layers,
            areas,
            chokepoints,
            bases,
        } = analysis::run(terrain, &neutrals)?;
        let mut map = Self {
            layers: Arc::new(layers),
            areas,
            chokepoints,
            bases,
            neutrals,
            continents: Vec::new(),
            paths: Arc::default(),
        };
        map.reconnect();
        Ok(map)
    }

    /// All areas, in order of id.
    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    /// All chokepoints, blocked ones included, in order of id.
    pub fn chokepoints(&self) -> &[Chokepoint] {
        &self.chokepoints
    }

    /// All bases, in order of id. The start locations come first, in the order given.
    pub fn bases(&self) -> &[Base] {
        &self.bases
    }

    /// The neutrals that still stand, in order of id.
    pub fn neutrals(&self) -> &[Neutral] {
        &self.neutrals
    }

    /// The neutral with this id, if it still stands.
    pub fn neutral(&self, id: NeutralId) -> Option<&Neutral> {
        let index = self
            .neutrals
            .binary_search_by_key(&id, |neutral| neutral.id)
            .ok()?;
        Some(&self.neutrals[index])
    }

    /// The distance in pixels to the nearest sea cell or to just off the map; 0 in those places.
    pub fn altitude(&self, at: WalkPosition) -> u32 {
        self.cell(at)
            .map_or(0, |cell| self.layers.altitude[cell].into())
    }

    /// Whether the cell is part of a large unwalkable region, or off the map.
    pub fn is_sea(&self, at: WalkPosition) -> bool {
        self.altitude(at) == 0
    }

    /// Whether the cell is part of an unwalkable region too small to shape areas, such as a rock.
    pub fn is_lake(&self, at: WalkPosition) -> bool {
        self.cell(at)
            .is_some_and(|cell| self.layers.surface[cell].is_lake())
    }

    /// The area that holds the cell. There is none for seas, lakes, scraps of ground under 64
    /// cells, and the ground where a wall of neutrals stands or stood.
    pub fn area_at(&self, at: WalkPosition) -> Option<AreaId> {
        self.layers.spots[self.cell(at)?].area()
    }

    /// The area that holds the cell, or else the one fewest rows plus columns away. `None` only
    /// when the map has no areas. This is a table look-up.
    pub fn nearest_area(&self, at: WalkPosition) -> Option<AreaId> {
        self.layers.spot_near(at).nearest_area()
    }

    /// Whether open chokepoints lead from one area to the other.
    pub fn is_connected(&self, from: AreaId, to: AreaId) -> bool {
        self.continents[from.index()] == self.continents[to.index()]
    }

    /// The map as it is once this neutral is destroyed or mined out; an unknown id changes nothing.
    ///
    /// Chokepoints open, bases lose the neutral, and paths and islands follow. All ids and shapes
    /// stay as they were, and the large tables are shared, so this takes microseconds.
    #[must_use]
    pub fn without_neutral(&self, id: NeutralId) -> Self {
        let mut map = self.clone();
        map.neutrals.retain(|neutral| neutral.id != id);
        for base in &mut map.bases {
            for list in [
                &mut base.minerals,
                &mut base.geysers,
                &mut base.blocking_neutrals,
            ] {
                list.retain(|&listed| listed != id);
            }
        }
        for wall in self.layers.walls.iter().filter(|wall| wall.holds(id)) {
            wall.update_chokepoints(self.layers.grid, &map.neutrals, &mut map.chokepoints);
        }
        let mut before_and_after = self.chokepoints.iter().zip(&map.chokepoints);
        if before_and_after.any(|(before, after)| before.is_blocked() != after.is_blocked()) {
            map.reconnect();
        }
        map
    }

    fn cell(&self, at: WalkPosition) -> Option<usize> {
        let grid = self.layers.grid;
        (grid.clamp(at) == at).then(|| grid.cell(at))
    }

    /// Derives all that depends on which chokepoints are open.
    fn reconnect(&mut self) {
        self.paths = Arc::new(PathCache::new(self.chokepoints.len()));
        self.continents = self.find_continents();
        let mut starts = vec![0; self.areas.len()];
        for base in self
            .bases
            .iter()
            .filter(|base| base.is_start && base.began_with_resources)
        {
            starts[self.continents[base.area.index()].index()] += 1;
        }
        let shared_by = starts.iter().sum::<u32>().min(2);
        for base in &mut self.bases {
            base.is_island = starts[self.continents[base.area.index()].index()] < shared_by;
        }
    }

    fn find_continents(&self) -> Vec<AreaId> {
        let mut continents = vec![None; self.areas.len()];
        for first in &self.areas {
            let mut pending = vec![first.id];
            while let Some(area) = pending.pop() {
                if continents[area.index()].is_none() {
                    continents[area.index()] = Some(first.id);
                    pending.extend(self.exits(area).filter_map(|exit| exit.across_from(area)));
                }
            }
        }
        continents.into_iter().flatten().collect()
    }

    /// The open chokepoints of an area.
    pub(crate) fn exits(&self, area: AreaId) -> impl Iterator<Item = &Chokepoint> {
        self[area]
            .chokepoints
            .iter()
            .map(|&id| &self[id])
            .filter(|exit| !exit.is_blocked())
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("areas", &self.areas)
            .field("chokepoints", &self.chokepoints)
            .field("bases", &self.bases)
            .finish_non_exhaustive()
    }
}

macro_rules! index_by {
    ($id:ty, $element:ty, $list:ident) => {
        impl Index<$id> for Map {
            type Output = $element;

            fn index(&self, id: $id) -> &$element {
                &self.$list[id.index()]
            }
        }
    };
}
index_by!(AreaId, Area, areas);
index_by!(ChokepointId, Chokepoint, chokepoints);
index_by!(BaseId, Base, bases);
