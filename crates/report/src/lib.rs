//! Comparison results as a terminal table, Markdown, SVG figures and one HTML page.
//!
//! All of it is a pure function of the results, so a `results.json` redraws the same bytes. Names,
//! ids and labels stay text, whatever markup or control characters they hold.
//!
//! ```
//! use nodelens_results::Results;
//!
//! let text = std::fs::read_to_string("../../fixtures/formats/results-1.json")?;
//! let results = Results::from_json(&text)?;
//! assert!(nodelens_report::terminal(&results.comparisons[0]).contains("Best for roles"));
//!
//! let page = nodelens_report::html(&results)?;
//! assert!(page.contains("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod blocks;
mod brief;
pub mod chart;
mod explanation;
mod figures;
mod findings;
mod glossary;
mod groups;
mod page;
mod ranking;
mod summary;
mod table;
mod text;

pub use brief::{brief, brief_notices};
pub use explanation::psi_table;
pub use figures::{Figure, figures};
pub use findings::notices;
pub use groups::{groups_brief, groups_text};
pub use page::groups::groups_html;
pub use page::html;
pub use page::prediction::{prediction_html, prediction_text};
pub use summary::{markdown, terminal};
pub use table::Table;
pub use text::{estimate, number};

/// Why a figure could not be made.
#[derive(Debug, thiserror::Error)]
#[error("could not draw a figure: {0}")]
pub struct Error(#[from] std::fmt::Error);
