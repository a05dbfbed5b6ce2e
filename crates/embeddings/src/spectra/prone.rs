//! ProNE (Zhang et al., IJCAI 2019).

use ndarray::Array2;
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::chebyshev::{self, Terms};
use nodelens_numerics::dense;
use nodelens_numerics::sparse::{LANES, map_panels};
use nodelens_numerics::svd::{self, Operator, RandomizedSvd};
use rayon::prelude::*;

use super::{WithTranspose, factor_dimension};
use crate::weights::{Weights, dense_cost, eigen_cost, product_cost};
use crate::{About, Context, Cost, Embedder, Error, Family, Request, Trained, placement, vectors};

settings! {
    /// ProNE: a factorisation of the edges, then smoothed over the graph.
    pub struct Prone {
        /// The eigenvalue of the Laplacian on which the smoothing filter is centred.
        mu: f64 = 0.2, in 0..=2, try ["0", "0.2", "0.5"];
        /// How sharp that filter is.
        theta: f64 = 0.5, in 0.01..=10, try ["0.2", "0.5", "2"];
        /// Power iterations of the randomised factorisation.
        iterations: usize = 5, in 1..=100;
    }
}

impl Prone {
    /// Factors the matrix of `ln(step probability / noise probability)` over the edges.
    pub(crate) fn factor(
        &self,
        weights: &Weights,
        dimension: usize,
        request: &Request,
    ) -> Result<Array2<f32>, Error> {
        let (arcs, strengths) = (weights.arcs, &weights.strengths);
        let arrivals = |node: u32| {
            let step = |arc: usize| weights.get(arc) / strengths[arcs.targets()[arc] as usize];
            arcs.arcs(node).map(step).sum::<f64>().powf(0.75)
        };
        let noise: Vec<_> = (0..strengths.len() as u32).into_par_iter().map(arrivals).collect();
        let total: f64 = noise.iter().sum();
        let logs = |(strength, noise): (&f64, &f64)| [(total / strength).ln(), noise.ln()];
        let logs: Vec<[f64; 2]> = strengths.par_iter().zip(&noise).map(logs).collect();
        let entry = |u: usize, v: usize, weight: f64| {
            (logs[u][0] - logs[v][1] + if weight == 1.0 { 0.0 } else { weight.ln() }) as f32
        };
        let (forward, backward) = (weights.matrix(entry), weights.matrix(|u, v, w| entry(v, u, w)));
        let matrix = WithTranspose { forward, backward, request };
        let svd =
            RandomizedSvd { rank: dimension, iterations: self.iterations, seed: request.seed };
        principal(matrix.times(svd.basis(&matrix, &request.check())?)?, dimension, request)
    }

    pub(crate) fn factor_cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let (width, rounds) = ((dimension + 8).min(graph.node_count()), self.iterations as f64);
        product_cost(graph, width) * (2.0 * rounds + 1.0)
            + dense_cost(graph, width, rounds + 2.0)
            + eigen_cost(width) * 2.0
    }

    /// The smoothed `vectors`, turned to their principal axes.
    pub(super) fn propagate(
        &self,
        weights: &Weights,
        vectors: Array2<f32>,
        request: &Request,
    ) -> Result<Array2<f32>, Error> {
        let dimension = vectors.ncols();
        principal(self.smooth(weights, vectors, &request.monitor)?, dimension, request)
    }

    pub(super) fn propagation_cost(graph: &Graph, dimension: usize) -> Cost {
        let width = dimension.min(graph.node_count());
        product_cost(graph, width) * 9.0 + dense_cost(graph, width, 2.0) + eigen_cost(width)
    }

    /// Multiplies by `(A + I)·(I − g(L))`, where `g` is the paper's band-pass filter.
    fn smooth(
        &self,
        weights: &Weights,
        vectors: Array2<f32>,
        monitor: &Monitor,
    ) -> Result<Array2<f32>, Error> {
        let totals: Vec<_> = weights.strengths.iter().map(|strength| strength + 1.0).collect();
        let mut walk = weights.matrix(|u, _, weight| (weight / totals[u]) as f32);
        walk.diagonal = totals.iter().map(|total| total.recip() as f32).collect();
        // The filter and the last step are one function of the walk's eigenvalue `x`.
        let filter =
            |x: f64| x * (1.0 - (self.theta * (1.0 - (1.0 - self.mu - x).powi(2) / 2.0)).exp());
        let series = [chebyshev::coefficients(filter, 1e-4 * self.theta)];
        let stage = monitor.stage("smoothing", vectors.ncols().div_ceil(LANES));
        let mut smooth = map_panels(vectors, |_, panel| {
            let mut sums =
                Terms::new(&walk, -1.0..=1.0, panel).sums(&series, || monitor.check())?;
            stage.advance(1).map(|()| sums.remove(0))
        })?;
        vectors::scale_rows(&mut smooth, |node| totals[node]);
        Ok(smooth)
    }
}

/// `U·√Σ` of the first singular triples of `tall`, with rows of length 1.
pub(super) fn principal(
    tall: Array2<f32>,
    count: usize,
    request: &Request,
) -> Result<Array2<f32>, Error> {
    let axes = svd::axes(tall.view(), count, 0.5, &request.check())?;
    Ok(vectors::unit_rows(dense::try_product(tall.view(), axes.view(), &request.check())?))
}

impl Embedder for Prone {
    fn about(&self) -> About {
        About {
            name: "prone",
            title: "ProNE",
            family: Family::Proximity,
            captures: "communities, from a factorisation of the edges that is then smoothed",
            ignores_weights: None,
            uses_direction: false,
            walks: false,
            default_dimension: Some(128),
            input_features: &[],
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        self.factor_cost(graph, dimension) + Self::propagation_cost(graph, dimension)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        placement::train(graph, context, |context| {
            let (dimension, weights) = (factor_dimension(graph, context)?, Weights::of(graph));
            let factors = self.factor(&weights, dimension, context.request)?;
            self.propagate(&weights, factors, context.request)
        })
    }
}
