//! Nodes and edges, divided into those to learn from and those to test on.

use serde::{Deserialize, Serialize};

use crate::{Graph, Message};

/// Three sets of labelled nodes that share none, each in increasing order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeSplit {
    /// The nodes that models are fitted on.
    pub train: Vec<u32>,
    /// The nodes that choose among models. There may be none.
    pub validation: Vec<u32>,
    /// The nodes that are only scored.
    pub test: Vec<u32>,
}

/// Held-out edges, and pairs of nodes that are not edges.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldOut {
    /// The edges.
    pub edges: Vec<[u32; 2]>,
    /// Pairs that no edge of the whole graph joins.
    pub non_edges: Vec<[u32; 2]>,
}

/// A graph to train on, and what was held out of it. It is plain data: write it to files to
/// embed the training graph elsewhere, and fill it in again to score the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinkSplit {
    /// All nodes, and the edges that an embedding may see.
    pub train: Graph,
    /// The pairs that choose a scorer and its threshold. There may be none.
    pub validation: HeldOut,
    /// The pairs that are scored.
    pub test: HeldOut,
    /// Where the split differs from what was asked.
    pub notices: Vec<Message>,
}
