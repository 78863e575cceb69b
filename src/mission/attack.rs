//! The army: every soldier that no other mission needs. It waits where the enemy will come, and moves out when it is
//! the stronger.

use super::{Mission, soldiers};
use crate::allocator::Owner;
use crate::combat::defence_near;
use crate::grid::{Frame, Pixel};
use crate::intel::Group;
use crate::playbook::{Sign, Tactic};
use crate::squad::group::{Objective, Squad};
use crate::squad::{Context, Roster, posts, rally};
use crate::words;
use crate::world::{Base, Layer, Role, Unit, UnitId, World, rules};

/// Before this frame the unseen army is left out: it would keep the first zerglings at home, and they can run.
const FIRST_ZERGLINGS: i32 = 4800;
/// Reinforcements wait at home until they are worth this much, or a quarter of the army.
const CONVOY: i32 = 500;
/// A squad this many pixels from its post has left home.
const AWAY: i32 = 640;
/// A squad of this many is an army for flyers to keep with.
const ARMY: usize = 8;
/// From this supply, in half units, waiting gains nothing.
const MAXED: i32 = 360;
/// The present target is kept unless another is this many pixels nearer, or that much less defended.
const LOYALTY: i32 = 1000;
const SAME_PLACE: i32 = 200;
/// An all-in moves out against this many percent of the usual odds.
const ALL_IN_PERCENT: i32 = 60;
/// An outlying base is held against a group when our army is worth this share of it, in percent.
const HOLDING_PERCENT: i32 = 85;
/// An enemy group is turned to when it is worth this share of our army, in percent.
const WORTH_MEETING: i32 = 25;
/// An army of this value leaves its sunkens for a group that is this many frames from a base of ours...
const FIELD_ARMY: i32 = 1200;
const SALLY_FRAMES: i32 = 280;
/// ...at these odds to begin and to go on, counting the enemy's within this many pixels of it.
const SALLY_PERCENTS: [i32; 2] = [135, 105];
const SUPPORT: i32 = 1000;

#[derive(Debug, Default)]
pub(super) struct Attack {
    roster: Roster,
    has_moved_out: bool,
    /// It is going for a weaker force at our door, though the whole of the enemy's is too strong.
    is_sallying: bool,
    target: Option<Pixel>,
}

impl Mission for Attack {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let (world, army) = (context.world, soldiers(offered));
        let members = self.roster.enlist(&army, Role::Army, context);
        let [ours, theirs] = self.weigh_armies(&army, context);
        let value = rules::total_value(army.iter().copied());
        let coming = (context.intel.groups.iter())
            .filter(|it| it.layer == Layer::Ground && it.target.is_some())
            .max_by_key(|it| it.value)
            .filter(|it| 100 * it.value >= WORTH_MEETING * value);
        // An outlying base is no place to be caught by a stronger army.
        let threatened = coming.and_then(|group| {
            let base = &world.bases.all()[group.target?];
            let sunkens = posts::fortification(base, &context.briefing.worth, world);
            (100 * (ours + sunkens) >= HOLDING_PERCENT * group.value).then_some(base)
        });
        let base = threatened.filter(|it| {
            it.index != world.front_base().index && it.index != world.bases.home().index
        });
        let post = posts::post(base.unwrap_or(posts::stronghold(world)), army.len(), world);
        self.target = self.choose_target(coming, world);
        self.weigh_sally(coming, ours, context);

        let walkers = self
            .roster
            .squads
            .iter()
            .filter(|it| it.layer == Layer::Ground);
        let main = walkers.max_by_key(|squad| squad.members.len());
        let convoy = main.map_or(0, |it| it.value(world) / 4).min(CONVOY);
        let escorted = main
            .filter(|it| it.members.len() >= ARMY)
            .map(|it| it.center);
        let onward = self.target.map_or(Objective::Search, Objective::Attack);
        for squad in &mut self.roster.squads {
            let is_ready = squad.center.distance(post) > AWAY || squad.value(world) >= convoy;
            squad.objective = match (squad.layer, escorted) {
                (Layer::Air, Some(army)) => Objective::Guard(army),
                _ if (self.has_moved_out || self.is_sallying)
                    && is_ready
                    && squad.units(world).any(|it| it.kind.can_attack()) =>
                {
                    onward
                }
                _ => Objective::Guard(post),
            };
        }
        if let Some(target) = self.target {
            rally::gather(
                &mut self.roster.squads,
                (target, theirs),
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

impl Attack {
    /// The gap between the two thresholds keeps the army from marching to and fro. Returns ours and theirs.
    fn weigh_armies(&mut self, army: &[&Unit], context: &mut Context) -> [i32; 2] {
        let (world, intel, config) = (context.world, context.intel, &context.config.army);
        let worth = &context.briefing.worth;
        // Both sides' flyers are off raiding as often as not, and staying at home is no answer to theirs.
        let weight =
            |unit: &Unit| worth.of(unit.kind) / if unit.layer() == Layer::Air { 2 } else { 1 };
        // Those that defend a base will not be there. Flocks and runbys will, or draw as much away.
        let is_raiding = |unit: &&Unit| {
            let owner = context.allocator.owner(unit.id);
            matches!(owner, Some(Owner::Mission(Tactic::Harass | Tactic::Runby)))
        };
        let all = (army.iter().copied()).chain(world.own.iter().filter(is_raiding));
        let ours: i32 = all.clone().map(weight).sum();
        let unseen = intel.unseen_army
            * i32::from(world.frame.0 >= FIRST_ZERGLINGS || intel.shows(Sign::Pressure));
        let theirs = intel.seen_army + unseen - intel.air_army * 2 / 3;
        let usual = if self.has_moved_out {
            config.withdraw_percent
        } else {
            config.attack_percent
        };
        let needed = if context.briefing.is_all_in {
            usual * ALL_IN_PERCENT / 100
        } else {
            usual
        };
        let is_awaiting_attack =
            intel.shows(Sign::Pressure) && ours < 2 * theirs && !context.briefing.is_all_in;
        let moves_out = ours * 100 >= theirs * needed && !is_awaiting_attack
            || world.holdings.supply_used > MAXED
            || intel.shows(Sign::Beaten) && ours >= intel.seen_army;
        if std::mem::replace(&mut self.has_moved_out, moves_out) != moves_out
            && theirs > 0
            && !army.is_empty()
        {
            let force = words::force(all.map(|unit| unit.kind));
            let reason = format!(
                "{force} are worth {}% of {}, where {needed}% are needed",
                100 * ours / theirs,
                intel.describe_army()
            );
            context.decide(
                None,
                if moves_out { "move out" } else { "stay home" },
                reason,
            );
        }
        [ours, theirs]
    }

    fn weigh_sally(&mut self, coming: Option<&Group>, ours: i32, context: &mut Context) {
        let (world, intel) = (context.world, context.intel);
        let needed = SALLY_PERCENTS[usize::from(self.is_sallying)];
        let is_prey = |group: &&Group| {
            let is_at_the_door = (world.bases.ours())
                .filter_map(|base| group.arrival(base.index, group.last_seen))
                .any(|frames| frames < SALLY_FRAMES);
            let with_it = (intel.groups.iter()).filter(|it| {
                it.layer == Layer::Ground && it.center.distance(group.center) < SUPPORT
            });
            is_at_the_door && 100 * ours >= needed * with_it.map(|it| it.value).sum::<i32>()
        };
        let prey = coming.filter(|_| ours >= FIELD_ARMY).filter(is_prey);
        if let Some(group) = prey.filter(|_| !self.is_sallying && !self.has_moved_out) {
            let force = words::force(group.members.iter().copied());
            let place = world.place_name(group.center);
            let reason =
                format!("{force} {place} are too few for our army, and far from their own");
            context.decide(None, "sally", reason);
        }
        self.is_sallying = prey.is_some();
    }

    /// An army that is marching on us; else the base that is nearest and least defended; failing that, any building or
    /// unexplored start.
    fn choose_target(&self, coming: Option<&Group>, world: &World) -> Option<Pixel> {
        let from = world.front_base().center;
        let cheapest = |places: &mut dyn Iterator<Item = Pixel>| {
            let costs = places.filter_map(|at| {
                let is_present = self.target.is_some_and(|old| old.distance(at) < SAME_PLACE);
                let walk = world.ground_distance(from, at)?;
                Some((
                    walk + defence_near(at, Layer::Ground, world) - LOYALTY * i32::from(is_present),
                    at,
                ))
            });
            costs.min().map(|(_, at)| at)
        };
        let is_unexplored = |base: &&Base| world.last_seen(base.center.tile()) == Frame::LONG_AGO;
        let known = world.enemies.located().map(|enemy| &enemy.unit);
        let buildings = known.filter(|it| it.kind.is_building() && it.layer() == Layer::Ground);
        (coming.map(|group| group.center))
            .or_else(|| {
                cheapest(
                    &mut world
                        .bases
                        .all()
                        .iter()
                        .filter(|it| it.is_enemys())
                        .map(|it| it.center),
                )
            })
            .or_else(|| {
                cheapest(
                    &mut world
                        .bases
                        .enemy_main()
                        .filter(is_unexplored)
                        .map(|it| it.center)
                        .into_iter(),
                )
            })
            .or_else(|| cheapest(&mut buildings.map(|it| it.position)))
            .or_else(|| {
                cheapest(
                    &mut world
                        .bases
                        .enemy_starts()
                        .filter(is_unexplored)
                        .map(|it| it.center),
                )
            })
    }
}
