//! Descriptive statistics of samples. Degenerate samples give 0 or `None`, never NaN.

use std::f64::consts::FRAC_PI_2;

use rayon::slice::ParallelSliceMut;
use serde::{Deserialize, Serialize};

/// The arithmetic mean, or 0 for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// The sample standard deviation, or 0 for fewer than two values.
pub fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / (values.len().max(2) - 1) as f64).sqrt()
}

/// The standard error of the mean of independent `values`, or 0 for fewer than two.
pub fn standard_error(values: &[f64]) -> f64 {
    standard_deviation(values) / (values.len().max(1) as f64).sqrt()
}

/// The `share` quantile of `sorted`, interpolated linearly, or 0 for no values.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return 0.0 };
    let position = share * last as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    low + position.fract() * (high - low)
}

/// Makes values equal that differ only by rounding.
///
/// Nodes in the same role add the same terms in a different order. Ranking or standardising would
/// blow the last bits up into a signal. `noise` is the rounding that does not shrink with a value.
pub fn restore_ties(values: &mut [f64], noise: f64) {
    const TOLERANCE: f64 = 1e-10;
    let mut order: Vec<(f64, u32)> = values.iter().copied().zip(0..).collect();
    order.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut previous, mut shared) = (f64::NEG_INFINITY, 0.0);
    for (value, at) in order {
        let near = TOLERANCE * value.abs() + noise;
        // The second test keeps a long chain of near neighbours from drifting.
        if value - previous > near || value - shared > 100.0 * near {
            shared = value;
        }
        (values[at as usize], previous) = (shared, value);
    }
}

/// Ranks from 1. Tied values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, index)| ranks[index] = rank);
        below += tied.len();
    }
    ranks
}

/// Pearson's correlation, or `None` if either sample is constant.
pub fn pearson(x: &[f64], y: &[f64]) -> Option<f64> {
    let varies = |values: &[f64]| values.iter().any(|&value| value != values[0]);
    let (x_mean, y_mean) = (mean(x), mean(y));
    let (mut xy, mut xx, mut yy) = (0.0, 0.0, 0.0);
    for (a, b) in x.iter().zip(y).map(|(a, b)| (a - x_mean, b - y_mean)) {
        (xy, xx, yy) = (xy + a * b, xx + a * a, yy + b * b);
    }
    let r = xy / (xx.sqrt() * yy.sqrt());
    (varies(x) && varies(y) && r.is_finite()).then(|| r.clamp(-1.0, 1.0))
}

/// Spearman's rank correlation, or `None` if either sample is constant.
pub fn spearman(x: &[f64], y: &[f64]) -> Option<f64> {
    pearson(&ranks(x), &ranks(y))
}

/// A mean over repeats, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// Student's t interval for the mean of `samples`. One sample gives an interval of no width.
    pub fn of(samples: &[f64]) -> Self {
        let (mean, count) = (mean(samples), samples.len().max(2));
        let margin = critical_t(count - 1, 0.05) * standard_error(samples);
        Self { mean, low: mean - margin, high: mean + margin }
    }

    /// The estimate of `a − b`, from samples that were taken in pairs.
    pub fn of_difference(a: &[f64], b: &[f64]) -> Self {
        Self::of(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>())
    }
}

/// The size that Student's t passes with the chance `error_rate`, on both sides together.
pub fn critical_t(freedom: usize, error_rate: f64) -> f64 {
    // The chance of a size below √freedom · tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
    let within = |angle: f64| {
        let ((sin, cos), is_odd) = (angle.sin_cos(), freedom % 2 == 1);
        let (mut term, mut series) = (if is_odd { cos } else { 1.0 }, 0.0);
        for power in (freedom % 2..freedom.saturating_sub(1)).step_by(2) {
            series += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if is_odd { (angle + sin * series) / FRAC_PI_2 } else { sin * series }
    };
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..48 {
        let middle = f64::midpoint(low, high);
        if within(middle) < 1.0 - error_rate { low = middle } else { high = middle }
    }
    (freedom as f64).sqrt() * low.tan()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_rank() {
        assert_eq!(ranks(&[5.0, 0.0, 5.0, -0.0, 9.0]), [3.5, 1.5, 3.5, 1.5, 5.0]);
    }

    #[test]
    fn only_rounding_is_taken_for_a_tie() {
        let mut values = [0.1 + 0.2, -1.0, 0.3, 0.300_001, -1.0 + 1e-15];
        restore_ties(&mut values, 0.0);
        assert_eq!(values, [0.3, -1.0, 0.3, 0.300_001, -1.0]);
    }

    #[test]
    fn correlation_is_undefined_for_a_constant() {
        assert_eq!(pearson(&[0.1; 3], &[1.0, 2.0, 3.0]), None);
        assert!((pearson(&[1.0, 2.0, 3.0], &[1.0, 3.0, 2.0]).unwrap() - 0.5).abs() < 1e-12);
        assert!((spearman(&[1.0, 2.0, 3.0], &[9.0, 1.0, 0.9]).unwrap() + 1.0).abs() < 1e-12);
    }

    #[test]
    fn intervals_follow_the_published_t_table() {
        let table =
            [(1, 0.05, 12.7062), (10, 0.05, 2.2281), (7, 0.01, 3.4995), (30, 0.001, 3.6460)];
        for (freedom, error_rate, t) in table {
            assert!((critical_t(freedom, error_rate) - t).abs() < 1e-4);
        }
        let estimate = Estimate::of(&[1.0, 2.0, 3.0]);
        assert!((estimate.high - (2.0 + 4.3027 / 3f64.sqrt())).abs() < 1e-4);
        assert_eq!(Estimate::of(&[4.0]), Estimate { mean: 4.0, low: 4.0, high: 4.0 });
    }
}
