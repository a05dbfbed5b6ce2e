//! Adjacency lists: a node and then its neighbours on each row.

use nodelens_graph_core::limits::check_memory;

use nodelens_graph_core::{Parameter, message};

use super::edges::{Declared, EdgeRows, Edges};
use super::layout_checks::odd_ids;
use super::numbering::{self, Keys};
use super::sides::SideEvidence;
use crate::error::{Fault, Parsed};
use crate::text::{Kind, Row, Sheet, cells, names};
use crate::{GraphOptions, Header, Separator, Weights};

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    read_lists(Sheet::new(text, Kind::Edges, options.separator, None)?, 1, options)
}

/// Cytoscape's SIF has a relation before the neighbours. Tabs separate its fields, if it has any.
pub(super) fn read_sif(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let separator = match options.separator {
        Separator::Auto if text.contains('\t') => Separator::Tab,
        Separator::Auto if text.contains(' ') => Separator::Space,
        asked => asked,
    };
    read_lists(Sheet::new(text, Kind::Edges, separator, None)?, 2, options)
}

/// Reads rows of a node and, from the cell `first_neighbor` on, its neighbours.
fn read_lists(mut sheet: Sheet, first_neighbor: usize, options: &GraphOptions) -> Parsed<Edges> {
    let has_weights = matches!(options.weights, Weights::Column(_));
    if has_weights || options.time.is_some() || !options.edge_attributes.is_empty() {
        return Err(Fault::new(message!(
            "lists of neighbours have no columns for weights, times or attributes; if each row is \
             one edge, give ",
            Parameter::Format.set_to("edgelist")
        )));
    }
    let text = sheet.text;
    check_memory("the edges", 8.0 * text.len() as f64)?;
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
        if row.len() > 1 && row.len() <= first_neighbor {
            return Err(row.fault("expected a node, a relation and at least one target"));
        }
        let node = keys.key(node)?;
        for neighbor in row.iter().skip(first_neighbor).filter(|cell| !["", ":"].contains(cell)) {
            edges.push([node, keys.key(neighbor)?], None, None);
        }
    }
    let (ids, edges) = numbering::join(vec![(keys, edges)])?;
    let mut edges = Edges::new(ids, edges, Declared::Nothing);
    edges.sides = SideEvidence::Columns(Default::default());
    edges.notices = odd_ids(&edges.ids);
    edges.notices.extend(sheet.comments_notice([&rows]).into_iter().chain(sheet.notices));
    Ok(edges)
}
