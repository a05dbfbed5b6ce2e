//! ProNE (Zhang et al., IJCAI 2019).

use ndarray::{Array2, Zip, s};
use nodelens_graph_core::{Graph, Monitor};
use nodelens_numerics::chebyshev::{self, Terms};
use nodelens_numerics::sparse::{LANES, map_panels};
use nodelens_numerics::{dense, random};
use rayon::prelude::*;

use super::{Weights, product_cost};
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Request, Trained, vectors};

const MULTIPLY: Operation = Operation::new("prone: dense multiply-add", 0.06);
const PASS: Operation = Operation::new("prone: pass over a cell", 4.0);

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
    fn factor(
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

        let stage = request.monitor.stage("factoring", self.iterations);
        let check = |panel| request.monitor.check().map(|()| panel);
        let width = (dimension + 8).next_multiple_of(LANES).min(strengths.len());
        let mut basis = random::matrix(request.seed, strengths.len(), width);
        for _ in 0..self.iterations {
            let grown =
                map_panels(basis, |_, panel| check(backward.times(&forward.times(&panel))))?;
            let (grown, whitening) = dense::conditioned(grown)?;
            basis = dense::transformed(grown, whitening.mapv(|entry| entry as f32).view());
            stage.advance(1)?;
        }
        principal(map_panels(basis, |_, panel| check(forward.times(&panel)))?, dimension)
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
        Zip::from(smooth.rows_mut())
            .and(&totals)
            .par_for_each(|mut row, &total| row *= total as f32);
        Ok(smooth)
    }
}

/// `U·√Σ` of the first singular triples of `tall`, with rows of length 1.
fn principal(tall: Array2<f32>, count: usize) -> Result<Array2<f32>, Error> {
    let dense::Eigen { values, vectors } = dense::symmetric_eigen(dense::gram(tall.view()).view())?;
    // Directions that hold nothing but rounding stay zero.
    let scale = |&square: &f64| if square > 1e-11 * values[0] { square.powf(-0.25) } else { 0.0 };
    let mut rotation = &vectors.slice(s![.., ..count]) * &values.slice(s![..count]).map(scale);
    dense::fix_signs(&mut rotation);
    let mut result = dense::product(tall.view(), rotation.mapv(|entry| entry as f32).view());
    vectors::normalize_rows(&mut result);
    Ok(result)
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
            has_model: false,
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let (width, rounds) = (dimension + 8, self.iterations as f64);
        let cells = graph.node_count() as f64 * width as f64;
        let dense = MULTIPLY * (cells * width as f64) + PASS * cells;
        product_cost(graph, width) * (2.0 * rounds + 10.0) + dense * (rounds + 4.0)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let joined = graph.nodes().filter(|&node| graph.degree(node) > 0).count();
        let dimension = context.dense_dimension(joined, &format!("{joined} nodes have edges"))?;
        let weights = Weights::of(graph);
        let factors = self.factor(&weights, dimension, context.request)?;
        let smooth = self.smooth(&weights, factors, &context.request.monitor)?;
        Ok(vectors::widen(principal(smooth, dimension)?.view()).into())
    }
}
