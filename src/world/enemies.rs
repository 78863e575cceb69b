//! Enemy units, remembered through the fog.

use rsbwapi::{Race, UnitType};

use super::{Flags, Observation, PlayerId, Side, Unit, UnitId, Upgrades};
use crate::grid::{Frame, Pixel};

/// An enemy unit that is believed to be alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enemy {
    /// As last seen. An undetected unit keeps its last known health, or its type's full health.
    pub unit: Unit,
    pub visible: bool,
    /// False once its last position has been seen empty: it lives, but somewhere else.
    pub located: bool,
    pub last_seen: Frame,
    pub last_moved: Frame,
    pub last_attacked: Frame,
    /// Pixels moved during the frame it was last seen in.
    pub velocity: Pixel,
    /// When it was, or is expected to be, finished.
    pub ready_at: Frame,
}

#[derive(Clone, Debug, Default)]
pub struct Enemies {
    known: Vec<Enemy>,
    players: Vec<(PlayerId, Upgrades)>,
    race: Option<Race>,
}

impl Enemies {
    /// In order of id.
    pub fn all(&self) -> &[Enemy] {
        &self.known
    }

    pub fn visible(&self) -> impl Iterator<Item = &Enemy> {
        self.known.iter().filter(|enemy| enemy.visible)
    }

    /// Those that may still be where they were last seen.
    pub fn located(&self) -> impl Iterator<Item = &Enemy> {
        self.known.iter().filter(|enemy| enemy.located)
    }

    pub fn get(&self, id: UnitId) -> Option<&Enemy> {
        self.slot(id).ok().map(|index| &self.known[index])
    }

    /// The highest levels ever seen.
    pub fn upgrades(&self, player: PlayerId) -> &Upgrades {
        let known = self.players.iter().find(|(id, _)| *id == player);
        known.map_or(&Upgrades::NONE, |(_, upgrades)| upgrades)
    }

    /// The first opponent's race, once it is known.
    pub fn race(&self) -> Option<Race> {
        self.race
    }

    fn slot(&self, id: UnitId) -> Result<usize, usize> {
        self.known.binary_search_by_key(&id, |enemy| enemy.unit.id)
    }

    pub(super) fn update(&mut self, seen: &Observation) {
        self.learn_players(seen);
        for unit in &seen.units {
            match (unit.side, self.slot(unit.id)) {
                (Side::Enemy, Ok(index)) => self.known[index].sight(unit, seen.frame),
                (Side::Enemy, Err(index)) => self.known.insert(index, Enemy::new(unit, seen.frame)),
                // A dead refinery comes back as a neutral geyser with the same id.
                (_, Ok(index)) => drop(self.known.remove(index)),
                (_, Err(_)) => {}
            }
        }
        self.known.retain_mut(|enemy| {
            enemy.visible = enemy.last_seen == seen.frame;
            if !enemy.visible && enemy.located && enemy.is_seen_gone(seen) {
                enemy.located = false;
            }
            !seen.destroyed.contains(&enemy.unit.id) && (enemy.located || enemy.can_leave())
        });
    }

    fn learn_players(&mut self, seen: &Observation) {
        for opponent in &seen.opponents {
            match self.players.iter_mut().find(|(id, _)| *id == opponent.id) {
                Some((_, upgrades)) => upgrades.absorb(&opponent.upgrades),
                None => self.players.push((opponent.id, opponent.upgrades)),
            }
        }
        let mut races = seen.opponents.iter().map(|opponent| opponent.race);
        self.race = races.find(|race| matches!(race, Race::Zerg | Race::Terran | Race::Protoss));
    }
}

impl Enemy {
    fn new(unit: &Unit, now: Frame) -> Self {
        let mut enemy = Self {
            unit: Unit::new(unit.id, unit.kind, unit.side, unit.position),
            visible: true,
            located: true,
            last_seen: now,
            last_moved: now,
            last_attacked: Frame::LONG_AGO,
            velocity: Pixel::default(),
            ready_at: now,
        };
        enemy.sight(unit, now);
        enemy
    }

    fn sight(&mut self, unit: &Unit, now: Frame) {
        let before = std::mem::replace(&mut self.unit, *unit);
        if !unit.is(Flags::DETECTED) {
            (self.unit.hit_points, self.unit.shields) = (before.hit_points, before.shields);
        }
        let step = unit.position - before.position;
        self.velocity = if now - self.last_seen == 1 {
            step
        } else {
            Pixel::default()
        };
        if unit.position != before.position {
            self.last_moved = now;
        }
        if unit.is(Flags::STARTING_ATTACK) || unit.cooldown > before.cooldown {
            self.last_attacked = now;
        }
        if unit.is_completed() {
            self.ready_at = self.ready_at.min(now);
        } else if before.is_completed() || before.kind != unit.kind {
            self.ready_at = now + frames_to_finish(unit);
        } else {
            self.ready_at = self.ready_at.max(now + 1);
        }
        (self.last_seen, self.located) = (now, true);
    }

    fn is_seen_gone(&self, seen: &Observation) -> bool {
        let spot = self.unit.position;
        let hides = self.unit.is(Flags::BURROWED)
            || matches!(
                self.unit.kind,
                UnitType::Zerg_Lurker | UnitType::Terran_Vulture_Spider_Mine
            );
        let detects = |unit: &Unit| {
            unit.side == Side::Own
                && unit.kind.is_detector()
                && unit.is_completed()
                && unit.position.distance(spot) < 7 * 32
        };
        seen.visible.get(spot.tile()) && (!hides || seen.units.iter().any(detects))
    }

    fn can_leave(&self) -> bool {
        let kind = self.unit.kind;
        kind.is_flying_building()
            || !(kind.is_building()
                || kind.is_spell()
                || kind == UnitType::Terran_Vulture_Spider_Mine)
    }
}

/// A building starts with a tenth of its hit points and gains the rest evenly.
fn frames_to_finish(unit: &Unit) -> i32 {
    let full = unit.kind.max_hit_points().max(1);
    let missing = (full - unit.hit_points).max(0);
    (unit.kind.build_time() * missing * 10 / (9 * full)).clamp(1, unit.kind.build_time().max(1))
}
