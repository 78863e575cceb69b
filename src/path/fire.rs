//! The threat map, as one query sees it.

use rsbwapi::{UnitType, WeaponType};

use super::Query;
use super::search::{MAX_TOLL, TOLL_SCALE, sum_along};
use crate::budget::Work;
use crate::grid::{BitGrid, Walk};
use crate::threat::{Field, Revision, Sources, ThreatMap};
use crate::world::rules::{self, Attack};
use crate::world::{Layer, UnitId, Upgrades};

/// In 256ths of a pixel a frame. What cannot move is given a crawl.
fn speed(mover: UnitType, upgrades: &Upgrades) -> u64 {
    rules::speed(mover, upgrades).max(64) as u64
}

#[derive(Clone, Copy)]
pub struct Fire<'a> {
    threat: &'a ThreatMap,
    mover: UnitType,
    layer: Layer,
    sources: Sources,
    tolerance: i32,
}

impl<'a> Fire<'a> {
    pub fn new(threat: &'a ThreatMap, query: &Query) -> Self {
        Self {
            threat,
            mover: query.mover,
            layer: if query.mover.is_flyer() {
                Layer::Air
            } else {
                Layer::Ground
            },
            sources: query.sources,
            tolerance: query.tolerance,
        }
    }

    /// Those of `cells`, which are bits of one word of a walk grid, that are not safe.
    #[inline]
    pub fn threatened_among(&self, word: usize, cells: u64) -> u64 {
        let blocked = self.threat.blocked(self.layer, self.sources);
        let hit = blocked.words()[word] & cells;
        if hit == 0 || self.tolerance <= 0 {
            return hit;
        }
        let (y, left) = (
            word / blocked.words_per_row(),
            word % blocked.words_per_row() * 64,
        );
        let [seen, remembered] = self.threat.damage_row(self.layer, self.sources, y as i32);
        let damages = seen[left..].iter().zip(&remembered[left..]).take(64);
        hit & damages
            .enumerate()
            .fold(0, |above, (bit, (seen, remembered))| {
                above | u64::from(seen + remembered > self.tolerance) << bit
            })
    }

    /// Equal for two views of one layer only if the same cells are safe in both.
    pub fn identity(&self) -> (Revision, Sources, i32) {
        (self.threat.revision(), self.sources, self.tolerance)
    }

    pub fn remove_threatened(&self, cells: &mut BitGrid<8>, work: &mut Work) {
        work.spend(cells.words().len() as u32 / 16);
        if self.tolerance <= 0 {
            let blocked = self.threat.blocked(self.layer, self.sources).words();
            let words = cells.words_mut().iter_mut().zip(blocked);
            return words.for_each(|(word, blocked)| *word &= !blocked);
        }
        for (index, word) in cells.words_mut().iter_mut().enumerate() {
            let threatened = self.threatened_among(index, *word);
            work.spend(4 * u32::from(threatened != 0));
            *word &= !threatened;
        }
    }

    /// A cell's toll: the detour that is worth the damage taken in crossing it.
    pub fn toll(&self, detour_pixels: i32, upgrades: &Upgrades) -> impl Fn(Walk) -> u32 + use<'a> {
        let rate =
            (u64::from(TOLL_SCALE * detour_pixels as u32) << 16) / speed(self.mover, upgrades);
        let fire = *self;
        move |cell| {
            (fire.damage(cell) * rate)
                .div_ceil(1 << 16)
                .min(MAX_TOLL.into()) as u32
        }
    }

    #[inline]
    fn damage(&self, cell: Walk) -> u64 {
        self.threat.damage(self.layer, self.sources, cell) as u64
    }

    pub fn worst_attacker(&self, cell: Walk) -> Option<UnitId> {
        // A diagonal step can be barred by fire on a cell beside it.
        let around = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)].map(|(dx, dy)| cell.offset(dx, dy));
        let attackers = around
            .into_iter()
            .flat_map(|cell| self.threat.attackers(self.layer, self.sources, cell));
        attackers
            .max_by_key(|attacker| (attacker.damage, attacker.unit))?
            .unit
    }

    /// Hit points lost along a path, rounded up.
    pub fn expected_damage(&self, path: &[Walk], upgrades: &Upgrades) -> i32 {
        let blocked = self.threat.blocked(self.layer, self.sources);
        // Damage a frame times pixels, and the cell where it is worst.
        let (mut exposure, mut worst) = (0, (0, Walk::default()));
        for leg in path.windows(2) {
            exposure += sum_along(
                blocked,
                (leg[0], leg[1]),
                |word| blocked.words()[word],
                |cell| {
                    let damage = self.damage(cell);
                    worst = worst.max((damage, cell));
                    damage
                },
            );
        }
        if exposure > 0 {
            exposure = exposure * self.damage_to_mover(worst.1, upgrades) / worst.0;
        }
        exposure.div_ceil(speed(self.mover, upgrades)) as i32
    }

    /// The threat map holds the damage to one kind of unit. This is a cell's damage to the mover,
    /// whose size and armour may differ.
    fn damage_to_mover(&self, cell: Walk, upgrades: &Upgrades) -> u64 {
        let reference = Field::from(self.layer).reference();
        if self.mover == reference {
            return self.damage(cell);
        }
        let hit = |weapon: WeaponType, target: UnitType| {
            let attack = Attack {
                weapon,
                damage: weapon.damage_amount(),
                hits: 1,
                cooldown: 1,
                min_range: 0,
                max_range: 0,
            };
            attack.volley_against(target.size(), rules::armor(target, upgrades)) as u64
        };
        self.threat
            .attackers(self.layer, self.sources, cell)
            .map(|attacker| {
                attacker.damage as u64 * hit(attacker.weapon, self.mover)
                    / hit(attacker.weapon, reference)
            })
            .sum()
    }
}
