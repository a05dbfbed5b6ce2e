//! Methods that work with the spectrum of a graph's matrices.

mod fastrp;
mod graphwave;
mod netmf;
mod nrp;
mod prone;
mod regularized;
mod spectral;
#[cfg(test)]
mod tests;

pub use fastrp::FastRp;
pub use graphwave::GraphWave;
pub use netmf::NetMf;
pub use nrp::Nrp;
pub use prone::Prone;
pub(crate) use regularized::Spectrum;
pub use spectral::Spectral;

use ndarray::Array2;
use nodelens_graph_core::Graph;
use nodelens_numerics::sparse::{LANES, Sparse, map_panels};
use nodelens_numerics::svd::Operator;

use crate::{Context, Error, Request};

/// A square sparse matrix with its transpose, as the randomised SVD takes it.
struct WithTranspose<'a> {
    forward: Sparse<'a, f32>,
    backward: Sparse<'a, f32>,
    request: &'a Request,
}

impl Operator<Error> for WithTranspose<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.forward.size(), self.forward.size())
    }

    fn times(&self, block: Array2<f32>) -> Result<Array2<f32>, Error> {
        map_panels(block, |_, panel| self.request.check()().map(|()| self.forward.times(&panel)))
    }

    fn gram_times(&self, block: Array2<f32>) -> Result<Array2<f32>, Error> {
        let stage = self.request.monitor.stage("factoring", block.ncols().div_ceil(LANES));
        map_panels(block, |_, panel| {
            self.request.monitor.check()?;
            let product = self.backward.times(&self.forward.times(&panel));
            Ok(stage.advance(1).map(|()| product)?)
        })
    }
}

/// The number of nodes that have edges.
pub(crate) fn joined_nodes(graph: &Graph) -> usize {
    graph.nodes().filter(|&node| graph.degree(node) > 0).count()
}

/// The dimension for a method that factors a matrix with a row for each node that has edges.
fn factor_dimension(graph: &Graph, context: &mut Context) -> Result<usize, Error> {
    let joined = joined_nodes(graph);
    context.dense_dimension(joined, &format!("{joined} nodes have edges"))
}
