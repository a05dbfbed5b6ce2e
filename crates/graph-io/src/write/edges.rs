//! Graphs, edges with values, and pairs of nodes.

use std::io;

use nodelens_graph_core::{Graph, NodeIds, Sides};

use super::formats::{Spelling, id_column, write_rows};
use super::outputs::Output;
use crate::graph::sides::LETTERS;
use crate::{Error, Frame, Values};

/// Writes edges and pairs of one graph. In a two-sided one, each side has its own column and ids.
pub struct EdgeWriter<'a> {
    output: &'a Output,
    graph: &'a Graph,
    sides: Option<&'a Sides>,
}

impl Output {
    /// A writer for the edges and pairs of a graph that may have `sides`.
    pub fn edge_writer<'a>(&'a self, graph: &'a Graph, sides: Option<&'a Sides>) -> EdgeWriter<'a> {
        // Arcs that lead both ways put both sides in one column.
        let leads_one_way = |sides: &&Sides| {
            !graph.is_directed()
                || graph.edges().all(|edge| sides.of_node[edge.source as usize] == 0)
        };
        EdgeWriter { output: self, graph, sides: sides.filter(leads_one_way) }
    }

    /// Like [`EdgeWriter::write_graph`], without sides.
    pub fn write_graph(&self, graph: &Graph) -> Result<(), Error> {
        self.edge_writer(graph, None).write_graph()
    }
}

const ENDS: [&str; 2] = ["source", "target"];

impl EdgeWriter<'_> {
    /// Writes the graph as an edge list, with its weights. A node without edges gets a row that
    /// reading drops again while it keeps the node: a loop or, with sides, a pair marked 0.
    pub fn write_graph(&self) -> Result<(), Error> {
        let (graph, mut ends) = (self.graph, self.edge_ends());
        let first_of = |side: u8| self.sides?.of_node.iter().position(|&own| own == side);
        let partners = [1, 0].map(first_of);
        let partner = |node: u32| partners[usize::from(self.sides?.of_node[node as usize])];
        let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0);
        ends.extend(isolated.map(|node| [node, partner(node).map_or(node, |other| other as u32)]));
        let has_marks = self.sides.is_some() && ends.len() > graph.edge_count();
        let name =
            if graph.is_weighted() { Some("weight") } else { has_marks.then_some("is_edge") };
        let values = name.map(|_| {
            let mut values = Vec::from_iter(graph.edges().map(|edge| edge.weight));
            values.resize(ends.len(), if has_marks { 0.0 } else { 1.0 });
            values
        });
        self.write(&ends, name.zip(values.as_deref()).as_slice(), self.declared_ends())
    }

    /// Writes `source,target` and named columns, each with a value per edge of [`Graph::edges`].
    pub fn write_edges(&self, columns: &[(&str, &[f64])]) -> Result<(), Error> {
        self.write(&self.edge_ends(), columns, ENDS.map(String::from))
    }

    /// Writes pairs of nodes as `source,target`.
    pub fn write_pairs(&self, pairs: &[[u32; 2]]) -> Result<(), Error> {
        self.write(pairs, &[], ENDS.map(String::from))
    }

    fn edge_ends(&self) -> Vec<[u32; 2]> {
        self.graph.edges().map(|edge| [edge.source, edge.target]).collect()
    }

    /// Names such as `source (user)`, by which a graph reads back with its sides and prefixes.
    fn declared_ends(&self) -> [String; 2] {
        [0, 1].map(|at| match self.sides {
            None => ENDS[at].to_owned(),
            Some(sides) if sides.prefixes == LETTERS => format!("{}({})", ENDS[at], LETTERS[at]),
            Some(sides) => format!("{}({})", ENDS[at], sides.names[at]),
        })
    }

    fn write(
        &self,
        pairs: &[[u32; 2]],
        columns: &[(&str, &[f64])],
        names: [String; 2],
    ) -> Result<(), Error> {
        if let Some((name, values)) = columns.iter().find(|column| column.1.len() != pairs.len()) {
            let (values, edges) = (values.len(), pairs.len());
            let cause = io::Error::other(format!("{name} has {values} values for {edges} edges"));
            return Err(self.output.failed(cause));
        }
        let ids = self.graph.ids();
        let own_id = |node: u32| self.sides.map_or(ids.get(node), |sides| sides.own_id(ids, node));
        let is_reversed = |node: u32| self.sides.is_some_and(|it| it.of_node[node as usize] == 1);
        let pair = |row: usize| match pairs[row] {
            [source, target] if is_reversed(source) => [target, source],
            pair => pair,
        };
        if self.output.is_parquet() {
            let end = |at: usize| id_column((0..pairs.len()).map(move |row| own_id(pair(row)[at])));
            let values =
                columns.iter().map(|&(name, all)| (name.into(), Values::Numbers(all.into())));
            return self
                .output
                .write_frame(&Frame::new(names.into_iter().zip([0, 1].map(end)).chain(values)));
        }
        self.output.write(|out| {
            let spelling: Spelling = self.output.spelling(self.graph.nodes().map(own_id))?;
            // Other tools expect no header above rows with spaces, but most pass over a comment.
            let spaced = spelling.separator == b' ';
            if !spaced || !columns.is_empty() || names != ENDS || !are_numbers(ids) {
                out.write_all(if spaced { b"# " } else { b"" })?;
                spelling.header(
                    out,
                    names.each_ref().map(String::as_str),
                    columns.iter().map(|it| it.0),
                )?;
            }
            write_rows(out, pairs.len(), 2 + columns.len(), |line, row| {
                spelling.row(line, &pair(row), columns.iter().map(|column| column.1[row]));
            })
        })
    }
}

fn are_numbers(ids: &NodeIds) -> bool {
    ids.iter().all(|id| id.parse::<u64>().is_ok())
}
