//! From rows of edges to a graph, with its sides, times, split and attributes.

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{
    Built, Direction, EdgeAttributes, EdgeList, Graph, HeldOut, LinkSplit, Message, Parameter,
    Sides, message,
};

use super::edges::{Declared, EdgeRows, Edges};
use super::{LoadedGraph, summary};
use crate::error::{Fault, Parsed};
use crate::splits::Part;
use crate::wording::count;
use crate::{GraphOptions, WeightKind};

impl Edges {
    pub fn build(mut self, options: &GraphOptions) -> Parsed<LoadedGraph> {
        if self.rows.ends.is_empty() {
            return Err(Fault::new("no edges were found"));
        }
        let sides = self.settle_sides(options)?;
        if !self.is_edge.is_empty() {
            let rows = Vec::from_iter((0..self.is_edge.len()).filter(|&row| self.is_edge[row]));
            self.select(&rows);
        }
        self.settle_weights(options)?;
        let direction = if options.directed { Direction::Directed } else { Direction::Undirected };
        let given_rows = self.rows.ends.len();
        self.settle_direction(direction);

        let EdgeRows { ends, weights, times } = std::mem::take(&mut self.rows);
        let per_row = if weights.is_empty() { 16.0 } else { 64.0 };
        check_memory("the graph", per_row * ends.len() as f64)?;
        let has_row_values = self.are_distances
            || !times.is_empty()
            || !self.parts.is_empty()
            || !self.attributes.is_empty();
        let (mut rows, row_weights) =
            if has_row_values { (ends.clone(), weights.clone()) } else { Default::default() };
        let weights = (!weights.is_empty()).then_some(weights);
        let Built { mut graph, merges } =
            EdgeList { ids: self.ids.clone(), ends, weights, direction }.build()?;

        // The graph has sorted its nodes.
        let mut nodes = Vec::new();
        if has_row_values || sides.is_some() {
            nodes.extend(self.ids.iter().filter_map(|id| graph.ids().index_of(id)));
        }
        rows.as_flattened_mut().iter_mut().for_each(|end| *end = nodes[*end as usize]);
        let arcs = RowArcs::new(&graph, &rows, &row_weights);
        let mut total_distance = None;
        if self.are_distances {
            total_distance = Some(graph.edges().map(|edge| edge.weight).sum());
            let shortest = arcs.least(&row_weights, f64::INFINITY);
            let strength = |distance: &f64| distance.recip().min(f64::MAX);
            graph = graph.with_weights(shortest.iter().map(strength).collect())?;
        } else if self.counts_rows && graph.edges().all(|edge| edge.weight == 1.0) {
            graph = graph.unweighted();
        }
        let times = (!times.is_empty()).then(|| arcs.least(&times, f64::INFINITY));
        let link_split = (!self.parts.is_empty()).then(|| link_split(&graph, &arcs, &self.parts));
        // Rows that were added to lead an undirected edge back say nothing new.
        let edge_attributes = (!self.attributes.is_empty()).then(|| {
            self.select_attributes(&Vec::from_iter(0..given_rows));
            rows.truncate(given_rows);
            EdgeAttributes { ends: rows, columns: std::mem::take(&mut self.attributes) }
        });
        let sides = sides.map(|sides| {
            let mut of_node = vec![0; nodes.len()];
            nodes
                .iter()
                .zip(&sides.of_node)
                .for_each(|(&node, &side)| of_node[node as usize] = side);
            Sides { of_node, ..sides }
        });
        Ok(LoadedGraph {
            summary: summary::describe(&graph, merges, total_distance, &self),
            times: times.map(|times| graph.edges().map(|edge| times[edge.arc]).collect()),
            graph,
            merges,
            sides,
            link_split,
            edge_attributes,
            end_columns: self.end_columns,
            notices: self.notices,
        })
    }

    /// Decides whether the weights are distances, and fills their gaps.
    fn settle_weights(&mut self, options: &GraphOptions) -> Parsed<()> {
        let weights = &mut self.rows.weights;
        if options.weight_kind == WeightKind::Distance && weights.is_empty() {
            return Err(Fault::new(message!(
                "no distances were found; name their column with ",
                Parameter::Weights
            )));
        }
        self.are_distances = match options.weight_kind {
            WeightKind::Auto => self.are_distances && !weights.is_empty(),
            kind => kind == WeightKind::Distance,
        };
        let gaps = weights.iter().filter(|weight| weight.is_nan()).count();
        let edges = count(gaps, "edge");
        if gaps > 0 && self.are_distances {
            return Err(Fault::new(format!("the distance of {edges} is missing; fill it in")));
        } else if gaps > 0 {
            weights.iter_mut().filter(|weight| weight.is_nan()).for_each(|weight| *weight = 1.0);
            self.remarks.push(message!("gave the weight 1 to {edges} without one"));
        }
        if self.are_distances && weights.contains(&0.0) {
            let positive = weights.iter().copied().filter(|&distance| distance > 0.0);
            let shortest = positive.reduce(f64::min).unwrap_or(1.0);
            weights.iter_mut().for_each(|distance| *distance = distance.max(shortest));
            self.remarks.push(message!("a distance of 0 counts as the next shortest, {shortest}"));
        }
        Ok(())
    }

    /// Says where the file and the user disagree. In a directed graph, an edge that the file
    /// declares undirected leads both ways.
    fn settle_direction(&mut self, asked: Direction) {
        let rows = self.rows.ends.len();
        let differs = |row: &usize| match &self.declared {
            Declared::Nothing => false,
            Declared::All(direction) => *direction != asked,
            Declared::Each(directions) => directions[*row] != asked,
        };
        if !(0..rows).any(|row| differs(&row)) {
            return;
        }
        if asked == Direction::Undirected {
            let way_out = Parameter::Directed.set_to(true);
            self.remarks.push(message!("the file declares arcs (", way_out, " keeps them)"));
            return;
        }
        let is_loop = |row: usize| self.rows.ends[row][0] == self.rows.ends[row][1];
        let mirrored = (0..rows).filter(differs).filter(|&row| !is_loop(row));
        self.select(&Vec::from_iter((0..rows).chain(mirrored)));
        self.rows.ends[rows..].iter_mut().for_each(|ends| ends.reverse());
        self.remarks.push("edges that the file declares undirected lead both ways".into());
    }
}

/// The arcs of a graph that each row became: one, two if undirected, and none if it was dropped.
struct RowArcs {
    of_row: Vec<[Option<usize>; 2]>,
    arcs: usize,
}

impl RowArcs {
    fn new(graph: &Graph, rows: &[[u32; 2]], weights: &[f64]) -> Self {
        let arc = |from, to| graph.outgoing().find_arc(from, to);
        let arcs = |(row, &[u, v]): (usize, &[u32; 2])| match weights.get(row) {
            Some(0.0) => [None; 2],
            _ => [arc(u, v), arc(v, u).filter(|_| !graph.is_directed())],
        };
        let of_row = rows.iter().enumerate().map(arcs).collect();
        Self { of_row, arcs: graph.outgoing().targets().len() }
    }

    /// For each arc, the least of its rows' `values`, none of which is above `most`.
    fn least<T: Copy + PartialOrd>(&self, values: &[T], most: T) -> Vec<T> {
        let mut least = vec![most; self.arcs];
        for (arcs, &value) in self.of_row.iter().zip(values) {
            for &arc in arcs.iter().flatten() {
                least[arc] = if value < least[arc] { value } else { least[arc] };
            }
        }
        least
    }
}

/// The user's own split. An edge with rows in several sets is in the one that models meet first.
fn link_split(graph: &Graph, arcs: &RowArcs, parts: &[Part]) -> LinkSplit {
    let of_arc = arcs.least(parts, Part::Unused);
    let held_out = |part: Part| {
        let edges = graph.edges().filter(|edge| of_arc[edge.arc] == part);
        HeldOut {
            edges: edges.map(|edge| [edge.source, edge.target]).collect(),
            non_edges: Vec::new(),
        }
    };
    let is_moved = |&(arcs, &part): &(&[Option<usize>; 2], &Part)| {
        part != Part::Unused && arcs[0].is_some_and(|arc| of_arc[arc] != part)
    };
    let moved = arcs.of_row.iter().zip(parts).filter(is_moved).count();
    let rows = count(moved, "held-out row");
    let notice: Option<Message> = (moved > 0)
        .then(|| message!("left out {rows} whose edge is also in an earlier set of the split"));
    LinkSplit {
        train: graph.filter_edges(|edge| of_arc[edge.arc] == Part::Train),
        validation: held_out(Part::Validation),
        test: held_out(Part::Test),
        notices: Vec::from_iter(notice),
    }
}
