//! Edges that are already in memory, under the same rules as those of a file.

use std::path::Path;

use nodelens_graph_core::EdgeList;

use super::edges::{Declared, EdgeRows, Edges};
use super::{LoadedGraph, layout};
use crate::Error;
use crate::error::Fault;
use crate::frame::Heading;
use crate::text::names;

/// What the names of a table's columns suggest, as positions from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EdgeColumns {
    /// Every column, from the likeliest source and target on.
    pub ends: Vec<usize>,
    /// The columns that are named as weights.
    pub weights: Vec<usize>,
}

impl EdgeColumns {
    /// Reads `header` as that of an edge list.
    pub fn of(header: &[&str]) -> Self {
        let weights = (0..header.len()).filter(|&at| names::is_weight(header[at])).collect();
        Self {
            ends: layout::likely_ends(&Heading::named(
                header.iter().map(|&name| name.into()).collect(),
            )),
            weights,
        }
    }
}

/// Like [`read_graph`](super::read_graph), from `rows` and the time of each. `name` stands for the
/// path.
pub fn graph_from_rows(
    rows: EdgeList,
    times: Option<Vec<f64>>,
    name: impl AsRef<Path>,
) -> Result<LoadedGraph, Error> {
    let EdgeList { ids, ends, weights, direction } = rows;
    let located = |fault: Fault| fault.locate(name.as_ref(), "");
    for (what, values) in [("weights", &weights), ("times", &times)] {
        if let Some(values) = values.as_ref().filter(|values| values.len() != ends.len()) {
            let (given, edges) = (values.len(), ends.len());
            return Err(located(Fault::new(format!(
                "{given} {what} were given for {edges} edges"
            ))));
        }
    }
    let [weights, times] = [weights, times].map(Option::unwrap_or_default);
    if let Some(row) = times.iter().position(|time| !time.is_finite()) {
        return Err(located(Fault::new(format!("edge {} has no time", row + 1))));
    }
    let edges = Edges::new(ids, EdgeRows { ends, weights, times }, Declared::Nothing);
    edges.build(direction).map_err(located)
}
