//! From a dataset to a ranking of embeddings.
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

// A module uses only those of the groups above its own, and those before it in its group.
mod error;

mod cache;
mod grid;
mod job_inputs;
mod source;

mod candidate;
mod job_context;

mod evaluations;

mod defaults;
mod job;
mod plan;
mod resolved_plan;
mod worker;

mod assembly;
mod executor;
mod map;
mod second_round;
mod tuning;

mod runner;

pub use cache::{Cache, decode, encode};
pub use error::Error;
pub use evaluations::{Captures, Evaluations, Links};
pub use executor::{Executor, Local};
pub use grid::Grid;
pub use job::{Job, Outcome};
pub use job_inputs::JobInputs;
pub use nodelens_graph_core::Dataset;
pub use nodelens_results::{Comparison, Results};
pub use plan::Plan;
pub use resolved_plan::Tables;
pub use runner::Runner;
pub use worker::Worker;
