//! The crate's error type.

use nodelens_graph_core::Cancelled;
use nodelens_numerics::dense::NoConvergence;

use crate::MOST_LINKS;

/// Why links could not be recommended.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("`k` must be from 1 to {MOST_LINKS}, got {0}")]
    LinkCount(usize),
    #[error("the graph has no edges to learn from")]
    NoEdges,
    #[error("node number {node} is named, but there are only {nodes} nodes")]
    UnknownNode { node: u32, nodes: usize },
    #[error("{0:?} is not on the side that links are recommended for")]
    WrongSide(String),
    #[error("the dataset needs {0}")]
    Inconsistent(&'static str),
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Embed(nodelens_embeddings::Error),
    #[error(transparent)]
    Evaluate(nodelens_evaluate::Error),
    #[error(transparent)]
    Algebra(#[from] NoConvergence),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<nodelens_embeddings::Error> for Error {
    fn from(error: nodelens_embeddings::Error) -> Self {
        match error {
            nodelens_embeddings::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Embed(other),
        }
    }
}

impl From<nodelens_evaluate::Error> for Error {
    fn from(error: nodelens_evaluate::Error) -> Self {
        match error {
            nodelens_evaluate::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Evaluate(other),
        }
    }
}
