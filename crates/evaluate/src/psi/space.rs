//! An embedding's standardised rows, and the passes over pairs that read all its dimensions.

use std::ops::Range;

use ndarray::ArrayView2;
use nodelens_models::Spread;
use nodelens_numerics::parallel;
use nodelens_numerics::simd::{self, Simd, WithSimd};
use rayon::prelude::*;

use super::pairs::Pairs;

/// Rows are padded to a multiple of this many values, so that they are whole vectors.
const LANES: usize = 16;
/// Pairs to a parallel task.
const TASK: usize = 8192;

/// Values that fill one cache line, so that no vector straddles two.
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LANES]);

/// The z-scores of an embedding.
#[derive(Debug)]
pub(super) struct Space {
    values: Vec<Line>,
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
        let mut values = vec![Line([0.0; LANES]); embedding.nrows() * stride / LANES];
        let source = embedding.to_slice().expect("rows are contiguous").par_chunks(spreads.len());
        let rows = bytemuck::cast_slice_mut::<_, f32>(&mut values)
            .par_chunks_mut(stride)
            .zip(source)
            .with_min_len(1024);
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
        let values: &[f32] = bytemuck::cast_slice(&self.values);
        [&values[a..a + self.stride], &values[b..b + self.stride]]
    }

    /// The distance of each pair at `weights`, with `smoothing` added under the root.
    fn distances(&self, pairs: &Pairs, weights: &[f64], smoothing: f32) -> Vec<f32> {
        let mut weights: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
        weights.resize(self.stride, 0.0);
        let mut distances = vec![0.0; pairs.ends.len()];
        distances.par_chunks_mut(TASK).zip(pairs.ends.par_chunks(TASK)).for_each(|(out, ends)| {
            simd::arch().dispatch(SquaredDistances { space: self, ends, weights: &weights, out });
            out.iter_mut().for_each(|distance| *distance = (*distance + smoothing).sqrt());
        });
        distances
    }

    /// The correlation of the weighted distances with the feature distances.
    pub fn correlation(&self, pairs: &Pairs, weights: &[f64]) -> f64 {
        Correlation::of(pairs, &self.distances(pairs, weights, 0.0)).r
    }

    /// The correlation of the smoothed distances, and its derivative by each weight.
    pub fn slopes(&self, pairs: &Pairs, weights: &[f64], smoothing: f32) -> (f64, Vec<f64>) {
        let mut factors = self.distances(pairs, weights, smoothing);
        let Correlation { r, mean, by_target, by_distance } = Correlation::of(pairs, &factors);
        let [mean, by_target, by_distance] = [mean, by_target, by_distance].map(|v| v as f32);
        for (y, x) in factors.iter_mut().zip(&pairs.targets) {
            *y = (by_target * x - by_distance * (*y - mean)) / (2.0 * *y);
        }
        let task = |task: Range<usize>| {
            let (ends, factors) = (&pairs.ends[task.clone()], &factors[task]);
            let sums = simd::arch().dispatch(SquaredGaps { space: self, ends, factors });
            sums[..weights.len()].iter().map(|&sum| f64::from(sum)).collect()
        };
        (r, parallel::reduce(0..factors.len(), TASK, &task, &parallel::add_vectors))
    }

    #[inline(always)]
    fn gaps<S: Simd>(&self, s: S, ends: [u32; 2]) -> impl Iterator<Item = S::f32s> {
        let [a, b] = self.rows(ends);
        let (a, b) = (S::as_simd_f32s(a).0, S::as_simd_f32s(b).0);
        a.iter().zip(b).map(
            #[inline(always)]
            move |(&a, &b)| s.sub_f32s(a, b),
        )
    }
}

/// Sums each pair's squared gaps over the dimensions, with `weights`.
struct SquaredDistances<'a> {
    space: &'a Space,
    ends: &'a [[u32; 2]],
    weights: &'a [f32],
    out: &'a mut [f32],
}

impl WithSimd for SquaredDistances<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, s: S) {
        for (out, &ends) in self.out.iter_mut().zip(self.ends) {
            let mut sum = s.splat_f32s(0.0);
            for (gap, &weight) in self.space.gaps(s, ends).zip(S::as_simd_f32s(self.weights).0) {
                sum = s.mul_add_e_f32s(s.mul_f32s(weight, gap), gap, sum);
            }
            *out = s.reduce_sum_f32s(sum);
        }
    }
}

/// Sums each dimension's squared gaps over the pairs, with `factors`.
struct SquaredGaps<'a> {
    space: &'a Space,
    ends: &'a [[u32; 2]],
    factors: &'a [f32],
}

impl WithSimd for SquaredGaps<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, s: S) -> Vec<f32> {
        // Pairs take turns at several rows of sums, so that none waits for the one before it.
        const ROWS: usize = 4;
        let stride = self.space.stride;
        let mut lines = vec![Line([0.0; LANES]); ROWS * stride / LANES];
        let rows: &mut [f32] = bytemuck::cast_slice_mut(&mut lines);
        for (at, (&ends, &factor)) in self.ends.iter().zip(self.factors).enumerate() {
            let sums = S::as_mut_simd_f32s(&mut rows[at % ROWS * stride..]).0;
            for (gap, sum) in self.space.gaps(s, ends).zip(sums) {
                *sum = s.mul_add_e_f32s(s.mul_f32s(s.splat_f32s(factor), gap), gap, *sum);
            }
        }
        (0..stride).map(|at| rows[at..].iter().step_by(stride).sum()).collect()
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

impl Sums {
    /// With a mass of 1 for each pair. It adds in independent lanes, which vectorises.
    pub fn of(x: &[f32], y: &[f32]) -> Self {
        const WIDTH: usize = 128;
        let mut lanes = [[0.0; WIDTH]; 4];
        simd::vectorized(
            #[inline(always)]
            || {
                for (x, y) in x.chunks(WIDTH).zip(y.chunks(WIDTH)) {
                    for (lane, (&x, &y)) in (0..WIDTH).zip(x.iter().zip(y)) {
                        let (x, y) = (f64::from(x), f64::from(y));
                        for (sums, term) in lanes.iter_mut().zip([x * x, y, y * y, x * y]) {
                            sums[lane] += term;
                        }
                    }
                }
            },
        );
        let [xx, y, yy, xy] = lanes.map(|sums| sums.iter().sum());
        Self { mass: x.len() as f64, xx, y, yy, xy }
    }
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
        Self::new(Sums::of(&pairs.targets, distances))
    }
}
