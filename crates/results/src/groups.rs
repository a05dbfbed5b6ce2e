//! A graph in plain words: its communities, its roles and its unusual nodes.

use std::fmt;
use std::sync::Arc;

use nodelens_graph_core::{Dataset, Message, NodeNames};
use serde::{Deserialize, Serialize};

/// The description of one graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Groups {
    /// The number of nodes.
    pub nodes: usize,
    /// The share of edges inside communities, less the share that chance would put there.
    pub modularity: f64,
    /// The modularity of the communities found in random graphs with the same degrees.
    pub random_modularity: f64,
    /// What to make of the gap between the two.
    pub structure: Structure,
    /// The share of edges that lie inside a community.
    pub inside: f64,
    /// The number of communities, listed or not. A node without edges is one of its own.
    pub community_count: usize,
    /// The largest communities, largest first.
    pub communities: Vec<Community>,
    /// Every role, from the most edges to the fewest.
    pub roles: Vec<Role>,
    /// The number of nodes that score [`UNUSUAL`](Self::UNUSUAL) or more.
    pub unusual_count: usize,
    /// The most unusual of them, with only a few for any one kind of reason.
    pub unusual: Vec<UnusualNode>,
    /// What a user should know.
    pub notices: Vec<Message>,
    /// The groups of every node. They are not part of the JSON.
    #[serde(skip)]
    pub of_nodes: Option<Arc<NodeGroups>>,
}

impl Groups {
    /// From this score on a node counts as unusual, and has a reason.
    pub const UNUSUAL: f64 = 3.0;
}

/// The groups of every node, in the graph's order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeGroups {
    /// Its community, from 0 for the largest. People are shown [`Community::number`], one more.
    pub community: Vec<u32>,
    /// Its place in [`Groups::roles`].
    pub role: Vec<u32>,
    /// How far it is from nodes with about as many edges, in robust standard deviations, from 0.
    pub unusual: Vec<f64>,
    /// The unusual nodes in increasing order, each with its reason.
    pub reasons: Vec<(u32, String)>,
}

/// How the communities compare with those of a random graph with the same degrees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Structure {
    /// They are no stronger, so they are one arbitrary division of many.
    None,
    /// They are a little stronger.
    Weak,
    /// They are much stronger.
    Clear,
}

/// A node that a description points to. It is shown as "Anchorage (ANC)", or as its id alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedNode {
    /// Its index in the graph.
    pub index: u32,
    /// Its id, as the user wrote it.
    pub id: String,
    /// Its readable name.
    pub name: Option<String>,
}

impl NamedNode {
    /// The node `index` of `dataset`.
    pub fn of(dataset: &Dataset, index: u32) -> Self {
        Self {
            index,
            id: dataset.own_id(index).into(),
            name: dataset.name_of(index).map(Into::into),
        }
    }
}

impl fmt::Display for NamedNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&NodeNames::mention(&self.id, self.name.as_deref()))
    }
}

/// Nodes that are linked to each other more than to the rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Community {
    /// Its number, from 1 for the largest.
    pub number: u32,
    /// The number of its nodes.
    pub size: usize,
    /// The share of its nodes' neighbours that are in it too.
    pub inside: f64,
    /// The nodes with the most edges inside it, or the most weight.
    pub central: Vec<NamedNode>,
    /// The communities that it has the most edges with.
    pub touches: Vec<Contact>,
    /// The labels and attributes that set it apart.
    pub traits: Vec<Trait>,
}

/// The edges from one community to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    /// The number of the other community.
    pub community: u32,
    /// The edges between the two, in either direction.
    pub edges: usize,
}

/// Nodes whose surroundings have the same shape, wherever in the graph they are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Role {
    /// A plain name that no other role of the graph has, such as "hub".
    pub name: String,
    /// What such a node is like, in a few words.
    pub meaning: String,
    /// The exact test for membership, such as "at least 20 edges".
    pub rule: String,
    /// The number of its nodes.
    pub size: usize,
    /// Its nodes' medians. Every role of a graph has the same measures, in the same order.
    pub medians: Vec<Median>,
    /// The nodes nearest to those medians.
    pub typical: Vec<NamedNode>,
    /// Its nodes with the most edges.
    pub largest: Vec<NamedNode>,
    /// The labels and attributes that set it apart.
    pub traits: Vec<Trait>,
}

/// The middle value of a measure among some nodes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Median {
    /// What is measured.
    pub measure: Measure,
    /// Its median.
    pub value: f64,
}

/// What roles are told apart by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The number of a node's edges, in and out.
    Edges,
    /// The mean of that number over its neighbours.
    NeighborEdges,
    /// The share of the possible links among its neighbours that exist.
    Clustering,
    /// The share of its edges that lead away from it.
    Outgoing,
    /// The mean weight of its edges.
    Weight,
}

impl Measure {
    /// What a column of it is headed.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Edges => "edges",
            Self::NeighborEdges => "edges per neighbour",
            Self::Clustering => "neighbours linked",
            Self::Outgoing => "outgoing",
            Self::Weight => "weight per edge",
        }
    }

    /// Whether it is a share from 0 to 1, and not an amount.
    pub const fn is_share(self) -> bool {
        matches!(self, Self::Clustering | Self::Outgoing)
    }

    /// A value of it, for people.
    pub fn show(self, value: f64) -> String {
        use nodelens_graph_core::wording::{amount, percent};
        if self.is_share() { percent(value) } else { amount(value) }
    }
}

/// A label or an attribute in which a group differs from the graph by more than chance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trait {
    /// The name of the labels, or of the attribute.
    pub column: String,
    /// The class or category. A column of numbers has none.
    pub value: Option<String>,
    /// The share of the group's nodes that have the value, or else their median.
    pub here: f64,
    /// The same among all nodes.
    pub overall: f64,
}

/// A node that is unlike others with about as many edges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UnusualNode {
    /// The node.
    #[serde(flatten)]
    pub node: NamedNode,
    /// See [`NodeGroups::unusual`].
    pub score: f64,
    /// Why: "33 edges, but on 5.8% of all shortest paths (usual: 0.2%)".
    pub reason: String,
}
