//! The map's bases, and who holds them.

use bwem_rs::Map;
use rsbwapi::UnitType;

use super::{Ally, Enemies, Neutrals, Setup, Unit, UnitId, rules};
use crate::grid::{Frame, Grid, Pixel, Tile};

/// An enemy building this many pixels from a start location, by ground, gives the start away.
const MAIN_REACH: i32 = 1500;
/// A depot this many pixels from a base's centre holds that base.
const DEPOT_REACH: i32 = 160;

/// From then on a depot at another start is an expansion, and a main that we have never got into stays the main.
const FAR_EXPANSIONS: Frame = Frame(7200);

/// A base's place in `Bases::all`, and in the terrain's list.
pub type BaseIndex = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Nobody,
    Us(UnitId),
    Enemy(UnitId),
    Ally,
}

#[derive(Clone, Debug)]
pub struct Base {
    pub index: BaseIndex,
    pub site: Tile,
    pub center: Pixel,
    /// Where the workers are: between the depot and its minerals.
    pub mineral_line: Pixel,
    pub minerals: Vec<UnitId>,
    pub geysers: Vec<UnitId>,
    pub is_start: bool,
    pub holder: Holder,
}

#[derive(Clone, Debug)]
pub struct Bases {
    all: Vec<Base>,
    home: BaseIndex,
    natural: Option<BaseIndex>,
    enemy_main: Option<BaseIndex>,
    allied_starts: Vec<BaseIndex>,
    /// Ours and the enemy's, in the order in which they were taken or found.
    taken: [Vec<BaseIndex>; 2],
}

pub(super) fn ground_distance(terrain: &Map, from: Pixel, to: Pixel) -> Option<i32> {
    terrain
        .ground_distance(from.walk().into(), to.walk().into())
        .map(|pixels| pixels as i32)
}

fn is_landed_depot(unit: &Unit) -> bool {
    unit.kind.is_resource_depot() && unit.layer() == rules::Layer::Ground
}

impl Base {
    fn new(index: BaseIndex, site: Tile) -> Self {
        let center = rules::building_center(UnitType::Zerg_Hatchery, site);
        Self {
            index,
            site,
            center,
            mineral_line: center,
            minerals: Vec::new(),
            geysers: Vec::new(),
            is_start: true,
            holder: Holder::Nobody,
        }
    }

    fn is_at(&self, start: Tile) -> bool {
        self.site.distance(start) <= 4
    }

    pub fn is_ours(&self) -> bool {
        matches!(self.holder, Holder::Us(_))
    }

    pub fn is_enemys(&self) -> bool {
        matches!(self.holder, Holder::Enemy(_))
    }
}

impl Bases {
    pub(super) fn new(terrain: &Map, setup: &Setup) -> Self {
        let ids = |ids: &[bwem_rs::NeutralId]| ids.iter().map(|&id| id.into()).collect();
        let mut all = Vec::new();
        for (index, found) in terrain.bases().iter().enumerate() {
            let mut base = Base::new(index, found.tile().into());
            (base.minerals, base.geysers) = (ids(found.minerals()), ids(found.geysers()));
            // Some maps park observers on start locations that have no minerals.
            base.is_start = found.is_start() && !base.minerals.is_empty();
            let patches = setup
                .map
                .neutrals
                .iter()
                .filter(|unit| base.minerals.contains(&unit.id));
            if let Some(middle) = Pixel::mean(patches.map(|patch| patch.position)) {
                base.mineral_line = base.center.toward(middle, 104);
            }
            all.push(base);
        }
        // A custom game can start us somewhere that is no start location.
        let home = all
            .iter()
            .position(|base| base.is_at(setup.start))
            .unwrap_or_else(|| {
                all.push(Base::new(all.len(), setup.start));
                all.len() - 1
            });
        let start_of = |ally: &Ally| {
            let start = ally.start?;
            all.iter().position(|base| base.is_at(start))
        };
        let mut bases = Self {
            allied_starts: setup.allies.iter().filter_map(start_of).collect(),
            all,
            home,
            natural: None,
            enemy_main: None,
            taken: Default::default(),
        };
        bases.natural = bases
            .natural_of(bases.home(), terrain)
            .map(|base| base.index);
        bases
    }

    pub fn all(&self) -> &[Base] {
        &self.all
    }

    pub fn ours(&self) -> impl Iterator<Item = &Base> {
        self.all.iter().filter(|base| base.is_ours())
    }

    /// Where we started, whether or not we still hold it.
    pub fn home(&self) -> &Base {
        &self.all[self.home]
    }

    pub fn natural(&self) -> Option<&Base> {
        self.natural.map(|index| &self.all[index])
    }

    /// The bases that we, and the enemy, have ever held, in the order in which they were taken or found.
    pub fn taken(&self) -> &[Vec<BaseIndex>; 2] {
        &self.taken
    }

    /// Once seen, or the only start left.
    pub fn enemy_main(&self) -> Option<&Base> {
        self.enemy_main.map(|index| &self.all[index])
    }

    /// The start locations that are neither ours nor an ally's.
    pub fn enemy_starts(&self) -> impl Iterator<Item = &Base> + Clone {
        self.all.iter().filter(|base| {
            base.is_start && base.index != self.home && !self.allied_starts.contains(&base.index)
        })
    }

    /// The nearest expansion, favouring gas and the way out: some mains have a base behind them.
    pub fn natural_of(&self, main: &Base, terrain: &Map) -> Option<&Base> {
        let others = self
            .all
            .iter()
            .filter(|base| base.is_start && base.index != main.index);
        let outside = others.map(|base| base.center).next().unwrap_or(main.center);
        let candidates = self
            .all
            .iter()
            .filter(|base| !base.is_start)
            .filter_map(|base| {
                let near = ground_distance(terrain, main.center, base.center)?;
                let onward = ground_distance(terrain, base.center, outside).unwrap_or(0);
                Some((
                    near + onward / 3 + if base.geysers.is_empty() { 1000 } else { 0 },
                    base,
                ))
            });
        candidates
            .min_by_key(|(cost, _)| *cost)
            .map(|(_, base)| base)
    }

    /// Frees every other base. An ally need not share its sight, so it holds its start unseen.
    pub(super) fn hold_for_allies(
        &mut self,
        setup: &Setup,
        neutrals: &Neutrals,
        last_seen: &Grid<Frame, 32>,
    ) {
        let is_depot = |unit: &&Unit| setup.is_ally(unit.player) && is_landed_depot(unit);
        let depots: Vec<&Unit> = neutrals.all().iter().filter(is_depot).collect();
        for base in &mut self.all {
            let is_unseen_start = self.allied_starts.contains(&base.index)
                && last_seen.get(base.center.tile()) == Some(Frame::LONG_AGO);
            let is_near = |depot: &&Unit| base.center.distance(depot.position) <= DEPOT_REACH;
            base.holder = if is_unseen_start || depots.iter().any(is_near) {
                Holder::Ally
            } else {
                Holder::Nobody
            };
        }
    }

    /// After `hold_for_allies`.
    pub(super) fn update(
        &mut self,
        own: &[Unit],
        enemies: &Enemies,
        (now, last_seen): (Frame, &Grid<Frame, 32>),
        terrain: &Map,
    ) {
        let theirs = enemies
            .located()
            .map(|enemy| (&enemy.unit, Holder::Enemy(enemy.unit.id)));
        for (unit, holder) in theirs.chain(own.iter().map(|unit| (unit, Holder::Us(unit.id)))) {
            if is_landed_depot(unit) {
                // A second hatchery beside ours does not take the base over from it.
                let reach = if matches!(holder, Holder::Us(_)) {
                    32
                } else {
                    DEPOT_REACH
                };
                let held = self
                    .all
                    .iter_mut()
                    .find(|base| base.center.distance(unit.position) <= reach);
                if let Some(base) = held {
                    base.holder = holder;
                    let taken = &mut self.taken[usize::from(base.is_enemys())];
                    if !taken.contains(&base.index) {
                        taken.push(base.index);
                    }
                }
            }
        }
        let is_walled_off = |main: &Base| {
            now >= FAR_EXPANSIONS && last_seen.get(main.center.tile()) == Some(Frame::LONG_AGO)
        };
        if (self.enemy_main()).is_none_or(|main| !main.is_enemys() && !is_walled_off(main)) {
            self.enemy_main = self
                .infer_enemy_main(enemies, last_seen, terrain)
                .or(self.enemy_main);
        }
    }

    fn infer_enemy_main(
        &self,
        enemies: &Enemies,
        last_seen: &Grid<Frame, 32>,
        terrain: &Map,
    ) -> Option<BaseIndex> {
        let starts = self.enemy_starts();
        let unexplored = starts
            .clone()
            .filter(|base| last_seen.get(base.center.tile()) == Some(Frame::LONG_AGO));
        let has_building_near = |base: &&Base| {
            enemies
                .located()
                .filter(|enemy| enemy.unit.kind.is_building())
                .any(|enemy| {
                    ground_distance(terrain, base.center, enemy.unit.position)
                        .is_some_and(|pixels| pixels < MAIN_REACH)
                })
        };
        let held = starts.clone().find(|base| base.is_enemys());
        let last_left = || {
            unexplored
                .clone()
                .next()
                .filter(|_| unexplored.clone().count() == 1)
        };
        let found = held
            .or_else(|| unexplored.clone().find(has_building_near))
            .or_else(last_left);
        found.map(|base| base.index)
    }
}
