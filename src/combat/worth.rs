//! How much of the enemy's army each of our kinds of unit is a match for.

use rsbwapi::UnitType;

use super::{MELEE_RANGE, Simulation};
use crate::grid::Pixel;
use crate::world::{Side, Unit, UnitId, World, rules};

/// Each kind that is tried, with the least and the most that it can be worth, in percent of its value. The limits
/// allow for what a fight on open ground leaves out: a mutalisk that cannot be hit still kills too slowly to save a base.
const KINDS: [(UnitType, i32, i32); 6] = [
    (UnitType::Zerg_Zergling, 45, 115),
    (UnitType::Zerg_Hydralisk, 60, 95),
    (UnitType::Zerg_Sunken_Colony, 50, 280),
    (UnitType::Zerg_Mutalisk, 50, 110),
    (UnitType::Zerg_Lurker, 70, 140),
    (UnitType::Zerg_Ultralisk, 70, 140),
];
/// The enemy's army is scaled down to this value for the trial.
const SAMPLE: i32 = 1200;
/// A kind within this many percent of its least is outclassed.
const MARGIN: i32 = 10;
/// In percent, what sunkens are worth among buildings. Guns take on one at a time, from where the rest do not reach, and
/// melee units queue for a place.
const AGAINST_GUNS: i32 = 80;
const AGAINST_MELEE: i32 = 110;
/// A trial lasts this many frames at most.
const TRIAL_FRAMES: i32 = 480;
/// The two sides start this many pixels apart, in ranks of so many with so many pixels each.
const DISTANCE: i32 = 288;
const RANK: i32 = 6;
const SPACING: i32 = 32;

#[derive(Debug)]
pub struct Worth {
    percents: [i32; KINDS.len()],
    turn: usize,
    simulation: Simulation,
}

impl Default for Worth {
    fn default() -> Self {
        Self {
            percents: [100; KINDS.len()],
            turn: 0,
            simulation: Simulation::default(),
        }
    }
}

impl Worth {
    /// The value of the enemy soldiers that one of these holds off.
    pub fn of(&self, kind: UnitType) -> i32 {
        match KINDS.iter().position(|&(it, ..)| it == kind) {
            Some(index) => rules::value(kind) * self.percents[index] / 100,
            None if kind == UnitType::Zerg_Scourge || !rules::is_soldier(kind) => 0,
            None => rules::value(kind),
        }
    }

    /// Whether it is as poor an answer as it can be.
    pub fn is_outclassed(&self, kind: UnitType) -> bool {
        (KINDS.iter().zip(self.percents))
            .any(|(&(it, least, _), percent)| it == kind && percent <= least + MARGIN)
    }

    /// Tries the next kind in turn against an equal value of the enemy's mix.
    pub fn update(&mut self, mix: &[(UnitType, i32)], world: &World) {
        self.turn = (self.turn + 1) % KINDS.len();
        let (kind, least, most) = KINDS[self.turn];
        let met = mix
            .iter()
            .filter(|(it, _)| kind.is_flyer() || !it.is_flyer());
        let total: i32 = met
            .clone()
            .map(|&(it, count)| count * rules::value(it))
            .sum();
        let scaled = met.map(|&(it, count)| (it, (count * SAMPLE + total / 2) / total.max(SAMPLE)));
        let theirs: Vec<UnitType> = scaled.flat_map(|(it, n)| (0..n).map(move |_| it)).collect();
        let value: i32 = theirs.iter().map(|&it| rules::value(it)).sum();
        let count = (value / rules::value(kind)).max(1);
        self.line_up((0..count).map(|_| kind), &theirs, world);

        // By Lanchester's square law, strengths compare as the roots of the squares that each side loses.
        let result = self.simulation.fight_in_the_open(TRIAL_FRAMES);
        let squares_lost =
            |loss: i32, value: i32| 10_000 - (100 - 100 * loss / value.max(1)).pow(2);
        let ratio = (10_000 * squares_lost(result.enemy_loss, result.enemy_value)
            / squares_lost(result.own_loss, result.own_value).max(1))
        .max(0)
        .isqrt();
        let percent = ratio * value / (count * rules::value(kind));
        let guns = theirs
            .iter()
            .filter(|it| it.ground_weapon().max_range() > MELEE_RANGE);
        let ranged = guns.map(|&it| rules::value(it)).sum::<i32>();
        let in_a_base = (AGAINST_GUNS * ranged + AGAINST_MELEE * (value - ranged)) / value.max(1);
        let percent = percent * if kind.is_building() { in_a_base } else { 100 } / 100;
        // A tank sieges outside a sunken's range.
        let is_outranged =
            kind.is_building() && theirs.contains(&UnitType::Terran_Siege_Tank_Tank_Mode);
        self.percents[self.turn] = if is_outranged {
            least
        } else {
            percent.clamp(least, most)
        };
    }

    fn line_up(
        &mut self,
        ours: impl Iterator<Item = UnitType>,
        theirs: &[UnitType],
        world: &World,
    ) {
        self.simulation.clear();
        let place = |index: i32, facing: i32| {
            Pixel::new(
                facing * (DISTANCE / 2 + index / RANK * SPACING),
                index % RANK * SPACING,
            )
        };
        for (kind, index) in ours.zip(0..) {
            let unit = Unit::new(UnitId::default(), kind, Side::Own, place(index, -1));
            self.simulation.add(&unit, world);
        }
        for (&kind, index) in theirs.iter().zip(0..) {
            let mut unit = Unit::new(UnitId::default(), kind, Side::Enemy, place(index, 1));
            unit.player = world
                .setup
                .opponents
                .first()
                .map_or(unit.player, |it| it.id);
            self.simulation.add(&unit, world);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::scene::Scene;

    fn against(enemy: UnitType, kind: UnitType) -> i32 {
        let (world, mut worth) = (Scene::new().world(), Worth::default());
        for _ in KINDS {
            worth.update(&[(enemy, 8)], &world);
        }
        worth.of(kind)
    }

    #[test]
    fn zerglings_are_worth_more_against_dragoons_than_against_vultures() {
        let zergling = UnitType::Zerg_Zergling;
        assert!(
            against(UnitType::Protoss_Dragoon, zergling)
                > against(UnitType::Terran_Vulture, zergling)
        );
    }

    #[test]
    fn sunken_holds_off_zealots_but_not_tanks() {
        let sunken = UnitType::Zerg_Sunken_Colony;
        assert!(against(UnitType::Protoss_Zealot, sunken) >= 150);
        assert!(against(UnitType::Terran_Siege_Tank_Tank_Mode, sunken) < 100);
    }
}
