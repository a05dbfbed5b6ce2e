//! From a graph to a ranking of embeddings.
//!
//! A [`Plan`] expands into independent [`Job`]s, each one embedding with its evaluations. A
//! [`Runner`] recalls what its [`Cache`] holds, hands the rest to an [`Executor`], and ranks the
//! findings in a [`Comparison`].
//!
//! ```
//! use nodelens_graph_core::generators::RoleGraph;
//! use nodelens_pipeline::{Dataset, Plan, Runner};
//!
//! let dataset = Dataset::new("roles", RoleGraph::with_copies(5).generate(0)?.graph);
//! let plan = Plan::from_json(r#"{"methods": ["deepwalk", "refex"], "seeds": [0]}"#)?;
//! let comparison = Runner::default().compare(&dataset, &plan)?;
//! assert_eq!(comparison.winner().unwrap().name, "refex");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod cache;
mod candidate;
mod dataset;
mod effort;
mod error;
mod executor;
mod job;
mod metric;
mod plan;
mod projection;
mod ranking;
mod results;
mod runner;
mod subject;
mod tuning;
mod worker;

pub use cache::{Cache, decode, encode};
pub use dataset::{Dataset, GraphFiles, LabelFile, SPLIT_FILES};
pub use error::Error;
pub use executor::{Executor, Local};
pub use job::{Job, Outcome};
pub use metric::Metric;
pub use plan::{Evaluations, Grid, Links, Plan};
pub use results::{
    Comparison, Contrast, Entry, GraphFacts, Kind, Omission, Results, Sample, Trial, Tuning,
    Verdict,
};
pub use runner::Runner;
pub use subject::Subject;
pub use worker::Worker;
