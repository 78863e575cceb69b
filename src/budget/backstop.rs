//! The only place where the wall clock can change what the bot does.

use std::time::{Duration, Instant};

/// Ends a frame's heavy work when the machine is slower than the work budget assumes.
///
/// It is polled between slices of work. The record keeps the number of the poll at which it fired,
/// so that a rerun stops at the same place.
#[derive(Debug)]
pub struct Backstop {
    trigger: Trigger,
    polls: u32,
    fired_at: Option<u32>,
}

#[derive(Debug)]
enum Trigger {
    Clock(Instant),
    Recorded(Option<u32>),
}

impl Backstop {
    pub fn after(limit: Duration) -> Self {
        Self::new(Trigger::Clock(Instant::now() + limit))
    }

    /// Fires where a recorded frame's backstop did; with `None`, never.
    pub fn recorded(fired_at: Option<u32>) -> Self {
        Self::new(Trigger::Recorded(fired_at))
    }

    fn new(trigger: Trigger) -> Self {
        Self {
            trigger,
            polls: 0,
            fired_at: None,
        }
    }

    /// True once the frame's time is up.
    pub fn poll(&mut self) -> bool {
        if self.fired_at.is_none() {
            let fires = match self.trigger {
                Trigger::Clock(deadline) => Instant::now() >= deadline,
                Trigger::Recorded(poll) => poll == Some(self.polls),
            };
            self.fired_at = fires.then_some(self.polls);
            self.polls += 1;
        }
        self.fired_at.is_some()
    }

    pub fn fired_at(&self) -> Option<u32> {
        self.fired_at
    }
}
