//! The geometric Chung-Lu model: an edge's chance is Tᵢ·Tⱼ·(1 − distance)^α, with each T fitted
//! so that the expected degrees are the real ones.

use ndarray::Array2;
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::simd;
use rayon::prelude::*;

/// The fit ends when no expected degree is off by more than this, or after `ROUNDS`.
const TOLERANCE: f64 = 0.001;
const ROUNDS: usize = 500;
/// Matrix entries to a parallel task.
const TASK: usize = 1 << 18;

/// The model at one α, which rises in quarters. Each fit starts from the one before.
pub(super) struct Model {
    /// (1 − distance)^¼.
    roots: Array2<f64>,
    /// (1 − distance)^α.
    closeness: Array2<f64>,
    /// The degrees: one list, or out-degrees and then in-degrees.
    degrees: Vec<Vec<f64>>,
    /// The T of each degree.
    factors: Vec<Vec<f64>>,
}

impl Model {
    /// The model at α = 0. `distances` is symmetric, and is rescaled to run from 0 to 1.
    pub fn new(mut distances: Array2<f64>, degrees: Vec<Vec<f64>>) -> Self {
        let (least, most) = distances.fold((f64::MAX, 0.0), |(a, b), &d| (d.min(a), d.max(b)));
        let range = (most - least).max(f64::MIN_POSITIVE);
        distances.mapv_inplace(|distance| (1.0 - (distance - least) / range).sqrt().sqrt());
        let start =
            |degrees: &Vec<f64>| degrees.iter().map(|&degree| f64::from(degree > 0.0)).collect();
        let factors = degrees.iter().map(start).collect();
        Self { closeness: Array2::ones(distances.dim()), roots: distances, degrees, factors }
    }

    /// Raises α by ¼ and fits again. Returns whether the degrees were met.
    pub fn advance(&mut self, monitor: &Monitor) -> Result<bool, Cancelled> {
        self.closeness *= &self.roots;
        let directed = self.degrees.len() == 2;
        let (mut step, mut last_error) = (if directed { 0.9 } else { 0.25 }, 1.0);
        for _ in 0..ROUNDS {
            monitor.check()?;
            let pulls: Vec<Vec<f64>> =
                self.factors.iter().rev().map(|other| self.pulls(other)).collect();
            let mut error: f64 = 0.0;
            for ((factors, degrees), pulls) in self.factors.iter_mut().zip(&self.degrees).zip(pulls)
            {
                for ((factor, degree), pull) in factors.iter_mut().zip(degrees).zip(pulls) {
                    let expected = *factor * pull;
                    error = error.max((degree - expected).abs());
                    if expected > 0.0 {
                        *factor = (*factor + step * *factor * (degree / expected - 1.0)).min(1e100);
                    }
                }
            }
            if error <= TOLERANCE {
                return Ok(true);
            }
            if directed && error > last_error {
                step *= 0.99;
            }
            last_error = error;
        }
        Ok(false)
    }

    /// Σⱼ Tⱼ·closenessᵢⱼ for each i. As published, the directed fit counts j = i twice.
    fn pulls(&self, factors: &[f64]) -> Vec<f64> {
        let (size, again) = (factors.len(), (self.degrees.len() - 1) as f64);
        let mut pulls: Vec<f64> =
            self.closeness.diag().iter().zip(factors).map(|(g, t)| again * g * t).collect();
        let rows = TASK.div_ceil(size);
        let closeness = self.closeness.as_slice().expect("rows are contiguous");
        pulls.par_chunks_mut(rows).zip(closeness.par_chunks(rows * size)).for_each(
            |(pulls, rows)| {
                simd::vectorized(
                    #[inline(always)]
                    || {
                        for (pull, row) in pulls.iter_mut().zip(rows.chunks_exact(size)) {
                            *pull += simd::dot(row, factors);
                        }
                    },
                );
            },
        );
        pulls
    }

    /// T for each unit of degree, at the source (`end` 0) or the target (`end` 1) of an edge.
    pub fn factor_per_degree(&self, end: usize, at: usize) -> f64 {
        let side = end % self.degrees.len();
        self.factors[side][at] / self.degrees[side][at].max(f64::MIN_POSITIVE)
    }

    /// Calls `add` with every pair and its expected weight. Undirected pairs come once.
    pub fn for_each_pair(&self, mut add: impl FnMut(usize, usize, f64)) {
        let (sources, targets) = (&self.factors[0], &self.factors[self.factors.len() - 1]);
        for (i, row) in self.closeness.rows().into_iter().enumerate() {
            let first = if self.degrees.len() == 2 { 0 } else { i };
            (first..row.len()).for_each(|j| add(i, j, sources[i] * targets[j] * row[j]));
        }
    }
}
