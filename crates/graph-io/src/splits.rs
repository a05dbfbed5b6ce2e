//! A column that says which rows are for training, for validation and for testing.

use nodelens_graph_core::{Parameter, message};

use crate::error::{Fault, Parsed};
use crate::frame::{Table, Values};
use crate::text::numbers::is_missing;
use crate::wording::quote;

/// One of the sets of a split. They are in the order in which models meet them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Train,
    Validation,
    Test,
    /// In none of the sets.
    Unused,
}

impl Part {
    fn named(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "train" | "training" => Self::Train,
            "validation" | "val" | "valid" | "validate" | "dev" => Self::Validation,
            "test" | "testing" => Self::Test,
            word if word == "unused" || is_missing(word) => Self::Unused,
            _ => return None,
        })
    }
}

/// Whether a column holds nothing but the words of a split.
pub(crate) fn is_split(values: &Values) -> bool {
    let (Values::Cells(texts) | Values::Texts(texts)) = values else { return false };
    let mut parts = texts.names.iter().map(Part::named);
    parts.clone().all(|part| part.is_some()) && parts.any(|part| part == Some(Part::Train))
}

/// The part of each row, by the words in `column`.
pub(crate) fn parts(table: &Table, column: usize) -> Parsed<Vec<Part>> {
    let (texts, label) = (table.columns[column].texts(), table.heading.label(column));
    let named = texts.names.iter().enumerate().map(|(code, word)| {
        Part::named(word).ok_or_else(|| {
            let word = quote(word);
            let message = message!(
                "column {label} holds {word}; the column of ",
                Parameter::SplitColumn,
                " holds train, validation or test, or is empty for a row to leave out"
            );
            table.fault(texts.first_row(code), message)
        })
    });
    let named: Vec<Part> = named.collect::<Parsed<_>>()?;
    if !named.contains(&Part::Train) {
        return Err(Fault::new(format!("no row of column {label} says train")));
    }
    Ok(texts.codes.iter().map(|&code| *named.get(code as usize).unwrap_or(&Part::Unused)).collect())
}
