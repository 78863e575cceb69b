//! Which soldiers to make.

use rsbwapi::{TechType, UnitType};

use super::outlook::Outlook;
use super::tech;
use crate::economy::{Plan, Wish};
use crate::playbook::{GamePlan, Sign};
use crate::world::rules;

/// More soldiers than these, by what they are worth, are not planned at once.
const MOST_AT_ONCE: i32 = 4000;
/// Zerglings that the mix does not call for are made from minerals past this, which gas cannot keep up with.
const SPARE_MINERALS: i32 = 350;
/// Until its army is worth this much, a Terran with a factory is taken to be making vultures.
const FIRST_MACHINES: i32 = 250;
/// Past this supply, in half units, the rest is kept for the flyers that the last buildings need.
const ROOM_FOR_FLYERS: i32 = 120;

pub(super) fn can_make(kind: UnitType, Outlook { census, world, .. }: Outlook) -> bool {
    let tech = kind.required_tech();
    census.wait_to_make(kind) == Some(0)
        && (tech == TechType::None || world.holdings.upgrades.knows(tech))
        && (kind.gas_price() == 0 || census.finished(UnitType::Zerg_Extractor) > 0)
}

/// Against vultures zerglings only die, so larvae wait for something better.
pub(super) fn is_futile(Outlook { intel, world, .. }: Outlook) -> bool {
    intel.shows(Sign::Mech)
        && !intel.shows(Sign::Beaten)
        && (world.enemies.has_raiders() || intel.seen_army < FIRST_MACHINES)
}

/// The part of the plan's mix that can be made now.
pub(super) fn mix(game_plan: &GamePlan, outlook: Outlook) -> Vec<(UnitType, i32)> {
    let is_crowded =
        outlook.intel.shows(Sign::Islands) && outlook.world.holdings.supply_used > ROOM_FOR_FLYERS;
    let mut mix = game_plan.mix.clone();
    mix.retain(|&(kind, _)| can_make(kind, outlook) && (kind.is_flyer() || !is_crowded));
    let is_futile = is_futile(outlook);
    mix.retain(|&(kind, _)| kind != UnitType::Zerg_Zergling || !is_futile);
    if mix.is_empty() && !is_crowded && !is_futile {
        mix.push((UnitType::Zerg_Zergling, 100));
    }
    mix
}

/// Wishes for soldiers that are worth `worth` together, each of the kind that is furthest below its share.
pub(super) fn wish(worth: i32, game_plan: &GamePlan, outlook: Outlook, plan: &mut Plan) {
    let census = outlook.census;
    let mut kinds: Vec<(UnitType, i32, i32)> = (mix(game_plan, outlook).into_iter())
        .map(|(kind, share)| (kind, share, census.started(kind)))
        .collect();
    let mut left = worth.min(MOST_AT_ONCE);
    while left > 0
        && let Some((kind, _, count)) = kinds
            .iter_mut()
            .min_by_key(|(kind, share, count)| (count + 1) * rules::value(*kind) * 100 / share)
    {
        let hatched = 1 + i32::from(kind.is_two_units_in_one_egg());
        *count += hatched;
        left -= hatched * outlook.worth.of(*kind).max(rules::value(*kind) / 2);
        let is_morphed = kind.what_builds().0 != UnitType::Zerg_Larva;
        let wishes = if is_morphed {
            tech::units(*kind, *count, outlook)
        } else {
            vec![Wish::Have(*kind, *count)]
        };
        plan.wishes.extend(
            wishes
                .into_iter()
                .map(|it| (it, "the army needs it".into())),
        );
    }
    if worth > 0
        && outlook.projection.purse.minerals > SPARE_MINERALS * (1 + i32::from(is_futile(outlook)))
        && !outlook.intel.shows(Sign::Islands)
    {
        wish_zerglings(worth, outlook, plan);
    }
}

/// For when there is no time to wait for gas.
pub(super) fn wish_zerglings(worth: i32, outlook: Outlook, plan: &mut Plan) {
    let zergling = UnitType::Zerg_Zergling;
    let more = worth.min(MOST_AT_ONCE) / outlook.worth.of(zergling).max(1) + 1;
    plan.wish(
        Wish::Have(zergling, outlook.census.started(zergling) + more),
        "gas is short",
    );
}

/// Every larva that is left.
pub(super) fn wish_all(game_plan: &GamePlan, outlook: Outlook, plan: &mut Plan) {
    wish(MOST_AT_ONCE, game_plan, outlook, plan);
}

pub(super) fn wish_counters(outlook: Outlook, plan: &mut Plan) {
    for counter in outlook
        .matchup()
        .counters
        .iter()
        .filter(|it| can_make(it.unit, outlook))
    {
        let total =
            ((outlook.intel.count(counter.enemy) * counter.percent + 50) / 100).min(counter.most);
        for wish in tech::units(counter.unit, total, outlook) {
            plan.wish(wish, "it counters what the enemy has");
        }
    }
}
