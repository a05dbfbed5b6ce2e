//! Delimited text: one tokeniser, and what can be told about a table from its first rows.

pub(crate) mod cells;
mod columns;
pub(crate) mod lists;
pub(crate) mod lookalikes;
pub(crate) mod names;
pub(crate) mod numbers;
mod rows;
mod separator;
mod sheet;
pub(crate) mod spelling;
pub(crate) mod times;

pub(crate) use rows::{Dialect, Row, Rows};
pub(crate) use sheet::{Kind, Sheet};

/// How our edge lists with spaces start, unless their ids are plain numbers. Nothing else about
/// such a file needs to be guessed.
pub(crate) const SPACED_HEADER: &str = "# source target";
