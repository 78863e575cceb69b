//! Sends the nearest soldiers against enemies that are at one of our bases.

use rsbwapi::UnitType;

use super::{Mission, soldiers};
use crate::combat::{is_in_walking_reach, reach};
use crate::grid::Pixel;
use crate::intel::Group;
use crate::squad::group::{Objective, Squad, Stance};
use crate::squad::{Context, Roster, posts, rally};
use crate::world::{Base, BaseIndex, Enemy, Layer, Role, Unit, UnitId, World, rules};

/// Enemies this many pixels from one of our bases are attacking it, until they have been out of sight for so many frames.
const INTRUSION: i32 = 560;
const LINGER_FRAMES: i32 = 96;
/// A vulture this many pixels from a mineral line can hit its drones.
const AT_THE_DRONES: i32 = 288;
/// A transport counts from this many frames before it is that near.
const DROP_WARNING: i32 = 96;
/// Defenders follow them this many pixels from the base.
const PURSUIT: i32 = 800;
/// Defenders are called until they are worth this many percent of the intruders.
const ODDS_PERCENT: i32 = 250;
/// Hydralisks only drive flyers off, so this many percent do.
const ANTI_AIR_PERCENT: i32 = 100;
/// Flyers that cannot shoot back are chased by hydralisks of this value, however many they are.
const CHASERS: std::ops::RangeInclusive<i32> = 200..=500;
/// With an army of this value about, only those this many pixels from the base do.
const AN_ARMY: i32 = 600;
const AT_HAND: i32 = 256;
/// This many percent of the enemy's main attack are kept back from a lesser one.
const RESERVE_PERCENT: i32 = 120;
/// A squad that is fighting this many pixels away would come too late, and lose that fight too.
const COMMITTED: i32 = 1600;
/// A squad this many pixels away is not split for intruders that it outweighs this many times.
const FAR: i32 = 1000;
const OVERKILL: i32 = 8;
/// A soldier that is already defending counts as this many pixels nearer.
const LOYALTY: i32 = 320;

/// Enemies at one of our bases.
#[derive(Clone, Copy, Debug)]
struct Intrusion {
    base: BaseIndex,
    nearest: Pixel,
    value: i32,
    is_all_air: bool,
    kills_drones: bool,
    /// The base is the main or the one before it.
    is_vital: bool,
}

#[derive(Debug, Default)]
pub(super) struct Defend {
    roster: Roster,
}

impl Mission for Defend {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        let mut intrusions: Vec<_> = world
            .bases
            .ours()
            .filter_map(|it| intrusion(it, world))
            .collect();
        intrusions.sort_by_key(|it| (!it.is_vital, -it.value));
        let (mut free, mut called) = (soldiers(offered), Vec::new());
        for intrusion in &intrusions {
            let defenders = self.call_up(intrusion, &free, context);
            free.retain(|unit| defenders.iter().all(|it| it.id != unit.id));
            called.extend(defenders.into_iter().map(|unit| (unit, intrusion.nearest)));
        }
        // A fight that has drifted out of the base is seen through.
        for squad in &self.roster.squads {
            let is_near = |at: &Pixel| {
                world
                    .bases
                    .ours()
                    .any(|base| base.center.distance(*at) < PURSUIT)
            };
            if let Some(at) = squad.contact.map(|it| it.enemy).filter(is_near) {
                let members = free.iter().filter(|it| squad.members.contains(&it.id));
                called.extend(members.map(|&unit| (unit, at)));
            }
        }
        let defenders: Vec<&Unit> = called.iter().map(|&(unit, _)| unit).collect();
        let members = self.roster.enlist(&defenders, Role::Defence, context);
        for squad in &mut self.roster.squads {
            let first = called
                .iter()
                .find(|(unit, _)| squad.members.contains(&unit.id));
            squad.objective = first.map_or(squad.objective, |&(_, at)| Objective::Attack(at));
        }
        for it in intrusions.iter().filter(|it| !it.is_vital) {
            rally::gather(
                &mut self.roster.squads,
                (it.nearest, it.value),
                &context.briefing.worth,
                world,
            );
        }
        members
    }

    fn step(&mut self, context: &mut Context) {
        self.roster.step(context);
    }

    fn squads(&self) -> Vec<&Squad> {
        self.roster.squads.iter().collect()
    }
}

impl Defend {
    /// An outlying base that cannot be held is let go.
    fn call_up<'a>(
        &self,
        intrusion: &Intrusion,
        free: &[&'a Unit],
        context: &Context,
    ) -> Vec<&'a Unit> {
        let (world, at) = (context.world, intrusion.nearest);
        let is_out_of_reach = |squad: &&&Squad| {
            let distance = squad.center.distance(at);
            // A flock can always break off, and only it can save the drones from flyers.
            let must_return =
                squad.layer == Layer::Air && intrusion.is_all_air && intrusion.kills_drones;
            (squad.stance == Stance::Engaging && distance > COMMITTED && !must_return)
                || (distance > FAR
                    && squad.layer == Layer::Air
                    && squad.value(world) > OVERKILL * intrusion.value)
        };
        let busy: Vec<_> = context.others.iter().filter(is_out_of_reach).collect();
        let can_help = |unit: &&Unit| {
            let hits_air = rules::attack(unit.kind, Layer::Air, &world.holdings.upgrades).is_some();
            (hits_air || !intrusion.is_all_air)
                && busy.iter().all(|it| !it.members.contains(&unit.id))
        };
        let mut helpers: Vec<&Unit> = free.iter().copied().filter(can_help).collect();
        let worth = &context.briefing.worth;
        let base = &world.bases.all()[intrusion.base];
        let main_attack = main_attack(intrusion, context);
        let is_harmless = intrusion.is_all_air && !intrusion.kills_drones;
        // Flyers are gone before walkers from afar get there, and an army that runs after corsairs is caught in pieces.
        let walk = if is_harmless && main_attack >= AN_ARMY {
            AT_HAND
        } else {
            FAR
        };
        helpers.retain(|it| {
            let is_near = || {
                world
                    .ground_distance(it.position, base.center)
                    .is_some_and(|it| it < walk)
            };
            !intrusion.is_all_air || it.kind.is_flyer() || is_near()
        });
        let all = helpers.iter().map(|it| worth.of(it.kind)).sum::<i32>();
        let everyone = free.iter().map(|it| worth.of(it.kind)).sum::<i32>();
        let spare = (everyone - main_attack * RESERVE_PERCENT / 100).min(all);
        let can_hold = spare + posts::fortification(base, worth, world) >= intrusion.value;
        if !(intrusion.is_vital || intrusion.is_all_air || can_hold) {
            return Vec::new();
        }
        helpers.sort_by_cached_key(|it| {
            it.position.distance(at) - LOYALTY * i32::from(self.roster.has(it.id))
        });
        let odds = if intrusion.is_all_air && helpers.iter().all(|it| !it.kind.is_flyer()) {
            ANTI_AIR_PERCENT
        } else {
            ODDS_PERCENT
        };
        let most = match (is_harmless, intrusion.is_vital) {
            (true, _) if odds == ANTI_AIR_PERCENT => spare.clamp(*CHASERS.start(), *CHASERS.end()),
            (false, false) => spare.max(intrusion.value),
            _ => all,
        };
        let mut sent = 0;
        helpers.retain(|unit| {
            let is_needed = 100 * sent <= odds * intrusion.value && sent < most;
            sent += worth.of(unit.kind);
            // Flyers are only strong together.
            is_needed || (unit.layer() == Layer::Air && unit.position.distance(at) < FAR)
        });
        helpers
    }
}

/// The value of a larger attack elsewhere, which our soldiers must stay together to meet.
fn main_attack(intrusion: &Intrusion, context: &Context) -> i32 {
    let is_larger_attack = |group: &&Group| {
        group.layer == Layer::Ground
            && group.is_menacing(context.world)
            && (intrusion.is_all_air
                || group.value > intrusion.value
                    && group.center.distance(intrusion.nearest) > PURSUIT)
    };
    let attacks = context.intel.groups.iter().filter(is_larger_attack);
    attacks.map(|it| it.value).max().unwrap_or(0)
}

fn is_transport(unit: &Unit) -> bool {
    matches!(
        unit.kind,
        UnitType::Terran_Dropship | UnitType::Protoss_Shuttle
    )
}

fn intrusion(base: &Base, world: &World) -> Option<Intrusion> {
    // A few vultures outside the sunkens would keep a whole army at home, running after them.
    let is_bait = |unit: &Unit| {
        unit.kind == UnitType::Terran_Vulture
            && unit.position.distance(base.mineral_line) > AT_THE_DRONES
            && crate::economy::buildings_at(UnitType::Zerg_Sunken_Colony, base, world)
                .any(Unit::is_completed)
    };
    let is_intruder = |enemy: &&Enemy| {
        let unit = &enemy.unit;
        let is_hostile = || {
            unit.kind.is_building()
                || rules::is_soldier(unit.kind)
                || is_transport(unit)
                || reach(enemy, Layer::Ground, world).is_some()
        };
        // A drop is met where it is heading.
        let ahead = unit
            .position
            .after(enemy.velocity, DROP_WARNING * i32::from(is_transport(unit)));
        unit.position
            .distance(base.center)
            .min(ahead.distance(base.center))
            <= INTRUSION
            && is_hostile()
            && !is_bait(unit)
            && (unit.kind.is_building() || world.frame - enemy.last_seen < LINGER_FRAMES)
            && (unit.layer() == Layer::Air
                || is_in_walking_reach(base.center, unit.position, world))
    };
    let intruders: Vec<&Unit> = world
        .enemies
        .near(base.center, 2 * INTRUSION)
        .filter(is_intruder)
        .map(|it| &it.unit)
        .collect();
    let nearness = |unit: &&&Unit| {
        (
            unit.layer() == Layer::Air,
            unit.position.distance(base.center),
        )
    };
    let nearest = intruders.iter().min_by_key(nearness)?;
    // The first to arrive are seldom all that are coming.
    let is_behind_them = |it: &&Enemy| {
        rules::is_soldier(it.unit.kind)
            && world.frame - it.last_seen < LINGER_FRAMES
            && it.unit.position.distance(nearest.position) <= INTRUSION
    };
    let force = rules::total_value(
        world
            .enemies
            .all()
            .iter()
            .filter(is_behind_them)
            .map(|it| &it.unit),
    );
    Some(Intrusion {
        base: base.index,
        nearest: nearest.position,
        value: force.max(rules::total_value(intruders.iter().copied())),
        is_all_air: nearest.layer() == Layer::Air && !is_transport(nearest),
        kills_drones: intruders
            .iter()
            .any(|it| rules::attack(it.kind, Layer::Ground, world.upgrades_of(it)).is_some()),
        is_vital: [world.bases.home().index, world.front_base().index].contains(&base.index),
    })
}
