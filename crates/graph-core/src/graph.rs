//! The immutable graph.

use serde::{Deserialize, Serialize};

use crate::wording::count;
use crate::{Adjacency, EdgeList, Error, NodeIds};

/// Whether edges have a direction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// An edge joins its two ends both ways.
    #[default]
    Undirected,
    /// An edge leads from its source to its target.
    Directed,
}

/// One edge of a [`Graph`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    /// The node it starts at.
    pub source: u32,
    /// The node it ends at.
    pub target: u32,
    /// Its weight, or 1 in an unweighted graph.
    pub weight: f64,
    /// Its position in the [`Adjacency`] that it was read from.
    pub arc: usize,
}

/// A simple graph: no loops, no parallel edges, and positive weights if any.
///
/// Nodes are the indices `0..node_count()`, and each has a text id. Clones share their storage.
/// Make one with [`GraphBuilder`](crate::GraphBuilder), [`EdgeList`] or [`Graph::from_edges`].
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    ids: NodeIds,
    outgoing: Adjacency,
    /// Present exactly when the graph is directed.
    incoming: Option<Adjacency>,
}

/// Its size and kind: "34 nodes, 78 edges, undirected, unweighted".
impl std::fmt::Display for Graph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (nodes, edges) = (count(self.node_count(), "node"), count(self.edge_count(), "edge"));
        let un = |is_so: bool| if is_so { "" } else { "un" };
        write!(
            f,
            "{nodes}, {edges}, {}directed, {}weighted",
            un(self.is_directed()),
            un(self.is_weighted())
        )
    }
}

impl Graph {
    pub(crate) fn new(ids: NodeIds, outgoing: Adjacency, direction: Direction) -> Self {
        let incoming = (direction == Direction::Directed).then(|| outgoing.transposed());
        Self { ids, outgoing, incoming }
    }

    /// An unweighted graph on the nodes `0..nodes`. Loops are dropped and repeats merged.
    pub fn from_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = (u32, u32)>,
        direction: Direction,
    ) -> Result<Self, Error> {
        let ends = edges.into_iter().map(<[u32; 2]>::from).collect();
        let list = EdgeList { ids: NodeIds::numbered(nodes), ends, weights: None, direction };
        Ok(list.build_in_order()?.graph)
    }

    /// The text ids of the nodes.
    pub fn ids(&self) -> &NodeIds {
        &self.ids
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.outgoing.node_count()
    }

    /// All nodes.
    #[inline]
    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.node_count() as u32
    }

    /// The number of edges. In a directed graph, a mutual pair counts twice.
    pub fn edge_count(&self) -> usize {
        self.outgoing.targets().len() / if self.is_directed() { 1 } else { 2 }
    }

    /// Whether edges have a direction.
    pub fn direction(&self) -> Direction {
        if self.is_directed() { Direction::Directed } else { Direction::Undirected }
    }

    /// Whether the graph is directed.
    #[inline]
    pub fn is_directed(&self) -> bool {
        self.incoming.is_some()
    }

    /// Whether edges have weights.
    pub fn is_weighted(&self) -> bool {
        self.outgoing.weights().is_some()
    }

    /// The arcs that leave each node. An undirected edge is two arcs.
    #[inline]
    pub fn outgoing(&self) -> &Adjacency {
        &self.outgoing
    }

    /// The arcs that enter each node: the same as [`outgoing`](Self::outgoing) if undirected.
    #[inline]
    pub fn incoming(&self) -> &Adjacency {
        self.incoming.as_ref().unwrap_or(&self.outgoing)
    }

    /// The nodes that `node` leads to, in increasing order.
    #[inline(always)]
    pub fn neighbors(&self, node: u32) -> &[u32] {
        self.outgoing.neighbors(node)
    }

    /// The number of edges at `node`: in plus out, if directed.
    #[inline]
    pub fn degree(&self, node: u32) -> usize {
        self.outgoing.degree(node) + self.incoming.as_ref().map_or(0, |arcs| arcs.degree(node))
    }

    /// The largest [`degree`](Self::degree).
    pub fn max_degree(&self) -> usize {
        self.nodes().map(|node| self.degree(node)).max().unwrap_or(0)
    }

    /// Whether an edge leads from `source` to `target`.
    #[inline]
    pub fn has_edge(&self, source: u32, target: u32) -> bool {
        self.outgoing.find_arc(source, target).is_some()
    }

    /// The edges that leave `node`.
    pub fn edges_from(&self, source: u32) -> impl Iterator<Item = Edge> + Clone {
        let arcs = &self.outgoing;
        arcs.arcs(source).map(move |arc| Edge {
            source,
            target: arcs.targets()[arc],
            weight: arcs.weight(arc),
            arc,
        })
    }

    /// Every edge once, by source and then target. If undirected, the source is the smaller end.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        let arcs = self.nodes().flat_map(|node| self.edges_from(node));
        arcs.filter(|edge| self.is_directed() || edge.source < edge.target)
    }

    /// The graph without its weights.
    pub fn unweighted(&self) -> Self {
        let incoming = self.incoming.as_ref().map(|arcs| arcs.with_weights(None));
        Self { ids: self.ids.clone(), outgoing: self.outgoing.with_weights(None), incoming }
    }

    /// The graph without direction, merged by the rules of [`EdgeList::build`].
    pub fn undirected(&self) -> Self {
        if self.is_directed() {
            self.rebuilt(self.edges(), Direction::Undirected)
        } else {
            self.clone()
        }
    }

    /// The same nodes, with only the edges that `keep` accepts. It sees those of [`edges`](Self::edges).
    pub fn filter_edges(&self, keep: impl FnMut(&Edge) -> bool) -> Self {
        self.rebuilt(self.edges().filter(keep), self.direction())
    }

    /// The subgraph on `nodes`, which must differ from each other. `nodes[i]` becomes node `i`.
    pub fn induced(&self, nodes: &[u32]) -> Self {
        let mut new_index = vec![None; self.node_count()];
        nodes.iter().zip(0..).for_each(|(&node, index)| new_index[node as usize] = Some(index));
        let edges = nodes.iter().flat_map(|&node| self.edges_from(node)).filter_map(|edge| {
            let [source, target] = [edge.source, edge.target].map(|end| new_index[end as usize]);
            let edge = Edge { source: source?, target: target?, ..edge };
            (self.is_directed() || edge.source < edge.target).then_some(edge)
        });
        Self { ids: self.ids.select(nodes), ..self.clone() }.rebuilt(edges, self.direction())
    }

    /// The same edges with new weights, one per arc of [`outgoing`](Self::outgoing).
    ///
    /// The two arcs of an undirected edge must weigh the same.
    pub fn with_weights(&self, weights: Vec<f64>) -> Result<Self, Error> {
        let (offsets, targets) = (self.outgoing.offsets(), self.outgoing.targets());
        if weights.len() != targets.len() {
            return Err(Error::WeightCount { weights: weights.len(), edges: targets.len() });
        }
        if let Some(arc) = weights.iter().position(|&weight| !(weight > 0.0 && weight.is_finite()))
        {
            let source = offsets.partition_point(|&start| start <= arc) as u32 - 1;
            let [from, to] = [source, targets[arc]].map(|end| self.ids.get(end).to_owned());
            return Err(Error::Weight { from, to, weight: weights[arc] });
        }
        Ok(Self::new(self.ids.clone(), self.outgoing.with_weights(Some(weights)), self.direction()))
    }

    fn rebuilt(&self, edges: impl Iterator<Item = Edge>, direction: Direction) -> Self {
        let mut weights = self.is_weighted().then(Vec::new);
        let ends = edges
            .inspect(|edge| weights.iter_mut().for_each(|weights| weights.push(edge.weight)))
            .map(|edge| [edge.source, edge.target])
            .collect();
        EdgeList { ids: self.ids.clone(), ends, weights, direction }.assemble().graph
    }
}
