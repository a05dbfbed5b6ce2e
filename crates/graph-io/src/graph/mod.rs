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
mod layout;
mod matrix_market;
mod memory;
mod numbering;
mod pajek;
mod summary;

use std::io::Read;
use std::path::Path;

pub use memory::{EdgeColumns, graph_from_rows};
use nodelens_graph_core::{Direction, Graph, Merges, NodeIds};
pub use summary::summarize;

use crate::error::{Fault, Parsed};
use crate::source::{NPY, Source};
use crate::text::{Kind, SPACED_HEADER, Sheet};
use crate::wording::quote;
use crate::{Encoding, Error, Format, GraphOptions, Separator, Weights};

/// A graph, and what was understood of its file.
#[derive(Debug, Clone)]
pub struct LoadedGraph {
    /// The graph, with its nodes sorted by id.
    pub graph: Graph,
    /// One or two lines: nodes, edges, direction and weights, then what was merged or left out.
    pub summary: String,
    /// Anything else that the user should know.
    pub notices: Vec<String>,
    /// The counts behind the summary.
    pub merges: Merges,
    /// With [`GraphOptions::time`], the earliest time of each edge of [`Graph::edges`].
    pub times: Option<Vec<f64>>,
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
            return Err(Fault::new(format!(
                "--source and --target apply to edge lists, and the format is {format}; \
                 give --format edgelist to read it as one"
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
        return Err(Fault::new(format!("this is {what}; --format can be {formats}")));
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

/// Reads pairs of the graph's nodes, laid out like an edge list, in the order of the file.
pub fn read_pairs(
    path: impl AsRef<Path>,
    ids: &NodeIds,
    encoding: Encoding,
) -> Result<Vec<[u32; 2]>, Error> {
    Source::open(path.as_ref())?.parse(encoding, |text| {
        let mut sheet = Sheet::new(text, Kind::Pairs, Separator::Auto, Some(ids))?;
        let options = GraphOptions { weights: Weights::None, ..GraphOptions::default() };
        let columns = layout::find(&mut sheet, &options)?;
        let mut pairs = Vec::new();
        for row in sheet.rows.clone() {
            let row = row?;
            if sheet.repeats_header(&row) {
                continue;
            }
            sheet.check_width(&row, "a pair is two ids")?;
            let node = |id: &str| {
                let unknown = || row.fault(format!("{} is not a node of the graph", quote(id)));
                ids.index_of(id).ok_or_else(unknown)
            };
            let [source, target] = columns.ends(&row)?;
            pairs.push([node(source)?, node(target)?]);
        }
        Ok(pairs)
    })
}
