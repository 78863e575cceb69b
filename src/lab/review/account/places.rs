//! Places by the names that players give them.

use serde::Serialize;

use crate::grid::Pixel;
use crate::truth::{Team, Truth};
use crate::words;

pub struct Place {
    pub name: String,
    /// Whose base it is in or near.
    pub ground: Option<Team>,
}

/// A base, from the frame at which it was taken.
#[derive(Serialize)]
pub struct Landmark {
    frame: i32,
    team: Team,
    position: Pixel,
    /// "our natural"
    name: String,
}

pub fn landmarks(truth: &Truth) -> impl Iterator<Item = Landmark> {
    let owners = [(Team::Ours, "our"), (Team::Theirs, "their")];
    owners.into_iter().flat_map(|(team, owner)| {
        let bases = truth.expansions.iter().filter(move |it| it.team == team);
        bases.enumerate().map(move |(order, base)| Landmark {
            frame: base.frame,
            team,
            position: base.position,
            name: words::base(owner, order),
        })
    })
}

impl Place {
    /// `words.js` names places by the same rule.
    pub fn of(position: Pixel, frame: i32, truth: &Truth) -> Self {
        let taken = landmarks(truth).filter(|base| base.frame <= frame);
        // A base that has changed hands goes by its latest owner.
        let nearest = taken.min_by_key(|it| (it.position.distance(position) / 96, -it.frame));
        let named = nearest.and_then(|base| {
            Some(Self {
                name: words::place(base.position.distance(position), &base.name)?,
                ground: Some(base.team),
            })
        });
        named.unwrap_or_else(|| Self {
            name: words::NOWHERE.to_owned(),
            ground: None,
        })
    }
}
