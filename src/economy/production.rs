//! One pass over the plan, spending or saving for each wish in turn.

use rsbwapi::{Order, UnitType};

use super::census::{Census, buildings_at};
use super::construction::{Construction, Purpose};
use super::mining::{Mining, has_work_for_a_drone};
use super::plan::{Plan, Wish};
use super::projection::LARVA_FRAMES;
use crate::orders::{Cost, Orders, Purse};
use crate::threat::{Sources, ThreatMap};
use crate::world::rules::building_center;
use crate::world::{Action, Base, BaseIndex, Command, Decision, Unit, World};

/// A spore covers a hatchery this many pixels away.
const SPORE_COVER: i32 = 256;
/// Larvae and money are saved for a unit whose tech is at most this many frames away.
const SAVE_AHEAD: i32 = 680;
/// When they are to be saved in any case: a hatchery takes this long to make three.
const SAVE_LARVAE: i32 = 1000;
/// The same for buildings and upgrades, which take less saving up.
const TECH_AHEAD: i32 = 160;
/// A drone's speed with its starts and turns, in pixels a frame.
const DRONE_SPEED: i32 = 4;
/// This many percent of the income during a drone's walk is counted on, so that it does not arrive to an empty bank.
const CREDIT_PERCENT: i32 = 70;
/// A creep colony takes 300 frames, so it can go down this long before the pool or chamber is done.
const COLONY_AHEAD: i32 = 400;
/// Three drones bring this much gas in one trip.
const NEARLY_ENOUGH_GAS: i32 = 24;
/// Larvae this many pixels apart belong to one hatchery.
const SAME_HATCHERY: i32 = 128;
/// With these minerals unspent, a soldier is better hatched under the enemy's guns than not at all.
const IDLE_BANK: i32 = 400;
/// A mutalisk this many pixels from a base of ours can become a cocoon in peace.
const AT_A_BASE: i32 = 480;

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
    /// The wish that is being served, and its reason.
    serving: (Wish, &'a str),
    decisions: Vec<Decision>,
    /// Minerals that are yet to be mined, and that buildings are already counting on.
    income_spoken_for: i32,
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
                .filter(|other| other.position.distance(larva.position) < SAME_HATCHERY)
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
            serving: (Wish::Bases(0), ""),
            decisions: Vec::new(),
            income_spoken_for: 0,
        }
    }

    pub(super) fn serve(mut self, plan: &'a Plan) -> Vec<Decision> {
        self.construction.begin_pass(self.world);
        for &(wish, ref reason) in &plan.wishes {
            self.serving = (wish, reason);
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
        self.decisions
    }

    fn log(&mut self) {
        let (wish, reason) = self.serving;
        self.decisions.push(Decision {
            squad: None,
            choice: format!("make {}", wish.name()),
            reason: reason.to_owned(),
        });
    }

    fn cost(&self, action: Action) -> Cost {
        Cost::of(action, &self.world.holdings.upgrades)
    }

    /// True when gas is what is missing. Holding minerals and larvae back would not bring it sooner.
    fn is_short_of_gas(&self, cost: Cost) -> bool {
        cost.gas > 0 && self.purse.gas < cost.gas - NEARLY_ENOUGH_GAS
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
            // Single soldiers and drones would drown the rest; the strategy logs what larvae are for.
            if maker.kind.is_building() || action == Action::Morph(UnitType::Zerg_Overlord) {
                self.log();
            }
        } else if self.is_short_of_gas(cost) {
            cost = Cost {
                gas: cost.gas,
                ..Cost::default()
            };
        }
        self.purse.set_aside(cost);
    }

    fn hatch(&mut self, kind: UnitType, count: i32, saves_anyway: bool) {
        let Some(wait) = self.census.wait_to_make(kind).filter(|&wait| {
            wait <= if saves_anyway {
                SAVE_LARVAE
            } else {
                SAVE_AHEAD
            }
        }) else {
            return;
        };
        let cost = self.cost(Action::Morph(kind));
        // Larvae that will come while the tech is finished need not be held back now.
        let mut coming = self.census.finished(UnitType::Zerg_Hatchery) * wait / LARVA_FRAMES;
        while self.census.started(kind) < count {
            if self.is_short_of_gas(cost) {
                self.purse.gas -= cost.gas;
                return;
            }
            if coming > 0 {
                coming -= 1;
                self.purse.set_aside(if saves_anyway && wait <= SAVE_AHEAD {
                    cost
                } else {
                    Cost::default()
                });
                self.census.add_egg(kind);
                continue;
            }
            // A drone would hatch only to be killed, or to stand idle. So would a soldier that hatches among the enemy's.
            let is_fit = |larva: &&Unit| {
                if kind.can_attack() && !kind.is_worker() {
                    return !self.is_camped(larva);
                }
                !self.mining.is_unsafe(larva.position, self.world)
                    && (!kind.is_worker() || has_work_for_a_drone(larva.position, self.world))
            };
            // An overlord hatches under a spore if it can, since flyers wait for it anywhere else.
            let is_covered = |larva: &&Unit| {
                let is_over_it = |it: &Unit| {
                    it.kind == UnitType::Zerg_Spore_Colony
                        && it.position.distance(larva.position) < SPORE_COVER
                };
                kind == UnitType::Zerg_Overlord
                    && is_fit(larva)
                    && self.world.own.iter().any(is_over_it)
            };
            let fit = (self.larvae.iter().rposition(is_covered))
                .or_else(|| self.larvae.iter().rposition(is_fit))
                .filter(|_| cost.supply <= self.purse.supply.max(0));
            let larva = fit.map(|index| self.larvae.remove(index));
            if larva.is_none() && !saves_anyway {
                return;
            }
            self.buy(larva.filter(|_| wait == 0), Action::Morph(kind));
            self.census.add_egg(kind);
        }
    }

    /// Whether the enemy holds a larva's base, while the money can be spent at another.
    fn is_camped(&self, larva: &Unit) -> bool {
        let is_lost = |unit: &Unit| self.mining.is_unsafe(unit.position, self.world);
        let mut hatcheries =
            (self.world.own.iter()).filter(|it| it.kind.is_resource_depot() && it.is_completed());
        self.purse.minerals < IDLE_BANK && is_lost(larva) && !hatcheries.all(is_lost)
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
            // Nor can a cocoon, and flyers are raiding when they are not at a base.
            let is_near = |base: &Base| base.center.distance(maker.position) < AT_A_BASE;
            if kind.is_flyer() && !self.world.bases.ours().any(is_near) {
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
        let Some(wait) = self
            .census
            .wait_to_make(kind)
            .filter(|&wait| wait <= COLONY_AHEAD)
        else {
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
            let builder = project.drone.and_then(|id| world.own_unit(id));
            let builder = builder.or_else(|| self.mining.nearest(site, world));
            let walk = builder
                .and_then(|it| world.ground_distance(it.position, site))
                .unwrap_or(0)
                / DRONE_SPEED;
            // What is mined while the drone walks need not be saved up now.
            let on_the_way = (self.mining.income() * walk / 1000 - self.income_spoken_for)
                .clamp(0, cost.minerals);
            if project.drone.is_none()
                && self.purse.minerals + on_the_way >= cost.minerals
                && wait <= walk
            {
                project.drone = self.mining.release_nearest(site, world);
            }
            let credit = on_the_way * CREDIT_PERCENT / 100;
            self.income_spoken_for += credit;
            self.purse.minerals += credit;
            let is_news = project.drone.is_some() && project.funded && !project.is_logged;
            project.is_logged |= is_news;
            if is_news && !matches!(purpose, Purpose::Colony(..)) {
                self.log();
            }
            self.purse.set_aside(cost);
        }
    }
}
