//! Tells you which node embedding to use for your graph, and what it learned.
//!
//! Each job is a function of a [`Dataset`] and its options, with a typed result. The program and
//! the Python package call these same functions. The crates that they are made of are re-exported,
//! and each is usable alone.
//!
//! ```
//! use nodelens::embeddings::{Node2Vec, Refex};
//! use nodelens::graph::generators::karate_club;
//! use nodelens::{CompareOptions, Dataset, Runner};
//!
//! let dataset = Dataset::new("karate", karate_club());
//! let methods = vec![Node2Vec::default().into(), Refex::default().into()];
//! let options = CompareOptions { methods: Some(methods), ..CompareOptions::default() };
//! let results = nodelens::compare(&dataset, &options, &Runner::default())?;
//!
//! let comparison = &results.comparisons[0];
//! println!("{}", nodelens::report::terminal(comparison));
//! assert_eq!(comparison.winner().unwrap().name, "refex");
//! # Ok::<(), nodelens::Error>(())
//! ```
//!
//! The default feature `cli` adds the program.

mod catalog;
#[cfg(feature = "cli")]
pub mod cli;
mod comparing;
mod describing;
mod embedding;
mod error;
mod folder;
mod grouping;
mod motif_counts;
mod plan_file;
mod predicting;
mod recommending;
mod similar;

pub use catalog::{MethodFacts, methods};
pub use comparing::{CompareOptions, Provided, Purpose, Seeds, Tune, compare, split_links};
pub use describing::{FeatureOptions, GraphInfo, features, info};
pub use embedding::{EmbedOptions, Embedded, apply, embed};
pub use error::Error;
pub use folder::{read_results, write_report, write_results};
pub use grouping::{groups, groups_frame};
pub use motif_counts::{CountedMotif, MotifOptions, motifs};
pub use nodelens_graph_core::{Dataset, Monitor};
pub use nodelens_graph_io::{GraphFiles, LabelFile};
pub use nodelens_groups::{Groups, GroupsOptions};
pub use nodelens_pipeline::Runner;
pub use plan_file::{Milestone, PlanFile};
pub use predicting::{apply_predictor, predict, prediction_frame};
pub use recommending::{RecommendOptions, Recommendations, recommend};
pub use similar::{Likeness, Peer, Similar, SimilarOptions, similar};

pub use nodelens_embeddings as embeddings;
pub use nodelens_evaluate as evaluate;
pub use nodelens_graph_core as graph;
pub use nodelens_graph_io as io;
pub use nodelens_groups as groups;
pub use nodelens_models as models;
pub use nodelens_motifs as motifs;
pub use nodelens_node_features as features;
pub use nodelens_numerics as numerics;
pub use nodelens_pipeline as pipeline;
pub use nodelens_predict as predict;
pub use nodelens_recommend as recommend;
pub use nodelens_report as report;
pub use nodelens_results as results;
