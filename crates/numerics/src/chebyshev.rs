//! Functions of a sparse matrix, applied through Chebyshev polynomials.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use ndarray::NdFloat;
use rayon::prelude::*;

use crate::simd;
use crate::sparse::{Lanes, Sparse};

/// The coefficients of a smooth `function` on `[-1, 1]`, up to the last above `tolerance`.
pub fn coefficients(function: impl Fn(f64) -> f64, tolerance: f64) -> Vec<f64> {
    let mut points = 32;
    loop {
        let angles = (0..points).map(|point| PI * (point as f64 + 0.5) / points as f64);
        let samples: Vec<_> = angles.map(|angle| (angle, function(angle.cos()))).collect();
        let coefficient = |order: usize| {
            let sum: f64 = samples.iter().map(|(angle, y)| y * (order as f64 * angle).cos()).sum();
            sum * if order == 0 { 1.0 } else { 2.0 } / points as f64
        };
        let mut series: Vec<_> = (0..points).map(coefficient).collect();
        series.truncate(series.iter().rposition(|c| c.abs() > tolerance).unwrap_or(0) + 1);
        if series.len() <= points / 2 || points >= 4096 {
            return series;
        }
        points *= 2;
    }
}

/// The panels `T₀(M)·X`, `T₁(M)·X`, … in turn, where `M` is a matrix with one interval of its
/// spectrum mapped to `[-1, 1]`.
#[derive(Debug)]
pub struct Terms<'a, T> {
    matrix: &'a Sparse<'a, T>,
    interval: RangeInclusive<f64>,
    order: usize,
    /// The latest term.
    pub current: Vec<Lanes<T>>,
    /// The term before it.
    pub previous: Vec<Lanes<T>>,
}

impl<'a, T: NdFloat> Terms<'a, T> {
    /// Starts at `T₀(M)·X`, which is the `panel` itself.
    pub fn new(matrix: &'a Sparse<T>, interval: RangeInclusive<f64>, panel: Vec<Lanes<T>>) -> Self {
        let previous = Lanes::zeros(panel.len());
        Self { matrix, interval, order: 0, current: panel, previous }
    }

    /// Moves to the next term, at the cost of one product.
    pub fn advance(&mut self) {
        let (low, high) = (self.interval.start(), self.interval.end());
        let scale = if self.order == 0 { 2.0 } else { 4.0 } / (high - low);
        let factors = [scale, -scale * (low + high) / 2.0, -1.0].map(float);
        self.matrix.update(&self.current, &mut self.previous, factors);
        std::mem::swap(&mut self.current, &mut self.previous);
        self.order += 1;
    }

    /// Sums the terms once for each list of coefficients in `series`. `check` is called before
    /// each product, and can end the work.
    pub fn sums<E>(
        mut self,
        series: &[Vec<f64>],
        check: impl Fn() -> Result<(), E>,
    ) -> Result<Vec<Vec<Lanes<T>>>, E> {
        let mut sums = Vec::from_iter(series.iter().map(|_| Lanes::zeros(self.current.len())));
        for order in 0..series.iter().map(Vec::len).max().unwrap_or(0) {
            check()?;
            if order > 0 {
                self.advance();
            }
            for (sum, series) in sums.iter_mut().zip(series).filter(|(_, s)| order < s.len()) {
                let factor = float(series[order]);
                let parts = sum.par_chunks_mut(1 << 13).zip(self.current.par_chunks(1 << 13));
                parts.for_each(|(sum, terms)| {
                    simd::vectorized(
                        #[inline(always)]
                        || {
                            for (sum, term) in sum.iter_mut().zip(terms) {
                                sum.add_scaled(factor, term);
                            }
                        },
                    )
                });
            }
        }
        Ok(sums)
    }
}

fn float<T: NdFloat>(value: f64) -> T {
    T::from(value).expect("floats convert to each other")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_of_a_swap_is_cosh_and_sinh() {
        let swap = Sparse::new(&[0, 1, 2], &[1, 0], vec![0.7f64; 2]);
        let series = [1.0, 9.0].map(|rate| coefficients(|x| (rate * x).exp(), 1e-10));
        let terms = Terms::new(&swap, -1.0..=1.0, vec![Lanes([1.0; 16]), Lanes::zero()]);
        let sums = terms.sums(&series, || Ok::<_, ()>(())).unwrap();
        for (sum, x) in sums.iter().zip([0.7f64, 6.3]) {
            assert!((sum[0].0[0] - x.cosh()).abs() < 1e-8 && (sum[1].0[0] - x.sinh()).abs() < 1e-8);
        }
    }
}
