//! Tests of the public interface, in one binary.

mod cge;
mod communities;
mod intervals;
mod leaks;
mod links;
mod metrics;
mod probes;
mod psi;
mod real_data;
mod robustness;
mod tasks;

use ndarray::Array2;
use nodelens_evaluate::baselines;
use nodelens_graph_core::{NodeIds, NodeTable};

/// A table whose cell is `value(row, column)`.
fn table(rows: usize, columns: usize, value: impl Fn(usize, usize) -> f64) -> NodeTable {
    let values = Array2::from_shape_fn((rows, columns), |(row, column)| value(row, column));
    NodeTable::embedding(NodeIds::numbered(rows), values).unwrap()
}

/// Uniform noise from −1 to 1.
fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    baselines::random(&NodeIds::numbered(rows), columns, seed).into_values()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
