//! The boundary with petgraph: conversions, and the visitor traits that its algorithms need.

use std::fmt::Display;
use std::iter::Copied;
use std::ops::Range;
use std::slice::Iter;

use petgraph::visit::{self, EdgeRef};

use crate::{Built, Direction, Edge, EdgeList, Error, Graph, NodeIds};

impl Graph {
    /// Copies any petgraph graph. Its node weights become the ids, and `weight` reads an edge's
    /// weight: return `None` throughout for an unweighted graph.
    pub fn from_petgraph<G>(
        source: G,
        weight: impl Fn(&G::EdgeWeight) -> Option<f64>,
    ) -> Result<Built, Error>
    where
        G: visit::IntoNodeReferences
            + visit::IntoEdgeReferences
            + visit::NodeIndexable
            + visit::GraphProp,
        G::NodeWeight: Display,
    {
        use visit::NodeRef;

        let mut index = vec![0; source.node_bound()];
        let ids = NodeIds::new(source.node_references().zip(0..).map(|(node, position)| {
            index[source.to_index(node.id())] = position;
            node.weight().to_string()
        }))?;
        let (ends, weights): (Vec<_>, Vec<_>) = source
            .edge_references()
            .map(|edge| {
                let ends = [edge.source(), edge.target()].map(|end| index[source.to_index(end)]);
                (ends, weight(edge.weight()))
            })
            .unzip();
        let weighted = weights.iter().any(Option::is_some);
        let weights =
            weighted.then(|| weights.iter().map(|weight| weight.unwrap_or(1.0)).collect());
        let direction =
            if source.is_directed() { Direction::Directed } else { Direction::Undirected };
        EdgeList { ids, ends, weights, direction }.build()
    }

    /// Copies the graph into petgraph's own type, with the same node indices.
    ///
    /// As a directed graph, an undirected edge becomes two arcs.
    pub fn to_petgraph<Ty: petgraph::EdgeType>(&self) -> petgraph::Graph<String, f64, Ty> {
        let graph = if Ty::is_directed() { self.clone() } else { self.undirected() };
        let mut copy = petgraph::Graph::with_capacity(graph.node_count(), graph.edge_count());
        for id in graph.ids().iter() {
            copy.add_node(id.to_owned());
        }
        let arcs = graph.nodes().flat_map(|node| graph.edges_from(node));
        for edge in arcs.filter(|edge| Ty::is_directed() || edge.source < edge.target) {
            copy.add_edge(edge.source.into(), edge.target.into(), edge.weight);
        }
        copy
    }
}

impl visit::GraphBase for Graph {
    type NodeId = u32;
    type EdgeId = usize;
}

impl visit::Data for Graph {
    type NodeWeight = ();
    type EdgeWeight = f64;
}

impl visit::GraphProp for Graph {
    type EdgeType = petgraph::Directed;

    /// Direction is known only at run time, so this overrides `EdgeType`.
    fn is_directed(&self) -> bool {
        Graph::is_directed(self)
    }
}

impl visit::NodeCount for Graph {
    fn node_count(&self) -> usize {
        Graph::node_count(self)
    }
}

impl visit::EdgeCount for Graph {
    fn edge_count(&self) -> usize {
        Graph::edge_count(self)
    }
}

impl visit::NodeIndexable for Graph {
    fn node_bound(&self) -> usize {
        self.node_count()
    }

    fn to_index(&self, node: u32) -> usize {
        node as usize
    }

    fn from_index(&self, index: usize) -> u32 {
        index as u32
    }
}

impl visit::NodeCompactIndexable for Graph {}

impl visit::Visitable for Graph {
    type Map = <petgraph::Graph<(), ()> as visit::Visitable>::Map;

    fn visit_map(&self) -> Self::Map {
        Self::Map::with_capacity(self.node_count())
    }

    fn reset_map(&self, map: &mut Self::Map) {
        *map = self.visit_map();
    }
}

impl visit::IntoNodeIdentifiers for &Graph {
    type NodeIdentifiers = Range<u32>;

    fn node_identifiers(self) -> Range<u32> {
        self.nodes()
    }
}

impl visit::IntoNodeReferences for &Graph {
    type NodeRef = (u32, ());
    type NodeReferences = std::iter::Zip<Range<u32>, std::iter::Repeat<()>>;

    fn node_references(self) -> Self::NodeReferences {
        self.nodes().zip(std::iter::repeat(()))
    }
}

impl<'a> visit::IntoNeighbors for &'a Graph {
    type Neighbors = Copied<Iter<'a, u32>>;

    fn neighbors(self, node: u32) -> Self::Neighbors {
        Graph::neighbors(self, node).iter().copied()
    }
}

impl<'a> visit::IntoNeighborsDirected for &'a Graph {
    type NeighborsDirected = Copied<Iter<'a, u32>>;

    fn neighbors_directed(self, node: u32, way: petgraph::Direction) -> Self::NeighborsDirected {
        let arcs = if way == petgraph::Outgoing { self.outgoing() } else { self.incoming() };
        arcs.neighbors(node).iter().copied()
    }
}

impl EdgeRef for Edge {
    type NodeId = u32;
    type EdgeId = usize;
    type Weight = f64;

    fn source(&self) -> u32 {
        self.source
    }

    fn target(&self) -> u32 {
        self.target
    }

    fn weight(&self) -> &f64 {
        &self.weight
    }

    fn id(&self) -> usize {
        self.arc
    }
}

impl<'a> visit::IntoEdgeReferences for &'a Graph {
    type EdgeRef = Edge;
    type EdgeReferences = Box<dyn Iterator<Item = Edge> + 'a>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new(Graph::edges(self))
    }
}

impl<'a> visit::IntoEdges for &'a Graph {
    type Edges = Box<dyn Iterator<Item = Edge> + 'a>;

    fn edges(self, node: u32) -> Self::Edges {
        Box::new(self.edges_from(node))
    }
}
