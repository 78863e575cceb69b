//! The bases that lie outside the enemy's main and natural, where its army does not wait.

use crate::world::{Base, World};

/// A walk that is within this many pixels of the one by way of another base is taken to pass through that.
const THROUGH: i32 = 500;

/// Those that can be walked to without passing either, whoever holds them.
pub(super) fn bases(world: &World) -> impl Iterator<Item = &Base> {
    let (home, main) = (world.bases.home(), world.bases.enemy_main());
    let natural = main.and_then(|it| world.bases.natural_of(it, &world.terrain));
    let walk = |from: &Base, to: &Base| world.ground_distance(from.center, to.center);
    world.bases.all().iter().filter(move |base| {
        let Some(direct) = walk(home, base) else {
            return false;
        };
        let is_in_the_way = |held: &Base| {
            let way = walk(home, held).zip(walk(held, base));
            way.is_some_and(|(to, from)| to <= direct && to + from < direct + THROUGH)
        };
        main.is_some() && !main.into_iter().chain(natural).any(is_in_the_way)
    })
}
