//! The memory that the game shares, which rsbwapi maps and never gives back.
//!
//! Its `Game` holds units that hold the `Game`, so it is never dropped, and on Windows a drop does
//! not unmap anything either. At 33 MB each, a 32-bit process would last about 60 connections.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use bwapi_wrapper::{
    BWAPI_GameData as GameData, BWAPI_PlayerData as PlayerData, BWAPIC_Event as Event,
};
use rsbwapi::Game;

/// Dropping it frees the game, closes its handle and unmaps the memory.
pub(super) struct SharedMemory {
    data: NonNull<GameData>,
    game: ManuallyDrop<Game>,
    /// How many copies of the game there are, as its `Rc` counts them.
    copies: NonNull<usize>,
}

impl SharedMemory {
    /// # Safety
    ///
    /// The game must be newly connected, and nothing of it may be left when the result is dropped.
    pub(super) unsafe fn adopt(game: &Game) -> Self {
        /// The original, and the copy below.
        const COPIES: usize = 2;
        type Pointers = [NonNull<usize>; 2];
        const { assert!(size_of::<Game>() == size_of::<Pointers>()) };
        let game = ManuallyDrop::new(game.clone());
        // SAFETY: a `Game` is two pointers, as the sizes confirm: an `Rc` and the memory.
        let [first, second]: Pointers = unsafe { std::mem::transmute_copy(&game) };
        // SAFETY: both point at a word. The `Rc`'s is its count, and the memory's holds BWAPI's
        // version, which is past 10,000.
        let (copies, data) = if unsafe { first.read() } == COPIES {
            (first, second.cast())
        } else {
            (second, first.cast())
        };
        Self { data, game, copies }
    }

    /// For what rsbwapi leaves out or decodes lossily.
    pub(super) fn player(&self, id: usize) -> PlayerData {
        // SAFETY: the memory is mapped, and the server leaves it alone during the client's turn.
        unsafe { (*self.data.as_ptr()).players[id] }
    }

    /// Which tiles are in sight, and which have creep. Asking rsbwapi tile by tile would be a fifth of a quiet frame.
    pub(super) fn tiles(&self) -> [&[[bool; 256]; 256]; 2] {
        let data = self.data.as_ptr();
        // SAFETY: the memory is mapped, and the server leaves it alone during the client's turn.
        unsafe { [&(*data).isVisible, &(*data).hasCreep] }
    }

    /// Lets `edit` read and change each of this turn's events, even while rsbwapi goes through them.
    pub(super) fn edit_events(&self, mut edit: impl FnMut(&mut Event)) {
        let data = self.data.as_ptr();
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
        // SAFETY: `adopt`'s caller has finished with the game, so its other copies are all inside
        // it. They count down from zero as it is dropped, and so never reach zero and drop it again.
        unsafe {
            self.copies.write(1);
            ManuallyDrop::drop(&mut self.game);
            #[cfg(windows)]
            winapi::um::memoryapi::UnmapViewOfFile(self.data.as_ptr().cast());
        }
    }
}
