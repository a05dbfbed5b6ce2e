//! KONECT's edge lists, whose first comment declares their direction and weights.

use nodelens_graph_core::{Direction, Parameter, message};

use super::columns::{Columns, Slot};
use super::doubts::odd_ids;
use super::edge_list::{Ids, read_rows};
use super::edges::{Declared, Edges, SIDED, sided_id};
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
    let mut columns =
        Columns::fixed(options, (kind != "unweighted").then_some(Slot::OptionalCell(2)))?;
    columns.decimal = sheet.decimal([2]);
    let ids = if structure == "bip" { Ids::Mapped } else { Ids::AsWritten };
    let mut edges = read_rows(&sheet, &columns, ids, |keys, row| {
        let [source, target] = columns.ends(row)?;
        if structure == "bip" {
            return Ok([keys.key(&sided_id(0, source))?, keys.key(&sided_id(1, target))?]);
        }
        Ok([keys.key(source)?, keys.key(target)?])
    })?;
    match structure {
        "sym" => edges.declared = Declared::All(Direction::Undirected),
        "asym" => edges.declared = Declared::All(Direction::Directed),
        _ => edges.remarks.push(SIDED.into()),
    }
    edges.remarks.extend(columns.unused(&sheet, options));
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
