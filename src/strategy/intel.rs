//! What the enemy has, summed up for the choices that depend on it.

use rsbwapi::{Race, UnitType};

use super::estimate::Estimate;
use super::openings::Opening;
use crate::economy::Census;
use crate::world::{Decision, Enemy, Layer, Unit, World, rules};

/// Before this frame, an army or a building near our base is a rush.
const RUSH_WINDOW: i32 = 4300;
/// Two gateways or barracks that are finished before the first of these frames mean an attack before the second.
const EARLY_BARRACKS: i32 = 4000;
const PRESSURE_WINDOW: i32 = 6500;
/// A pool finished before this frame was started on fewer than nine drones.
const EARLY_POOL: i32 = 2150;
/// Enemies within this many pixels of our front, by ground, are coming for us.
const APPROACH: i32 = 1700;

/// Strengths are in minerals plus gas.
#[derive(Clone, Debug, Default)]
pub(super) struct Intel {
    pub race: Option<Race>,
    pub ground_army: i32,
    /// The same, with what the enemy has probably made out of our sight.
    pub expected_ground_army: i32,
    pub air_army: i32,
    /// The scourge it would take to bring that down.
    pub scourge_needed: i32,
    /// The part of the ground army that is on our side of the map.
    pub approaching: i32,
    /// The part of the ground army that is vultures, tanks and goliaths.
    pub mech: i32,
    /// The part that lurkers are the answer to: infantry and zealots.
    pub infantry: i32,
    pub workers: i32,
    pub own_army: i32,
    pub is_rushed: bool,
    /// Two early gateways or barracks on one base: an attack is coming before any tech could meet it.
    pub is_pressed: bool,
    /// The enemy has spent on a second base or on cannons, so no early attack is coming.
    pub is_passive: bool,
    /// Its economy is gone, so all that is left to do is to finish the game.
    pub is_beaten: bool,
    pub expects_air: bool,
    pub expects_cloak: bool,
    /// Buildings have been seen that only air units can reach, or none can be found.
    pub needs_flyers: bool,
    /// What its cannons, bunkers and sunkens are worth against zerglings.
    pub static_defence: i32,
    has_factory: bool,
    scout_is_done: bool,
    estimate: Estimate,
}

impl Intel {
    pub(super) fn update(&mut self, world: &World, decisions: &mut Vec<Decision>) {
        self.race = world.enemies.race();
        let kinds = || world.enemies.located().map(|enemy| enemy.unit.kind);
        self.workers = world
            .enemies
            .all()
            .iter()
            .filter(|enemy| enemy.unit.kind.is_worker())
            .count() as i32;
        self.is_beaten = world.enemy_workers_killed >= 8 && self.workers <= 4;
        self.has_factory = kinds().any(|kind| kind == UnitType::Terran_Factory);
        self.static_defence = kinds()
            .map(|kind| match kind {
                UnitType::Zerg_Sunken_Colony => 175,
                UnitType::Protoss_Photon_Cannon | UnitType::Terran_Bunker => 250,
                _ => 0,
            })
            .sum();
        self.weigh_armies(world);
        self.read_signs(world, decisions);
    }

    fn weigh_armies(&mut self, world: &World) {
        (self.ground_army, self.air_army, self.scourge_needed) = (0, 0, 0);
        (self.approaching, self.mech, self.infantry) = (0, 0, 0);
        for enemy in world
            .enemies
            .all()
            .iter()
            .filter(|enemy| rules::is_soldier(enemy.unit.kind))
        {
            let value = rules::value(enemy.unit.kind);
            if enemy.unit.layer() == Layer::Air {
                self.air_army += value;
                let health = enemy.unit.kind.max_hit_points() + enemy.unit.kind.max_shields();
                self.scourge_needed += if value > 100 { health / 110 + 1 } else { 0 };
            } else {
                self.ground_army += value;
                self.infantry += if enemy.unit.kind.is_organic() && self.race != Some(Race::Zerg) {
                    value
                } else {
                    0
                };
                self.mech += if enemy.unit.kind.is_mechanical() && self.race == Some(Race::Terran) {
                    value
                } else {
                    0
                };
                let is_fresh = world.frame - enemy.last_seen < 480;
                self.approaching += if is_fresh && is_near(&enemy.unit, APPROACH, world) {
                    value
                } else {
                    0
                };
            }
        }
        self.expected_ground_army = self
            .estimate
            .update(self.ground_army + self.air_army, world)
            - self.air_army;
        let soldiers = world.own.iter().map(|unit| {
            if unit.kind.is_building() || unit.is_completed() {
                unit.kind
            } else {
                unit.build_type
            }
        });
        self.own_army = soldiers
            .filter(|&kind| rules::is_soldier(kind))
            .map(|kind| {
                // Mutalisks pay for their speed; in a stand-up fight on the ground they are worth half.
                rules::value(kind)
                    / if kind.is_flyer() && self.ground_army > self.air_army {
                        2
                    } else {
                        1
                    }
            })
            .sum();
    }

    fn read_signs(&mut self, world: &World, decisions: &mut Vec<Decision>) {
        let has_cannon = world
            .enemies
            .all()
            .iter()
            .any(|enemy| enemy.unit.kind == UnitType::Protoss_Photon_Cannon);
        self.is_passive = !self.is_rushed
            && (has_cannon
                || world
                    .bases
                    .all()
                    .iter()
                    .filter(|base| base.is_enemys())
                    .count()
                    > 1);

        let is_early_barracks = |enemy: &&Enemy| {
            matches!(
                enemy.unit.kind,
                UnitType::Protoss_Gateway | UnitType::Terran_Barracks
            ) && enemy.ready_at.0 < EARLY_BARRACKS
        };
        // One gateway or barracks at the usual time has made this much.
        let usual_army = 100 + (world.frame.0 - 3500).max(0) / 11;
        let shows_intent = world.enemies.all().iter().filter(is_early_barracks).count() >= 2
            || (self.infantry > usual_army && world.frame.0 < 5200);
        let is_pressed = !self.is_passive
            && world.frame.0 < PRESSURE_WINDOW
            && (shows_intent || self.is_pressed);
        if !std::mem::replace(&mut self.is_pressed, is_pressed) && is_pressed {
            decisions.push(Decision {
                squad: None,
                choice: "prepare for an early attack".into(),
                reason: "one base has more gateways, barracks or infantry than is usual so soon"
                    .into(),
            });
        }

        let mut notice = |flag: &mut bool, choice: &str, sign: &dyn Fn(&Enemy) -> bool| {
            if !*flag && let Some(enemy) = world.enemies.all().iter().find(|enemy| sign(enemy)) {
                *flag = true;
                let reason = format!("saw {:?} at {:?}", enemy.unit.kind, enemy.unit.position);
                decisions.push(Decision {
                    squad: None,
                    choice: choice.into(),
                    reason,
                });
            }
        };
        self.is_rushed &= world.frame.0 < RUSH_WINDOW + 1000;
        notice(&mut self.is_rushed, "defend a rush", &|enemy| {
            let unit = &enemy.unit;
            world.frame.0 < RUSH_WINDOW
                && match unit.kind {
                    UnitType::Zerg_Spawning_Pool => enemy.ready_at.0 < EARLY_POOL,
                    UnitType::Zerg_Zergling => world.frame.0 < 3050,
                    kind if kind.is_building() => !kind.is_refinery() && is_near(unit, 1200, world),
                    kind => {
                        rules::is_soldier(kind)
                            && world.frame.0 < 3300
                            && is_near(unit, APPROACH, world)
                    }
                }
        });
        notice(&mut self.expects_air, "prepare for air", &|enemy| {
            means_air(enemy.unit.kind)
        });
        notice(&mut self.expects_cloak, "prepare for cloak", &|enemy| {
            means_cloak(enemy.unit.kind)
        });

        let mut buildings = world
            .enemies
            .located()
            .filter(|enemy| enemy.unit.kind.is_building());
        let reachable = buildings.any(|enemy| {
            enemy.unit.layer() == Layer::Ground && is_near(&enemy.unit, i32::MAX, world)
        });
        self.needs_flyers =
            !reachable && world.frame.0 > 7200 && world.bases.enemy_main().is_some();
        self.scout_is_done |= self.ground_army > 0
            || world
                .bases
                .enemy_main()
                .is_some_and(|main| main.is_enemys() && world.frame.0 > 3600);
    }

    pub(super) fn is_mirror(&self) -> bool {
        self.race == Some(Race::Zerg)
    }

    pub(super) fn is_outnumbered(&self) -> bool {
        self.own_army < self.expected_ground_army
    }

    /// A Terran that has shown next to no infantry is taken for mech until it does.
    pub(super) fn is_mostly_mech(&self) -> bool {
        self.mech * 2 > self.ground_army
            || (self.race == Some(Race::Terran)
                && self.infantry <= 100
                && (self.has_factory || !self.is_pressed))
    }

    pub(super) fn wants_scout(&self, world: &World, census: &Census, opening: &Opening) -> bool {
        let drones = census.started(UnitType::Zerg_Drone);
        let has_buildings = world
            .own
            .iter()
            .filter(|unit| unit.kind.is_building())
            .count()
            > 1;
        !self.scout_is_done
            && opening
                .scout_at
                .is_some_and(|at| has_buildings && (drones >= at || world.frame.0 > 2400))
    }
}

/// Whether a unit is within `reach` pixels of our front base, by ground.
fn is_near(unit: &Unit, reach: i32, world: &World) -> bool {
    let front = world.front_base().center;
    unit.position.distance(front) < reach
        && world
            .ground_distance(unit.position, front)
            .is_some_and(|walk| walk < reach)
}

fn means_air(kind: UnitType) -> bool {
    use UnitType as U;
    matches!(kind, U::Zerg_Spire | U::Protoss_Stargate)
        || (kind.is_flyer() && rules::is_soldier(kind))
}

fn means_cloak(kind: UnitType) -> bool {
    use UnitType as U;
    matches!(
        kind,
        U::Protoss_Dark_Templar
            | U::Protoss_Templar_Archives
            | U::Protoss_Arbiter
            | U::Zerg_Lurker
            | U::Zerg_Lurker_Egg
            | U::Terran_Wraith
            | U::Terran_Vulture_Spider_Mine
    )
}
