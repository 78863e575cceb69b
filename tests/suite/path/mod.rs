//! Routes, from the grid searches up to the navigator.

#[cfg(feature = "lab")]
mod bench;
mod navigator;
mod properties;
mod stage;
