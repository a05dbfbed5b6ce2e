//! Pairs of a graph's nodes, laid out like an edge list.

use std::path::Path;

use nodelens_graph_core::NodeIds;

use super::keys::Nodes;
use super::opening;
use crate::dataset::Opened;
use crate::error::Parsed;
use crate::frame::{Table, Texts};
use crate::graph::{header, layout};
use crate::text::{Kind, Sheet};
use crate::wording::quote;
use crate::{Encoding, Error, GraphOptions, Separator};

/// Reads pairs of the graph's nodes, laid out like an edge list, in the order of the file.
pub fn read_pairs(
    path: impl AsRef<Path>,
    ids: &NodeIds,
    encoding: Encoding,
) -> Result<Vec<[u32; 2]>, Error> {
    load_pairs(Opened::file(path.as_ref())?, Nodes::new(ids), encoding)
}

pub(crate) fn load_pairs(
    input: Opened,
    nodes: Nodes,
    encoding: Encoding,
) -> Result<Vec<[u32; 2]>, Error> {
    opening::with_table(input, encoding, |text| from_text(text, nodes), |table| read(table, nodes))
}

fn from_text<'a>(text: &'a str, nodes: Nodes) -> Parsed<Table<'a>> {
    let mut sheet = Sheet::new(text, Kind::Pairs, Separator::Auto, Some(nodes.ids))?;
    header::find_header(&mut sheet, &GraphOptions::default())?;
    let width = sheet.columns();
    sheet.into_table(width, |_| true, |sheet, row| sheet.check_width(row, || A_PAIR.into()))
}

const A_PAIR: &str = "a pair is two ids";

fn read(mut table: Table, nodes: Nodes) -> Parsed<Vec<[u32; 2]>> {
    let [source, target, ..] = layout::likely_ends(&table.heading)[..] else {
        return Err(table.fault(0, A_PAIR));
    };
    let mut nodes_of = |column: usize, side: usize| {
        // Each column has the own ids of its side.
        let side = nodes.side_named(table.heading.name(column)).unwrap_or(side);
        let name = nodes.sides.map_or("", |sides| &sides.names[side]);
        let ids: Texts = nodes.spell(table.take(column).into_texts(), name);
        let node = |row: usize| {
            let id = ids.get(row);
            let unknown = || table.fault(row, format!("{} is not a node of the graph", quote(id)));
            nodes.ids.index_of(id).ok_or_else(unknown)
        };
        (0..table.rows).map(node).collect::<Parsed<Vec<u32>>>()
    };
    let (sources, targets) = (nodes_of(source, 0)?, nodes_of(target, 1)?);
    Ok(sources.into_iter().zip(targets).map(<[u32; 2]>::from).collect())
}
