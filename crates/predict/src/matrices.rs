//! Cutting and joining matrices, with results in row-major order.

use ndarray::{Array2, ArrayView2, Zip, s};
use nodelens_numerics::random;

pub(crate) fn side_by_side(parts: &[ArrayView2<f32>]) -> Array2<f32> {
    let mut whole = Array2::zeros((parts[0].nrows(), parts.iter().map(|it| it.ncols()).sum()));
    let mut start = 0;
    for part in parts {
        whole.slice_mut(s![.., start..start + part.ncols()]).assign(part);
        start += part.ncols();
    }
    whole
}

pub(crate) fn joined(parts: &[Array2<f32>]) -> Array2<f32> {
    side_by_side(&Vec::from_iter(parts.iter().map(Array2::view)))
}

pub(crate) fn rows_of(matrix: ArrayView2<f32>, rows: &[usize]) -> Array2<f32> {
    let mut chosen = Array2::zeros((rows.len(), matrix.ncols()));
    Zip::from(chosen.rows_mut()).and(rows).for_each(|mut row, &at| row.assign(&matrix.row(at)));
    chosen
}

pub(crate) fn columns_of(matrix: ArrayView2<f32>, columns: &[usize]) -> Array2<f32> {
    Array2::from_shape_fn((matrix.nrows(), columns.len()), |(row, at)| matrix[[row, columns[at]]])
}

/// At `most` so many of `items`, drawn at random and left in order.
pub(crate) fn sampled(items: &[usize], most: usize, seed: u64) -> Vec<usize> {
    let drawn = random::distinct(&mut random::stream(seed, &[]), items.len(), most);
    drawn.into_iter().map(|at| items[at]).collect()
}

/// The position of the largest value, the first among equals.
pub(crate) fn largest(values: impl IntoIterator<Item = f32>) -> usize {
    let larger = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().reduce(larger).map_or(0, |(at, _)| at)
}
