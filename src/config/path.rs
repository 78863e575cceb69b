//! The `[path]` section.

use serde::{Deserialize, Serialize};

use super::within;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathConfig {
    pub threat_aware: bool,
    #[serde(deserialize_with = "within::<_, 1, 1000>")]
    pub replan_frames: i32,
}
