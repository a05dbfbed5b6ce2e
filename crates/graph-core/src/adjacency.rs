//! Compressed sparse rows: the neighbours of every node in one array.

use std::ops::Range;
use std::sync::Arc;

use nodelens_numerics::parallel;

/// The neighbour lists of a graph, in one direction.
///
/// Each list is strictly increasing and does not hold its own node. An *arc* is a position in
/// [`targets`](Self::targets); values per edge, such as weights, are arrays indexed by arc.
/// Clones share their storage.
#[derive(Debug, Clone, PartialEq)]
pub struct Adjacency {
    offsets: Arc<Vec<usize>>,
    targets: Arc<Vec<u32>>,
    weights: Option<Arc<Vec<f64>>>,
}

impl Adjacency {
    pub(crate) fn new(offsets: Vec<usize>, targets: Vec<u32>, weights: Option<Vec<f64>>) -> Self {
        Self { offsets: offsets.into(), targets: targets.into(), weights: weights.map(Arc::new) }
    }

    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where each node's arcs start, and at the end their total.
    #[inline]
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// The far end of every arc.
    #[inline]
    pub fn targets(&self) -> &[u32] {
        &self.targets
    }

    /// The weight of every arc, if the graph has weights. They are finite and positive.
    #[inline]
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref().map(Vec::as_slice)
    }

    /// The arcs of `node`.
    #[inline(always)]
    pub fn arcs(&self, node: u32) -> Range<usize> {
        self.offsets[node as usize]..self.offsets[node as usize + 1]
    }

    /// The neighbours of `node`, in increasing order.
    #[inline(always)]
    pub fn neighbors(&self, node: u32) -> &[u32] {
        &self.targets[self.arcs(node)]
    }

    /// The number of neighbours of `node`.
    #[inline(always)]
    pub fn degree(&self, node: u32) -> usize {
        self.arcs(node).len()
    }

    /// The weight of `arc`, which is 1 in an unweighted graph.
    #[inline(always)]
    pub fn weight(&self, arc: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[arc])
    }

    /// The total weight of the arcs of `node`.
    pub fn strength(&self, node: u32) -> f64 {
        let arcs = self.arcs(node);
        self.weights().map_or(arcs.len() as f64, |weights| weights[arcs].iter().sum())
    }

    /// The arc from `source` to `target`, found by binary search.
    #[inline]
    pub fn find_arc(&self, source: u32, target: u32) -> Option<usize> {
        let position = self.neighbors(source).binary_search(&target).ok()?;
        Some(self.offsets[source as usize] + position)
    }

    /// One value per arc, computed in parallel from its source, its target and its index.
    pub fn map_arcs<T: Clone + Default + Send>(
        &self,
        value: impl Fn(u32, u32, usize) -> T + Sync,
    ) -> Vec<T> {
        parallel::map_rows(&self.offsets, |node, arc| value(node as u32, self.targets[arc], arc))
    }

    pub(crate) fn with_weights(&self, weights: Option<Vec<f64>>) -> Self {
        Self { weights: weights.map(Arc::new), ..self.clone() }
    }

    /// The same arcs, reversed.
    pub(crate) fn transposed(&self) -> Self {
        let mut offsets = vec![0; self.offsets.len()];
        self.targets.iter().for_each(|&target| offsets[target as usize + 1] += 1);
        (1..offsets.len()).for_each(|node| offsets[node] += offsets[node - 1]);
        let mut next = offsets.clone();
        let mut targets = vec![0; self.targets.len()];
        let mut weights = self.weights().map(|weights| vec![0.0; weights.len()]);
        for source in 0..self.node_count() as u32 {
            for arc in self.arcs(source) {
                let slot = &mut next[self.targets[arc] as usize];
                targets[*slot] = source;
                if let Some(weights) = &mut weights {
                    weights[*slot] = self.weight(arc);
                }
                *slot += 1;
            }
        }
        Self::new(offsets, targets, weights)
    }
}
