//! The baseline: incremental stamping, cell by cell.
//!
//! As in Stardust, a unit that enters another walk cell has a cached list of offsets subtracted at
//! the old cell and added at the new. It is given every advantage that keeps the method: its lists
//! are flat arrays in memory order, it is handed the stamps, and it keeps no bit grid.

use crate::grid::{Grid, Walk};
use crate::threat::{Field, Sources, Stamp, ThreatMap};
use crate::world::{Layer, World};

struct Painted {
    /// The index of the enemy.
    enemy: usize,
    field: Field,
    damage: i32,
    /// The index of its list of offsets.
    list: usize,
    origin: Walk,
}

pub struct Cellwise {
    /// By `Field`.
    fields: [Grid<i32, 8>; 3],
    lists: Vec<Vec<Walk>>,
    painted: Vec<Painted>,
}

impl Cellwise {
    /// Starts from the stamps on `map`. The enemies must stay the same from then on.
    pub fn new(world: &World, map: &ThreatMap) -> Self {
        let (width, height) = (world.map().width() * 4, world.map().height() * 4);
        let mut cellwise = Self {
            fields: [(); 3].map(|()| Grid::new(width, height, 0)),
            lists: Vec::new(),
            painted: Vec::new(),
        };
        let mut listed = Vec::new();
        for (enemy, known) in world.enemies.all().iter().enumerate() {
            let origin = known.unit.position.walk();
            for stamp in map
                .stamps()
                .filter(|stamp| stamp.unit == Some(known.unit.id))
            {
                let shared = Stamp {
                    unit: None,
                    ..stamp.moved(Walk::default() - origin)
                };
                let list = listed
                    .iter()
                    .position(|other| *other == shared)
                    .unwrap_or_else(|| {
                        listed.push(shared);
                        cellwise.lists.push(shared.shape().cells().collect());
                        listed.len() - 1
                    });
                let Stamp { field, damage, .. } = stamp;
                add(
                    &mut cellwise.fields[field as usize],
                    &cellwise.lists[list],
                    origin,
                    damage,
                );
                cellwise.painted.push(Painted {
                    enemy,
                    field,
                    damage,
                    list,
                    origin,
                });
            }
        }
        cellwise
    }

    pub fn update(&mut self, world: &World) {
        for painted in &mut self.painted {
            let origin = world.enemies.all()[painted.enemy].unit.position.walk();
            if origin != painted.origin {
                let (field, list) = (
                    &mut self.fields[painted.field as usize],
                    &self.lists[painted.list],
                );
                add(field, list, painted.origin, -painted.damage);
                add(field, list, origin, painted.damage);
                painted.origin = origin;
            }
        }
    }

    /// Compares every cell's damage, blocked bits and detection.
    pub fn equals(&self, map: &ThreatMap) -> bool {
        let [ground, air, detection] = &self.fields;
        let row = |y| (0..ground.width()).map(move |x| Walk::new(x, y));
        (0..ground.height()).flat_map(row).all(|at| {
            let agrees = |layer, damage: Option<i32>| {
                damage == Some(map.damage(layer, Sources::Both, at))
                    && (damage > Some(0)) == map.blocked(layer, Sources::Both).get(at)
            };
            agrees(Layer::Ground, ground.get(at))
                && agrees(Layer::Air, air.get(at))
                && (detection.get(at) > Some(0)) == map.is_detected(Sources::Both, at)
        })
    }
}

fn add(field: &mut Grid<i32, 8>, offsets: &[Walk], origin: Walk, amount: i32) {
    let (width, height) = (field.width() as u32, field.height() as u32);
    let cells = field.cells_mut();
    for offset in offsets {
        let (x, y) = ((origin.x + offset.x) as u32, (origin.y + offset.y) as u32);
        if x < width && y < height {
            cells[(y * width + x) as usize] += amount;
        }
    }
}
