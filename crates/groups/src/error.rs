//! The crate's error type.

use nodelens_graph_core::Cancelled;

use crate::GroupsOptions;

/// Why a graph could not be described.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("`roles` must be from 1 to {most}, got {0}", most = GroupsOptions::MOST_ROLES)]
    Roles(usize),
    #[error(transparent)]
    Features(#[from] nodelens_node_features::Error),
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
