//! Adjacency lists: a node and then its neighbours on each row.

use nodelens_graph_core::limits::check_memory;

use nodelens_graph_core::{Parameter, message};

use super::doubts::odd_ids;
use super::edges::{Declared, EdgeRows, Edges};
use super::numbering::{self, Keys};
use crate::error::{Fault, Parsed};
use crate::text::{Kind, Row, Sheet, cells, names};
use crate::{GraphOptions, Header, Weights};

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    if options.time.is_some() || matches!(options.weights, Weights::Column(_)) {
        return Err(Fault::new(message!(
            "an adjacency list has no columns for ",
            Parameter::Weights,
            " or ",
            Parameter::Time
        )));
    }
    check_memory("the edges", 8.0 * text.len() as f64)?;
    let mut sheet = Sheet::new(text, Kind::Edges, options.separator, None)?;
    let first = &sheet.sample[0];
    let named = names::is_id(first.get(0)) && names::fold(first.get(1)).starts_with("neighbo");
    if options.header == Header::Yes || (options.header == Header::Auto && named) {
        sheet.pass(1)?;
    }
    let (mut keys, mut edges, mut row) =
        (Keys::new(text.len()), EdgeRows::default(), Row::default());
    let mut rows = sheet.rows.clone();
    while rows.read(&mut row)? {
        // `1: 2 3` is a common way to write it.
        let node = row.get(0).strip_suffix(':').unwrap_or(row.get(0));
        if node.is_empty() {
            return Err(row.fault("the node is empty; fill it in or remove the row"));
        }
        if node.contains(": ") || row.iter().any(cells::is_attributes) {
            return Err(row.fault(
                "expected a node and its neighbours, with one kind of separator and no attributes",
            ));
        }
        let node = keys.key(node)?;
        for neighbor in row.iter().skip(1).filter(|cell| !["", ":"].contains(cell)) {
            edges.push([node, keys.key(neighbor)?], None, None);
        }
    }
    let (ids, edges) = numbering::join(vec![(keys, edges)])?;
    let mut edges = Edges::new(ids, edges, Declared::Nothing);
    edges.notices = odd_ids(&edges.ids);
    edges.notices.extend(sheet.comments_notice([&rows]).into_iter().chain(sheet.notices));
    Ok(edges)
}
