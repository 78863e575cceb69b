//! Terrain analysis for Brood War maps.
