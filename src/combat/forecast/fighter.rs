//! One unit in a forecast.

use rsbwapi::{Order, UnitSizeType, UnitType, UpgradeType};

use super::blows::Weapon;
use super::{STEP_FRAMES, spells};
use crate::grid::Pixel;
use crate::world::{Flags, Layer, Side, Unit, World, rules};

/// The value of a bunker's marines.
const BUNKER_CREW: i32 = 200;
/// SCVs come to repair a bunker or a turret once the fight is on, and add about this many hit points.
const BUNKER_REPAIRS: i32 = 250;
const TURRET_REPAIRS: i32 = 60;
/// From the order to burrow to a lurker's first spines.
const BURROWING_FRAMES: i32 = 36;
/// A defensive matrix has this many points left, on average.
const MATRIX: i32 = 150;
/// A worker that is being hunted bites back this many times as seldom as it could.
const PREY_SLOWNESS: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Fighting,
    /// It stands until it sees one of ours, or for this many frames after the alarm.
    OnGuard(i32),
    /// It turns up this many frames after the alarm.
    Away(i32),
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trade {
    Soldier,
    Worker,
    Medic,
    Repairer,
}

#[derive(Clone, Copy, Debug)]
pub struct Fighter {
    pub kind: UnitType,
    pub position: Pixel,
    pub value: i32,
    /// Moves take effect at the end of a step, for both sides at once.
    pub(super) next_position: Pixel,
    pub(super) state: State,
    pub(super) trade: Trade,
    pub(super) layer: Layer,
    pub(super) radius: i32,
    /// How much of a tile it fills.
    pub(super) bulk: u8,
    /// 0 for small, up to 2.
    pub(super) size: u8,
    /// Health and armour are in 256ths of a point.
    pub(super) armor: i32,
    pub(super) shield_armor: i32,
    pub(super) hit_points: i32,
    pub(super) shields: i32,
    pub(super) initial_hit_points: i32,
    pub(super) initial_health: i32,
    /// Its health when it was last running its way.
    pub(super) health_on_the_way: i32,
    /// Pixels a step.
    pub(super) stride: i32,
    /// Against the ground, then the air.
    pub(super) weapons: [Option<Weapon>; 2],
    pub(super) cooldown: i32,
    /// The frames that it takes to dig in before its first shot. It moves no more after that.
    pub(super) burrowing: i32,
    pub(super) is_targetable: bool,
    /// Nothing will detect it once it has burrowed.
    pub(super) can_hide: bool,
    pub(super) target: Option<u16>,
    /// The straight way to its target is shut.
    pub(super) must_detour: bool,
    /// How many points of its side's way it has passed.
    pub(super) leg: u16,
    pub(super) is_running: bool,
    /// Places left at its side for melee attackers in this step.
    pub(super) room: i32,
}

pub(super) fn radius(kind: UnitType) -> i32 {
    (kind.width() + kind.height()) / 4
}

impl Fighter {
    pub(super) fn new(unit: &Unit, world: &World) -> Self {
        let (kind, upgrades) = (unit.kind, world.upgrades_of(unit));
        let (crew, repairs) = match kind {
            UnitType::Terran_Bunker => (BUNKER_CREW, BUNKER_REPAIRS),
            UnitType::Terran_Missile_Turret => (0, TURRET_REPAIRS),
            _ => (0, 0),
        };
        let hit_points = 256 * (unit.hit_points.max(1) + repairs);
        let shields = 256 * (unit.shields + MATRIX * i32::from(unit.is(Flags::MATRIXED)));
        let full_health = (kind.max_hit_points() + kind.max_shields()).max(1);
        let is_disabled = unit.is(Flags::DISABLED);
        let is_rooted = is_disabled || unit.is(Flags::BURROWED) && unit.side == Side::Enemy;
        let speed = rules::speed(kind, upgrades) >> i32::from(unit.is(Flags::ENSNARED));
        let weapon = |layer| {
            let gun = rules::attack(kind, layer, upgrades).map(|it| Weapon::new(kind, &it));
            gun.or_else(|| spells::weapon(unit, layer, upgrades))
        };
        let must_burrow = kind == UnitType::Zerg_Lurker && !unit.is(Flags::BURROWED);
        let mut fighter = Self {
            kind,
            position: unit.position,
            value: (rules::value(kind) + crew) * (full_health + 2 * unit.health())
                / (3 * full_health),
            next_position: unit.position,
            state: State::Fighting,
            trade: match kind {
                UnitType::Terran_Medic => Trade::Medic,
                UnitType::Terran_SCV if unit.order == Order::Repair => Trade::Repairer,
                _ => Trade::Soldier,
            },
            layer: unit.layer(),
            radius: radius(kind),
            bulk: super::ground::bulk(unit),
            size: match kind.size() {
                UnitSizeType::Small => 0,
                UnitSizeType::Medium => 1,
                _ => 2,
            },
            armor: 256 * rules::armor(kind, upgrades),
            shield_armor: 256 * upgrades.level(UpgradeType::Protoss_Plasma_Shields),
            hit_points,
            shields,
            initial_hit_points: hit_points,
            initial_health: hit_points + shields,
            health_on_the_way: hit_points + shields,
            stride: speed * STEP_FRAMES / 256 * i32::from(!is_rooted),
            weapons: [Layer::Ground, Layer::Air].map(|it| weapon(it).filter(|_| !is_disabled)),
            cooldown: unit.cooldown,
            burrowing: BURROWING_FRAMES * i32::from(must_burrow),
            is_targetable: unit.is(Flags::DETECTED) && !unit.is(Flags::INVINCIBLE),
            can_hide: false,
            target: None,
            must_detour: false,
            leg: 0,
            is_running: false,
            room: 0,
        };
        if fighter.trade == Trade::Repairer {
            fighter.weapons = [None; 2];
        }
        if unit.is(Flags::STIMMED) {
            fighter.stim();
        }
        fighter.room = fighter.full_room();
        fighter
    }

    pub(super) fn stim(&mut self) {
        let unstimmed = self.kind.ground_weapon().damage_cooldown();
        if self.weapons[0].is_some_and(|it| it.cooldown >= unstimmed) {
            (self.weapons.iter_mut().flatten()).for_each(|it| it.cooldown -= unstimmed / 2);
            self.stride += self.stride / 2;
        }
    }

    /// A lurker cannot be shot once it has burrowed.
    pub fn go_undetected(&mut self) {
        self.can_hide = self.kind == UnitType::Zerg_Lurker;
    }

    /// It stands until it sees one of ours, or until so many frames after the first of ours has run its way.
    pub fn stand_guard(&mut self, frames: i32) -> &mut Self {
        self.state = State::OnGuard(frames);
        self
    }

    /// It turns up so many frames after the first of ours has run its way.
    pub fn arrive_after(&mut self, frames: i32) -> &mut Self {
        self.state = State::Away(frames);
        self
    }

    /// Makes it a fraction or a multiple of itself, for a unit that may or may not be there.
    pub fn scale(&mut self, percent: i32) -> &mut Self {
        for weapon in self.weapons.iter_mut().flatten() {
            // A fraction hits less hard, not less often: a passing pack meets little but the first shot.
            weapon.damage = weapon.damage * percent.min(100) / 100;
            weapon.cooldown = weapon.cooldown * 100 / percent.max(100);
        }
        self.value = self.value * percent / 100;
        self.toughen(percent);
        self
    }

    /// Makes it a worker that is hunted. It stands still, and the chase is counted as health.
    pub fn mine(&mut self, chase_percent: i32, value: i32) {
        (self.trade, self.stride, self.value, self.bulk) = (Trade::Worker, 0, value, 0);
        (self.weapons.iter_mut().flatten()).for_each(|it| it.cooldown *= PREY_SLOWNESS);
        self.toughen(chase_percent);
    }

    fn toughen(&mut self, percent: i32) {
        self.hit_points = (self.hit_points * percent / 100).max(256);
        self.shields = self.shields * percent / 100;
        self.initial_hit_points = self.hit_points;
        self.initial_health = self.hit_points + self.shields;
        self.health_on_the_way = self.initial_health;
    }

    /// About half of a unit's outline is free in a real fight.
    pub(super) fn full_room(&self) -> i32 {
        2 + self.radius / 6
    }

    pub(super) fn gap(&self, other: &Self) -> i32 {
        self.position.distance(other.position) - self.radius - other.radius
    }

    pub fn is_dead(&self) -> bool {
        self.hit_points <= 0
    }

    /// In points.
    pub fn health(&self) -> i32 {
        (self.hit_points.max(0) + self.shields) / 256
    }

    /// The points that it lost before it had run its way.
    pub fn damage_on_the_way(&self) -> i32 {
        (self.initial_health - self.health_on_the_way) / 256
    }

    pub fn has_lived_to_arrive(&self) -> bool {
        self.health_on_the_way > 0
    }

    /// Its damage to the ground in 256ths of a point a frame, while it is able to give chase.
    pub fn pursuing_fire(&self) -> i32 {
        let gun = self.weapons[0].filter(|_| self.state == State::Fighting && self.stride > 0);
        gun.map_or(0, |it| it.rate())
    }

    /// A wound costs half of what the same damage would as part of a kill.
    pub(super) fn value_lost(&self) -> i32 {
        if self.is_dead() {
            return self.value;
        }
        let lost = self.initial_health - self.hit_points - self.shields;
        self.value * (lost / 256) / (2 * self.initial_health / 256)
    }
}
