//! Predicted labels, and the predictor that made them.

use std::path::PathBuf;
use std::sync::Arc;

use nodelens::io::{Content, Frame, Outputs};
use nodelens::predict::{PredictOptions, Predictor};
use nodelens::results::prediction::PredictionSummary;
use nodelens::{Dataset, report};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::call::Call;
use crate::error::Fallible;
use crate::frame;
use crate::graph::Graph;
use crate::wording::Keywords;

/// A row for every node, and its summary.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Prediction {
    frame: Arc<Frame>,
    summary: PredictionSummary,
    #[pyo3(get)]
    notices: Vec<String>,
    /// The file of the predictor, if it was kept.
    #[pyo3(get)]
    predictor: Option<Vec<u8>>,
}

impl Prediction {
    fn new(prediction: nodelens::predict::Prediction, dataset: &Dataset) -> Self {
        Self {
            frame: Arc::new(nodelens::prediction_frame(&prediction, dataset)),
            notices: Keywords::word_all(&prediction.notices),
            predictor: prediction.predictor.map(|predictor| predictor.to_bytes()),
            summary: prediction.summary,
        }
    }
}

#[pymethods]
impl Prediction {
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        frame::columns_after_ids(py, &self.frame)
    }

    fn summary(&self) -> String {
        json!(self.summary).to_string()
    }

    fn text(&self) -> String {
        report::prediction_text(&self.summary)
    }

    fn html(&self) -> Fallible<String> {
        Ok(report::prediction_html(&self.summary)?)
    }

    fn save(&self, path: PathBuf, call: Call) -> Fallible<()> {
        frame::save(self.frame.clone(), path, &call)
    }
}

/// Predicts the labels that `graph` comes with.
#[pyfunction]
pub fn predict(graph: &Graph, seed: u64, keep_model: bool, call: Call) -> Fallible<Prediction> {
    let (dataset, options) = (graph.0.clone(), PredictOptions { keep_model, seed });
    call.run(move |monitor| {
        Ok(Prediction::new(nodelens::predict(&dataset, &options, &monitor)?, &dataset))
    })
}

/// Predicts by the file of a `predictor`.
#[pyfunction]
pub fn apply_predictor(graph: &Graph, predictor: Vec<u8>, call: Call) -> Fallible<Prediction> {
    let dataset = graph.0.clone();
    call.run(move |monitor| {
        let predictor = Predictor::from_bytes(&predictor).map_err(nodelens::Error::from)?;
        Ok(Prediction::new(nodelens::apply_predictor(&dataset, &predictor, &monitor)?, &dataset))
    })
}

/// Writes `bytes` whole or not at all.
#[pyfunction]
pub fn save_bytes(bytes: Vec<u8>, path: PathBuf, call: Call) -> Fallible<()> {
    call.run(move |_| Ok(Outputs::default().claim(path, Content::Other)?.write_bytes(bytes)?))
}
