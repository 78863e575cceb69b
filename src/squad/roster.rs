//! Forms squads from soldiers that stand together, and splits off those that have drifted away.

use super::Field;
use super::group::{self, Squad};
use crate::grid::Pixel;
use crate::world::{Layer, SquadId, Unit, UnitId, World, rules};

pub(super) const REGROUP_FRAMES: i32 = 8;

#[derive(Debug, Default)]
pub(super) struct Roster {
    pub squads: Vec<Squad>,
    /// Id 0 is the scouts'.
    last_id: u32,
}

fn is_soldier(unit: &Unit) -> bool {
    unit.is_completed() && rules::is_soldier(unit.kind)
}

/// Two sides of a cliff are near only for flyers.
fn travel(layer: Layer, from: Pixel, to: Pixel, limit: i32, world: &World) -> i32 {
    let straight = from.distance(to);
    if layer == Layer::Air || straight > limit || world.area_at(from) == world.area_at(to) {
        return straight;
    }
    // Ground distances go through the middle of each chokepoint, which overstates short ones.
    world
        .ground_distance(from, to)
        .map_or(i32::MAX, |walk| straight.max(walk / 2))
}

impl Roster {
    pub fn emptied(&self) -> Self {
        Self {
            squads: Vec::new(),
            last_id: self.last_id,
        }
    }

    pub fn next_id(&mut self) -> SquadId {
        self.last_id += 1;
        SquadId(self.last_id)
    }

    /// `is_taken` tells the soldiers that have another role.
    pub fn update(&mut self, field: &mut Field, is_taken: impl Fn(UnitId) -> bool) {
        let world = field.world;
        for squad in &mut self.squads {
            squad
                .members
                .retain(|&id| world.own_unit(id).is_some_and(is_soldier) && !is_taken(id));
            squad.center = group::center(squad.units(world)).unwrap_or(squad.center);
        }
        if world.frame.every(REGROUP_FRAMES, 0) {
            let max_size = field.config.army.max_squad_size as usize;
            self.drop_stragglers(world);
            self.enlist(world, max_size, is_taken);
            self.merge(world, max_size);
        }
        for squad in self.squads.extract_if(.., |squad| squad.members.is_empty()) {
            squad.course.abandon(field.navigator);
        }
    }

    fn drop_stragglers(&mut self, world: &World) {
        for squad in &mut self.squads {
            let (layer, center, limit) = (squad.layer, squad.center, 2 * squad.radius());
            let is_near = |unit: &Unit| travel(layer, unit.position, center, limit, world) <= limit;
            squad
                .members
                .retain(|&id| world.own_unit(id).is_some_and(is_near));
        }
    }

    fn enlist(&mut self, world: &World, max_size: usize, is_taken: impl Fn(UnitId) -> bool) {
        let mut enlisted: Vec<UnitId> = self
            .squads
            .iter()
            .flat_map(|squad| &squad.members)
            .copied()
            .collect();
        enlisted.sort_unstable();
        let is_free =
            |unit: &&Unit| enlisted.binary_search(&unit.id).is_err() && !is_taken(unit.id);
        for unit in world
            .own
            .iter()
            .filter(|unit| is_soldier(unit))
            .filter(is_free)
        {
            let welcomes = |squad: &&mut Squad| {
                squad.layer == unit.layer()
                    && (1..max_size).contains(&squad.members.len())
                    && travel(
                        squad.layer,
                        unit.position,
                        squad.center,
                        squad.radius(),
                        world,
                    ) <= squad.radius()
            };
            if let Some(squad) = self.squads.iter_mut().find(welcomes) {
                squad.members.push(unit.id);
            } else {
                let squad = Squad::new(self.next_id(), unit);
                self.squads.push(squad);
            }
        }
    }

    /// The larger squad takes the smaller in, and keeps its own stance.
    fn merge(&mut self, world: &World, max_size: usize) {
        self.squads
            .sort_by_key(|squad| (std::cmp::Reverse(squad.members.len()), squad.id));
        let mut rest = self.squads.as_mut_slice();
        while let [larger, smaller @ ..] = rest {
            let radius = larger.radius();
            for other in smaller
                .iter_mut()
                .filter(|other| other.layer == larger.layer)
            {
                if !larger.members.is_empty()
                    && larger.members.len() + other.members.len() <= max_size
                    && travel(other.layer, other.center, larger.center, radius, world) <= radius
                {
                    larger.members.append(&mut other.members);
                }
            }
            rest = smaller;
        }
    }
}
