//! Puts the columns of a table on one scale.

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis};
use nodelens_numerics::stats;

/// Replaces each value by its rank within its column.
pub(crate) fn ranked(values: ArrayView2<f64>) -> Array2<f64> {
    let columns = values.axis_iter(Axis(1)).into_par_iter();
    let ranks: Vec<_> = columns.map(|column| stats::ranks(&column.to_vec())).collect();
    Array2::from_shape_fn(values.dim(), |(row, column)| ranks[column][row])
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
        let halves = |start: f64, pick: fn(f64, f64) -> f64| {
            values.fold_axis(Axis(0), start, |&so_far, &value| pick(so_far, value)) / 2.0
        };
        let (least, most) = (halves(f64::MAX, f64::min), halves(f64::MIN, f64::max));
        let per_range =
            (most - &least).mapv(|range| if range > 1e-300 { 1.0 / range } else { 0.0 });
        let (mut sums, mut squares) = (vec![0.0; least.len()], vec![0.0; least.len()]);
        for row in values.rows() {
            let columns = ndarray::Zip::from(row).and(&least).and(&per_range);
            columns.and(&mut sums[..]).and(&mut squares[..]).for_each(
                |value, least, per_range, sum, square| {
                    let unit = (value / 2.0 - least) * per_range;
                    (*sum, *square) = (*sum + unit, *square + unit * unit);
                },
            );
        }
        let rows = values.nrows().max(1) as f64;
        let spread = |at: usize| {
            let mean = sums[at] / rows;
            let deviation = (squares[at] / rows - mean * mean).max(0.0).sqrt();
            Self { half_least: least[at], per_half_range: per_range[at], mean, deviation }
        };
        (0..least.len()).map(spread).collect()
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
