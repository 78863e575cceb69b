//! The commands for practising, measuring and reviewing. None is in the ladder build.

pub mod map;
pub mod maps;
