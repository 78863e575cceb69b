//! Which enemy each unit attacks.

use rsbwapi::{Order, Race, UnitType};

use super::{MELEE_RANGE, WORKER_ANGER};
use crate::grid::{Pixel, PixelBox};
use crate::world::rules::{self, Attack};
use crate::world::{Enemy, Flags, Layer, Unit, World};

/// How far past its range a unit goes for what it cannot catch, in pixels.
const ELUSIVE_LEASH: i32 = 72;
/// What a target is worth, in pixels of extra running.
const SCOURGE: i32 = 700;
const DEADLY: i32 = 680;
const FIGHTER: i32 = 620;
const DEFENCE: i32 = 590;
const MEDIC: i32 = 580;
const FLOCKS_WORKER: i32 = 560;
const WORKER: i32 = 500;
const THREAT_TO_OTHERS: i32 = 480;
const HARMLESS: i32 = 380;
const KEY_BUILDING: i32 = 160;
const DEPOT: i32 = 140;
const BUILDING: i32 = 60;
/// A worker on a raid.
const PREY: i32 = 850;
/// What an attack costs, in the same: full health, being out of reach, each attacker too many, a doomed target, and each
/// pixel a frame that it flees at.
const UNHURT: i32 = 64;
const OUT_OF_REACH: i32 = 200;
const CROWDED: i32 = 48;
const OVERKILL: i32 = 300;
const FLEEING: i32 = 16;
/// Being out of reach costs less in a worker, which has no rank of soldiers before it.
const WORKER_OUT_OF_REACH: i32 = 96;
/// Medics undo every wound that is not followed up, so full health costs more in Terran infantry.
const UNHURT_INFANTRY: i32 = 200;
/// A biter loses more time in getting to a wounded soldier than it saves.
const UNHURT_MELEE: i32 = 16;
/// The hit points that they add while a volley is on its way.
const HEALED: i32 = 10;
/// What it saves: each of the first two other attackers, and keeping the same target.
const GANGING_UP: i32 = 20;
const LOYALTY: i32 = 40;
/// Health past this many points costs no more, and below it a pixel for each this many.
const TOUGH: i32 = 400;
const POINTS_PER_PIXEL: i32 = 8;
/// In pixels: one more melee attacker fits round a target for each this many of its width and height; a target this far
/// out of range must be chased; and one this near is as good as hit, by a walker and by a flyer.
const ELBOW_ROOM: i32 = 24;
const CHASE: i32 = 24;
const IN_RANGE: i32 = 8;
const IN_FLYERS_RANGE: i32 = 64;
/// A shot that is this many frames from being ready counts as on its way.
const NEARLY_LOADED: i32 = 10;
/// No more than this many go for one worker, nor more than would kill it in two bites each. A raid counts on one bite each,
/// since a worker that is all but dead is pulled away.
const ROUND_A_WORKER: i32 = 3;
const BITE: i32 = 5;
/// A scourge is not spent on what cost less gas than this.
const WORTH_A_SCOURGE: i32 = 50;

/// What a squad is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Soldiers and static defence, then workers, then the rest.
    Army,
    /// Workers, and only such soldiers as are in the way.
    Workers,
}

#[derive(Clone, Copy, Debug)]
struct Target {
    enemy: Enemy,
    bounds: PixelBox,
    /// Less what it costs to stand where it can be hit from.
    worth: i32,
    /// Health left after the volleys that are already aimed at it.
    health_left: i32,
    melee_attackers: i32,
    /// The hit points that each of them is to take, if it is a worker.
    share: i32,
    is_under_swarm: bool,
}

/// The enemies within a squad's reach. It shares them out so that few shots are wasted.
#[derive(Debug, Default)]
pub struct Targets {
    candidates: Vec<Target>,
}

impl Targets {
    /// Takes those of `enemies` that can be attacked from `layer`. `exposure` is what going for one costs, in pixels.
    pub fn gather<'a>(
        &mut self,
        enemies: impl Iterator<Item = &'a Enemy>,
        (layer, aim): (Layer, Aim),
        exposure: impl Fn(&Enemy) -> i32,
        world: &World,
    ) {
        self.candidates.clear();
        for enemy in enemies.filter(|it| it.visible && is_worth_a_shot(&it.unit)) {
            let unit = &enemy.unit;
            let worth = match aim {
                Aim::Workers if unit.kind.is_worker() => PREY,
                // A bite at a building is wasted unless the whole pack joins in.
                Aim::Workers if !rules::is_soldier(unit.kind) => continue,
                _ => worth(enemy, layer, world),
            };
            self.candidates.push(Target {
                enemy: *enemy,
                bounds: unit.bounds(),
                worth: worth - exposure(enemy),
                health_left: unit.health() + HEALED * i32::from(is_infantry(unit)),
                melee_attackers: 0,
                share: if aim == Aim::Workers { BITE } else { 2 * BITE },
                is_under_swarm: !unit.kind.is_building()
                    && world.is_under(UnitType::Spell_Dark_Swarm, unit),
            });
        }
    }

    /// The best target within `leash` pixels, which is then counted as being under attack. One that is out of range
    /// must pass `can_get_at`.
    pub fn choose(
        &mut self,
        unit: &Unit,
        leash: i32,
        can_get_at: impl Fn(&Unit) -> bool,
        world: &World,
    ) -> Option<Enemy> {
        if self.candidates.is_empty() {
            return None;
        }
        let upgrades = &world.holdings.upgrades;
        let attacks =
            [Layer::Ground, Layer::Air].map(|layer| rules::attack(unit.kind, layer, upgrades));
        let (speed, bounds) = (rules::speed(unit.kind, upgrades), unit.bounds());
        let mut best: Option<(i32, Attack, i32, &mut Target)> = None;
        for target in &mut self.candidates {
            let Some(attack) = attacks[target.enemy.unit.layer() as usize] else {
                continue;
            };
            let beyond = (bounds.gap(target.bounds) - attack.max_range).max(0);
            let to_beat = best.as_ref().map_or(i32::MIN, |(score, ..)| *score);
            if target.worth - beyond + LOYALTY + 2 * GANGING_UP <= to_beat {
                continue;
            }
            let score = target.worth - target.effort(unit, &attack, beyond);
            if score > to_beat
                && target.suits(unit, &attack, (beyond, leash), speed)
                && (beyond <= IN_RANGE || can_get_at(&target.enemy.unit))
            {
                best = Some((score, attack, beyond, target));
            }
        }
        let (_, attack, beyond, best) = best?;
        let near = if unit.kind.is_flyer() {
            IN_FLYERS_RANGE
        } else {
            IN_RANGE
        };
        if (beyond <= near && unit.cooldown <= NEARLY_LOADED) || rules::dies_attacking(unit.kind) {
            let victim = &best.enemy.unit;
            let armor = rules::armor(victim.kind, world.upgrades_of(victim));
            best.health_left -= attack.volley_against(victim.kind.size(), armor) / 256;
        }
        best.melee_attackers += i32::from(attack.max_range <= MELEE_RANGE);
        Some(best.enemy)
    }
}

impl Target {
    fn suits(&self, unit: &Unit, attack: &Attack, (beyond, leash): (i32, i32), speed: i32) -> bool {
        let victim = &self.enemy.unit;
        // A scourge is spent in one blow, so it takes only what is worth that and not yet doomed.
        if rules::dies_attacking(unit.kind) {
            return beyond <= leash
                && self.health_left > 0
                && victim.kind.gas_price() >= WORTH_A_SCOURGE
                && victim.kind != unit.kind;
        }
        let is_melee = attack.max_range <= MELEE_RANGE;
        let is_mobbed = is_melee
            && victim.kind.is_worker()
            && self.melee_attackers
                >= ROUND_A_WORKER.min((victim.health() + self.share - 1) / self.share);
        let is_sheltered = self.is_under_swarm && !is_melee && unit.kind != UnitType::Zerg_Lurker;
        let outruns_us = self.flight_speed(unit.position) * 256 * 10 > speed * 7;
        beyond <= leash
            && (beyond <= ELUSIVE_LEASH || !self.enemy.eludes(unit.position))
            && (beyond <= CHASE || !outruns_us)
            && !(is_mobbed || is_sheltered)
    }

    /// What attacking this target costs. Like `worth`, it is in pixels of extra running.
    fn effort(&self, unit: &Unit, attack: &Attack, beyond: i32) -> i32 {
        let victim = &self.enemy.unit;
        let full = (victim.kind.max_hit_points() + victim.kind.max_shields()).max(1);
        // Counting the shots on their way gathers the fire on one victim.
        let health = self.health_left.max(0);
        let unhurt = if is_infantry(victim) {
            UNHURT_INFANTRY
        } else if attack.max_range <= MELEE_RANGE && !victim.kind.is_worker() {
            UNHURT_MELEE
        } else {
            UNHURT
        };
        let mut effort = unhurt * health / full + health.min(TOUGH) / POINTS_PER_PIXEL;
        if beyond > 0 && unit.kind.is_flyer() {
            effort += beyond;
        } else if beyond > 0 {
            // A target in reach is hit now; one that is not has to be got at through the crowd.
            let crowd = if victim.kind.is_worker() {
                WORKER_OUT_OF_REACH
            } else {
                OUT_OF_REACH
            };
            effort += crowd + beyond + FLEEING * self.flight_speed(unit.position).max(0);
            if attack.max_range <= MELEE_RANGE {
                let room = 3 + (victim.kind.width() + victim.kind.height()) / ELBOW_ROOM;
                effort += beyond + CROWDED * (self.melee_attackers + 1 - room).max(0);
            }
        }
        // Three on one kill it before it can run or be healed.
        if is_infantry(victim) || victim.kind.is_worker() {
            effort -= GANGING_UP * self.melee_attackers.min(2);
        }
        if self.health_left <= 0 {
            effort += OVERKILL;
        }
        if unit.order_target == Some(victim.id) {
            effort -= LOYALTY;
        }
        effort
    }

    /// How fast it is getting away from `from`, in pixels a frame.
    fn flight_speed(&self, from: Pixel) -> i32 {
        let at = self.enemy.unit.position;
        from.distance(at + self.enemy.velocity) - from.distance(at)
    }
}

fn is_infantry(unit: &Unit) -> bool {
    rules::is_soldier(unit.kind) && unit.kind.is_organic() && unit.kind.get_race() == Race::Terran
}

fn is_worth_a_shot(unit: &Unit) -> bool {
    // Eggs and larvae have ten armour, and the rest do not live long enough to matter.
    let futile = matches!(
        unit.kind,
        UnitType::Zerg_Larva
            | UnitType::Zerg_Egg
            | UnitType::Protoss_Scarab
            | UnitType::Protoss_Interceptor
    );
    unit.is(Flags::DETECTED) && !unit.is(Flags::INVINCIBLE) && !unit.kind.is_spell() && !futile
}

fn worth(enemy: &Enemy, attacker: Layer, world: &World) -> i32 {
    use rsbwapi::UnitType as U;

    let unit = &enemy.unit;
    let threatens = |layer| rules::attack(unit.kind, layer, world.upgrades_of(unit)).is_some();
    match unit.kind {
        kind if kind.is_worker() => {
            let is_defending = matches!(unit.order, Order::Repair | Order::ConstructingBuilding)
                || world.frame - enemy.last_attacked < WORKER_ANGER;
            match (is_defending, attacker) {
                (true, _) => FIGHTER,
                (false, Layer::Air) => FLOCKS_WORKER,
                (false, Layer::Ground) => WORKER,
            }
        }
        U::Protoss_High_Templar
        | U::Protoss_Reaver
        | U::Terran_Siege_Tank_Siege_Mode
        | U::Terran_Vulture_Spider_Mine
        | U::Zerg_Defiler
        | U::Zerg_Lurker => DEADLY,
        U::Zerg_Scourge => SCOURGE,
        U::Terran_Medic | U::Terran_Science_Vessel | U::Protoss_Shuttle | U::Terran_Dropship => {
            MEDIC
        }
        _ if !unit.is_completed() && threatens(Layer::Ground) => HARMLESS,
        kind if unit.is_completed() && threatens(attacker) => {
            if kind.is_building() {
                DEFENCE
            } else {
                FIGHTER
            }
        }
        _ if threatens(Layer::Ground) => THREAT_TO_OTHERS,
        kind if !kind.is_building() => HARMLESS,
        U::Protoss_Pylon | U::Zerg_Spawning_Pool | U::Zerg_Creep_Colony | U::Zerg_Spire => {
            KEY_BUILDING
        }
        kind if kind.is_resource_depot() => DEPOT,
        _ => BUILDING,
    }
}

#[cfg(test)]
mod tests {
    use crate::world::Kind::{Protoss_Gateway, Protoss_Probe, Protoss_Zealot, Zerg_Zergling};

    use super::*;
    use crate::world::Side;
    use crate::world::scene::Scene;

    fn choices(scene: &Scene) -> Vec<Unit> {
        choices_for(Aim::Army, scene)
    }

    fn choices_for(aim: Aim, scene: &Scene) -> Vec<Unit> {
        let world = scene.world();
        let mut targets = Targets::default();
        targets.gather(world.enemies.visible(), (Layer::Ground, aim), |_| 0, &world);
        world
            .own
            .iter()
            .map(|unit| targets.choose(unit, 400, |_| true, &world).unwrap().unit)
            .collect()
    }

    #[test]
    fn zealot_comes_before_a_probe_or_a_building() {
        let mut scene = Scene::new();
        scene.own(Zerg_Zergling, 300, 300);
        scene.enemy(Protoss_Gateway, 300, 370);
        scene.enemy(Protoss_Zealot, 380, 300);
        scene.enemy(Protoss_Probe, 220, 300);
        assert_eq!(choices(&scene)[0].kind, Protoss_Zealot);
    }

    #[test]
    fn zergling_bites_the_zealot_beside_it_and_not_a_wounded_one_further_off() {
        let mut scene = Scene::new();
        scene.own(Zerg_Zergling, 300, 300);
        scene.enemy(Protoss_Zealot, 324, 300);
        let wounded = scene.enemy(Protoss_Zealot, 300, 344);
        (wounded.hit_points, wounded.shields) = (10, 0);
        assert_eq!(choices(&scene)[0].health(), 160);
    }

    #[test]
    fn probe_that_one_bite_kills_gets_one_zergling() {
        let mut scene = Scene::new();
        scene.own(Zerg_Zergling, 300, 300);
        scene.own(Zerg_Zergling, 300, 316);
        let dying = scene.enemy(Protoss_Probe, 324, 308);
        (dying.hit_points, dying.shields) = (4, 0);
        scene.enemy(Protoss_Probe, 276, 308);
        let healths: Vec<_> = choices(&scene).iter().map(Unit::health).collect();
        assert_eq!(healths, [4, 40]);
    }

    #[test]
    fn probe_that_two_bites_kill_gets_both_at_once_on_a_raid() {
        let mut scene = Scene::new();
        scene.own(Zerg_Zergling, 300, 300);
        scene.own(Zerg_Zergling, 300, 316);
        let dying = scene.enemy(Protoss_Probe, 324, 308);
        (dying.hit_points, dying.shields) = (9, 0);
        scene.enemy(Protoss_Probe, 276, 308);
        let second = |aim| choices_for(aim, &scene)[1].health();
        assert_eq!([Aim::Workers, Aim::Army].map(second), [9, 40]);
    }

    #[test]
    fn flock_splits_its_volley_so_that_no_shot_is_wasted() {
        let mut scene = Scene::new();
        (0..10).for_each(|_| _ = scene.own(UnitType::Zerg_Mutalisk, 300, 300));
        scene.row(
            UnitType::Terran_Marine,
            Side::Enemy,
            3,
            Pixel::new(350, 300),
        );
        let victims: Vec<_> = choices(&scene).iter().map(|it| it.id).collect();
        let volleys: Vec<_> = victims.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        assert_eq!(volleys, [6, 4]);
    }

    #[test]
    fn hydralisk_does_not_fire_into_a_dark_swarm() {
        let mut scene = Scene::new();
        scene.own(UnitType::Zerg_Hydralisk, 300, 300);
        scene.enemy(Zerg_Zergling, 400, 300);
        scene.enemy(UnitType::Spell_Dark_Swarm, 440, 300);
        scene.enemy(UnitType::Zerg_Drone, 160, 300);
        assert_eq!(choices(&scene)[0].kind, UnitType::Zerg_Drone);
    }
}
