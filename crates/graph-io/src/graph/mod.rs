//! Graph files: telling the format, and making the graph from the rows that its reader finds.

mod adjacency_list;
mod attributes;
mod columns;
mod doubts;
mod edge_list;
mod edges;
mod gml;
mod graphml;
mod konect;
pub(crate) mod layout;
mod matrix_market;
mod memory;
mod numbering;
mod pajek;
mod summary;

use std::io::Read;
use std::path::Path;

pub use memory::{EdgeColumns, graph_from_rows};
use nodelens_graph_core::{Dataset, Direction, Graph, Merges, Message, Parameter, message};

use crate::error::{Fault, Parsed};
use crate::source::{NPY, Source};
use crate::text::SPACED_HEADER;
use crate::{Error, Format, GraphOptions};

/// A graph, and what was understood of its file.
#[derive(Debug, Clone)]
pub struct LoadedGraph {
    /// The graph, with its nodes sorted by id.
    pub graph: Graph,
    /// One or two lines: nodes, edges, direction and weights, then what was merged or left out.
    pub summary: Message,
    /// Anything else that the user should know.
    pub notices: Vec<Message>,
    /// The counts behind the summary.
    pub merges: Merges,
    /// With [`GraphOptions::time`], the earliest time of each edge of [`Graph::edges`].
    pub times: Option<Vec<f64>>,
}

impl LoadedGraph {
    /// The graph as a dataset that results call `name`.
    pub fn into_dataset(self, name: impl Into<String>) -> Dataset {
        let Self { graph, summary, notices, times, .. } = self;
        Dataset { summary: Some(summary), notices, times, ..Dataset::new(name, graph) }
    }
}

/// Reads a graph in any of the formats of [`Format`], packed with gzip or zip or not.
pub fn read_graph(path: impl AsRef<Path>, options: &GraphOptions) -> Result<LoadedGraph, Error> {
    load(Source::open(path.as_ref())?, options)
}

/// Like [`read_graph`], from any reader. `name` stands for the path.
pub fn parse_graph(
    reader: impl Read,
    name: impl AsRef<Path>,
    options: &GraphOptions,
) -> Result<LoadedGraph, Error> {
    load(Source::new(name.as_ref(), reader)?, options)
}

fn load(source: Source, options: &GraphOptions) -> Result<LoadedGraph, Error> {
    if source.bytes.starts_with(NPY) {
        return Err(Fault::new("this is a NumPy array; save the edges as text, one to a row")
            .locate(&source.path, ""));
    }
    let edges = source.parse(options.encoding, |text| {
        let format = match options.format {
            Format::Auto => detect(text, &source.name)?,
            format => format,
        };
        if format != Format::EdgeList && (options.source.is_some() || options.target.is_some()) {
            return Err(Fault::new(message!(
                Parameter::Source,
                " and ",
                Parameter::Target,
                " apply to edge lists, and the format is {format}; give ",
                Parameter::Format.set_to("edgelist"),
                " to read it as one"
            )));
        }
        match format {
            Format::Auto | Format::EdgeList => edge_list::read(text, options),
            Format::AdjacencyList => adjacency_list::read(text, options),
            Format::MatrixMarket => matrix_market::read(text, options),
            Format::Konect => konect::read(text, options),
            Format::GraphMl => graphml::read(text, options),
            Format::Gml => gml::read(text, options),
            Format::Pajek => pajek::read(text, options),
        }
    })?;
    let Source { path, bytes, .. } = source;
    drop(bytes);
    let direction = if options.directed { Direction::Directed } else { Direction::Undirected };
    edges.build(direction).map_err(|fault| fault.locate(&path, ""))
}

/// The format that a text announces, or else the one that its name does.
fn detect(text: &str, name: &str) -> Parsed<Format> {
    if text.starts_with(SPACED_HEADER) {
        return Ok(Format::EdgeList);
    }
    let text = text.trim_start();
    let mut lines = text.split(['\n', '\r']).map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let first = String::from_iter(first.unwrap_or_default().chars().take(80)).to_lowercase();
    let opens = |starts: &[&str]| starts.iter().any(|start| first.starts_with(start));
    let words = Vec::from_iter(first.split_whitespace());
    let foreign = [
        (opens(&["<!doctype html", "<html"]), "a web page, perhaps from a failed download"),
        (opens(&["{\"", "[{", "[["]) || matches!(words[..], ["{" | "["]), "JSON"),
        (first.contains('{') && opens(&["digraph", "graph ", "graph{", "strict "]), "Graphviz DOT"),
        (opens(&["nodedef>"]), "GDF"),
        (name.ends_with(".lgl"), "LGL"),
        (opens(&["dl n=", "dl n ="]), "UCINET DL"),
        (matches!(words[..], ["p", "edge" | "sp" | "col", _, _]), "DIMACS"),
    ];
    if let Some((_, what)) = foreign.iter().find(|(found, _)| *found) {
        let formats = Format::NAMES[1..].join(", ");
        return Err(Fault::new(message!(
            "this is {what}; ",
            Parameter::Format,
            " can be {formats}"
        )));
    }
    Ok(match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
        _ if matrix_market::banner(text).is_some() => Format::MatrixMarket,
        _ if konect::banner(text).is_some() => Format::Konect,
        _ if opens(&["<?xml", "<graphml", "<!--", "<gexf"]) => Format::GraphMl,
        _ if opens(&["*vertices", "*network"]) => Format::Pajek,
        _ if opens(&["graph [", "graph[", "creator \""]) || words == ["graph"] => Format::Gml,
        "adjlist" | "adj" => Format::AdjacencyList,
        "mtx" => Format::MatrixMarket,
        "graphml" => Format::GraphMl,
        "gml" => Format::Gml,
        _ => Format::EdgeList,
    })
}
