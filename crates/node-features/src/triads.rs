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
            return Ok(self.undirected_clustering(&oriented.triangles_per_node(monitor)?));
        }
        let arcs = oriented
            .map_edges(|a, b| u8::from(graph.has_edge(a, b)) + u8::from(graph.has_edge(b, a)));
        let closed = oriented.sum_triangles(monitor, |triangle| {
            u64::from(triangle.edges.map(|edge| arcs[edge]).iter().product::<u8>())
        })?;
        let closed = oriented.sum_edges(|edge, _| [closed[edge]; 2]);
        let mutual = oriented.sum_edges(|edge, _| [u32::from(arcs[edge] - 1); 2]);
        let share = |((node, closed), mutual): ((u32, u64), u32)| {
            let possible = ordered_pairs(graph.degree(node)) - 2.0 * f64::from(mutual);
            closed as f64 / (2.0 * possible).max(1.0)
        };
        Ok(graph.nodes().zip(closed).zip(mutual).map(share).collect())
    }

    /// Local clustering, from the `triangles` at each node.
    pub fn undirected_clustering(&self, triangles: &[u64]) -> Vec<f64> {
        let share = |(node, &closed): (u32, &u64)| {
            2.0 * closed as f64 / ordered_pairs(self.graph.degree(node)).max(1.0)
        };
        self.graph.nodes().zip(triangles).map(share).collect()
    }

    /// Burt's constraint, Σᵥ (pᵤᵥ + Σₓ pᵤₓ pₓᵥ)², with p the share of a node's ties.
    ///
    /// The inner sums are taken in fixed point, in which their order does not matter.
    pub fn constraint(&self, monitor: &Monitor) -> Result<Vec<f64>, Cancelled> {
        const LARGEST: f64 = (1u64 << 62) as f64;
        let (graph, oriented) = (self.graph, &self.oriented);
        let shares = oriented.map_nodes(|node| degrees::strength(graph, node).recip());
        let share = |rank: u32| shares[rank as usize];
        let invested = |tie: f64, ends: [u32; 2]| ends.map(|end| (tie * share(end)).powi(2));
        if !graph.is_directed() && !graph.is_weighted() {
            let unit = graph.max_degree() as f64 / LARGEST;
            let units: Vec<u64> = shares.iter().map(|share| (share / unit) as u64).collect();
            let indirect = oriented.sum_triangles(monitor, |it| units[it.ranks[2] as usize])?;
            // A signed number converts faster.
            let tie = |edge: usize| 1.0 + unit * indirect[edge] as i64 as f64;
            return Ok(oriented.sum_edges(|edge, ends| invested(tie(edge), ends)));
        }
        let arcs = graph.outgoing();
        let weight = |a, b| arcs.find_arc(a, b).map_or(0.0, |arc| arcs.weight(arc));
        let back = |a, b| if graph.is_directed() { weight(b, a) } else { 0.0 };
        let ties = oriented.map_edges(|a, b| weight(a, b) + back(a, b));
        // An edge's sum is at most the strength of its weaker end.
        let scale = |a, b| LARGEST * share(a).max(share(b));
        let indirect = oriented.sum_triangles(monitor, |triangle| {
            let Triangle { ranks: [a, b, c], edges: [_, ac, bc] } = triangle;
            (ties[ac] * ties[bc] * share(c) * scale(a, b)) as u64
        })?;
        Ok(oriented.sum_edges(|edge, [a, b]| {
            invested(ties[edge] + indirect[edge] as f64 / scale(a, b), [a, b])
        }))
    }

    /// The arcs between two nodes that a third leads to, once for each such third.
    pub fn arcs_among_successors(&self, monitor: &Monitor) -> Result<u64, Cancelled> {
        let graph = self.graph;
        let ways = self.oriented.map_edges(|a, b| [graph.has_edge(a, b), graph.has_edge(b, a)]);
        let leads = |from: u32, to: u32, edge: usize| ways[edge][usize::from(from < to)];
        let per_node = self.oriented.sum_corners(monitor, |triangle| {
            let Triangle { ranks: [a, b, c], edges: [ab, ac, bc] } = triangle;
            u64::from(leads(a, b, ab) & leads(a, c, ac) & leads(b, c, bc))
        })?;
        Ok(per_node.iter().sum())
    }
}

pub(crate) fn ordered_pairs(items: usize) -> f64 {
    items as f64 * items.saturating_sub(1) as f64
}
