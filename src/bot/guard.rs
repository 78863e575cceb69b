//! Keeps a panic in one part of the bot from ending the game.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Parts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    World,
    Threat,
    Influence,
    Path,
    Strategy,
    Economy,
    Squads,
    Orders,
    Overlay,
}

#[derive(Debug, Default)]
pub(super) struct Guard {
    panics: u32,
}

impl Guard {
    pub(super) fn panics(&self) -> u32 {
        self.panics
    }

    /// Runs one step of a part. If that panics, the part is reset and there is no result.
    pub(super) fn run<T>(
        &mut self,
        part: Part,
        parts: &mut Parts,
        step: impl FnOnce(&mut Parts) -> T,
    ) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(|| step(parts))).ok();
        if result.is_none() {
            self.panics += 1;
            if self.panics.is_power_of_two() {
                log::error!(
                    "frame {}: {part:?} panicked and is reset ({} so far)",
                    parts.world.frame,
                    self.panics
                );
            }
            // A reset that fails too is tried again at the part's next panic.
            drop(catch_unwind(AssertUnwindSafe(|| parts.reset(part))));
        }
        result
    }
}
