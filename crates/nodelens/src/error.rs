//! The crate's error type.

use std::fmt::Display;
use std::path::Path;

use nodelens_graph_core::Message;
use nodelens_graph_io as io;

/// Why a job failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options make no sense, whatever the data.
    #[error("{0}")]
    Usage(Message),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] io::Error),
    /// The computation failed.
    #[error(transparent)]
    Failed(#[from] nodelens_pipeline::Error),
    /// The labels could not be predicted.
    #[error(transparent)]
    Predict(nodelens_predict::Error),
    /// Links could not be recommended.
    #[error(transparent)]
    Recommend(#[from] nodelens_recommend::Error),
    /// The report could not be drawn.
    #[error(transparent)]
    Report(#[from] nodelens_report::Error),
}

impl Error {
    /// Its text, with the arguments that it names, for a front end to spell.
    pub fn message(&self) -> Message {
        match self {
            Self::Usage(message) => message.clone(),
            Self::File(error) => error.message(),
            Self::Failed(error) => error.message(),
            Self::Predict(error) => error.message(),
            other => other.to_string().into(),
        }
    }

    pub(crate) fn usage(reason: impl Display) -> Self {
        Self::Usage(reason.to_string().into())
    }

    pub(crate) fn unreadable(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| io::Error::Read { path: path.into(), cause }.into()
    }

    /// Turns any failure into a fault of the file at `path`.
    pub(crate) fn in_file<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |reason| {
            io::Error::Input { path: path.into(), line: None, message: reason.to_string().into() }
                .into()
        }
    }
}

impl From<nodelens_predict::Error> for Error {
    fn from(error: nodelens_predict::Error) -> Self {
        use nodelens_predict::Error::{Cancelled, Embed, Model};
        match error {
            Cancelled(cancelled) | Model(nodelens_models::Error::Cancelled(cancelled)) => {
                cancelled.into()
            }
            Embed(error) => error.into(),
            other => Self::Predict(other),
        }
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
    nodelens_evaluate::Error,
    nodelens_graph_core::Cancelled,
    nodelens_graph_core::Error,
    nodelens_graph_core::limits::LimitError,
    nodelens_groups::Error,
    nodelens_motifs::Error,
    nodelens_node_features::Error
);
