//! Effort that is counted, not timed, so that every machine stops at the same place.

/// An allowance of work. A unit takes about 10 ns on a current processor.
///
/// A step that cannot be split may overdraw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    allowed: u32,
    spent: u32,
}

impl Work {
    pub const fn new(allowed: u32) -> Self {
        Self { allowed, spent: 0 }
    }

    pub const fn unlimited() -> Self {
        Self::new(u32::MAX)
    }

    #[inline]
    pub const fn spend(&mut self, units: u32) {
        self.spent = self.spent.saturating_add(units);
    }

    #[inline]
    pub const fn is_spent(&self) -> bool {
        self.spent >= self.allowed
    }

    pub const fn spent(&self) -> u32 {
        self.spent
    }

    pub const fn left(&self) -> u32 {
        self.allowed.saturating_sub(self.spent)
    }
}
