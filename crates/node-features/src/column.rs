//! One feature's values, and how far they can be trusted.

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
