//! The sections that shape how the bot plays.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunbyConfig {
    pub enabled: bool,
}
