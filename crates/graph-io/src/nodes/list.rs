//! Some of a graph's nodes, named by their ids.

use std::collections::HashSet;
use std::path::Path;

use nodelens_graph_core::{Dataset, Message, NodeIds};

use super::keys::Nodes;
use crate::error::{Fault, Parsed};
use crate::source::Source;
use crate::text::{cells, names};
use crate::wording::quote;
use crate::{Encoding, Error};

/// The node with this `id`. In a two-sided graph it may be a side's own id, and that of the first
/// side if both have it.
pub fn find_node(dataset: &Dataset, id: &str) -> Result<u32, Message> {
    let (ids, sides) = (dataset.graph.ids(), dataset.sides.as_ref());
    let mut prefixes = sides.iter().flat_map(|sides| &sides.prefixes);
    let found =
        ids.index_of(id).or_else(|| prefixes.find_map(|it| ids.index_of(&format!("{it}{id}"))));
    found.ok_or_else(|| {
        let hint =
            NodeIds::new([id]).ok().and_then(|id| Nodes { ids, sides }.explain_mismatch(&id));
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        format!("{} is not a node of the graph{hint}", quote(id)).into()
    })
}

/// Reads ids, one to a line, perhaps under a header. Each node comes once, in the order of the file.
pub fn read_nodes(
    path: impl AsRef<Path>,
    dataset: &Dataset,
    encoding: Encoding,
) -> Result<Vec<u32>, Error> {
    Source::open(path.as_ref())?.parse(encoding, |text| parse(text, dataset))
}

fn parse(text: &str, dataset: &Dataset) -> Parsed<Vec<u32>> {
    let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
    let lines =
        text.lines().zip(1..).flat_map(|(line, at)| line.split('\r').map(move |it| (it, at)));
    for (line, number) in
        lines.map(|(line, at)| (cells::trim(line), at)).filter(|it| !it.0.is_empty())
    {
        let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let id = quoted.map_or(line.to_owned(), |inside| inside.replace("\"\"", "\""));
        match find_node(dataset, &id) {
            Ok(node) => nodes.extend(seen.insert(node).then_some(node)),
            Err(_) if line.starts_with('#') || nodes.is_empty() && is_header(&id, dataset) => {}
            Err(unknown) if line.contains([',', ';', '\t']) => {
                return Err(Fault::on_line(number, unknown.then("; write one id to a line")));
            }
            Err(unknown) => return Err(Fault::on_line(number, unknown)),
        }
    }
    if nodes.is_empty() {
        Err(Fault::new("it names no node; write one id to a line"))
    } else {
        Ok(nodes)
    }
}

fn is_header(word: &str, dataset: &Dataset) -> bool {
    let mut sides = dataset.sides.iter().flat_map(|sides| &sides.names);
    names::is_id(word)
        || names::suggests_ids(word)
        || names::fold(word) == "source"
        || sides.any(|side| names::without_id(side) == names::without_id(word))
}
