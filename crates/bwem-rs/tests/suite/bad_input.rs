use bwem_rs::{Error, Map, NeutralId, NeutralKind, Terrain, TilePosition};

use crate::build::{add, land, mineral};

fn refusal(spoil: impl FnOnce(&mut Terrain)) -> Error {
    let mut terrain = land(16, 12, &[(0, 0, 16, 12)]);
    mineral(&mut terrain, 1, 1, 1500);
    spoil(&mut terrain);
    Map::new(&terrain).unwrap_err()
}

#[test]
fn side_is_1_to_256_tiles() {
    for width in [0, 257, u32::MAX] {
        assert_eq!(
            refusal(|terrain| terrain.width = width),
            Error::MapSize { width, height: 12 }
        );
    }
}

#[test]
fn layer_of_the_wrong_length_is_named() {
    let short = |layer, expected| Error::LayerLength {
        layer,
        expected,
        found: 0,
    };
    assert_eq!(
        refusal(|terrain| terrain.walkable.clear()),
        short("walkable", 3072)
    );
    assert_eq!(
        refusal(|terrain| terrain.buildable.clear()),
        short("buildable", 192)
    );
    assert_eq!(
        refusal(|terrain| terrain.ground_height.clear()),
        short("ground_height", 192)
    );
}

#[test]
fn whole_depot_of_a_start_is_on_the_map() {
    for (x, y) in [(-1, 0), (13, 0), (0, 10), (i32::MAX, i32::MIN)] {
        let start = TilePosition::new(x, y);
        assert_eq!(
            refusal(|terrain| terrain.starts.push(start)),
            Error::StartOffMap(start)
        );
    }
}

#[test]
fn start_needs_some_ground_on_the_map() {
    let mut sea = land(16, 12, &[]);
    sea.starts.push(TilePosition::new(4, 4));
    assert_eq!(Map::new(&sea).unwrap_err(), Error::NoGround);
}

#[test]
fn neutral_has_a_size_a_place_and_an_id_of_its_own() {
    let id = NeutralId(0);
    for width in [0, 17, u32::MAX] {
        assert_eq!(
            refusal(|terrain| terrain.neutrals[0].width = width),
            Error::NeutralSize(id)
        );
    }
    for x in [-2, 16, i32::MAX, i32::MIN] {
        assert_eq!(
            refusal(|terrain| terrain.neutrals[0].tile.x = x),
            Error::NeutralOffMap(id)
        );
    }
    assert_eq!(
        refusal(|terrain| terrain.neutrals.extend_from_within(..)),
        Error::DuplicateNeutral(id)
    );
}

#[test]
fn lists_have_limits() {
    assert_eq!(
        refusal(|terrain| terrain.starts = vec![TilePosition::new(0, 0); 257]),
        Error::TooManyStarts(257)
    );
    assert_eq!(
        refusal(|terrain| terrain.neutrals = terrain.neutrals.repeat(10_001)),
        Error::TooManyNeutrals(10_001)
    );
}

#[test]
fn lattice_of_neutrals_round_hundreds_of_rooms_is_refused() {
    let mut terrain = land(128, 128, &[(0, 0, 128, 128)]);
    for line in (0..128).step_by(4) {
        for along in (0..128).step_by(16) {
            add(&mut terrain, NeutralKind::Building, (line, along, 1, 16), 0);
            add(&mut terrain, NeutralKind::Building, (along, line, 16, 1), 0);
        }
    }
    assert_eq!(Map::new(&terrain).unwrap_err(), Error::TooIntricate);
}
