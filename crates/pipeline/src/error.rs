//! The crate's error type.

use std::path::PathBuf;

use nodelens_graph_core::{Cancelled, Message};

/// Why a plan could not be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    /// The plan asks for something that cannot be done, as the message explains.
    #[error("{0}")]
    Plan(Message),
    /// No embedding could be scored, for the reason given.
    #[error("{0}")]
    NothingScored(Message),
    #[error("cannot keep results in {}: {cause}", path.display())]
    Cache { path: PathBuf, cause: std::io::Error },
    #[error("a job's message could not be read; do all workers run the same nodelens? ({0})")]
    Decode(String),
    /// An [`Executor`](crate::Executor) failed, as opposed to a job that it ran.
    #[error(transparent)]
    Executor(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Format(#[from] nodelens_results::FormatError),
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Limit(#[from] nodelens_graph_core::limits::LimitError),
    #[error(transparent)]
    Features(#[from] nodelens_node_features::Error),
    #[error(transparent)]
    Groups(#[from] nodelens_groups::Error),
    #[error(transparent)]
    Motifs(#[from] nodelens_motifs::Error),
    #[error(transparent)]
    Embed(#[from] nodelens_embeddings::Error),
    #[error(transparent)]
    Evaluate(#[from] nodelens_evaluate::Error),
    #[error(transparent)]
    Layout(#[from] nodelens_layout::Error),
    #[error(transparent)]
    Algebra(#[from] nodelens_numerics::dense::NoConvergence),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    pub(crate) fn plan(message: impl Into<Message>) -> Self {
        Self::Plan(message.into())
    }

    /// Its text, with the arguments that it names.
    pub fn message(&self) -> Message {
        match self {
            Self::Plan(message) | Self::NothingScored(message) => message.clone(),
            other => other.to_string().into(),
        }
    }
}
