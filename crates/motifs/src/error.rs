//! The crate's error type.

use nodelens_graph_core::Cancelled;

use crate::Motif;

/// Why motifs could not be counted or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("there is no motif {:?}; choose from {}", .0, Motif::ALL.map(Motif::name).join(", "))]
    UnknownMotif(String),
    #[error("there is no refinement {0:?}; choose from weights, transitions")]
    UnknownRefinement(String),
    #[error("the graph has more copies of {0} than 64 bits can count; choose another motif")]
    Overflow(Motif),
    #[error("motifs can be counted on at most {limit} edges, and the graph has {0}", limit = u32::MAX)]
    TooManyEdges(usize),
    #[error("`random_graphs` must be from 2 to 10000, got {0}")]
    RandomGraphs(usize),
    #[error("these motif counts belong to another graph, or have none per arc; use `count`")]
    OtherGraph,
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
