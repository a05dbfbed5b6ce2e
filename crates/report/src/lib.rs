//! Comparison results as a terminal table, Markdown, SVG figures and one HTML page.
//!
//! All of it is a pure function of the results, so a `results.json` redraws the same bytes. Names,
//! ids and labels stay text, whatever markup or control characters they hold.
//!
//! ```
//! use nodelens_pipeline::{Dataset, Plan, Results, Runner};
//! # use nodelens_graph_core::generators::RoleGraph;
//!
//! let dataset = Dataset::new("roles", RoleGraph::with_copies(5).generate(0)?.graph);
//! let plan = Plan::from_json(r#"{"methods": ["refex"], "seeds": [0]}"#)?;
//! let comparison = Runner::default().compare(&dataset, &plan)?;
//! assert!(nodelens_report::terminal(&comparison).contains("Best for roles: refex"));
//!
//! let page = nodelens_report::html(&Results::new(plan, vec![comparison]))?;
//! assert!(page.contains("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod chart;
mod explanation;
mod figures;
mod findings;
mod page;
mod ranking;
mod summary;
mod table;
mod text;

pub use explanation::psi_table;
pub use figures::{Figure, figures};
pub use findings::notices;
pub use page::html;
pub use summary::{markdown, terminal};
pub use table::Table;
pub use text::{estimate, number};

/// Why a figure could not be made.
#[derive(Debug, thiserror::Error)]
#[error("could not draw a figure: {0}")]
pub struct Error(#[from] plotters::drawing::DrawingAreaErrorKind<std::io::Error>);
