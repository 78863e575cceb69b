//! Chokepoints through walls of neutrals, and when they open.

use std::collections::VecDeque;

use super::surface::Surface;
use super::watershed::NO_AREA;
use super::{Passage, check_work, frontiers};
use crate::grid::Grid;

use crate::{AreaId, Chokepoint, Error, Neutral, NeutralId};

const UNREACHED: u32 = u32::MAX;
/// In cells. A diagonal wall of tiles varies this much in thickness.
const THICKNESS_SLACK: u32 = 8;

/// Connected ground between areas that lies under blocking neutrals, or is shut in by them.
/// Every two areas that it touches have a chokepoint through it.
pub(crate) struct Wall {
    /// In ascending order. Elsewhere in this file a `place` is an index into these.
    cells: Vec<usize>,
    /// The areas that it touches, in ascending order.
    faces: Vec<Face>,
    /// In ascending order of id.
    members: Vec<Neutral>,
    /// Its chokepoints follow this one, in the order of `face_pairs`.
    first_chokepoint: usize,
}

struct Face {
    area: AreaId,
    /// A place, and the cell of the area beside it.
    contacts: Vec<(usize, usize)>,
}

/// Finds the walls, and adds their passages.
pub(super) fn find(
    grid: Grid,
    surface: &[Surface],
    altitude: &[u16],
    labels: &[u16],
    blockers: &[Neutral],
    passages: &mut Vec<Passage>,
) -> Result<Vec<Wall>, Error> {
    let mut walls: Vec<Wall> = Vec::new();
    // Each cell's wall, counted from 1.
    let mut owners = grid.layer(0_u32);
    for blocker in blockers {
        let tiles = blocker.footprint().tiles_within(grid.tiles());
        for seed in tiles.flat_map(|tile| grid.tile_rows(tile)).flatten() {
            let owner = walls.len() as u32 + 1;
            let cells = grid.flood(seed, |cell| {
                let wanted =
                    owners[cell] == 0 && surface[cell].is_ground() && labels[cell] == NO_AREA;
                if wanted {
                    owners[cell] = owner;
                }
                wanted
            });
            if !cells.is_empty() {
                walls.push(Wall::new(grid, labels, cells));
            }
            if let Some(index) = owners[seed].checked_sub(1) {
                let members = &mut walls[index as usize].members;
                if members.last() != Some(blocker) {
                    members.push(*blocker);
                }
            }
        }
    }
    walls.retain(|wall| wall.faces.len() > 1);
    check_work(walls.iter().map(|wall| {
        let faces = wall.faces.len() as u64;
        (faces * (faces - 1) / 2, wall.cells.len() as u64)
    }))?;
    for wall in &mut walls {
        wall.first_chokepoint = passages.len();
        let depths: Vec<_> = wall
            .faces
            .iter()
            .map(|face| wall.depths(grid, face, |_| true))
            .collect();
        passages.extend(
            wall.face_pairs()
                .map(|pair| wall.passage(grid, altitude, pair, &depths)),
        );
    }
    Ok(walls)
}

impl Wall {
    fn new(grid: Grid, labels: &[u16], mut cells: Vec<usize>) -> Self {
        cells.sort_unstable();
        let mut contacts = Vec::new();
        for (place, &cell) in cells.iter().enumerate() {
            let outside = grid
                .sides(cell)
                .into_iter()
                .filter(|&side| labels[side] != NO_AREA);
            contacts.extend(outside.map(|side| (place, side)));
        }
        contacts.sort_by_key(|&(_, side)| labels[side]);
        let faces = contacts
            .chunk_by(|a, b| labels[a.1] == labels[b.1])
            .map(|contacts| Face {
                area: AreaId(labels[contacts[0].1]),
                contacts: contacts.to_vec(),
            })
            .collect();
        Self {
            cells,
            faces,
            members: Vec::new(),
            first_chokepoint: 0,
        }
    }

    pub fn holds(&self, id: NeutralId) -> bool {
        self.members.iter().any(|member| member.id == id)
    }

    /// Opens each of its chokepoints that has a way through between the `standing` neutrals, which
    /// are in order of id, and tells the others who is left.
    pub fn update_chokepoints(
        &self,
        grid: Grid,
        standing: &[Neutral],
        chokepoints: &mut [Chokepoint],
    ) {
        let stands = |member: &&Neutral| {
            standing
                .binary_search_by_key(&member.id, |neutral| neutral.id)
                .is_ok()
        };
        let members: Vec<_> = self.members.iter().filter(stands).collect();
        let mut clear = vec![true; self.cells.len()];
        let tiles = members
            .iter()
            .flat_map(|member| member.footprint().tiles_within(grid.tiles()));
        for row in tiles.flat_map(|tile| grid.tile_rows(tile)) {
            let [first, end] =
                [row.start, row.end].map(|limit| self.cells.partition_point(|&cell| cell < limit));
            clear[first..end].fill(false);
        }
        let depths: Vec<_> = self
            .faces
            .iter()
            .map(|face| self.depths(grid, face, |place| clear[place]))
            .collect();
        for ([from, to], chokepoint) in self
            .face_pairs()
            .zip(&mut chokepoints[self.first_chokepoint..])
        {
            chokepoint.blocking_neutrals.clear();
            if self.faces[to]
                .contacts
                .iter()
                .all(|&(place, _)| depths[from][place] == UNREACHED)
            {
                chokepoint
                    .blocking_neutrals
                    .extend(members.iter().map(|member| member.id));
            }
        }
    }

    fn face_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.faces.len()).flat_map(|second| (0..second).map(move |first| [first, second]))
    }

    /// The steps from a face to each place, over those that are `passable`.
    fn depths(&self, grid: Grid, face: &Face, passable: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut depths = vec![UNREACHED; self.cells.len()];
        let mut queue: VecDeque<_> = face.contacts.iter().map(|&(place, _)| (place, 0)).collect();
        while let Some((place, depth)) = queue.pop_front() {
            if depths[place] == UNREACHED && passable(place) {
                depths[place] = depth;
                let sides = grid.sides(self.cells[place]).into_iter();
                queue.extend(
                    sides.filter_map(|side| {
                        Some((self.cells.binary_search(&side).ok()?, depth + 1))
                    }),
                );
            }
        }
        depths
    }

    /// The line halfway between two faces, where the wall is not much thicker than at its thinnest.
    fn passage(
        &self,
        grid: Grid,
        altitude: &[u16],
        pair: [usize; 2],
        depths: &[Vec<u32>],
    ) -> Passage {
        let [near, far] = pair.map(|face| &depths[face]);
        let thickness = |place: usize| near[place] + far[place] + 1;
        let halfway = || {
            (0..self.cells.len())
                .filter(|&place| (near[place]..=near[place] + 1).contains(&far[place]))
        };
        let least = halfway().map(thickness).min().unwrap_or(0);
        let mut cells: Vec<_> = halfway()
            .filter(|&place| thickness(place) <= 2 * least + THICKNESS_SLACK)
            .map(|place| grid.position(self.cells[place]))
            .collect();
        let center = frontiers::line_up(grid, altitude, &mut cells);
        let faces = pair.map(|face| &self.faces[face]);
        let doorsteps = faces.map(|face| {
            let outside = face.contacts.iter().map(|&(_, side)| grid.position(side));
            outside
                .min_by_key(|side| side.squared_distance(center))
                .unwrap_or(center)
        });
        Passage {
            areas: faces.map(|face| face.area),
            cells,
            center,
            doorsteps,
        }
    }
}
