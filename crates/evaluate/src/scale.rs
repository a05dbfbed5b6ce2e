//! Puts the columns of a table on one scale.

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis};
use nodelens_numerics::{parallel, stats};

/// Replaces each value by its rank within its column.
pub(crate) fn ranked(values: ArrayView2<f64>) -> Array2<f64> {
    let columns = values.axis_iter(Axis(1)).into_par_iter();
    let ranks: Vec<_> = columns.map(|column| stats::ranks(&column.to_vec())).collect();
    Array2::from_shape_fn(values.dim(), |(row, column)| ranks[column][row])
}

/// Replaces each value by its z-score within its column, or by 0 if the column is constant.
pub(crate) fn standardized(values: ArrayView2<f64>) -> Array2<f64> {
    let spreads = Spread::of_columns(values);
    Array2::from_shape_fn(values.dim(), |(row, at)| spreads[at].standardize(values[[row, at]]))
}

/// The `rows` of `values`, copied together.
pub(crate) fn rows_of<T: Copy>(values: ArrayView2<T>, rows: &[u32]) -> Array2<T> {
    let mut copy = Vec::with_capacity(rows.len() * values.ncols());
    for &row in rows {
        copy.extend_from_slice(values.row(row as usize).to_slice().expect("rows are contiguous"));
    }
    Array2::from_shape_vec((rows.len(), values.ncols()), copy).expect("the rows are whole")
}

/// Centres points and scales all columns alike, which keeps the ratios of their distances and
/// lets none overflow.
pub(crate) fn centred(mut points: Array2<f64>) -> Array2<f64> {
    let largest = points.fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    points /= largest;
    points -= &(points.sum_axis(Axis(0)) / points.nrows().max(1) as f64);
    points
}

/// Where a column lies, in a form that no finite values overflow.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spread {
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
