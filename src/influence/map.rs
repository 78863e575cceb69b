//! The layers, and the schedule on which they change.

use std::sync::Arc;

use super::Heat;
use super::brush::Brush;
use super::emitter::{self, Emitter};
use super::refresh::{Canvas, Refresher};
use crate::config::InfluenceConfig;
use crate::grid::{Frame, Grid, Tile};
use crate::world::{Side, World};

/// The mean cost of painting one emitter, in the scheduler's units of about 10 ns.
const EMITTER_WORK: u32 = 100;

#[derive(Debug)]
pub struct Influence {
    config: InfluenceConfig,
    pub(super) brush: Arc<Brush>,
    pub(super) current: Canvas,
    refresher: Refresher,
    /// How many emitters of the next refresh are left, and how many make one frame's share.
    unpainted: usize,
    share: usize,
    /// The frames that the next refresh takes.
    period: i32,
    swapped_at: Frame,
    trails: Grid<i32, 32>,
    deaths: Grid<i32, 32>,
}

impl Influence {
    /// Shows the world's units at once. Trails and deaths begin empty.
    pub fn new(world: &World, config: &InfluenceConfig) -> Self {
        let brush = Arc::new(Brush::new(&world.map().walkable));
        let mut influence = Self {
            config: config.clone(),
            current: Canvas::new(&brush),
            refresher: Refresher::new(&brush, config.thread),
            unpainted: 0,
            share: 0,
            period: config.refresh_frames,
            swapped_at: world.frame,
            trails: brush.blank_layer(),
            deaths: brush.blank_layer(),
            brush,
        };
        influence.start_refresh(Canvas::new(&influence.brush), world);
        influence.swap(world);
        influence
    }

    /// Call once in each frame. The units' layers show the world of one to two refreshes ago.
    pub fn update(&mut self, world: &World) {
        let elapsed = world.frame - self.swapped_at;
        if elapsed >= self.period {
            self.swap(world);
            for trail in self.trails.cells_mut() {
                *trail = (*trail - elapsed).max(0);
            }
        }
        for enemy in world.enemies.visible() {
            if !enemy.is_entrenched() && !enemy.unit.kind.is_worker() {
                self.trails
                    .set(enemy.unit.position.tile(), self.config.trail_frames);
            }
        }
        let lost = world.deaths.iter().filter(|unit| unit.side == Side::Own);
        for death in lost.filter_map(|unit| Emitter::death(unit, &self.brush.terrain)) {
            self.brush.paint(&death, &mut self.deaths);
        }
    }

    /// Paints this frame's share of the next refresh, or what fits `budget`. Returns the work done.
    ///
    /// What is left on the frame of the swap is painted then. The same work is reported when the
    /// thread does it, since other jobs' budgets, and so play, would differ otherwise.
    pub fn paint_ahead(&mut self, budget: u32) -> u32 {
        let count = self
            .share
            .min(self.unpainted)
            .min((budget / EMITTER_WORK) as usize);
        self.unpainted -= count;
        if count > 0 {
            self.refresher.advance(&self.brush, count);
        }
        count as u32 * EMITTER_WORK
    }

    /// Zero off the map.
    pub fn get(&self, heat: Heat, at: Tile) -> i32 {
        self.layer(heat).get(at).unwrap_or(0)
    }

    pub fn layer(&self, heat: Heat) -> &Grid<i32, 32> {
        match heat {
            Heat::Trails => &self.trails,
            Heat::Deaths => &self.deaths,
            refreshed => &self.current.layers[refreshed as usize],
        }
    }

    fn swap(&mut self, world: &World) {
        let painted = self.refresher.finish(&self.brush);
        let old = std::mem::replace(&mut self.current, painted);
        self.start_refresh(old, world);
        self.swapped_at = world.frame;
    }

    fn start_refresh(&mut self, mut canvas: Canvas, world: &World) {
        emitter::collect(
            &mut canvas.emitters,
            world,
            &self.brush.terrain,
            &self.config,
        );
        self.unpainted = canvas.emitters.len();
        let frames_needed = self.unpainted as i32 / self.config.stamps_per_frame;
        self.period = self.config.refresh_frames.max(frames_needed);
        self.share = self.unpainted.div_ceil(self.period as usize);
        self.refresher.start(canvas);
    }
}
