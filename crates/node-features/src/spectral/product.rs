//! The product of a graph's adjacency matrix with one vector.

use nodelens_graph_core::Adjacency;
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

/// The rows that one task takes.
const ROWS: usize = 1024;
/// The entries of a vector that one task takes, where no matrix is involved.
pub(super) const ENTRIES: usize = 1 << 13;

pub(super) struct Matrix<'a> {
    arcs: &'a Adjacency,
    /// The rows of each task: long ones as they come, then short ones by length. That makes the
    /// end of a row predictable, which halves the time on a sparse graph.
    order: Vec<u16>,
    /// The fewest tasks that are worth handing to another thread.
    together: usize,
}

impl<'a> Matrix<'a> {
    pub fn new(arcs: &'a Adjacency) -> Self {
        const LONG: usize = 24;
        let mut order = vec![0; arcs.node_count()];
        let together = (1 << 14) * order.len() / ROWS / (arcs.targets().len() + order.len()).max(1);
        order.par_chunks_mut(ROWS).with_min_len(8).enumerate().for_each(|(task, order)| {
            let group = |row| LONG.saturating_sub(arcs.degree((task * ROWS + row) as u32));
            let mut next = [0; LONG + 2];
            (0..order.len()).for_each(|row| next[group(row) + 1] += 1);
            (0..=LONG).for_each(|group| next[group + 1] += next[group]);
            for row in 0..order.len() {
                order[next[group(row)]] = row as u16;
                next[group(row)] += 1;
            }
        });
        Self { arcs, order, together }
    }

    /// Sets `product` to the matrix times `vector`, and returns its dot product with `vector`.
    pub fn multiply(&self, vector: &[f64], product: &mut [f64]) -> f64 {
        let tasks = product.par_chunks_mut(ROWS).zip(self.order.par_chunks(ROWS)).enumerate();
        parallel::sum(tasks.with_min_len(self.together).map(|(task, (product, order))| {
            let (offsets, targets) = (&self.arcs.offsets()[task * ROWS..], self.arcs.targets());
            let value = |&other: &u32| vector[other as usize];
            for row in order.iter().map(|&row| usize::from(row)) {
                let arcs = offsets[row]..offsets[row + 1];
                product[row] = if let Some(weights) = self.arcs.weights() {
                    let terms = targets[arcs.clone()].iter().zip(&weights[arcs]);
                    terms.map(|(other, weight)| weight * value(other)).sum()
                } else {
                    // Adding four values to each other first shortens the chain of additions.
                    let (fours, rest) = targets[arcs].as_chunks();
                    let four =
                        |[a, b, c, d]: &[u32; 4]| (value(a) + value(b)) + (value(c) + value(d));
                    let sum = fours.iter().fold(0.0, |sum, others| sum + four(others));
                    rest.iter().fold(sum, |sum, other| sum + value(other))
                };
            }
            simd::dot(product, &vector[task * ROWS..][..product.len()])
        }))
    }
}
