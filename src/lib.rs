//! Skitter.
