//! The two kinds of node in a two-sided graph, such as users and films.

use serde::{Deserialize, Serialize};

/// The side of every node. Each edge joins a node of one side to a node of the other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sides {
    /// What the sources and the targets are called, such as `user` and `film`.
    pub names: [String; 2],
    /// What stands before a node's own id in the graph's ids, for each side. It is empty unless
    /// the sides would share ids without it.
    pub prefixes: [String; 2],
    /// The side of each node: 0 among the sources, and 1 among the targets.
    pub of_node: Vec<u8>,
}
