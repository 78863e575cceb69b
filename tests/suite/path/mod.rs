//! Routes, from the grid searches up to the navigator.

mod navigator;
mod stage;
