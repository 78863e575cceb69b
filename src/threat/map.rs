//! The threat map: kept up to date within a budget, and asked by everything above it.

use rsbwapi::WeaponType;

use super::catalog::Catalog;
use super::layers::{DamageLayer, Layers};
use super::posture::{self, FULL_STRENGTH, Posture};
use super::queue::Queue;
use super::source::{Placement, Source, SourceId};
use super::{Field, Revision, Sources, Stamp};
use crate::config::ThreatConfig;
use crate::grid::{BitGrid, Frame, Pixel, SpatialHash, Walk};
use crate::world::{Layer, UnitId, World};

/// One of the sources that threaten a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attacker {
    /// `None` for a storm, or for the spines of an unseen lurker.
    pub unit: Option<UnitId>,
    pub weapon: WeaponType,
    /// Its share of the cell's damage.
    pub damage: i32,
}

#[derive(Debug)]
pub struct ThreatMap {
    config: ThreatConfig,
    layers: Layers,
    catalog: Catalog,
    /// In order of id.
    sources: Vec<Source>,
    /// The previous list, kept for its capacity.
    spare: Vec<Source>,
    queue: Queue,
    /// The indices of the painted sources.
    painted: SpatialHash<u32>,
    /// The greatest extent of any of them.
    widest: i32,
    read_at: Frame,
    revision: Revision,
}

impl ThreatMap {
    /// Empty until the first `update`, which may come at any point of a game.
    pub fn new(world: &World, config: &ThreatConfig) -> Self {
        let (width, height) = (world.map().width(), world.map().height());
        let revision = Revision::after(world.frame);
        Self {
            config: config.clone(),
            layers: Layers::new(width * 4, height * 4, revision),
            catalog: Catalog::new(width * 4),
            sources: Vec::new(),
            spare: Vec::new(),
            queue: Queue::new(width, height),
            painted: SpatialHash::new(width, height),
            widest: 0,
            read_at: Frame::LONG_AGO,
            revision,
        }
    }

    /// Repaints what has changed, nearest to `focus` first, and returns the work done.
    ///
    /// A unit of work is about 10 ns. Painting stops once `budget` is spent, except for changes
    /// that have waited `max_stale_frames`; another call in the same frame carries on. With no
    /// point of focus, nothing counts as far.
    pub fn update(&mut self, world: &World, focus: &[Pixel], budget: u32) -> u32 {
        let mut work = 0;
        if self.read_at != world.frame || self.queue.is_empty() {
            work += self.read(world);
            let (sources, catalog) = (&self.sources, &self.catalog);
            work += self
                .queue
                .refill(sources, catalog, focus, world.frame, &self.config);
        }
        let now = self.revision.next(world.frame);
        // The first goes whatever reading cost, so that any budget makes progress.
        while let Some(index) = self
            .queue
            .pop(work < budget || budget > 0 && self.revision != now)
        {
            work += self.sources[index].repaint(&mut self.layers, &self.catalog, now);
            self.revision = now;
        }
        work + self.layers.merge(now) + self.index_painted()
    }

    /// Whether the last `update` ran out of budget.
    pub fn is_behind(&self) -> bool {
        !self.queue.is_empty()
    }

    /// What the layer's reference unit would lose there, in 256ths of a hit point a frame.
    #[inline]
    pub fn damage(&self, layer: Layer, sources: Sources, at: Walk) -> i32 {
        self.layer(layer).damage(sources, at)
    }

    /// Two rows whose sum is the damage along row `y`, which must be on the map.
    pub fn damage_row(&self, layer: Layer, sources: Sources, y: i32) -> [&[i32]; 2] {
        self.layer(layer).rows(sources, y)
    }

    /// The cells with any damage.
    pub fn blocked(&self, layer: Layer, sources: Sources) -> &BitGrid<8> {
        self.layer(layer).blocked(sources)
    }

    /// Whether a burrowed unit of ours could be seen there.
    pub fn is_detected(&self, sources: Sources, at: Walk) -> bool {
        let [seen, remembered] = &self.layers.detection;
        sources.include(true) && seen.covered().get(at)
            || sources.include(false) && remembered.covered().get(at)
    }

    /// Changes whenever anything is painted.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The top-left cell of each region in which damage may differ from what it was at `since`.
    pub fn changed_regions(
        &self,
        layer: Layer,
        sources: Sources,
        since: Revision,
    ) -> impl Iterator<Item = Walk> {
        self.layer(layer).changed_regions(sources, since)
    }

    /// Their damage adds up to the cell's.
    pub fn attackers(
        &self,
        layer: Layer,
        sources: Sources,
        at: Walk,
    ) -> impl Iterator<Item = Attacker> {
        let is_threatened = self.blocked(layer, sources).get(at);
        let near = is_threatened.then(|| self.painted.near(at.corner(), self.widest));
        near.into_iter().flatten().filter_map(move |index| {
            let source = &self.sources[index as usize];
            let placement = source.painted.filter(|it| sources.include(it.seen))?;
            let coats = self.catalog.get(placement.profile).coats.iter();
            coats
                .filter(|coat| coat.stamp.field == Field::from(layer))
                .filter(|coat| coat.template.shape.contains(at - placement.origin))
                .map(|coat| Attacker {
                    unit: source.id.unit(),
                    weapon: coat.stamp.weapon,
                    damage: placement.damage(coat),
                })
                .reduce(|direct, splash| Attacker {
                    damage: direct.damage + splash.damage,
                    ..direct
                })
        })
    }

    /// All that is painted, in order of unit id.
    pub fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.sources.iter().flat_map(move |source| {
            source.painted.into_iter().flat_map(move |placement| {
                let coats = self.catalog.get(placement.profile).coats.iter();
                coats.map(move |coat| placement.stamp(coat, source.id))
            })
        })
    }

    fn layer(&self, layer: Layer) -> &DamageLayer {
        &self.layers.damage[layer as usize]
    }

    /// Works out what each source should have painted. Returns the work done.
    fn read(&mut self, world: &World) -> u32 {
        let now = world.frame;
        self.read_at = now;
        self.catalog.check_upgrades(world);
        let enemies = world.enemies.all().iter().filter_map(|enemy| {
            let strength = posture::strength(enemy, now, &self.config);
            let (id, position) = (SourceId::Unit(enemy.unit.id), enemy.unit.position);
            (strength > 0).then(|| {
                (
                    id,
                    Posture::of_enemy(enemy),
                    position,
                    strength,
                    enemy.visible,
                )
            })
        });
        let hazards = world.enemies.hazards().iter().map(|hazard| {
            let (id, posture) = (SourceId::Hazard(hazard.serial), Posture::of_hazard(hazard));
            (
                id,
                posture,
                hazard.position,
                FULL_STRENGTH,
                hazard.last_seen == now,
            )
        });

        std::mem::swap(&mut self.sources, &mut self.spare);
        self.sources.clear();
        let mut old = self.spare.iter().copied().peekable();
        let to_erase = |gone: Source| gone.painted.map(|_| gone.wanting(None, now));
        for (id, posture, position, strength, seen) in enemies.chain(hazards) {
            let Some(profile) = self.catalog.find(posture, world, &self.config) else {
                continue;
            };
            while let Some(gone) = old.next_if(|source| source.id < id) {
                self.sources.extend(to_erase(gone));
            }
            let source = old.next_if(|source| source.id == id);
            let placement = Placement {
                profile,
                origin: position.walk(),
                strength,
                seen,
            };
            let source = source.unwrap_or(Source::new(id, now));
            self.sources.push(source.wanting(Some(placement), now));
        }
        self.sources.extend(old.filter_map(to_erase));
        (world.enemies.all().len() + self.sources.len()) as u32 + self.catalog.take_work()
    }

    /// Returns the work done.
    fn index_painted(&mut self) -> u32 {
        self.painted.clear();
        self.widest = 0;
        for (index, source) in self.sources.iter().enumerate() {
            if let Some(placement) = source.painted {
                self.painted.insert(placement.origin.corner(), index as u32);
                self.widest = self.widest.max(self.catalog.get(placement.profile).extent);
            }
        }
        self.sources.len() as u32 / 2
    }
}
