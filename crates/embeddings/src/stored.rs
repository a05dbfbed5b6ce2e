//! A matrix as a saved model holds it.

use ndarray::ArrayView2;
use nodelens_graph_core::limits;
use serde::{Deserialize, Serialize};

use crate::Error;

/// A matrix in row-major order. It comes from a file, so its shape is checked when it is used.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMatrix {
    columns: usize,
    values: Vec<f32>,
}

impl StoredMatrix {
    pub fn of(matrix: ArrayView2<f32>) -> Self {
        let values = matrix.as_standard_layout().iter().copied().collect();
        Self { columns: matrix.ncols(), values }
    }

    /// The matrix, which must have so many `rows`.
    pub fn view(&self, rows: usize) -> Result<ArrayView2<'_, f32>, Error> {
        let view = ArrayView2::from_shape((rows, self.columns), &self.values).ok();
        let is_whole = |view: &ArrayView2<f32>| {
            view.len() == self.values.len() && self.columns <= limits::MAX_DIMENSION
        };
        view.filter(is_whole).ok_or_else(Error::damaged_model)
    }
}
