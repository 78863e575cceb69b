//! Places as players name them.

use super::{Base, World};
use crate::grid::Pixel;
use crate::words;

impl World {
    /// "at our natural", "near their third", "in the open".
    pub fn place_name(&self, at: Pixel) -> String {
        let (bases, main) = (&self.bases, self.bases.enemy_main());
        let natural = main.and_then(|main| bases.natural_of(main, &self.terrain));
        let firsts = [[Some(bases.home()), bases.natural()], [main, natural]];
        let sides = ["our", "their"].into_iter().zip(firsts).zip(bases.taken());
        let named = sides.flat_map(|((owner, firsts), taken)| {
            let later = taken.iter().map(|&index| &bases.all()[index]);
            let is_later =
                move |base: &&Base| firsts.iter().flatten().all(|it| it.index != base.index);
            (firsts.into_iter().chain(later.filter(is_later).map(Some)))
                .enumerate()
                .filter_map(move |(order, base)| Some((base?.center.distance(at), owner, order)))
        });
        let nearest = named.min();
        let name = nearest
            .and_then(|(pixels, owner, order)| words::place(pixels, &words::base(owner, order)));
        name.unwrap_or_else(|| words::NOWHERE.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use rsbwapi::UnitType;

    use crate::grid::Pixel;
    use crate::world::scene::Scene;

    #[test]
    fn places_go_by_the_nearest_base() {
        let mut scene = Scene::with_bases();
        scene.enemy(UnitType::Protoss_Nexus, 1664, 1648);
        let name = |x, y| scene.world().place_name(Pixel::new(x, y));
        assert_eq!(name(400, 300), "at our main");
        assert_eq!(name(1664, 1000), "near their main");
        assert_eq!(name(1900, 100), "in the open");
    }
}
