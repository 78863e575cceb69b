//! The layers, and the schedule on which they change.

use std::sync::Arc;

use super::Heat;
use super::brush::Brush;
use super::emitter::{self, Emitter};
use super::refresh::{Canvas, Refresher};
use crate::config::InfluenceConfig;
use crate::grid::{Frame, Grid, Tile};
use crate::world::{Side, World};

#[derive(Debug)]
pub struct Influence {
    config: InfluenceConfig,
    pub(super) brush: Arc<Brush>,
    pub(super) current: Canvas,
    refresher: Refresher,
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
        if elapsed >= self.config.refresh_frames {
            self.swap(world);
            for trail in self.trails.cells_mut() {
                *trail = (*trail - elapsed).max(0);
            }
        }
        self.refresher
            .advance(&self.brush, self.config.refresh_frames);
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
        self.refresher.start(canvas);
    }
}
