//! The `[budget]` section.

use serde::{Deserialize, Serialize};

use super::within;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BudgetConfig {
    #[serde(deserialize_with = "within::<_, 1000, 100_000_000>")]
    pub frame_work: i32,
    #[serde(deserialize_with = "within::<_, 1, 1000>")]
    pub threat_share: i32,
    #[serde(deserialize_with = "within::<_, 1, 1000>")]
    pub routes_share: i32,
    #[serde(deserialize_with = "within::<_, 1, 1000>")]
    pub influence_share: i32,
    #[serde(deserialize_with = "within::<_, 1, 10_000>")]
    pub backstop_ms: i32,
}
