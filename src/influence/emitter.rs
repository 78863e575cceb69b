//! What each unit registers on each layer.

use rsbwapi::{UnitSizeType, UnitType};

use super::terrain::Terrain;
use super::{Heat, MAX_RADIUS};
use crate::config::InfluenceConfig;
use crate::grid::Tile;
use crate::world::{Flags, Layer, Side, Unit, UnitId, World, rules};

const PRESENCE_RADIUS: i32 = 3;
const WORKER_RADIUS: i32 = 3;
const WORKER_PEAK: i32 = 256;
const DEATH_RADIUS: i32 = 4;
/// Threat extends this many tiles past a unit's reach, so that there is a slope to follow.
const THREAT_FRINGE: i32 = 2;
/// Keeps a suicide unit's single blast from outweighing an army.
const MAX_PEAK: i32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Falloff {
    Linear,
    /// Strong through most of the radius, as a weapon is.
    Plateau,
    /// Strong only near the centre, so that crowds stand out.
    Spike,
}

impl Falloff {
    pub const ALL: [Self; 3] = [Self::Linear, Self::Plateau, Self::Spike];

    /// In 256ths of the peak, at `distance` out of the `end` where nothing is left.
    pub fn weight(self, distance: i32, end: i32) -> i32 {
        let rest = end - distance;
        match self {
            Self::Linear => 256 * rest / end,
            Self::Plateau => 256 - 256 * distance * distance / (end * end),
            Self::Spike => 256 * rest * rest / (end * end),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Emitter {
    pub unit: UnitId,
    pub heat: Heat,
    pub center: Tile,
    /// In tiles.
    pub radius: i32,
    pub peak: i32,
    pub falloff: Falloff,
    /// Whether it spreads only where a ground unit can walk.
    pub walks: bool,
}

impl Emitter {
    fn presence(unit: &Unit, terrain: &Terrain) -> Self {
        let walks = unit.layer() == Layer::Ground;
        Self {
            unit: unit.id,
            heat: match unit.side {
                Side::Own => Heat::OwnPresence,
                Side::Enemy | Side::Neutral => Heat::EnemyPresence,
            },
            center: if walks {
                terrain.home(unit.position)
            } else {
                unit.position.tile()
            },
            radius: PRESENCE_RADIUS,
            peak: rules::value(unit.kind).min(MAX_PEAK),
            falloff: Falloff::Linear,
            walks,
        }
    }

    /// `None` for a drone that became an extractor, which the game reports as a death.
    pub fn death(unit: &Unit, terrain: &Terrain) -> Option<Self> {
        (has_presence(unit) && unit.build_type != UnitType::Zerg_Extractor).then(|| Self {
            heat: Heat::Deaths,
            radius: DEATH_RADIUS,
            ..Self::presence(unit, terrain)
        })
    }
}

fn has_presence(unit: &Unit) -> bool {
    !unit.kind.is_spell()
        && !matches!(
            unit.kind,
            UnitType::Zerg_Larva
                | UnitType::Zerg_Egg
                | UnitType::Protoss_Interceptor
                | UnitType::Protoss_Scarab
        )
}

/// Replaces `emitters` with those of the living units. A unit's own are next to each other.
pub fn collect(
    emitters: &mut Vec<Emitter>,
    world: &World,
    terrain: &Terrain,
    config: &InfluenceConfig,
) {
    emitters.clear();
    let threat = |unit: &Unit, presence: Emitter, heat, layer, is_fixed: bool| {
        let upgrades = world.upgrades_of(unit);
        let attack = rules::attack(unit.kind, layer, upgrades)?;
        let speed = if is_fixed {
            0
        } else {
            rules::speed(unit.kind, upgrades)
        };
        let reach = attack.max_range + speed * config.reach_frames / 256;
        Some(Emitter {
            heat,
            radius: (reach / 32 + THREAT_FRINGE).min(MAX_RADIUS),
            peak: (attack.volley_against(UnitSizeType::Small, 0) / attack.cooldown).min(MAX_PEAK),
            falloff: Falloff::Plateau,
            // The threat of what does not walk is its fire alone, and that crosses cliffs.
            walks: presence.walks && layer == Layer::Ground && !is_fixed,
            ..presence
        })
    };
    for unit in world.own.iter().filter(|unit| has_presence(unit)) {
        let presence = Emitter::presence(unit, terrain);
        if unit.is_completed() && !unit.kind.is_worker() {
            let is_fixed = unit.kind.is_building() || unit.is(Flags::BURROWED);
            emitters.extend(threat(
                unit,
                presence,
                Heat::OwnThreat,
                Layer::Ground,
                is_fixed,
            ));
        }
        emitters.push(presence);
    }
    for enemy in world.enemies.located().filter(|it| has_presence(&it.unit)) {
        let (unit, is_fixed) = (&enemy.unit, enemy.is_entrenched());
        let presence = Emitter::presence(unit, terrain);
        if is_fixed || world.frame - enemy.last_seen <= config.memory_frames {
            if enemy.is_active(world.frame, 0) {
                emitters.extend(threat(
                    unit,
                    presence,
                    Heat::EnemyThreat,
                    Layer::Ground,
                    is_fixed,
                ));
                emitters.extend(threat(
                    unit,
                    presence,
                    Heat::EnemyAirThreat,
                    Layer::Air,
                    is_fixed,
                ));
            }
            emitters.push(presence);
        }
        // Workers stay at their minerals, so they are remembered for as long as they may be there.
        if unit.kind.is_worker() {
            emitters.push(Emitter {
                heat: Heat::EnemyWorkers,
                radius: WORKER_RADIUS,
                peak: WORKER_PEAK,
                falloff: Falloff::Spike,
                ..presence
            });
        }
    }
}
