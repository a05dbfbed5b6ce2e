//! Thirteen structural features of every node, and statistics of the whole graph.
//!
//! The features are the twelve of Dehghan et al., "Unsupervised Framework for Evaluating and
//! Explaining Structural Node Embeddings of Graphs" (2023), and local clustering.
//!
//! ```
//! use nodelens_graph_core::{Monitor, generators};
//! use nodelens_node_features::{FeatureSettings, compute};
//!
//! let settings = FeatureSettings::from_list("coreness,betweenness")?;
//! let features = compute(&generators::karate_club(), &settings, &Monitor::default())?;
//! let instructor = features.table.row(0);
//! assert_eq!(instructor[0], 4.0);
//! assert!((instructor[1] - 0.437635).abs() < 1e-6);
//! assert!(features.approximate.is_empty());
//! # Ok::<(), nodelens_node_features::Error>(())
//! ```

mod column;
pub mod communities;
mod compute;
mod degrees;
mod error;
mod feature;
mod paths;
mod settings;
mod spectral;
mod statistics;
mod triads;

pub use compute::{Approximate, Features, LeftOut, compute};
pub use error::Error;
pub use feature::Feature;
pub use settings::FeatureSettings;
pub use statistics::{DegreeStatistics, GraphStatistics};
