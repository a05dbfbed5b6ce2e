//! A graph's weights as sparse matrices, and what products with them cost.

use nodelens_graph_core::{Adjacency, Graph};
use nodelens_numerics::dense::Real;
use nodelens_numerics::sparse::{LANES, Sparse};
use rayon::prelude::*;

use crate::{Cost, Operation};

/// The edge weights of a graph, scaled to a mean of 1 so that no sum overflows.
pub(crate) struct Weights<'a> {
    pub arcs: &'a Adjacency,
    unit: f64,
    /// The total weight at each node.
    pub strengths: Vec<f64>,
}

impl<'a> Weights<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        Self::of_arcs(graph.outgoing())
    }

    pub fn of_arcs(arcs: &'a Adjacency) -> Self {
        let unit = arcs.weights().map_or(1.0, |weights| {
            let largest = weights.iter().copied().fold(0.0, f64::max);
            largest * (weights.iter().map(|w| w / largest).sum::<f64>() / weights.len() as f64)
        });
        let mut weights = Self { arcs, unit: unit.max(f64::MIN_POSITIVE), strengths: Vec::new() };
        let strength = |node| arcs.arcs(node).map(|arc| weights.get(arc)).sum();
        weights.strengths = (0..arcs.node_count() as u32).into_par_iter().map(strength).collect();
        weights
    }

    pub fn get(&self, arc: usize) -> f64 {
        (self.arcs.weight(arc) / self.unit).max(1e-30)
    }

    /// The matrix that has `entry(row, column, weight)` wherever there is an edge.
    pub fn matrix<T: Real>(&self, entry: impl Fn(usize, usize, f64) -> T + Sync) -> Sparse<'a, T> {
        let values = self.arcs.map_arcs(|u, v, arc| entry(u as usize, v as usize, self.get(arc)));
        Sparse::new(self.arcs.offsets(), self.arcs.targets(), values)
    }

    /// `D^(−½)·A·D^(−½)`, whose spectrum lies in `[-1, 1]`.
    pub fn normalized<T: Real>(&self, cast: fn(f64) -> T) -> Sparse<'a, T> {
        self.matrix(|u, v, weight| cast(weight / (self.strengths[u] * self.strengths[v]).sqrt()))
    }
}

/// One product of a graph's matrix with so many `f32` vectors.
pub(crate) fn product_cost(graph: &Graph, vectors: usize) -> Cost {
    const CACHED_ARC: Operation = Operation::new("sparse product: arc, in cache", 0.7);
    const ARC: Operation = Operation::new("sparse product: arc", 1.5);
    const ROW: Operation = Operation::new("sparse product: row", 8.0);

    let (nodes, arcs) = (graph.node_count() as f64, 2.0 * graph.edge_count() as f64);
    let arc = if nodes < 3e4 { CACHED_ARC } else { ARC };
    (arc * arcs + ROW * nodes) * vectors.div_ceil(LANES) as f64
}

/// So many `products` of one row per node, of `width` columns, with a square matrix.
pub(crate) fn dense_cost(graph: &Graph, width: usize, products: f64) -> Cost {
    const MULTIPLY: Operation = Operation::new("dense product: multiply-add", 0.06);
    const PASS: Operation = Operation::new("dense product: pass over a cell", 4.0);

    let cells = graph.node_count() as f64 * width as f64;
    (MULTIPLY * (cells * width as f64) + PASS * cells) * products
}

/// The eigenvectors of one dense matrix of `size` rows.
pub(crate) fn eigen_cost(size: usize) -> Cost {
    const STEP: Operation = Operation::new("dense eigenvectors: cube of the size", 0.35);
    STEP * (size as f64).powi(3)
}
