//! The crate's error type.

use std::io;
use std::path::Path;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The arguments make no sense, whatever the files hold.
    #[error("{0}")]
    Usage(String),
    /// Reading, computing or writing failed.
    #[error(transparent)]
    Failed(#[from] nodelens_pipeline::Error),
    /// The report could not be drawn.
    #[error(transparent)]
    Report(#[from] nodelens_report::Error),
}

impl Error {
    pub(crate) fn usage(reason: impl ToString) -> Self {
        Self::Usage(reason.to_string())
    }

    pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Self {
        nodelens_graph_io::Error::Read { path: path.into(), cause }.into()
    }

    /// Whether the reader of an output went away, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Failed(nodelens_pipeline::Error::Read(error)) if error.is_closed_pipe())
    }
}

macro_rules! failures {
    ($($error:ty),+) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::Failed(error.into())
            }
        }
    )+};
}

failures!(
    nodelens_embeddings::Error,
    nodelens_graph_core::Error,
    nodelens_graph_core::limits::LimitError,
    nodelens_graph_io::Error,
    nodelens_motifs::Error,
    nodelens_node_features::Error
);
