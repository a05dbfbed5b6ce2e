//! Tells the titles and the header of a text with a row per node from its data.

use nodelens_graph_core::{NodeIds, message};

use crate::Header;
use crate::error::Parsed;
use crate::text::numbers::{is_missing, is_number};
use crate::text::{Row, Sheet, names};
use crate::wording::quote;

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
    let commented = sheet.commented_header().filter(|row| row.iter().any(names::is_id));
    sheet.take_commented_header(commented);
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
        sheet.notices.push(message!("line {line} was read as a header, since {id} is not a node"));
    }
    true
}
