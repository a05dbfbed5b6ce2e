//! Readable names of nodes, to show beside their ids.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// What people call the nodes. Unlike ids, names may repeat or be missing. No method reads them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeNames {
    /// The name of each node of the graph, which is empty if it has none.
    pub of_node: Vec<String>,
}

impl NodeNames {
    /// The name of `node`, if it has one.
    pub fn get(&self, node: u32) -> Option<&str> {
        self.of_node.get(node as usize).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// A node as a sentence or a list shows it.
    ///
    /// ```
    /// use nodelens_graph_core::NodeNames;
    ///
    /// assert_eq!(NodeNames::mention("ANC", Some("Anchorage")), "Anchorage (ANC)");
    /// assert_eq!(NodeNames::mention("ANC", None), "ANC");
    /// ```
    pub fn mention<'a>(id: &'a str, name: Option<&str>) -> Cow<'a, str> {
        name.filter(|&name| name != id).map_or(id.into(), |name| format!("{name} ({id})").into())
    }
}
