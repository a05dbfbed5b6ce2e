//! What every graph reader produces, and how it becomes a graph.

use nodelens_graph_core::limits::{LimitError, check_memory, check_nodes};
use nodelens_graph_core::{Direction, EdgeList, Graph, Message, NodeIds, Parameter, message};
use rayon::iter::ParallelExtend;

use super::{LoadedGraph, summary};
use crate::error::{Fault, Parsed};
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

/// The content of a graph file.
#[derive(Debug)]
pub(super) struct Edges {
    pub ids: NodeIds,
    pub rows: EdgeRows,
    pub declared: Declared,
    /// Where the weights are, for the summary.
    pub weights_origin: Option<String>,
    /// For the second line of the summary.
    pub remarks: Vec<Message>,
    pub notices: Vec<Message>,
}

impl Edges {
    pub fn new(ids: NodeIds, rows: EdgeRows, declared: Declared) -> Self {
        Self { ids, rows, declared, weights_origin: None, remarks: Vec::new(), notices: Vec::new() }
    }

    pub fn build(mut self, direction: Direction) -> Parsed<LoadedGraph> {
        if self.rows.ends.is_empty() {
            return Err(Fault::new("no edges were found"));
        }
        self.settle_direction(direction);
        let EdgeRows { ends, weights, times } = self.rows;
        let per_row = if weights.is_empty() { 16.0 } else { 64.0 };
        check_memory("the graph", per_row * ends.len() as f64)?;
        let is_edge = |row: usize| weights.get(row) != Some(&0.0);
        let timed = times.iter().enumerate().filter(|&(row, _)| is_edge(row));
        let timed: Vec<_> = timed.map(|(row, &time)| (ends[row], time)).collect();
        let weights = (!weights.is_empty()).then_some(weights);
        let built = EdgeList { ids: self.ids.clone(), ends, weights, direction }.build()?;
        Ok(LoadedGraph {
            summary: summary::describe(&built, self.weights_origin.as_deref(), &self.remarks),
            times: (!times.is_empty()).then(|| earliest(&built.graph, &self.ids, &timed)),
            graph: built.graph,
            merges: built.merges,
            notices: self.notices,
        })
    }

    /// Says where the file and the user disagree. In a directed graph, an edge that the file
    /// declares undirected leads both ways.
    fn settle_direction(&mut self, asked: Direction) {
        let differs = |row: &usize| match &self.declared {
            Declared::Nothing => false,
            Declared::All(direction) => *direction != asked,
            Declared::Each(directions) => directions[*row] != asked,
        };
        let mut differing = (0..self.rows.ends.len()).filter(differs).peekable();
        if differing.peek().is_none() {
            return;
        }
        if asked == Direction::Undirected {
            self.remarks.push(message!(
                "the file declares arcs (",
                Parameter::Directed.set_to(true),
                " keeps them)"
            ));
            return;
        }
        self.remarks.push("edges that the file declares undirected lead both ways".into());
        for row in differing {
            let [source, target] = self.rows.ends[row];
            let [weight, time] =
                [&self.rows.weights, &self.rows.times].map(|all| all.get(row).copied());
            if source != target {
                self.rows.push([target, source], weight, time);
            }
        }
    }
}

/// The earliest time of each edge, from rows whose ends are indices into `ids`.
fn earliest(graph: &Graph, ids: &NodeIds, rows: &[([u32; 2], f64)]) -> Vec<f64> {
    let nodes: Vec<u32> = ids.iter().filter_map(|id| graph.ids().index_of(id)).collect();
    let mut of_arc = vec![f64::INFINITY; graph.outgoing().targets().len()];
    for &(ends, time) in rows {
        let mut ends = ends.map(|end| nodes[end as usize]);
        if !graph.is_directed() {
            ends.sort_unstable();
        }
        if let Some(arc) = graph.outgoing().find_arc(ends[0], ends[1]) {
            of_arc[arc] = of_arc[arc].min(time);
        }
    }
    graph.edges().map(|edge| of_arc[edge.arc]).collect()
}

/// A weight, or what is wrong with it and the way out.
#[inline]
pub(super) fn parse_weight(cell: &str, decimal: Decimal) -> Result<f64, Message> {
    let way_out = || message!("give ", Parameter::Weights.set_to("none"), " to ignore the weights");
    match decimal.parse(cell) {
        Ok(weight) if weight >= 0.0 => Ok(weight),
        Ok(weight) => Err(message!("negative weight {weight}; ", way_out())),
        Err(problem) => Err(message!("the weight {problem}; ", way_out())),
    }
}

/// Refuses a number of nodes that is past a limit.
pub(super) fn check_room_for_nodes(nodes: usize) -> Result<(), LimitError> {
    check_nodes(nodes)?;
    check_memory(format_args!("a graph of {nodes} nodes"), 100.0 * nodes as f64)
}

/// The id of a node of a bipartite graph, whose sides are numbered on their own.
pub(super) fn sided_id(side: usize, id: impl std::fmt::Display) -> String {
    format!("{}{id}", ["L", "R"][side])
}

pub(super) const SIDED: &str = "bipartite, so the ids of the two sides start with L and R";
