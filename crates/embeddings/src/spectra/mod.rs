//! Methods that work with the spectrum of a graph's matrices.

mod graphwave;
mod prone;
mod spectral;
#[cfg(test)]
mod tests;

pub use graphwave::GraphWave;
pub use prone::Prone;
pub use spectral::Spectral;

use nodelens_graph_core::{Adjacency, Graph};
use nodelens_numerics::dense::Real;
use nodelens_numerics::sparse::{LANES, Sparse};
use rayon::prelude::*;

use crate::{Cost, Operation};

/// The edge weights of an undirected graph, scaled to a mean of 1 so that no sum overflows.
struct Weights<'a> {
    arcs: &'a Adjacency,
    unit: f64,
    /// The total weight at each node.
    strengths: Vec<f64>,
}

impl<'a> Weights<'a> {
    fn of(graph: &'a Graph) -> Self {
        let arcs = graph.outgoing();
        let unit = arcs.weights().map_or(1.0, |weights| {
            let largest = weights.iter().copied().fold(0.0, f64::max);
            largest * (weights.iter().map(|w| w / largest).sum::<f64>() / weights.len() as f64)
        });
        let mut weights = Self { arcs, unit: unit.max(f64::MIN_POSITIVE), strengths: Vec::new() };
        let strength = |node| arcs.arcs(node).map(|arc| weights.get(arc)).sum();
        weights.strengths = graph.nodes().into_par_iter().map(strength).collect();
        weights
    }

    fn get(&self, arc: usize) -> f64 {
        (self.arcs.weight(arc) / self.unit).max(1e-30)
    }

    /// The matrix that has `entry(row, column, weight)` wherever there is an edge.
    fn matrix<T: Real>(&self, entry: impl Fn(usize, usize, f64) -> T + Sync) -> Sparse<'a, T> {
        let values = self.arcs.map_arcs(|u, v, arc| entry(u as usize, v as usize, self.get(arc)));
        Sparse::new(self.arcs.offsets(), self.arcs.targets(), values)
    }

    /// `D^(−½)·A·D^(−½)`, whose spectrum lies in `[-1, 1]`.
    fn normalized<T: Real>(&self, cast: fn(f64) -> T) -> Sparse<'a, T> {
        self.matrix(|u, v, weight| cast(weight / (self.strengths[u] * self.strengths[v]).sqrt()))
    }
}

/// One product of a graph's matrix with so many `f32` vectors.
fn product_cost(graph: &Graph, vectors: usize) -> Cost {
    const CACHED_ARC: Operation = Operation::new("sparse product: arc, in cache", 0.7);
    const ARC: Operation = Operation::new("sparse product: arc", 1.5);
    const ROW: Operation = Operation::new("sparse product: row", 8.0);

    let (nodes, arcs) = (graph.node_count() as f64, 2.0 * graph.edge_count() as f64);
    let arc = if nodes < 3e4 { CACHED_ARC } else { ARC };
    (arc * arcs + ROW * nodes) * vectors.div_ceil(LANES) as f64
}
