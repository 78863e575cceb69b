use crate::grid::dense_id;
use crate::position::Footprint;
use crate::{AreaId, NeutralId, Position, TilePosition};

dense_id! {
    /// Names a [`Base`]: `map[id]`, or `map.bases()[id.index()]`.
    BaseId
}

/// A place for a Hatchery, Nexus or Command Center, and the resources it would gather.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    pub(crate) id: BaseId,
    pub(crate) tile: TilePosition,
    pub(crate) area: AreaId,
    pub(crate) minerals: Vec<NeutralId>,
    pub(crate) geysers: Vec<NeutralId>,
    pub(crate) blocking_neutrals: Vec<NeutralId>,
    pub(crate) is_start: bool,
    pub(crate) began_with_resources: bool,
    pub(crate) is_island: bool,
}

impl Base {
    /// Its id.
    pub fn id(&self) -> BaseId {
        self.id
    }

    /// The top left tile of the depot, which is 4×3 tiles.
    pub fn tile(&self) -> TilePosition {
        self.tile
    }

    /// The middle of the depot.
    pub fn center(&self) -> Position {
        Footprint::depot(self.tile).center()
    }

    /// The area it lies in.
    pub fn area(&self) -> AreaId {
        self.area
    }

    /// Its mineral patches, in ascending order. No patch belongs to two bases.
    pub fn minerals(&self) -> &[NeutralId] {
        &self.minerals
    }

    /// Its geysers, in ascending order. No geyser belongs to two bases.
    pub fn geysers(&self) -> &[NeutralId] {
        &self.geysers
    }

    /// The neutrals to clear before the depot can be built, in ascending order.
    pub fn blocking_neutrals(&self) -> &[NeutralId] {
        &self.blocking_neutrals
    }

    /// Whether it is a start location. Those meant for observers have no resources.
    pub fn is_start(&self) -> bool {
        self.is_start
    }

    /// Whether it is cut off from the ground that players share: fewer than two start locations
    /// with resources can walk to it (none, on a map with only one). On an island map that holds
    /// for the mains too.
    ///
    /// Blocked chokepoints count as closed, so this can change in
    /// [`Map::without_neutral`](crate::Map::without_neutral).
    pub fn is_island(&self) -> bool {
        self.is_island
    }
}
