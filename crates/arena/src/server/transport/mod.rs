//! How a client reaches the server: BWAPI's shared `GameData`, and a channel to take turns on.
//!
//! Both systems' `Transport` have the same methods. The client touches the memory only between
//! the server's `FRAME_READY` and its own `TURN_DONE`.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::Transport;
#[cfg(windows)]
pub use windows::Transport;

const FRAME_READY: u8 = 2;
const TURN_DONE: u8 = 1;
