//! NetMF (Qiu et al., WSDM 2018), with its matrix sketched after SketchNE (Xie et al., 2023).

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis};
use nodelens_graph_core::{Graph, limits};
use nodelens_numerics::svd::{self, RandomizedSvd};
use nodelens_numerics::{dense, random, simd};

use super::prone::principal;
use super::{Prone, Spectrum, factor_dimension};
use crate::weights::{Weights, eigen_cost};
use crate::{
    About, Context, Cost, Embedder, Error, Family, Operation, Request, Trained, placement, vectors,
};

const MULTIPLY: Operation = Operation::new("netmf: multiply-add", 0.04);
/// Rows of the matrix that a task forms at a time.
const BLOCK_ROWS: usize = 128;
/// The sketch's axes are fitted on so many of its rows for each of its columns.
const ROWS_PER_COLUMN: usize = 2;

settings! {
    /// NetMF: the matrix that DeepWalk approximates by its walks, factored directly.
    pub struct NetMf {
        /// The longest walk whose ends count as near.
        window: usize = 10, in 1..=100, try ["2", "5", "10"];
        /// Negative samples: pairs must meet so many times as often as by chance to weigh much.
        negatives: f64 = 1.0, in 0.01..=100, try ["1", "5"];
        /// The number of eigenvectors that stand for the graph. It is at least the dimension.
        rank: usize = 256, in 1..=1024;
        /// The number of nodes, drawn at random, whose columns stand for the whole matrix.
        landmarks: usize = 4096, in 1024..=16_384;
        /// Whether the vectors are then smoothed as in prone, which helps on dense graphs.
        smooth: bool = false, try ["false", "true"];
    }
}

/// The columns of `ln(1 + max(0, F·C·Fᵀ))` at the landmarks.
struct Sketch {
    /// `F`, with a row per node.
    factors: Array2<f32>,
    /// `F·C`, with a row per landmark.
    landmarks: Array2<f32>,
}

impl Sketch {
    /// Forms the rows whose `factors` are given, a block at a time, and keeps what `keep` makes of
    /// each block, which has `width` columns.
    fn map_rows(
        &self,
        factors: ArrayView2<f32>,
        width: usize,
        keep: impl Fn(Array2<f32>) -> Array2<f32> + Sync,
        request: &Request,
    ) -> Result<Array2<f32>, Error> {
        let stage = request.monitor.stage("sketching the matrix", factors.nrows());
        let mut kept = Array2::zeros((factors.nrows(), width));
        let blocks = kept.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS).into_par_iter();
        blocks.zip(factors.axis_chunks_iter(Axis(0), BLOCK_ROWS)).try_for_each(
            |(mut kept, factors)| {
                let mut rows = dense::product(factors, self.landmarks.t());
                let cells = rows.as_slice_mut().expect("a product is contiguous");
                simd::vectorized(
                    #[inline(always)]
                    || cells.iter_mut().for_each(|cell| *cell = ln(1.0 + cell.max(0.0))),
                );
                kept.assign(&keep(rows));
                stage.advance(factors.nrows())
            },
        )?;
        Ok(kept)
    }
}

/// The natural logarithm of a number that is at least 1, to 10⁻⁵. Unlike `f32::ln`, it vectorises.
#[inline(always)]
pub(super) fn ln(x: f32) -> f32 {
    let exponent = (x.to_bits() >> 23) as i32 - 127;
    let mantissa = f32::from_bits(x.to_bits() & 0x7f_ffff | 1f32.to_bits());
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let u = t * t;
    let series = 2.0 + u * (2.0 / 3.0 + u * (2.0 / 5.0 + u * (2.0 / 7.0 + u * (2.0 / 9.0))));
    exponent as f32 * std::f32::consts::LN_2 + t * series
}

impl NetMf {
    fn factor(
        &self,
        graph: &Graph,
        dimension: usize,
        request: &Request,
    ) -> Result<Array2<f32>, Error> {
        let weights = Weights::of(graph);
        let joined =
            Vec::from_iter((0..graph.node_count()).filter(|&it| weights.strengths[it] > 0.0));
        let rank = self.rank.max(dimension).min(joined.len());
        let Spectrum { values, vectors: mut factors, degrees } =
            Spectrum::of(&weights, rank, request)?;
        let volume: f64 = joined.iter().map(|&node| degrees[node]).sum();
        vectors::scale_rows(&mut factors, |node| (volume / degrees[node]).sqrt());
        // Regularising shrank every eigenvalue. The first is 1 again, as for any walk.
        let gains = values.mapv(|value| {
            let powers = (1..=self.window).map(|steps| (value / values[0]).powi(steps as i32));
            (powers.sum::<f64>().max(0.0) / (self.window as f64 * self.negatives)) as f32
        });

        let sample = |stream: u64, count: usize| {
            let picks =
                random::distinct(&mut random::stream(request.seed, &[stream]), joined.len(), count);
            factors.select(Axis(0), &Vec::from_iter(picks.into_iter().map(|at| joined[at])))
        };
        let (landmarks, rows) =
            (sample(0, self.landmarks), sample(1, ROWS_PER_COLUMN * self.landmarks));
        let sketch = Sketch { landmarks: landmarks * gains, factors };
        let bytes = 4.0 * rows.nrows() as f64 * sketch.landmarks.nrows() as f64;
        limits::check_memory(format_args!("a sketch at {} landmarks", self.landmarks), bytes)?;
        let core = sketch.map_rows(rows.view(), sketch.landmarks.nrows(), |rows| rows, request)?;
        let check = request.check();
        let basis = RandomizedSvd { rank: dimension, iterations: 2, seed: request.seed }
            .basis(&svd::Dense(core.view(), check), &check)?;
        let project = |rows: Array2<f32>| dense::product(rows.view(), basis.view());
        let image = sketch.map_rows(sketch.factors.view(), basis.ncols(), project, request)?;
        let vectors = principal(image, dimension, request)?;
        if self.smooth {
            Prone::default().propagate(&weights, vectors, request)
        } else {
            Ok(vectors)
        }
    }
}

impl Embedder for NetMf {
    fn about(&self) -> About {
        About {
            name: "netmf",
            title: "NetMF",
            family: Family::Proximity,
            captures: "nodes that random walks visit together, without taking the walks",
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let nodes = graph.node_count();
        let [rank, width, landmarks, rows] = [
            self.rank.max(dimension),
            dimension + 16,
            self.landmarks,
            ROWS_PER_COLUMN * self.landmarks,
        ]
        .map(|count| count.min(nodes));
        let per_landmark =
            nodes as f64 * (rank + width) as f64 + (rows * (rank + 4 * width)) as f64;
        let smoothing = Prone::propagation_cost(graph, dimension) * f64::from(self.smooth);
        Spectrum::cost(graph, rank)
            + MULTIPLY * (landmarks as f64 * per_landmark)
            + eigen_cost(width)
            + smoothing
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        placement::train(graph, context, |context| {
            self.factor(graph, factor_dimension(graph, context)?, context.request)
        })
    }
}
