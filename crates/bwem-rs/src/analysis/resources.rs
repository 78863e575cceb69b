//! Which resources are worth a base, and from where they can be gathered.

use super::Layers;
use crate::position::Footprint;
use crate::{AreaId, Neutral, NeutralKind, TilePosition, WalkPosition};

/// Poorer resources are obstacles, not reasons to expand.
const MIN_MINERALS: u32 = 40;
const MIN_MINERALS_IN_WALL: u32 = 500;
const MIN_GAS: u32 = 300;
/// A base gathers from resources whose middle is within this many pixels of the depot.
const GATHER_RANGE: u32 = 318;

pub(super) struct Resource {
    pub neutral: Neutral,
    pub is_blocker: bool,
    area: AreaId,
}

/// `blockers` are in order of id.
pub(super) fn worth_gathering(
    layers: &Layers,
    neutrals: &[Neutral],
    blockers: &[Neutral],
) -> Vec<Resource> {
    let resource = |&neutral: &Neutral| {
        let is_blocker = blockers
            .binary_search_by_key(&neutral.id, |blocker| blocker.id)
            .is_ok();
        let least = match neutral.kind {
            NeutralKind::Mineral if is_blocker => MIN_MINERALS_IN_WALL,
            NeutralKind::Mineral => MIN_MINERALS,
            NeutralKind::Geyser => MIN_GAS,
            NeutralKind::Building => return None,
        };
        let area = layers.area_of(neutral.footprint())?;
        (neutral.resources >= least).then_some(Resource {
            neutral,
            is_blocker,
            area,
        })
    };
    neutrals.iter().filter_map(resource).collect()
}

impl Resource {
    pub fn is_gathered_by(&self, layers: &Layers, site: TilePosition) -> bool {
        let depot = Footprint::depot(site);
        depot.pixels_to(self.neutral.footprint().center()) <= GATHER_RANGE
            && self.is_reached_from(layers, depot.center().to_walk())
    }

    /// From its own area, or in a straight line from another: a wide chokepoint can run right
    /// through a base.
    pub fn is_reached_from(&self, layers: &Layers, from: WalkPosition) -> bool {
        if layers.spot_near(from).nearest_area() == Some(self.area) {
            return true;
        }
        let footprint = self.neutral.footprint();
        let to = layers.grid.clamp(footprint.center().to_walk());
        let (across, down) = (to.x - from.x, to.y - from.y);
        let steps = across.abs().max(down.abs());
        (0..steps)
            .map(|step| {
                WalkPosition::new(from.x + across * step / steps, from.y + down * step / steps)
            })
            .take_while(|at| !footprint.contains(at.to_tile()))
            .map(|at| layers.surface[layers.grid.cell(at)])
            .all(|surface| surface.is_open() || surface.is_lake())
    }
}
