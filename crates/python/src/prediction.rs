//! Predicted labels, and the predictor that made them.

use std::path::PathBuf;
use std::sync::Arc;

use nodelens::io::{Content, Frame, Outputs, Values};
use nodelens::predict::{PredictOptions, Predictor};
use nodelens::results::prediction::PredictionSummary;
use nodelens::{Dataset, report};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde_json::json;

use crate::call::Call;
use crate::error::Fallible;
use crate::graph::Graph;
use crate::wording::Keywords;

/// A row for every node, and its summary.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Prediction {
    frame: Arc<Frame>,
    summary: PredictionSummary,
    #[pyo3(get)]
    notices: Vec<String>,
    /// The JSON of the predictor, if it was kept.
    #[pyo3(get)]
    predictor: Option<String>,
}

impl Prediction {
    fn new(prediction: nodelens::predict::Prediction, dataset: &Dataset) -> Self {
        Self {
            frame: Arc::new(nodelens::prediction_frame(&prediction, dataset.graph.ids())),
            notices: Keywords::word_all(&prediction.notices),
            predictor: prediction.predictor.map(|predictor| predictor.to_json()),
            summary: prediction.summary,
        }
    }
}

#[pymethods]
impl Prediction {
    /// Each column but the ids: an array of numbers, or a list of texts with `None` for a gap.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        for (name, values) in self.frame.names.iter().zip(&self.frame.columns).skip(1) {
            let column = match values {
                Values::Integers(all) => all.clone().into_pyarray(py).into_any(),
                Values::Numbers(all) => all.clone().into_pyarray(py).into_any(),
                Values::Texts(texts) | Values::Cells(texts) => {
                    let text = |row| Some(texts.get(row)).filter(|text| !text.is_empty());
                    PyList::new(py, (0..texts.codes.len()).map(text))?.into_any()
                }
                Values::Lists { .. } => unreachable!("predictions have no lists"),
            };
            columns.set_item(name, column)?;
        }
        Ok(columns)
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
        let frame = self.frame.clone();
        call.run(move |_| {
            Ok(Outputs::default().claim(path, Content::Frame)?.write_frame(&frame)?)
        })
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

/// Predicts by the JSON of a `predictor`.
#[pyfunction]
pub fn apply_predictor(graph: &Graph, predictor: String, call: Call) -> Fallible<Prediction> {
    let dataset = graph.0.clone();
    call.run(move |monitor| {
        let predictor = Predictor::from_json(&predictor).map_err(nodelens::Error::from)?;
        Ok(Prediction::new(nodelens::apply_predictor(&dataset, &predictor, &monitor)?, &dataset))
    })
}

/// Writes `text` whole or not at all.
#[pyfunction]
pub fn save_text(text: String, path: PathBuf, call: Call) -> Fallible<()> {
    call.run(move |_| Ok(Outputs::default().claim(path, Content::Other)?.write_bytes(text)?))
}
