//! An embedding's standardised rows, and the passes over pairs that read all its dimensions.

use ndarray::ArrayView2;
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

use super::pairs::Pairs;
use crate::scale::Spread;

/// Rows are padded to a multiple of this many values, so that they are whole vectors.
pub(super) const LANES: usize = 16;
/// Pairs to a parallel task.
pub(super) const TASK: usize = 8192;

/// The z-scores of an embedding.
#[derive(Debug)]
pub(super) struct Space {
    values: Vec<f32>,
    stride: usize,
    /// How each dimension was standardised.
    pub spreads: Vec<Spread>,
    /// Each node's largest squared z-score: high for the nodes that can sway a correlation.
    pub leverage: Vec<f32>,
}

impl Space {
    pub fn new(embedding: ArrayView2<f64>) -> Self {
        let spreads = Spread::of_columns(embedding);
        let stride = spreads.len().next_multiple_of(LANES);
        let mut values = vec![0.0; embedding.nrows() * stride];
        let source = embedding.to_slice().expect("rows are contiguous").par_chunks(spreads.len());
        let rows = values.par_chunks_mut(stride).zip(source).with_min_len(1024);
        let leverage = rows.map(|(row, source)| {
            for ((z, &value), spread) in row.iter_mut().zip(source).zip(&spreads) {
                *z = spread.standardize(value) as f32;
            }
            row.iter().fold(0.0, |largest, z| (z * z).max(largest))
        });
        Self { leverage: leverage.collect(), values, stride, spreads }
    }

    /// The padded rows of a pair of nodes.
    #[inline(always)]
    pub fn rows(&self, [a, b]: [u32; 2]) -> [&[f32]; 2] {
        let (a, b) = (a as usize * self.stride, b as usize * self.stride);
        [&self.values[a..a + self.stride], &self.values[b..b + self.stride]]
    }

    /// The distance of each pair when the dimensions have `weights`.
    pub fn distances(&self, pairs: &Pairs, weights: &[f64]) -> Vec<f32> {
        let mut weights: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
        weights.resize(self.stride, 0.0);
        let weights = weights.as_chunks::<LANES>().0;
        let mut distances = vec![0.0; pairs.ends.len()];
        let tasks = distances.par_chunks_mut(TASK).zip(pairs.ends.par_chunks(TASK));
        tasks.for_each(|(distances, ends)| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (distance, &ends) in distances.iter_mut().zip(ends) {
                        let [a, b] = self.rows(ends);
                        let (a, b) = (a.as_chunks::<LANES>().0, b.as_chunks::<LANES>().0);
                        let mut sums = [0.0; LANES];
                        for ((a, b), w) in a.iter().zip(b).zip(weights) {
                            for lane in 0..LANES {
                                sums[lane] += w[lane] * (a[lane] - b[lane]) * (a[lane] - b[lane]);
                            }
                        }
                        *distance = simd::sum_pairs(&sums, &sums, |sum, _| sum).sqrt();
                    }
                },
            );
        });
        distances
    }

    /// The correlation of the weighted distances with the feature distances.
    pub fn correlation(&self, pairs: &Pairs, weights: &[f64]) -> f64 {
        Correlation::of(pairs, &self.distances(pairs, weights)).r
    }

    /// The correlation at `weights`, and its derivative by each weight.
    pub fn slopes(&self, pairs: &Pairs, weights: &[f64]) -> (f64, Vec<f64>) {
        let distances = self.distances(pairs, weights);
        let fit = Correlation::of(pairs, &distances);
        // The root has no finite slope at 0.
        let floor = (1e-3 * fit.mean).max(1e-12) as f32;
        let [by_target, by_distance, mean] =
            [fit.by_target, fit.by_distance, fit.mean].map(|v| v as f32);
        let task = |task: std::ops::Range<usize>| {
            let mut sums = vec![0.0f32; self.stride];
            simd::vectorized(
                #[inline(always)]
                || {
                    for at in task {
                        let (x, y) = (pairs.targets[at], distances[at]);
                        let factor = (by_target * x - by_distance * (y - mean)) / y.max(floor);
                        let [a, b] = self.rows(pairs.ends[at]);
                        let (a, b) = (a.as_chunks::<LANES>().0, b.as_chunks::<LANES>().0);
                        for ((sums, a), b) in
                            sums.as_chunks_mut::<LANES>().0.iter_mut().zip(a).zip(b)
                        {
                            let gaps: [f32; LANES] = std::array::from_fn(|i| a[i] - b[i]);
                            *sums = std::array::from_fn(|i| sums[i] + factor * gaps[i] * gaps[i]);
                        }
                    }
                },
            );
            sums[..weights.len()].iter().map(|&sum| f64::from(sum) / 2.0).collect()
        };
        (fit.r, parallel::reduce(0..distances.len(), TASK, &task, &parallel::add_vectors))
    }
}

/// Weighted sums over pairs, of their feature distances `x` and embedded distances `y`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sums {
    pub mass: f64,
    pub xx: f64,
    pub y: f64,
    pub yy: f64,
    pub xy: f64,
}

/// Pearson's r, whose derivative by one `y` is `by_target·x − by_distance·(y − mean)`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Correlation {
    pub r: f64,
    pub mean: f64,
    pub by_target: f64,
    pub by_distance: f64,
}

impl Correlation {
    /// From sums in which `x` has mean 0. Distances that do not vary give 0.
    pub fn new(Sums { mass, xx, y, yy, xy }: Sums) -> Self {
        let (mean, scatter) = (y / mass, yy - y * y / mass);
        if !(scatter > 1e-10 * yy && xx > 0.0) {
            return Self::default();
        }
        let by_target = (xx * scatter).sqrt().recip();
        let r = (xy * by_target).clamp(-1.0, 1.0);
        Self { r, mean, by_target, by_distance: r / scatter }
    }

    fn of(pairs: &Pairs, distances: &[f32]) -> Self {
        let mut sums = Sums { mass: distances.len() as f64, ..Sums::default() };
        for (&x, &y) in pairs.targets.iter().zip(distances) {
            let (x, y) = (f64::from(x), f64::from(y));
            (sums.xx, sums.y) = (sums.xx + x * x, sums.y + y);
            (sums.yy, sums.xy) = (sums.yy + y * y, sums.xy + x * y);
        }
        Self::new(sums)
    }
}
