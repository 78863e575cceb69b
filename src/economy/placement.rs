//! Where buildings go.

use rsbwapi::UnitType;

use super::mining::is_way_clear;
use crate::grid::{BitGrid, Pixel, Tile};
use crate::threat::{Sources, ThreatMap};
use crate::world::rules::{building_center, footprint};
use crate::world::{Base, Holder, Layer, Unit, World};

/// How far from its anchor a building may go, in tiles.
const SEARCH_RADIUS: i32 = 14;
const RUSH_FRAMES: i32 = 5000;

/// Finds sites that leave mining lanes, future bases and a way round every building free.
pub(super) struct Surveyor<'a> {
    world: &'a World,
    threats: &'a ThreatMap,
    /// Under something, or kept clear.
    taken: BitGrid<32>,
    /// Next to a building. Only colonies may go here; they are too small to wall anything in.
    margins: BitGrid<32>,
    refused: Vec<Tile>,
}

impl<'a> Surveyor<'a> {
    /// `planned` are the sites that drones are on their way to; `refused` ones failed lately.
    pub(super) fn new(
        world: &'a World,
        threats: &'a ThreatMap,
        planned: impl Iterator<Item = (UnitType, Tile)>,
        refused: Vec<Tile>,
    ) -> Self {
        let empty = BitGrid::new(world.map().width(), world.map().height());
        let mut surveyor = Self {
            world,
            threats,
            taken: empty.clone(),
            margins: empty,
            refused,
        };
        let standing = (world.own.iter())
            .chain(world.enemies.located().map(|enemy| &enemy.unit))
            .filter(|unit| unit.kind.is_building() && unit.layer() == Layer::Ground)
            .chain(world.neutrals.all())
            .map(|unit| (unit.kind, unit.tile()));
        let depots = world
            .bases
            .all()
            .iter()
            .map(|base| (UnitType::Zerg_Hatchery, base.site));
        for (kind, site) in standing.chain(depots).chain(planned) {
            surveyor.occupy(kind, site);
        }
        for base in world.bases.ours() {
            let resources = base.minerals.iter().chain(&base.geysers);
            for resource in resources.filter_map(|&id| world.neutrals.get(id)) {
                surveyor.keep_lane(base.center, resource.position);
            }
        }
        surveyor
    }

    fn occupy(&mut self, kind: UnitType, site: Tile) {
        for tile in footprint(kind, site) {
            self.taken.set(tile, true);
            for (dx, dy) in [
                (-1, -1),
                (1, -1),
                (-1, 1),
                (1, 1),
                (0, -1),
                (0, 1),
                (-1, 0),
                (1, 0),
            ] {
                self.margins.set(tile.offset(dx, dy), true);
            }
        }
        if kind.produces_larva() {
            // Larvae hatch along the bottom edge.
            (0..kind.tile_width())
                .for_each(|x| self.taken.set(site.offset(x, kind.tile_height()), true));
        }
    }

    fn keep_lane(&mut self, depot: Pixel, resource: Pixel) {
        for along in (0..depot.distance(resource)).step_by(16) {
            self.taken.set(depot.toward(resource, along).tile(), true);
        }
    }

    /// A site for a tech building or a spare hatchery, deep inside a base.
    pub(super) fn sheltered(&self, kind: UnitType) -> Option<Tile> {
        let home = self.world.bases.home();
        let bases = home
            .is_ours()
            .then_some(home)
            .into_iter()
            .chain(self.world.bases.ours());
        bases
            .into_iter()
            .find_map(|base| self.nearest_site(kind, base.center, base))
    }

    /// A sunken guards the way in, or in a main the drones themselves; a spore always the drones.
    pub(super) fn colony(&self, becoming: UnitType, base: &Base) -> Option<Tile> {
        let is_under_attack = !self.is_safe(base.center) && self.world.frame.0 >= RUSH_FRAMES;
        if is_under_attack && becoming == UnitType::Zerg_Sunken_Colony {
            return None;
        }
        let guards_entrance =
            becoming == UnitType::Zerg_Sunken_Colony && base.index != self.world.bases.home().index;
        let anchor = if guards_entrance {
            base.center.toward(self.world.entrance(base), 112)
        } else {
            base.center.toward(base.mineral_line, 48)
        };
        self.nearest_site(UnitType::Zerg_Creep_Colony, anchor, base)
    }

    fn nearest_site(&self, kind: UnitType, anchor: Pixel, base: &Base) -> Option<Tile> {
        let span = -SEARCH_RADIUS..=SEARCH_RADIUS;
        let sites = span
            .clone()
            .flat_map(|dy| span.clone().map(move |dx| anchor.tile().offset(dx, dy)));
        sites
            .filter(|&site| self.fits(kind, site, base))
            .min_by_key(|&site| building_center(kind, site).distance(anchor))
    }

    fn fits(&self, kind: UnitType, site: Tile, base: &Base) -> bool {
        let (world, center) = (self.world, building_center(kind, site));
        let is_colony = kind == UnitType::Zerg_Creep_Colony;
        let is_free = |tile| {
            world.map().buildable.get(tile)
                && !self.taken.get(tile)
                && (is_colony || !self.margins.get(tile))
                && (world.creep.get(tile) || !kind.requires_creep())
        };
        footprint(kind, site).all(is_free)
            && !self.refused.contains(&site)
            // Between a building and a cliff there must be room to pass.
            && world.altitude(center) >= 16 * kind.tile_width() + if is_colony { 16 } else { 40 }
            && world.ground_distance(center, base.center).is_some_and(|walk| walk <= 32 * SEARCH_RADIUS + 96)
            && (!kind.is_resource_depot() || self.is_clear_of_resources(site))
            // Against a rush, a colony under fire is still better than none.
&& ((is_colony && world.frame.0 < RUSH_FRAMES) || self.is_safe(center))
    }

    /// The game keeps a depot three tiles from every resource.
    fn is_clear_of_resources(&self, site: Tile) -> bool {
        let resources = self
            .world
            .neutrals
            .all()
            .iter()
            .filter(|unit| unit.kind.is_resource_container());
        resources.into_iter().all(|resource| {
            let (tile, kind) = (resource.tile(), resource.kind);
            tile.x + kind.tile_width() + 3 <= site.x
                || site.x + 4 + 3 <= tile.x
                || tile.y + kind.tile_height() + 3 <= site.y
                || site.y + 3 + 3 <= tile.y
        })
    }

    fn is_safe(&self, at: Pixel) -> bool {
        self.threats.damage(Layer::Ground, Sources::Both, at.walk()) == 0
    }

    pub(super) fn geyser(&self) -> Option<Tile> {
        let world = self.world;
        let finished = |base: &&Base| match base.holder {
            Holder::Us(depot) => world.own_unit(depot).is_some_and(|depot| {
                depot.kind != UnitType::Zerg_Hatchery || depot.remaining_build < 600
            }),
            _ => false,
        };
        let has_refinery = |site: Tile| {
            let all = world
                .own
                .iter()
                .chain(world.enemies.located().map(|enemy| &enemy.unit));
            all.into_iter()
                .any(|unit| unit.kind.is_refinery() && unit.tile() == site)
        };
        let geysers = world
            .bases
            .ours()
            .filter(finished)
            .flat_map(|base| &base.geysers);
        geysers
            .filter_map(|&id| world.neutrals.get(id))
            .map(Unit::tile)
            .filter(|&site| !has_refinery(site) && !self.refused.contains(&site))
            .min_by_key(|site| site.distance(world.bases.home().site))
    }

    /// The natural first; then bases that are near us, far from the enemy, and have gas.
    pub(super) fn expansion(&self) -> Option<Tile> {
        let world = self.world;
        let natural = world.bases.natural().map(|natural| natural.index);
        let free = world.bases.all().iter().filter(|base| {
            base.holder == Holder::Nobody
                && !self.refused.contains(&base.site)
                && self.is_safe(base.center)
                && (Some(base.index) == natural
                    || is_way_clear(world.front_base().center, base.center, world, self.threats))
        });
        let scored = free.filter_map(|base| {
            let patches = base
                .minerals
                .iter()
                .filter_map(|&id| world.neutrals.get(id));
            let minerals: i32 = patches.map(|patch| patch.resources).sum();
            let from_us = world.ground_distance(world.bases.home().center, base.center)?;
            let from_enemy = world
                .ground_distance(world.enemy_side(), base.center)
                .unwrap_or(0);
            let is_natural = Some(base.index) == natural;
            let cost = from_us - from_enemy / 2 + 900 * i32::from(base.geysers.is_empty())
                - 10_000 * i32::from(is_natural);
            (minerals > 1500).then_some((cost, base.site))
        });
        scored.min().map(|(_, site)| site)
    }
}
