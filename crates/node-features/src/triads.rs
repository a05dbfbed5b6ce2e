//! The features that follow from triangles: clustering and constraint.

use nodelens_graph_core::{Cancelled, Graph, Monitor};
use nodelens_motifs::{Oriented, Triangle};

use crate::{Error, degrees};

/// A graph whose triangles can be listed.
pub(crate) struct Triads<'a> {
    graph: &'a Graph,
    pub oriented: Oriented,
}

impl<'a> Triads<'a> {
    pub fn new(graph: &'a Graph) -> Result<Self, Error> {
        Ok(Self { graph, oriented: Oriented::new(graph)? })
    }

    /// Local clustering, by Fagiolo's definition if the graph is directed.
    pub fn clustering(&self, monitor: &Monitor) -> Result<Vec<f64>, Cancelled> {
        let (graph, oriented) = (self.graph, &self.oriented);
        if !graph.is_directed() {
            return Ok(self.undirected_clustering(&oriented.count_triangles(monitor)?));
        }
        let arcs = oriented
            .map_edges(|a, b| u8::from(graph.has_edge(a, b)) + u8::from(graph.has_edge(b, a)));
        let closed = oriented.sum_triangles(monitor, |triangle| {
            u64::from(triangle.edges.map(|edge| arcs[edge]).iter().product::<u8>())
        })?;
        Ok(oriented.map_nodes(|node, edges| {
            let (closed, neighbors) =
                edges.fold((0, 0), |(sum, n), edge| (sum + closed[edge], n + 1));
            let mutual = graph.degree(node) - neighbors;
            closed as f64
                / (2.0 * (ordered_pairs(graph.degree(node)) - 2.0 * mutual as f64)).max(1.0)
        }))
    }

    /// Local clustering, from the `triangles` on each edge.
    pub fn undirected_clustering(&self, triangles: &[u32]) -> Vec<f64> {
        self.oriented.map_nodes(|node, edges| {
            let closed: u64 = edges.map(|edge| u64::from(triangles[edge])).sum();
            closed as f64 / ordered_pairs(self.graph.degree(node)).max(1.0)
        })
    }

    /// Burt's constraint, Σᵥ (pᵤᵥ + Σₓ pᵤₓ pₓᵥ)², with p the share of a node's ties.
    pub fn constraint(&self, monitor: &Monitor) -> Result<Vec<f64>, Cancelled> {
        let graph = self.graph;
        if !graph.is_directed() && !graph.is_weighted() {
            return self.constraint_by(monitor, |_| 1.0);
        }
        let arcs = graph.outgoing();
        let weight = |a, b| arcs.find_arc(a, b).map_or(0.0, |arc| arcs.weight(arc));
        let back = |a, b| if graph.is_directed() { weight(b, a) } else { 0.0 };
        let ties = self.oriented.map_edges(|a, b| weight(a, b) + back(a, b));
        self.constraint_by(monitor, |edge| ties[edge])
    }

    fn constraint_by(
        &self,
        monitor: &Monitor,
        tie: impl Fn(usize) -> f64 + Sync,
    ) -> Result<Vec<f64>, Cancelled> {
        let share = |node| degrees::strength(self.graph, node).recip();
        let share: Vec<f64> = self.graph.nodes().map(share).collect();
        let indirect = self.oriented.sum_triangles(monitor, |triangle| {
            let Triangle { nodes: [_, _, c], edges: [_, ac, bc] } = triangle;
            tie(ac) * tie(bc) * share[c as usize]
        })?;
        Ok(self.oriented.map_nodes(|node, edges| {
            let invested = |edge| (tie(edge) + indirect[edge]) * share[node as usize];
            edges.fold(0.0, |sum, edge| sum + invested(edge).powi(2))
        }))
    }

    /// For each node, the arcs between the nodes that it leads to.
    pub fn arcs_among_successors(&self, monitor: &Monitor) -> Result<Vec<f64>, Cancelled> {
        let graph = self.graph;
        let ways = self.oriented.map_edges(|a, b| {
            let (first, second) = (a.min(b), a.max(b));
            [graph.has_edge(first, second), graph.has_edge(second, first)]
        });
        let leads = |from: u32, to: u32, edge: usize| ways[edge][usize::from(from > to)];
        self.oriented.sum_corners(monitor, |Triangle { nodes: [a, b, c], edges: [ab, ac, bc] }| {
            f64::from(leads(a, b, ab) & leads(a, c, ac) & leads(b, c, bc))
        })
    }
}

pub(crate) fn ordered_pairs(items: usize) -> f64 {
    items as f64 * items.saturating_sub(1) as f64
}
