//! What every command is given, and what it hands back.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;

use crate::config::{Config, ConfigError};

/// The options that all commands share.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// `skitter.toml` with the `--set` options applied.
    pub config: Config,
    /// The `--set` options as typed, to pass on to a bot in another process.
    pub overrides: Vec<String>,
}

/// A command's result, in both of the forms it can be printed in.
#[derive(Clone, Debug)]
pub struct Report {
    pub json: serde_json::Value,
    pub text: String,
}

impl Report {
    pub fn new(json: &impl Serialize, text: impl Into<String>) -> anyhow::Result<Self> {
        Ok(Self {
            json: serde_json::to_value(json)?,
            text: text.into(),
        })
    }
}

/// The user's arguments or files are at fault. Anywhere in an error's chain, it means status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl BadInput {
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }

    pub fn at_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self(format!("{}:{line}: {cause}", path.display()))
    }
}

impl From<ConfigError> for BadInput {
    fn from(error: ConfigError) -> Self {
        Self(error.to_string())
    }
}
