//! The `[threat]` and `[influence]` sections.

use serde::{Deserialize, Serialize};

use super::within;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThreatConfig {
    #[serde(deserialize_with = "within::<_, 0, 128>")]
    pub margin_pixels: i32,
    #[serde(deserialize_with = "within::<_, 0, 48>")]
    pub closing_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 10_000>")]
    pub fade_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 10_000>")]
    pub finishing_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 10_000>")]
    pub far_pixels: i32,
    #[serde(deserialize_with = "within::<_, 0, 1000>")]
    pub far_wait_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 1000>")]
    pub max_stale_frames: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InfluenceConfig {
    #[serde(deserialize_with = "within::<_, 1, 240>")]
    pub refresh_frames: i32,
    #[serde(deserialize_with = "within::<_, 1, 100_000>")]
    pub stamps_per_frame: i32,
    pub thread: bool,
    #[serde(deserialize_with = "within::<_, 0, 240>")]
    pub reach_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 100_000>")]
    pub memory_frames: i32,
    #[serde(deserialize_with = "within::<_, 0, 100_000>")]
    pub trail_frames: i32,
}
