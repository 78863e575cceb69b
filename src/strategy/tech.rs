//! Turns the playbook's steps and lines into wishes.

use rsbwapi::UnitType;

use super::outlook::Outlook;
use super::sunkens::sunken_base;
use crate::economy::{Plan, Wish};
use crate::playbook::{Item, Line, Rule, Target};
use crate::world::{Base, Holder, World, rules};

/// Larvae that are saved for a unit whose tech is still going up, for each hatchery.
const LARVAE_SAVED: i32 = 3;
/// A base gets a colony of its own once this many drones are within this many pixels of its minerals.
const WORKING_BASE: usize = 3;
const MINERAL_LINE: i32 = 224;
/// Colonies are planned from this many frames before their hatchery is done.
const CREEP_LEAD: i32 = 280;
/// An economy that is left in peace has so many drones well before this frame and this many more for each.
const FIRST_DRONES: i32 = 2400;
const DRONE_FRAMES: i32 = 300;
/// Soldiers of this value stand in for a drone, once the army is worth more than the drones are.
const SOLDIERS_PER_DRONE: i32 = 100;

/// Later steps get no money that earlier ones will need, which keeps the opening in order.
pub(super) fn wish_steps(steps: &[Target], outlook: Outlook, plan: &mut Plan) {
    for &step in steps {
        for wish in wishes(step, outlook) {
            let wish = match wish {
                Wish::Have(kind, total) if hatches(kind) => Wish::SaveFor(kind, total),
                other => other,
            };
            plan.wish(wish, "it is next in the opening");
        }
    }
}

pub(super) fn wish_lines(lines: &[Rule<Line>], outlook: Outlook, plan: &mut Plan) {
    let is_due = |line: &&Rule<Line>| {
        (outlook.drones() >= line.what.drones || is_overdue(line.what, outlook))
            && outlook.allows(line)
    };
    for line in lines.iter().filter(is_due) {
        wish(line.what.target, &|| explain(line, outlook), outlook, plan);
    }
}

/// While every larva goes to the army, tech that waited for drones would never come. So soldiers stand in for them.
fn is_overdue(Line { drones, target }: Line, outlook: Outlook) -> bool {
    let is_tech = target.item.kind().is_none_or(|kind| {
        kind.is_building()
            && !kind.is_refinery()
            && !kind.can_attack()
            && kind != UnitType::Zerg_Hatchery
    });
    let soldiers = outlook.world.own.iter();
    let army = || rules::total_value(soldiers.filter(|it| rules::is_soldier(it.kind)));
    is_tech
        && outlook.world.frame.0 >= FIRST_DRONES + drones * DRONE_FRAMES
        && army() - outlook.drones() * rules::value(UnitType::Zerg_Drone)
            >= (drones - outlook.drones()) * SOLDIERS_PER_DRONE
}

/// "the playbook has it at 24 drones, since the enemy has 2 dragoons"
fn explain(line: &Rule<Line>, outlook: Outlook) -> String {
    let since = (line.when.as_ref()).and_then(|it| it.explain(|term| outlook.is_true(term)));
    let when = match line.what.drones {
        0 => "the playbook calls for it".to_owned(),
        due if due > outlook.drones() => {
            format!("the playbook has it at {due} drones, but the army has taken their larvae")
        }
        due => format!("the playbook has it at {due} drones"),
    };
    match since {
        Some(since) => format!("{when}, since {since}"),
        None => when,
    }
}

/// Wishes for a target, after whatever it needs.
pub(super) fn wish(target: Target, reason: &dyn Fn() -> String, outlook: Outlook, plan: &mut Plan) {
    let is_colony = matches!(
        target.item.kind(),
        Some(UnitType::Zerg_Sunken_Colony | UnitType::Zerg_Spore_Colony)
    );
    if outlook.has(target) && !is_colony {
        return;
    }
    let next = match target.item {
        Item::Upgrade(it) => Target {
            total: outlook.world.holdings.upgrades.level(it) + 1,
            ..target
        },
        _ => target,
    };
    let gas = target
        .costs_gas()
        .then_some(Item::Unit(UnitType::Zerg_Extractor));
    for need in gas.into_iter().chain(next.needs()) {
        let reason = || format!("it is needed for {}: {}", target.item, reason());
        wish(need.into(), &reason, outlook, plan);
    }
    for wish in wishes(target, outlook) {
        plan.wish(wish, reason());
    }
}

fn hatches(kind: UnitType) -> bool {
    kind.what_builds().0 == UnitType::Zerg_Larva
}

/// For a unit that morphs from another, those too.
pub(super) fn units(
    kind: UnitType,
    total: i32,
    Outlook { census, world, .. }: Outlook,
) -> Vec<Wish> {
    let maker = kind.what_builds().0;
    let tech = kind.required_tech();
    let (done, begun) = (&world.holdings.upgrades, &world.holdings.in_progress);
    if hatches(maker) && !maker.is_worker() {
        let is_near = tech == rsbwapi::TechType::None || done.knows(tech) || begun.knows(tech);
        let missing = (total - census.started(kind)) * i32::from(is_near);
        vec![Wish::Have(kind, total), Wish::Have(maker, missing)]
    } else if hatches(kind) && census.wait_to_make(kind).is_some_and(|wait| wait > 0) {
        // A first flock, or pack, is worth more than anything that its larvae and money could otherwise be.
        let each = 1 + i32::from(kind.is_two_units_in_one_egg());
        let first = total.min(each * LARVAE_SAVED * census.finished(UnitType::Zerg_Hatchery));
        vec![Wish::SaveFor(kind, first), Wish::Have(kind, total)]
    } else {
        vec![Wish::Have(kind, total)]
    }
}

fn wishes(Target { item, total }: Target, outlook: Outlook) -> Vec<Wish> {
    let world = outlook.world;
    match item {
        Item::Unit(kind @ UnitType::Zerg_Sunken_Colony) => {
            vec![Wish::Colonies(kind, sunken_base(outlook), total)]
        }
        Item::Unit(kind @ UnitType::Zerg_Spore_Colony) => {
            vec![Wish::Colonies(kind, world.front_base().index, total)]
        }
        Item::Unit(kind) => units(kind, total, outlook),
        Item::Everywhere(kind) => {
            let is_working = |base: &&Base| {
                let drones = world.own.iter().filter(|it| it.kind.is_worker());
                drones
                    .filter(|it| it.position.distance(base.mineral_line) < MINERAL_LINE)
                    .count()
                    >= WORKING_BASE
            };
            world
                .bases
                .ours()
                .filter(is_working)
                .map(|base| Wish::Colonies(kind, base.index, total))
                .collect()
        }
        Item::Base => vec![Wish::Bases(total)],
        Item::Upgrade(upgrade) => vec![Wish::Upgrade(upgrade, total)],
        Item::Research(tech) => vec![Wish::Research(tech)],
    }
}

/// Whether its hatchery is still too far from done to have creep for a colony.
pub(super) fn is_young(base: &Base, world: &World) -> bool {
    let Holder::Us(depot) = base.holder else {
        return false;
    };
    (world.own_unit(depot))
        .is_some_and(|it| it.kind == UnitType::Zerg_Hatchery && it.remaining_build > CREEP_LEAD)
}
