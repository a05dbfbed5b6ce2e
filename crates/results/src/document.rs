//! `results.json`, and the reading of any document that has a format version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Comparison;

/// The results of a plan, with what is needed to repeat it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The version of this format.
    pub format_version: u32,
    /// The version of nodelens that made them.
    pub nodelens: String,
    /// The plan, with every default spelled out.
    pub plan: serde_json::Value,
    /// One comparison per graph.
    pub comparisons: Vec<Comparison>,
}

impl Results {
    /// The version of the results format that this build writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// Puts the `comparisons` that `plan` gave under the current versions.
    pub fn new(plan: impl Serialize, comparisons: Vec<Comparison>) -> Self {
        Self {
            format_version: Self::FORMAT_VERSION,
            nodelens: env!("CARGO_PKG_VERSION").into(),
            // Only a path that is not Unicode has no JSON.
            plan: serde_json::to_value(plan).unwrap_or_default(),
            comparisons,
        }
    }

    /// Reads the text of a `results.json`.
    pub fn from_json(text: &str) -> Result<Self, FormatError> {
        parse_versioned(text, Self::FORMAT_VERSION)
    }
}

/// Why a stored document could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum FormatError {
    #[error("this is format {found}, and this nodelens reads up to format {known}; upgrade it")]
    Newer { found: u32, known: u32 },
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

/// Reads a JSON document, unless its `format_version` is past the `known` one.
pub fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, FormatError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        format_version: Option<u32>,
    }

    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str::<Versioned>(text)?.format_version {
        Some(found) if found > known => Err(FormatError::Newer { found, known }),
        _ => Ok(serde_json::from_str(text)?),
    }
}
