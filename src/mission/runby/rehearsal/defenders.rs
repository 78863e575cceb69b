//! Everything that could fight a runby, seen or not, and when it would join in.

use rsbwapi::UnitType;

use crate::combat::{Simulation, is_rooted, reach};
use crate::grid::Pixel;
use crate::intel::{Group, Intel};
use crate::squad::route::distance_to;
use crate::world::{Enemy, Layer, Side, Unit, UnitId, World, rules};

/// Defenders further than this many pixels from the whole way take no part in the run.
pub(super) const EARSHOT: i32 = 480;
/// Those that have not seen the pack set out this many frames after it arrives.
const REACTION_FRAMES: i32 = 48;
/// A soldier that has not been seen for this many frames could be anywhere.
const LOST_TRACK: i32 = 480;
/// After this many more, it is as likely to be at home as not.
const GOING_HOME: i32 = 960;
/// One that was standing still when last seen is taken to stay there for this many frames.
const PARKED_FRAMES: i32 = 2000;
/// One that was last seen far off needs at least this many frames to come, and after this many it comes too late.
const UNSEEN_JOURNEY: i32 = 240;
const TOO_LATE: i32 = 640;
/// This many percent of the army that intel allows for, but has not seen, are taken to be at home; or this many, while
/// the rest of it is marching on us.
const UNSEEN_AT_HOME: i32 = 66;
const LEFT_BEHIND: i32 = 30;
/// No pack lives to meet more defenders than this, nor more than this many that we have never seen.
const MOST_DEFENDERS: usize = 24;
const MOST_UNSEEN: i32 = 12;
/// Vultures, dragoons and the like are this many pixels wide.
const LARGE: i32 = 32;
/// In frames: a soldier that has stood this long is parked, and one that was seen this lately is in a hunt.
const STANDING: i32 = 12;
const IN_SIGHT: i32 = 72;
/// In pixels: how far beside a cannon another may stand, and how far before its base the unseen army does.
const BESIDE: i32 = 96;
const BEFORE_BASE: i32 = 192;
/// In percent: the chance of such a cannon, and at most that of a lost soldier's being at home.
const NEIGHBOUR_CHANCE: i32 = 20;
const HOME_CHANCE: i32 = 50;
/// A defender this many pixels from our flock or our army turns on the pack with these chances, in percent. A fight on the
/// ground fills the way, and the pack is shot as it pushes through.
const FRAY: i32 = 288;
const DRAWN_OFF_CHANCE: [i32; 2] = [15, 50];
/// In percent: the cannons that a forge is taken to have put at the main's workers, and a bunker's crew once its army is out.
const CANNONS_IN_MAIN: i32 = 200;
const CREW_LEFT_BEHIND: i32 = 50;
/// Latecomers turn up this many points before the end of the way.
const DOORSTEP: usize = 4;
/// A pack makes about this many pixels a frame.
const PACK_SPEED: i32 = 6;

/// What to assume about soldiers that are out of sight.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::mission) struct Unknowns<'a> {
    /// Where on the way they could be waiting.
    pub ambush: Option<Pixel>,
    /// Those that have never been seen: the likeliest kind, and their value.
    pub army: Option<(UnitType, i32)>,
    /// Where the way passes a gap that is too narrow for large units.
    pub gap: Option<Pixel>,
    /// The army that is marching on us, and so will be further off by the time the pack gets there.
    pub marching: Option<&'a Group>,
    pub has_forge: bool,
}

impl<'a> Unknowns<'a> {
    /// `growth` is the value of the soldiers that the enemy will add before the pack can set out.
    pub fn guess(ambush: Option<Pixel>, growth: i32, intel: &'a Intel) -> Self {
        let (marching, mix) = (intel.move_out(), intel.mix());
        let at_home = if marching.is_some() {
            LEFT_BEHIND
        } else {
            UNSEEN_AT_HOME
        };
        let walkers = mix
            .into_iter()
            .filter(|(kind, _)| !kind.is_flyer() && kind.can_attack());
        let kind = walkers
            .max_by_key(|&(_, count)| count)
            .map(|(kind, _)| kind);
        Self {
            ambush,
            army: kind.map(|it| (it, intel.unseen_army * at_home / 100 + growth)),
            gap: None,
            marching,
            has_forge: intel.count(UnitType::Protoss_Forge) > 0,
        }
    }
}

#[derive(Clone, Copy)]
struct Defender {
    unit: Unit,
    /// How likely it is to be there at all, in percent.
    chance: i32,
    /// The frames that it needs to come once the pack has arrived; `None` if it stands by the way.
    journey: Option<i32>,
}

fn can_fight(enemy: &Enemy, world: &World) -> bool {
    let is_armed = reach(enemy, Layer::Ground, world).is_some() && !enemy.is_shown_empty();
    !enemy.unit.kind.is_worker() && (is_armed || enemy.unit.kind == UnitType::Terran_Medic)
}

fn is_parked(enemy: &Enemy, world: &World) -> bool {
    enemy.located
        && enemy.last_seen - enemy.last_moved > STANDING
        && world.frame - enemy.last_seen < PARKED_FRAMES
}

/// The chance that it turns on the pack, if other soldiers of ours are fighting it.
fn drawn_off(enemy: &Enemy, world: &World) -> Option<i32> {
    let is_opponent = |own: &&Unit| {
        own.kind != UnitType::Zerg_Zergling
            && rules::is_soldier(own.kind)
            && own.position.distance(enemy.unit.position) < FRAY
            && reach(enemy, own.layer(), world).is_some()
    };
    let chance = |own: &Unit| DRAWN_OFF_CHANCE[usize::from(own.layer() == Layer::Ground)];
    (enemy.visible).then(|| world.own.iter().filter(is_opponent).map(chance).max())?
}

/// Cannons and sunkens come in groups, so unseen ground beside one adds this many percent of another.
fn unseen_neighbours(unit: &Unit, world: &World) -> i32 {
    let sides = [(-BESIDE, 0), (BESIDE, 0), (0, -BESIDE), (0, BESIDE)]
        .map(|(dx, dy)| unit.position.offset(dx, dy));
    let is_unseen = |at: &&Pixel| {
        world.map().walkable.get(at.walk())
            && world.frame - world.last_seen(at.tile()) > PARKED_FRAMES
    };
    let comes_in_groups = unit.kind.is_building() && unit.kind != UnitType::Terran_Bunker;
    NEIGHBOUR_CHANCE * sides.iter().filter(is_unseen).count() as i32 * i32::from(comes_in_groups)
}

/// Adds those that a hunt has to reckon with: static defence, and soldiers that were seen a moment ago.
pub(super) fn in_sight(center: Pixel, simulation: &mut Simulation, world: &World) {
    let is_fresh =
        |enemy: &&Enemy| is_rooted(&enemy.unit) || world.frame - enemy.last_seen < IN_SIGHT;
    let near = world.enemies.near(center, 2 * EARSHOT).filter(is_fresh);
    for enemy in near.filter(|it| can_fight(it, world)).take(MOST_DEFENDERS) {
        simulation.add(&enemy.unit, world);
    }
}

/// Adds all that could fight a pack on this way, or at its end.
pub(super) fn muster(
    way: &[Pixel],
    unknowns: Unknowns,
    simulation: &mut Simulation,
    world: &World,
) {
    let is_in_the_way = |it: &Enemy| {
        it.unit.kind == UnitType::Terran_Vulture_Spider_Mine
            && distance_to(way, it.unit.position) <= rules::MINE_TRIGGER
    };
    let known = (world.enemies.all().iter()).filter(|it| can_fight(it, world) || is_in_the_way(it));
    let mut defenders: Vec<Defender> = known
        .flat_map(|it| place(it, way, unknowns, world))
        .flatten()
        .collect();
    defenders.extend(unseen(way, unknowns, world).into_iter().flatten());
    defenders.extend(unseen_cannon(way, unknowns, world));
    defenders.retain(|it| it.chance > 0 && it.journey.is_none_or(|frames| frames < TOO_LATE));
    defenders.sort_by_key(|it| (it.journey, !is_rooted(&it.unit)));
    let doorstep = way[way.len().saturating_sub(DOORSTEP)];
    for Defender {
        mut unit,
        chance,
        journey,
    } in defenders.into_iter().take(MOST_DEFENDERS)
    {
        unit.position = journey.map_or(unit.position, |_| doorstep);
        let fighter = simulation.add(&unit, world).scale(chance);
        match journey {
            Some(frames) => fighter.arrive_after(REACTION_FRAMES + frames),
            None => fighter.stand_guard(REACTION_FRAMES),
        };
    }
}

fn frames_to_come(unit: &Unit, to: Pixel, world: &World) -> i32 {
    let walk = world
        .ground_distance(unit.position, to)
        .filter(|_| unit.layer() == Layer::Ground);
    walk.unwrap_or(unit.position.distance(to)) * 256
        / rules::speed(unit.kind, world.upgrades_of(unit)).max(1)
}

/// A soldier that we have lost track of is partly at home, and partly where it was.
fn place(enemy: &Enemy, way: &[Pixel], unknowns: Unknowns, world: &World) -> [Option<Defender>; 2] {
    let (unit, age, end) = (
        enemy.unit,
        world.frame - enemy.last_seen,
        way[way.len() - 1],
    );
    let defender = |position, chance, journey| {
        Some(Defender {
            unit: Unit { position, ..unit },
            chance,
            journey,
        })
    };
    let is_by_the_way = distance_to(way, unit.position).min(end.distance(unit.position)) < EARSHOT;
    if is_by_the_way && (enemy.located || age < LOST_TRACK) {
        let chance = if let Some(chance) = drawn_off(enemy, world) {
            chance
        } else if unit.kind == UnitType::Terran_Bunker && unknowns.marching.is_some() {
            CREW_LEFT_BEHIND
        } else {
            100 + unseen_neighbours(&unit, world)
        };
        return [defender(unit.position, chance, None), None];
    }
    let is_shut_out = |gap| {
        unit.layer() == Layer::Ground
            && unit.kind.width() >= LARGE
            && world.ground_distance(unit.position, end) > world.ground_distance(gap, end)
    };
    if (is_rooted(&unit) && enemy.located)
        || unit.kind.is_building()
        || unknowns.gap.is_some_and(is_shut_out)
    {
        return [None; 2];
    }
    let journey = frames_to_come(&unit, end, world);
    if age < LOST_TRACK || is_parked(enemy, world) {
        let marches = unknowns
            .marching
            .filter(|it| it.center.distance(unit.position) < EARSHOT);
        let to_go = marches.and_then(|it| it.arrival(it.target?, world.frame));
        let run = way.len() as i32 * super::GRAIN / PACK_SPEED;
        return [
            defender(end, 100, Some(journey + to_go.unwrap_or(0).min(run))),
            None,
        ];
    }
    let at_home = unknowns.ambush.map_or(0, |_| {
        (HOME_CHANCE * (age - LOST_TRACK) / GOING_HOME).min(HOME_CHANCE)
    });
    let journey = (journey - age / 2).max(journey.min(UNSEEN_JOURNEY));
    [
        unknowns.ambush.and_then(|at| defender(at, at_home, None)),
        defender(end, 100 - at_home, Some(journey)),
    ]
}

/// Soldiers that have never been seen wait before its natural, or else its main.
fn unseen(
    way: &[Pixel],
    unknowns: Unknowns,
    world: &World,
) -> Option<impl Iterator<Item = Defender>> {
    let ((kind, value), main) = (unknowns.army?, world.bases.enemy_main()?);
    let natural = world
        .bases
        .natural_of(main, &world.terrain)
        .filter(|base| base.is_enemys());
    let front = natural.unwrap_or(main);
    let at = front.center.toward(front.mineral_line, -BEFORE_BASE);
    let unit = Unit::new(UnitId::default(), kind, Side::Enemy, at);
    let journey = frames_to_come(&unit, *way.last()?, world);
    Some(
        (0..(value / rules::value(kind)).min(MOST_UNSEEN)).map(move |index| {
            let ambush = unknowns.ambush.filter(|_| index % 2 == 1);
            Defender {
                unit: Unit {
                    position: ambush.unwrap_or(at),
                    ..unit
                },
                chance: 100,
                journey: ambush.is_none().then_some(journey),
            }
        }),
    )
}

/// A Protoss with a forge mostly has cannons at the workers that we have not seen for long.
fn unseen_cannon(way: &[Pixel], unknowns: Unknowns, world: &World) -> Option<Defender> {
    let end = *way.last()?;
    let base = world
        .bases
        .enemy_main()
        .filter(|it| it.mineral_line.distance(end) < EARSHOT)?;
    let mut known = world.enemies.near(base.mineral_line, EARSHOT / 2);
    let is_likely = unknowns.has_forge
        && world.frame - world.last_seen(base.mineral_line.tile()) > PARKED_FRAMES
        && !known.any(|it| it.unit.kind == UnitType::Protoss_Photon_Cannon);
    let kind = UnitType::Protoss_Photon_Cannon;
    is_likely.then(|| Defender {
        unit: Unit::new(UnitId::default(), kind, Side::Enemy, base.mineral_line),
        chance: CANNONS_IN_MAIN,
        journey: None,
    })
}
