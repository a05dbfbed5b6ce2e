//! A split of the edges as a folder of files, so that other programs can embed its training graph.

use std::path::{Path, PathBuf};

use nodelens_graph_core::{Graph, HeldOut, LinkSplit};

use super::Opened;
use crate::error::Fault;
use crate::nodes::{Nodes, load_pairs};
use crate::{Error, GraphOptions, read_graph};

/// The files of an exported link split: the training graph, then the edges and non-edges for
/// validation and for testing.
pub const SPLIT_FILES: [&str; 5] = [
    "train.csv",
    "validation-edges.csv",
    "validation-non-edges.csv",
    "test-edges.csv",
    "test-non-edges.csv",
];

pub(super) fn read(folder: &Path, graph: &Graph, nodes: Nodes) -> Result<LinkSplit, Error> {
    let [train, held_out @ ..] = SPLIT_FILES.map(|file| folder.join(file));
    let (directed, one_sided) = (graph.is_directed(), nodes.sides.is_none());
    let options =
        GraphOptions { directed, one_sided, literal_ids: true, ..GraphOptions::default() };
    let train = read_graph(train, &options)?.graph;
    if train.ids() != graph.ids()
        || !train.edges().all(|edge| graph.has_edge(edge.source, edge.target))
    {
        return Err(Fault::new("this split was made from another graph").locate(folder, ""));
    }
    let pairs = |file: &PathBuf| match Opened::file(file)? {
        // A split may have no validation edges, and leave the non-edges to be drawn.
        Opened::File(source) if matches!(source.bytes.trim_ascii(), b"" | b"source,target") => {
            Ok(Vec::new())
        }
        opened => load_pairs(opened, nodes, options.encoding),
    };
    let read = |files: &[PathBuf]| {
        Ok::<_, Error>(HeldOut { edges: pairs(&files[0])?, non_edges: pairs(&files[1])? })
    };
    let validation = read(&held_out[..2])?;
    Ok(LinkSplit { train, validation, test: read(&held_out[2..])?, notices: Vec::new() })
}
