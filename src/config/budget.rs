//! The `[budget]` section.

use serde::{Deserialize, Serialize};

use super::within;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BudgetConfig {
    #[serde(deserialize_with = "within::<_, 1, 10_000>")]
    pub backstop_ms: i32,
}
