//! The features that follow from degrees alone.

use nodelens_graph_core::Graph;
use nodelens_numerics::simd;
use rayon::prelude::*;

/// The total weight of a node's edges, in and out.
pub(crate) fn strength(graph: &Graph, node: u32) -> f64 {
    let incoming = if graph.is_directed() { graph.incoming().strength(node) } else { 0.0 };
    (graph.outgoing().strength(node) + incoming).min(f64::MAX)
}

pub(crate) fn centrality(graph: &Graph) -> Vec<f64> {
    let others = (graph.node_count().max(2) - 1) as f64;
    graph.nodes().map(|node| strength(graph, node) / others).collect()
}

pub(crate) fn of_neighbors(graph: &Graph) -> Vec<f64> {
    let arcs = graph.outgoing();
    let mean = |node| {
        let total: usize = arcs.neighbors(node).iter().map(|&other| arcs.degree(other)).sum();
        total as f64 / arcs.degree(node).max(1) as f64
    };
    graph.nodes().into_par_iter().with_min_len(1024).map(mean).collect()
}

/// Peels off the nodes of degree at most 0, then 1, and so on, in O(n + m) time.
pub(crate) fn coreness(graph: &Graph) -> Vec<f64> {
    const AHEAD: usize = 8;
    let mut degrees: Vec<u32> = graph.nodes().map(|node| graph.degree(node) as u32).collect();
    let mut cores = vec![0.0; graph.node_count()];
    let mut left: Vec<u32> = graph.nodes().collect();
    // The nodes in the order in which they are peeled, and a spare place.
    let (mut queue, mut done, mut end) = (vec![0; left.len() + 1], 0, 0);
    for core in 0.. {
        if done == cores.len() {
            break;
        }
        // A peeled node's degree only falls on, so it is never queued twice.
        let mut kept = 0;
        for at in 0..left.len() {
            let (node, degree) = (left[at], degrees[left[at] as usize]);
            (queue[end], left[kept]) = (node, node);
            (end, kept) = (end + usize::from(degree == core), kept + usize::from(degree > core));
        }
        left.truncate(kept);
        while done < end {
            if let Some(&[near, .., far]) = queue[..end].get(done + AHEAD..done + 2 * AHEAD) {
                simd::prefetch(graph.outgoing().offsets(), far as usize);
                simd::prefetch_lines::<8, _>(graph.neighbors(near));
            }
            let node = queue[done];
            (cores[node as usize], done) = (f64::from(core), done + 1);
            let incoming = if graph.is_directed() { graph.incoming().neighbors(node) } else { &[] };
            for neighbors in [graph.neighbors(node), incoming] {
                for &other in neighbors {
                    degrees[other as usize] -= 1;
                    if degrees[other as usize] == core {
                        (queue[end], end) = (other, end + 1);
                    }
                }
            }
        }
    }
    cores
}
