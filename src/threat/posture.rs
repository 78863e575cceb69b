//! Whether an enemy counts at this moment, and how much.

use rsbwapi::{UnitType, WeaponType};

use crate::config::ThreatConfig;
use crate::grid::{Frame, Pixel};
use crate::world::{Enemy, Flags, Hazard, PlayerId};

/// The strength of a source that has not begun to fade. It fades in this many steps.
pub const FULL_STRENGTH: u8 = 4;

/// All that a source's stamps depend on, besides upgrades and the walk cell it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Posture {
    Unit {
        kind: UnitType,
        player: PlayerId,
        stimmed: bool,
        /// Where it stands within its walk cell; `None` if it can move.
        fixed_at: Option<Pixel>,
    },
    Hazard {
        weapon: WeaponType,
        /// Within its walk cell.
        at: Pixel,
    },
}

fn within_cell(position: Pixel) -> Pixel {
    position - position.walk().corner()
}

impl Posture {
    pub fn of_enemy(enemy: &Enemy) -> Self {
        let unit = &enemy.unit;
        Self::Unit {
            kind: unit.kind,
            player: unit.player,
            stimmed: enemy.visible && unit.is(Flags::STIMMED),
            fixed_at: enemy.is_entrenched().then(|| within_cell(unit.position)),
        }
    }

    pub fn of_hazard(hazard: &Hazard) -> Self {
        Self::Hazard {
            weapon: hazard.weapon,
            at: within_cell(hazard.position),
        }
    }
}

/// From 0, for an enemy that is harmless or long gone, to `FULL_STRENGTH`.
pub fn strength(enemy: &Enemy, now: Frame, config: &ThreatConfig) -> u8 {
    if !enemy.located || !enemy.is_active(now, config.finishing_frames) {
        return 0;
    }
    if enemy.visible || enemy.is_entrenched() {
        return FULL_STRENGTH;
    }
    let frames_left = (config.fade_frames - (now - enemy.last_seen)).max(0) as u32;
    (frames_left * u32::from(FULL_STRENGTH)).div_ceil(config.fade_frames.max(1) as u32) as u8
}
