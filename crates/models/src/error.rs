//! The crate's error type, and the checks that raise it.

use ndarray::ArrayView2;
use nodelens_graph_core::Cancelled;
use nodelens_numerics::dense::NoConvergence;

/// Why a model could not be fitted or applied.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("`{name}` must be {rule}, got {value}")]
    Parameter { name: &'static str, rule: &'static str, value: f64 },
    #[error("there are {inputs} rows of inputs, but {outputs} rows of outputs")]
    RowCount { inputs: usize, outputs: usize },
    #[error("a model needs at least one row, one input column and one output column")]
    Empty,
    #[error("inputs and outputs must be finite numbers")]
    NotFinite,
    #[error("the rows of a matrix must lie one after another in memory")]
    Layout,
    #[error("a linear model needs at most {most} input columns, got {columns}")]
    TooWide { columns: usize, most: usize },
    #[error("the model was fitted on {fitted} input columns, got {given}")]
    ColumnCount { fitted: usize, given: usize },
    #[error("the saved model is damaged")]
    Damaged,
    #[error(transparent)]
    Algebra(#[from] NoConvergence),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Fails unless `inputs` has the columns that a model was `fitted` on.
pub(crate) fn check_columns(inputs: ArrayView2<f32>, fitted: usize) -> Result<(), Error> {
    let given = inputs.ncols();
    if given == fitted { Ok(()) } else { Err(Error::ColumnCount { fitted, given }) }
}
