//! What tables and labels share: their header, their id column, and ids that are not the graph's.

use std::collections::HashSet;

use nodelens_graph_core::NodeIds;

use crate::error::{Fault, Parsed};
use crate::text::numbers::{is_missing, is_number};
use crate::text::{Row, Sheet, lookalikes, names};
use crate::wording::quote;
use crate::{Column, Header};

/// Moves a sheet past its titles and header.
pub(super) fn find_header(
    sheet: &mut Sheet,
    nodes: Option<&NodeIds>,
    header: Header,
) -> Parsed<()> {
    if header == Header::No {
        return Ok(());
    }
    let is_node = |cell: &str| nodes.is_some_and(|nodes| nodes.index_of(cell).is_some());
    let names_id = |row: &Row| {
        row.len() > 1 && row.iter().any(names::is_id) && row.len() + 1 >= sheet.width().min(3)
    };
    let mut above = sheet
        .sample
        .iter()
        .take(20)
        .take_while(|row| !is_node(row.get(0)) && !is_number(row.get(0)));
    let is_named =
        |row: &Row| names_id(row) && (row.len() <= sheet.width() || !sheet.dialect().is_spaced());
    let titles = match above.position(is_named) {
        Some(header) if header <= 2 => header,
        _ => sheet.count_titles(|id, row| is_node(id) || is_number(id) || is_named(row)),
    };
    sheet.skip_titles(titles)?;
    if header == Header::Yes || is_header(sheet, nodes) {
        return sheet.take_header();
    }
    sheet.header = sheet.commented_header().filter(|row| row.iter().any(names::is_id));
    Ok(())
}

fn is_header(sheet: &mut Sheet, nodes: Option<&NodeIds>) -> bool {
    let (first, below) = (&sheet.sample[0], &sheet.sample[1..]);
    let is_node = |cell: &str| nodes.is_some_and(|nodes| nodes.index_of(cell).is_some());
    let id = first.get(0);
    if id.is_empty() || names::is_id(id) {
        return true;
    }
    let has_fractions = below
        .iter()
        .any(|row| row.iter().skip(1).any(|cell| cell.contains(['.', ',']) && is_number(cell)));
    let numbered =
        names::are_numbered(first.iter().skip(usize::from(!is_node(id) && !is_number(id))));
    if has_fractions && first.len() > 2 && numbered {
        return true;
    }
    if is_node(id) || is_number(id) {
        return false;
    }
    let is_name = |(column, cell): (usize, &str)| {
        !is_number(cell) && !is_missing(cell) && !below.iter().any(|row| row.get(column) == cell)
    };
    if first.len() > 1 && !first.iter().enumerate().skip(1).any(is_name) {
        return false;
    }
    let above_numbers = (0..first.len().min(64)).any(|column| {
        !is_number(first.get(column)) && below.iter().all(|row| is_number(row.get(column)))
    });
    if first.len() == 1 {
        return above_numbers;
    }
    if !above_numbers && !first.iter().any(names::is_id) {
        let (line, id) = (sheet.line(first), quote(id));
        sheet.notices.push(format!("line {line} was read as a header, since {id} is not a node"));
    }
    true
}

/// The column that was asked for, or the one named `id` or `node`, or else the first.
pub(super) fn id_column(
    sheet: &Sheet,
    asked: Option<&Column>,
    nodes: Option<&NodeIds>,
) -> Parsed<usize> {
    if let Some(column) = asked {
        return sheet.find(column, "--id-column");
    }
    if let Some(named) = sheet.names().position(names::is_id) {
        return Ok(named);
    }
    // Row numbers are often nodes too, and would join without a fault.
    if sheet.is_index(0)
        && sheet.counts_rows(0)
        && let Some(other) = nodes.and_then(|nodes| column_of_nodes(sheet, nodes, 0, 1.0))
        && !sheet.column(0).eq(sheet.column(other))
    {
        let other = sheet.label(other);
        return Err(Fault::new(format!(
            "column 1 counts the rows, and column {other} holds the graph's nodes too; give \
             --id-column {other} or --id-column 1"
        )));
    }
    Ok(0)
}

/// A column besides `except` that holds only nodes, and different ones on this `share` of the rows.
fn column_of_nodes(sheet: &Sheet, nodes: &NodeIds, except: usize, share: f64) -> Option<usize> {
    let distinct = |column: usize| {
        let (mut rows, mut seen) = (0, HashSet::new());
        for row in sheet.rows.clone() {
            seen.insert(nodes.index_of(row.ok()?.get(column))?);
            rows += 1;
        }
        (seen.len() as f64 >= share * f64::from(rows)).then_some((seen.len(), column))
    };
    let columns = (0..sheet.columns().min(256)).filter(|&column| column != except);
    columns.filter_map(distinct).max().map(|best| best.1)
}

/// Advice to use another column, if one holds the graph's nodes.
pub(super) fn better_column(sheet: &Sheet, nodes: &NodeIds, used: usize) -> Option<String> {
    let other = sheet.label(column_of_nodes(sheet, nodes, used, 0.9)?);
    Some(format!("the values of column {other} are the graph's nodes, so give --id-column {other}"))
}

/// A likely reason why some of a file's ids are not the graph's nodes.
pub(super) fn explain_mismatch(ids: &NodeIds, nodes: &NodeIds) -> Option<String> {
    let unknown = ids.iter().find(|id| nodes.index_of(id).is_none())?;
    let essence = lookalikes::essence(unknown);
    if let Some(node) = nodes.iter().find(|node| lookalikes::essence(node) == essence) {
        return Some(format!(
            "ids are text, and the graph spells {} as {}",
            quote(unknown),
            quote(node)
        ));
    }
    [(1, "lower"), (-1, "higher")].into_iter().find_map(|(shift, word)| {
        let shifted =
            |id: &str| nodes.index_of(&id.parse::<i64>().ok()?.checked_add(shift)?.to_string());
        let fits = ids.iter().all(|id| shifted(id).is_some());
        fits.then(|| format!("the ids may be off by one, each {word} than the graph's"))
    })
}
