//! Weisfeiler-Lehman colours: hashes that are equal for nodes whose surroundings look alike.

use nodelens_graph_core::Graph;
use nodelens_numerics::random;
use rayon::prelude::*;

/// The degrees, and then each round of refining the colours by those of the nodes' neighbours.
pub(crate) fn rounds(graph: &Graph) -> impl Iterator<Item = Vec<u64>> {
    let mut colours: Vec<u64> = Vec::new();
    std::iter::repeat_with(move || {
        let refine = |node: u32| match colours.get(node as usize) {
            None => graph.degree(node) as u64,
            // A sum of hashes stands for the multiset of colours, without sorting.
            Some(&own) => (graph.neighbors(node).iter())
                .map(|&other| random::mix(colours[other as usize]))
                .fold(own, u64::wrapping_add),
        };
        colours = graph.nodes().into_par_iter().with_min_len(1024).map(refine).collect();
        colours.clone()
    })
}
