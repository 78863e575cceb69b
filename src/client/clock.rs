//! Times the client's turns, leaving out the wait for the server.

use std::time::Duration;

/// On Unix it reads the thread's CPU time, which covers rsbwapi's share of the turn too.
#[cfg(unix)]
pub(super) struct TurnClock(Duration);

#[cfg(unix)]
impl TurnClock {
    pub(super) fn new() -> Self {
        let now = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
        Self(Duration::new(now.tv_sec as u64, now.tv_nsec as u32))
    }

    #[expect(clippy::unused_self, reason = "CPU time needs no start mark")]
    pub(super) fn begin_turn(&mut self) {}

    pub(super) fn end_turn(&mut self) -> Duration {
        let start = std::mem::replace(self, Self::new()).0;
        self.0.saturating_sub(start)
    }
}

/// Windows counts a thread's CPU time in ticks of 15 ms, so there it is real time from the turn's
/// first callback.
#[cfg(windows)]
pub(super) struct TurnClock(Option<std::time::Instant>);

#[cfg(windows)]
impl TurnClock {
    pub(super) fn new() -> Self {
        Self(None)
    }

    pub(super) fn begin_turn(&mut self) {
        self.0.get_or_insert_with(std::time::Instant::now);
    }

    pub(super) fn end_turn(&mut self) -> Duration {
        self.0
            .take()
            .map(|start| start.elapsed())
            .unwrap_or_default()
    }
}
