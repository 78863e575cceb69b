//! Where units can stand and buildings can go.

use bwapi_wrapper::prelude::{Position, TilePosition, UnitType};

use super::{Team, Unit, UnitId, World, column_major};
use crate::geometry::{Body, Rect, rings};
use crate::map::{Map, building_centre};

/// A depot's footprint keeps this many pixels from every resource's.
const RESOURCE_CLEARANCE: i32 = 3 * 32;
/// How far from the place asked for a unit may be put, in walk cells.
const SPOT_SEARCH_CELLS: i32 = 128;

impl World {
    /// The place nearest to `near` where a unit of this type touches no cliff and no other unit.
    pub(crate) fn free_spot(&mut self, kind: UnitType, near: Position) -> Option<Position> {
        self.free_spot_where(kind, near, |_, _| true)
    }

    pub(crate) fn free_spot_where(
        &mut self,
        kind: UnitType,
        near: Position,
        suits: impl Fn(&Map, Position) -> bool,
    ) -> Option<Position> {
        if kind.is_flyer() {
            return Some(near);
        }
        let body = Body::of(kind);
        let class = self.navigator.class(&self.map, body);
        rings(SPOT_SEARCH_CELLS)
            .map(|(x, y)| near + Position::new(x * 8, y * 8))
            .find(|&spot| {
                self.navigator.space(class).is_free(spot)
                    && suits(&self.map, spot)
                    && self.obstacles(body.at(spot)).next().is_none()
            })
    }

    /// The ground units in `area` that others have to walk round.
    pub(crate) fn obstacles(&self, area: Rect) -> impl Iterator<Item = (UnitId, Rect)> {
        self.walkers
            .within(area)
            .filter(|&(id, _)| self.units[id].is_obstacle())
    }

    /// Moves the ground units out from under a new building.
    pub(super) fn evict(&mut self, area: Rect) {
        let buried: Vec<UnitId> = self.walkers.within(area).map(|(id, _)| id).collect();
        for id in buried {
            let Unit {
                kind,
                position,
                team,
                ..
            } = self.units[id];
            if team != Team::Neutral
                && let Some(spot) = self.free_spot(kind, position)
            {
                self.teleport(id, spot);
            }
        }
    }

    pub(crate) fn geyser_at(&self, centre: Position) -> Option<UnitId> {
        self.near(Team::Neutral, Rect::point(centre))
            .map(|(id, _)| id)
            .find(|&id| {
                self.units[id].kind == UnitType::Resource_Vespene_Geyser
                    && self.units[id].position == centre
            })
    }

    /// Whether the terrain and the buildings on it leave room. Creep and units are not looked at.
    pub(crate) fn has_room_for(&self, kind: UnitType, tile: TilePosition) -> bool {
        let footprint = Rect::footprint(kind, building_centre(kind, tile));
        let buildable = |tile| {
            self.map
                .tile_index(tile)
                .is_some_and(|index| self.map.buildable[index])
        };
        footprint.tiles().all(buildable)
            && self
                .all_near(footprint.grown(RESOURCE_CLEARANCE + 32))
                .all(|(id, _)| {
                    let other = &self.units[id];
                    let keeps_clear =
                        kind.is_resource_depot() && other.kind.is_resource_container();
                    let taken = Rect::footprint(other.kind, other.position).grown(if keeps_clear {
                        RESOURCE_CLEARANCE
                    } else {
                        0
                    });
                    !other.building || !taken.intersects(footprint)
                })
    }

    /// Whether `builder` could start the building now.
    pub(super) fn can_build(&self, builder: UnitId, kind: UnitType, tile: TilePosition) -> bool {
        if self.map.tile_index(tile).is_none() {
            return false;
        }
        let centre = building_centre(kind, tile);
        if kind.is_refinery() {
            return self.geyser_at(centre).is_some();
        }
        let explored = &self.sight[self.units[builder].team as usize].explored;
        self.has_room_for(kind, tile)
            && Rect::footprint(kind, centre).tiles().all(|tile| {
                explored[column_major(tile)] && (!kind.requires_creep() || self.creep.covers(tile))
            })
            && self
                .obstacles(Body::of(kind).at(centre))
                .all(|(id, _)| id == builder)
    }
}
