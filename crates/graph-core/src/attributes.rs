//! What is known about the nodes, apart from their edges.

use serde::{Deserialize, Serialize};

/// Facts about the nodes, as they were given. Every column has a row for each node of the graph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes {
    /// Columns that most nodes have a value in.
    pub dense: Vec<Attribute>,
    /// Columns that are 0 for most nodes, such as words.
    pub sparse: Option<SparseAttributes>,
}

/// One named column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// One value per node.
    pub values: AttributeValues,
}

/// The two kinds of column. Booleans are the numbers 0 and 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum AttributeValues {
    /// Finite numbers, and NaN for a gap.
    Numbers(Vec<f64>),
    /// One of some names, or a gap.
    Categories {
        /// The name of each category, in sorted order.
        names: Vec<String>,
        /// Each node's index into `names`.
        of_node: Vec<Option<u32>>,
    },
}

/// A matrix of nodes by attributes, in compressed sparse rows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SparseAttributes {
    /// The name of each column.
    pub names: Vec<String>,
    /// Node `v` has the entries `offsets[v]..offsets[v + 1]`.
    pub offsets: Vec<usize>,
    /// The column of each entry, increasing within a node.
    pub columns: Vec<u32>,
    /// The value of each entry, which is finite and not 0.
    pub values: Vec<f32>,
}
