//! What a pack is sent for, and whether that is worth it. One judgement serves from the funding to the brink.

use std::fmt;

use rsbwapi::UnitType;

use super::blind_spots::BlindSpots;
use super::rehearsal::{Pack, Payoff, Rehearsal, Unknowns, damage_along};
use super::spare::{is_fast, is_outmatched};
use super::targets::Target;
use crate::grid::Pixel;
use crate::path::{Query, Route};
use crate::squad::Context;
use crate::squad::route::{along, tail};
use crate::world::{Base, BaseIndex, RunbyKind, World, rules};

/// A pack jams in gaps that only fit one zergling, so it takes the ways that this would, where there are any.
const ABREAST: UnitType = UnitType::Zerg_Ultralisk;
/// What razing a base is worth in minerals. It takes long, so a pack that would lose this many percent does not stay for it.
const DEPOT: i32 = 400;
const CONTESTED: i32 = 25;
/// No pack is sent for less than this many minerals. One that has made the walk goes on for any gain; and at an outer
/// base, which it can leave again, for this many percent of the return.
const LEAST_GAIN: i32 = 350;
const ONCE_THERE: i32 = 70;
/// Walkers of the first value come to the sound of a gun, and plug the way before a pack is past. Those of the second hold up a
/// pack that meets them. Such a way may cost this many percent of `abort_damage_percent`: from afar, and near enough to commit.
pub(super) const GARRISON: i32 = 900;
const GUARD: i32 = 500;
const GUARDED_AFAR: i32 = 36;
const GUARDED_NEAR: i32 = 22;
const GRAIN: i32 = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub target: BaseIndex,
    pub kind: RunbyKind,
    /// It stays for the depot. The main and the natural are the army's to raze.
    pub razes: bool,
    /// Where the way has to be taken in single file.
    pub gap: Option<Pixel>,
    /// What it must gain, in percent of its cost.
    pub least_return: i32,
    least_gain: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    Sealed,
    DearRoad { damage: i32, health: i32 },
    TooFewArrive(Rehearsal),
    Guarded(Rehearsal),
    DoesNotPay(Rehearsal),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sealed => write!(f, "the way in is sealed: no route reaches the workers"),
            Self::DearRoad { damage, health } => write!(
                f,
                "the road is held: it would cost {damage} of {health} hit points"
            ),
            Self::TooFewArrive(ahead) => write!(f, "too few would arrive: {ahead}"),
            Self::Guarded(ahead) => write!(f, "its army would plug the way in: {ahead}"),
            Self::DoesNotPay(ahead) => write!(f, "it would not pay: {ahead}"),
        }
    }
}

/// The pixels from the workers within which a pack may commit. Slow zerglings cannot get away from a surprise.
pub(super) fn commit_distance(context: &Context) -> i32 {
    context.config.runby.commit_distance * if is_fast(context.world) { 3 } else { 2 } / 3
}

impl Errand {
    pub fn new(target: &Target) -> Self {
        Self {
            target: target.base.index,
            kind: target.kind,
            razes: target.kind == RunbyKind::OuterBase,
            gap: None,
            least_return: target.least_return,
            least_gain: LEAST_GAIN,
        }
    }

    pub fn under_way(self) -> Self {
        let percent = if self.razes { ONCE_THERE } else { 100 };
        Self {
            least_return: self.least_return * percent / 100,
            least_gain: self.least_return.min(1),
            ..self
        }
    }

    pub fn base(self, world: &World) -> &Base {
        &world.bases.all()[self.target]
    }

    pub fn query(self, from: Pixel, world: &World) -> Query {
        let mover = self.gap.map_or(ABREAST, |_| UnitType::Zerg_Zergling);
        Query::new(mover, from, self.base(world).mineral_line).unseen()
    }

    /// When the wide way is shut, turns to the one in single file, and says so.
    pub fn narrows(&mut self, route: &Route) -> bool {
        let is_shut = !route.reaches_destination() && route.query.mover == ABREAST;
        if is_shut {
            self.gap = Some(route.waypoints.last().copied().unwrap_or(route.query.from));
        }
        is_shut
    }

    pub fn gain(self, payoff: Payoff, pack: Pack) -> i32 {
        let value = pack.size * rules::value(pack.kind);
        payoff.gain + DEPOT * i32::from(self.razes && 100 * payoff.cost <= CONTESTED * value)
    }

    /// The part of the damage on the way that the enemy's walkers can make much worse.
    fn guarded_damage(self, ahead: &Rehearsal, growth: i32, context: &Context) -> i32 {
        let intel = context.intel;
        let away = intel.move_out().map_or(0, |it| it.value);
        let away = away * i32::from(self.kind == RunbyKind::Counterattack);
        match intel.ground_army() + growth - away {
            GARRISON.. if !self.razes && !is_outmatched(context) => ahead.damage,
            GUARD.. => ahead.damage - ahead.toll,
            _ => 0,
        }
    }

    /// Plays the route out. The enemy's soldiers at home will be worth `growth` more by the time that the pack goes in.
    pub fn weigh(
        self,
        pack: Pack,
        route: &Route,
        growth: i32,
        context: &Context,
    ) -> Result<Rehearsal, Refusal> {
        let (world, config) = (context.world, &context.config.runby);
        let last_part = commit_distance(context);
        if !route.reaches_destination() {
            return Err(Refusal::Sealed);
        }
        let points = (route.length - last_part).max(0) / GRAIN;
        let road: Vec<Pixel> = along(&route.waypoints, GRAIN)
            .take(points as usize)
            .collect();
        let (damage, health) = (damage_along(pack, &road, world, config), pack.health);
        if 200 * damage > config.abort_damage_percent * health {
            return Err(Refusal::DearRoad { damage, health });
        }
        let ambush = BlindSpots::of(route, context).ambush;
        let unknowns = Unknowns {
            gap: self.gap,
            ..Unknowns::guess(ambush, growth, context.intel)
        };
        let way = tail(&route.waypoints, last_part);
        let mut ahead = Rehearsal::after(damage, pack, |rest| {
            Rehearsal::of(rest, &way, self.base(world), unknowns, world, config)
        });
        ahead.payoff.gain = self.gain(ahead.payoff, pack);
        let Payoff { gain, cost, .. } = ahead.payoff;
        let is_afar = points > 0;
        let percent = if is_afar { GUARDED_AFAR } else { GUARDED_NEAR };
        let bearable = health * percent / 100 * config.abort_damage_percent / 100;
        if 100 * ahead.survivors < config.min_survivors_percent * pack.size {
            Err(Refusal::TooFewArrive(ahead))
        } else if self.guarded_damage(&ahead, growth, context) > bearable {
            Err(Refusal::Guarded(ahead))
        } else if gain < self.least_gain || 100 * gain < self.least_return * cost {
            Err(Refusal::DoesNotPay(ahead))
        } else {
            Ok(ahead)
        }
    }
}
