//! Finds the header of an edge list, and which column is which.

use nodelens_graph_core::{Message, Parameter, message};

use super::columns::{Columns, Slot};
use crate::error::{Fault, Parsed};
use crate::frame::Heading;
use crate::text::numbers::{is_missing, is_number};
use crate::text::{Row, SPACED_HEADER, Sheet, cells, names};
use crate::wording::{quote, some_of};
use crate::{Column, GraphOptions, Header, Weights};

/// Moves the sheet past its titles and header, and finds the columns.
pub(super) fn find(sheet: &mut Sheet, options: &GraphOptions) -> Parsed<Columns> {
    find_header(sheet, options)?;
    let heading = sheet.heading();
    let asked = |column: &Option<Column>, flag| {
        column.as_ref().map(|column| heading.find(column, flag)).transpose()
    };
    let (source, target) =
        (asked(&options.source, Parameter::Source)?, asked(&options.target, Parameter::Target)?);
    let has_attributes = sheet.sample.iter().any(|row| cells::is_attributes(row.get(2)));
    let slot = |column: &Column, flag| match column {
        Column::Name(name) if has_attributes => Ok(Slot::Attribute(Some(name.clone()))),
        Column::Position(3) if has_attributes => Ok(Slot::Attribute(None)),
        column => heading.find(column, flag).map(Slot::Cell),
    };
    let time = options.time.as_ref().map(|column| slot(column, Parameter::Time)).transpose()?;
    let mut weight = match &options.weights {
        Weights::Column(column) => Some(slot(column, Parameter::Weights)?),
        _ => None,
    };

    let is_free = |&column: &usize| {
        let slot = Some(Slot::Cell(column));
        ![source, target].contains(&Some(column)) && weight != slot && time != slot
    };
    let mut free = likely_ends(&heading).into_iter().filter(is_free);
    let (Some(source), Some(target)) =
        (source.or_else(|| free.next()), target.or_else(|| free.next()))
    else {
        return Err(sheet.sample[0].fault(
            message!("an edge needs a source and a target, separated by a comma, a semicolon, a tab or a space, in columns other than those of ", Parameter::Weights, " and ", Parameter::Time),
        ));
    };
    if source == target {
        return Err(Fault::new(message!(
            Parameter::Source,
            " and ",
            Parameter::Target,
            " name the same column"
        )));
    }
    if options.weights == Weights::Auto {
        let others = (0..sheet.columns()).filter(|&column| column != source && column != target);
        let named = Vec::from_iter(others.filter(|&column| names::is_weight(heading.name(column))));
        weight = match named[..] {
            [] => has_attributes.then_some(Slot::Attribute(None)),
            [column] => Some(Slot::Cell(column)),
            _ => {
                let several = some_of(named.iter().map(|column| (column + 1).to_string()));
                return Err(Fault::new(message!(
                    "columns {several} are all named as weights; choose with ",
                    Parameter::Weights
                )));
            }
        };
    }
    let numeric = [&weight, &time].into_iter().filter_map(|slot| match slot {
        Some(Slot::Cell(column)) => Some(*column),
        _ => None,
    });
    Ok(Columns { source, target, decimal: sheet.decimal(numeric), weight, time })
}

/// The positions of `count` columns, from the likeliest source and target on. The `header` is
/// empty if they have no names.
pub(crate) fn likely_ends(heading: &Heading) -> Vec<usize> {
    let (header, count) = (Vec::from_iter(heading.names()), heading.width);
    let mut columns = Vec::from_iter(0..count);
    if !header.is_empty() {
        let named = named_ends(header.iter().copied());
        columns.sort_by_cached_key(|&column| {
            let name = header.get(column).copied().unwrap_or_default();
            // `id,parent` names an end, and `id,a,b` the edge.
            let property =
                names::is_edge_property(name) && !(names::is_id(name) && header.len() == 2);
            let place = named.and_then(|ends| ends.iter().position(|&end| end == column));
            place.unwrap_or(2 + usize::from(property) + usize::from(names::is_index(name)))
        });
        if let [first, second, ..] = &mut columns[..]
            && named.is_none()
            && first > second
        {
            std::mem::swap(first, second);
        }
    }
    columns
}

pub(crate) fn find_header(sheet: &mut Sheet, options: &GraphOptions) -> Parsed<()> {
    if options.header == Header::No {
        return Ok(());
    }
    let commented = sheet.commented_header().filter(|row| {
        named_ends(row.iter()).is_some() || (row.len() > 2 && names::is_weight(row.get(2)))
    });
    if commented.is_some() && sheet.text.starts_with(SPACED_HEADER) {
        sheet.header = commented;
        return Ok(());
    }
    sheet.skip_titles(count_titles(sheet))?;
    let named = [&options.source, &options.target, &options.time].into_iter().flatten();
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
    sheet.header = commented;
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

fn named_ends<'a>(header: impl Iterator<Item = &'a str> + Clone) -> Option<[usize; 2]> {
    names::ends(header.clone()).or_else(|| Some(names::twins(header)?.0))
}

/// A notice if a header that is about to be taken could also be an edge between text ids.
fn doubtful_header(sheet: &Sheet) -> Option<Message> {
    let (first, second) = (&sheet.sample[0], sheet.sample.get(1)?);
    let is_word = |&end: &usize| first.get(end).len() > 2 || first.get(end) == "to";
    let known = named_ends(first.iter()).is_some_and(|ends| ends.iter().all(is_word));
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
