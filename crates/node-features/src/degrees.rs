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
    let mut degrees: Vec<u32> = graph.nodes().map(|node| graph.degree(node) as u32).collect();
    let mut cores = vec![None; graph.node_count()];
    let mut left: Vec<u32> = graph.nodes().collect();
    let mut queue = Vec::new();
    while let Some(core) = left.iter().map(|&node| degrees[node as usize]).min() {
        queue.extend(left.iter().filter(|&&node| degrees[node as usize] == core));
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            done += 1;
            if let Some(&ahead) = queue.get(done + 1) {
                simd::prefetch_lines::<4, _>(graph.neighbors(ahead));
            }
            cores[node as usize] = Some(core);
            let incoming = if graph.is_directed() { graph.incoming().neighbors(node) } else { &[] };
            for neighbors in [graph.neighbors(node), incoming] {
                // A peeled node's degree falls on below `core`, so it is never queued twice.
                for &other in neighbors {
                    let degree = &mut degrees[other as usize];
                    *degree -= 1;
                    if *degree == core {
                        queue.push(other);
                    }
                }
            }
        }
        queue.clear();
        left.retain(|&node| cores[node as usize].is_none());
    }
    cores.into_iter().flatten().map(f64::from).collect()
}
