//! GraphWave (Donnat et al., KDD 2018).

use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis, aview1};
use nodelens_graph_core::{Cancelled, Graph};
use nodelens_numerics::chebyshev::{self, Terms};
use nodelens_numerics::sparse::{LANES, Lanes};
use nodelens_numerics::{simd, stats};

use crate::weights::{Weights, product_cost};
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Trained};

const SAMPLE: Operation = Operation::new("graphwave: sample a wavelet", 0.07);

/// The paper's two shares of heat that must survive, which set the ratio of the two scales.
const SURVIVING: [f64; 2] = [0.95, 0.80];

settings! {
    /// GraphWave: how heat spreads from a node, summarised without regard to where it goes.
    pub struct GraphWave {
        /// How long heat spreads at the larger of the two scales: about so many hops.
        scale: f64 = 3.0, in 0.01..=1000, try ["1", "3", "10"];
        /// The largest point at which the characteristic function is sampled.
        span: f64 = 100.0, in 0.1..=100_000, try ["20", "100", "500"];
        /// Graphs that would take more seconds of one core than this, by estimate, are refused.
        max_seconds: f64 = 600.0, in 0..=1e9;
    }
}

impl GraphWave {
    /// The heat kernel `exp(−s·L)` at both scales, as series in the normalised adjacency.
    fn kernels(&self) -> [Vec<f64>; 2] {
        SURVIVING.map(|share| {
            let scale = self.scale * share.ln() / SURVIVING[1].ln();
            chebyshev::coefficients(|x| (scale * (x - 1.0)).exp(), 1e-7)
        })
    }
}

/// For `t = step, 2·step, …`, the real and imaginary parts of `Σ (exp(i·t·heat) − 1)` over the rows
/// of `heat`, whose entries lie in `[0, 1]`.
#[inline(always)]
fn characteristic(heat: &[Lanes<f64>], step: f64, points: usize) -> Vec<[Lanes<f64>; 2]> {
    // A short series for a fraction of the angle, then squaring: unlike `sin_cos`, it vectorises.
    let halvings = (8.0 * step).log2().ceil().max(0.0) as i32;
    let fraction = step * 0.5f64.powi(halvings);
    let mut sums = vec![[Lanes::zero(); 2]; points];
    for row in heat {
        // `cos` holds the cosine less 1, which keeps the digits of small angles.
        let (mut cos, mut sin) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let x = fraction * row.0[lane];
            let y = x * x;
            cos[lane] = y * (-0.5 + y * (1.0 / 24.0 + y * (-1.0 / 720.0 + y * (1.0 / 40320.0))));
            sin[lane] = x * (1.0 + y * (-1.0 / 6.0 + y * (1.0 / 120.0 - y * (1.0 / 5040.0))));
        }
        for _ in 0..halvings {
            for lane in 0..LANES {
                let (c, s) = (cos[lane], sin[lane]);
                (cos[lane], sin[lane]) = (c * (2.0 + c) - s * s, 2.0 * s * (1.0 + c));
            }
        }
        let (mut real, mut imaginary) = (cos, sin);
        for [real_sum, imaginary_sum] in &mut sums {
            for lane in 0..LANES {
                let (a, b, c, d) = (real[lane], imaginary[lane], cos[lane], sin[lane]);
                real_sum.0[lane] += a;
                imaginary_sum.0[lane] += b;
                (real[lane], imaginary[lane]) =
                    (a * (1.0 + c) + (c - b * d), b * (1.0 + c) + (d + a * d));
            }
        }
    }
    sums
}

impl Embedder for GraphWave {
    fn about(&self) -> About {
        About {
            name: "graphwave",
            title: "GraphWave",
            family: Family::Structural,
            captures: "the shape of a node's surroundings, from how heat spreads through them",
            ignores_weights: None,
            uses_direction: false,
            walks: false,
            default_dimension: Some(100),
            input_features: &[],
            has_model: false,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let (nodes, [_, longer]) = (graph.node_count(), self.kernels());
        let samples = (nodes as f64).powi(2) * (dimension as f64 + 30.0);
        product_cost(graph, 2 * nodes) * longer.len() as f64 + SAMPLE * samples
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let dimension =
            context.dimension(4096, "further samples of the same curves add nothing")?;
        let (nodes, seconds) = (graph.node_count(), self.cost(graph, dimension).seconds());
        if seconds > self.max_seconds {
            return Err(Error::Refused(format!(
                "graphwave spreads heat from every node to every other, which on these {nodes} \
                 nodes would take about {seconds:.0} seconds of one core; raise `max_seconds` \
                 (now {}), or use refex, lsme or xnetmf",
                self.max_seconds
            )));
        }

        let (matrix, kernels) = (Weights::of(graph).normalized(|entry| entry), self.kernels());
        let points = dimension.div_ceil(4);
        let (step, monitor) = (self.span / points as f64, &context.request.monitor);
        let stage = monitor.stage("spreading heat", nodes);
        let mut vectors = Array2::zeros((nodes, dimension));
        let batches = vectors.axis_chunks_iter_mut(Axis(0), LANES).into_par_iter().enumerate();
        batches.try_for_each(|(batch, mut rows)| -> Result<(), Cancelled> {
            let mut sources = Lanes::zeros(nodes);
            (0..rows.nrows()).for_each(|lane| sources[batch * LANES + lane].0[lane] = 1.0);
            let heat =
                Terms::new(&matrix, -1.0..=1.0, sources).sums(&kernels, || monitor.check())?;
            let samples = [&heat[0], &heat[1]].map(|heat| {
                simd::vectorized(
                    #[inline(always)]
                    || characteristic(heat, step, points),
                )
            });
            for ((lane, column), value) in rows.indexed_iter_mut() {
                let (point, scale, part) = (column / 4, column / 2 % 2, column % 2);
                *value = samples[scale][point][part].0[lane] / (step * (point + 1) as f64);
            }
            stage.advance(rows.nrows())
        })?;
        vectors.axis_iter_mut(Axis(1)).into_par_iter().for_each(|mut column| {
            let mut values = column.to_vec();
            stats::restore_ties(&mut values, 1e-10);
            column.assign(&aview1(&values));
        });
        Ok(vectors.into())
    }
}
