//! The crate's error type.

use nodelens_graph_core::{Cancelled, Graph, Message};
use nodelens_numerics::dense::NoConvergence;

/// Why an embedding could not be computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("there is no method {name:?}; choose from {known}, or mo-NAME")]
    UnknownMethod { name: String, known: String },
    #[error("there is no setting `{name}` (given as {value:?}); this method has {known}")]
    UnknownSetting { name: String, value: String, known: String },
    #[error("`{name}` must be {expected}, got {value}")]
    Setting { name: &'static str, expected: String, value: String },
    #[error("a setting is written as key=value, got {0:?}")]
    Assignment(String),
    #[error("{asked} dimensions were asked for, but the largest possible is {most}: {why}")]
    Dimension { asked: usize, most: usize, why: String },
    #[error("there is no mo-{method}: OFFER works through edge weights, and {why}; use {method}")]
    CannotRefine { method: &'static str, why: &'static str },
    #[error("the graph has {nodes} nodes but no edges")]
    NoEdges { nodes: usize },
    #[error("{0} cannot save a model, because its vectors hold only for the graph they came from")]
    NoModel(&'static str),
    #[error("the model cannot be used: {0}")]
    Model(String),
    /// The attributes are missing, or cannot be used.
    #[error("{0}")]
    Attributes(Message),
    /// The method cannot run on this graph, for the reason given.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Limit(#[from] nodelens_graph_core::limits::LimitError),
    #[error(transparent)]
    Graph(#[from] nodelens_graph_core::Error),
    #[error(transparent)]
    Motifs(#[from] nodelens_motifs::Error),
    #[error(transparent)]
    Features(#[from] nodelens_node_features::Error),
    #[error(transparent)]
    NoConvergence(#[from] NoConvergence),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// A model that places new nodes among known ones, and knows no node of `graph`.
    pub(crate) fn unknown_nodes(graph: &Graph) -> Self {
        let example = graph.ids().get(0);
        Self::Model(format!(
            "it knows none of the graph's nodes, such as {example:?}, and new nodes are placed \
             among known ones"
        ))
    }

    /// A model whose parts do not fit each other, or its method.
    pub(crate) fn damaged_model() -> Self {
        Self::Model("it is damaged; embed the graph and save its model again".into())
    }
}
