//! Overlords look for the enemy, watch over our bases, detect for the army, and are under cover before its flyers come.

use rsbwapi::{Race, UnitType, UpgradeType};

use super::Mission;
use crate::combat::reach;
use crate::control::overlord;
use crate::grid::{Frame, Pixel};
use crate::path::{Goal, Query};
use crate::playbook::Sign;
use crate::squad::route::Course;
use crate::squad::{Context, posts};
use crate::threat::Sources;
use crate::world::{Layer, Role, SquadId, SquadView, Unit, UnitId, World, rules};

const STEP_FRAMES: i32 = 4;
/// Flyers seldom come at their earliest, so an overlord may stay out this many frames past it.
const GRACE_FRAMES: i32 = 900;
/// Until this frame the natural is watched before it is ours, for cannons and bunkers.
const PROXY_FRAMES: i32 = 4000;
/// Distances in pixels. An overlord is under cover this near to it: when flyers are about, and otherwise.
const HUDDLED: i32 = 96;
const AT_HOME: i32 = 256;
/// The front is watched from this far towards its entrance, and a Zerg's main from this far on our side.
const LOOKOUT: i32 = 96;
const LOOKAHEAD: i32 = 128;
/// Only squads of this many are given a detector, and only this many of them.
const LARGE_SQUAD: usize = 5;
const MOST_DETECTORS: usize = 2;

#[derive(Clone, Copy)]
struct Post {
    at: Pixel,
    /// It is worth the risk of being shot at.
    is_needed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Overlords {
    id: SquadId,
    members: Vec<UnitId>,
    /// The routes of those that have fire on their straight way.
    detours: Vec<(UnitId, Course)>,
}

impl Mission for Overlords {
    fn recruit(&mut self, offered: &[&Unit], _: &mut Context) -> Vec<UnitId> {
        let overlords = offered
            .iter()
            .filter(|it| it.kind == UnitType::Zerg_Overlord);
        self.members = overlords.map(|unit| unit.id).collect();
        self.members.clone()
    }

    fn step(&mut self, context: &mut Context) {
        let world = context.world;
        if !world.frame.every(STEP_FRAMES, 1) {
            return;
        }
        self.members.retain(|&id| context.holds(id));
        for (_, course) in self
            .detours
            .extract_if(.., |(id, _)| !self.members.contains(id))
        {
            course.abandon(context.navigator);
        }
        let mut free: Vec<&Unit> = self
            .members
            .iter()
            .filter_map(|&id| world.own_unit(id))
            .collect();
        for post in posts(context) {
            let fit = (0..free.len())
                .filter(|&it| post.is_needed || can_stay_out(free[it], post.at, context));
            if let Some(nearest) = fit.min_by_key(|&it| free[it].position.distance(post.at)) {
                self.fly(free.swap_remove(nearest), post, context);
            }
        }
        let room = if context.intel.shows(Sign::Air) {
            HUDDLED
        } else {
            AT_HOME
        };
        for overlord in free {
            let cover = cover(overlord.position, context);
            // Spread out, they see drops coming and do not all fall to one splash.
            let at = if overlord.position.distance(cover) < room {
                context.influence.spread_out(overlord)
            } else {
                cover
            };
            self.fly(
                overlord,
                Post {
                    at,
                    is_needed: false,
                },
                context,
            );
        }
    }

    fn views(&self) -> Vec<SquadView<'_>> {
        vec![SquadView {
            id: self.id,
            role: Role::Scout,
            state: "watching",
            members: &self.members,
            route: &[],
        }]
    }
}

impl Overlords {
    fn fly(&mut self, overlord: &Unit, post: Post, context: &mut Context) {
        let (from, threats) = (overlord.position, context.threats);
        let is_fire = |along| {
            let at = context.world.map().clamp(from.toward(post.at, along));
            threats.damage(Layer::Air, Sources::Both, at.walk()) > 0
        };
        let way = (0..=from.distance(post.at)).step_by(LOOKAHEAD as usize / 2);
        let mut to = post.at;
        let held = self.detours.iter().position(|(id, _)| *id == overlord.id);
        let course = held.map(|index| self.detours.swap_remove(index).1);
        if from.distance(post.at) > AT_HOME && way.into_iter().any(is_fire) {
            let mut course = course.unwrap_or_else(|| Course::new(context.new_squad_id()));
            let query = Query {
                goal: Goal::Approach,
                ..Query::new(overlord.kind, from, post.at)
            };
            course.steer(context.navigator, query);
            to = course.bearing(from, LOOKAHEAD).map_or(from, |it| it.next);
            self.detours.push((overlord.id, course));
        } else if let Some(course) = course {
            course.abandon(context.navigator);
        }
        let cover = cover(from, context);
        let action = overlord::fly(
            overlord,
            to,
            cover,
            post.is_needed,
            context.world,
            context.influence,
        );
        context.order(overlord.id, action);
    }
}

/// A spore, or else the base where the army waits.
fn cover(from: Pixel, context: &Context) -> Pixel {
    let world = context.world;
    // Until flyers can come, the soldiers that walk up to the front are the greater danger.
    let base = if context.intel.shows(Sign::AirDue) {
        world.front_base()
    } else {
        world.bases.home()
    };
    posts::spore_near(from, world).unwrap_or(base.center)
}

/// Whether an overlord could still get under cover, from where it is and from its post, before flyers come.
fn can_stay_out(overlord: &Unit, post: Pixel, context: &Context) -> bool {
    let (world, intel) = (context.world, context.intel);
    let way_home = |from: Pixel| from.distance(cover(from, context));
    let speed = rules::speed(overlord.kind, &world.holdings.upgrades);
    let grace = if intel.shows(Sign::Air) {
        0
    } else {
        GRACE_FRAMES
    };
    // Against a Terran or a Zerg, what an overlord sees is worth more than the chance of an unseen flyer.
    let is_feared = intel.shows(Sign::Air) || intel.race == Some(Race::Protoss);
    let time_left = intel
        .dangers
        .air
        .filter(|_| is_feared)
        .map(|at| at - world.frame + grace);
    way_home(post) < AT_HOME
        || time_left.is_none_or(|left| 256 * way_home(overlord.position) / speed < left)
}

/// The nearest start that has not been seen.
pub(super) fn first_destination(world: &World) -> Option<Pixel> {
    let is_unexplored = |at: &Pixel| world.last_seen(at.tile()) == Frame::LONG_AGO;
    let starts = world.bases.enemy_starts().map(|it| it.center);
    let eldest = world
        .own
        .iter()
        .find(|it| it.kind == UnitType::Zerg_Overlord)?;
    starts
        .filter(is_unexplored)
        .min_by_key(|at| at.distance(eldest.position))
}

/// Where one can see what the enemy is doing, while nothing of its can shoot up.
fn spying_post(context: &Context) -> Option<Pixel> {
    let (world, intel) = (context.world, context.intel);
    let shoots_up = |enemy| reach(enemy, Layer::Air, world).is_some();
    let mut soldiers = world
        .enemies
        .all()
        .iter()
        .filter(|it| rules::is_soldier(it.unit.kind));
    if soldiers.any(shoots_up) || intel.count(UnitType::Protoss_Cybernetics_Core) > 0 {
        return None;
    }
    let Some(main) = world.bases.enemy_main() else {
        return first_destination(world);
    };
    match intel.race {
        // Marines come too soon for an overlord to get away again, and behind a forge there is nothing more to see.
        Some(Race::Terran) => None,
        _ if intel.shows(Sign::ForgeExpand) => None,
        Some(Race::Protoss) => world
            .bases
            .natural_of(main, &world.terrain)
            .map(|it| it.center),
        _ => Some(main.center.toward(world.bases.home().center, LOOKOUT)),
    }
}

/// The most wanted first.
fn posts(context: &Context) -> Vec<Post> {
    let (world, intel) = (context.world, context.intel);
    let optional = |at| Post {
        at,
        is_needed: false,
    };
    let natural = world
        .bases
        .natural()
        .filter(|_| world.frame.0 < PROXY_FRAMES);
    let front = natural.unwrap_or(world.front_base());
    let mut posts = Vec::from_iter(spying_post(context).map(optional));
    posts.push(optional(
        front.center.toward(world.entrance(front), LOOKOUT),
    ));
    // A mine on its site stops a base until it is seen.
    let site = context.settler.filter(|_| world.enemies.has_raiders());
    posts.extend(site.map(|(_, at)| optional(at)));
    let is_fast = world
        .holdings
        .upgrades
        .has(UpgradeType::Pneumatized_Carapace);
    if intel.shows(Sign::Cloak) || is_fast {
        let mut large: Vec<_> = context
            .others
            .iter()
            .filter(|it| it.members.len() >= LARGE_SQUAD)
            .collect();
        large.sort_by_key(|it| (it.layer == Layer::Air, std::cmp::Reverse(it.members.len())));
        let escorts = large.iter().take(MOST_DETECTORS).map(|it| it.center);
        posts.extend(escorts.map(|at| Post {
            at,
            is_needed: true,
        }));
    }
    posts.extend(world.bases.ours().map(|base| optional(base.center)));
    posts
}
