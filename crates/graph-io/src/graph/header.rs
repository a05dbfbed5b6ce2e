//! Tells the titles and the header of an edge list from its edges.

use nodelens_graph_core::{Message, Parameter, message};

use super::layout::named_ends;
use crate::error::Parsed;
use crate::text::numbers::{is_missing, is_number};
use crate::text::{Row, SPACED_HEADER, Sheet, cells, names};
use crate::wording::{quote, some_of};
use crate::{Column, GraphOptions, Header, Weights};

/// Moves a sheet past its titles and header.
pub(crate) fn find_header(sheet: &mut Sheet, options: &GraphOptions) -> Parsed<()> {
    if options.header == Header::No {
        return Ok(());
    }
    let commented = sheet.commented_header().filter(|row| {
        named_ends(row.iter()).is_some() || (row.len() > 2 && names::is_weight(row.get(2)))
    });
    if commented.is_some() && sheet.text.starts_with(SPACED_HEADER) {
        sheet.take_commented_header(commented);
        return Ok(());
    }
    sheet.skip_titles(count_titles(sheet))?;
    let named = [&options.source, &options.target, &options.time].into_iter().flatten();
    let named = named.chain(&options.edge_attributes);
    let weights = match &options.weights {
        Weights::Column(column) => Some(column),
        _ => None,
    };
    let in_first_row = |name| sheet.sample[0].iter().any(|cell| cell.eq_ignore_ascii_case(name));
    let asked_for = named
        .chain(weights)
        .any(|column| matches!(column, Column::Name(name) if in_first_row(name)));
    if options.header == Header::Yes || asked_for {
        return sheet.take_header();
    }
    if is_header(sheet) {
        sheet.notices.extend(doubtful_header(sheet));
        return sheet.take_header();
    }
    let first = &sheet.sample[0];
    let is_lone_text = |cell| !is_number(cell) && !recurs(sheet, cell, first);
    let lone_zero = !sheet.dialect().is_spaced()
        && names::are_numbered(first.iter())
        && !recurs(sheet, "0", first);
    if commented.is_none()
        && sheet.sample.len() > 1
        && (lone_zero || first.iter().take(2).all(is_lone_text))
    {
        let (line, source, target) = (sheet.line(first), quote(first.get(0)), quote(first.get(1)));
        sheet.notices.push(message!(
            "line {line} was read as an edge from {source} to {target}; if it is a header, give ",
            Parameter::Header.set_to("yes")
        ));
    }
    sheet.take_commented_header(commented);
    Ok(())
}

fn count_titles(sheet: &Sheet) -> usize {
    if is_sure_header(&sheet.sample[0]) {
        return 0;
    }
    // Whatever stands above an unmistakable header is a title, unless it looks like edges.
    let is_edge = |row: &Row| {
        row.filled() > 1
            && (row.iter().take(2).all(is_number)
                || row.iter().take(2).any(|id| recurs(sheet, id, row)))
    };
    let above_numbers = |at: usize| {
        let (row, below) = (&sheet.sample[at], &sheet.sample[at + 1..]);
        named_ends(row.iter()).is_some_and(|ends| {
            below.iter().all(|row| ends.iter().all(|&end| is_number(row.get(end))))
        })
    };
    let mut candidates = (0..sheet.sample.len() - 1).take(20);
    match candidates.find(|&at| is_sure_header(&sheet.sample[at]) || above_numbers(at)) {
        Some(header) if !sheet.sample[..header].iter().any(is_edge) => header,
        _ => sheet
            .count_titles(|id, row| recurs(sheet, id, row) && (row.fields > 1 || !is_number(id))),
    }
}

/// A notice if a header that is about to be taken could also be an edge between text ids.
fn doubtful_header(sheet: &Sheet) -> Option<Message> {
    let (first, second) = (&sheet.sample[0], sheet.sample.get(1)?);
    let is_word = |&end: &usize| first.get(end).len() > 2 || first.get(end) == "to";
    let known = named_ends(first.iter()).is_some_and(|ends| ends.iter().all(is_word))
        || names::two_kinds(first.get(0), first.get(1)).is_some();
    let (line, names) = (sheet.line(first), some_of(first.iter()));
    (!known && !second.iter().any(is_number)).then(|| {
        message!(
            "line {line} ({names}) was read as a header; if it is an edge, give ",
            Parameter::Header.set_to("no")
        )
    })
}

fn is_sure_header(row: &Row) -> bool {
    names::ends(row.iter())
        .is_some_and(|[source, target]| names::are_surely_ends(row.get(source), row.get(target)))
}

/// Whether the first row names the columns.
fn is_header(sheet: &Sheet) -> bool {
    let (first, below) = (&sheet.sample[0], &sheet.sample[1..]);
    if is_sure_header(first) || (first.get(0).is_empty() && first.len() > 2) {
        return true;
    }
    if names::are_numbered(first.iter()) && below.len() > 1 {
        return !below.iter().any(|row| row.iter().take(2).any(is_number));
    }
    if first.iter().any(cells::is_attributes) {
        return false;
    }
    let ends = names::ends(first.iter());
    let twins = names::twins(first.iter()).filter(|(ends, stem)| {
        !below.iter().any(|row| ends.iter().any(|&end| names::fold(row.get(end)).starts_with(stem)))
    });
    let named = ends.or(twins.map(|twins| twins.0));
    let ids = named.unwrap_or([0, 1]).map(|end| first.get(end));
    if ids.iter().any(|id| is_number(id) || recurs(sheet, id, first)) {
        return false;
    }
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let stands_out = |(column, name): (usize, &str)| {
        let mut cells =
            below.iter().map(|row| row.get(column)).filter(|cell| !is_missing(cell)).peekable();
        let numbers = cells.clone().all(is_number) && !is_number(name);
        let codes = below.len() > 2 && cells.clone().all(has_digit) && !has_digit(name);
        !is_missing(name) && cells.peek().is_some() && (numbers || codes)
    };
    named.is_some()
        || names::two_kinds(ids[0], ids[1]).is_some()
        || names::is_measure(ids[1])
        || first.iter().skip(2).any(names::is_weight)
        || first.iter().enumerate().take(64).any(stands_out)
}

/// Whether `id` is a whole field on a later line than `row`, other than a repeat of that line.
fn recurs(sheet: &Sheet, id: &str, row: &Row) -> bool {
    let from_row = sheet.text[row.offset..].trim_start();
    let (line, rest) = from_row.split_once(['\n', '\r']).unwrap_or((from_row, ""));
    let field_ends = ['\n', '\r', '\t', '"', ' ', sheet.dialect().separator as char];
    let is_field = |&at: &usize| {
        let (before, after) = (&rest[..at], &rest[at + id.len()..]);
        (before.is_empty() || before.ends_with(field_ends))
            && (after.is_empty() || after.starts_with(field_ends))
    };
    let is_new_line = |at: usize| {
        let start = rest[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        rest[start..].split(['\n', '\r']).next().map(cells::trim) != Some(cells::trim(line))
    };
    !id.is_empty()
        && memchr::memmem::find_iter(rest.as_bytes(), id)
            .filter(is_field)
            .take(1000)
            .any(is_new_line)
}
