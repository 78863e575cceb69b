//! Soldiers that are near each other, and so move and fight as one.

use rsbwapi::UnitType;

use super::route::Course;
use crate::combat::{Aim, Forecast};
use crate::grid::{Frame, Pixel};
use crate::world::{Layer, Role, SquadId, SquadView, Unit, UnitId, World};

/// A raider with no more hit points than this is worth more alive than its next shots are.
const WOUNDED_FLYER: i32 = 36;
/// In pixels.
const LEAST_RADIUS: i32 = 144;
const UNIT_SPACING: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Advancing,
    Engaging,
    /// Keeps out of the enemy's reach and waits for help.
    Retreating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// Wait at this spot.
    Guard(Pixel),
    Attack(Pixel),
    /// Go round the enemy to the squad that stands here.
    Join(Pixel),
    /// Fan out and look for the last buildings.
    Search,
}

/// The fight that a squad is about to be in.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The enemy that is nearest to hitting us.
    pub enemy: Pixel,
    /// The member it is nearest to hitting.
    pub vanguard: Pixel,
    pub forecast: Forecast,
    /// What we would lose by running now.
    pub cost_of_leaving: i32,
    /// That enemy cannot be caught.
    pub is_elusive: bool,
}

#[derive(Debug)]
pub struct Squad {
    pub id: SquadId,
    pub role: Role,
    pub layer: Layer,
    pub members: Vec<UnitId>,
    /// The position of its most central member.
    pub center: Pixel,
    pub objective: Objective,
    pub aim: Aim,
    /// Where it falls back to; `None` when it is cut off.
    pub refuge: Option<Pixel>,
    pub stance: Stance,
    pub stance_since: Frame,
    pub contact: Option<Contact>,
    /// The advantage in the present contact, smoothed over time.
    pub outlook: Option<i32>,
    pub course: Course,
    /// Where each member stands while the squad waits, in order of id.
    pub places: Vec<(UnitId, Pixel)>,
    /// It looks round for enemies as soon as it can, being new or having missed its turn.
    pub must_look: bool,
}

impl Squad {
    pub fn new(id: SquadId, role: Role, first: &Unit) -> Self {
        Self {
            id,
            role,
            layer: first.layer(),
            members: vec![first.id],
            center: first.position,
            objective: Objective::Guard(first.position),
            aim: Aim::Army,
            refuge: None,
            stance: Stance::Advancing,
            stance_since: Frame::LONG_AGO,
            contact: None,
            outlook: None,
            places: Vec::new(),
            must_look: true,
            course: Course::new(id),
        }
    }

    pub fn units<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a Unit> + Clone {
        units(&self.members, world)
    }

    /// About how far its members stand from its centre, in pixels.
    pub fn radius(&self) -> i32 {
        LEAST_RADIUS + UNIT_SPACING * (self.members.len() as i32).isqrt()
    }

    /// Whether this member stays out of fights with the ground.
    pub fn spares(&self, unit: &Unit) -> bool {
        let is_wounded_raider = self.layer == Layer::Air
            && matches!(self.role, Role::Army | Role::Harass)
            && unit.hit_points <= WOUNDED_FLYER;
        is_wounded_raider || unit.kind == UnitType::Zerg_Scourge
    }

    pub fn value(&self, world: &World) -> i32 {
        crate::world::rules::total_value(self.units(world))
    }

    pub fn view(&self) -> SquadView<'_> {
        let state = match (self.stance, self.objective) {
            (Stance::Engaging, _) => "fighting",
            (Stance::Retreating, _) => "retreating",
            (Stance::Advancing, Objective::Guard(_)) => "guarding",
            (Stance::Advancing, Objective::Attack(_)) => "advancing",
            (Stance::Advancing, Objective::Join(_)) => "gathering",
            (Stance::Advancing, Objective::Search) => "searching",
        };
        SquadView {
            id: self.id,
            role: self.role,
            state,
            members: &self.members,
            route: self.course.waypoints(),
        }
    }
}

pub fn units<'a>(ids: &'a [UnitId], world: &'a World) -> impl Iterator<Item = &'a Unit> + Clone {
    ids.iter().filter_map(|&id| world.own_unit(id))
}

/// The mean of a group can lie inside a cliff; the member nearest to it cannot.
pub fn center<'a>(units: impl Iterator<Item = &'a Unit> + Clone) -> Option<Pixel> {
    let positions = units.map(|unit| unit.position);
    let mean = Pixel::mean(positions.clone())?;
    positions.min_by_key(|position| position.distance(mean))
}
