//! The leading eigenvector of a symmetric matrix without negative entries.
//!
//! Lanczos' method takes about the square root of the steps of power iteration, which matters on
//! grids and roads. From the uniform vector it has the same limit, also if the eigenvalue repeats.
//! One eigenpair needs no reorthogonalisation, so a long basis is made twice instead of stored.

use std::sync::Arc;

use nodelens_graph_core::{Cancelled, Stage};
use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

use super::product::ENTRIES;
use super::{Leading, normalize};

/// The basis vectors that are kept.
const STORED: usize = 40;
/// The error at which to stop.
const TOLERANCE: f64 = 1e-10;

/// `multiply(x, y)` sets y to the matrix times x, and returns x·y. It is called at most `products`
/// times.
pub(super) fn leading(
    nodes: usize,
    products: usize,
    mut multiply: impl FnMut(&[f64], &mut [f64]) -> f64,
    stage: &Stage,
) -> Result<Leading, Cancelled> {
    let (mut matrix, mut stored) = (Tridiagonal::default(), Vec::new());
    let uniform = Arc::new(vec![(nodes as f64).sqrt().recip(); nodes]);
    let mut recurrence = Recurrence { previous: uniform.clone(), current: uniform, beta: 0.0 };
    let (mut next_check, mut converged) = (1, false);
    while !converged && matrix.diagonal.len() < products / 2 {
        if stored.len() < STORED {
            stored.push(recurrence.current.clone());
        }
        matrix.diagonal.push(recurrence.step(&mut multiply));
        matrix.beside.push(recurrence.beta);
        stage.advance(1)?;
        let size = matrix.diagonal.len();
        // The error is the residual over the gap to the next eigenvalue, and the steps that it
        // takes to converge grow as one over the root of that gap.
        let residual = TOLERANCE * (16.0 / size as f64).powi(2).clamp(1e-3, 1.0);
        if size == next_check || recurrence.beta <= residual * matrix.diagonal[0] {
            let (value, vector) = matrix.leading(size);
            let excess = recurrence.beta * vector[size - 1] / (residual * value);
            converged = excess <= 1.0;
            // A step seldom gains more than two digits.
            next_check = size + 1 + (size / 32).max(excess.log(100.0) as usize);
        }
    }

    let size = matrix.diagonal.len();
    let (_, shares) = matrix.leading(size);
    let mut vector = vec![0.0; nodes];
    add_scaled(&mut vector, &shares, &stored);
    if let [.., previous, current] = &stored[..]
        && size > STORED
    {
        let beta = matrix.beside[STORED - 2];
        recurrence = Recurrence { previous: previous.clone(), current: current.clone(), beta };
        for &share in &shares[STORED..] {
            recurrence.step(&mut multiply);
            add_scaled(&mut vector, &[share], [&recurrence.current]);
            stage.advance(1)?;
        }
    }
    normalize(&mut vector);
    let error = (!converged).then(|| {
        let mut halfway = matrix.leading(size / 2).1;
        halfway.resize(size, 0.0);
        simd::squared_distance(&shares, &halfway).sqrt()
    });
    Ok(Leading { vector, error })
}

/// The last two basis vectors, from which the next follows.
struct Recurrence {
    previous: Arc<Vec<f64>>,
    current: Arc<Vec<f64>>,
    beta: f64,
}

impl Recurrence {
    /// Moves on by one vector, and returns the diagonal entry of the one it leaves.
    fn step(&mut self, multiply: &mut impl FnMut(&[f64], &mut [f64]) -> f64) -> f64 {
        let mut next = vec![0.0; self.current.len()];
        let alpha = multiply(&self.current, &mut next);
        let squares = add_scaled(&mut next, &[-self.beta, -alpha], [&self.previous, &self.current]);
        self.beta = squares.sqrt();
        let scale = self.beta.max(f64::MIN_POSITIVE).recip();
        next.par_chunks_mut(ENTRIES).for_each(|part| part.iter_mut().for_each(|x| *x *= scale));
        self.previous = std::mem::replace(&mut self.current, next.into());
        alpha
    }
}

/// Adds each of `vectors` times its factor to `sum`, and returns the squared length of that.
fn add_scaled<'a>(
    sum: &mut [f64],
    factors: &[f64],
    vectors: impl IntoIterator<Item = &'a Arc<Vec<f64>>> + Copy + Sync,
) -> f64 {
    parallel::sum(sum.par_chunks_mut(ENTRIES).enumerate().map(|(part, sum)| {
        simd::vectorized(
            #[inline(always)]
            || {
                for (&factor, vector) in factors.iter().zip(vectors) {
                    simd::add_scaled(sum, factor, &vector[part * ENTRIES..]);
                }
                simd::dot(sum, sum)
            },
        )
    }))
}

/// The matrix T as the basis sees it. `beside[i]` joins rows i and i + 1.
#[derive(Default)]
struct Tridiagonal {
    diagonal: Vec<f64>,
    beside: Vec<f64>,
}

impl Tridiagonal {
    /// The leading eigenpair of the first `size` rows, by bisection and inverse iteration.
    fn leading(&self, size: usize) -> (f64, Vec<f64>) {
        let largest = |values: &[f64]| values[..size].iter().copied().fold(0.0, f64::max);
        let mut low = largest(&self.diagonal);
        let mut high = 2.0 * (low + largest(&self.beside));
        while high - low > 1e-15 * high {
            let middle = (low + high) / 2.0;
            let is_above = self.pivots(middle).take(size).all(|pivot| pivot > 0.0);
            (low, high) = if is_above { (low, middle) } else { (middle, high) };
        }
        let pivots: Vec<f64> = self.pivots(high * (1.0 + 1e-15)).take(size).collect();
        let mut vector = vec![1.0; size];
        for _ in 0..3 {
            (1..size).for_each(|i| vector[i] += self.beside[i - 1] / pivots[i - 1] * vector[i - 1]);
            let mut below = 0.0;
            for i in (0..size).rev() {
                below = (vector[i] + self.beside[i] * below) / pivots[i];
                vector[i] = below;
            }
            normalize(&mut vector);
        }
        (high, vector)
    }

    /// The pivots of shift·I − T. All are positive exactly if `shift` is above every eigenvalue.
    fn pivots(&self, shift: f64) -> impl Iterator<Item = f64> {
        self.diagonal.iter().zip(&self.beside).scan(0.0, move |carried, (diagonal, beside)| {
            let pivot = shift - diagonal - *carried;
            *carried = beside * beside / pivot;
            Some(pivot)
        })
    }
}
