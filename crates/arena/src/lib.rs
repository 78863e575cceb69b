//! A small deterministic Brood War engine that is a real BWAPI 4.4.0 server.
//!
//! It is for first runs, drills and regression tests, and is never a measure of a bot's strength.
//! The library serves Skitter's own commands and tests, and may change in any release.
//!
//! A [`Game`] comes from a [`Drill`], from [`Game::melee`], or from a [`World`] that was filled
//! by hand. Step it directly, or let a [`Server`] play it with a client in another process:
//!
//! ```no_run
//! use std::path::Path;
//! use std::process::Command;
//!
//! use skitter_arena::{Drill, Map, Server, server::ID_VARIABLE, world::BOT};
//!
//! let map = Map::load(Path::new("maps/causeway.toml"))?;
//! let drill = Drill::parse("example", "enemy.race = 'terran'")?;
//! let mut server = Server::open()?;
//! let mut bot = Command::new("skitter").env(ID_VARIABLE, server.id().to_string()).spawn()?;
//! server.accept(|| matches!(bot.try_wait(), Ok(None)))?;
//! for seed in 0..2 {
//!     let outcome = server.play(&mut drill.start(&map, seed)?, |game| {
//!         game.world.players[BOT].minerals += 1;
//!     })?;
//!     println!("{outcome:?}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod drill;
pub mod game;
pub mod geometry;
pub mod input;
pub mod map;
mod path;
mod random;
pub mod server;
pub mod world;

pub use drill::Drill;
pub use game::Game;
pub use input::InputError;
pub use map::Map;
pub use server::Server;
pub use world::World;
