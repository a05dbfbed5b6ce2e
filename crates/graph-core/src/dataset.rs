//! A graph, with everything that is known about it.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Argument, Attributes, EdgeAttributes, Graph, Labels, LinkSplit, Message, NodeNames, NodeSplit,
    NodeTable, Sides,
};

/// The input of every job. Tables have the graph's rows in the graph's order, or some of them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dataset {
    /// What the graph is called in results.
    pub name: String,
    /// The graph.
    pub graph: Graph,
    /// The side of each node, if every edge joins two kinds of node.
    pub sides: Option<Sides>,
    /// The time of each of [`Graph::edges`], by which link prediction then splits.
    pub times: Option<Vec<f64>>,
    /// What is known about the nodes, as input to the methods.
    pub attributes: Option<Arc<Attributes>>,
    /// The columns of the edges whose summaries are among `attributes`.
    pub edge_attributes: Option<Arc<EdgeAttributes>>,
    /// What to call the nodes in reasons and lists, beside their ids.
    pub names: Option<Arc<NodeNames>>,
    /// What to predict.
    pub labels: Option<Labels>,
    /// The user's own split of the labelled nodes, in place of random ones.
    pub node_split: Option<NodeSplit>,
    /// Embeddings made elsewhere, with their names.
    pub embeddings: Vec<(String, NodeTable)>,
    /// The split of the edges that `embeddings` were trained on, or the user's own.
    pub link_split: Option<LinkSplit>,
    /// Features to score against, beside the computed ones.
    pub feature_table: Option<NodeTable>,
    /// The pairs that ψ is taken on, in place of sampled ones.
    pub pairs: Option<Vec<[u32; 2]>>,
    /// The community of every node, in place of detected ones.
    pub communities: Option<Labels>,
    /// A line or two on what was read, unless the dataset was made in memory.
    pub summary: Option<Message>,
    /// What a user should know about the input.
    pub notices: Vec<Message>,
    /// Where the graph was read from, if that was a file.
    pub origin: Option<Origin>,
}

/// What it takes to read a graph, with its attributes, the same way again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The graph's file.
    pub path: String,
    /// The arguments that differ from their defaults.
    pub arguments: Vec<Argument>,
}

impl Dataset {
    /// A graph alone.
    pub fn new(name: impl Into<String>, graph: Graph) -> Self {
        Self {
            name: name.into(),
            graph,
            sides: None,
            times: None,
            attributes: None,
            edge_attributes: None,
            names: None,
            labels: None,
            node_split: None,
            embeddings: Vec::new(),
            link_split: None,
            feature_table: None,
            pairs: None,
            communities: None,
            summary: None,
            notices: Vec::new(),
            origin: None,
        }
    }

    /// The attributes for a method that may see only the edges of `train`, which has the same
    /// nodes. Summaries of edge attributes would otherwise tell of the held-out edges.
    pub fn attributes_within(&self, train: &Graph) -> Option<Arc<Attributes>> {
        let attributes = self.attributes.clone()?;
        Some(self.edge_attributes.iter().fold(attributes, |all, edges| edges.within(train, all)))
    }

    /// The id of `node` as the user wrote it: without the prefix of its side.
    pub fn own_id(&self, node: u32) -> &str {
        let ids = self.graph.ids();
        self.sides.as_ref().map_or(ids.get(node), |sides| sides.own_id(ids, node))
    }

    /// The readable name of `node`, if it has one.
    pub fn name_of(&self, node: u32) -> Option<&str> {
        self.names.as_ref()?.get(node)
    }

    /// `node` as a reason shows it: "Anchorage (ANC)", or its id alone.
    pub fn mention(&self, node: u32) -> Cow<'_, str> {
        NodeNames::mention(self.own_id(node), self.name_of(node))
    }

    /// What was read, or else the size of the graph.
    pub fn summary(&self) -> Message {
        self.summary.clone().unwrap_or_else(|| self.graph.to_string().into())
    }
}
