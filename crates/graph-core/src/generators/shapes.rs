//! Graphs of a fixed shape.

use super::undirected;
use crate::Graph;

/// Nodes in a line.
pub fn path(nodes: usize) -> Graph {
    undirected(nodes, (1..nodes).map(|node| (node - 1, node)))
}

/// Nodes in a circle.
pub fn ring(nodes: usize) -> Graph {
    undirected(nodes, (0..nodes).map(|node| (node, (node + 1) % nodes)))
}

/// Node 0 joined to all others.
pub fn star(nodes: usize) -> Graph {
    undirected(nodes, (1..nodes).map(|leaf| (0, leaf)))
}

/// A binary tree, filled level by level.
pub fn tree(nodes: usize) -> Graph {
    undirected(nodes, (1..nodes).map(|child| ((child - 1) / 2, child)))
}

/// Every pair of nodes joined.
pub fn complete(nodes: usize) -> Graph {
    undirected(nodes, clique(0..nodes))
}

/// A rectangular lattice, numbered row by row.
pub fn grid(rows: usize, columns: usize) -> Graph {
    let nodes = rows * columns;
    let across = (0..nodes).filter(|node| node % columns > 0).map(|node| (node - 1, node));
    undirected(nodes, across.chain((columns..nodes).map(|node| (node - columns, node))))
}

/// Two cliques of `bell` nodes, joined through a path of `bar` more.
pub fn barbell(bell: usize, bar: usize) -> Graph {
    let nodes = 2 * bell + bar;
    let line = (1..nodes).map(|node| (node - 1, node));
    undirected(nodes, line.chain(clique(0..bell)).chain(clique(bell + bar..nodes)))
}

/// The 34 members and 78 ties of the karate club in W. W. Zachary, "An information flow model for
/// conflict and fission in small groups", Journal of Anthropological Research 33 (1977).
pub fn karate_club() -> Graph {
    #[rustfmt::skip]
    const LATER_NEIGHBORS: [&[usize]; 33] = [
        &[1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 17, 19, 21, 31], &[2, 3, 7, 13, 17, 19, 21, 30],
        &[3, 7, 8, 9, 13, 27, 28, 32], &[7, 12, 13], &[6, 10], &[6, 10, 16], &[16], &[],
        &[30, 32, 33], &[33], &[], &[], &[], &[33], &[32, 33], &[32, 33], &[], &[], &[32, 33],
        &[33], &[32, 33], &[], &[32, 33], &[25, 27, 29, 32, 33], &[25, 27, 31], &[31], &[29, 33],
        &[33], &[31, 33], &[32, 33], &[32, 33], &[32, 33], &[33],
    ];
    let lists = LATER_NEIGHBORS.iter().enumerate();
    undirected(34, lists.flat_map(|(node, later)| later.iter().map(move |&other| (node, other))))
}

fn clique(nodes: std::ops::Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    nodes.clone().flat_map(move |u| (u + 1..nodes.end).map(move |v| (u, v)))
}
