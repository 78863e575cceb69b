//! Weighs one mineral line as a target: what a runby there would gain, and what stands against it.

use std::fmt;

use rsbwapi::UnitType;

use super::blind_spots::{BlindSpots, LOOK_SHORT};
use super::rehearsal::{Pack, Payoff, Rehearsal, Unknowns, ZERGLING_VALUE, damage_along};
use super::run::Errand;
use super::spare::{is_fast, is_outmatched};
use super::{counterattack, ledger};
use crate::grid::Pixel;
use crate::path::{Query, Route};
use crate::squad::Context;
use crate::squad::group::Stance;
use crate::squad::route::tail;
use crate::world::{Base, BaseIndex, RunbyKind, RunbyReport};

/// What a zergling's absence from the army is worth, in minerals.
const ABSENCE: i32 = 5;
/// A squad of this value draws the defenders off.
pub(in crate::mission) const DIVERSION: i32 = 600;
/// It sets out only if the way would cost this many percent of its hit points less than it would turn back at.
const LEEWAY: i32 = 15;
/// A pack jams in gaps that only fit one zergling, so it takes the ways that this would, where there are any.
pub(in crate::mission) const ABREAST: UnitType = UnitType::Zerg_Ultralisk;

/// Why a runby is not launched. Those that come later in the list are nearer to being mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Objection {
    Sealed,
    AlreadyThere,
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
            Self::AlreadyThere => "the pack is there already",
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
    /// As in "at their natural".
    place: String,
    pub errand: Errand,
    pub size: i32,
    pub rehearsal: Rehearsal,
    /// In minerals: the zerglings lost, their absence, and our earlier deaths on unseen parts of the way.
    pub cost: i32,
    pub defended: bool,

    /// Where the way has to be taken in single file.
    pub gap: Option<Pixel>,
    /// The first place on the way that a single zergling should look at.
    pub blind_spot: Option<Pixel>,
    /// The same, where it would have to go through fire.
    pub dark_spot: Option<Pixel>,
    pub objection: Option<Objection>,
}

/// The two routes to a mineral line.
#[derive(Clone, Copy)]
pub(super) struct Ways<'a> {
    pub best: &'a Route,
    /// Only tells whether the target counts as defended.
    pub shortest: &'a Route,
    /// Where the best has to pass in single file.
    pub gap: Option<Pixel>,
}

impl Prospect {
    /// `growth` is the value of the soldiers that the enemy will add before the pack can set out.
    pub fn weigh(
        base: &Base,
        pack: Pack,
        ways: Ways,
        growth: i32,
        past: &[RunbyReport],
        context: &Context,
    ) -> Self {
        let (world, config, route) = (context.world, &context.config.runby, ways.best);
        let mut unseen = BlindSpots::of(route, context);
        // Behind an army at our door there is no stopping for a look, and against a beaten one there is no need.
        let breaks_out = counterattack::must_break_out(route.query.from, past, context);
        if breaks_out || is_outmatched(context) {
            (unseen.blind_spot, unseen.dark_spot) = (None, None);
        }
        // Slow zerglings cannot get away from a surprise, so they commit from nearer.
        let commit_distance = config.commit_distance * if is_fast(world) { 3 } else { 2 } / 3;
        let fire = if 2 * route.length < 3 * commit_distance {
            unseen.fire
        } else {
            unseen.static_fire
        };
        let is_at_the_fire = fire.is_some_and(|ahead| ahead <= LOOK_SHORT);
        let is_far = route.length > commit_distance && !is_at_the_fire && !breaks_out;
        // A way that can be looked at is given the benefit of the doubt until it has been.
        let ambush = unseen.ambush.filter(|_| unseen.blind_spot.is_none());
        let unknowns = Unknowns {
            gap: ways.gap,
            ..Unknowns::guess(ambush, growth, context.intel)
        };
        let kind = if breaks_out {
            RunbyKind::Counterattack
        } else {
            kind_of(base, route.query.from, context)
        };
        let least_return = ledger::least_return(kind, past, &world.setup, config);
        // Until it commits, a pack can go round whatever it meets.
        let way = tail(
            &route.waypoints,
            if is_far || breaks_out {
                commit_distance.max(route.length - unseen.static_fire.unwrap_or(route.length))
            } else {
                route.length
            },
        );
        let rehearse = |pack| Rehearsal::of(pack, &way, base, unknowns, world, config);
        // Those that it runs past at our door are left out of the hunt: if they follow it home, their attack is over.
        let rehearsal = if breaks_out {
            Rehearsal::after(
                damage_along(pack, &route.waypoints, world, config),
                pack,
                rehearse,
            )
        } else {
            rehearse(pack)
        };
        let cost = rehearsal.payoff.cost
            + pack.size * ABSENCE
            + (unseen.deaths / 4).min(pack.size * ZERGLING_VALUE / 3);

        // Going nearer for a look costs little, so it takes less of a promise.
        let promise = least_return * if is_far { 3 } else { 4 } / 4;
        let objections = [
            (!route.reaches_destination(), Objection::Sealed),
            (
                route.length < LOOK_SHORT || route.query.from.distance(base.center) < LOOK_SHORT,
                Objection::AlreadyThere,
            ),
            (
                rehearsal.survivors * 100 < pack.size * config.min_survivors_percent
                    || rehearsal.damage * 100
                        > pack.health * (config.abort_damage_percent - LEEWAY).max(0),
                Objection::TooFewArrive,
            ),
            (
                !Payoff {
                    cost,
                    ..rehearsal.payoff
                }
                .pays(promise),
                Objection::DoesNotPay,
            ),
            (is_far, Objection::TooFar),
            (unseen.blind_spot.is_some(), Objection::Unseen),
        ];
        Self {
            target: base.index,
            mineral_line: base.mineral_line,
            place: world.place_name(base.center),
            errand: Errand::new(kind, least_return),
            size: pack.size,
            rehearsal,
            cost,
            defended: ways.shortest.damage > 0 || rehearsal.is_covered,

            gap: ways.gap,
            blind_spot: unseen.blind_spot,
            dark_spot: unseen.dark_spot,
            objection: objections
                .into_iter()
                .find(|(holds, _)| *holds)
                .map(|(_, objection)| objection),
        }
    }

    pub fn object(&mut self, objection: Objection) {
        self.objection = Some(
            self.objection
                .map_or(objection, |other| other.min(objection)),
        );
    }

    /// One zergling is a low price for knowing what stands behind the first defenders.
    pub fn insist_on_a_look(&mut self) {
        if self.objection.is_none() && self.dark_spot.is_some() {
            (self.blind_spot, self.objection) = (self.dark_spot, Some(Objection::Unseen));
        }
    }

    /// The way there, from wherever the pack now is.
    pub fn query(&self, from: Pixel) -> Query {
        Query::new(
            if self.gap.is_some() {
                UnitType::Zerg_Zergling
            } else {
                ABREAST
            },
            from,
            self.mineral_line,
        )
        .unseen()
    }

    pub fn profit(&self) -> i32 {
        self.rehearsal.payoff.gain - self.cost
    }

    /// Whether it gains enough as it stands, with no hope that a look will show better.
    pub fn pays(&self) -> bool {
        self.rehearsal.payoff.gain * 100 >= self.cost * self.errand.least_return
    }

    /// Whether it would be launched from nearer, or after a look.
    pub fn is_promising(&self) -> bool {
        self.objection
            .is_none_or(|objection| objection >= Objection::TooFar)
    }
}

fn kind_of(base: &Base, from: Pixel, context: &Context) -> RunbyKind {
    let world = context.world;
    let main = world.bases.enemy_main();
    let natural = main.and_then(|main| world.bases.natural_of(main, &world.terrain));
    let mut theirs = world
        .bases
        .all()
        .iter()
        .filter(|it| it.is_enemys() && it.index != base.index);
    if theirs.any(|it| it.mineral_line.distance(from) < LOOK_SHORT) {
        RunbyKind::Onward
    } else if context.intel.move_out().is_some() {
        RunbyKind::Counterattack
    } else if context
        .others
        .iter()
        .any(|it| it.stance == Stance::Engaging && it.value(world) >= DIVERSION)
    {
        RunbyKind::TwoPlaces
    } else if main
        .into_iter()
        .chain(natural)
        .all(|it| it.index != base.index)
    {
        RunbyKind::OuterBase
    } else {
        RunbyKind::Direct
    }
}

impl fmt::Display for Prospect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rehearsal {
            damage,
            survivors,
            payoff,
            ..
        } = self.rehearsal;
        write!(
            f,
            "{survivors} of {} zerglings would get there, losing {damage} hit points, and kill {} workers {}: \
             {} minerals' worth, where the risk calls for {}",
            self.size,
            payoff.kills,
            self.place,
            payoff.gain,
            self.cost * self.errand.least_return / 100
        )
    }
}
