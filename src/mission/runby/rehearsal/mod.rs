//! Plays a runby out beforehand in the fight forecast: the way in, and then the hunt up to its best moment.

mod defenders;
#[cfg(test)]
mod tests;
mod workers;

use std::fmt;

use rsbwapi::UnitType;

pub(in crate::mission) use defenders::Unknowns;
pub(in crate::mission) use workers::Workers;
pub(super) use workers::{has_arrived, is_rising};

use crate::combat::{Aim, Fighter, Intent, MELEE_RANGE, Simulation, is_rooted, reach};
use crate::config::RunbyConfig;
use crate::grid::Pixel;
use crate::squad::route::along;
use crate::words;
use crate::world::{Base, Layer, Side, Unit, UnitId, World, rules};

pub(in crate::mission) const ZERGLING_VALUE: i32 = 25;
/// In frames: no run and no hunt is counted on to last longer, and a hunt is judged this often.
const LONGEST_RUN: i32 = 1200;
const LONGEST_HUNT: i32 = 640;
const LOOK_FRAMES: i32 = 24;
/// A pack that leaves is in the fire of those that can give chase for this many frames.
const PARTING_FRAMES: i32 = 64;
/// The pixels between two points of the way.
const GRAIN: i32 = 32;
/// A pack strings out as it runs, and the guns fire until its tail is past. Each zergling adds this many pixels.
const FILE: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mission) struct Pack {
    pub kind: UnitType,
    pub size: i32,
    pub health: i32,
}

impl Pack {
    pub fn of<'a>(units: impl IntoIterator<Item = &'a Unit>) -> Self {
        units.into_iter().fold(Self::fresh(0), |pack, unit| Self {
            kind: unit.kind,
            size: pack.size + 1,
            health: pack.health + unit.hit_points,
        })
    }

    pub fn fresh(size: i32) -> Self {
        let kind = UnitType::Zerg_Zergling;
        Self {
            kind,
            size,
            health: size * kind.max_hit_points(),
        }
    }

    /// Half at the start of the way, and the rest in a tail behind them.
    fn line_up(self, way: &[Pixel], simulation: &mut Simulation, world: &World) {
        let (start, ahead) = (way[0], way[way.len().min(2) - 1]);
        for index in 0..self.size {
            let at = start.toward(ahead, 2 * FILE * (self.size / 2 - index).min(0));
            let mut unit = Unit::new(UnitId::default(), self.kind, Side::Own, at);
            unit.hit_points = self.health / self.size;
            simulation.add(&unit, world);
        }
    }
}

/// A hunt that is broken off at the best moment. Values are in minerals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mission) struct Payoff {
    /// What the pack kills first.
    pub aim: Aim,
    pub kills: i32,
    pub gain: i32,
    /// With the way in and the way out.
    pub cost: i32,
}

impl Payoff {
    pub fn profit(&self) -> i32 {
        self.gain - self.cost
    }

    /// If the pack left now, and static defence took `toll` hit points on the way out.
    fn so_far(simulation: &Simulation, aim: Aim, toll: i32) -> Self {
        let (own, enemy) = (simulation.own(), simulation.enemy());
        let dead = enemy.iter().filter(|it| it.is_dead());
        let parting = PARTING_FRAMES * enemy.iter().map(Fighter::pursuing_fire).sum::<i32>() / 256;
        let health: i32 = own.iter().map(Fighter::health).sum();
        let (value, whole) = own.first().map_or((0, 1), |it| {
            (rules::value(it.kind), it.kind.max_hit_points())
        });
        let alive = own.iter().filter(|it| !it.is_dead()).count() as i32;
        Self {
            aim,
            kills: dead.clone().filter(|it| it.kind.is_worker()).count() as i32,
            gain: dead.map(|it| it.value).sum(),
            cost: value * (own.len() as i32 - alive)
                + if toll + parting >= health {
                    value * alive
                } else {
                    value * (toll + parting) / whole
                },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::mission) struct Rehearsal {
    /// Hit points lost on the way in.
    pub damage: i32,
    /// The part of that which static defence does, and will do again on the way out.
    pub toll: i32,
    pub survivors: i32,
    pub payoff: Payoff,
    /// Static defence reaches the workers.
    pub is_covered: bool,
}

impl Rehearsal {
    pub fn of(
        pack: Pack,
        way: &[Pixel],
        base: &Base,
        unknowns: Unknowns,
        world: &World,
        config: &RunbyConfig,
    ) -> Self {
        let mut track: Vec<Pixel> = along(way, GRAIN)
            .take_while(|&at| !has_arrived(at, base, world))
            .collect();
        if track.is_empty() {
            track.push(way.first().copied().unwrap_or(base.mineral_line));
        }
        let (mut simulation, miners) = (Simulation::default(), Workers::expected(base, world));
        pack.line_up(&track, &mut simulation, world);
        defenders::muster(&track, unknowns, &mut simulation, world);
        miners.add_to(&mut simulation, world, config);
        let payoff = best_hunt(&mut simulation, &track, None, world);
        let own = simulation.own();
        let covers = |enemy: &crate::world::Enemy| {
            let range = reach(enemy, Layer::Ground, world).filter(|_| is_rooted(&enemy.unit));
            range.is_some_and(|range| {
                miners
                    .places
                    .iter()
                    .any(|at| at.distance(enemy.unit.position) <= range + GRAIN)
            })
        };
        Self {
            damage: damage(own, config).min(pack.health),
            toll: simulation.toll(),
            survivors: own.iter().filter(|it| it.has_lived_to_arrive()).count() as i32,
            payoff,
            is_covered: world
                .enemies
                .near(base.mineral_line, defenders::EARSHOT)
                .any(covers),
        }
    }

    /// For a pack that first takes `damage`, which falls on one zergling at a time.
    pub fn after(damage: i32, pack: Pack, rehearse: impl Fn(Pack) -> Self) -> Self {
        let dead = (damage / pack.kind.max_hit_points()).min(pack.size - 1);
        let size = pack.size - dead;
        let mut rest = rehearse(Pack {
            size,
            health: (pack.health - damage).max(size),
            ..pack
        });
        rest.damage = rest.damage.max(damage);
        rest.payoff.cost += dead * rules::value(pack.kind);
        rest
    }
}

impl fmt::Display for Rehearsal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Payoff { gain, cost, .. } = self.payoff;
        let workers = words::workers(self.payoff.kills);
        write!(
            f,
            "{} would get there, losing {} hit points, and kill {workers}: {gain} minerals' worth for {cost}",
            self.survivors, self.damage
        )
    }
}

fn damage(own: &[Fighter], config: &RunbyConfig) -> i32 {
    own.iter().map(Fighter::damage_on_the_way).sum::<i32>() * config.damage_percent / 100
}

/// Leaves the simulation as the hunt for workers ended.
fn best_hunt(
    simulation: &mut Simulation,
    track: &[Pixel],
    toll: Option<i32>,
    world: &World,
) -> Payoff {
    let careful = hunt(simulation, (track, Aim::Army), toll, world);
    let direct = hunt(simulation, (track, Aim::Workers), toll, world);
    let ours: i32 = (simulation.own().iter())
        .map(|it| rules::value(it.kind))
        .sum();
    // A close fight in a cramped base goes worse than it is forecast to, and then no worker has died.
    let is_easy = 2 * careful.cost < ours;
    // Soldiers that shoot give ground, and a pack that they outweigh never closes round them.
    let shooters = (simulation.enemy().iter().map(|it| it.kind))
        .filter(|&it| rules::is_soldier(it) && it.ground_weapon().max_range() > MELEE_RANGE);
    let is_kited = toll.is_some() && shooters.map(rules::value).sum::<i32>() > ours;
    if is_easy && !is_kited && careful.profit() > direct.profit() {
        careful
    } else {
        direct
    }
}

fn hunt(
    simulation: &mut Simulation,
    (way, aim): (&[Pixel], Aim),
    toll: Option<i32>,
    world: &World,
) -> Payoff {
    let ours = Intent {
        way,
        is_after_workers: aim == Aim::Workers,
    };
    simulation.begin(&world.clouds);
    let mut best: Option<Payoff> = None;
    loop {
        let goes_on = simulation.play(LOOK_FRAMES, [ours, Intent::FIGHT], Some(&world.footing));
        let now = Payoff::so_far(simulation, aim, toll.unwrap_or(simulation.toll()));
        let (frames, hunted) = simulation.clock();
        if hunted.is_some() && best.is_none_or(|best| now.profit() > best.profit()) {
            best = Some(now);
        }
        if !goes_on || hunted.map_or(frames >= LONGEST_RUN, |it| it >= LONGEST_HUNT) {
            return best.unwrap_or(now);
        }
    }
}

/// The hit points that a pack would lose on the whole of a way.
pub(super) fn damage_along(pack: Pack, way: &[Pixel], world: &World, config: &RunbyConfig) -> i32 {
    let (track, mut simulation): (Vec<Pixel>, _) =
        (along(way, GRAIN).collect(), Simulation::default());
    if track.is_empty() {
        return 0;
    }
    pack.line_up(&track, &mut simulation, world);
    defenders::muster(&track, Unknowns::default(), &mut simulation, world);
    simulation.begin(&world.clouds);
    while simulation.play(
        LOOK_FRAMES,
        [Intent::run(&track), Intent::FIGHT],
        Some(&world.footing),
    ) && matches!(simulation.clock(), (..LONGEST_RUN, None))
    {}
    damage(simulation.own(), config)
}

/// The rest of a hunt that has begun. `toll` is what static defence takes on the way out.
pub(super) fn rest_of_hunt(
    pack: &[&Unit],
    miners: &Workers,
    toll: i32,
    world: &World,
    config: &RunbyConfig,
) -> Payoff {
    let mut simulation = Simulation::default();
    for unit in pack {
        simulation.add(unit, world);
    }
    let center = Pixel::mean(pack.iter().map(|it| it.position)).unwrap_or_default();
    defenders::in_sight(center, &mut simulation, world);
    miners.add_to(&mut simulation, world, config);
    best_hunt(&mut simulation, &[], Some(toll), world)
}
