//! Tables of node values, to and from NumPy.

use std::path::PathBuf;

use ndarray::Array2;
use nodelens::graph::{NodeIds, NodeTable};
use nodelens::io::{Content, Outputs};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::call::Call;
use crate::error::{Failure, Fallible};
use crate::graph::Graph;

/// Whose rows a table holds.
#[derive(FromPyObject)]
enum Ids<'py> {
    /// All nodes of a graph, in its order, which saves converting and joining them.
    Graph(PyRef<'py, Graph>),
    Texts(Vec<String>),
}

/// A table that arrives as its ids, its columns and an array in C order. An invalid one fails when
/// it is used, because an error in extracting it would become a `TypeError`.
pub struct Incoming(pub Result<NodeTable, nodelens::graph::Error>);

impl<'py> FromPyObject<'_, 'py> for Incoming {
    type Error = PyErr;

    fn extract(parts: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (ids, columns, array): (Ids, _, PyReadonlyArray2<f64>) = parts.extract()?;
        // Through a slice, because the numpy crate may resolve to another version of ndarray.
        let shape = (array.shape()[0], array.shape()[1]);
        let values = Array2::from_shape_vec(shape, array.to_vec()?).map_err(Failure::value)?;
        let ids = match ids {
            Ids::Graph(graph) => Ok(graph.0.graph.ids().clone()),
            Ids::Texts(texts) => NodeIds::new(texts),
        };
        Ok(Self(ids.and_then(|ids| NodeTable::new(ids, columns, values))))
    }
}

/// A table that leaves as its ids, its columns and its values, which are not copied.
pub struct Outgoing {
    table: NodeTable,
    /// Whether the rows are those of a graph that Python holds. The ids then leave as `None`.
    is_whole: bool,
}

impl Outgoing {
    pub fn new(table: NodeTable, graph: Option<&NodeIds>) -> Self {
        Self { is_whole: graph == Some(table.ids()), table }
    }
}

impl<'py> IntoPyObject<'py> for Outgoing {
    type Target = pyo3::types::PyTuple;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let (ids, columns) = (self.table.ids().clone(), self.table.columns().to_vec());
        let (mut values, offset) = self.table.into_values().into_raw_vec_and_offset();
        let start = offset.unwrap_or(0);
        // An array that was sliced in place still owns the rows around it.
        values.truncate(start + ids.len() * columns.len());
        values.drain(..start);
        let array = values.into_pyarray(py).reshape([ids.len(), columns.len()])?;
        ((!self.is_whole).then(|| Vec::from_iter(ids.iter())), columns, array).into_pyobject(py)
    }
}

/// Writes `table` in the format that the extension of `path` names.
#[pyfunction]
pub fn save_table(table: Incoming, path: PathBuf, call: Call) -> Fallible<()> {
    call.run(move |_| Ok(Outputs::default().claim(path, Content::Table)?.write_table(&table.0?)?))
}
