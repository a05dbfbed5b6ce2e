//! One feature's values, and how far they can be trusted.

use rayon::prelude::*;

/// A column, or the reason why the graph has none.
pub(crate) type Outcome = Result<Column, &'static str>;

#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub values: Vec<f64>,
    /// Present unless the values are exact.
    pub accuracy: Option<Accuracy>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Accuracy {
    pub sources: Option<usize>,
    pub relative_error: f64,
}

impl Column {
    pub fn exact(values: Vec<f64>) -> Self {
        Self { values, accuracy: None }
    }
}

/// Makes values equal that differ only by rounding.
///
/// Nodes in the same role add the same terms in a different order. Ranking or standardising would
/// blow the last bits up into a signal. `noise` is the rounding that does not shrink with a value.
pub(crate) fn restore_ties(values: &mut [f64], noise: f64) {
    const TOLERANCE: f64 = 1e-10;
    // No feature is negative, so the bits sort as the numbers do.
    let mut order: Vec<(u64, u32)> = values.iter().map(|value| value.to_bits()).zip(0..).collect();
    order.par_sort_unstable_by_key(|&(bits, _)| bits);
    let (mut previous, mut shared) = (0.0, 0.0);
    for (bits, node) in order {
        let value = f64::from_bits(bits);
        let near = TOLERANCE * value + noise;
        // The second test keeps a long chain of near neighbours from drifting.
        if value - previous > near || value - shared > 100.0 * near {
            shared = value;
        }
        (values[node as usize], previous) = (shared, value);
    }
}
