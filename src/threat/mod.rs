//! Who can hit which cell, and how hard.
//!
//! Each enemy is a *source*. Its *posture* gives a *profile*: a few [`Stamp`]s, each with a cached
//! *template*. The map adds templates into dense *planes* and takes them out again, in the order
//! that the *queue* sets.

mod catalog;
mod layers;
mod map;
mod plane;
mod posture;
mod profile;
mod queue;
mod source;
mod stamp;
mod template;

pub use map::{Attacker, ThreatMap};
pub use plane::{REGION, Revision};
pub use stamp::{DAMAGE_SCALE, Field, Stamp};

/// Which enemies a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sources {
    /// Those in sight now.
    Seen,
    /// Those out of sight.
    Remembered,
    Both,
}

impl Sources {
    pub fn include(self, seen: bool) -> bool {
        self != if seen { Self::Remembered } else { Self::Seen }
    }
}
