//! Graphs, from files and from arrays.

use std::sync::Arc;

use nodelens::graph::{Direction, EdgeList, NodeIds};
use nodelens::pipeline::{Links, decode, encode};
use nodelens::{Dataset, GraphFiles, io};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::call::Call;
use crate::error::{Failure, Fallible, from_json};
use crate::inputs::Inputs;
use crate::numbering::number;
use crate::pool;
use crate::wording::Keywords;

/// A graph, with what was understood of its source.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Graph(pub Arc<Dataset>);

/// Edges in memory: `nodelens._edges.Rows`.
#[derive(FromPyObject)]
struct Rows<'py> {
    /// The source and then the target of each edge.
    ends: PyReadonlyArray1<'py, i64>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    times: Option<PyReadonlyArray1<'py, f64>>,
    directed: bool,
    notices: Vec<String>,
}

impl Rows<'_> {
    fn edges(&self) -> Fallible<&[[i64; 2]]> {
        Ok(self.ends.as_slice().map_err(Failure::value)?.as_chunks().0)
    }

    /// Makes the graph from the `ends` as positions among the `ids`.
    fn build(
        self,
        name: String,
        ids: NodeIds,
        ends: Vec<[u32; 2]>,
        call: &Call,
    ) -> Fallible<Graph> {
        let [weights, times] =
            [self.weights, self.times].map(|values| Some(values?.as_array().to_vec()));
        let direction = if self.directed { Direction::Directed } else { Direction::Undirected };
        let (rows, notices) = (EdgeList { ids, ends, weights, direction }, self.notices);
        call.run(move |_| {
            let io::LoadedGraph { graph, summary, times, .. } =
                io::graph_from_rows(rows, times, &name)?;
            let (summary, notices) = (Some(summary), notices.into_iter().map(Into::into).collect());
            Ok(Dataset { summary, notices, times, ..Dataset::new(name, graph) }.into())
        })
    }
}

impl From<Dataset> for Graph {
    fn from(dataset: Dataset) -> Self {
        Self(Arc::new(dataset))
    }
}

#[pymethods]
impl Graph {
    /// Unpickles a graph.
    #[new]
    fn new(py: Python, state: &[u8]) -> Fallible<Self> {
        pool::lend(0, |pool| Ok(py.detach(|| pool.install(|| decode::<Dataset>(state)))?.into()))
    }

    fn __getnewargs__(&self, py: Python) -> (Vec<u8>,) {
        (py.detach(|| encode(&self.0)),)
    }

    /// Reads the `files`, which are JSON as in a plan's `graphs`.
    #[staticmethod]
    fn read(files: &str, call: Call) -> Fallible<Self> {
        let files: GraphFiles = from_json(files)?;
        call.run(move |_| Ok(files.load()?.into()))
    }

    /// From rows whose ends are positions among the `ids`.
    #[staticmethod]
    fn from_positions(name: String, ids: Vec<String>, rows: Rows, call: Call) -> Fallible<Self> {
        let edges = rows.edges()?;
        let ends = call.py().detach(|| edges.iter().map(|e| e.map(|end| end as u32)).collect());
        rows.build(name, NodeIds::new(ids)?, ends, &call)
    }

    /// From rows whose ends are the ids themselves. Also gives the id of each node.
    #[staticmethod]
    fn from_integers(name: String, rows: Rows, call: Call) -> Fallible<(Self, Vec<i64>)> {
        let edges = rows.edges()?;
        let (values, ends) = pool::lend(call.threads, |pool| {
            Ok(call.py().detach(|| pool.install(|| number(edges))))
        })?;
        let ids = NodeIds::from_distinct(values.iter());
        Ok((rows.build(name, ids, ends, &call)?, values))
    }

    /// This graph with its `inputs`, which are read by the JSON of [`io::InputOptions`].
    fn attach(&self, inputs: Inputs, options: &str, call: Call) -> Fallible<Self> {
        let (dataset, inputs, options) = (self.0.clone(), inputs.convert()?, from_json(options)?);
        call.run(move |_| Ok(inputs.attach(Dataset::clone(&dataset), &options)?.into()))
    }

    /// This graph with a link split by the JSON `settings`, and the split's training graph.
    fn split(&self, settings: &str, call: Call) -> Fallible<(Self, Self)> {
        let (links, dataset): (Links, _) = (from_json(settings)?, self.0.clone());
        call.run(move |_| {
            let split = nodelens::split_links(&dataset, &links)?;
            let train = Dataset {
                sides: dataset.sides.clone(),
                attributes: dataset.attributes.clone(),
                notices: split.notices.clone(),
                ..Dataset::new(dataset.name.clone(), split.train.clone())
            };
            Ok((
                Dataset { link_split: Some(split), ..Dataset::clone(&dataset) }.into(),
                train.into(),
            ))
        })
    }

    /// Whether the nodes, edges and weights are those of `other`.
    fn equals(&self, other: &Self) -> bool {
        self.0.graph == other.0.graph
    }

    #[getter]
    fn summary(&self) -> String {
        Keywords::word(&self.0.summary())
    }

    #[getter]
    fn notices(&self) -> Vec<String> {
        Keywords::word_all(&self.0.notices)
    }

    fn ids(&self) -> Vec<&str> {
        self.0.graph.ids().iter().collect()
    }

    /// The source and then the target of each edge.
    fn ends<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        let ends = self.0.graph.edges().flat_map(|edge| [edge.source, edge.target]);
        Vec::from_iter(ends).into_pyarray(py)
    }

    fn weights<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f64>>> {
        let graph = &self.0.graph;
        let weights = || Vec::from_iter(graph.edges().map(|edge| edge.weight)).into_pyarray(py);
        graph.is_weighted().then(weights)
    }
}

/// The columns from the likeliest source and target on, and those that are named as weights.
#[pyfunction]
pub fn edge_columns(header: Vec<String>) -> (Vec<usize>, Vec<usize>) {
    let columns = io::EdgeColumns::of(&Vec::from_iter(header.iter().map(String::as_str)));
    (columns.ends, columns.weights)
}
