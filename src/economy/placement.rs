//! Where buildings go.

use rsbwapi::{Race, UnitType, UpgradeType};

use super::mining::is_way_clear;
use crate::grid::{BitGrid, Pixel, Tile};
use crate::threat::{Sources, ThreatMap};
use crate::world::rules::{self, building_center, footprint};
use crate::world::{Base, Holder, Layer, Unit, World};

/// How far from its anchor a building may go, in tiles.
const SEARCH_RADIUS: i32 = 14;
/// Until this frame a colony under fire is still better than none.
const RUSH_FRAMES: i32 = 5000;
/// Soldiers this many pixels from a hatchery are fighting over it.
const SKIRMISH: i32 = 352;
/// In pixels from a hatchery: the sunkens towards its entrance, the buildings that shield them, and colonies for the drones.
const SUNKEN_LINE: i32 = 112;
const SHIELD_LINE: i32 = 208;
const AMONG_DRONES: i32 = 48;
/// A shield that would be further than this many pixels from its place shields nothing.
const SHIELD_SLACK: i32 = 112;
/// The pixels that must be left between a cliff and a colony, or another building.
const COLONY_CLEARANCE: i32 = 16;
const CLEARANCE: i32 = 40;
/// A geyser is taken when its base's hatchery has fewer frames than this to go.
const GEYSER_LEAD: i32 = 600;
/// In pixels of walking: what a base without gas costs, and what the natural is preferred by.
const NO_GAS: i32 = 900;
const NATURAL_FIRST: i32 = 10_000;
/// In the same, what it costs to be flown to an island.
const FERRYING: i32 = 2500;
/// A base with no more minerals than this is not worth a hatchery.
const MINED_OUT: i32 = 1500;
/// Soldiers this many pixels from the natural besiege it for this many frames after they were seen, unless they are worth
/// no more than a scout.
const SIEGE_PIXELS: i32 = 600;
const SIEGE_FRAMES: i32 = 720;
const A_SCOUT: i32 = 100;
/// An army of this value can spare an escort.
const ESCORTING_ARMY: i32 = 1500;

/// Whether soldiers that outweigh ours were lately at our natural, where they would meet any settler.
pub(super) fn is_shut_in(world: &World) -> bool {
    let is_soldier = |unit: &&Unit| rules::is_soldier(unit.kind);
    let Some(natural) = world.bases.natural().filter(|_| super::patches(world) > 0) else {
        return false;
    };
    let near = world.enemies.near(natural.center, SIEGE_PIXELS);
    let lately = near.filter(|it| world.frame - it.last_seen < SIEGE_FRAMES);
    let besiegers = lately
        .map(|it| &it.unit)
        .filter(|it| it.layer() == Layer::Ground);
    rules::total_value(besiegers.filter(is_soldier))
        > A_SCOUT + rules::total_value(world.own.iter().filter(is_soldier))
}

/// Finds sites that leave mining lanes, future bases and a way round every building free.
pub(super) struct Surveyor<'a> {
    world: &'a World,
    threats: &'a ThreatMap,
    /// Under something, or kept clear.
    taken: BitGrid<32>,
    /// Next to a building. Whatever goes here must leave a way round.
    margins: BitGrid<32>,
    /// Under something that blocks the way.
    built: BitGrid<32>,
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
            margins: empty.clone(),
            built: empty,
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
            self.built.set(tile, true);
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
            .chain(self.world.bases.ours())
            // Without any base, a hatchery goes wherever there is room at home.
            .chain([home]);
        // A canal is for the army, which waits at the front.
        let front = (kind == UnitType::Zerg_Nydus_Canal).then(|| self.world.front_base());
        let bases = front.into_iter().chain(bases);
        self.shield(kind).or_else(|| {
            bases
                .into_iter()
                .find_map(|base| self.nearest_site(kind, base.center, base))
        })
    }

    /// A chamber or the first spare hatchery goes before the natural's sunkens, where attackers must walk round it.
    fn shield(&self, kind: UnitType) -> Option<Tile> {
        let world = self.world;
        let natural = world.bases.natural().filter(|it| it.is_ours())?;
        let hatcheries = world
            .own
            .iter()
            .filter(|it| it.kind.is_resource_depot())
            .count();
        // Dragoons would shoot a hatchery down from outside the sunkens' range.
        let has_dragoons = (world.enemies.all().iter()).any(|it| {
            matches!(
                it.unit.kind,
                UnitType::Protoss_Dragoon
                    | UnitType::Protoss_Cybernetics_Core
                    | UnitType::Protoss_Assimilator
            )
        });
        let is_spare = kind == UnitType::Zerg_Evolution_Chamber
            || (kind == UnitType::Zerg_Hatchery
                && hatcheries == world.bases.ours().count()
                && !has_dragoons);
        let anchor = natural.center.toward(world.entrance(natural), SHIELD_LINE);
        if !is_spare || world.enemies.race() == Some(Race::Zerg) || !self.is_safe(anchor) {
            return None;
        }
        (self.nearest_site(kind, anchor, natural)).filter(|&site| {
            building_center(kind, site).distance(anchor) <= SHIELD_SLACK
                && self.has_way_round(kind, site)
        })
    }

    /// Whether the obstacles that would touch a building lie in one arc. It then joins no two of them, and shuts no way.
    fn has_way_round(&self, kind: UnitType, site: Tile) -> bool {
        let (width, height) = (kind.tile_width(), kind.tile_height());
        let ring = ((-1..width).map(|x| (x, -1)))
            .chain((-1..height).map(|y| (width, y)))
            .chain((0..=width).rev().map(|x| (x, height)))
            .chain((0..=height).rev().map(|y| (-1, y)));
        let is_open = |(x, y)| {
            let tile = site.offset(x, y);
            self.world.map().walkable.get(tile.center().walk()) && !self.built.get(tile)
        };
        let open: Vec<bool> = ring.map(is_open).collect();
        let next = open.iter().cycle().skip(1);
        open.iter()
            .zip(next)
            .filter(|(one, other)| one != other)
            .count()
            <= 2
    }

    /// A sunken guards the way in, or in a main the drones themselves; a spore always the drones.
    pub(super) fn colony(&self, becoming: UnitType, base: &Base) -> Option<Tile> {
        if becoming == UnitType::Zerg_Sunken_Colony
            && !self.is_safe(base.center)
            && !self.is_worth_the_risk(base)
        {
            return None;
        }
        let guards_entrance =
            becoming == UnitType::Zerg_Sunken_Colony && base.index != self.world.bases.home().index;
        let anchor = if guards_entrance {
            base.center.toward(self.world.entrance(base), SUNKEN_LINE)
        } else {
            base.center.toward(base.mineral_line, AMONG_DRONES)
        };
        // Creep takes a while to spread from a new hatchery, and a drone should be there when it has.
        let waiting_place = || {
            Some(anchor.tile())
                .filter(|&it| !self.world.creep.get(it) && !self.refused.contains(&it))
        };
        self.nearest_site(UnitType::Zerg_Creep_Colony, anchor, base)
            .or_else(waiting_place)
    }

    /// A building keeps a tile clear all round it, unless the creep is too crowded for that.
    pub(super) fn nearest_site(&self, kind: UnitType, anchor: Pixel, base: &Base) -> Option<Tile> {
        let nearest = |may_touch| {
            let span = -SEARCH_RADIUS..=SEARCH_RADIUS;
            let sites = (span.clone())
                .flat_map(|dy| span.clone().map(move |dx| anchor.tile().offset(dx, dy)));
            sites
                .filter(|&site| self.fits(kind, site, base, may_touch))
                .min_by_key(|&site| building_center(kind, site).distance(anchor))
        };
        let is_colony = kind == UnitType::Zerg_Creep_Colony;
        nearest(is_colony)
            .or_else(|| (!is_colony && kind.requires_creep()).then(|| nearest(true))?)
    }

    fn fits(&self, kind: UnitType, site: Tile, base: &Base, may_touch: bool) -> bool {
        let (world, center) = (self.world, building_center(kind, site));
        let is_colony = kind == UnitType::Zerg_Creep_Colony;
        let is_free = |tile| {
            world.map().buildable.get(tile)
                && !self.taken.get(tile)
                && (may_touch || !self.margins.get(tile))
                && (world.creep.get(tile) || !kind.requires_creep())
        };
        footprint(kind, site).all(is_free)
            && !self.refused.contains(&site)
            && (!may_touch || self.has_way_round(kind, site))
            // Between a building and a cliff there must be room to pass.
            && world.altitude(center) >= 16 * kind.tile_width() + if may_touch { COLONY_CLEARANCE } else { CLEARANCE }
            && world.ground_distance(center, base.center).is_some_and(|walk| walk <= 32 * (SEARCH_RADIUS + 3))
            && (!kind.is_resource_depot() || self.is_clear_of_resources(site))
            && ((is_colony && self.is_worth_the_risk(base)) || self.is_safe(center))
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

    /// Whether a colony goes down under fire: among the drones in a rush, or behind soldiers that outweigh the enemy's.
    fn is_worth_the_risk(&self, base: &Base) -> bool {
        let world = self.world;
        let is_there = |unit: &&Unit| {
            rules::is_soldier(unit.kind) && unit.position.distance(base.center) < SKIRMISH
        };
        let theirs =
            rules::total_value(world.enemies.visible().map(|it| &it.unit).filter(is_there));
        (world.frame.0 < RUSH_FRAMES && base.index == world.bases.home().index)
            || rules::total_value(world.own.iter().filter(is_there)) >= theirs
    }

    fn is_safe(&self, at: Pixel) -> bool {
        self.threats.damage(Layer::Ground, Sources::Both, at.walk()) == 0
    }

    pub(super) fn geyser(&self) -> Option<Tile> {
        let world = self.world;
        let finished = |base: &&Base| match base.holder {
            Holder::Us(depot) => world.own_unit(depot).is_some_and(|depot| {
                depot.kind != UnitType::Zerg_Hatchery || depot.remaining_build < GEYSER_LEAD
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
        // Raiders are never off the road for long, and an army can see a drone past them.
        let army = rules::total_value(world.own.iter().filter(|it| rules::is_soldier(it.kind)));
        let has_escort = world.enemies.has_raiders() && army >= ESCORTING_ARMY;
        let free = world.bases.all().iter().filter(|base| {
            base.holder == Holder::Nobody
                && !self.refused.contains(&base.site)
                && self.is_safe(base.center)
                && (Some(base.index) == natural
                    || has_escort
                    || is_way_clear(world.front_base().center, base.center, world, self.threats))
        });
        let scored = free.filter_map(|base| {
            let patches = base
                .minerals
                .iter()
                .filter_map(|&id| world.neutrals.get(id));
            let minerals: i32 = patches.map(|patch| patch.resources).sum();
            let home = world.bases.home().center;
            let can_fly = world.holdings.upgrades.has(UpgradeType::Ventral_Sacs);
            let flight = can_fly.then(|| home.distance(base.center) + FERRYING);
            let from_us = world.ground_distance(home, base.center).or(flight)?;
            let from_enemy = world
                .ground_distance(world.enemy_side(), base.center)
                .unwrap_or(0);
            let is_natural = Some(base.index) == natural;
            let cost = from_us - from_enemy / 2 + NO_GAS * i32::from(base.geysers.is_empty())
                - NATURAL_FIRST * i32::from(is_natural);
            (minerals > MINED_OUT).then_some((cost, base.site))
        });
        scored.min().map(|(_, site)| site)
    }
}
