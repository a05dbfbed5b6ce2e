//! Uniform samples of the pairs of nodes that no edge joins.

use nodelens_graph_core::Graph;
use nodelens_numerics::random::{self, Stream};
use rand::seq::SliceRandom;

/// Up to `count` different non-edges, in random order. They are ordered pairs if the graph is
/// directed. They are drawn by rank and not by rejection, so a dense graph takes no longer.
pub(crate) fn non_edges(graph: &Graph, count: usize, rng: &mut Stream) -> Vec<[u32; 2]> {
    // A node's possible partners are numbered from 0: all others, or only the later ones.
    let first = |node: u32| if graph.is_directed() { 0 } else { node };
    let taken = |node: u32| {
        let neighbors = graph.neighbors(node);
        &neighbors[neighbors.partition_point(|&other| other < first(node))..]
    };
    let free = |node: u32| graph.node_count() - 1 - first(node) as usize - taken(node).len();
    let (mut node, mut before) = (0, 0);
    let mut pairs = Vec::new();
    for rank in random::distinct(rng, graph.nodes().map(free).sum(), count) {
        while rank - before >= free(node) {
            before += free(node);
            node += 1;
        }
        // Every neighbour up to the partner pushes it one further.
        let (mut number, mut passed) = (first(node) + (rank - before) as u32, 0);
        loop {
            let reached =
                taken(node).partition_point(|&other| other - u32::from(other > node) <= number);
            if reached == passed {
                break;
            }
            (number, passed) = (number + (reached - passed) as u32, reached);
        }
        pairs.push([node, number + u32::from(number >= node)]);
    }
    pairs.shuffle(rng);
    pairs
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        ..Default::default()
    })]

    #[test]
    fn the_ranks_cover_exactly_the_non_edges(
        edges in proptest::collection::vec((0..9u32, 0..9u32), 0..90),
        directed: bool,
    ) {
        use nodelens_graph_core::Direction::{Directed, Undirected};
        let graph = Graph::from_edges(9, edges, if directed { Directed } else { Undirected }).unwrap();
        let mut found = non_edges(&graph, 99, &mut random::stream(0, &[]));
        found.sort_unstable();
        let pairs = (0..81).map(|at| [at / 9, at % 9]).filter(|[a, b]| a < b || directed && a != b);
        let expected: Vec<_> = pairs.filter(|&[a, b]| !graph.has_edge(a, b)).collect();
        proptest::prop_assert_eq!(found, expected);
    }
}
