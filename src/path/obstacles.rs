//! The units that ground routes must go round.

use rsbwapi::{Order, UnitType};

use crate::config::PathConfig;
use crate::grid::{Frame, Pixel, PixelBox};
use crate::world::{Enemy, Flags, Layer, Side, Unit, UnitId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub id: UnitId,
    pub kind: UnitType,
    pub side: Side,
    pub position: Pixel,
}

impl Obstacle {
    pub fn bounds(&self) -> PixelBox {
        crate::world::rules::bounds(self.kind, self.position)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    /// Our buildings, enemies and neutrals, each in order of id.
    standing: Vec<Obstacle>,
    before: Vec<Obstacle>,
    /// Of `standing`.
    boxes: Vec<PixelBox>,
    changes: Vec<PixelBox>,
}

fn takes_up_ground(unit: &Unit) -> bool {
    let kind = unit.kind;
    let is_walked_over = kind.is_spell()
        || kind.is_powerup()
        || kind.is_beacon()
        || kind.is_flag_beacon()
        || matches!(
            kind,
            UnitType::Zerg_Larva
                | UnitType::Terran_Vulture_Spider_Mine
                | UnitType::Special_Start_Location
                | UnitType::Special_Map_Revealer
        );
    unit.layer() == Layer::Ground && !unit.is(Flags::BURROWED) && !is_walked_over
}

fn stands_still(enemy: &Enemy, now: Frame, config: &PathConfig) -> bool {
    // A worker at a patch is about to leave it.
    let is_mining = matches!(
        enemy.unit.order,
        Order::MiningMinerals | Order::WaitForMinerals
    );
    let has_settled = enemy.last_seen - enemy.last_moved >= config.stationary_frames;
    has_settled && !is_mining && now - enemy.last_seen <= config.stationary_memory_frames
}

impl Obstacles {
    pub fn boxes(&self) -> &[PixelBox] {
        &self.boxes
    }

    /// The boxes of those that came or went at the last `sync`.
    pub fn changes(&self) -> &[PixelBox] {
        &self.changes
    }

    pub fn sync(&mut self, world: &World, config: &PathConfig) {
        self.changes.clear();
        std::mem::swap(&mut self.standing, &mut self.before);
        let own = world.own.iter().filter(|unit| unit.kind.is_building());
        let enemies = world.enemies.located().filter(|enemy| {
            enemy.unit.kind.is_building() || stands_still(enemy, world.frame, config)
        });
        let units = (own.chain(enemies.map(|enemy| &enemy.unit))).chain(world.neutrals.all());
        self.standing.clear();
        self.standing.extend(
            units
                .filter(|unit| takes_up_ground(unit))
                .map(|unit| Obstacle {
                    id: unit.id,
                    kind: unit.kind,
                    side: unit.side,
                    position: unit.position,
                }),
        );
        if self.standing == self.before {
            return;
        }
        self.boxes.clear();
        self.boxes
            .extend(self.standing.iter().map(Obstacle::bounds));
        let rank = |obstacle: &Obstacle| (obstacle.side as u8, obstacle.id);
        let mut old = self.before.iter().peekable();
        for new in &self.standing {
            while let Some(gone) = old.next_if(|old| rank(old) <= rank(new) && *old != new) {
                self.changes.push(gone.bounds());
            }
            if old.next_if_eq(&new).is_none() {
                self.changes.push(new.bounds());
            }
        }
        self.changes.extend(old.map(Obstacle::bounds));
    }

    /// The best one to attack of those within `reach` pixels of `near`: an enemy before any other,
    /// a unit before a building, and then the nearest.
    pub fn blocking(&self, near: PixelBox, reach: i32) -> Option<Obstacle> {
        let gaps = self.standing.iter().zip(&self.boxes);
        gaps.map(|(obstacle, bounds)| (obstacle, bounds.gap(near)))
            .filter(|&(_, gap)| gap <= reach)
            .min_by_key(|&(obstacle, gap)| {
                (
                    obstacle.side != Side::Enemy,
                    obstacle.kind.is_building(),
                    gap,
                    obstacle.id,
                )
            })
            .map(|(obstacle, _)| *obstacle)
    }
}
