//! Numbers the few cells that a search visits.

use crate::grid::Walk;

const VACANT: u32 = u32::MAX;
/// Enough for most searches, and small enough to stay in the nearest cache.
const FIRST_BITS: u32 = 12;

/// A hash table whose positions are the numbers. An array over all cells would be simpler, but
/// jump points lie so far apart in it that nearly every look would miss the cache.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    keys: Vec<u32>,
    bits: u32,
}

impl Slots {
    pub fn len(&self) -> usize {
        1 << self.bits
    }

    /// Forgets every cell, given the slots that are in use.
    pub fn reset(&mut self, used: impl Iterator<Item = u32>) {
        used.for_each(|slot| self.keys[slot as usize] = VACANT);
        self.resize(FIRST_BITS);
    }

    /// Forgets every cell, and makes room for many more.
    pub fn grow(&mut self) {
        let len = self.len();
        self.keys[..len].fill(VACANT);
        self.resize(self.bits + 2);
    }

    fn resize(&mut self, bits: u32) {
        self.bits = bits;
        if self.keys.len() < self.len() {
            self.keys.resize(self.len(), VACANT);
        }
    }

    /// There must be a vacant slot.
    #[inline]
    pub fn of(&mut self, cell: Walk) -> u32 {
        let key = (cell.y << 16 | cell.x) as u32;
        let mut slot = key.wrapping_mul(0x9e37_79b1) >> (32 - self.bits);
        // One comparison, so that whether the cell is new takes no branch.
        while (self.keys[slot as usize] ^ key).min(!self.keys[slot as usize]) != 0 {
            slot = (slot + 1) & (self.len() as u32 - 1);
        }
        self.keys[slot as usize] = key;
        slot
    }
}
