//! Puts the columns of a table on one scale.

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis};
use nodelens_models::Spread;
use nodelens_numerics::stats;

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
