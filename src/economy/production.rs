//! One pass over the plan, spending or saving for each wish in turn.

use rsbwapi::{Order, UnitType};

use super::census::{Census, buildings_at};
use super::construction::{Construction, Purpose};
use super::mining::Mining;
use super::plan::{Plan, Wish};
use crate::orders::{Cost, Orders, Purse};
use crate::threat::{Sources, ThreatMap};
use crate::world::rules::building_center;
use crate::world::{Action, BaseIndex, Command, Unit, World};

/// Larvae and money are saved for a unit whose tech is at most this many frames away.
const SAVE_AHEAD: i32 = 680;
/// The same for buildings and upgrades, which take less saving up.
const TECH_AHEAD: i32 = 160;
/// A drone's speed with its starts and turns, in pixels a frame.
const DRONE_SPEED: i32 = 4;

pub(super) struct Production<'a> {
    world: &'a World,
    threats: &'a ThreatMap,
    orders: &'a mut Orders,
    construction: &'a mut Construction,
    mining: &'a mut Mining,
    census: Census,
    purse: Purse,
    /// Purchases that the game does not show yet.
    promised: Vec<Command>,
    /// Those not spoken for. The next to be used is last.
    larvae: Vec<&'a Unit>,
}

impl<'a> Production<'a> {
    pub(super) fn new(
        world: &'a World,
        threats: &'a ThreatMap,
        orders: &'a mut Orders,
        construction: &'a mut Construction,
        mining: &'a mut Mining,
    ) -> Self {
        let promised: Vec<Command> = orders.promised(world).collect();
        let is_free = |unit: &&Unit| promised.iter().all(|command| command.unit != unit.id);
        let all = world
            .own
            .iter()
            .filter(|unit| unit.kind == UnitType::Zerg_Larva)
            .filter(is_free);
        let mut larvae: Vec<&Unit> = all.clone().collect();
        // A hatchery with three larvae makes no more, so the fullest is used first.
        larvae.sort_by_cached_key(|larva| {
            all.clone()
                .filter(|other| other.position.distance(larva.position) < 128)
                .count()
        });
        let (census, purse) = (Census::take(world, orders), orders.purse(world));
        Self {
            world,
            threats,
            orders,
            construction,
            mining,
            census,
            purse,
            promised,
            larvae,
        }
    }

    pub(super) fn serve(mut self, plan: &Plan) {
        self.construction.begin_pass(self.world);
        for &wish in &plan.wishes {
            match wish {
                Wish::Have(kind, count) => match kind.what_builds().0 {
                    UnitType::Zerg_Larva => self.hatch(kind, count, false),
                    UnitType::Zerg_Drone => {
                        let expanding = if kind.is_resource_depot() {
                            self.construction.claimed(Purpose::Expansion)
                        } else {
                            0
                        };
                        self.build(
                            Purpose::Building(kind),
                            count - self.census.started(kind) - expanding,
                        );
                    }
                    _ => self.morph(kind, count),
                },
                Wish::SaveFor(kind, count) => self.hatch(kind, count, true),
                Wish::Bases(count) => {
                    self.build(
                        Purpose::Expansion,
                        (count - self.world.bases.ours().count() as i32).min(1),
                    );
                }
                Wish::Colonies(kind, base, count) => self.raise_colonies(kind, base, count),
                Wish::Upgrade(upgrade, level) => {
                    let holdings = &self.world.holdings;
                    let next = holdings.upgrades.level(upgrade) + 1;
                    if next <= level && !holdings.in_progress.has(upgrade) {
                        self.study(
                            Action::Upgrade(upgrade),
                            upgrade.what_upgrades(),
                            upgrade.whats_required(next),
                        );
                    }
                }
                Wish::Research(tech) => {
                    let holdings = &self.world.holdings;
                    if !holdings.upgrades.knows(tech) && !holdings.in_progress.knows(tech) {
                        self.study(
                            Action::Research(tech),
                            tech.what_researches(),
                            tech.required_unit(),
                        );
                    }
                }
            }
        }
        self.construction.end_pass();
    }

    fn cost(&self, action: Action) -> Cost {
        Cost::of(action, &self.world.holdings.upgrades)
    }

    /// True when gas is what is missing. Holding minerals and larvae back would not bring it sooner.
    fn is_short_of_gas(&self, cost: Cost) -> bool {
        cost.gas > 0 && self.purse.gas < cost.gas - 24
    }

    /// Buys now if there is a maker and the money; otherwise saves up.
    fn buy(&mut self, maker: Option<&Unit>, action: Action) {
        let mut cost = self.cost(action);
        if let Some(maker) = maker.filter(|_| self.purse.covers(cost)) {
            self.orders.want(maker.id, action);
            self.promised.push(Command {
                unit: maker.id,
                action,
            });
        } else if self.is_short_of_gas(cost) {
            cost = Cost {
                gas: cost.gas,
                ..Cost::default()
            };
        }
        self.purse.set_aside(cost);
    }

    fn hatch(&mut self, kind: UnitType, count: i32, saves_anyway: bool) {
        let Some(wait) = self
            .census
            .wait_to_make(kind)
            .filter(|&wait| wait <= SAVE_AHEAD)
        else {
            return;
        };
        let cost = self.cost(Action::Morph(kind));
        while self.census.started(kind) < count {
            if self.is_short_of_gas(cost) {
                self.purse.gas -= cost.gas;
                return;
            }
            let larva = self
                .larvae
                .pop_if(|_| cost.supply <= self.purse.supply.max(0));
            if larva.is_none() && !saves_anyway {
                return;
            }
            self.buy(larva.filter(|_| wait == 0), Action::Morph(kind));
            self.census.add_egg(kind);
        }
    }

    fn is_idle(&self, unit: &Unit) -> bool {
        unit.is_completed()
            && !matches!(unit.order, Order::Upgrade | Order::ResearchTech)
            && self.promised.iter().all(|command| command.unit != unit.id)
    }

    /// The idle maker nearest to home, which is the safest.
    fn maker(&self, accepts: impl Fn(UnitType) -> bool) -> Option<&'a Unit> {
        let makers = self
            .world
            .own
            .iter()
            .filter(|unit| accepts(unit.kind) && self.is_idle(unit));
        makers.min_by_key(|unit| unit.position.distance(self.world.bases.home().center))
    }

    fn morph(&mut self, kind: UnitType, count: i32) {
        let tech = kind.required_tech();
        if tech != rsbwapi::TechType::None && !self.world.holdings.upgrades.knows(tech) {
            return;
        }
        let Some(wait) = self
            .census
            .wait_to_make(kind)
            .filter(|&wait| wait <= TECH_AHEAD)
        else {
            return;
        };
        for _ in self.census.started(kind)..count {
            let Some(maker) = self.maker(|maker| maker == kind.what_builds().0) else {
                return;
            };
            // An egg cannot run.
            if !kind.is_building()
                && self
                    .threats
                    .damage(maker.layer(), Sources::Both, maker.position.walk())
                    > 0
            {
                return;
            }
            self.buy(Some(maker).filter(|_| wait == 0), Action::Morph(kind));
            self.census.add_egg(kind);
        }
    }

    fn study(&mut self, action: Action, place: UnitType, prerequisite: UnitType) {
        let is_promised = self.promised.iter().any(|command| command.action == action);
        if is_promised || self.census.wait_for(prerequisite) != Some(0) {
            return;
        }
        let maker = self.maker(|kind| kind.is_successor_of(place));
        let is_nearly_built = self
            .census
            .wait_for(place)
            .is_some_and(|wait| (1..=TECH_AHEAD).contains(&wait));
        if maker.is_some() || is_nearly_built {
            self.buy(maker, action);
        }
    }

    fn raise_colonies(&mut self, kind: UnitType, index: BaseIndex, count: i32) {
        let (world, action) = (self.world, Action::Morph(kind));
        let base = &world.bases.all()[index];
        // A creep colony takes 300 frames, so it can go down before the pool or chamber is done.
        let Some(wait) = self.census.wait_to_make(kind).filter(|&wait| wait <= 400) else {
            return;
        };
        let mut missing = count - buildings_at(kind, base, world).count() as i32;
        for colony in buildings_at(UnitType::Zerg_Creep_Colony, base, world) {
            let promise = self
                .promised
                .iter()
                .find(|command| command.unit == colony.id);
            match promise.map(|command| command.action) {
                Some(other) if other != action => continue,
                None if missing > 0 => self.buy(
                    Some(colony).filter(|_| wait == 0 && colony.is_completed()),
                    action,
                ),
                _ => {}
            }
            missing -= 1;
        }
        self.build(Purpose::Colony(kind, index), missing);
    }

    fn build(&mut self, purpose: Purpose, missing: i32) {
        let (world, kind) = (self.world, purpose.kind());
        let saving_frames = (1000 * kind.mineral_price() / self.mining.income().max(1))
            .clamp(TECH_AHEAD, SAVE_AHEAD);
        let Some(wait) = self
            .census
            .wait_to_make(kind)
            .filter(|&wait| wait <= saving_frames)
        else {
            return;
        };
        let cost = self.cost(Action::Build(kind, crate::grid::Tile::default()));
        for _ in self.construction.claimed(purpose)..missing {
            if self.is_short_of_gas(cost) {
                self.purse.gas -= cost.gas;
                return;
            }
            let Some(project) = self.construction.claim(purpose, world, self.threats) else {
                return;
            };
            project.funded = wait == 0 && self.purse.covers(cost);
            let site = building_center(kind, project.site);
            if project.drone.is_none()
                && let Some(drone) = self.mining.nearest(site, world)
            {
                let walk = world.ground_distance(drone.position, site).unwrap_or(0) / DRONE_SPEED;
                let on_arrival = self.purse.minerals + self.mining.income() * walk / 1000;
                if on_arrival >= cost.minerals && wait <= walk {
                    project.drone = self.mining.release_nearest(site, world);
                }
            }
            self.purse.set_aside(cost);
        }
    }
}
