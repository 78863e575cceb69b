//! The earliest time of each danger: an attack, flyers, and units that hide.

use rsbwapi::{Race, UnitType};

use super::Intel;
use crate::grid::Frame;
use crate::playbook::Sign;
use crate::world::{BaseIndex, Layer, World, rules};

/// No tech building is begun before these frames: as a rule, and behind an early second base.
const FIRST_BUILDING: i32 = 1700;
const AFTER_EXPANSION: i32 = 3600;
/// Each step of tech waits this many frames for its money, even in a hurry.
const SAVING_FRAMES: i32 = 200;
/// An army that nobody watches is given this many percent of its walk as warning.
const UNWATCHED_PERCENT: i32 = 45;
/// A Zerg on one hatchery has begun its lair by this frame.
const LAIR_FRAME: i32 = 4800;
/// The walk of an enemy that has not been found, or cannot walk to us, in pixels.
const USUAL_WALK: i32 = 3400;

/// Ground soldiers that can reach us together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wave {
    /// Frames from now.
    pub arrival: i32,
    pub value: i32,
    /// The base that it is seen to be marching on.
    pub target: Option<BaseIndex>,
}

#[derive(Clone, Debug, Default)]
pub struct Dangers {
    /// The whole ground army, the soonest first.
    pub waves: Vec<Wave>,
    /// When the first flyer that kills overlords can be at our front base.
    pub air: Option<Frame>,
    pub cloak: Option<Frame>,
}

impl Dangers {
    pub(super) fn reckon(intel: &Intel, world: &World) -> Self {
        let (flyer, hider) = match intel.race {
            Some(Race::Protoss) => (UnitType::Protoss_Corsair, UnitType::Protoss_Dark_Templar),
            Some(Race::Terran) => (UnitType::Terran_Wraith, UnitType::Terran_Wraith),
            Some(Race::Zerg) => (UnitType::Zerg_Mutalisk, UnitType::Zerg_Lurker),
            _ => return Self::default(),
        };
        let arrival = |kind| Some(earliest(kind, intel) + crossing(kind, world));
        Self {
            waves: waves(intel, world),
            air: if intel.air_army > 0 {
                Some(world.frame)
            } else {
                arrival(flyer)
            },
            cloak: arrival(hider),
        }
    }
}

/// The frames that a unit needs from the enemy's door to our front base.
fn crossing(kind: UnitType, world: &World) -> i32 {
    let (from, to) = (world.enemy_side(), world.front_base().center);
    let pixels = if kind.is_flyer() {
        from.distance(to)
    } else {
        let main = world.bases.enemy_main();
        let natural = main.and_then(|main| world.bases.natural_of(main, &world.terrain));
        (natural.and_then(|natural| world.ground_distance(natural.center, to)))
            .unwrap_or(USUAL_WALK)
    };
    let enemy = world.setup.opponents.first().map(|it| it.id);
    let upgrades = world.enemies.upgrades(enemy.unwrap_or_default());
    256 * pixels / rules::speed(kind, upgrades).max(1)
}

/// When it can have the first of a kind. What we have not seen was begun after we last saw its main.
fn earliest(kind: UnitType, intel: &Intel) -> Frame {
    let seen = &intel.sightings;
    if let Some(known) = seen.ready_at(kind).or(seen.first_seen(kind)) {
        return known;
    }
    let first = if intel.shows(Sign::Expansion) {
        AFTER_EXPANSION
    } else {
        FIRST_BUILDING
    };
    let needs = kind.required_units().iter().map(|&(need, _)| need);
    let is_given = |need: &UnitType| need.is_resource_depot() && need.gas_price() == 0;
    let tech = needs.filter(|need| need.is_building() && !is_given(need));
    let lurker_tech = [UnitType::Zerg_Lair, UnitType::Zerg_Hydralisk_Den];
    let research = (lurker_tech.into_iter()).filter(|_| kind == UnitType::Zerg_Lurker);
    let ready = tech.chain(research).map(|need| earliest(need, intel)).max();
    let unwatched = if kind.is_building() {
        seen.main_seen
    } else {
        Frame(0)
    };
    let start = ready.unwrap_or(Frame(first)).max(unwatched);
    start + SAVING_FRAMES + kind.required_tech().research_time() + kind.build_time()
}

/// One hatchery has too few larvae to spend its income on zerglings.
fn is_saving_for_mutalisks(intel: &Intel, now: Frame) -> bool {
    let has_one_hatchery =
        intel.count(UnitType::Zerg_Hatchery) + intel.count(UnitType::Zerg_Lair) <= 1;
    intel.race == Some(Race::Zerg)
        && (intel.shows(Sign::Air) || has_one_hatchery && now.0 >= LAIR_FRAME)
}

fn waves(intel: &Intel, world: &World) -> Vec<Wave> {
    let (now, front) = (world.frame, world.front_base().index);
    let walkers = intel.mix().into_iter().filter(|(kind, _)| !kind.is_flyer());
    let commonest = walkers.max_by_key(|&(kind, count)| count * rules::value(kind));
    let walk = commonest.map_or(0, |(kind, _)| crossing(kind, world));
    let unwatched = (intel.door).map_or(walk, |door| now - world.last_seen(door.tile()));
    let warning = (walk - unwatched).max(walk * UNWATCHED_PERCENT / 100);

    let groups = intel.groups.iter().filter(|it| it.layer == Layer::Ground);
    let mut waves: Vec<Wave> = groups
        .filter_map(|group| {
            let soonest = group.arrival(group.target.unwrap_or(front), now)?;
            // One that stood at home would have been seen to leave.
            let standing = group.arrival(front, group.last_seen).unwrap_or(0);
            Some(Wave {
                arrival: match group.target {
                    Some(_) => soonest,
                    None => soonest.max(standing.min(warning)),
                },
                value: group.value,
                target: group.target,
            })
        })
        .collect();
    let placed: i32 = waves.iter().map(|wave| wave.value).sum();
    let unseen = intel.unseen_army
        / if is_saving_for_mutalisks(intel, now) {
            4
        } else {
            1
        };
    waves.push(Wave {
        arrival: warning,
        value: (intel.seen_army + unseen - intel.air_army - placed).max(0),
        target: None,
    });
    waves.sort_by_key(|wave| wave.arrival);
    waves
}
