//! The practice engine.
