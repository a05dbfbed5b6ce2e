//! Graph files: telling the format, and making the graph from the rows that its reader finds.

mod adjacency_list;
mod assembly;
mod columns;
mod edge_list;
mod edges;
mod end_ids;
mod extras;
mod gml;
mod graphml;
pub(crate) mod header;
mod integer_ids;
mod konect;
pub(crate) mod layout;
mod layout_checks;
pub(crate) mod matrix_market;
mod memory;
mod network;
mod node_link;
mod numbering;
mod pajek;
pub(crate) mod sides;
mod summary;
mod tables;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use memory::{graph_from_frame, graph_from_matrix, graph_from_network};
pub use network::Network;
use network::NetworkFile;
use nodelens_graph_core::{
    Attributes, Dataset, EdgeAttributes, Graph, LinkSplit, Merges, Message, Parameter, Sides,
    message,
};

use crate::error::{Fault, Parsed};
use crate::frame::Table;
use crate::parquet::ParquetTable;
use crate::source::{NPY, Source};
use crate::text::SPACED_HEADER;
use crate::wording::count;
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
    /// The side of each node, if the graph is two-sided.
    pub sides: Option<Sides>,
    /// The user's own split, without non-edges, if the file has the [`GraphOptions::split_column`].
    pub link_split: Option<LinkSplit>,
    /// The columns of [`GraphOptions::edge_attributes`].
    pub edge_attributes: Option<EdgeAttributes>,
    /// In a table of edges, the positions from 0 of the source and the target.
    pub end_columns: Option<[usize; 2]>,
}

impl LoadedGraph {
    /// The graph as a dataset that results call `name`.
    pub fn into_dataset(self, name: impl Into<String>) -> Dataset {
        let Self { graph, mut summary, notices, times, sides, link_split, edge_attributes, .. } =
            self;
        let attributes = edge_attributes.as_ref().map(|edges| {
            let dense = edges.summarize(&graph);
            let (from, to) =
                (count(edges.columns.len(), "column"), count(dense.len(), "attribute"));
            summary = message!(
                summary.clone(),
                "\nsummarised {from} of the edges as {to} of the \
                 nodes"
            );
            Arc::new(Attributes { dense, sparse: None })
        });
        Dataset {
            summary: Some(summary),
            edge_attributes: edge_attributes.map(Arc::new),
            notices,
            times,
            sides,
            link_split,
            attributes,
            ..Dataset::new(name, graph)
        }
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
    let path = source.path.clone();
    let located = |fault: Fault| fault.locate(&path, "");
    if options.two_sided && options.one_sided {
        let [two, one] = [Parameter::TwoSided, Parameter::OneSided].map(|it| it.set_to(true));
        return Err(located(Fault::new(message!("give either ", two, " or ", one))));
    }
    let edges = if source.is_parquet() {
        ParquetTable::open(source)
            .and_then(|file| tables::read_parquet(&file, options))
            .map_err(located)?
    } else {
        let edges =
            source.parse(options.encoding, |text| read_text(text, &source.name, options))?;
        // Building the graph needs the room.
        drop(source);
        edges
    };
    edges.build(options).map_err(located)
}

fn read_text(text: &str, name: &str, options: &GraphOptions) -> Parsed<edges::Edges> {
    let format = match options.format {
        Format::Auto => detect(text, name)?,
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
    if let Some(file) = read_network(text, format, options.literal_ids) {
        return file?.into_edges(text, options);
    }
    match format {
        Format::AdjacencyList => adjacency_list::read(text, options),
        Format::Sif => adjacency_list::read_sif(text, options),
        Format::MatrixMarket => matrix_market::read(text, options),
        Format::Konect => konect::read(text, options),
        Format::Pajek => pajek::read(text, options),
        Format::Parquet => Err(Fault::new("this is not Parquet: it does not start with PAR1")),
        _ => edge_list::read(text, options),
    }
}

/// Reads a text, if its format gives nodes attributes.
fn read_network(text: &str, format: Format, literal_ids: bool) -> Option<Parsed<NetworkFile>> {
    match format {
        Format::GraphMl => Some(graphml::read(text, literal_ids)),
        Format::Gml => Some(gml::read(text, literal_ids)),
        Format::NodeLink => Some(node_link::read(text)),
        _ => None,
    }
}

/// The nodes of a graph with their attributes, if the text is such a graph.
pub(crate) fn node_table(text: &str, name: &str) -> Option<Parsed<Table<'static>>> {
    let format = detect(text, name).ok()?;
    let is_other_json = format == Format::NodeLink && !text.contains("\"nodes\"");
    let file = if is_other_json { None } else { read_network(text, format, false) };
    Some(file?.and_then(NetworkFile::into_node_table))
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
        (opens(&["[{", "[["]) || words == ["["], "a JSON list, and not node-link JSON"),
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
        _ if opens(&["{\"", "{ \""]) || words == ["{"] => Format::NodeLink,
        _ if opens(&["*vertices", "*network"]) => Format::Pajek,
        _ if opens(&["graph [", "graph[", "creator \""]) || words == ["graph"] => Format::Gml,
        "adjlist" | "adj" => Format::AdjacencyList,
        "mtx" => Format::MatrixMarket,
        "graphml" => Format::GraphMl,
        "sif" => Format::Sif,
        "gml" => Format::Gml,
        _ => Format::EdgeList,
    })
}
