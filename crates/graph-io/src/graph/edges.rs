//! What every graph reader produces.

use nodelens_graph_core::limits::{LimitError, check_memory, check_nodes};
use nodelens_graph_core::{Attribute, Direction, Message, NodeIds, Parameter, message};
use rayon::iter::ParallelExtend;

use super::sides::SideEvidence;
use crate::attributes;
use crate::splits::Part;
use crate::text::numbers::Decimal;

/// Rows of edges. There is a weight for every row or for none, and so with times.
#[derive(Debug, Default)]
pub(super) struct EdgeRows {
    pub ends: Vec<[u32; 2]>,
    pub weights: Vec<f64>,
    pub times: Vec<f64>,
}

impl EdgeRows {
    /// Adds a row. Once a row has a weight, those without weigh 1.
    #[inline]
    pub fn push(&mut self, ends: [u32; 2], weight: Option<f64>, time: Option<f64>) {
        if weight.is_some() || !self.weights.is_empty() {
            self.weights.resize(self.ends.len(), 1.0);
            self.weights.push(weight.unwrap_or(1.0));
        }
        self.times.extend(time);
        self.ends.push(ends);
    }

    pub fn append(&mut self, mut other: Self) {
        if self.ends.is_empty() {
            *self = other;
            return;
        }
        if !(self.weights.is_empty() && other.weights.is_empty()) {
            self.weights.resize(self.ends.len(), 1.0);
            other.weights.resize(other.ends.len(), 1.0);
        }
        self.ends.par_extend(other.ends);
        self.weights.par_extend(other.weights);
        self.times.par_extend(other.times);
    }
}

/// What a file says about the direction of its rows.
#[derive(Debug)]
pub(super) enum Declared {
    /// The format has no way to say.
    Nothing,
    All(Direction),
    Each(Vec<Direction>),
}

/// The content of a graph file. Each list of values has one for every row, or none.
#[derive(Debug)]
pub(super) struct Edges {
    pub ids: NodeIds,
    pub rows: EdgeRows,
    pub declared: Declared,
    pub sides: SideEvidence,
    pub attributes: Vec<Attribute>,
    pub parts: Vec<Part>,
    /// Whether each row is an edge, and the column that says so.
    pub is_edge: Vec<bool>,
    pub presence_column: Option<usize>,
    pub end_columns: Option<[usize; 2]>,
    pub are_distances: bool,
    /// Whether the weights only count rows, and so are none if no row repeats.
    pub counts_rows: bool,
    /// Where the weights are, for the summary.
    pub weights_origin: Option<String>,
    /// For the second line of the summary.
    pub remarks: Vec<Message>,
    pub notices: Vec<Message>,
}

impl Edges {
    pub fn new(ids: NodeIds, rows: EdgeRows, declared: Declared) -> Self {
        Self {
            ids,
            rows,
            declared,
            sides: SideEvidence::OneSet,
            attributes: Vec::new(),
            parts: Vec::new(),
            is_edge: Vec::new(),
            presence_column: None,
            end_columns: None,
            are_distances: false,
            counts_rows: false,
            weights_origin: None,
            remarks: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Keeps these rows, in this order. A row may be named twice.
    pub fn select(&mut self, rows: &[usize]) {
        fn pick<T: Copy>(values: &mut Vec<T>, rows: &[usize]) {
            *values = rows.iter().filter_map(|&row| values.get(row).copied()).collect();
        }
        pick(&mut self.rows.ends, rows);
        pick(&mut self.rows.weights, rows);
        pick(&mut self.rows.times, rows);
        pick(&mut self.parts, rows);
        if let Declared::Each(directions) = &mut self.declared {
            pick(directions, rows);
        }
        self.select_attributes(rows);
    }

    pub fn select_attributes(&mut self, rows: &[usize]) {
        for Attribute { values, .. } in &mut self.attributes {
            *values = attributes::select(values, rows.iter().copied().map(Some));
        }
    }
}

/// A weight, or what is wrong with it and the way out. An empty cell gives NaN.
#[inline]
pub(super) fn parse_weight(cell: &str, decimal: Decimal) -> Result<f64, Message> {
    match decimal.parse(cell) {
        Ok(weight) => check_weight(weight),
        Err(_) if cell.is_empty() => Ok(f64::NAN),
        Err(problem) => Err(message!("the weight {problem}; give ", ignoring_weights())),
    }
}

#[inline]
pub(super) fn check_weight(weight: f64) -> Result<f64, Message> {
    match weight {
        0.0..f64::INFINITY => Ok(weight),
        ..0.0 => Err(message!(
            "negative weight {weight}; name its column in ",
            Parameter::EdgeAttributes,
            " to sum such values up for each node, or give ",
            ignoring_weights()
        )),
        _ => Err(message!("the weight is not finite; give ", ignoring_weights())),
    }
}

fn ignoring_weights() -> Message {
    message!(Parameter::Weights.set_to("none"), " to ignore the weights")
}

/// Refuses a number of nodes that is past a limit.
pub(super) fn check_room_for_nodes(nodes: usize) -> Result<(), LimitError> {
    check_nodes(nodes)?;
    check_memory(format_args!("a graph of {nodes} nodes"), 100.0 * nodes as f64)
}
