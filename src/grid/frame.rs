//! Game time.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A moment in the game. Durations are plain counts of frames; about 24 make a second.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Frame(pub i32);

impl Frame {
    /// Stands for "never": older than any timeout, yet safe to subtract.
    pub const LONG_AGO: Self = Self(-1_000_000);

    /// True once in `period` frames. Different phases keep periodic work off the same frame.
    pub const fn every(self, period: i32, phase: i32) -> bool {
        (self.0 + phase) % period == 0
    }
}

impl Add<i32> for Frame {
    type Output = Self;

    fn add(self, frames: i32) -> Self {
        Self(self.0 + frames)
    }
}

impl Sub for Frame {
    type Output = i32;

    fn sub(self, earlier: Self) -> i32 {
        self.0 - earlier.0
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
