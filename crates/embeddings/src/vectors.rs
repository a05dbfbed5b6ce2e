//! Finishing touches that many methods give their vectors.

use ndarray::{Array2, ArrayView2, NdFloat, Zip};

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
