use rsbwapi::{Order, UnitType};

use super::*;
use crate::grid::{Frame, Pixel};
use crate::world::scene::Scene;

const FAR: Action = Action::Move(Pixel::new(900, 100));

/// The commands sent, with their frames, while `action` is wanted on each of `frames` frames.
fn sent(world: &mut World, action: Action, frames: i32) -> Vec<(i32, Action)> {
    let mut orders = Orders::default();
    let mut all = Vec::new();
    for frame in 0..frames {
        world.frame = Frame(frame);
        orders.want(world.own[0].id, action);
        let mut commands = Vec::new();
        orders.flush(world, &mut commands);
        all.extend(commands.iter().map(|command| (frame, command.action)));
    }
    all
}

fn lone(kind: UnitType) -> World {
    let mut scene = Scene::new();
    scene.own(kind, 100, 100);
    scene.seen.holdings.minerals = 60;
    scene.world()
}

#[test]
fn order_is_repeated_only_once_it_is_overdue() {
    assert_eq!(
        sent(&mut lone(UnitType::Zerg_Zergling), FAR, 10),
        [(0, FAR), (7, FAR)]
    );
}

#[test]
fn frozen_zergling_is_stopped_and_sent_again() {
    let mut world = lone(UnitType::Zerg_Zergling);
    world.own[0].order = Order::Move;
    let commands = sent(&mut world, FAR, 60);
    assert_eq!(commands, [(0, FAR), (49, Action::Stop), (52, FAR)]);
}

#[test]
fn destination_off_the_map_is_moved_onto_it() {
    let commands = sent(
        &mut lone(UnitType::Zerg_Zergling),
        Action::Move(Pixel::new(-50, 300)),
        1,
    );
    assert_eq!(commands, [(0, Action::Move(Pixel::new(0, 300)))]);
}

#[test]
fn minerals_are_promised_until_the_egg_shows() {
    let mut world = lone(UnitType::Zerg_Larva);
    let mut orders = Orders::default();
    orders.want(world.own[0].id, Action::Morph(UnitType::Zerg_Drone));
    assert_eq!(orders.purse(&world).minerals, 10);
    orders.flush(&world, &mut Vec::new());
    world.frame = Frame(2);
    assert_eq!(orders.purse(&world).minerals, 10);
    (world.own[0].kind, world.holdings.minerals) = (UnitType::Zerg_Egg, 10);
    assert_eq!(orders.purse(&world).minerals, 10);
}

#[test]
fn egg_of_zerglings_takes_the_supply_of_two() {
    let supply = |kind| Cost::of(Action::Morph(kind), &crate::world::Upgrades::NONE).supply;
    assert_eq!(
        [UnitType::Zerg_Zergling, UnitType::Zerg_Lurker].map(supply),
        [2, 2]
    );
}
