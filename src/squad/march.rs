//! Moves each squad: its forecast, its route, and where its members go when they have nothing to shoot.

use rsbwapi::UnitType;

use super::group::{Objective, Squad, Stance};
use super::{Context, contact, direct, formation, legs, posts, route, search, stance};
use crate::combat::{Aim, Simulation, Targets};
use crate::control::{self, Casts};
use crate::grid::Pixel;
use crate::path::{Goal, Query};
use crate::threat::Sources;
use crate::world::{Action, Flags, Layer, Role, Unit, World};

const FORECAST_PERIOD: i32 = 8;
/// Once a mission's forecasts in one frame have had this many fighters, the rest wait for the next.
const MOST_SIMULATED: usize = 96;
/// A squad this many pixels from its objective needs no route.
pub(super) const NEARLY_THERE: i32 = 256;
/// A squad this many pixels from its objective fights whatever is there.
pub(super) const ARRIVING: i32 = 480;
/// A squad of this value is an army, which goes to meet soldiers and not round them. It still keeps off mines and out of
/// tank lines: fire that it remembers, and that takes more than this many 256ths of a hit point a frame.
const ARMY: i32 = 500;
const MINEFIELD: i32 = 700;
/// A standing squad is this many pixels across, and this many more for each rank.
const HUDDLE: i32 = 24;
const RANK: i32 = 14;
/// A unit this many pixels from its place in the arc is in it.
const IN_PLACE: i32 = 28;
/// A burrowed lurker stays down while the enemy is within this many pixels.
const LURKING: i32 = 256;
/// How many pixels ahead on the route a flyer is sent, and a walker.
const AIR_LOOKAHEAD: i32 = 160;
const GROUND_LOOKAHEAD: i32 = 256;
/// A unit this many pixels ahead of its squad waits.
const LEAD: i32 = 96;
const STEP: i32 = 32;

/// What each of a mission's squads uses in turn.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    simulation: Simulation,
    pub targets: Targets,
    pub casts: Casts,
}

pub(super) fn step(context: &mut Context, squads: &mut [Squad], scratch: &mut Scratch) {
    let (world, mut simulated) = (context.world, 0);
    for index in 0..squads.len() {
        let phase = squads[index].id.0 as i32;
        let must_look = std::mem::take(&mut squads[index].must_look);
        let is_hit = |unit: &Unit| {
            context
                .threats
                .damage(unit.layer(), Sources::Seen, unit.position.walk())
                > 0
        };
        let is_surprised = squads[index].contact.is_none()
            && world.frame.every(2, phase)
            && squads[index].units(world).any(is_hit);
        let is_due = must_look || is_surprised || world.frame.every(FORECAST_PERIOD, phase);
        if is_due && simulated >= MOST_SIMULATED {
            squads[index].must_look = true;
        } else if is_due {
            squads[index].contact =
                contact::find(&squads[index], squads, context, &mut scratch.simulation);
            if squads[index].contact.is_some() {
                simulated += scratch.simulation.own().len() + scratch.simulation.enemy().len();
            }
            squads[index].refuge = posts::refuge(&squads[index], world);
            let leader = stance::of_leader(&squads[index], squads, context);
            let squad = &mut squads[index];
            match leader {
                Some(leader) => (squad.stance, squad.stance_since, squad.outlook) = leader,
                None => stance::take(squad, context),
            }
            squads[index].places = formation::places(&squads[index], world);
        }
        // Orders take the latency to land, so only a flock in a fight gains by having them on every frame.
        let is_dogfight =
            squads[index].layer == Layer::Air && squads[index].stance == Stance::Engaging;
        if is_dogfight || world.frame.every(2, phase) {
            steer(&mut squads[index], context);
            direct::give_orders(&squads[index], context, scratch);
        }
    }
}

fn steer(squad: &mut Squad, context: &mut Context) {
    match squad.objective {
        Objective::Attack(to) | Objective::Guard(to) | Objective::Join(to)
            if squad.center.distance(to) > NEARLY_THERE =>
        {
            let query = match squad.layer {
                Layer::Ground => way_on_foot(squad, to, context.world),
                Layer::Air => Query {
                    goal: Goal::Approach,
                    ..Query::new(UnitType::Zerg_Mutalisk, squad.center, to)
                },
            };
            squad.course.steer(context.navigator, query);
        }
        _ => squad.course.clear(context.navigator),
    }
}

fn way_on_foot(squad: &Squad, to: Pixel, world: &World) -> Query {
    let is_slim = squad
        .units(world)
        .all(|unit| unit.kind == UnitType::Zerg_Zergling);
    let mover = if is_slim {
        UnitType::Zerg_Zergling
    } else {
        UnitType::Zerg_Hydralisk
    };
    let to = legs::canal(squad.center, to, world).map_or(to, |canal| canal.position);
    let query = Query::new(mover, squad.center, to);
    if matches!(squad.objective, Objective::Join(_)) {
        query
    } else if matches!(squad.role, Role::Defence | Role::Escort)
        || squad.center.distance(to) < ARRIVING
    {
        route::shortest(query)
    } else if squad.value(world) >= ARMY {
        Query {
            sources: Sources::Remembered,
            tolerance: MINEFIELD,
            ..query
        }
    } else {
        query
    }
}

/// `front` is where the fighting is thickest.
pub(super) fn march(unit: &Unit, squad: &Squad, front: Option<Pixel>, context: &Context) -> Action {
    let gather_at = |spot: Pixel, slack: i32| {
        let is_there = unit.position.distance(spot) <= slack;
        if is_there {
            control::hold(unit)
        } else {
            Action::Move(spot)
        }
    };
    let flies = squad.layer == Layer::Air;
    let is_joining =
        matches!(squad.objective, Objective::Join(to) if to.distance(squad.center) > NEARLY_THERE);
    let place = squad.places.binary_search_by_key(&unit.id, |it| it.0).ok();
    let form_up = place.map(|index| {
        gather_at(
            squad.places[index].1,
            IN_PLACE * (1 + i32::from(unit.is(Flags::BURROWED))),
        )
    });
    let crowd = HUDDLE + RANK * (squad.members.len() as i32).isqrt();
    match (squad.stance, squad.contact, squad.objective) {
        (Stance::Engaging, Some(contact), _)
            if unit.is(Flags::BURROWED) && unit.position.distance(contact.enemy) < LURKING =>
        {
            Action::Burrow
        }
        (Stance::Engaging, Some(contact), _) if !contact.is_elusive && squad.aim == Aim::Army => {
            Action::Move(front.unwrap_or(contact.enemy))
        }
        (Stance::Retreating, _, Objective::Guard(spot))
            if !flies && spot.distance(squad.center) > ARRIVING =>
        {
            squad.refuge.map_or(Action::Stop, Action::Move)
        }
        // A flyer's route goes round whatever it retreated from, and so does the way to another squad.
        (Stance::Retreating, ..) if !flies && !is_joining => {
            form_up.unwrap_or(gather_at(squad.center, crowd + STEP))
        }
        (.., Objective::Search) => Action::Move(search::destination(unit, context.world)),
        (.., Objective::Attack(to) | Objective::Guard(to) | Objective::Join(to)) => {
            if let Some(action) = form_up.or_else(|| legs::enter_canal(unit, to, context.world)) {
                return action;
            }
            let lookahead = if flies {
                AIR_LOOKAHEAD
            } else {
                GROUND_LOOKAHEAD
            };
            let bearings = (squad.course.bearing(unit.position, lookahead))
                .zip(squad.course.bearing(squad.center, 0));
            match bearings {
                // The fastest wait for the rest, so that the squad arrives as one.
                Some((own, main)) if own.remaining + crowd + LEAD < main.remaining => Action::Stop,
                Some((own, _)) if own.remaining > STEP => Action::Move(own.next),
                _ if !matches!(squad.objective, Objective::Attack(_)) => gather_at(to, crowd),
                _ if flies => Action::Move(to),
                _ => Action::AttackMove(to),
            }
        }
    }
}
