use crate::grid::dense_id;
use crate::position::CELL_PIXELS;
use crate::{AreaId, NeutralId, WalkPosition};

dense_id! {
    /// Names a [`Chokepoint`]: `map[id]`, or `map.chokepoints()[id.index()]`.
    ChokepointId
}

/// A passage between two areas. The same two may share several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chokepoint {
    pub(crate) id: ChokepointId,
    pub(crate) areas: [AreaId; 2],
    pub(crate) cells: Vec<WalkPosition>,
    pub(crate) center: WalkPosition,
    pub(crate) blocking_neutrals: Vec<NeutralId>,
}

impl Chokepoint {
    /// Its id.
    pub fn id(&self) -> ChokepointId {
        self.id
    }

    /// The two areas it joins, the lower id first.
    pub fn areas(&self) -> [AreaId; 2] {
        self.areas
    }

    /// The area on its other side, or `None` if it does not border on `area`.
    pub fn across_from(&self, area: AreaId) -> Option<AreaId> {
        self.side_of(area).map(|side| self.areas[1 - side])
    }

    /// The line of cells across the passage, from one end to the other. It is never empty, and has
    /// gaps where it meets small obstacles.
    pub fn cells(&self) -> &[WalkPosition] {
        &self.cells
    }

    /// Its cell of highest altitude. Paths are measured through here.
    pub fn center(&self) -> WalkPosition {
        self.center
    }

    /// The first and last of its cells.
    pub fn ends(&self) -> [WalkPosition; 2] {
        [self.cells[0], self.cells[self.cells.len() - 1]]
    }

    /// In pixels, from end to end with both included. Ground stops a cell short of most
    /// obstacles, so the gap in the game can be 16 pixels wider.
    pub fn width(&self) -> u32 {
        let [first, last] = self.ends();
        first.pixels_to(last) + CELL_PIXELS as u32
    }

    /// Whether neutrals close it. Paths do not cross it while they do.
    pub fn is_blocked(&self) -> bool {
        !self.blocking_neutrals.is_empty()
    }

    /// All the neutrals in the wall that closes it, in ascending order; none once there is a gap.
    pub fn blocking_neutrals(&self) -> &[NeutralId] {
        &self.blocking_neutrals
    }

    pub(crate) fn side_of(&self, area: AreaId) -> Option<usize> {
        self.areas.iter().position(|&side| side == area)
    }
}
