//! The threat map, the influence layers and the enemy memory that feeds them.

mod budget;
mod influence;
mod memory;
mod properties;
mod scene;
mod spans;
mod weapons;
