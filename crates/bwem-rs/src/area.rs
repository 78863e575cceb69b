use crate::grid::dense_id;
use crate::{BaseId, ChokepointId, WalkPosition};

dense_id! {
    /// Names an [`Area`]: `map[id]`, or `map.areas()[id.index()]`.
    AreaId
}

/// A connected piece of ground, bounded by unwalkable terrain and chokepoints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    pub(crate) id: AreaId,
    pub(crate) top: WalkPosition,
    pub(crate) cell_count: u32,
    pub(crate) elevation: u8,
    pub(crate) chokepoints: Vec<ChokepointId>,
    pub(crate) bases: Vec<BaseId>,
}

impl Area {
    /// Its id.
    pub fn id(&self) -> AreaId {
        self.id
    }

    /// Its cell of highest altitude: the middle of its most open ground.
    pub fn top(&self) -> WalkPosition {
        self.top
    }

    /// How many walk cells it has.
    pub fn cell_count(&self) -> u32 {
        self.cell_count
    }

    /// The level that most of it lies on: 0 low, 1 high, 2 very high.
    pub fn elevation(&self) -> u8 {
        self.elevation
    }

    /// Its chokepoints, blocked ones included, in ascending order.
    pub fn chokepoints(&self) -> &[ChokepointId] {
        &self.chokepoints
    }

    /// Its bases, in ascending order.
    pub fn bases(&self) -> &[BaseId] {
        &self.bases
    }
}
