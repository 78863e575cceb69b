//! Sends the mutalisks, and the scourge with them, to the best prey that they outweigh the defence of.

use rsbwapi::UnitType;

use super::Mission;
use crate::combat::defence_near;
use crate::grid::{Frame, Pixel};
use crate::squad::group::{Objective, Squad, Stance};
use crate::squad::{Context, Roster, posts};
use crate::world::{Enemy, Flags, Layer, Role, Unit, UnitId, World, rules};

/// A flock that has retreated for so many frames, within so many pixels of its prey, leaves that alone for a while.
const DRIVEN_OFF_FRAMES: i32 = 72;
const DRIVEN_OFF_PIXELS: i32 = 720;
const SHUN_FRAMES: i32 = 720;
/// What each kind of prey is worth, in pixels of flight.
const MINERAL_LINE: i32 = 3000;
const UNIT: i32 = 1200;
const ARMYS_FIGHT: i32 = 3600;
const LOYALTY: i32 = 700;
/// What a defence as strong as the flock costs, in the same.
const EVEN_ODDS: i32 = 3000;
/// No prey is taken whose defence is worth more than this many percent of the flock.
const MOST_DEFENCE: i32 = 75;
/// Prey is weighed one piece to a square of this many pixels.
const SQUARE: i32 = 256;
/// A unit is looked for where it was seen for this many frames.
const FINDABLE_FRAMES: i32 = 240;
/// A ground squad of this value is an army, to keep with and to help.
const ARMY: i32 = 600;

#[derive(Debug, Default)]
pub(super) struct Harass {
    roster: Roster,
    shunned: Vec<(Pixel, Frame)>,
}

impl Mission for Harass {
    fn recruit(&mut self, offered: &[&Unit], context: &mut Context) -> Vec<UnitId> {
        let world = context.world;
        let has_mutalisks = offered.iter().any(|it| it.kind == UnitType::Zerg_Mutalisk);
        let mut flock = offered.to_vec();
        flock.retain(|it| {
            has_mutalisks && matches!(it.kind, UnitType::Zerg_Mutalisk | UnitType::Zerg_Scourge)
        });
        let members = self.roster.enlist(&flock, Role::Harass, context);
        if members.is_empty() {
            return members;
        }
        self.shunned
            .retain(|&(_, since)| world.frame - since < SHUN_FRAMES);
        let armies = context
            .others
            .iter()
            .filter(|it| it.layer == Layer::Ground && it.value(world) >= ARMY);
        let army = armies.max_by_key(|it| it.value(world));
        let rally = army.map_or_else(
            || posts::post(posts::stronghold(world), 0, world),
            |it| it.center,
        );
        let prey = prey(army.copied(), world);
        let knows_buildings = world.enemies.located().any(|it| it.unit.kind.is_building());
        let idle = if knows_buildings {
            Objective::Guard(rally)
        } else {
            Objective::Search
        };
        let their_flock =
            context.intel.count(UnitType::Zerg_Mutalisk) * rules::value(UnitType::Zerg_Mutalisk);
        for index in 0..self.roster.squads.len() {
            // Raiders that are fewer than the enemy's mutalisks are caught one by one, and leave the drones to them.
            let is_outnumbered = self.roster.squads[index].value(world) < their_flock;
            let target = self.target(index, &prey, world).filter(|_| !is_outnumbered);
            self.roster.squads[index].objective = target.map_or(idle, Objective::Attack);
        }
        members
    }

    fn step(&mut self, context: &mut Context) {
        self.roster.step(context);
    }

    fn squads(&self) -> Vec<&Squad> {
        self.roster.squads.iter().collect()
    }
}

#[derive(Clone, Copy)]
struct Prey {
    at: Pixel,
    worth: i32,
    defence: i32,
}

fn prey(army: Option<&Squad>, world: &World) -> Vec<Prey> {
    let is_findable = |enemy: &&Enemy| {
        enemy.unit.kind.is_building()
            || (enemy.unit.is(Flags::DETECTED)
                && world.frame - enemy.last_seen < FINDABLE_FRAMES
                && !rules::is_elusive(enemy.unit.kind))
    };
    let others = world.enemies.located().filter(is_findable);
    let others = others.map(|it| {
        (
            it.unit.position,
            UNIT * i32::from(!it.unit.kind.is_building()),
            0,
        )
    });
    let bases = world.bases.all().iter().filter(|base| base.is_enemys());
    let fight = army.filter(|it| it.stance == Stance::Engaging);
    let mut prey: Vec<(Pixel, i32, i32)> = (bases.map(|base| (base.mineral_line, MINERAL_LINE, 0)))
        .chain(fight.and_then(|it| Some((it.contact?.enemy, ARMYS_FIGHT, it.value(world)))))
        .chain(others)
        .collect();
    let square = |at: Pixel| (at.x / SQUARE, at.y / SQUARE);
    prey.sort_by_key(|&(at, worth, _)| (square(at), -worth));
    prey.dedup_by_key(|(at, ..)| square(*at));
    let weigh = |(at, worth, help): (Pixel, i32, i32)| Prey {
        at,
        worth,
        defence: (defence_near(at, Layer::Air, world) - help).max(0),
    };
    prey.into_iter().map(weigh).collect()
}

impl Harass {
    fn target(&mut self, index: usize, prey: &[Prey], world: &World) -> Option<Pixel> {
        let squad = &self.roster.squads[index];
        let present = match squad.objective {
            Objective::Attack(at) => Some(at),
            _ => None,
        };
        if squad.stance == Stance::Retreating
            && world.frame - squad.stance_since > DRIVEN_OFF_FRAMES
        {
            let place = present
                .filter(|&at| at.distance(squad.center) < DRIVEN_OFF_PIXELS && self.is_open(at));
            self.shunned.extend(place.map(|at| (at, world.frame)));
        }
        let strength = squad.value(world).max(1);
        let open = prey
            .iter()
            .filter(|it| self.is_open(it.at) && 100 * it.defence <= MOST_DEFENCE * strength);
        let costs = open.map(|it| {
            let loyalty =
                LOYALTY * i32::from(present.is_some_and(|old| old.distance(it.at) < SQUARE));
            let risk = EVEN_ODDS * it.defence / strength;
            (
                squad.center.distance(it.at) / 2 + risk - it.worth - loyalty,
                it.at,
            )
        });
        costs.min().map(|(_, at)| at)
    }

    fn is_open(&self, at: Pixel) -> bool {
        self.shunned.iter().all(|(it, _)| it.distance(at) > SQUARE)
    }
}
