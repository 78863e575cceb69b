//! Tests of the public API, on drawn and generated terrain.

mod bad_input;
mod build;
mod generated;
mod rules;
