//! Summaries of vectors over each node's neighbours.

use ndarray::{Array2, ArrayView2, Zip};
use nodelens_graph_core::{Adjacency, Graph, Monitor};
use nodelens_numerics::sparse::{LANES, Lanes, Sparse, map_panels};
use rayon::prelude::*;

use crate::Error;
use crate::weights::Weights;

/// One step along the edges, as a matrix that can be applied to a vector per node.
pub struct Propagation<'a> {
    matrix: Sparse<'a, f32>,
    monitor: &'a Monitor,
}

impl<'a> Propagation<'a> {
    /// Gives each node the weighted mean of its neighbours, or 0 if it has none.
    pub(crate) fn mean(weights: &Weights<'a>, monitor: &'a Monitor) -> Self {
        let matrix = weights.matrix(|node, _, weight| (weight / weights.strengths[node]) as f32);
        Self { matrix, monitor }
    }

    /// The mean over the neighbours or, if `graph` is directed, that over the targets of a node's
    /// arcs and that over their sources.
    pub fn means_each_way(graph: &'a Graph, monitor: &'a Monitor) -> Vec<Self> {
        let ways = [graph.outgoing(), graph.incoming()];
        let ways = &ways[..if graph.is_directed() { 2 } else { 1 }];
        ways.iter().map(|arcs| Self::mean(&Weights::of_arcs(arcs), monitor)).collect()
    }

    /// The adjacency with a loop at each node, divided on both sides by the roots of the degrees.
    pub(crate) fn symmetric(weights: &Weights<'a>, monitor: &'a Monitor) -> Self {
        let roots = Vec::from_iter(weights.strengths.iter().map(|total| (total + 1.0).sqrt()));
        let mut matrix = weights.matrix(|u, v, weight| (weight / (roots[u] * roots[v])) as f32);
        matrix.diagonal = roots.iter().map(|root| root.powi(-2) as f32).collect();
        Self { matrix, monitor }
    }

    /// Takes one step.
    pub fn step(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        self.series(vectors, &[0.0, 1.0])
    }

    /// The sum over `k` of `shares[k]` times the vectors after `k` steps.
    pub fn series(&self, vectors: ArrayView2<f32>, shares: &[f64]) -> Result<Array2<f32>, Error> {
        let (&last, earlier) = shares.split_last().expect("a series has a term");
        let products = earlier.len() * vectors.ncols().div_ceil(LANES);
        let stage = self.monitor.stage("spreading over the edges", products);
        map_panels(vectors.as_standard_layout().into_owned(), |_, panel| {
            // Horner's rule, which needs no pass beside the products.
            let scaled = |share: f64| -> Vec<Lanes<f32>> {
                let rows = panel.par_iter().with_min_len(1 << 12);
                rows.map(|row| Lanes(row.0.map(|x| share as f32 * x))).collect()
            };
            let mut sum = scaled(last);
            for &share in earlier.iter().rev() {
                self.monitor.check()?;
                let mut next = scaled(share);
                self.matrix.update(&sum, &mut next, [1.0, 0.0, 1.0]);
                sum = next;
                stage.advance(1)?;
            }
            Ok(sum)
        })
    }

    /// `own` times the vectors, and the rest times their mean after each of so many `steps`.
    pub fn smooth(
        &self,
        vectors: ArrayView2<f32>,
        steps: usize,
        own: f64,
    ) -> Result<Array2<f32>, Error> {
        let mut shares = vec![(1.0 - own) / steps as f64; steps + 1];
        shares[0] = own;
        self.series(vectors, &shares)
    }
}

/// Gives each node the largest value among its neighbours in each column, or 0 if it has none.
pub(crate) fn maxima(arcs: &Adjacency, vectors: ArrayView2<f32>) -> Array2<f32> {
    let (vectors, width) = (vectors.as_standard_layout(), vectors.ncols());
    let cells = vectors.as_slice().expect("the standard layout is contiguous");
    let mut maxima = Array2::zeros(vectors.dim());
    Zip::indexed(maxima.rows_mut()).par_for_each(|node, largest| {
        let largest = largest.into_slice().expect("rows are contiguous");
        let neighbors = arcs.neighbors(node as u32).iter();
        let mut rows = neighbors.map(|&other| &cells[other as usize * width..][..width]);
        rows.next().into_iter().for_each(|first| largest.copy_from_slice(first));
        rows.for_each(|row| {
            largest.iter_mut().zip(row).for_each(|(most, &x)| *most = x.max(*most))
        });
    });
    maxima
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;
    use nodelens_graph_core::Direction;

    #[test]
    fn a_path_and_a_lone_node_have_these_means_and_maxima() {
        let graph = Graph::from_edges(4, [(0, 1), (1, 2)], Direction::Undirected).unwrap();
        let (values, monitor) = (array![[2.0], [-4.0], [8.0], [5.0]], Monitor::default());
        let mean = Propagation::mean(&Weights::of(&graph), &monitor);
        assert_eq!(mean.step(values.view()).unwrap(), array![[-4.0], [5.0], [-4.0], [0.0]]);
        let own_and_two_steps = mean.series(values.view(), &[1.0, 0.0, 2.0]).unwrap();
        assert_eq!(own_and_two_steps, array![[12.0], [-12.0], [18.0], [5.0]]);
        assert_eq!(maxima(graph.outgoing(), values.view()), array![[-4.0], [8.0], [-4.0], [0.0]]);
    }
}
