//! Copies what BWAPI shows into plain data.

use bwapi_wrapper::BWAPI_PlayerTypes_Enum_Enum as PlayerType;
use num_traits::FromPrimitive;
use rsbwapi::{BulletType, Game, Player, Race, TechType, UpgradeType};

use super::events::Events;
use super::memory::SharedMemory;
use super::printable;
use crate::grid::{BitGrid, Frame, Grid, Pixel, Tile};
use crate::record::history_key;
use crate::world::{
    Ally, Bullet, Flags, Holdings, MapData, Observation, Opponent, PlayerId, PlayerInfo, Setup,
    Side, Unit, UnitId, Upgrades,
};

/// Creep spreads slowly, and reading the whole map is not free.
const CREEP_PERIOD: i32 = 16;

pub(super) struct Observer {
    me: Player,
    opponents: Vec<Player>,
    pub(super) seen: Observation,
}

impl Observer {
    pub(super) fn new(game: &Game, me: Player) -> Self {
        let tiles = BitGrid::new(game.map_width(), game.map_height());
        let opponents = game.enemies();
        let opponent = |player: &Player| Opponent {
            id: PlayerId(player.id as u8),
            race: player.get_race(),
            upgrades: Upgrades::NONE,
        };
        let seen = Observation {
            opponents: opponents.iter().map(opponent).collect(),
            visible: tiles.clone(),
            creep: tiles,
            ..Observation::default()
        };
        Self {
            me,
            opponents,
            seen,
        }
    }

    /// Only right during the start event, the one time that every neutral is listed.
    pub(super) fn setup(&self, game: &Game, memory: &SharedMemory) -> Setup {
        let (width, height) = (game.map_width(), game.map_height());
        let mut units: Vec<Unit> = game
            .get_all_units()
            .iter()
            .map(|unit| self.unit(unit))
            .collect();
        units.sort_by_key(|unit| unit.id);
        let mut own = units.iter().filter(|unit| unit.side == Side::Own);
        let first = own
            .clone()
            .find(|unit| unit.kind.is_resource_depot())
            .or_else(|| own.next());
        let start = first.map(Unit::tile).unwrap_or_default();
        let neutral = PlayerId(game.neutral().id as u8);
        units.retain(|unit| unit.player == neutral);
        let info = |player: &Player| {
            let data = memory.player(player.id);
            let name = data.name.iter().take_while(|&&letter| letter != 0);
            let name: Vec<u8> = name.map(|&letter| letter as u8).collect();
            let is_computer = data.type_ == PlayerType::Computer as i32;
            PlayerInfo {
                id: PlayerId(player.id as u8),
                name: player.get_name(),
                race: player.get_race(),
                history_key: history_key(&name, is_computer, player.get_race()),
            }
        };
        let ally = |player: &Player| {
            let data = memory.player(player.id);
            let (x, y) = (data.startLocationX, data.startLocationY);
            Ally {
                id: PlayerId(player.id as u8),
                start: ((0..width).contains(&x) && (0..height).contains(&y))
                    .then(|| Tile::new(x, y)),
            }
        };
        let mut allies = game.allies();
        allies.retain(|player| *player != self.me);
        Setup {
            map: MapData {
                name: printable(&game.map_name()),
                hash: game.map_hash(),
                walkable: BitGrid::from_fn(width * 4, height * 4, |at| {
                    game.is_walkable((at.x, at.y))
                }),
                buildable: BitGrid::from_fn(width, height, |at| game.is_buildable((at.x, at.y))),
                ground_height: Grid::from_fn(width, height, |at| {
                    game.get_ground_height((at.x, at.y)) as u8
                }),
                starts: game
                    .get_start_locations()
                    .iter()
                    .map(|at| Tile::new(at.x, at.y))
                    .collect(),
                neutrals: units,
            },
            start,
            me: info(&self.me),
            opponents: self.opponents.iter().map(info).collect(),
            allies: allies.iter().map(ally).collect(),
            latency: game.get_latency_frames(),
            seed: game.get_random_seed(),
            history: Vec::new(),
        }
    }

    pub(super) fn look(&mut self, game: &Game, memory: &SharedMemory, events: &mut Events) {
        let mut units = std::mem::take(&mut self.seen.units);
        units.clear();
        units.extend(
            (events.visible.iter())
                .filter_map(|id| game.get_unit(id.0.into()))
                .filter(rsbwapi::Unit::exists)
                .map(|unit| self.unit(&unit)),
        );

        let (seen, me) = (&mut self.seen, &self.me);
        seen.units = units;
        seen.destroyed.clear();
        seen.destroyed.append(&mut events.destroyed);
        seen.frame = Frame(game.get_frame_count());
        seen.holdings = Holdings {
            minerals: me.minerals(),
            gas: me.gas(),
            supply_used: me.supply_used_by(Race::Zerg),
            supply_total: me.supply_total_for(Race::Zerg),
            upgrades: upgrades(
                |upgrade| me.get_upgrade_level(upgrade),
                |tech| me.has_researched(tech),
            ),
            in_progress: upgrades(
                |upgrade| me.is_upgrading(upgrade).into(),
                |tech| me.is_researching(tech),
            ),
        };
        for (index, player) in self.opponents.iter().enumerate() {
            let Opponent { id, race, .. } = seen.opponents[index];
            seen.opponents[index] = Opponent {
                id,
                race: match race {
                    Race::Unknown => seen.race_shown_by(id).unwrap_or(race),
                    known => known,
                },
                upgrades: upgrades(|upgrade| player.get_upgrade_level(upgrade), |_| false),
            };
        }
        seen.bullets.clear();
        seen.bullets
            .extend(game.get_bullets().iter().filter_map(bullet));
        seen.bullets
            .extend(game.get_nuke_dots().iter().map(|dot| Bullet {
                kind: Bullet::NUKE_DOT,
                position: Pixel::new(dot.x, dot.y),
                source: None,
                remaining_frames: 0,
            }));
        let [visible, creep] = memory.tiles();
        seen.visible.refill_from_columns(visible);
        if seen.frame.0 < CREEP_PERIOD || seen.frame.every(CREEP_PERIOD, 1) {
            seen.creep.refill_from_columns(creep);
        }
    }

    fn unit(&self, unit: &rsbwapi::Unit) -> Unit {
        let player = unit.get_player();
        let side = if player == self.me {
            Side::Own
        } else if self.opponents.contains(&player) {
            Side::Enemy
        } else {
            Side::Neutral
        };
        let kind = unit.get_type();
        let transport = unit.get_transport();
        let flags = [
            (Flags::COMPLETED, unit.is_completed()),
            (Flags::DETECTED, unit.is_detected()),
            (Flags::POWERED, unit.is_powered() || !kind.requires_psi()),
            (Flags::BURROWED, unit.is_burrowed()),
            (Flags::CLOAKED, unit.is_cloaked()),
            (Flags::LIFTED, unit.is_lifted()),
            (Flags::STARTING_ATTACK, unit.is_starting_attack()),
            (Flags::CARRYING_MINERALS, unit.is_carrying_minerals()),
            (Flags::CARRYING_GAS, unit.is_carrying_gas()),
            (Flags::INVINCIBLE, unit.is_invincible()),
            (
                Flags::DISABLED,
                unit.is_locked_down() || unit.is_maelstrommed() || unit.is_stasised(),
            ),
            (Flags::STIMMED, unit.is_stimmed()),
            (Flags::LOADED, transport.is_some()),
            (Flags::IRRADIATED, unit.is_irradiated()),
            (Flags::PLAGUED, unit.is_plagued()),
            (Flags::ENSNARED, unit.is_ensnared()),
            (Flags::PARASITED, unit.is_parasited()),
            (Flags::MATRIXED, unit.is_defense_matrixed()),
        ];
        let position = unit.get_position();
        Unit {
            id: id(unit),
            kind,
            side,
            player: PlayerId(player.id as u8),
            position: Pixel::new(position.x, position.y),
            flags: flags
                .into_iter()
                .filter_map(|(flag, is_set)| is_set.then_some(flag))
                .collect(),
            hit_points: unit.get_hit_points(),
            shields: unit.get_shields(),
            resources: unit.get_resources(),
            cooldown: unit.cooldown(),
            order: unit.get_order(),
            order_target: unit.get_order_target().as_ref().map(id),
            build_type: unit.get_build_type(),
            remaining_build: unit.get_remaining_build_time(),
            energy: unit.get_energy(),
            link: transport.or_else(|| unit.get_nydus_exit()).as_ref().map(id),
        }
    }
}

fn id(unit: &rsbwapi::Unit) -> UnitId {
    UnitId(unit.get_id() as u16)
}

pub(super) fn upgrades(
    level: impl Fn(UpgradeType) -> i32,
    knows: impl Fn(TechType) -> bool,
) -> Upgrades {
    let mut upgrades = Upgrades::NONE;
    for upgrade in (0..UpgradeType::None as i32).filter_map(UpgradeType::from_i32) {
        upgrades.levels[upgrade as usize] = level(upgrade) as u8;
    }
    for tech in (0..TechType::None as i32).filter_map(TechType::from_i32) {
        upgrades.techs |= u64::from(knows(tech)) << tech as u32;
    }
    upgrades
}

fn bullet(bullet: &rsbwapi::Bullet) -> Option<Bullet> {
    let (kind, at) = (bullet.get_type(), bullet.get_position()?);
    matches!(
        kind,
        BulletType::Psionic_Storm | BulletType::Subterranean_Spines
    )
    .then(|| Bullet {
        kind,
        position: Pixel::new(at.x, at.y),
        source: bullet.get_source().as_ref().map(id),
        remaining_frames: bullet.get_remove_timer().unwrap_or(0),
    })
}
