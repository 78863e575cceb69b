//! Drones, and the bases, hatcheries, overlords and gas that match what will be spent.

use crate::world::Kind::{Zerg_Drone, Zerg_Extractor, Zerg_Hatchery, Zerg_Overlord};

use rsbwapi::UnitType;

use super::outlook::Outlook;
use super::sunkens::COVERED_BASES;
use super::{army, tech};
use crate::economy::{GAS_RATE, Plan, Purchase, Wish, patches};
use crate::grid::Frame;
use crate::playbook::{GamePlan, Item, Sign, Target};
use crate::world::{Holder, World, rules};

/// Supply is in half units.
const SUPPLY_CAP: i32 = 400;
/// Supply is looked at this many frames past an overlord's own time, and this much is kept spare when flyers hunt them.
const OVERLORD_SLACK: i32 = 60;
const HUNTED_SUPPLY: i32 = 8;
/// With no more than this left, an overlord cannot be in time.
const LAST_SUPPLY: i32 = 2;
/// The projection errs more in a larger economy, so one part in this many is kept spare too.
const SPARE_SHARE: i32 = 32;
const DRONES_PER_EXTRACTOR: i32 = 3;
/// A base is taken when our bases have work for fewer than this many more drones.
const NEARLY_FULL: i32 = 7;
/// An army of this value can be where it is needed.
const FIELD_ARMY: i32 = 1500;
/// An enemy whose army is worth this much more than ours keeps us to the bases that we have, if they have so many patches.
const OUTMATCHED: i32 = 500;
const LASTING_PATCHES: i32 = 12;
/// Against an economy that has lost this many workers, no more drones than twice its own and so many more.
const CUT_DOWN: i32 = 12;
const DRONE_LEAD: i32 = 10;
const FEWEST_TO_WIN: i32 = 24;
/// Against one base, our pace in drones is this many percent higher.
const ONE_BASE_LEAD: i32 = 30;
/// A hatchery is added for each of these minerals that would lie unspent in this many frames.
const SURPLUS: i32 = 420;
const HATCHERY_HORIZON: i32 = 1600;
/// A hatchery that was wished for stays so for this many frames, or its drone would walk to and fro. A base
/// takes twice as long to reach.
const RESOLVE_FRAMES: i32 = 480;
/// No more hatcheries than two, one for each this many drones past the first few, and one for each of these minerals in the bank.
const DRONES_PER_HATCHERY: i32 = 8;
const FIRST_FEEDERS: i32 = 8;
const BANKED: i32 = 380;
/// Money that waits for larvae buys one more, given this many drones for each: while they can make drones in peace,
/// and otherwise.
const FEEDERS: [i32; 2] = [4, 6];
/// This many remake a whole army in a minute.
const MOST_HATCHERIES: i32 = 16;
/// Gas is planned this many frames ahead. What is due sooner than the next is not worth pulling drones for.
const GAS_HORIZON: i32 = 1600;
const GAS_DELAY: i32 = 240;
/// The drones on gas change once in this many frames at most.
const GAS_PERIOD: i32 = 96;
/// Gas is mined for tech that is no more than this many drones away.
const DRONES_AHEAD: i32 = 3;
/// Gas for one soldier of the mix is kept in hand for each hatchery, up to this much.
const MOST_RESERVE: i32 = 150;
/// For a flock that can be begun within this many frames, it is this much.
const FLOCK_FRAMES: i32 = 3200;
const FLOCK_RESERVE: i32 = 400;
/// With few drones it is minerals that limit it, as gas that is this far ahead of them shows.
const GAS_AHEAD: i32 = 200;
/// This many drones stay on minerals, and of the rest at most this many percent mine gas.
const FEWEST_MINERS: i32 = 4;
const MOST_ON_GAS: i32 = 60;
/// Another geyser is taken with this many drones for each: as a rule, and for a flock.
const DRONES_PER_GEYSER: [i32; 2] = [14, 11];

fn purchases(plan: &Plan, outlook: Outlook) -> Vec<Purchase> {
    Purchase::list(
        plan.wishes.iter().map(|&(wish, _)| wish),
        outlook.census,
        outlook.world,
    )
}

/// Without a base that has minerals, nothing else is worth buying.
pub(super) fn restore_income(outlook: Outlook, plan: &mut Plan) {
    if patches(outlook.world) == 0 {
        plan.wish(
            Wish::Bases(outlook.bases() + 1),
            "we have no base to mine from",
        );
    }
    if outlook.census.started(Zerg_Hatchery) == 0 {
        plan.wish(Wish::Have(Zerg_Hatchery, 1), "the last hatchery has fallen");
    }
}

/// Whether every base that can be walked to is taken, and only overlords can get us another.
pub(super) fn is_landlocked(world: &World) -> bool {
    let home = world.bases.home().center;
    let mut free = world
        .bases
        .all()
        .iter()
        .filter(|it| it.holder == Holder::Nobody);
    free.clone().next().is_some() && free.all(|it| world.ground_distance(home, it.center).is_none())
}

/// The drones that our bases have work for.
fn saturation(
    Outlook {
        world,
        census,
        config,
        ..
    }: Outlook,
) -> i32 {
    patches(world) * config.strategy.drones_per_ten_patches / 10
        + DRONES_PER_EXTRACTOR * census.started(Zerg_Extractor)
}

/// A small economy that only ever matches a larger one's army loses in the end, so it grows a little at a time.
pub(super) fn keep_pace(game_plan: &GamePlan, outlook: Outlook, plan: &mut Plan) {
    let Outlook {
        intel,
        census,
        config,
        ..
    } = outlook;
    let lead = ONE_BASE_LEAD * i32::from(super::defence::is_outgrowing(outlook));
    let due = (intel.workers * (config.strategy.drone_pace_percent + lead) / 100)
        .min(saturation(outlook));
    let at_once = census.finished(Zerg_Drone) + census.finished(Zerg_Hatchery);
    let most = game_plan.all_in.unwrap_or(config.strategy.max_drones);
    plan.wish(
        Wish::Have(Zerg_Drone, due.min(at_once).min(most)),
        "the enemy has more workers",
    );
    let is_full = match outlook.bases() {
        1 => outlook.drones() + DRONES_PER_EXTRACTOR >= saturation(outlook),
        _ => outlook.drones() >= saturation(outlook),
    };
    if is_full && intel.workers.min(most) > outlook.drones() && can_hold_another_base(outlook) {
        plan.wish(
            Wish::Bases(outlook.bases() + 1),
            "the enemy has more workers than our bases can use",
        );
    }
}

pub(super) fn wish_drones(game_plan: &GamePlan, outlook: Outlook, plan: &mut Plan) {
    let Outlook {
        world,
        intel,
        config,
        ..
    } = outlook;
    // Against an economy that has been cut down, soldiers end the game sooner than more drones would.
    let enough = (world.enemy_workers_killed >= CUT_DOWN)
        .then(|| (2 * intel.workers + DRONE_LEAD).max(FEWEST_TO_WIN));
    let most = enough
        .into_iter()
        .chain(game_plan.all_in)
        .fold(config.strategy.max_drones, i32::min);
    let saturation = saturation(outlook);
    plan.wish(
        Wish::Have(Zerg_Drone, most.min(saturation)),
        "there is time for drones",
    );
    if game_plan.all_in.is_none()
        && can_hold_another_base(outlook)
        && outlook.drones().min(most - NEARLY_FULL) + NEARLY_FULL > saturation
    {
        plan.wish(
            Wish::Bases(outlook.bases() + 1),
            "our bases are nearly full",
        );
    }
}

/// Whether the enemy's army would take any base that the natural's sunkens do not cover, while those that they do can last.
fn is_confined(outlook: Outlook) -> bool {
    let (world, intel) = (outlook.world, outlook.intel);
    let army = rules::total_value(world.own.iter().filter(|it| rules::is_soldier(it.kind)));
    outlook.bases() > 1
        && patches(world) >= LASTING_PATCHES
        && intel.ground_army() > army + OUTMATCHED
}

/// Takes the new bases out of the plan while we could not hold one.
pub(super) fn postpone_bases(outlook: Outlook, plan: &mut Plan) {
    if is_confined(outlook) {
        plan.wishes.retain(|(it, _)| !matches!(it, Wish::Bases(_)));
    }
}

/// Sunkens cannot cover a fourth base, so it waits for an army that can, unless the others are running dry.
fn can_hold_another_base(outlook: Outlook) -> bool {
    let (world, intel) = (outlook.world, outlook.intel);
    let army = rules::total_value(world.own.iter().filter(|it| rules::is_soldier(it.kind)));
    outlook.bases() < COVERED_BASES && !is_confined(outlook)
        || outlook.drones() > saturation(outlook) + NEARLY_FULL
        || army >= (intel.army() - intel.air_army / 2).max(FIELD_ARMY)
}

/// The hatcheries that were last wished for, and when.
#[derive(Debug, Default)]
pub(super) struct Hatcheries {
    wishes: Vec<Wish>,
    since: Frame,
}

impl Hatcheries {
    /// More larvae, when income will outgrow them. It comes last, so it takes only money that has no other use.
    pub fn wish(&mut self, is_army_short: bool, outlook: Outlook, plan: &mut Plan) {
        let Outlook { world, census, .. } = outlook;
        let is_done = self
            .wishes
            .last()
            .is_none_or(|it| it.missing(census, world) <= 0);
        let is_far = !is_army_short && matches!(self.wishes.first(), Some(Wish::Bases(_)));
        if is_done || world.frame - self.since > RESOLVE_FRAMES * (1 + i32::from(is_far)) {
            (self.wishes, self.since) = (hatcheries(is_army_short, outlook, plan), world.frame);
        }
        for &wish in &self.wishes {
            plan.wish(wish, "minerals will outgrow the larvae");
        }
    }
}

fn hatcheries(is_army_short: bool, outlook: Outlook, plan: &Plan) -> Vec<Wish> {
    let hatcheries = outlook.census.started(Zerg_Hatchery);
    let surplus = outlook
        .projection
        .after(&purchases(plan, outlook), HATCHERY_HORIZON, false)
        .minerals;
    let is_wary = is_army_short || !outlook.intel.shows(Sign::Expansion);
    let can_feed_another = hatcheries == 1
        || outlook.projection.purse.minerals >= 2 * Zerg_Hatchery.mineral_price()
        || outlook.drones() >= FEWEST_MINERS + hatcheries * FEEDERS[usize::from(is_wary)];
    // Under early pressure the bank is for the sunkens that a new base will allow.
    let is_spare = can_feed_another && !outlook.intel.shows(Sign::Pressure);
    let banked = outlook.projection.purse.minerals * i32::from(is_spare);
    // The projection leaves out the tech and the dearer units that more drones will bring on.
    let most =
        2 + (outlook.drones() - FIRST_FEEDERS).max(0) / DRONES_PER_HATCHERY + banked / BANKED;
    let more = (surplus / SURPLUS)
        .min(most.min(MOST_HATCHERIES) - hatcheries)
        .min(2);
    let rising = hatcheries - outlook.census.finished(Zerg_Hatchery);
    let is_rich = outlook.projection.purse.minerals >= (1 + rising) * Zerg_Hatchery.mineral_price();
    let is_starved = is_rich
        && outlook.projection.larvae == 0
        && can_feed_another
        && hatcheries < MOST_HATCHERIES;
    // A bank that a supply block has left buys none that the drones could not feed afterwards.
    let fed = 1 + outlook.drones() / FEEDERS[1] + outlook.projection.purse.minerals / (2 * BANKED);
    let more = more.max(is_starved.into()).min(fed.max(3) - hatcheries);
    if more <= 0 {
        return Vec::new();
    }
    let is_safe = !is_army_short
        && !outlook.intel.shows(Sign::Rush)
        && outlook
            .intel
            .dangers
            .waves
            .iter()
            .all(|it| it.target.is_none());
    let is_third_free = outlook.bases() < COVERED_BASES && !outlook.world.enemies.has_raiders();
    let is_due = outlook.bases() < 2
        || (is_third_free || hatcheries >= 2 * outlook.bases())
            && outlook.intel.shows(Sign::Expansion);
    let base = (is_safe && is_due && can_hold_another_base(outlook))
        .then_some(Wish::Bases(outlook.bases() + 1));
    // An expansion that is under way counts as one of these.
    base.into_iter()
        .chain([Wish::Have(Zerg_Hatchery, hatcheries + more)])
        .collect()
}

/// An overlord is begun when what would be bought by the time it hatches would not fit.
pub(super) fn insert_overlords(place: usize, steps: &[Target], outlook: Outlook, plan: &mut Plan) {
    let Outlook {
        world,
        census,
        projection,
        ..
    } = outlook;
    let (overlords, each) = (
        census.started(Zerg_Overlord),
        Zerg_Overlord.supply_provided(),
    );
    let provided =
        overlords * each + census.finished(Zerg_Hatchery) * Zerg_Hatchery.supply_provided();
    let used = world.holdings.supply_total - projection.purse.supply;
    let named = steps.iter().find(|it| it.item == Item::Unit(Zerg_Overlord));
    let needed = if let Some(step) = named {
        // The opening has its own, unless one has been lost, or a step before it waits while the supply runs out.
        let is_late = overlords > 1 && used + LAST_SUPPLY >= provided;
        used + each * i32::from(is_late || overlords + 1 < step.total && used >= provided)
    } else {
        let frames = Zerg_Overlord.build_time() + OVERLORD_SLACK;
        let taken = projection
            .after(&purchases(plan, outlook), frames, false)
            .supply_taken;
        used + used / SPARE_SHARE
            + taken
            + 1
            + HUNTED_SUPPLY * i32::from(outlook.intel.air_army > 0)
    };
    let missing = (needed.min(SUPPLY_CAP) - provided + each - 1).div_euclid(each);
    if missing > 0 {
        plan.wishes.insert(
            place,
            (
                Wish::Have(Zerg_Overlord, overlords + missing),
                "supply will run out".into(),
            ),
        );
    }
}

#[derive(Debug, Default)]
pub(super) struct Gas {
    next_change: Frame,
    is_short: bool,
}

impl Gas {
    /// Puts as many drones on gas as will pay for each wish by the time that minerals and larvae could.
    pub fn review(
        &mut self,
        game_plan: &GamePlan,
        is_past_opening: bool,
        is_army_short: bool,
        outlook: Outlook,
        plan: &mut Plan,
    ) {
        let extractors = outlook.census.started(Zerg_Extractor);
        if outlook.world.frame >= self.next_change {
            let (wanted, for_good) = workers_wanted(game_plan, is_past_opening, outlook, plan);
            let spare =
                (outlook.census.finished(Zerg_Drone) - FEWEST_MINERS).max(0) * MOST_ON_GAS / 100;
            // An opening's gas is wanted as soon as it can be had.
            let wanted = if wanted > 0 && !is_past_opening {
                wanted.max(DRONES_PER_EXTRACTOR)
            } else {
                wanted
            };
            let purse = outlook.projection.purse;
            // The tech that it is for waits behind soldiers, which wait for minerals.
            let is_piling_up = is_army_short
                && purse.gas > purse.minerals + GAS_AHEAD + MOST_RESERVE
                && outlook.census.started(UnitType::Zerg_Spire) == 0;
            let wanted = wanted * i32::from(!is_piling_up);
            let places = DRONES_PER_EXTRACTOR * outlook.census.finished(Zerg_Extractor);
            let workers = wanted.min(places).min(
                spare.max(
                    places
                        .min(outlook.drones() - FEWEST_MINERS)
                        .min(DRONES_PER_EXTRACTOR),
                ),
            );
            self.is_short = for_good > DRONES_PER_EXTRACTOR * extractors + 1;
            // Each change wastes a trip, so one drone too many is left where it is.
            if workers > plan.gas_workers || workers + 1 < plan.gas_workers || workers <= 0 {
                plan.gas_workers = workers.max(0);
            }
            self.next_change = outlook.world.frame + GAS_PERIOD;
        }
        let has_flock = game_plan.mix.iter().any(|(kind, _)| kind.is_flyer());
        if self.is_short
            && is_past_opening
            && extractors > 0
            && outlook.drones() >= DRONES_PER_GEYSER[usize::from(has_flock)] * (extractors + 1)
        {
            let place = plan
                .wishes
                .iter()
                .position(|(it, _)| matches!(it, Wish::Have(Zerg_Overlord, _)));
            plan.wishes.insert(
                place.map_or(1, |it| it + 1),
                (
                    Wish::Have(Zerg_Extractor, extractors + 1),
                    "gas will run short".into(),
                ),
            );
        }
    }
}

/// The drones that it takes at the worst moment, and over the whole time.
fn workers_wanted(
    game_plan: &GamePlan,
    is_past_opening: bool,
    outlook: Outlook,
    plan: &Plan,
) -> (i32, i32) {
    let mut ahead = Plan::default();
    let lines = game_plan.tech.iter().chain(&outlook.matchup().tech);
    for line in lines.filter(|it| {
        is_past_opening && it.what.drones <= outlook.drones() + DRONES_AHEAD && outlook.allows(it)
    }) {
        tech::wish(line.what.target, &String::new, outlook, &mut ahead);
    }
    ahead.wishes.splice(0..0, plan.wishes.iter().cloned());
    let dearest = army::mix(game_plan, outlook)
        .iter()
        .map(|(kind, _)| kind.gas_price())
        .max()
        .unwrap_or(0);
    let reserve = (dearest * outlook.census.finished(Zerg_Hatchery)).min(MOST_RESERVE);
    // Gas is what limits a flock, so none goes unmined from the moment that its tech is on the way.
    let is_on_the_way =
        |&&(kind, _): &&(UnitType, i32)| outlook.census.soonest_to_make(kind) < FLOCK_FRAMES;
    let main = game_plan
        .mix
        .iter()
        .max_by_key(|(_, share)| *share)
        .filter(is_on_the_way);
    let is_gas_bound =
        is_past_opening && main.is_some_and(|(kind, _)| kind.gas_price() >= kind.mineral_price());
    let purse = outlook.projection.purse;
    let reserve = match (is_gas_bound, purse.gas > purse.minerals + GAS_AHEAD) {
        (true, false) => FLOCK_RESERVE,
        (true, true) => 0,
        (false, _) => reserve,
    };
    let course = outlook
        .projection
        .run(&purchases(&ahead, outlook), GAS_HORIZON, true);
    let workers = course.iter().map(|it| {
        let missing =
            it.gas_spent + reserve * it.frames / GAS_HORIZON - outlook.projection.purse.gas;
        let each = GAS_RATE * it.frames.max(GAS_DELAY);
        (1000 * missing + each - 1) / each
    });
    workers.fold((0, 0), |(most, _), workers| (workers.max(most), workers))
}
