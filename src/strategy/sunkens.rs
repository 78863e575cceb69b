//! How many sunkens take the place of soldiers, and where.

use rsbwapi::{Race, UnitType};

use super::army;
use super::outlook::Outlook;
use super::tech::is_young;
use crate::economy::{Plan, Wish, buildings_at};
use crate::grid::Frame;
use crate::playbook::{GamePlan, Sign};
use crate::world::Kind::{Zerg_Creep_Colony, Zerg_Sunken_Colony};
use crate::world::{Base, BaseIndex, World, rules};

/// A sunken takes this many frames, with the drone's walk and the colony.
const SUNKEN_FRAMES: i32 = 680;
/// Sunkens stand in for at most this many percent of what is needed: the enemy can go round them, or wait.
const SUNKEN_SHARE: i32 = 75;
/// A guess at the enemy's army buys soldiers, which can attack if it was wrong, but only this much in sunkens: as a
/// rule, and when it can have spent on little else.
const UNSEEN_LIMIT: i32 = 500;
const UNSEEN_WHEN_MASSING: i32 = 1400;
/// A natural that was empty this many frames ago has paid for nothing yet.
const STILL_EMPTY: i32 = 1440;
/// Each sunken takes a drone, so there is one for each two drones past this many.
const DRONES_KEPT: i32 = 5;
/// Sunkens that were wanted stay so for this many frames, since intel wavers while a drone walks.
const RESOLVE_FRAMES: i32 = 160;
/// With more bases than this, the sunkens at one of them count for this many percent against an attack with no known aim.
pub(super) const COVERED_BASES: i32 = 3;
const SPREAD_PERCENT: i32 = 60;
/// With two ways in, an attack goes round a wall of sunkens. So each gets this many, to hold until the army comes.
const PER_FRONT: i32 = 2;
/// From this many drones, an outlying base has a sunken for each this much that the enemy's ground army is worth.
const WORTH_GUARDING: i32 = 40;
const ARMY_PER_RAIDER: i32 = 1400;
/// A base is behind the natural unless there is a way to it that is shorter by this many pixels.
const SHORT_CUT: i32 = 500;
/// What a larva is worth in minerals, beside the price of what it becomes.
const LARVA_PRICE: i32 = 40;

/// The attack that is to be met, and what we have for it, by what they are worth.
#[derive(Clone, Copy)]
pub(super) struct Lack {
    pub needed: i32,
    pub soldiers: i32,
    /// Frames until the attack.
    pub arrival: i32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sunkens {
    base: BaseIndex,
    /// In all: at that base, and at each one beyond the natural.
    total: i32,
    outlying: i32,
    pub worth_now: i32,
    pub worth_when_done: i32,
}

impl Sunkens {
    pub fn wish(self, world: &World, plan: &mut Plan) {
        plan.wish(
            Wish::Colonies(Zerg_Sunken_Colony, self.base, self.total),
            "an attack could come before soldiers would",
        );
        for base in outlying_bases(world).filter(|_| self.outlying > 0) {
            plan.wish(
                Wish::Colonies(Zerg_Sunken_Colony, base.index, self.outlying),
                "an attack could come here as well as to the natural",
            );
        }
    }
}

/// The sunkens that were last wanted: where, how many, and when.
#[derive(Debug, Default)]
pub(super) struct Resolve {
    base: BaseIndex,
    wanted: i32,
    since: Frame,
}

impl Resolve {
    pub fn review(&mut self, lack: Lack, game_plan: &GamePlan, outlook: Outlook) -> Sunkens {
        let world = outlook.world;
        let aimed = (outlook.intel.dangers.waves.iter()).filter(|it| it.target.is_some());
        let target = aimed.max_by_key(|it| it.value).and_then(|it| it.target);
        let elsewhere = target.filter(|&it| it != world.front_base().index);
        let base = &world.bases.all()[elsewhere.unwrap_or_else(|| sunken_base(outlook))];
        let count = |kind| buildings_at(kind, base, world).count() as i32;
        let standing = count(Zerg_Sunken_Colony);

        let is_covered = target.is_some() || outlook.bases() <= COVERED_BASES;
        let percent = if is_covered { 100 } else { SPREAD_PERCENT };
        let each = (outlook.worth.of(Zerg_Sunken_Colony) * percent / 100).max(1);
        let has_two_fronts = target.is_none() && outlying_bases(world).next().is_some();
        let most = (outlook.config.strategy.max_sunkens)
            .min((outlook.drones() + standing - DRONES_KEPT) / 2)
            .min(if has_two_fronts { PER_FRONT } else { i32::MAX });
        let is_in_time = standing > 0 || elsewhere.is_none() || lack.arrival > SUNKEN_FRAMES / 2;
        let is_worth_it = is_covered
            && is_in_time
            && !is_young(base, world)
            && do_sunkens_pay(game_plan, outlook);
        let wanted = ((room(lack, outlook) + each / 2) / each).min(most) * i32::from(is_worth_it);
        if wanted >= self.wanted
            || base.index != self.base
            || world.frame - self.since > RESOLVE_FRAMES
        {
            (self.base, self.wanted, self.since) = (base.index, wanted, world.frame);
        }
        let total = self.wanted.max(standing);
        let finished = buildings_at(Zerg_Sunken_Colony, base, world).filter(|it| it.is_completed());
        let quarters = 2 * finished.count() as i32 + 2 * standing + count(Zerg_Creep_Colony);
        Sunkens {
            base: base.index,
            total,
            outlying: (self.wanted * i32::from(has_two_fronts)).max(against_raids(outlook)),
            worth_now: each * quarters / 4,
            worth_when_done: each * total,
        }
    }
}

/// The sunkens that each outlying base needs against the few soldiers that an army can spare, while ours is elsewhere.
fn against_raids(outlook: Outlook) -> i32 {
    let walkers = outlook.intel.army() - outlook.intel.air_army;
    let pays =
        outlook.drones() >= WORTH_GUARDING && !outlook.worth.is_outclassed(Zerg_Sunken_Colony);
    (walkers / ARMY_PER_RAIDER).min(PER_FRONT) * i32::from(pays)
}

/// The part of the need that sunkens may meet.
fn room(
    Lack {
        needed, soldiers, ..
    }: Lack,
    outlook: Outlook,
) -> i32 {
    // What is not seen is as likely to fly: of a Protoss with a stargate, and of a Zerg once we have a lair ourselves.
    let may_fly = match outlook.intel.race {
        Some(Race::Protoss) => outlook.intel.shows(Sign::Air),
        Some(Race::Zerg) => outlook.census.started(UnitType::Zerg_Lair) > 0,
        _ => false,
    };
    let unseen = match (is_massing(outlook), outlying_bases(outlook.world).next()) {
        _ if may_fly => 0,
        (true, _) => UNSEEN_WHEN_MASSING,
        (false, None) => UNSEEN_LIMIT,
        // Soldiers can go to either front.
        (false, Some(_)) => 0,
    };
    let certain = (outlook.intel.seen_army - outlook.intel.air_army + unseen).min(needed);
    (certain - soldiers).min(needed * SUNKEN_SHARE / 100)
}

/// The natural has no creep until its hatchery is done, and zerglings run straight past it.
pub(super) fn sunken_base(Outlook { world, intel, .. }: Outlook) -> BaseIndex {
    /// A colony that is begun with enemy soldiers within this many pixels dies unfinished.
    const BESIEGED: i32 = 400;

    let (front, home) = (world.front_base(), world.bases.home());
    let colonies = |base| {
        let kinds = [UnitType::Zerg_Sunken_Colony, UnitType::Zerg_Creep_Colony];
        kinds
            .into_iter()
            .flat_map(move |kind| buildings_at(kind, base, world))
    };
    let is_besieged = intel.shows(Sign::Pressure)
        && colonies(front).next().is_none()
        && intel
            .groups
            .iter()
            .any(|it| it.members.len() > 1 && it.center.distance(front.center) < BESIEGED);
    let is_rushed = intel.shows(Sign::Rush) || intel.race == Some(Race::Zerg);
    let is_early = intel.shows(Sign::Rush) || intel.shows(Sign::Pressure);
    let is_begun = is_early && colonies(home).next().is_some();
    if home.is_ours() && ((is_rushed && is_young(front, world)) || is_besieged || is_begun) {
        home.index
    } else {
        front.index
    }
}

/// Whether a Protoss, or a Terran without mech, is seen to be putting all of one base into soldiers that walk.
pub(super) fn is_massing(Outlook { world, intel, .. }: Outlook) -> bool {
    let natural =
        (world.bases.enemy_main()).and_then(|it| world.bases.natural_of(it, &world.terrain));
    let is_seen_empty = natural.is_some_and(|it| {
        !it.is_enemys() && world.frame - world.last_seen(it.center.tile()) < STILL_EMPTY
    });
    let is_one_base_build = !intel.shows(Sign::Expansion)
        && [Sign::OneGateCore, Sign::TwoGate, Sign::TwoRax]
            .into_iter()
            .any(|it| intel.shows(it));
    (is_seen_empty || is_one_base_build)
        && intel.race != Some(Race::Zerg)
        && !intel.shows(Sign::Mech)
        && !intel.shows(Sign::Air)
}

/// Our finished bases that an attack can reach without passing the natural.
fn outlying_bases(world: &World) -> impl Iterator<Item = &Base> {
    let front = world.front_base();
    let walk = |base: &Base| world.ground_distance(world.enemy_side(), base.center);
    let is_behind = move |base: &Base| {
        let onward = world.ground_distance(front.center, base.center);
        (walk(base).zip(walk(front)).zip(onward))
            .is_none_or(|((direct, to_front), onward)| direct + SHORT_CUT >= to_front + onward)
    };
    world.bases.ours().filter(move |base| {
        base.index != world.bases.home().index && !is_young(base, world) && !is_behind(base)
    })
}

/// Whether a sunken holds off as much for its price as a soldier does, or there are minerals but no larvae.
fn do_sunkens_pay(game_plan: &GamePlan, outlook: Outlook) -> bool {
    if outlook.worth.is_outclassed(Zerg_Sunken_Colony) {
        return false;
    }
    let for_price = |kind: UnitType| {
        let hatched = 1 + i32::from(kind.is_two_units_in_one_egg());
        100 * hatched * outlook.worth.of(kind) / (hatched * rules::value(kind) + LARVA_PRICE)
    };
    let mix = army::mix(game_plan, outlook);
    let best = mix
        .iter()
        .map(|&(kind, _)| for_price(kind))
        .max()
        .unwrap_or(0);
    let projection = outlook.projection;
    let lacks_larvae =
        projection.larvae == 0 && projection.purse.minerals >= Zerg_Creep_Colony.mineral_price();
    for_price(Zerg_Sunken_Colony) >= best
        || (lacks_larvae && 2 * for_price(Zerg_Sunken_Colony) > best)
}

/// A creep colony that no wish has a use for becomes a sunken. `place` is where in the whole plan that comes.
pub(super) fn finish_spare_colonies(place: usize, outlook: Outlook, plan: &mut Plan) {
    let world = outlook.world;
    for base in world.bases.ours() {
        let count = |kind| buildings_at(kind, base, world).count() as i32;
        let spores = plan.wishes.iter().filter_map(|&(wish, _)| match wish {
            Wish::Colonies(UnitType::Zerg_Spore_Colony, at, _) if at == base.index => {
                Some(wish.missing(outlook.census, world))
            }
            _ => None,
        });
        let spare = count(Zerg_Creep_Colony) - spores.fold(0, i32::max);
        if spare > 0 {
            let total = count(Zerg_Sunken_Colony) + spare;
            let wish = Wish::Colonies(Zerg_Sunken_Colony, base.index, total);
            plan.wishes
                .insert(place, (wish, "its colony stands already".into()));
        }
    }
}
