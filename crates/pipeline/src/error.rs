//! The crate's error type.

use std::path::{Path, PathBuf};

use nodelens_graph_core::Cancelled;

/// Why a plan could not be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    /// The plan asks for something that cannot be done, as the message explains.
    #[error("{0}")]
    Plan(String),
    #[error("{}: {reason}", path.display())]
    File { path: PathBuf, reason: String },
    #[error("this is format {found}, and this nodelens reads up to format {known}; upgrade it")]
    NewerFormat { found: u32, known: u32 },
    #[error("nothing could be scored: {0}")]
    NothingScored(String),
    #[error("a job's message could not be read; do all workers run the same nodelens? ({0})")]
    Decode(String),
    /// An [`Executor`](crate::Executor) failed, as opposed to a job that it ran.
    #[error(transparent)]
    Executor(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Read(#[from] nodelens_graph_io::Error),
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Limit(#[from] nodelens_graph_core::limits::LimitError),
    #[error(transparent)]
    Features(#[from] nodelens_node_features::Error),
    #[error(transparent)]
    Motifs(#[from] nodelens_motifs::Error),
    #[error(transparent)]
    Embed(#[from] nodelens_embeddings::Error),
    #[error(transparent)]
    Evaluate(#[from] nodelens_evaluate::Error),
    #[error(transparent)]
    Algebra(#[from] nodelens_numerics::dense::NoConvergence),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Turns any failure into one that names the file at `path`.
    pub fn at<E: std::fmt::Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |reason| Self::File { path: path.to_owned(), reason: reason.to_string() }
    }
}
