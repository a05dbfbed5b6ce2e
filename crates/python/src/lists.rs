//! What lists other nodes for each node: recommended links, and similar nodes.

use std::path::PathBuf;
use std::sync::Arc;

use nodelens::graph::Message;
use nodelens::io::{self, Frame, Values};
use nodelens::{Dataset, RecommendOptions, SimilarOptions};
use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::call::Call;
use crate::error::Fallible;
use crate::frame;
use crate::graph::Graph;
use crate::wording::Keywords;

/// Rows that start with two nodes.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Lists {
    frame: Arc<Frame>,
    /// The two nodes of each row.
    nodes: Vec<[u32; 2]>,
    /// The JSON of the figures, with `summary` and `notices`.
    #[pyo3(get)]
    details: String,
}

impl Lists {
    fn new(
        frame: Frame,
        nodes: Vec<[u32; 2]>,
        mut details: Value,
        summary: String,
        notices: &[Message],
    ) -> Self {
        details["summary"] = summary.into();
        details["notices"] = json!(Keywords::word_all(notices));
        Self { frame: frame.into(), nodes, details: details.to_string() }
    }
}

#[pymethods]
impl Lists {
    /// Each column with its name. The first two hold the numbers of nodes.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
        let column = |(at, values): (usize, &Values)| match values {
            _ if at < 2 => {
                Ok(PyArray1::from_iter(py, self.nodes.iter().map(|row| row[at])).into_any())
            }
            Values::Integers(all) => Ok(PyArray1::from_slice(py, all).into_any()),
            Values::Numbers(all) => Ok(PyArray1::from_slice(py, all).into_any()),
            Values::Texts(all) | Values::Cells(all) => {
                Vec::from_iter((0..values.len()).map(|row| all.get(row))).into_pyobject(py)
            }
            Values::Lists { .. } => unreachable!("no column holds lists"),
        };
        let columns = self.frame.columns.iter().enumerate().map(column);
        self.frame.names.iter().zip(columns).map(|(name, it)| Ok((name.clone(), it?))).collect()
    }

    fn save(&self, path: PathBuf, call: Call) -> Fallible<()> {
        frame::save(self.frame.clone(), path, &call)
    }
}

fn find_nodes(dataset: &Dataset, ids: Option<Vec<String>>) -> Fallible<Option<Vec<u32>>> {
    let find = |id: &String| io::find_node(dataset, id).map_err(nodelens::Error::Usage);
    Ok(ids.map(|ids| ids.iter().map(find).collect::<Result<_, _>>()).transpose()?)
}

#[pyfunction]
pub fn recommend(
    graph: &Graph,
    k: usize,
    nodes: Option<Vec<String>>,
    seed: u64,
    call: Call,
) -> Fallible<Lists> {
    let dataset = graph.0.clone();
    let options = RecommendOptions { k, nodes: find_nodes(&dataset, nodes)?, seed };
    call.run(move |monitor| {
        let found = nodelens::recommend(&dataset, &options, &monitor)?;
        let links = found.links(&monitor)?;
        let nodes = links.iter().map(|link| [link.source, link.target]).collect();
        Ok(Lists::new(found.frame(&links), nodes, found.figures(), found.summary(), &found.notices))
    })
}

#[pyfunction]
pub fn similar(
    graph: &Graph,
    k: usize,
    nodes: Option<Vec<String>>,
    by: &str,
    exact: bool,
    seed: u64,
    call: Call,
) -> Fallible<Lists> {
    let dataset = graph.0.clone();
    let options =
        SimilarOptions { k, by: by.parse()?, nodes: find_nodes(&dataset, nodes)?, exact, seed };
    call.run(move |monitor| {
        let found = nodelens::similar(&dataset, &options, &monitor)?;
        let peers = Vec::from_iter(found.peers());
        let nodes = peers.iter().map(|peer| [peer.node, peer.similar]).collect();
        Ok(Lists::new(found.frame(&peers), nodes, found.figures(), found.summary(), &found.notices))
    })
}
