//! The `[path]` section.

use serde::{Deserialize, Serialize};

use super::within;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathConfig {
    pub threat_aware: bool,
    #[serde(deserialize_with = "within::<_, 1, 1000>")]
    pub replan_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 1000>")]
    pub rest_frames: i32,
    #[serde(deserialize_with = "within::<_, 1, 1000>")]
    pub detour_pixels: i32,
    #[serde(deserialize_with = "within::<_, 1, 100_000>")]
    pub stationary_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 100_000>")]
    pub stationary_memory_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 2048>")]
    pub approach_pixels: i32,
    #[serde(deserialize_with = "within::<_, 0, 512>")]
    pub approach_slack_pixels: i32,
}
