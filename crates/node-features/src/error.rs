//! The crate's error type.

use nodelens_graph_core::Cancelled;

use crate::Feature;

/// Why features could not be computed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(
        "there is no feature {:?}; choose from {}, or the groups all, paper, orbits",
        .0, Feature::ALL.map(Feature::name).join(", ")
    )]
    UnknownFeature(String),
    #[error("`features` is empty; name at least one, or all")]
    NoFeatures,
    #[error("`budget` must be a number of at least 0, got {0}")]
    Budget(f64),
    #[error("`resolution` must be a positive number, got {0}")]
    Resolution(f64),
    #[error(transparent)]
    Motifs(nodelens_motifs::Error),
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<nodelens_motifs::Error> for Error {
    fn from(error: nodelens_motifs::Error) -> Self {
        match error {
            nodelens_motifs::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Motifs(other),
        }
    }
}
