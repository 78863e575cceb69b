//! Predicts what a runby would cost and what it would kill.

use std::fmt;

use rsbwapi::{UnitType, UpgradeType};

use super::gauntlet::{Gauntlet, ZERGLING_HEALTH};
use super::quarry::{self, LONGEST_HUNT};
use crate::grid::Pixel;
use crate::influence::Heat;
use crate::path::Route;
use crate::squad::Field;
use crate::squad::route::along;
use crate::threat::{DAMAGE_SCALE, Sources};
use crate::world::{Base, BaseIndex, Layer, Unit, rules};

pub(super) const ZERGLING_VALUE: i32 = 25;
/// Zergling-frames for each worker killed, the chase included.
const FRAMES_PER_KILL: i32 = 400;
/// A zergling this many pixels from the middle of a mineral line has arrived.
pub(super) const ARRIVING: i32 = 128;
/// Ground this many pixels from an enemy base is where its defenders stand.
const ENEMY_GROUND: i32 = 576;
/// A look at the way is worth having only this many pixels from its end, where it warns no workers.
const LOOK_SHORT: i32 = 384;

/// Why a runby is not launched. Those that come later in the list are nearer to being mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Objection {
    Sealed,
    HeldLastTime,
    FailedLastTime,
    TooFewArrive,
    DoesNotPay,
    TooFar,
    Unseen,
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sealed => "the way in is sealed",
            Self::HeldLastTime => "the way was held last time",
            Self::FailedLastTime => "the last one there failed",
            Self::TooFewArrive => "too few would arrive",
            Self::DoesNotPay => "it would not pay",
            Self::TooFar => "it is too far to commit yet",
            Self::Unseen => "the way has not been seen lately",
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Prospect {
    pub target: BaseIndex,
    pub mineral_line: Pixel,
    pub size: i32,
    /// Hit points lost on the way in.
    pub damage: i32,
    pub survivors: i32,
    /// Frames before enough defenders are there to end the hunt.
    pub hunt_frames: i32,
    pub kills: i32,
    /// In minerals.
    pub gain: i32,
    pub cost: i32,
    pub defended: bool,
    /// The first place on the way that a single zergling should look at.
    pub blind_spot: Option<Pixel>,
    pub objection: Option<Objection>,
}

/// What is not known about a way.
struct Doubts {
    /// The first place on enemy ground that has not been seen lately, if it can be reached without fire.
    blind_spot: Option<Pixel>,
    /// The same, reachable or not, on the ground of the enemy's main or natural, where its army waits.
    ambush: Option<Pixel>,
    /// The most that we have lost at any place on it that has not been seen lately.
    deaths: i32,
    /// The pixels of it that come before any fire.
    open_length: i32,
}

impl Doubts {
    fn of(route: &Route, field: &Field) -> Self {
        let world = field.world;
        let main = world.bases.enemy_main();
        let natural = main.and_then(|main| world.bases.natural_of(main, &world.terrain));
        let held = world.bases.all().iter().filter(|base| base.is_enemys());
        let mut doubts = Self {
            blind_spot: None,
            ambush: None,
            deaths: 0,
            open_length: 0,
        };
        let mut is_open = true;
        for (at, walked) in along(&route.waypoints, 64).zip((0..).step_by(64)) {
            is_open &= field
                .threats
                .damage(Layer::Ground, Sources::Both, at.walk())
                == 0;
            if is_open {
                doubts.open_length = walked;
            }
            if world.frame - world.last_seen(at.tile()) <= field.config.runby.fresh_frames {
                continue;
            }
            let is_near = |base: &Base| base.center.distance(at) < ENEMY_GROUND;
            let is_at_home = main.into_iter().chain(natural).any(is_near);
            let is_on_the_way = walked + LOOK_SHORT < route.length;
            let is_worth_a_look =
                is_open && is_on_the_way && (is_at_home || held.clone().any(is_near));
            doubts.blind_spot = doubts.blind_spot.or(is_worth_a_look.then_some(at));
            doubts.ambush = doubts
                .ambush
                .or((is_at_home && is_on_the_way).then_some(at));
            doubts.deaths = doubts
                .deaths
                .max(field.influence.get(Heat::Deaths, at.tile()));
        }
        doubts
    }
}

impl Prospect {
    /// `direct` is the shortest way, which only tells whether the target counts as defended.
    pub fn weigh(
        base: &Base,
        pack: &[&Unit],
        route: &Route,
        direct: &Route,
        field: &Field,
    ) -> Self {
        let (world, config) = (field.world, &field.config.runby);
        let size = pack.len() as i32;
        let health: i32 = pack.iter().map(|unit| unit.hit_points).sum();
        let doubts = Doubts::of(route, field);
        // A way that can be looked at is given the benefit of the doubt until it has been.
        let ambush = doubts.ambush.filter(|_| doubts.blind_spot.is_none());
        let gauntlet = Gauntlet {
            way: &route.waypoints,
            short_by: ARRIVING,
            size,
            ambush,
        };
        let damage = (gauntlet.damage(world) * config.damage_percent / 100).min(health);
        // A sixth of the damage is spread over zerglings that live.
        let survivors = size - (5 * size * damage + 3 * health) / (6 * health).max(1);

        let speed = rules::speed(UnitType::Zerg_Zergling, &world.holdings.upgrades);
        let relief =
            quarry::frames_to_relief(base, survivors, route.length * 256 / speed, speed, field);
        let static_fire = quarry::static_fire(base, field);
        let lifetime = survivors * ZERGLING_HEALTH * DAMAGE_SCALE / (2 * static_fire).max(1);
        let hunt_frames = relief.min(lifetime).min(LONGEST_HUNT);
        let kills =
            (survivors * hunt_frames / FRAMES_PER_KILL).min(quarry::workers(base, world) * 3 / 4);
        // The shorter the hunt, the fewer get out again.
        let trapped = survivors * (LONGEST_HUNT - hunt_frames * 3 / 4) / LONGEST_HUNT;
        let gain = kills * config.worker_value;
        let cost = (size - survivors + trapped) * ZERGLING_VALUE
            + (doubts.deaths / 4).min(size * ZERGLING_VALUE / 3);

        // Slow zerglings cannot get away from a surprise, so they commit from nearer.
        let is_fast = world.holdings.upgrades.has(UpgradeType::Metabolic_Boost);
        let commit_distance = config.commit_distance * if is_fast { 3 } else { 2 } / 3;
        let objections = [
            (!route.reaches_destination(), Objection::Sealed),
            (
                survivors * 100 < size * config.min_survivors_percent,
                Objection::TooFewArrive,
            ),
            (
                gain * 100 < cost * config.min_return_percent,
                Objection::DoesNotPay,
            ),
            (
                route.length > commit_distance && doubts.open_length > LOOK_SHORT,
                Objection::TooFar,
            ),
            (doubts.blind_spot.is_some(), Objection::Unseen),
        ];
        Self {
            target: base.index,
            mineral_line: base.mineral_line,
            size,
            damage,
            survivors,
            hunt_frames,
            kills,
            gain,
            cost,
            defended: direct.damage > 0 || static_fire > 0,
            blind_spot: doubts.blind_spot,
            objection: objections
                .into_iter()
                .find(|(holds, _)| *holds)
                .map(|(_, objection)| objection),
        }
    }

    pub fn profit(&self) -> i32 {
        self.gain - self.cost
    }

    /// Whether it would be launched from nearer, or after a look.
    pub fn is_promising(&self) -> bool {
        self.objection
            .is_none_or(|objection| objection >= Objection::TooFar)
    }
}

impl fmt::Display for Prospect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            mineral_line,
            size,
            damage,
            survivors,
            hunt_frames,
            kills,
            gain,
            cost,
            ..
        } = self;
        write!(
            f,
            "{size} zerglings to {mineral_line:?} would take {damage} damage, and {survivors} would kill \
             {kills} workers in {hunt_frames} frames, gaining {gain} for {cost}"
        )
    }
}
