//! An army just in time for the earliest attack: what could not be made after it is seen to set out.

use rsbwapi::{Race, UnitType};

use crate::world::Kind::Zerg_Sunken_Colony;

use super::army;
use super::outlook::Outlook;
use super::sunkens::{Lack, Resolve, Sunkens, is_massing};
use crate::economy::{Plan, Purchase, Wish};
use crate::grid::Frame;
use crate::playbook::{GamePlan, Sign};
use crate::words;
use crate::world::{Decision, World, rules};

/// Soldiers yet to be made may be this many percent of the answer to an attack, or all of it up to this value.
const LATER_PERCENT: i32 = 30;
const SMALL_BATTLE: i32 = 350;
/// With this many drones an economy is grown, and can afford an army that is larger by this many percent of the enemy's.
const GROWN: i32 = 40;
const GROWN_PERCENT: i32 = 28;
/// This many drones on two bases clearly outmine one base. Until then the army is smaller by this many percent, and more of it
/// is left for later, since matching one base soldier for soldier leaves no larvae to get ahead with.
const ONE_BASE: i32 = 28;
const DRONING_PERCENT: i32 = 20;
const LATER_WHEN_DRONING: i32 = 550;
/// A lead of this many drones is turned into this many percent more.
const DRONE_LEAD: i32 = 6;
const SURPLUS_PERCENT: i32 = 25;
/// Upgrades and late tech go on while the army is no more than this many percent short.
const TECH_SLACK: i32 = 15;
/// Flyers draw our fire and kill overlords, so they count for this many percent of their value.
const FLYERS_PERCENT: i32 = 30;
/// An attack that is this many frames away cannot wait for gas.
const NO_TIME: i32 = 500;
/// An army that has been coming for this many frames, and has killed nothing for so many, is content to contain us.
const CONTAIN_FRAMES: i32 = 900;
const LULL_FRAMES: i32 = 160;
/// A guess of less than this value is not worth a larva: as a rule, and against an enemy that has expanded.
const NEGLIGIBLE: [i32; 2] = [40, 200];
/// A change in what larvae are for is logged once in this many frames at most.
const LOG_FRAMES: i32 = 480;

/// What is lacking.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Need {
    sunkens: Sunkens,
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
    sunkens: Resolve,
    /// When the present attack set out, and when it was last seen to be coming.
    attack: Option<(Frame, Frame)>,
    is_arming: bool,
    next_log: Frame,
}

impl Defence {
    pub fn review(
        &mut self,
        game_plan: &GamePlan,
        zerglings_away: i32,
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
                -DRONING_PERCENT * i32::from(is_outgrowing(outlook))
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
        let soldiers = outlook
            .census
            .kinds()
            .map(|(kind, count)| count * worth.of(kind) * i32::from(!kind.is_building()));
        let soldiers =
            soldiers.sum::<i32>() - zerglings_away * worth.of(UnitType::Zerg_Zergling) / 2;

        let lack = Lack {
            needed,
            soldiers,
            arrival,
        };
        let sunkens = self.sunkens.review(lack, game_plan, outlook);
        // An early attack does not wait for colonies, and kills those that it finds unfinished.
        let is_hurried = under_way > 0 || intel.shows(Sign::Pressure) || intel.shows(Sign::Rush);
        let held = if is_hurried {
            sunkens.worth_now
        } else {
            sunkens.worth_when_done
        };
        let is_calm = intel.shows(Sign::Expansion) && !is_hurried;
        let lacking = needed - soldiers - held - NEGLIGIBLE[usize::from(is_calm)];
        let need = Need {
            sunkens,
            soldiers: lacking,
            pressing: lacking - needed * TECH_SLACK / 100,
            urgent: under_way - soldiers - sunkens.worth_now,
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

/// Whether two bases of ours are still filling up against a Protoss on one, whose slow army gives warning.
pub(super) fn is_outgrowing(outlook: Outlook) -> bool {
    outlook.drones() < ONE_BASE
        && outlook.bases() > 1
        && outlook.race() == Some(Race::Protoss)
        && !outlook.intel.shows(Sign::Expansion)
        && !outlook.intel.shows(Sign::Rush)
}

/// Soldiers that hatch all over the map come to a large battle one by one. And with the better economy already, there is
/// nothing to gain by cutting it fine.
fn most_later(attack: i32, outlook: Outlook) -> i32 {
    let enough = if is_massing(outlook) && outlook.bases() > 1 {
        ONE_BASE
    } else {
        outlook.intel.workers.max(GROWN)
    };
    let least = if is_outgrowing(outlook) {
        LATER_WHEN_DRONING
    } else {
        SMALL_BATTLE
    };
    (attack * LATER_PERCENT / 100).max(least) * i32::from(outlook.drones() < enough)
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

/// What comes before tech: the sunkens, which take longest, and soldiers for an attack that is under way.
pub(super) fn wish_urgent(need: Need, game_plan: &GamePlan, outlook: Outlook, plan: &mut Plan) {
    need.sunkens.wish(outlook.world, plan);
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
