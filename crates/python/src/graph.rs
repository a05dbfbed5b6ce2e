//! Graphs, from files and from arrays.

use std::sync::Arc;

use nodelens::graph::NodeIds;
use nodelens::pipeline::{Links, decode, encode};
use nodelens::{Dataset, GraphFiles, io};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::call::Call;
use crate::error::{Fallible, from_json};
use crate::frame::Frame;
use crate::inputs::Inputs;
use crate::pool;
use crate::wording::Keywords;

/// A graph, with what was understood of its source.
#[pyclass(frozen, module = "nodelens._native")]
pub struct Graph(pub Arc<Dataset>);

/// Edges in memory: `nodelens._edges.Edges`.
#[derive(FromPyObject)]
struct Edges<'py> {
    columns: Frame,
    ends: Option<PyReadonlyArray1<'py, u32>>,
    node_columns: Frame,
    shape: Option<[usize; 2]>,
    notices: Vec<String>,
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

    /// Reads the graph of the `files`, which are JSON as in a plan's `graphs`.
    #[staticmethod]
    fn read(files: &str, call: Call) -> Fallible<Self> {
        let files: GraphFiles = from_json(files)?;
        call.run(move |_| Ok(files.load_graph()?.into()))
    }

    /// From `edges`, whose listed nodes have the `ids`, by the JSON of [`io::GraphOptions`]. Also
    /// gives the positions of the columns that hold the ends, if any do.
    #[staticmethod]
    fn from_edges(
        name: String,
        edges: Edges,
        ids: Vec<String>,
        options: &str,
        call: Call,
    ) -> Fallible<(Self, Option<[usize; 2]>)> {
        let Edges { columns, ends, node_columns, shape, notices } = edges;
        let ends = ends.map(|ends| ends.as_array().to_vec().as_chunks().0.to_vec());
        let options = from_json(options)?;
        call.run(move |_| {
            let (edge_columns, node_columns) = (columns.into(), node_columns.into());
            let mut loaded = match (ends, shape) {
                (None, _) => io::graph_from_frame(edge_columns, &name, &options),
                (Some(cells), Some(shape)) => {
                    io::graph_from_matrix(shape, cells, edge_columns, &name, &options)
                }
                (Some(ends), None) => {
                    let network =
                        io::Network { ids: NodeIds::new(ids)?, ends, node_columns, edge_columns };
                    io::graph_from_network(network, &name, &options)
                }
            }?;
            loaded.notices.extend(notices.into_iter().map(Into::into));
            let end_columns = loaded.end_columns;
            Ok((loaded.into_dataset(name).into(), end_columns))
        })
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
                attributes: dataset.attributes_within(&split.train),
                notices: split.notices.clone(),
                ..Dataset::new(dataset.name.clone(), split.train.clone())
            };
            Ok((
                Dataset { link_split: Some(split), ..Dataset::clone(&dataset) }.into(),
                train.into(),
            ))
        })
    }

    /// Whether the nodes, edges, weights and attributes are those of `other`.
    fn equals(&self, other: &Self) -> bool {
        // Encoded, a gap equals itself.
        self.0.graph == other.0.graph && encode(&self.0.attributes) == encode(&other.0.attributes)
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

    /// The ids as whole numbers, if they all are.
    fn integer_ids(&self) -> Option<Vec<i64>> {
        self.0.graph.ids().iter().map(|id| id.parse().ok()).collect()
    }

    /// The names of the two sides, and the side of each node.
    fn sides(&self) -> Option<([String; 2], Vec<u32>)> {
        let sides = self.0.sides.as_ref()?;
        Some((sides.names.clone(), sides.of_node.iter().map(|&side| side.into()).collect()))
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
