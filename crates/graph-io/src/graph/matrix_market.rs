//! Matrix Market's coordinate format, with the slips of Network Repository's copies.

use nodelens_graph_core::{Direction, NodeIds, Parameter, message};

use super::columns::{Columns, Slot};
use super::edge_list::{Ids, read_rows};
use super::edges::{Declared, Edges, SIDED, check_room_for_nodes, sided_id};
use crate::error::{Fault, Parsed};
use crate::text::{Kind, Row, Sheet};
use crate::{GraphOptions, Weights};

/// The words of the first line in lower case, if it is a banner, with however many `%`.
pub(super) fn banner(text: &str) -> Option<Vec<String>> {
    let line = text.trim_start().split(['\n', '\r']).next()?.strip_prefix('%')?;
    let words = line.trim_start_matches('%').split_whitespace().take(5);
    let words: Vec<String> = words.map(str::to_lowercase).collect();
    (words.first()? == "matrixmarket").then_some(words)
}

/// Rows, columns and entries.
fn size(row: &Row) -> Option<[usize; 3]> {
    let number = |column| row.get(column).parse().ok();
    (row.len() == 3).then_some([number(0)?, number(1)?, number(2)?])
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let banner = banner(text).ok_or_else(|| {
        Fault::at(
            0,
            message!(
                "the %%MatrixMarket line is missing; for plain rows of edges, give ",
                Parameter::Format.set_to("edgelist")
            ),
        )
    })?;
    let says = |word: &str| banner.iter().any(|other| other == word);
    if says("array") {
        return Err(Fault::at(0, "this is a dense array; save the matrix in coordinate form"));
    }
    if (says("complex") || says("skew-symmetric")) && options.weights == Weights::Auto {
        return Err(Fault::at(
            0,
            message!(
                "complex or skew-symmetric values cannot be weights; give ",
                Parameter::Weights.set_to("none")
            ),
        ));
    }
    let mut sheet = Sheet::new(text, Kind::Edges, options.separator, None)?;
    let commented = commented_size(&sheet);
    let [height, width, entries] = commented.or(size(&sheet.sample[0])).ok_or_else(|| {
        sheet.sample[0].fault(message!(
            "expected the numbers of rows, columns and entries; without them, give ",
            Parameter::Format.set_to("edgelist")
        ))
    })?;
    let bipartite = height != width;
    let nodes = if bipartite { height.saturating_add(width) } else { height };
    check_room_for_nodes(nodes).map_err(|limit| sheet.sample[0].fault(limit.to_string()))?;
    if commented.is_some() {
        sheet.notices.push("the size line is commented out; it was used all the same".into());
    } else {
        sheet.pass(1)?;
    }

    // The nodes of a rectangular matrix are its rows, and then its columns.
    let first_column = (nodes - width) as u32;
    let has_values = !says("pattern") && sheet.width() > 2;
    let columns = Columns::fixed(options, has_values.then_some(Slot::Cell(2)))?;
    let mut edges = read_rows(&sheet, &columns, Ids::Mapped, |_, row| {
        sheet.check_width(row, || "the file may be damaged".into())?;
        let [source, target] = columns.ends(row)?;
        Ok([row.numbered_node(source, height)?, first_column + row.numbered_node(target, width)?])
    })?;
    let found = edges.rows.ends.len();
    if found != entries {
        let cause = if found < entries { "cut short" } else { "damaged" };
        return Err(Fault::new(format!(
            "{entries} entries are declared, but {found} were found; the file may be {cause}"
        )));
    }
    if bipartite {
        let side = |side, size| (1..=size).map(move |index| sided_id(side, index));
        edges.ids = NodeIds::from_distinct(side(0, height).chain(side(1, width)));
        edges.remarks.push(SIDED.into());
    } else {
        edges.ids = NodeIds::from_distinct(1..=nodes);
        let mirrored = says("symmetric") || says("skew-symmetric") || says("hermitian");
        edges.declared =
            Declared::All(if mirrored { Direction::Undirected } else { Direction::Directed });
    }
    edges.remarks.extend(columns.unused(&sheet, options));
    Ok(edges)
}

/// The size, if the last comment holds it in place of the first row.
fn commented_size(sheet: &Sheet) -> Option<[usize; 3]> {
    let first = size(&sheet.sample[0]);
    // With values, the first entry has three numbers too, so only the count tells.
    sheet.last_comment().as_ref().and_then(size).filter(|&size| {
        first.is_none()
            || (first != Some(size)
                && sheet.rows.clone().take_while(Result::is_ok).count() == size[2])
    })
}
