//! Graphs that are already in memory, under the same rules as those of a file.

use std::path::Path;

use nodelens_graph_core::NodeIds;

use super::edges::{Declared, Edges, check_room_for_nodes};
use super::network::NetworkFile;
use super::{LoadedGraph, Network, sides, tables};
use crate::error::Parsed;
use crate::frame::Table;
use crate::{Error, Frame, GraphOptions};

/// Like [`read_graph`](super::read_graph), from a table of edges. `name` stands for the path.
pub fn graph_from_frame(
    frame: Frame,
    name: impl AsRef<Path>,
    options: &GraphOptions,
) -> Result<LoadedGraph, Error> {
    let edges = Table::of_frame(frame).and_then(|table| tables::read(&table, options));
    build(edges, name.as_ref(), options)
}

/// Like [`graph_from_frame`], from listed nodes and edges.
pub fn graph_from_network(
    network: Network,
    name: impl AsRef<Path>,
    options: &GraphOptions,
) -> Result<LoadedGraph, Error> {
    build(edges_of(network, options), name.as_ref(), options)
}

/// Like [`graph_from_frame`], from the `cells` of a matrix whose rows and columns are two sides.
/// Their ids are `L0`, `L1`, … and `R0`, `R1`, …. `edge_columns` has a row for each cell.
pub fn graph_from_matrix(
    shape: [usize; 2],
    mut cells: Vec<[u32; 2]>,
    edge_columns: Frame,
    name: impl AsRef<Path>,
    options: &GraphOptions,
) -> Result<LoadedGraph, Error> {
    let read = || {
        check_room_for_nodes(shape[0].saturating_add(shape[1]))?;
        let (ids, sides): (NodeIds, _) = sides::of_matrix(shape, 0);
        cells.iter_mut().for_each(|cell| cell[1] = cell[1].saturating_add(shape[0] as u32));
        let network = Network { ids, ends: cells, node_columns: Frame::default(), edge_columns };
        Ok(Edges { sides, ..edges_of(network, options)? })
    };
    build(read(), name.as_ref(), options)
}

fn edges_of(network: Network, options: &GraphOptions) -> Parsed<Edges> {
    NetworkFile::new(network, Declared::Nothing).into_edges("", options)
}

fn build(edges: Parsed<Edges>, name: &Path, options: &GraphOptions) -> Result<LoadedGraph, Error> {
    edges.and_then(|edges| edges.build(options)).map_err(|fault| fault.locate(name, ""))
}
