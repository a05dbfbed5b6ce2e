//! The leading eigenvectors of the regularised adjacency (Qin and Rohe, NeurIPS 2013).
//!
//! Every degree is raised by a share of the mean degree. Without that, the leading eigenvectors of
//! a real graph each mark one small component or one dangling tree.

use ndarray::{Array1, Array2};
use nodelens_graph_core::Graph;
use nodelens_numerics::parallel;
use nodelens_numerics::sparse::LANES;
use nodelens_numerics::subspace::Subspace;

use crate::weights::{Weights, dense_cost, eigen_cost, product_cost};
use crate::{Cost, Error, Request, vectors};

/// The share of the mean degree that is added to each.
const REGULARIZATION: f64 = 0.1;
/// Products with the graph's matrix. They find the span of the leading eigenvectors, which is all
/// that an embedding needs, long before they tell close eigenvalues apart.
const PRODUCTS: usize = 20;

/// Approximate eigenpairs of `D^(−½)·A·D^(−½)` with raised degrees, largest first.
pub(crate) struct Spectrum {
    pub values: Array1<f64>,
    /// One unit vector per column. Nodes without edges have zeros.
    pub vectors: Array2<f32>,
    /// The raised degrees.
    pub degrees: Vec<f64>,
}

impl Spectrum {
    fn solver(count: usize, seed: u64) -> Subspace {
        Subspace { count, tolerance: 5e-3, products: PRODUCTS, seed }
    }

    /// Finds `count` pairs, which must be no more than the nodes.
    pub fn of(weights: &Weights, count: usize, request: &Request) -> Result<Self, Error> {
        let strengths = &weights.strengths;
        let joined = strengths.iter().filter(|&&strength| strength > 0.0).count();
        let raise = REGULARIZATION * strengths.iter().sum::<f64>() / joined as f64;
        let degrees = Vec::from_iter(strengths.iter().map(|strength| strength + raise));
        let matrix =
            weights.matrix(|u, v, weight| (weight / (degrees[u] * degrees[v]).sqrt()) as f32);
        let solver = Self::solver(count, request.seed);
        let stage =
            request.monitor.stage("finding eigenvectors", PRODUCTS * solver.block() / LANES);
        let none = vec![0.0; degrees.len()];
        let mut pairs = solver.solve(&matrix, &none, || Ok(stage.advance(1)?), request.check())?;
        vectors::scale_rows(&mut pairs.vectors, |node| f64::from(strengths[node] > 0.0));
        Ok(Self { values: pairs.values, vectors: pairs.vectors, degrees })
    }

    pub fn cost(graph: &Graph, count: usize) -> Cost {
        let block = Self::solver(count, 0).block().min(graph.node_count());
        product_cost(graph, block) * (PRODUCTS + 1) as f64
            + dense_cost(graph, block, 6.0)
            + eigen_cost(block) * 3.0
    }

    /// The largest eigenvalue, after the first, that a random graph with these degrees would have.
    ///
    /// It is twice the root of the rate at which squared entries branch out along paths. For a
    /// graph whose nodes all have degree d, that gives the known 2·√(d − 1)/d.
    pub fn noise_level(&self, weights: &Weights) -> f64 {
        let of_nodes = |nodes: std::ops::Range<usize>| {
            let mut totals = vec![0.0; 2];
            for node in nodes {
                let (mut sum, mut repeats) = (0.0, 0.0);
                for arc in weights.arcs.arcs(node as u32) {
                    let other = weights.arcs.targets()[arc] as usize;
                    let square =
                        weights.get(arc).powi(2) / (self.degrees[node] * self.degrees[other]);
                    (sum, repeats) = (sum + square, repeats + square * square);
                }
                totals[0] += sum;
                totals[1] += sum * sum - repeats;
            }
            totals
        };
        let totals =
            parallel::reduce(0..self.degrees.len(), 1024, &of_nodes, &parallel::add_vectors);
        2.0 * (totals[1] / totals[0]).max(0.0).sqrt()
    }
}
