//! Turns rows of any finite numbers into a model's inputs.

use ndarray::{Array2, ArrayView2};
use nodelens_numerics::parallel;
use serde::{Deserialize, Serialize};

/// Inputs are clipped here, so that sums of their squares fit `f32`.
const LARGEST_INPUT: f64 = 1e15;

/// Shifts and scales columns, by what the training rows alone show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    spreads: Vec<Spread>,
    standardize: bool,
}

impl Scaler {
    /// Gives each column of `train` a mean of 0 and a variance of 1.
    pub fn standardizing(train: ArrayView2<f64>) -> Self {
        Self { spreads: Spread::of_columns(train), standardize: true }
    }

    /// Gives each column of `train` a mean of 0, and keeps its variance.
    pub fn centring(train: ArrayView2<f64>) -> Self {
        Self { standardize: false, ..Self::standardizing(train) }
    }

    /// The inputs for `rows`.
    ///
    /// # Panics
    /// If `rows` does not have the columns of the training rows.
    pub fn transform(&self, rows: ArrayView2<f64>) -> Array2<f32> {
        let spreads = ndarray::aview1(&self.spreads);
        let mut inputs = Array2::zeros(rows.dim());
        ndarray::Zip::from(&mut inputs).and(rows).and_broadcast(spreads).for_each(
            |input, &value, spread| {
                let value =
                    if self.standardize { spread.standardize(value) } else { spread.centre(value) };
                *input = value.clamp(-LARGEST_INPUT, LARGEST_INPUT) as f32;
            },
        );
        inputs
    }
}

/// Where a column lies, in a form that no finite values overflow.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    half_least: f64,
    per_half_range: f64,
    /// The mean, once the column is scaled to `[0, 1]`.
    mean: f64,
    /// The standard deviation, once the column is scaled to `[0, 1]`. It is 0 for a constant.
    pub deviation: f64,
}

impl Spread {
    /// Measures each column.
    pub fn of_columns(values: ArrayView2<f64>) -> Vec<Self> {
        let widen = |[least, most]: [f64; 2], [a, b]: [f64; 2]| [least.min(a), most.max(b)];
        let halves = fold_columns(values, [f64::MAX, f64::MIN], |_, value| [value / 2.0; 2], widen);
        let scaling = |[least, most]: [f64; 2]| {
            [least, if most - least > 1e-300 { (most - least).recip() } else { 0.0 }]
        };
        let scalings: Vec<[f64; 2]> = halves.into_iter().map(scaling).collect();
        let powers = |at: usize, value: f64| {
            let unit = (value / 2.0 - scalings[at][0]) * scalings[at][1];
            [unit, unit * unit]
        };
        let sums = fold_columns(values, [0.0; 2], powers, |a, b| [a[0] + b[0], a[1] + b[1]]);
        let rows = values.nrows().max(1) as f64;
        let spread = |([half_least, per_half_range], [sum, squares]): ([f64; 2], [f64; 2])| {
            let mean = sum / rows;
            let deviation = (squares / rows - mean * mean).max(0.0).sqrt();
            Self { half_least, per_half_range, mean, deviation }
        };
        scalings.into_iter().zip(sums).map(spread).collect()
    }

    /// The z-score of `value`, or 0 in a constant column.
    #[inline]
    pub fn standardize(&self, value: f64) -> f64 {
        let unit = (value / 2.0 - self.half_least) * self.per_half_range;
        (unit - self.mean) / self.deviation.max(f64::MIN_POSITIVE)
    }

    /// How far `value` lies above the mean.
    #[inline]
    pub fn centre(&self, value: f64) -> f64 {
        let unit = (value / 2.0 - self.half_least) * self.per_half_range;
        2.0 * (unit - self.mean) / self.per_half_range.max(f64::MIN_POSITIVE)
    }
}

/// Merges `term(column, value)` down each column, in parallel over the rows.
fn fold_columns(
    values: ArrayView2<f64>,
    start: [f64; 2],
    term: impl Fn(usize, f64) -> [f64; 2] + Sync,
    merge: impl Fn([f64; 2], [f64; 2]) -> [f64; 2] + Sync,
) -> Vec<[f64; 2]> {
    let task = |rows: std::ops::Range<usize>| {
        let mut totals = vec![start; values.ncols()];
        for row in rows {
            for (at, (total, &value)) in totals.iter_mut().zip(values.row(row)).enumerate() {
                *total = merge(*total, term(at, value));
            }
        }
        totals
    };
    let both = |a: Vec<_>, b: Vec<_>| a.into_iter().zip(b).map(|(a, b)| merge(a, b)).collect();
    parallel::reduce(0..values.nrows(), 4096, &task, &both)
}
