//! Random graphs with given degrees.

use foldhash::HashSet;
use nodelens_graph_core::{Direction, Graph};
use nodelens_numerics::random::{self, Stream};

use crate::Error;

/// A swap moves two edges, so each edge is tried ten times.
const SWAPS_PER_EDGE: usize = 5;

/// Swaps the ends of random pairs of edges in an undirected graph, where that keeps it simple.
pub(crate) fn rewire(graph: &Graph, rng: &mut Stream) -> Result<Graph, Error> {
    let key = |a: u32, b: u32| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
    let mut edges: Vec<(u32, u32)> = graph.edges().map(|edge| (edge.source, edge.target)).collect();
    let mut present: HashSet<u64> = edges.iter().map(|&(a, b)| key(a, b)).collect();
    for _ in 0..SWAPS_PER_EDGE * edges.len() {
        let (first, arc) = (random::below(rng, edges.len()), random::below(rng, 2 * edges.len()));
        let ((a, b), (c, d)) = (edges[first], edges[arc / 2]);
        let (c, d) = if arc % 2 == 0 { (c, d) } else { (d, c) };
        if a == d || c == b || present.contains(&key(a, d)) || present.contains(&key(c, b)) {
            continue;
        }
        present.remove(&key(a, b));
        present.remove(&key(c, d));
        present.extend([key(a, d), key(c, b)]);
        (edges[first], edges[arc / 2]) = ((a, d), (c, b));
    }
    Ok(Graph::from_edges(graph.node_count(), edges, Direction::Undirected)?)
}

#[cfg(test)]
mod tests {
    use nodelens_graph_core::generators;

    use super::*;

    #[test]
    fn degrees_stay_and_edges_move() {
        let graph = generators::preferential_attachment(500, 3, 0).unwrap();
        let rewired = rewire(&graph, &mut random::stream(0, &[])).unwrap();
        assert!(graph.nodes().all(|node| graph.degree(node) == rewired.degree(node)));
        let kept = graph.edges().filter(|edge| rewired.has_edge(edge.source, edge.target));
        assert!(kept.count() < graph.edge_count() / 10);
    }

    #[test]
    fn every_graph_with_the_degrees_is_equally_likely() {
        // Of the 70 graphs on six nodes of degree 2, ten are two triangles.
        let splits = (0..3500).filter(|&seed| {
            let graph = rewire(&generators::ring(6), &mut random::stream(seed, &[])).unwrap();
            graph.has_edge(graph.neighbors(0)[0], graph.neighbors(0)[1])
        });
        // Three standard deviations are 62.
        assert!(splits.count().abs_diff(500) < 62);
    }
}
