//! Tells you which node embedding to use for your graph, and what it learned.
//!
//! This crate holds the whole [`commands`] of the `nodelens` program, each of which reads, runs and
//! writes, and it re-exports the crates that they are made of. Each of those is usable alone.
//!
//! ```
//! use nodelens::graph::generators::karate_club;
//! use nodelens::pipeline::{Dataset, Plan, Runner};
//!
//! let plan = Plan::from_json(r#"{"methods": ["deepwalk", "refex"]}"#)?;
//! let comparison = Runner::default().compare(&Dataset::new("karate", karate_club()), &plan)?;
//! println!("{}", nodelens::report::terminal(&comparison));
//! assert_eq!(comparison.winner().unwrap().name, "refex");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cli;
pub mod commands;
mod error;
mod session;

pub use error::Error;
pub use session::{Answer, Listener, Session};

pub use nodelens_embeddings as embeddings;
pub use nodelens_evaluate as evaluate;
pub use nodelens_graph_core as graph;
pub use nodelens_graph_io as io;
pub use nodelens_motifs as motifs;
pub use nodelens_node_features as features;
pub use nodelens_numerics as numerics;
pub use nodelens_pipeline as pipeline;
pub use nodelens_report as report;
