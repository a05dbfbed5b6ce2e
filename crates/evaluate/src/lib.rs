//! Scores node embeddings, with labels and without. It sees only graphs, tables and labels, so
//! it scores anyone's embedding. Tables must have the graph's rows, in the graph's order.
//!
//! ```
//! use nodelens_evaluate::psi::PsiParams;
//! use nodelens_graph_core::{Monitor, NodeTable, generators};
//!
//! let graph = generators::karate_club();
//! let degree: Vec<f64> = graph.nodes().map(|node| graph.degree(node) as f64).collect();
//! let parity = graph.nodes().map(|node| f64::from(node % 2)).collect();
//! let table = |columns| NodeTable::from_columns(graph.ids().clone(), columns);
//! let features = table(vec![("degree".into(), degree.clone())])?;
//! let embedding = table(vec![("d1".into(), parity), ("d2".into(), degree)])?;
//!
//! let monitor = Monitor::default();
//! let samples = PsiParams::default().prepare(&features, None, &monitor)?;
//! let score = &samples.score(&embedding, &monitor)?.scores[0];
//! assert!(score.psi < 1e-4 && score.weights[1] > 0.99);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | module | answers |
//! |---|---|
//! | [`psi`] | Do distances in the embedding follow a node feature, and in which dimensions? |
//! | [`probes`] | Can a model read the features off the embedding? Gives the role score. |
//! | [`explain`] | Which dimension carries which feature? |
//! | [`communities`] | Can a model read a node's community off it? Gives the community score. |
//! | [`captures`] | Which single communities and attributes does it capture? |
//! | [`cge`] | Do its distances account for communities and edges? |
//! | [`tasks`], [`links`], [`cluster`] | How does it do at predicting labels and links, and at clustering? |
//! | [`intervals`], [`baselines`] | Is one embedding really ahead of another, or of no embedding at all? |
//! | [`leaks`] | Is the label itself among the inputs? |

pub mod baselines;
pub mod captures;
pub mod cge;
pub mod cluster;
pub mod communities;
mod error;
pub mod explain;
pub mod intervals;
pub mod leaks;
pub mod links;
pub mod metrics;
mod non_edges;
pub mod probes;
pub mod psi;
mod scale;
mod silhouette;
mod splits;
pub mod tasks;

pub use error::Error;
pub use splits::Scope;
