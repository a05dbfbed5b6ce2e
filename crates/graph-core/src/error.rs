//! The crate's error type.

/// Why a graph or a table could not be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(
        "the edge from {from:?} to {to:?} weighs {weight}; weights must be finite and not negative"
    )]
    Weight { from: String, to: String, weight: f64 },
    #[error("{weights} weights were given for {edges} edges")]
    WeightCount { weights: usize, edges: usize },
    #[error("an edge names node {node}, but there are only {nodes} nodes")]
    UnknownNode { node: u32, nodes: usize },
    #[error("the id {0:?} names more than one node")]
    RepeatedId(String),
    #[error("{rows} × {columns} values do not fit {ids} ids and {names} column names")]
    Shape { rows: usize, columns: usize, ids: usize, names: usize },
    #[error("node {0:?} has a row in one table and none in the other")]
    MissingRow(String),
    #[error("the value of node {id:?} in column {column:?} is not finite")]
    NotFinite { id: String, column: String },
    #[error("`{name}` must be {rule}, got {value}")]
    Setting { name: &'static str, rule: String, value: String },
}
