//! Finishing touches that many methods give their vectors.

use ndarray::{Array2, ArrayView2, NdFloat, Zip, s};

/// Widens single-precision vectors to the nearest numbers of 7 significant digits, so that they
/// are written briefly and still read back exactly.
pub(crate) fn widen(vectors: ArrayView2<f32>) -> Array2<f64> {
    // Powers of ten are exact up to here; smaller values keep fewer digits.
    let powers: [f64; 23] = std::array::from_fn(|exponent| 10f64.powi(exponent as i32));
    Zip::from(vectors).par_map_collect(|&value| {
        let binary_exponent = (value.to_bits() >> 23 & 0xff) as i32 - 127;
        let decimal_exponent = (binary_exponent * 1233) >> 12;
        let scale = powers[(6 - decimal_exponent).clamp(0, 22) as usize];
        // Adding this rounds to a whole number, without a call into the maths library.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        (f64::from(value) * scale + ROUNDER - ROUNDER) / scale
    })
}

/// Joins matrices that have the same rows.
pub(crate) fn side_by_side(parts: &[ArrayView2<f32>]) -> Array2<f32> {
    let width = parts.iter().map(ArrayView2::ncols).sum();
    let (mut joined, mut start) = (Array2::zeros((parts[0].nrows(), width)), 0);
    for part in parts {
        let mut columns = joined.slice_mut(s![.., start..start + part.ncols()]);
        Zip::from(columns.rows_mut())
            .and(part.rows())
            .par_for_each(|mut to, from| to.assign(&from));
        start += part.ncols();
    }
    joined
}

/// The first `count` columns, or all if there are fewer.
pub(crate) fn first_columns(matrix: &Array2<f32>, count: usize) -> ArrayView2<'_, f32> {
    matrix.slice(s![.., ..count.min(matrix.ncols())])
}

/// Adds columns of zeros, until there are `width` columns.
pub(crate) fn padded(matrix: Array2<f32>, width: usize) -> Array2<f32> {
    match width.saturating_sub(matrix.ncols()) {
        0 => matrix,
        more => side_by_side(&[matrix.view(), Array2::zeros((matrix.nrows(), more)).view()]),
    }
}

/// Multiplies each row by `factor` of its number.
pub(crate) fn scale_rows(matrix: &mut Array2<f32>, factor: impl Fn(usize) -> f64 + Sync) {
    Zip::indexed(matrix.rows_mut()).par_for_each(|at, mut row| row *= factor(at) as f32);
}

/// [`normalize_rows`], by value.
pub(crate) fn unit_rows(mut vectors: Array2<f32>) -> Array2<f32> {
    normalize_rows(&mut vectors);
    vectors
}

/// Scales every row to length 1. Rows of zeros stay.
pub(crate) fn normalize_rows<T: NdFloat>(vectors: &mut Array2<T>) {
    Zip::from(vectors.rows_mut()).par_for_each(|mut row| {
        let length = row.dot(&row).sqrt();
        if length > T::zero() {
            row /= length;
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::array;

    #[test]
    fn widened_values_are_short_decimals() {
        let wide = widen(array![[0.1f32, -3.25e-5, 1234.5, -0.0]].view());
        assert_eq!(wide, array![[0.1, -3.25e-5, 1234.5, 0.0]]);
    }
}
