//! Folds away the trees that hang off an undirected graph. Paths in a tree need no search.

use nodelens_graph_core::{Components, Graph};

pub(super) struct Folded {
    /// For a node that is left, the size of the tree it is the root of. For the others, 0.
    pub weights: Vec<u32>,
    /// The ordered pairs that each node separates, with at least one end in a tree below it.
    pub separated: Vec<f64>,
}

impl Folded {
    pub fn new(graph: &Graph) -> Self {
        let nodes = graph.node_count();
        let mut folded = Self { weights: vec![1; nodes], separated: vec![0.0; nodes] };
        if graph.is_directed() {
            return folded;
        }
        let Self { weights, separated } = &mut folded;
        let components = Components::of(graph);
        let mut degrees: Vec<usize> = graph.nodes().map(|node| graph.degree(node)).collect();
        let mut leaves: Vec<u32> = graph.nodes().filter(|&node| graph.degree(node) == 1).collect();
        while let Some(leaf) = leaves.pop() {
            let parent = graph.neighbors(leaf).iter().find(|&&other| weights[other as usize] > 0);
            let Some(&parent) = parent else { continue };
            let (at, branch) = (parent as usize, std::mem::take(&mut weights[leaf as usize]));
            weights[at] += branch;
            // Pairs with the branches that were folded before are already counted.
            let beyond = components.sizes[components.of_node[at] as usize] - weights[at] as usize;
            separated[at] += 2.0 * f64::from(branch) * beyond as f64;
            degrees[at] -= 1;
            if degrees[at] == 1 {
                leaves.push(parent);
            }
        }
        folded
    }
}
