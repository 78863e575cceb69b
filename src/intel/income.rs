//! Follows the enemy's economy through the fog, to bound the army that we have not seen.
//!
//! Amounts that grow by less than one a frame are kept in thousandths.

use std::collections::{BTreeMap, BTreeSet};

use rsbwapi::{Race, UnitType};

use super::PERIOD;
use super::sightings::Sightings;
use crate::config::IntelConfig;
use crate::grid::Frame;
use crate::playbook::Sign;
use crate::world::{Base, BaseIndex, Holder, World, rules};

const STARTING_WORKERS: i32 = 4;
const STARTING_MINERALS: i32 = 50;
const WORKER_PRICE: i32 = 50;
/// A depot makes a worker in this many frames, with its pauses. A Zerg shares its larvae with its army.
const WORKER_FRAMES: i32 = 365;
const DRONE_FRAMES: i32 = 1400;
/// Every Zerg makes this many drones without a pause.
const FIRST_DRONES: i32 = 9;
const WORKERS_PER_BASE: i32 = 21;
const SCVS_PER_BASE: i32 = 26;
/// A Terran's buildings take this many percent more of its income, with the mining that their builders miss.
const TERRAN_TECH_PERCENT: i32 = 13;
/// Mech takes this many more, in add-ons, armories and research.
const MACHINE_PERCENT: i32 = 8;
const MOST_WORKERS: i32 = 66;
/// Workers past this many at a base mine at half the rate.
const SATURATION: i32 = 20;
/// Seeing a mineral line misses this many of its workers: those in gas, building or scouting.
const OVERLOOKED: i32 = 3;
/// A count of the workers holds for this many frames.
const COUNT_HOLDS: i32 = 120;
/// An unseen natural is taken to be finished by these frames: behind a forge, and otherwise.
const FORGE_NATURAL: i32 = 5400;
const USUAL_NATURAL: i32 = 10_000;
/// A base that is found finished has mined for half the time since its site was seen, and at most this many frames.
const MOST_UNSEEN_FRAMES: i32 = 2400;
/// Supply costs this many percent on top of a worker or a soldier.
const SUPPLY_PERCENT: i32 = 22;
/// The value of the soldiers that one building makes in 1,000 frames.
const GATEWAY_OUTPUT: i32 = 165;
const BARRACKS_OUTPUT: i32 = 125;
const FACTORY_OUTPUT: i32 = 190;
const HATCHERY_OUTPUT: i32 = 110;
const SPIRE_OUTPUT: i32 = 250;
/// A Terran that plays mech leaves its barracks idle, and its factories wait for add-ons: it makes this many percent.
const MECH_PERCENT: i32 = 50;
/// The first pool, gateway or barracks that is not seen is finished at these frames: as a rule, and behind a forge.
const FIRST_PRODUCTION: i32 = 3000;
const FORGE_PRODUCTION: i32 = 5600;
/// For each this many frames that its main goes unseen, it may have another such building.
const HIDDEN_BUILDING_FRAMES: i32 = 1800;
/// While each of its bases has been seen within this many frames, the unseen army fades over about so many. Before the last of
/// these frames a look is a scout's, which misses much.
const SWEEP_FRAMES: i32 = 2400;
const DOUBT_FRAMES: i32 = 900;
const FIRST_SWEEP: i32 = 7200;

#[derive(Debug)]
pub(super) struct Income {
    workers: i32,
    workers_killed: i32,
    mined: i64,
    /// The value of all the soldiers that it has made.
    made: i64,
    unseen: i32,
    /// When each base was last seen empty.
    seen_empty: BTreeMap<BaseIndex, Frame>,
    /// The bases that have been counted as mining.
    mining: BTreeSet<BaseIndex>,
}

impl Default for Income {
    fn default() -> Self {
        Self {
            workers: 1000 * STARTING_WORKERS,
            workers_killed: 0,
            mined: 1000 * i64::from(STARTING_MINERALS),
            made: 0,
            unseen: 0,
            seen_empty: BTreeMap::new(),
            mining: BTreeSet::new(),
        }
    }
}

impl Income {
    pub fn workers(&self) -> i32 {
        self.workers / 1000
    }

    pub fn unseen_army(&self) -> i32 {
        self.unseen
    }

    pub fn update(
        &mut self,
        world: &World,
        sightings: &Sightings,
        signs: &BTreeSet<Sign>,
        seen_army: i32,
        config: &IntelConfig,
    ) {
        let has_forge = signs.contains(&Sign::ForgeExpand);
        let bases = self.count_bases(world, has_forge, config);
        self.train_workers(bases, world);
        let at_full_rate = self.workers().min(SATURATION * bases);
        let miners = at_full_rate.midpoint(self.workers());
        self.mined += i64::from(miners * config.worker_income * PERIOD);

        let known = 1000 * i64::from(seen_army + world.enemy_losses);
        let busy_percent = if signs.contains(&Sign::Mech) {
            MECH_PERCENT
        } else {
            100
        };
        let output = i64::from(output(world, sightings, has_forge) * busy_percent / 100 * PERIOD);
        let tech_percent = config.tech_percent
            + TERRAN_TECH_PERCENT * i32::from(is_terran(world))
            + MACHINE_PERCENT * i32::from(signs.contains(&Sign::Mech));
        let budget = 1000 * i64::from(self.budget(bases, sightings, tech_percent));
        let has_begun = !has_forge || world.frame.0 >= FORGE_PRODUCTION;
        self.made = ((self.made + output).min(budget) * i64::from(has_begun)).max(known);
        if is_swept(world) {
            self.made -= (self.made - known) * i64::from(PERIOD) / i64::from(DOUBT_FRAMES);
        }
        self.unseen = ((self.made - known) / 1000) as i32;
    }

    /// The bases that it mines from, seen or presumed.
    fn count_bases(&mut self, world: &World, has_forge: bool, config: &IntelConfig) -> i32 {
        let main = world.bases.enemy_main();
        let natural = main.and_then(|main| world.bases.natural_of(main, &world.terrain));
        let is = |base: &Base, other: Option<&Base>| other.is_some_and(|it| it.index == base.index);
        let presumed_from = if has_forge {
            FORGE_NATURAL
        } else {
            USUAL_NATURAL
        };
        let mut count = i32::from(main.is_none());
        for base in world.bases.all() {
            let looked = world.last_seen(base.center.tile());
            let is_mining = if let Holder::Enemy(depot) = base.holder {
                world.enemies.get(depot).is_some_and(|depot| {
                    depot.ready_at <= world.frame || !depot.unit.kind.what_builds().0.is_worker()
                })
            } else {
                self.seen_empty.insert(base.index, looked);
                let could_stand = world.frame - looked > 2 * UnitType::Protoss_Nexus.build_time();
                (is(base, main) && looked == Frame::LONG_AGO)
                    || (is(base, natural) && could_stand && world.frame.0 > presumed_from)
            };
            count += i32::from(is_mining);
            if base.is_enemys() && !is_mining {
                self.seen_empty.insert(base.index, world.frame);
            }
            if is_mining && self.mining.insert(base.index) && base.is_enemys() && !is(base, main) {
                self.catch_up(base, world, config);
            }
        }
        count
    }

    /// Adds what a base made before it was found.
    fn catch_up(&mut self, base: &Base, world: &World, config: &IntelConfig) {
        let looked = self.seen_empty.get(&base.index).map_or(0, |at| at.0.max(0));
        let unseen =
            world.frame.0 - (looked + UnitType::Protoss_Nexus.build_time()).max(FORGE_NATURAL);
        let frames = (unseen / 2).clamp(0, MOST_UNSEEN_FRAMES);
        let workers = frames / self.worker_frames(world);
        self.workers += 1000 * workers;
        self.mined += i64::from(workers * config.worker_income * frames / 2);
    }

    fn worker_frames(&self, world: &World) -> i32 {
        if world.enemies.race() == Some(Race::Zerg) && self.workers() >= FIRST_DRONES {
            DRONE_FRAMES
        } else {
            WORKER_FRAMES
        }
    }

    fn train_workers(&mut self, bases: i32, world: &World) {
        let before = std::mem::replace(&mut self.workers_killed, world.enemy_workers_killed);
        self.workers -= 1000 * (self.workers_killed - before);
        let per_base = if is_terran(world) {
            SCVS_PER_BASE
        } else {
            WORKERS_PER_BASE
        };
        if self.workers() < MOST_WORKERS.min(per_base * bases) {
            self.workers += 1000 * bases * PERIOD / self.worker_frames(world);
        }
        let enemies = world.enemies.all().iter();
        let known = enemies.filter(|it| it.unit.kind.is_worker()).count() as i32;
        let is_counted = |&&index: &&BaseIndex| {
            let base = &world.bases.all()[index];
            [base.center, base.mineral_line]
                .iter()
                .all(|at| world.frame - world.last_seen(at.tile()) < COUNT_HOLDS)
        };
        let counted = self.mining.iter().filter(is_counted).count() as i32;
        // It takes a while for every worker to come into sight, so the count is closed on by degrees.
        let most = 1000 * (known + OVERLOOKED * counted);
        if counted >= bases && self.workers > most {
            self.workers -= (self.workers - most) * PERIOD / COUNT_HOLDS;
        }
        self.workers = self.workers.max(1000 * known);
    }

    /// What is left of its income for soldiers.
    fn budget(&self, bases: i32, sightings: &Sightings, tech_percent: i32) -> i32 {
        let mined = (self.mined / 1000) as i32;
        let workers = WORKER_PRICE * (self.workers() + self.workers_killed - STARTING_WORKERS);
        let is_counted_apart =
            |kind: UnitType| kind.supply_provided() > 0 || kind.is_resource_depot();
        let kinds = sightings.buildings().map(|it| it.kind);
        let seen: i32 = (kinds.filter(|&it| !is_counted_apart(it)).map(rules::value)).sum();
        let depots = sightings
            .buildings()
            .filter(|it| it.kind.is_resource_depot());
        let expansions = (depots.count() as i32).max(bases) - 1;
        let tech = seen.max(mined * tech_percent / 100);
        let left = mined - tech - expansions * rules::value(UnitType::Protoss_Nexus);
        left * 100 / (100 + SUPPLY_PERCENT) - workers
    }
}

/// Whether all of its bases have just been looked at, where an army that is not on the road would stand.
fn is_swept(world: &World) -> bool {
    let mut bases = world
        .bases
        .all()
        .iter()
        .filter(|it| it.is_enemys())
        .peekable();
    world.frame.0 >= FIRST_SWEEP
        && bases.peek().is_some()
        && bases.all(|it| world.frame - world.last_seen(it.center.tile()) < SWEEP_FRAMES)
}

fn is_terran(world: &World) -> bool {
    world.enemies.race() == Some(Race::Terran)
}

/// The value of the soldiers that it can make in 1,000 frames.
fn output(world: &World, sightings: &Sightings, has_forge: bool) -> i32 {
    let now = world.frame;
    let is_ready = |kind, usually: i32| sightings.ready_at(kind).unwrap_or(Frame(usually)) <= now;
    let hatchery = if is_ready(UnitType::Zerg_Spire, i32::MAX) {
        SPIRE_OUTPUT
    } else {
        HATCHERY_OUTPUT * i32::from(is_ready(UnitType::Zerg_Spawning_Pool, FIRST_PRODUCTION))
    };
    let outputs = world.enemies.all().iter().map(|it| match it.unit.kind {
        // What comes out of a building that is in sight is seen.
        _ if it.visible => 0,
        UnitType::Zerg_Lair | UnitType::Zerg_Hive => hatchery,
        _ if it.ready_at > now => 0,
        UnitType::Protoss_Gateway => GATEWAY_OUTPUT,
        UnitType::Terran_Barracks => BARRACKS_OUTPUT,
        UnitType::Zerg_Hatchery => hatchery,
        UnitType::Terran_Factory
        | UnitType::Terran_Starport
        | UnitType::Protoss_Stargate
        | UnitType::Protoss_Robotics_Facility => FACTORY_OUTPUT,
        _ => 0,
    });
    let first = if has_forge {
        FORGE_PRODUCTION
    } else {
        FIRST_PRODUCTION
    };
    let usual = if world.enemies.race() == Some(Race::Zerg) {
        hatchery
    } else {
        GATEWAY_OUTPUT * i32::from(now.0 >= first)
    };
    let is_unscouted =
        sightings.main_seen < Frame(0) && !has_forge && world.enemies.race() != Some(Race::Zerg);
    let hidden = (now.0 - sightings.main_seen.0.max(first)).max(0) / HIDDEN_BUILDING_FRAMES;
    let hidden = hidden.max(is_unscouted.into());
    let is_watched = world
        .bases
        .enemy_main()
        .is_some_and(|main| world.visible.get(main.center.tile()));
    outputs.sum::<i32>().max(usual * i32::from(!is_watched)) + hidden * usual
}
