//! KONECT's edge lists, whose first comment declares their direction and weights.

use nodelens_graph_core::{Direction, Parameter, message};

use super::columns::{Columns, Slot};
use super::edge_list::{Ids, read_rows};
use super::edges::{Declared, Edges};
use super::layout::Preview;
use super::layout_checks::odd_ids;
use super::sides::SideEvidence;
use crate::error::{Fault, Parsed};
use crate::text::{Kind, Sheet};
use crate::wording::count;
use crate::{GraphOptions, Weights};

/// The structure and the kind of weights, from a first line such as `% sym unweighted`.
pub(super) fn banner(text: &str) -> Option<(&str, &str)> {
    let line = text.trim_start().split(['\n', '\r']).next()?.strip_prefix('%')?;
    let mut words = line.split_whitespace();
    let structure = words.next().filter(|word| ["sym", "asym", "bip"].contains(word))?;
    Some((structure, words.next().unwrap_or("unweighted")))
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let (structure, kind) = banner(text).ok_or_else(|| {
        Fault::at(
            0,
            message!(
                "a KONECT file starts with a line like `% sym unweighted`; try ",
                Parameter::Format.set_to("edgelist")
            ),
        )
    })?;
    if kind == "dynamic" && options.weights == Weights::Auto {
        let message = message!(
            "the rows both add and remove edges; give ",
            Parameter::Weights.set_to("none"),
            " to keep every edge that ever existed"
        );
        return Err(Fault::at(0, message));
    }
    let sheet = Sheet::new(text, Kind::Edges, options.separator, None)?;
    // KONECT's `weighted` edges are ratings, on a scale whose 0 means nothing special.
    let are_ratings = matches!(kind, "weighted" | "multiweighted");
    let has_weights = kind != "unweighted" && !are_ratings;
    let mut columns = Columns::fixed(options, has_weights.then_some(Slot::OptionalCell(2)))?;
    columns.decimal = sheet.decimal([2]);
    let mut edges = read_rows(&sheet, &columns, Ids::AsWritten, |keys, row| {
        let [source, target] = columns.ids(row)?;
        Ok(Some([keys.key(source)?, keys.key(target)?]))
    })?;
    if kind == "positive" && columns.weight.is_some() && edges.rows.weights.is_empty() {
        edges.rows.weights = vec![1.0; edges.rows.ends.len()];
        edges.counts_rows = true;
    }
    match structure {
        "sym" => edges.declared = Declared::All(Direction::Undirected),
        "asym" => edges.declared = Declared::All(Direction::Directed),
        _ => edges.sides = SideEvidence::Numberings,
    }
    edges.describe_columns(&Preview::of_sheet(&sheet), &columns, options);
    edges.notices.extend(odd_ids(&edges.ids));
    let second = text.trim_start().lines().nth(1).and_then(|line| line.strip_prefix('%'));
    let declared = second.and_then(|line| line.split_whitespace().next()?.parse().ok());
    if let Some(declared) = declared.filter(|&declared| declared > edges.rows.ends.len()) {
        let (declared, found) = (count(declared, "row"), edges.rows.ends.len());
        edges
            .notices
            .push(message!("{declared} are declared and {found} found; the file may be cut short"));
    }
    Ok(edges)
}
