//! Decides what each squad is for: defending a base, waiting at the front, or attacking.

use super::Field;
use super::group::{Objective, Squad};
use super::raid::Raids;
use super::{contact, defence};
use crate::grid::{Frame, Pixel};
use crate::world::{Base, Decision, Enemy, Layer, Role, World, rules};

/// The same as the roster's, so that a new squad has an objective from its first frame.
const REVIEW_FRAMES: i32 = super::roster::REGROUP_FRAMES;
/// Before this frame the guess at the enemy's army is not used: it would keep the first zerglings at home.
const GUESS_FROM: i32 = 6000;
/// Reinforcements wait at home until they are worth this much, or a quarter of the army.
const CONVOY: i32 = 500;

#[derive(Debug, Default)]
pub(super) struct Command {
    is_attacking: bool,
    target: Option<Pixel>,
    raids: Raids,
}

impl Command {
    pub fn assign(&mut self, field: &mut Field, squads: &mut [Squad]) {
        let world = field.world;
        if !world.frame.every(REVIEW_FRAMES, 0) {
            return;
        }
        self.weigh_armies(field, squads);
        let post = defence::post(field);
        self.target = self.ground_target(world);
        let army = squads
            .iter()
            .filter(|squad| squad.layer == Layer::Ground)
            .max_by_key(|squad| squad.members.len());
        let convoy = army.map_or(0, |army| army.value(world) / 4).min(CONVOY);
        let rally = army
            .filter(|army| army.members.len() >= 8)
            .map_or(post, |army| army.center);
        for squad in squads.iter_mut() {
            squad.refuge = defence::refuge(squad, world);
            squad.objective = match squad.layer {
                Layer::Air => match self.raids.target(squad, field) {
                    Some(at) => Objective::Attack(at),
                    None if buildings(world).next().is_none() => {
                        self.target.map_or(Objective::Search, Objective::Attack)
                    }
                    None => Objective::Guard(rally),
                },
                Layer::Ground
                    if self.is_attacking
                        && (squad.center.distance(post) > 640 || squad.value(world) >= convoy) =>
                {
                    self.target.map_or(Objective::Search, Objective::Attack)
                }
                Layer::Ground => Objective::Guard(post),
            };
            squad.role = Role::Army;
        }
        defence::call_back(field, squads);
    }

    /// The gap between the two thresholds keeps the army from marching to and fro.
    fn weigh_armies(&mut self, field: &mut Field, squads: &[Squad]) {
        let (world, config) = (field.world, &field.config.army);
        // Both sides' flyers are off raiding as often as not, and staying at home is no answer to theirs.
        let weight =
            |squad: &Squad| squad.value(world) / if squad.layer == Layer::Air { 2 } else { 1 };
        let ours: i32 = squads.iter().map(weight).sum();
        let soldiers = (world.enemies.all().iter().map(|enemy| &enemy.unit))
            .filter(|unit| rules::is_soldier(unit.kind));
        let seen = rules::total_value(soldiers.clone());
        let flying = rules::total_value(soldiers.filter(|unit| unit.layer() == Layer::Air));
        let theirs = if world.frame.0 < GUESS_FROM {
            seen
        } else {
            seen.midpoint(field.enemy_army.max(seen))
        } - flying * 2 / 3;
        let needed = if self.is_attacking {
            config.withdraw_percent
        } else {
            config.attack_percent
        };
        let is_attacking = ours * 100 >= theirs * needed || world.holdings.supply_used > 360;
        if std::mem::replace(&mut self.is_attacking, is_attacking) != is_attacking && theirs > 0 {
            field.decisions.push(Decision {
                squad: None,
                choice: if is_attacking { "attack" } else { "stay home" }.to_owned(),
                reason: format!("our army is worth {ours} and theirs {theirs}"),
            });
        }
    }

    /// The base that is nearest and least defended; failing that, any building or unexplored start.
    fn ground_target(&self, world: &World) -> Option<Pixel> {
        let from = world.front_base().center;
        let cost = |at: Pixel| {
            let loyalty = if self.target.is_some_and(|old| old.distance(at) < 200) {
                1000
            } else {
                0
            };
            Some((
                world.ground_distance(from, at)? + defence_near(at, Layer::Ground, world) - loyalty,
                at,
            ))
        };
        let bases = world.bases.all().iter();
        let held = bases
            .clone()
            .filter(|base| base.is_enemys())
            .filter_map(|base| cost(base.center))
            .min();
        let unexplored =
            |base: &&Base| base.is_start && world.last_seen(base.center.tile()) == Frame::LONG_AGO;
        let main = || cost(world.bases.enemy_main().filter(unexplored)?.center);
        let building = || {
            buildings(world)
                .filter(|enemy| enemy.unit.layer() == Layer::Ground)
                .filter_map(|enemy| cost(enemy.unit.position))
                .min()
        };
        let start = || {
            bases
                .filter(unexplored)
                .filter_map(|base| cost(base.center))
                .min()
        };
        held.or_else(main)
            .or_else(building)
            .or_else(start)
            .map(|(_, at)| at)
    }
}

fn buildings(world: &World) -> impl Iterator<Item = &Enemy> {
    world
        .enemies
        .located()
        .filter(|enemy| enemy.unit.kind.is_building())
}

pub(super) fn defence_near(at: Pixel, layer: Layer, world: &World) -> i32 {
    let near = world
        .enemies
        .located()
        .filter(|enemy| enemy.unit.position.distance(at) < 400);
    let armed = near.filter(|enemy| contact::reach(enemy, layer, world).is_some());
    armed
        .map(|enemy| {
            rules::value(enemy.unit.kind) * if enemy.unit.kind.is_building() { 2 } else { 1 }
        })
        .sum()
}
