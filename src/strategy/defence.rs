//! Soldiers and sunkens just in time for the earliest attack: what could not be made after it is seen to set out.

use rsbwapi::{Race, UnitType};

use crate::world::Kind::{Zerg_Creep_Colony, Zerg_Sunken_Colony};

use super::outlook::Outlook;
use super::{army, tech};
use crate::economy::{Plan, Purchase, Wish, buildings_at};
use crate::grid::Frame;
use crate::playbook::{GamePlan, Sign};
use crate::words;
use crate::world::{Base, BaseIndex, Decision, World, rules};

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
/// A base is behind the natural unless there is a way to it that is shorter by this many pixels.
const SHORT_CUT: i32 = 500;
/// Soldiers yet to be made may be this many percent of the answer to an attack, or all of it up to this value.
const LATER_PERCENT: i32 = 30;
const SMALL_BATTLE: i32 = 350;
/// With this many drones an economy is grown, and can afford an army that is larger by this many percent of the enemy's.
const GROWN: i32 = 36;
const GROWN_PERCENT: i32 = 28;
/// This many drones on two bases mine as much as one base can. Against that, the army is larger by this many percent.
const ONE_BASE: i32 = 19;
const ALL_IN_PERCENT: i32 = 15;
/// A lead of this many drones is turned into this many percent more.
const DRONE_LEAD: i32 = 6;
const SURPLUS_PERCENT: i32 = 25;
/// Upgrades and late tech go on while the army is no more than this many percent short.
const TECH_SLACK: i32 = 15;
/// Flyers draw our fire and kill overlords, so they count for this many percent of their value.
const FLYERS_PERCENT: i32 = 30;
/// What a larva is worth in minerals, beside the price of what it becomes.
const LARVA_PRICE: i32 = 40;
/// An attack that is this many frames away cannot wait for gas.
const NO_TIME: i32 = 500;
/// An army that has been coming for this many frames, and has killed nothing for so many, is content to contain us.
const CONTAIN_FRAMES: i32 = 900;
const LULL_FRAMES: i32 = 160;
/// A guess of less than this value is not worth a larva.
const NEGLIGIBLE: i32 = 40;
/// A change in what larvae are for is logged once in this many frames at most.
const LOG_FRAMES: i32 = 480;

/// What is lacking.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Need {
    base: BaseIndex,
    /// In all, at that base.
    sunkens: i32,
    /// In all, at each base beyond the natural.
    outlying: i32,
    /// By what they are worth.
    pub soldiers: i32,
    /// The part of that which cannot wait for upgrades and late tech.
    pub pressing: i32,
    /// The part that is for an attack that is under way.
    urgent: i32,
    /// Frames until the attack.
    arrival: i32,
}

#[derive(Debug, Default)]
pub(super) struct Defence {
    sunkens: (BaseIndex, i32, Frame),
    /// When the present attack set out, and when it was last seen to be coming.
    attack: Option<(Frame, Frame)>,
    is_arming: bool,
    next_log: Frame,
}

impl Defence {
    pub fn review(
        &mut self,
        game_plan: &GamePlan,
        outlook: Outlook,
        decisions: &mut Vec<Decision>,
    ) -> Need {
        let Outlook {
            world,
            intel,
            worth,
            config,
            ..
        } = outlook;
        let (mut needed, mut under_way, mut arrival) = (0, 0, 0);
        // Against a Zerg's flyers there are only flyers, which the plan makes anyway.
        let mut value =
            intel.air_army * FLYERS_PERCENT / 100 * i32::from(intel.race != Some(Race::Zerg));
        let is_far_ahead = outlook.drones() >= intel.workers.max(GROWN) + DRONE_LEAD;
        let percent = config.strategy.army_percent
            + if outlook.drones() >= GROWN {
                GROWN_PERCENT
            } else {
                ALL_IN_PERCENT * i32::from(outmines_an_all_in(outlook))
            }
            + SURPLUS_PERCENT * i32::from(is_far_ahead);
        for wave in &intel.dangers.waves {
            value += wave.value * percent / 100;
            let later = if wave.target.is_some() {
                0
            } else {
                reinforcements(wave.arrival, game_plan, outlook)
            };
            let later = later.min(most_later(value, outlook));
            if value - later > needed {
                (needed, arrival) = (value - later, wave.arrival);
            }
            under_way = if wave.target.is_some() {
                value
            } else {
                under_way
            };
        }
        under_way *= i32::from(!self.is_contained(under_way > 0, world));
        let aimed = intel.dangers.waves.iter().filter(|it| it.target.is_some());
        let target = aimed.max_by_key(|it| it.value).and_then(|it| it.target);
        let is_outlying = |&it: &BaseIndex| it != world.front_base().index;
        let base = target
            .filter(is_outlying)
            .unwrap_or_else(|| tech::sunken_base(outlook));
        let count = |kind| buildings_at(kind, &world.bases.all()[base], world).count() as i32;
        let standing = count(Zerg_Sunken_Colony);
        let soldiers = outlook
            .census
            .kinds()
            .map(|(kind, count)| count * worth.of(kind) * i32::from(!kind.is_building()));
        let soldiers: i32 = soldiers.sum();

        let is_covered = target.is_some() || outlook.bases() <= COVERED_BASES;
        let sunken = (worth.of(Zerg_Sunken_Colony) * if is_covered { 100 } else { SPREAD_PERCENT }
            / 100)
            .max(1);
        let unseen = match (is_massing(outlook), outlying_bases(world).next()) {
            (true, _) => UNSEEN_WHEN_MASSING,
            (false, None) => UNSEEN_LIMIT,
            // Soldiers can go to either front.
            (false, Some(_)) => 0,
        };
        let certain = (intel.seen_army - intel.air_army + unseen).min(needed);
        let room = (certain - soldiers).min(needed * SUNKEN_SHARE / 100);
        let most = config
            .strategy
            .max_sunkens
            .min((outlook.drones() + standing - DRONES_KEPT) / 2);
        let has_two_fronts = target.is_none() && outlying_bases(world).next().is_some();
        let most = most.min(if has_two_fronts { PER_FRONT } else { most });
        let is_in_time = standing > 0
            || target.is_none_or(|it| !is_outlying(&it))
            || arrival > SUNKEN_FRAMES / 2;
        let wanted = if is_covered
            && is_in_time
            && !tech::is_young(&world.bases.all()[base], world)
            && do_sunkens_pay(game_plan, outlook)
        {
            ((room + sunken / 2) / sunken).min(most)
        } else {
            0
        };
        if wanted >= self.sunkens.1
            || base != self.sunkens.0
            || world.frame - self.sunkens.2 > RESOLVE_FRAMES
        {
            self.sunkens = (base, wanted, world.frame);
        }
        let sunkens = self.sunkens.1.max(standing);
        // An early attack does not wait for colonies, and kills those that it finds unfinished.
        let is_hurried = under_way > 0 || intel.shows(Sign::Pressure) || intel.shows(Sign::Rush);
        let finished = buildings_at(Zerg_Sunken_Colony, &world.bases.all()[base], world)
            .filter(|it| it.is_completed());
        let begun =
            sunken * (2 * finished.count() as i32 + 2 * standing + count(Zerg_Creep_Colony)) / 4;
        let lacking =
            needed - soldiers - if is_hurried { begun } else { sunkens * sunken } - NEGLIGIBLE;
        let need = Need {
            base,
            sunkens,
            outlying: self.sunkens.1 * i32::from(has_two_fronts),
            soldiers: lacking,
            pressing: lacking - needed * TECH_SLACK / 100,
            urgent: under_way - soldiers - begun,
            arrival,
        };
        self.log(need, outlook, decisions);
        need
    }

    /// Whether the enemy has been at our door for long, and is not pressing in.
    fn is_contained(&mut self, is_coming: bool, world: &World) -> bool {
        let now = world.frame;
        self.attack
            .take_if(|(_, seen)| now - *seen > CONTAIN_FRAMES);
        if is_coming {
            self.attack.get_or_insert((now, now)).1 = now;
        }
        self.attack
            .is_some_and(|(since, _)| now - since > CONTAIN_FRAMES)
            && now - world.last_own_death > LULL_FRAMES
    }

    fn log(
        &mut self,
        need: Need,
        Outlook { world, intel, .. }: Outlook,
        decisions: &mut Vec<Decision>,
    ) {
        let is_arming = need.soldiers > 0 || need.urgent > 0;
        if is_arming == self.is_arming || world.frame < self.next_log {
            return;
        }
        (self.is_arming, self.next_log) = (is_arming, world.frame + LOG_FRAMES);
        let kinds = world.own.iter().map(|it| it.kind);
        let ours =
            words::force(kinds.filter(|&it| rules::is_soldier(it) || it == Zerg_Sunken_Colony));
        let theirs = intel.describe_army();
        let (choice, reason) = if is_arming {
            let time = words::clock(world.frame.0 + need.arrival);
            (
                "make soldiers",
                format!("we have {ours}, and by {time} could face {theirs}"),
            )
        } else {
            (
                "make drones",
                format!("we have {ours}, and time to make the rest of an answer to {theirs}"),
            )
        };
        decisions.push(Decision {
            squad: None,
            choice: choice.to_owned(),
            reason,
        });
    }
}

/// Whether a Protoss, or a Terran without mech, is seen to be staying on one base.
fn is_massing(Outlook { world, intel, .. }: Outlook) -> bool {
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
}

/// Then it is enough to survive.
fn outmines_an_all_in(outlook: Outlook) -> bool {
    outlook.drones() >= ONE_BASE && outlook.bases() > 1 && is_massing(outlook)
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
        base.index != world.bases.home().index && !tech::is_young(base, world) && !is_behind(base)
    })
}

/// Soldiers that hatch all over the map come to a large battle one by one. And with the better economy already, there is
/// nothing to gain by cutting it fine.
fn most_later(attack: i32, outlook: Outlook) -> i32 {
    let is_ahead =
        outlook.drones() >= outlook.intel.workers.max(GROWN) || outmines_an_all_in(outlook);
    (attack * LATER_PERCENT / 100).max(SMALL_BATTLE) * i32::from(!is_ahead)
}

/// The worth of the soldiers that can still join a fight that begins in so many frames.
fn reinforcements(arrival: i32, game_plan: &GamePlan, outlook: Outlook) -> i32 {
    let Outlook {
        world,
        worth,
        config,
        ..
    } = outlook;
    let mut mix = army::mix(game_plan, outlook);
    mix.retain(|&(kind, _)| {
        kind.what_builds().0 == UnitType::Zerg_Larva && army::can_make(kind, outlook)
    });
    let Some(&(kind, _)) = mix.iter().max_by_key(|(_, share)| *share) else {
        return 0;
    };
    let frames = arrival + config.strategy.hold_frames - kind.build_time();
    let per_egg = |it: UnitType| worth.of(it) * (1 + i32::from(it.is_two_units_in_one_egg()));
    // There is time for no overlord but those that are under way.
    let overlords = outlook.census.started(UnitType::Zerg_Overlord)
        - outlook.census.finished(UnitType::Zerg_Overlord);
    let room = (outlook.projection.purse.supply
        + overlords * UnitType::Zerg_Overlord.supply_provided())
        / UnitType::Zerg_Hydralisk.supply_required();
    let makes = |it| {
        per_egg(it)
            * outlook
                .projection
                .after(&[Purchase::eggs(it, room, world)], frames, false)
                .eggs
    };
    makes(kind).max(makes(UnitType::Zerg_Zergling))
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

/// What comes before tech: the sunkens, which take longest, and soldiers for an attack that is under way.
pub(super) fn wish_urgent(need: Need, game_plan: &GamePlan, outlook: Outlook, plan: &mut Plan) {
    plan.wish(
        Wish::Colonies(Zerg_Sunken_Colony, need.base, need.sunkens),
        "an attack could come before soldiers would",
    );
    for base in outlying_bases(outlook.world).filter(|_| need.outlying > 0) {
        plan.wish(
            Wish::Colonies(Zerg_Sunken_Colony, base.index, need.outlying),
            "an attack could come here as well as to the natural",
        );
    }
    if need.urgent > 0 {
        plan.wish(
            Wish::Have(UnitType::Zerg_Spawning_Pool, 1),
            "an attack is coming",
        );
        army::wish(need.urgent, game_plan, outlook, plan);
        if need.arrival < NO_TIME
            && !army::is_futile(outlook)
            && outlook.projection.purse.gas < UnitType::Zerg_Hydralisk.gas_price()
        {
            army::wish_zerglings(need.urgent, outlook, plan);
        }
    }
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
