//! The grids of each size of mover.

use std::cell::OnceCell;
use std::collections::VecDeque;

use bwem_rs::Map;
use rsbwapi::UnitType;

use super::obstacles::Obstacles;
use super::search::Space;
use super::{Clearance, Doors, Fire, sight};
use crate::budget::Work;
use crate::config::PathConfig;
use crate::grid::{BitGrid, Pixel, PixelBox};
use crate::threat::{Revision, Sources};
use crate::world::World;

/// All flyers share one set of grids.
const ANY_FLYER: UnitType = UnitType::Zerg_Mutalisk;
/// The movers whose grids are made ahead of need.
const USUAL: [UnitType; 3] = [UnitType::Zerg_Zergling, ANY_FLYER, UnitType::Zerg_Hydralisk];
/// The work of repainting one obstacle for one mover, and how much of that is done without waiting for the budget.
const REPAINT: u32 = 300;
const AT_ONCE: u32 = 2000;

/// A mover's cells as they were when its latest plan began.
#[derive(Debug, Default)]
struct Snapshot {
    open: Space,
    /// Out of date when the plan counts no threat.
    safe: Space,
    counts_threat: bool,
    /// What each space was made from. Plans that begin in one frame can then share the work.
    open_from: Option<u32>,
    safe_from: Option<(u32, (Revision, Sources, i32))>,
}

#[derive(Debug)]
struct Mover {
    kind: UnitType,
    clearance: Clearance,
    doors: OnceCell<Doors>,
    snapshot: Snapshot,
}

#[derive(Debug)]
pub struct Movers {
    walkable: BitGrid<8>,
    obstacles: Obstacles,
    /// Where obstacles came or went, and the grids do not show it yet.
    stale: VecDeque<PixelBox>,
    /// Counts the changes to the grids.
    revision: u32,
    /// Each is made when first needed, and then kept up to date.
    by_kind: Vec<OnceCell<Box<Mover>>>,
    scratch: BitGrid<8>,
}

fn index(kind: UnitType) -> usize {
    (if kind.is_flyer() { ANY_FLYER } else { kind }) as usize
}

impl Movers {
    pub fn new(world: &World, config: &PathConfig) -> Self {
        let mut obstacles = Obstacles::default();
        obstacles.sync(world, config);
        Self {
            walkable: world.map().walkable.clone(),
            obstacles,
            stale: VecDeque::new(),
            revision: 0,
            by_kind: (0..=UnitType::MAX as usize)
                .map(|_| OnceCell::new())
                .collect(),
            scratch: BitGrid::default(),
        }
    }

    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    pub fn sync(&mut self, world: &World, config: &PathConfig) {
        self.obstacles.sync(world, config);
        self.stale.extend(self.obstacles.changes());
        self.repaint(&mut Work::new(AT_ONCE));
    }

    /// Works on the places where obstacles have come or gone. Returns whether all are done.
    pub fn repaint(&mut self, work: &mut Work) -> bool {
        while !work.is_spent()
            && let Some(changed) = self.stale.pop_front()
        {
            self.revision += 1;
            let made = self.by_kind.iter_mut().filter_map(OnceCell::get_mut);
            for mover in made.filter(|mover| !mover.kind.is_flyer()) {
                mover.clearance.repaint(changed, self.obstacles.boxes());
                work.spend(REPAINT + self.obstacles.boxes().len() as u32 / 4);
            }
        }
        self.stale.is_empty()
    }

    fn get(&self, kind: UnitType) -> &Mover {
        self.by_kind[index(kind)].get_or_init(|| {
            let clearance = if kind.is_flyer() {
                Clearance::in_air(self.walkable.width(), self.walkable.height())
            } else {
                Clearance::on_ground(kind, &self.walkable, self.obstacles.boxes())
            };
            Box::new(Mover {
                kind,
                clearance,
                doors: OnceCell::new(),
                snapshot: Snapshot::default(),
            })
        })
    }

    pub fn clearance(&self, kind: UnitType) -> &Clearance {
        &self.get(kind).clearance
    }

    /// `None` for a flyer.
    pub fn doors(&self, kind: UnitType, map: &Map, work: &mut Work) -> Option<&Doors> {
        let mover = (!kind.is_flyer()).then(|| self.get(kind))?;
        Some(mover.doors.get_or_init(|| {
            work.spend(self.walkable.words().len() as u32 * 20);
            Doors::new(map, mover.clearance.terrain())
        }))
    }

    /// A mover that is likely to be needed and has had no snapshot yet.
    pub fn unprepared(&self) -> Option<UnitType> {
        USUAL.into_iter().find(|&kind| {
            let mover = self.by_kind[index(kind)].get();
            mover.is_none_or(|mover| mover.snapshot.open_from.is_none())
        })
    }

    /// Copies the present open cells, and those that are safe from `fire` and from `watchers`.
    pub fn take_snapshot(
        &mut self,
        kind: UnitType,
        fire: Option<Fire>,
        watchers: &[(Pixel, i32)],
        work: &mut Work,
    ) {
        if self.by_kind[index(kind)].get().is_none() {
            work.spend(
                (self.walkable.words().len() * 10 + self.obstacles.boxes().len() * 400) as u32,
            );
            self.get(kind);
        }
        let mover = self.by_kind[index(kind)]
            .get_mut()
            .expect("it was just made");
        let (open, snapshot) = (mover.clearance.open(), &mut mover.snapshot);
        if snapshot.open_from.replace(self.revision) != Some(self.revision) {
            snapshot.open.update(open, work);
        }
        snapshot.counts_threat = fire.is_some();
        if let Some(fire) = fire {
            let made_from = watchers
                .is_empty()
                .then(|| (self.revision, fire.identity()));
            if std::mem::replace(&mut snapshot.safe_from, made_from) != made_from
                || made_from.is_none()
            {
                self.scratch.copy_from(open);
                fire.remove_threatened(&mut self.scratch, work);
                sight::remove_watched(&mut self.scratch, watchers, work);
                snapshot.safe.update(&self.scratch, work);
            }
        }
    }

    /// The open and the safe cells of the latest snapshot.
    pub fn snapshot(&self, kind: UnitType) -> (&Space, &Space) {
        let Snapshot {
            open,
            safe,
            counts_threat,
            ..
        } = &self.get(kind).snapshot;
        (open, if *counts_threat { safe } else { open })
    }
}
