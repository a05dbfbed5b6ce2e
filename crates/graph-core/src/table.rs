//! Named columns of numbers, one row per node.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

use crate::{Error, NodeIds};

/// Features, motif counts or an embedding. Values are finite, and stored row by row.
#[derive(Debug, Clone, PartialEq)]
pub struct NodeTable {
    ids: NodeIds,
    columns: Vec<String>,
    values: Array2<f64>,
}

impl NodeTable {
    /// Makes a table whose row `i` belongs to node `i` of `ids`.
    pub fn new(ids: NodeIds, columns: Vec<String>, values: Array2<f64>) -> Result<Self, Error> {
        if values.dim() != (ids.len(), columns.len()) {
            let (names, (rows, columns)) = (columns.len(), values.dim());
            return Err(Error::Shape { rows, columns, ids: ids.len(), names });
        }
        let values = if values.is_standard_layout() {
            values
        } else {
            values.as_standard_layout().into_owned()
        };
        if let Some(cell) = values.iter().position(|value| !value.is_finite()) {
            let id = ids.get((cell / columns.len()) as u32).to_owned();
            return Err(Error::NotFinite { id, column: columns[cell % columns.len()].clone() });
        }
        Ok(Self { ids, columns, values })
    }

    /// Makes a table from named columns.
    pub fn from_columns(ids: NodeIds, columns: Vec<(String, Vec<f64>)>) -> Result<Self, Error> {
        let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let rows = columns.iter().map(Vec::len).find(|&rows| rows != ids.len());
        if let Some(rows) = rows {
            return Err(Error::Shape {
                rows,
                columns: names.len(),
                ids: ids.len(),
                names: names.len(),
            });
        }
        let values = Array2::from_shape_fn((ids.len(), names.len()), |(row, at)| columns[at][row]);
        Self::new(ids, names, values)
    }

    /// Makes an embedding, whose columns are named `d1`, `d2`, ….
    pub fn embedding(ids: NodeIds, values: Array2<f64>) -> Result<Self, Error> {
        let columns = (1..=values.ncols()).map(|dimension| format!("d{dimension}")).collect();
        Self::new(ids, columns, values)
    }

    /// The id of each row.
    pub fn ids(&self) -> &NodeIds {
        &self.ids
    }

    /// The name of each column.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The values, nodes by columns, in row-major order.
    pub fn values(&self) -> ArrayView2<'_, f64> {
        self.values.view()
    }

    /// Gives up the values without a copy.
    pub fn into_values(self) -> Array2<f64> {
        self.values
    }

    /// The values of one node.
    #[inline]
    pub fn row(&self, node: u32) -> &[f64] {
        self.values.row(node as usize).to_slice().expect("rows are contiguous")
    }

    /// The column called `name`.
    pub fn column(&self, name: &str) -> Option<ArrayView1<'_, f64>> {
        self.columns.iter().position(|column| column == name).map(|at| self.values.column(at))
    }

    /// The given rows, which must differ from each other.
    pub fn select_rows(&self, nodes: &[u32]) -> Self {
        let values = nodes.iter().flat_map(|&node| self.row(node)).copied().collect();
        let values = Array2::from_shape_vec((nodes.len(), self.columns.len()), values);
        let values = values.expect("every row has one value per column");
        Self { ids: self.ids.select(nodes), columns: self.columns.clone(), values }
    }

    /// The columns at the given positions.
    pub fn select_columns(&self, positions: &[usize]) -> Self {
        Self {
            ids: self.ids.clone(),
            columns: positions.iter().map(|&at| self.columns[at].clone()).collect(),
            values: self.values.select(Axis(1), positions).as_standard_layout().into_owned(),
        }
    }

    /// This table's columns, then those of `other`, with rows joined by id.
    pub fn join(&self, other: &Self) -> Result<Self, Error> {
        let width = self.columns.len() + other.columns.len();
        let mut values = Vec::with_capacity(self.ids.len() * width);
        let aligned = self.ids == other.ids;
        for (id, node) in self.ids.iter().zip(0..) {
            let twin = if aligned { Some(node) } else { other.ids.index_of(id) };
            let twin = twin.ok_or_else(|| Error::MissingRow(id.to_owned()))?;
            values.extend_from_slice(self.row(node));
            values.extend_from_slice(other.row(twin));
        }
        let values = Array2::from_shape_vec((self.ids.len(), width), values);
        let values = values.expect("every row has one value per column");
        Ok(Self {
            ids: self.ids.clone(),
            columns: [&self.columns[..], &other.columns].concat(),
            values,
        })
    }
}
