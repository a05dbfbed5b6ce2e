//! Roles, communities and unusual nodes.

use std::path::PathBuf;
use std::sync::Arc;

use nodelens::io::Frame;
use nodelens::{GroupsOptions, report};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::call::Call;
use crate::error::{Fallible, from_json};
use crate::frame;
use crate::graph::Graph;
use crate::wording::Keywords;

/// A row for every node, and the description of the graph.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Groups {
    frame: Arc<Frame>,
    summary: nodelens::Groups,
    graph: String,
    #[pyo3(get)]
    notices: Vec<String>,
}

#[pymethods]
impl Groups {
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        frame::columns_after_ids(py, &self.frame)
    }

    fn summary(&self) -> String {
        json!(self.summary).to_string()
    }

    fn text(&self) -> String {
        report::groups_text(&self.summary)
    }

    fn html(&self) -> String {
        report::groups_html(&self.summary, &self.graph)
    }

    fn save(&self, path: PathBuf, call: Call) -> Fallible<()> {
        frame::save(self.frame.clone(), path, &call)
    }
}

/// Describes `graph`, by the JSON of [`GroupsOptions`].
#[pyfunction]
pub fn groups(graph: &Graph, options: &str, call: Call) -> Fallible<Groups> {
    let (dataset, options): (_, GroupsOptions) = (graph.0.clone(), from_json(options)?);
    call.run(move |monitor| {
        let summary = nodelens::groups(&dataset, &options, &monitor)?;
        let frame = nodelens::groups_frame(&summary, &dataset).expect("they are of this dataset");
        let notices = Keywords::word_all(&summary.notices);
        Ok(Groups { frame: frame.into(), summary, graph: dataset.name.clone(), notices })
    })
}
