//! Where the army waits, and where it falls back to.

use rsbwapi::UnitType;

use super::group::Squad;
use crate::combat::Worth;
use crate::economy::buildings_at;
use crate::grid::Pixel;
use crate::world::{Base, Layer, Unit, World};

/// Distances in pixels. The army waits this far behind its sunkens, or without any this far before its hatchery.
const BEHIND_SUNKENS: i32 = 48;
const BEFORE_HATCHERY: i32 = 128;
/// A base is being mined while a drone is this near its mineral line.
const MINING: i32 = 160;
/// A base is overrun when the enemy is this near its hatchery: with sunkens, and without.
const PAST_THE_SUNKENS: i32 = 96;
const UNOPPOSED: i32 = 400;
const BEHIND_HATCHERY: i32 = 72;
/// A squad this near its refuge is there. Otherwise it gets there first unless the enemy is this much nearer.
const AT_REFUGE: i32 = 192;
const HEAD_START: i32 = 48;
/// An army of more than this many units would jam inside a base, so it waits at the entrance.
const LARGE_ARMY: usize = 30;

fn sunkens<'a>(base: &'a Base, world: &'a World) -> impl Iterator<Item = &'a Unit> {
    buildings_at(UnitType::Zerg_Sunken_Colony, base, world)
}

/// The value of the enemy soldiers that a base's finished sunkens hold off.
pub fn fortification(base: &Base, worth: &Worth, world: &World) -> i32 {
    let finished = sunkens(base, world).filter(|it| it.is_completed());
    finished.map(|it| worth.of(it.kind)).sum()
}

/// The base that is held against an attack that has not shown its aim.
pub fn stronghold(world: &World) -> &Base {
    let (front, home) = (world.front_base(), world.bases.home());
    // A bare natural is not worth meeting a stronger army for, away from the main's sunkens.
    let has_sunken = |base| sunkens(base, world).next().is_some();
    let is_miner =
        |unit: &Unit| unit.kind.is_worker() && unit.position.distance(front.mineral_line) < MINING;
    if has_sunken(front) || !has_sunken(home) || world.own.iter().any(is_miner) {
        front
    } else {
        home
    }
}

/// Where so many soldiers wait at a base.
pub fn post(base: &Base, soldiers: usize, world: &World) -> Pixel {
    let entrance = world.entrance(base);
    if soldiers > LARGE_ARMY && entrance != world.enemy_side() {
        return entrance;
    }
    Pixel::mean(sunkens(base, world).map(|unit| unit.position)).map_or_else(
        || base.center.toward(entrance, BEFORE_HATCHERY),
        |middle| middle.toward(entrance, -BEHIND_SUNKENS),
    )
}

/// The spore nearest to a place.
pub fn spore_near(at: Pixel, world: &World) -> Option<Pixel> {
    let spores = world
        .own
        .iter()
        .filter(|it| it.kind == UnitType::Zerg_Spore_Colony);
    spores
        .map(|it| it.position)
        .min_by_key(|spore| spore.distance(at))
}

/// Flyers go to a spore. Others go to the stronghold, or if the enemy stands in the way of that, to the nearest base
/// that it does not. `None` when it cuts them off from all.
pub(super) fn refuge(squad: &Squad, world: &World) -> Option<Pixel> {
    if squad.layer == Layer::Air {
        return spore_near(squad.center, world).or(Some(behind_defences(squad, world)));
    }
    let lead = |&to: &Pixel| {
        let ours = world.ground_distance(squad.center, to)?;
        let theirs = squad
            .contact
            .and_then(|it| world.ground_distance(it.enemy, to));
        (ours < AT_REFUGE || theirs.is_none_or(|theirs| ours < theirs + HEAD_START))
            .then_some((ours, to))
    };
    let others = world
        .bases
        .ours()
        .map(|base| base.center.toward(base.mineral_line, BEHIND_HATCHERY));
    let usual = lead(&behind_defences(squad, world));
    (usual.or_else(|| others.filter_map(|it| lead(&it)).min())).map(|(_, at)| at)
}

/// Behind the front base's hatchery, or in the main once the enemy is past its sunkens.
fn behind_defences(squad: &Squad, world: &World) -> Pixel {
    let (front, home) = (world.front_base(), world.bases.home());
    let has_sunken = sunkens(front, world).any(Unit::is_completed);
    let reach = if has_sunken {
        PAST_THE_SUNKENS
    } else {
        UNOPPOSED
    };
    let is_overrun = squad
        .contact
        .is_some_and(|it| it.enemy.distance(front.center) < reach)
        || (!has_sunken && sunkens(home, world).next().is_some());
    let base = if is_overrun && home.is_ours() {
        home
    } else {
        front
    };
    base.center.toward(base.mineral_line, BEHIND_HATCHERY)
}
