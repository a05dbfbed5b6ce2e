//! What a model is fitted on.

use ndarray::ArrayView2;

use crate::Error;

/// The linear models decompose a square matrix of this side.
const MOST_LINEAR_INPUTS: usize = 4096;

/// Training rows and their outputs.
#[derive(Debug, Clone, Copy)]
pub struct Examples<'a> {
    pub(crate) inputs: ArrayView2<'a, f32>,
    pub(crate) outputs: ArrayView2<'a, f32>,
}

impl<'a> Examples<'a> {
    /// Pairs the rows of two finite, row-major matrices.
    pub fn new(inputs: ArrayView2<'a, f32>, outputs: ArrayView2<'a, f32>) -> Result<Self, Error> {
        if inputs.nrows() != outputs.nrows() {
            return Err(Error::RowCount { inputs: inputs.nrows(), outputs: outputs.nrows() });
        }
        for matrix in [inputs, outputs] {
            let values = matrix.to_slice().ok_or(Error::Layout)?;
            if values.is_empty() {
                return Err(Error::Empty);
            }
            // Counting vectorises, as stopping at the first does not.
            if values.iter().filter(|value| !value.is_finite()).count() > 0 {
                return Err(Error::NotFinite);
            }
        }
        Ok(Self { inputs, outputs })
    }

    /// Fails if there are too many inputs for a linear model.
    pub(crate) fn check_linear(&self) -> Result<(), Error> {
        let (columns, most) = (self.inputs.ncols(), MOST_LINEAR_INPUTS);
        if columns <= most { Ok(()) } else { Err(Error::TooWide { columns, most }) }
    }
}
