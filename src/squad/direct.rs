//! Gives each member of a squad its order: a reflex, a spell, a retreat, a target, or else the march.

use rsbwapi::UnitType;

use super::group::{Objective, Squad, Stance};
use super::march::{ARRIVING, NEARLY_THERE, Scratch, march};
use super::{Context, retreat};
use crate::combat::{is_in_walking_reach, is_rooted, reach};
use crate::control::{self, Situation};
use crate::grid::Pixel;
use crate::threat::Sources;
use crate::world::{Action, Enemy, Layer, Role, Unit, World, rules};

/// How far past its weapon's range a unit goes for a target, in pixels.
const FIGHT_LEASH: i32 = 400;
const MARCH_LEASH: i32 = 160;
/// A flyer turns wide, so it passes static defence with this many pixels to spare.
const BERTH: i32 = 78;
/// Enemies this many pixels past a squad's leash are looked at: about a weapon's range.
const HORIZON: i32 = 200;
/// In a squad of more than this many, those further than this many pixels from the front line make for it.
const LARGE_SQUAD: usize = 12;
const AT_THE_FRONT: i32 = 192;
/// A walker's rear is this many pixels behind its squad.
const REAR: i32 = 160;
/// A flock fires from this many pixels, and goes a pixel further to avoid this much fire there. That makes it pick at the
/// edge of a group.
const FLOCK_RANGE: i32 = 112;
const FIRE_PER_PIXEL: i32 = 8;
/// In a squad of more than this many, each member gets an order only every other time, as the turn has room for no more.
const THRONG: usize = 64;
/// Zerglings charge once one hydralisk in this many is within so many pixels of the enemy, or they are within so many.
const CLOSE_SHARE: usize = 4;
const ABOUT_TO_FIRE: i32 = 330;
const CAUGHT: i32 = 72;

pub(super) fn give_orders(squad: &Squad, context: &mut Context, scratch: &mut Scratch) {
    let (world, threats) = (context.world, context.threats);
    let spread = squad
        .units(world)
        .map(|unit| unit.position.distance(squad.center));
    let horizon = spread.max().unwrap_or(0) + FIGHT_LEASH + HORIZON;
    let near: Vec<&Enemy> = world.enemies.near(squad.center, horizon).collect();
    gather_targets(squad, &near, context, scratch);
    let dangers = if squad.stance == Stance::Retreating || squad.layer == Layer::Air {
        retreat::dangers(squad.layer, &near, world)
    } else {
        Vec::new()
    };
    let enemy = squad.contact.map_or(world.enemy_side(), |it| it.enemy);
    let situation = Situation {
        world,
        threats,
        center: squad.center,
        rear: match squad.layer {
            Layer::Air => control::way_out(squad.center, enemy, threats, world),
            Layer::Ground => squad.center.toward(enemy, -REAR),
        },
    };
    let is_engaging = squad.stance == Stance::Engaging;
    // Those with no target yet make for where the fighting is thickest.
    let fighting = squad
        .contact
        .filter(|_| is_engaging && squad.members.len() > LARGE_SQUAD);
    let front = fighting.and_then(|contact| context.influence.front_line(contact.vanguard));
    let guns = guns_to_keep_with(squad, &near, world).filter(|_| is_engaging);
    let is_ground_fight = dangers
        .iter()
        .all(|(enemy, _)| enemy.unit.layer() == Layer::Ground);
    let (leash, turns) = (leash(squad), squad.members.len().div_ceil(THRONG));
    for unit in squad
        .units(world)
        .skip(world.frame.0 as usize / 2 % turns)
        .step_by(turns)
    {
        let withdraws =
            squad.stance == Stance::Retreating || (is_ground_fight && squad.spares(unit));
        let action = control::reflex(unit, situation)
            .or_else(|| control::cast(unit, is_engaging, &mut scratch.casts, situation))
            .or_else(|| {
                withdraws
                    .then(|| retreat::withdraw(unit, squad, &dangers, situation.rear, context))?
            })
            .or_else(|| {
                let at = guns.filter(|_| unit.kind == UnitType::Zerg_Zergling)?;
                let is_caught = |it: &&Enemy| it.visible && it.unit.gap(unit) < CAUGHT;
                (!near.iter().any(is_caught)).then_some(Action::Move(at))
            })
            .or_else(|| {
                let target = scratch.targets.choose(unit, leash, |_| true, world);
                let target = target.filter(|it| is_worth_stopping_for(it, squad, world))?;
                Some(control::fight(unit, &target, situation))
            })
            .unwrap_or_else(|| {
                let front = front.filter(|at| at.distance(unit.position) > AT_THE_FRONT);
                match march(unit, squad, front, context) {
                    Action::Move(to) if unit.layer() == Layer::Air && !is_engaging => {
                        Action::Move(with_berth(to, &dangers))
                    }
                    action => action,
                }
            });
        context.order(unit.id, control::rise_for(action, unit));
    }
}

/// Where the zerglings go while the hydralisks are still coming up: by themselves they would be dead before the first shot.
fn guns_to_keep_with(squad: &Squad, near: &[&Enemy], world: &World) -> Option<Pixel> {
    let enemy = squad.contact?.enemy;
    let guns = (squad.units(world)).filter(|it| it.kind == UnitType::Zerg_Hydralisk);
    let foes = near
        .iter()
        .map(|it| &it.unit)
        .filter(|it| rules::is_soldier(it.kind) && it.layer() == Layer::Ground);
    let zerglings = (squad.units(world)).filter(|it| it.kind == UnitType::Zerg_Zergling);
    let needs_them = 2 * rules::total_value(foes.clone()) > rules::total_value(zerglings)
        && 2 * rules::total_value(guns.clone()) > squad.value(world);
    let is_close = |gun: &&Unit| {
        foes.clone()
            .any(|it| it.position.distance(gun.position) < ABOUT_TO_FIRE)
    };
    if !needs_them || CLOSE_SHARE * guns.clone().filter(is_close).count() >= guns.clone().count() {
        return None;
    }
    (guns.map(|it| it.position)).min_by_key(|at| at.distance(enemy))
}

fn gather_targets(squad: &Squad, near: &[&Enemy], context: &Context, scratch: &mut Scratch) {
    let world = context.world;
    let fire_on = |at: Pixel| {
        context
            .threats
            .damage(squad.layer, Sources::Both, at.walk())
    };
    let takes_risks = squad.stance == Stance::Engaging
        || (squad.stance == Stance::Advancing && squad.layer == Layer::Ground);
    let home_area = world.area_at(squad.center);
    let is_allowed = |enemy: &&Enemy| {
        let at = enemy.unit.position;
        enemy.visible
            && (takes_risks || fire_on(at) == 0)
            && (squad.layer == Layer::Air
                || enemy.unit.layer() == Layer::Air
                || world.area_at(at) == home_area
                || is_in_walking_reach(squad.center, at, world))
    };
    let exposure = |enemy: &Enemy| match squad.layer {
        Layer::Air => {
            fire_on(
                world
                    .map()
                    .clamp(enemy.unit.position.toward(squad.center, FLOCK_RANGE)),
            ) / FIRE_PER_PIXEL
        }
        Layer::Ground => 0,
    };
    let allowed = near.iter().copied().filter(is_allowed);
    scratch
        .targets
        .gather(allowed, (squad.layer, squad.aim), exposure, world);
}

fn leash(squad: &Squad) -> i32 {
    match (squad.stance, squad.objective) {
        (Stance::Engaging, _) | (Stance::Advancing, Objective::Search) => FIGHT_LEASH,
        (Stance::Advancing, Objective::Attack(to)) if squad.center.distance(to) < ARRIVING => {
            FIGHT_LEASH
        }
        _ => MARCH_LEASH,
    }
}

/// The same place, pushed out from any static defence that nearly reaches it.
fn with_berth(place: Pixel, dangers: &[retreat::Danger]) -> Pixel {
    let rooted = dangers.iter().filter(|(enemy, _)| is_rooted(&enemy.unit));
    rooted.fold(place, |place, (enemy, range)| {
        let (at, least) = (
            enemy.unit.position,
            range + enemy.unit.kind.width() / 2 + BERTH,
        );
        if at.distance(place) < least {
            at.toward(place, least)
        } else {
            place
        }
    })
}

/// Flyers and zerglings on a raid pass buildings by, and so does a squad that is needed at home.
fn is_worth_stopping_for(target: &Enemy, squad: &Squad, world: &World) -> bool {
    let is_urgent = squad.layer == Layer::Air
        || matches!(squad.role, Role::Defence | Role::Escort | Role::Runby);
    let is_far = matches!(squad.objective, Objective::Attack(to) | Objective::Join(to) if squad.center.distance(to) > NEARLY_THERE);
    let is_harmless = target.unit.kind.is_building() && reach(target, squad.layer, world).is_none();
    !(is_urgent && is_far && is_harmless)
}
