//! The two kinds of node in a two-sided graph, such as users and films.

use serde::{Deserialize, Serialize};

use crate::NodeIds;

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

impl Sides {
    /// The id of `node` within its side: its id among `ids`, without the side's prefix.
    pub fn own_id<'a>(&self, ids: &'a NodeIds, node: u32) -> &'a str {
        let id = ids.get(node);
        id.strip_prefix(&self.prefixes[usize::from(self.of_node[node as usize])]).unwrap_or(id)
    }
}
