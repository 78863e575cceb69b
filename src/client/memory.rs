//! The memory that the game shares, which rsbwapi maps and never gives back.
//!
//! Its `Game` holds units that hold the `Game`, so it is never dropped, and on Windows a drop would
//! not unmap anything either. At 33 MB each, a 32-bit process would last about 60 connections.

use std::ptr::NonNull;

use bwapi_wrapper::{BWAPI_GameData as GameData, BWAPIC_Event as Event};
use rsbwapi::Game;

/// Dropping it unmaps the memory.
pub(super) struct SharedMemory(NonNull<GameData>);

impl SharedMemory {
    /// # Safety
    ///
    /// The game must be newly connected, and nothing of it may be used once the result is dropped.
    pub(super) unsafe fn adopt(game: &Game) -> Self {
        /// The original, and the copy below.
        const HANDLES: usize = 2;
        // This copy is never dropped, so rsbwapi never unmaps the memory a second time.
        // SAFETY: a `Game` is two pointers, as the sizes confirm: an `Rc` and the memory.
        let [first, second]: [NonNull<usize>; 2] = unsafe { std::mem::transmute(game.clone()) };
        // SAFETY: both point at a word. The `Rc`'s is its count, and the memory's holds BWAPI's
        // version, which is past 10,000.
        let first_is_the_count = unsafe { first.read() } == HANDLES;
        Self(if first_is_the_count { second } else { first }.cast())
    }

    /// Lets `edit` read and change each of this turn's events, even while rsbwapi goes through them.
    pub(super) fn edit_events(&self, mut edit: impl FnMut(&mut Event)) {
        let data = self.0.as_ptr();
        // SAFETY: the memory is mapped, the server leaves it alone during the client's turn, and
        // rsbwapi copies each event out only when it comes to it.
        unsafe {
            let events = (&raw mut (*data).events).cast::<Event>();
            for index in 0..(*data).eventCount.max(0) as usize {
                let mut event = (*data).events[index];
                edit(&mut event);
                events.add(index).write_volatile(event);
            }
        }
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        let address = self.0.as_ptr();
        // SAFETY: this is rsbwapi's whole mapping, which `adopt`'s caller has finished with.
        unsafe {
            #[cfg(unix)]
            libc::munmap(address.cast(), size_of::<GameData>());
            #[cfg(windows)]
            winapi::um::memoryapi::UnmapViewOfFile(address.cast());
        }
    }
}
