//! Connected components and spanning forests. Both ignore direction.

use petgraph::unionfind::UnionFind;

use crate::Graph;

/// The connected components of a graph, numbered in the order of their first nodes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Components {
    /// The component of each node.
    pub of_node: Vec<u32>,
    /// The number of nodes in each component.
    pub sizes: Vec<usize>,
}

impl Components {
    /// Finds the (weakly) connected components in near-linear time.
    pub fn of(graph: &Graph) -> Self {
        let mut sets = UnionFind::<u32>::new(graph.node_count());
        for edge in graph.edges() {
            sets.union(edge.source, edge.target);
        }
        let mut number_of_root = vec![None; graph.node_count()];
        let mut sizes = Vec::new();
        let mut of_node = sets.into_labeling();
        for label in &mut of_node {
            *label = *number_of_root[*label as usize].get_or_insert_with(|| {
                sizes.push(0);
                sizes.len() as u32 - 1
            });
            sizes[*label as usize] += 1;
        }
        Self { of_node, sizes }
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }
}

/// Marks the `edges` that form a spanning forest of `nodes` nodes, preferring earlier ones.
pub fn spanning_forest(nodes: usize, edges: &[[u32; 2]]) -> Vec<bool> {
    let mut sets = UnionFind::<u32>::new(nodes);
    edges.iter().map(|&[source, target]| sets.union(source, target)).collect()
}
