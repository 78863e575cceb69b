//! The steps from terrain to map, in the order in which `run` takes them.

mod altitude;
mod bases;
mod blockers;
mod distances;
mod frontiers;
mod resources;
mod spots;
mod surface;
mod walls;
mod watershed;

use crate::grid::Grid;
use crate::position::Footprint;

use crate::{Area, AreaId, Base, Chokepoint, ChokepointId, Error, Neutral, Terrain, WalkPosition};
use distances::Field;
use spots::Spot;
use surface::Surface;
use walls::Wall;

const MAX_CHOKEPOINTS: u64 = 8192;
const MAX_VISITS: u64 = 32_000_000;

/// The large tables, which no destroyed neutral changes.
pub(crate) struct Layers {
    pub grid: Grid,
    pub surface: Vec<Surface>,
    pub altitude: Vec<u16>,
    pub spots: Vec<Spot>,
    pub walls: Vec<Wall>,
    /// For each chokepoint, the distances from it into its two areas.
    fields: Vec<[Field; 2]>,
}

impl Layers {
    pub fn spot_near(&self, at: WalkPosition) -> Spot {
        self.spots[self.grid.cell(self.grid.clamp(at))]
    }

    fn area_of(&self, footprint: Footprint) -> Option<AreaId> {
        self.spot_near(footprint.center().to_walk()).nearest_area()
    }

    pub fn field(&self, chokepoint: &Chokepoint, area: AreaId) -> &Field {
        &self.fields[chokepoint.id.index()][usize::from(chokepoint.areas[1] == area)]
    }
}

pub(crate) struct Analysis {
    pub layers: Layers,
    pub areas: Vec<Area>,
    pub chokepoints: Vec<Chokepoint>,
    pub bases: Vec<Base>,
}

/// A chokepoint in the making.
struct Passage {
    areas: [AreaId; 2],
    cells: Vec<WalkPosition>,
    center: WalkPosition,
    /// For each of the two areas, its cell from which to step to the centre.
    doorsteps: [WalkPosition; 2],
}

/// `terrain` has been checked, and `neutrals` are its own in order of id.
pub(crate) fn run(terrain: &Terrain, neutrals: &[Neutral]) -> Result<Analysis, Error> {
    let grid = Grid::of_tiles(terrain.size());
    let mut surface = surface::classify(grid, terrain);
    let altitude = altitude::measure(grid, &surface);
    let blockers = blockers::mark(grid, terrain, neutrals, &mut surface);
    let watershed::Partition {
        mut areas,
        labels,
        contacts,
    } = watershed::partition(grid, &surface, &altitude, &terrain.starts);
    let mut passages = frontiers::passages(grid, &altitude, &labels, contacts);
    let walls = walls::find(grid, &surface, &altitude, &labels, &blockers, &mut passages)?;

    let spots::Tiling { spots, graphs } = spots::tile(grid, terrain, &labels, &mut areas);
    let nodes = |passage: &Passage| {
        passage
            .areas
            .iter()
            .map(|area| graphs[area.index()].len() as u64)
            .sum()
    };
    check_work(passages.iter().map(|passage| (1, nodes(passage))))?;
    let fields = passages
        .iter()
        .map(|passage| distances::fields(grid, &spots, &graphs, passage))
        .collect();
    let mut chokepoints = list_chokepoints(passages, &mut areas);
    for wall in &walls {
        wall.update_chokepoints(grid, neutrals, &mut chokepoints);
    }

    let layers = Layers {
        grid,
        surface,
        altitude,
        spots,
        walls,
        fields,
    };
    let resources = resources::worth_gathering(&layers, neutrals, &blockers);
    let bases = bases::place(terrain, neutrals, &layers, resources)?;
    for base in &bases {
        areas[base.area.index()].bases.push(base.id);
    }
    Ok(Analysis {
        layers,
        areas,
        chokepoints,
        bases,
    })
}

/// Refuses a step that grows faster than the map, if it would take too long. Each item is a number
/// of chokepoints, and the cells or nodes to visit for each of them.
fn check_work(work: impl Iterator<Item = (u64, u64)>) -> Result<(), Error> {
    let (chokepoints, visits) = work.fold((0, 0), |(chokepoints, visits), (count, each)| {
        (chokepoints + count, visits + count * each)
    });
    if chokepoints > MAX_CHOKEPOINTS || visits > MAX_VISITS {
        return Err(Error::TooIntricate);
    }
    Ok(())
}

fn list_chokepoints(passages: Vec<Passage>, areas: &mut [Area]) -> Vec<Chokepoint> {
    let mut chokepoints = Vec::with_capacity(passages.len());
    for passage in passages {
        let id = ChokepointId(chokepoints.len() as u16);
        for area in passage.areas {
            areas[area.index()].chokepoints.push(id);
        }
        chokepoints.push(Chokepoint {
            id,
            areas: passage.areas,
            cells: passage.cells,
            center: passage.center,
            blocking_neutrals: Vec::new(),
        });
    }
    chokepoints
}
