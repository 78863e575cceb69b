//! A small deterministic Brood War engine that is a real BWAPI 4.4.0 server.
//!
//! It is for first runs, drills and regression tests, and is never a measure of a bot's strength.

pub mod input;
pub mod map;

pub use input::InputError;
pub use map::Map;
