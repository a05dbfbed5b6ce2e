//! Uniform samples of the pairs of nodes that no edge joins.

use nodelens_graph_core::Graph;
use nodelens_numerics::random::{self, Stream};
use rand::seq::SliceRandom;

/// The pairs to draw from. Nodes are listed in increasing order, and every edge is such a pair.
#[derive(Clone, Copy)]
pub(crate) enum Pairs<'a> {
    /// Any two of these nodes, as ordered pairs if the graph is directed.
    Among(&'a [u32]),
    /// One of the first nodes, with one of the second.
    Between(&'a [u32], &'a [u32]),
}

/// Up to `count` different non-edges, in random order. They are drawn by rank and not by
/// rejection, so a dense graph takes no longer.
pub(crate) fn non_edges(
    graph: &Graph,
    pairs: Pairs,
    count: usize,
    rng: &mut Stream,
) -> Vec<[u32; 2]> {
    let (Pairs::Among(sources) | Pairs::Between(sources, _)) = pairs;
    let partners_of = |at: usize| {
        let (node, neighbors) = (sources[at], graph.neighbors(sources[at]));
        match pairs {
            Pairs::Between(_, all) => Partners { all, neighbors, itself: None },
            Pairs::Among(all) if graph.is_directed() => {
                Partners { all, neighbors, itself: Some(node) }
            }
            Pairs::Among(all) => {
                let neighbors = &neighbors[neighbors.partition_point(|&other| other < node)..];
                Partners { all: &all[at + 1..], neighbors, itself: None }
            }
        }
    };
    let total = (0..sources.len()).map(|at| partners_of(at).free()).sum();
    let (mut at, mut before) = (0, 0);
    let mut drawn = Vec::new();
    for rank in random::distinct(rng, total, count) {
        while rank - before >= partners_of(at).free() {
            before += partners_of(at).free();
            at += 1;
        }
        drawn.push([sources[at], partners_of(at).nth_free(rank - before)]);
    }
    drawn.shuffle(rng);
    drawn
}

/// The nodes that one node could be paired with, and those among them that are taken.
struct Partners<'a> {
    all: &'a [u32],
    neighbors: &'a [u32],
    itself: Option<u32>,
}

impl Partners<'_> {
    fn free(&self) -> usize {
        self.all.len() - self.neighbors.len() - usize::from(self.itself.is_some())
    }

    fn nth_free(&self, rank: usize) -> u32 {
        let (mut low, mut high) = (rank, self.all.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            let taken = self.neighbors.partition_point(|&other| other <= self.all[middle])
                + usize::from(self.itself.is_some_and(|node| node <= self.all[middle]));
            if middle + 1 - taken > rank { high = middle } else { low = middle + 1 }
        }
        self.all[low]
    }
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
        two_sided: bool,
    ) {
        use nodelens_graph_core::Direction::{Directed, Undirected};
        let (all, even, odd) = ([0, 1, 2, 3, 5, 6, 7, 8], [0, 2, 6, 8], [1, 3, 5, 7]);
        let is_pair = |a: u32, b: u32| a != 4 && b != 4 && match two_sided {
            true => even.contains(&a) && odd.contains(&b),
            false => a < b || directed && a != b,
        };
        let edges = edges.into_iter().filter(|&(a, b)| is_pair(a, b));
        let graph = Graph::from_edges(9, edges, if directed { Directed } else { Undirected }).unwrap();
        let pairs = if two_sided { Pairs::Between(&even, &odd) } else { Pairs::Among(&all) };
        let mut found = non_edges(&graph, pairs, 99, &mut random::stream(0, &[]));
        found.sort_unstable();
        let pairs = (0..81).map(|at| [at / 9, at % 9]).filter(|&[a, b]| is_pair(a, b));
        let expected: Vec<_> = pairs.filter(|&[a, b]| !graph.has_edge(a, b)).collect();
        proptest::prop_assert_eq!(found, expected);
    }
}
