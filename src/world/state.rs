//! The bot's picture of the game.

use rsbwapi::UnitType;

use super::{
    Bases, Bullet, Enemies, Footing, Holdings, MapData, Neutrals, Observation, Setup, Side, Unit,
    UnitId, Upgrades, rules,
};
use crate::grid::{BitGrid, Frame, Grid, Pixel, Tile};

#[derive(Clone, Debug)]
pub struct World {
    pub setup: Setup,
    /// Follows the blocking neutrals as they are destroyed.
    pub terrain: bwem_rs::Map,
    pub bases: Bases,
    pub frame: Frame,
    pub holdings: Holdings,
    /// In order of id.
    pub own: Vec<Unit>,
    /// By id, where in `own` a unit was last put. Squads look their members up thousands of times a frame.
    own_places: Vec<u16>,
    /// The pixels that each of `own` moved in the last frame.
    own_velocities: Vec<Pixel>,
    /// Whether we have a nydus canal with two ends.
    pub has_canal: bool,
    pub enemies: Enemies,
    pub neutrals: Neutrals,
    pub footing: Footing,
    /// The dark swarms and disruption webs in sight, whoever cast them.
    pub clouds: Vec<Unit>,
    /// The units of both sides that died in this frame, as they were last seen.
    pub deaths: Vec<Unit>,
    /// The value of all the enemy soldiers seen to die.
    pub enemy_losses: i32,
    pub enemy_workers_killed: i32,
    pub last_own_death: Frame,
    pub bullets: Vec<Bullet>,
    pub visible: BitGrid<32>,
    pub creep: BitGrid<32>,
    /// When each tile was last in sight, to within `SIGHT_PERIOD` frames.
    last_seen: Grid<Frame, 32>,
}

const SIGHT_PERIOD: i32 = 4;
const FOOTING_PERIOD: i32 = 16;

impl World {
    pub fn new(setup: Setup) -> Self {
        let (width, height) = (setup.map.width(), setup.map.height());
        let terrain =
            bwem_rs::Map::new(&(&setup.map).into()).expect("the game's maps are well formed");
        Self {
            bases: Bases::new(&terrain, &setup),
            terrain,
            frame: Frame(0),
            holdings: Holdings::default(),
            own: Vec::new(),
            own_places: vec![0; usize::from(u16::MAX) + 1],
            own_velocities: Vec::new(),
            has_canal: false,
            enemies: Enemies::new(&setup.map),
            footing: Footing::new(&setup.map),
            clouds: Vec::new(),
            neutrals: Neutrals::new(&setup.map.neutrals),
            deaths: Vec::new(),
            enemy_losses: 0,
            enemy_workers_killed: 0,
            last_own_death: Frame::LONG_AGO,
            bullets: Vec::new(),
            visible: BitGrid::new(width, height),
            creep: BitGrid::new(width, height),
            last_seen: Grid::new(width, height, Frame::LONG_AGO),
            setup,
        }
    }

    pub fn update(&mut self, seen: &Observation) {
        self.deaths.clear();
        for &id in &seen.destroyed {
            let dead = self
                .own_unit(id)
                .or_else(|| self.enemies.get(id).map(|enemy| &enemy.unit));
            self.deaths.extend(dead.copied());
        }
        let fallen = self
            .deaths
            .iter()
            .filter(|dead| dead.side == Side::Enemy && rules::is_soldier(dead.kind));
        self.enemy_losses += rules::total_value(fallen);
        let is_their_worker = |dead: &&Unit| dead.side == Side::Enemy && dead.kind.is_worker();
        self.enemy_workers_killed += self.deaths.iter().filter(is_their_worker).count() as i32;
        if self.deaths.iter().any(|dead| dead.side == Side::Own) {
            self.last_own_death = seen.frame;
        }
        self.frame = seen.frame;
        self.holdings = seen.holdings;
        let ours = seen.units.iter().filter(|unit| unit.side == Side::Own);
        self.own_velocities.clear();
        for unit in ours.clone() {
            let before = self.own_unit(unit.id).unwrap_or(unit).position;
            self.own_velocities.push(unit.position - before);
        }
        self.own.clear();
        self.own.extend(ours);
        self.has_canal = self
            .own
            .iter()
            .any(|it| it.kind == UnitType::Zerg_Nydus_Canal && it.link.is_some());
        for (place, unit) in (0..).zip(&self.own) {
            self.own_places[usize::from(unit.id.0)] = place;
        }
        self.enemies.update(seen, &self.setup.map);
        self.neutrals.update(seen, &self.setup);
        if seen.frame.every(FOOTING_PERIOD, 0) {
            let theirs = self.enemies.located().map(|enemy| &enemy.unit);
            self.footing
                .rebuild(self.own.iter().chain(theirs).chain(self.neutrals.all()));
        }
        self.clouds.clear();
        self.clouds.extend(seen.units.iter().filter(|unit| {
            matches!(
                unit.kind,
                UnitType::Spell_Dark_Swarm | UnitType::Spell_Disruption_Web
            )
        }));
        self.bullets.clone_from(&seen.bullets);
        self.visible.copy_from(&seen.visible);
        self.creep.copy_from(&seen.creep);
        if seen.frame.every(SIGHT_PERIOD, 0) {
            seen.visible
                .ones()
                .for_each(|tile| self.last_seen.set(tile, seen.frame));
        }
        for gone in self.neutrals.removed() {
            self.terrain = self.terrain.without_neutral(gone.id.into());
        }
        self.bases
            .hold_for_allies(&self.setup, &self.neutrals, &self.last_seen);
        self.bases.update(
            &self.own,
            &self.enemies,
            (self.frame, &self.last_seen),
            &self.terrain,
        );
    }

    /// For a fresh start after a panic.
    pub fn forget_enemies(&mut self) {
        self.enemies = Enemies::new(&self.setup.map);
    }

    pub fn map(&self) -> &MapData {
        &self.setup.map
    }

    pub fn own_unit(&self, id: UnitId) -> Option<&Unit> {
        let place = self.own_places[usize::from(id.0)];
        self.own
            .get(usize::from(place))
            .filter(|unit| unit.id == id)
    }

    /// For one of ours, in pixels a frame.
    pub fn velocity(&self, unit: &Unit) -> Pixel {
        let place = usize::from(self.own_places[usize::from(unit.id.0)]);
        self.own_velocities.get(place).copied().unwrap_or_default()
    }

    /// The upgrades of the unit's owner, as far as they are known.
    pub fn upgrades_of(&self, unit: &Unit) -> &Upgrades {
        match unit.side {
            Side::Own => &self.holdings.upgrades,
            Side::Enemy | Side::Neutral => self.enemies.upgrades(unit.player),
        }
    }

    /// Whether a cloud of this kind touches a unit. Neither kind does anything for a flyer.
    pub fn is_under(&self, cloud: UnitType, unit: &Unit) -> bool {
        let touches = |it: &Unit| it.kind == cloud && it.gap(unit) == 0;
        unit.layer() == rules::Layer::Ground && self.clouds.iter().any(touches)
    }

    /// `Frame::LONG_AGO` for a tile that is unexplored.
    pub fn last_seen(&self, tile: Tile) -> Frame {
        self.last_seen.get(tile).unwrap_or(Frame::LONG_AGO)
    }
}
