//! Reading the files that users write, with errors that name the file, the line and the cause.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;

/// The most that a drill, a map or a compressed snapshot may take on disk.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// A file that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
pub struct InputError {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl InputError {
    pub fn new(file: impl Into<String>, line: Option<usize>, cause: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            line,
            cause: cause.into(),
        }
    }
}

/// Reads a file of at most [`MAX_FILE_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    let error = |cause: String| InputError::new(path.display().to_string(), None, cause);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(cause.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(error("the file is larger than the limit of 1 MiB".into()));
    }
    Ok(bytes)
}

/// Reads a UTF-8 file of at most [`MAX_FILE_BYTES`].
pub fn read_text(path: &Path) -> Result<String, InputError> {
    String::from_utf8(read(path)?).map_err(|_| {
        InputError::new(
            path.display().to_string(),
            None,
            "the file is not UTF-8 text; save it as UTF-8",
        )
    })
}

/// "; did you mean `x`?" for the candidate nearest to `word`, or nothing when none is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(String::new(), |(_, name)| {
            format!("; did you mean `{name}`?")
        })
}

/// The text of a TOML file, which turns byte offsets into located errors.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, InputError> {
        toml::from_str(self.text).map_err(|error| {
            let line = error.span().map(|span| self.line_at(span.start));
            InputError::new(self.file, line, with_suggestion(error.message().trim()))
        })
    }

    pub fn line_at(self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count()
    }

    pub fn error<T>(self, value: &Spanned<T>, cause: impl Into<String>) -> InputError {
        InputError::new(self.file, Some(self.line_at(value.span().start)), cause)
    }

    /// A file without `version` is of the first one.
    pub fn check_version(self, version: Option<&Spanned<u32>>) -> Result<(), InputError> {
        match version {
            Some(version) if *version.get_ref() != 1 => Err(self.error(
                version,
                format!("this build reads version 1, not version {version}"),
            )),
            _ => Ok(()),
        }
    }
}

/// Serde quotes the unknown word and then the known ones, all in backticks.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(word) if message.starts_with("unknown ") => {
            let message = message.replacen("unknown field", "unknown key", 1);
            message.replacen("unknown variant", "unknown value", 1) + &suggestion(word, quoted)
        }
        _ => message.to_owned(),
    }
}
