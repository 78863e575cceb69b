//! The only model of the enemy: its army and where that is going, its economy, its build, and how soon
//! each danger can come. Strengths are values: minerals plus gas.

mod builds;
mod dangers;
mod groups;
mod income;
mod sightings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use rsbwapi::{Race, UnitType};

pub use dangers::Dangers;
pub use groups::Group;
use income::Income;
use sightings::Sightings;

use crate::config::Config;
use crate::grid::Pixel;
use crate::playbook::Sign;
use crate::words;
use crate::world::{Decision, Enemy, Layer, World, rules};

/// The enemy is weighed once in this many frames.
pub const PERIOD: i32 = 16;
/// The enemy's door is this many pixels outside its natural's entrance.
const DOOR_PIXELS: i32 = 320;
/// A mix of soldiers is given for an army of at least this value, and filled up with the likeliest kind.
const LEAST_MIX: i32 = 300;
const MARINES_PER_MEDIC: i32 = 5;

#[derive(Debug, Default)]
pub struct Intel {
    pub race: Option<Race>,
    /// The soldiers that have been seen and not seen to die, by kind.
    pub soldiers: Vec<(UnitType, i32)>,
    pub seen_army: i32,
    /// The part of that which flies.
    pub air_army: i32,
    /// What its income and its production allow beyond that.
    pub unseen_army: i32,
    /// What its cannons, bunkers and sunkens are worth.
    pub static_defence: i32,
    /// Seen or not.
    pub workers: i32,
    /// The soldiers whose place is known.
    pub groups: Vec<Group>,
    pub dangers: Dangers,
    /// Where its army passes on moving out.
    pub door: Option<Pixel>,
    signs: BTreeSet<Sign>,
    signs_so_far: BTreeSet<Sign>,
    sightings: Sightings,
    income: Income,
}

fn soldiers(world: &World) -> impl Iterator<Item = &Enemy> {
    let all = world.enemies.all().iter();
    all.filter(|enemy| rules::is_soldier(enemy.unit.kind))
}

impl Intel {
    pub fn update(&mut self, world: &World, config: &Config, decisions: &mut Vec<Decision>) {
        self.race = world.enemies.race();
        self.sightings.update(world);
        self.count_soldiers(world);
        self.read_signs(world, decisions);
        self.income.update(
            world,
            &self.sightings,
            &self.signs,
            self.seen_army,
            &config.intel,
        );
        self.workers = self.income.workers();
        self.unseen_army = self.income.unseen_army() * config.strategy.unseen_army_percent / 100;
        self.door = door(world);
        self.groups = groups::find(world, &self.groups, decisions);
        self.dangers = Dangers::reckon(self, world);
    }

    pub fn shows(&self, sign: Sign) -> bool {
        self.signs.contains(&sign)
    }

    /// Its build, by the names that players use.
    pub fn builds(&self) -> impl Iterator<Item = Sign> {
        self.signs.iter().copied().filter(|sign| sign.is_build())
    }

    /// Every sign that has held at some time in this game.
    pub fn signs_so_far(&self) -> impl Iterator<Item = Sign> {
        self.signs_so_far.iter().copied()
    }

    /// How many it is known to have, finished or not.
    pub fn count(&self, kind: UnitType) -> i32 {
        self.sightings.alive(kind)
    }

    /// Seen or not.
    pub fn army(&self) -> i32 {
        self.seen_army + self.unseen_army
    }

    /// The unseen part is taken to walk.
    pub(crate) fn ground_army(&self) -> i32 {
        self.army() - self.air_army
    }

    /// Whether it is known to have detection that goes wherever its army does. A medic means an academy, and so scans.
    pub fn can_detect_anywhere(&self) -> bool {
        use UnitType as U;
        let detectors = [
            U::Protoss_Observer,
            U::Protoss_Robotics_Facility,
            U::Terran_Comsat_Station,
            U::Terran_Science_Vessel,
            U::Terran_Medic,
            U::Zerg_Overlord,
        ];
        detectors.into_iter().any(|it| self.count(it) > 0)
    }

    /// The group that is marching on us, if it is a good part of the army that is known.
    pub fn move_out(&self) -> Option<&Group> {
        let marching = self
            .groups
            .iter()
            .filter(|it| it.layer == Layer::Ground && it.target.is_some());
        marching
            .max_by_key(|it| it.value)
            .filter(|it| 3 * it.value >= self.seen_army - self.air_army)
    }

    /// The soldiers that it has, and those that the unseen part is taken to be while few are known.
    pub fn mix(&self) -> Vec<(UnitType, i32)> {
        let likeliest = match self.race {
            Some(Race::Terran) if self.shows(Sign::Mech) => UnitType::Terran_Vulture,
            Some(Race::Terran) => UnitType::Terran_Marine,
            Some(Race::Protoss) if self.shows(Sign::OneGateCore) => UnitType::Protoss_Dragoon,
            Some(Race::Protoss) => UnitType::Protoss_Zealot,
            _ => UnitType::Zerg_Zergling,
        };
        let seen = self.seen_army - self.air_army;
        // Marines in numbers are another thing than a few: they come with medics, and so with stim.
        let is_infantry = likeliest == UnitType::Terran_Marine;
        let least = LEAST_MIX.max(self.unseen_army * i32::from(is_infantry));
        let missing = (least - seen) / rules::value(likeliest);
        let has_medics = is_infantry && missing >= MARINES_PER_MEDIC * 2;
        let medics = missing / MARINES_PER_MEDIC * i32::from(has_medics);
        let filling = [
            (likeliest, missing - medics),
            (UnitType::Terran_Medic, medics),
        ];
        let filling = filling.into_iter().filter(|&(_, count)| count > 0);
        self.soldiers.iter().copied().chain(filling).collect()
    }

    /// "9 marines and 2 medics, and perhaps half as much again unseen"
    pub fn describe_army(&self) -> String {
        let units = (self.soldiers.iter()).flat_map(|&(kind, n)| (0..n).map(move |_| kind));
        let seen = words::force(units);
        match (self.seen_army, self.unseen_army) {
            (_, 0) => seen,
            (0, unseen) => format!("an unseen army of about {unseen} minerals and gas"),
            (_, unseen) => format!("{seen}, with about {unseen} minerals and gas more unseen"),
        }
    }

    fn count_soldiers(&mut self, world: &World) {
        self.soldiers.clear();
        (self.seen_army, self.air_army, self.static_defence) = (0, 0, 0);
        for unit in world.enemies.all().iter().map(|enemy| &enemy.unit) {
            let value = rules::value(unit.kind);
            if rules::is_soldier(unit.kind) {
                self.seen_army += value;
                self.air_army += value * i32::from(unit.layer() == Layer::Air);
                let kind = words::unsieged(unit.kind);
                match self.soldiers.iter_mut().find(|(it, _)| *it == kind) {
                    Some((_, count)) => *count += 1,
                    None => self.soldiers.push((kind, 1)),
                }
            } else if unit.kind.is_building()
                && rules::attack(unit.kind, Layer::Ground, world.upgrades_of(unit)).is_some()
            {
                self.static_defence += value;
            }
        }
    }

    fn read_signs(&mut self, world: &World, decisions: &mut Vec<Decision>) {
        let found = builds::recognise(self, world);
        for (sign, evidence) in found
            .iter()
            .filter(|(sign, _)| !self.signs_so_far.contains(sign))
        {
            decisions.push(Decision {
                squad: None,
                choice: format!("recognise {}", sign.words()),
                reason: (*evidence).to_owned(),
            });
        }
        self.signs = found.into_iter().map(|(sign, _)| sign).collect();
        self.signs_so_far.extend(&self.signs);
    }
}

fn door(world: &World) -> Option<Pixel> {
    let main = world.bases.enemy_main()?;
    let natural = world.bases.natural_of(main, &world.terrain).unwrap_or(main);
    let front = world.front_base().center;
    let chokepoints = world.chokepoints_between(natural.center, front);
    let mut road = (chokepoints.iter().map(|&(at, _)| at)).chain([front]);
    let entrance = road.next()?;
    let onward = road.find(|at| at.distance(entrance) > DOOR_PIXELS / 2)?;
    let steps = (0..=DOOR_PIXELS.min(entrance.distance(onward))).rev();
    (steps
        .step_by(32)
        .map(|length| entrance.toward(onward, length)))
    .find(|at| world.map().walkable.get(at.walk()))
}
