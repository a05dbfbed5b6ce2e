//! Tells what separates the fields of a text from its first rows.

use std::cmp::Reverse;

use super::{Dialect, Row, Rows, SPACED_HEADER, cells, names, numbers};
use crate::Separator;

/// The candidates. The less likely a character is inside a cell, the earlier it stands.
const SEPARATORS: [(Separator, u8); 6] = [
    (Separator::Tab, b'\t'),
    (Separator::Semicolon, b';'),
    (Separator::Comma, b','),
    (Separator::Bar, b'|'),
    (Separator::Space, b' '),
    (Separator::Colons, b':'),
];

/// The first rows: enough to judge by, and few enough to read once per candidate.
pub(super) fn sample<'a>(mut rows: Rows<'a>) -> Vec<Row<'a>> {
    let (mut sample, start) = (Vec::new(), rows.offset());
    while sample.len() < 200 && (sample.len() < 3 || rows.offset() - start < 1 << 20) {
        // A fault is met again, and reported, when the rows are read in earnest.
        let Some(Ok(row)) = rows.next() else { break };
        sample.push(row);
    }
    sample
}

/// A text's dialect and where its rows start, with a notice if another separator would fit as well.
pub(super) fn detect(text: &str, asked: Separator) -> (Dialect, usize, Option<String>) {
    let (declared, start) = match text.trim_start_matches('"').as_bytes() {
        // Excel's hint.
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte @ (b'\t' | b';' | b',' | b'|'), ..] => {
            (Some(*byte), text.find(['\n', '\r']).unwrap_or(text.len()))
        }
        _ => (text.starts_with(SPACED_HEADER).then_some(b' '), 0),
    };
    let asked = SEPARATORS.iter().find(|known| known.0 == asked).map(|known| known.1);
    let (separator, notice) = match asked.or(declared) {
        Some(separator) => (separator, None),
        None => guess(text),
    };
    let marked = sample(Rows::new(text, start, Dialect { separator, marked_ids: true }));
    let marked_ids = marked.iter().any(|row| {
        // Spreadsheets write errors such as `#N/A` and `#REF!`.
        cells::is_marked(row.get(1)) && !row.get(1).contains(['/', '!', '?'])
    });
    (Dialect { separator, marked_ids }, start, notice)
}

/// How well a separator cuts the first rows.
struct Fit {
    name: Separator,
    separator: u8,
    /// Whether the first row comes out as a header that we know.
    header: bool,
    /// The rows that come out in two fields or more.
    split: usize,
    /// The most of those that have the same number of fields.
    regular: usize,
}

fn guess(text: &str) -> (u8, Option<String>) {
    let rows_by = |separator| sample(Rows::new(text, 0, Dialect { separator, marked_ids: true }));
    let spaced = rows_by(b' ');
    let splits_header = |&(_, separator): &(Separator, u8)| {
        rows_by(separator).first().is_some_and(|row| is_split(row, separator))
    };
    if is_word2vec(&spaced)
        || (text.starts_with("id ") && !SEPARATORS[..4].iter().any(splits_header))
    {
        return (b' ', None);
    }
    if has_colons(text) {
        return (b':', None);
    }
    let mut rows = spaced.len();
    let mut fits = Vec::from_iter(SEPARATORS[..4].iter().map(|&(name, separator)| {
        let sample = rows_by(separator);
        rows = rows.max(sample.len());
        let split = sample.iter().filter(|row| is_split(row, separator));
        let mut widths: Vec<usize> = split.map(|row| row.fields).collect();
        widths.sort_unstable();
        let regular = widths.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        let header = sample.first().is_some_and(|row| {
            (row.fields > 1
                && ["id", "node"].iter().any(|name| row.get(0).eq_ignore_ascii_case(name)))
                || names::are_surely_ends(row.get(0), row.get(1))
        });
        Fit { name, separator, header, split: widths.len(), regular }
    }));
    let split_by_spaces = spaced.iter().filter(|row| row.len() > 1).count();
    fits.retain(|fit| fit.header || 2 * fit.split > rows || fit.split > split_by_spaces);
    fits.sort_by_key(|fit| Reverse((fit.header, fit.regular)));
    match &fits[..] {
        [] => (b' ', None),
        [best, next, ..] if !best.header && best.regular == next.regular => {
            let by_best = rows_by(best.separator);
            let mut cells = by_best.iter().flat_map(Row::iter);
            let in_text =
                |cell: &str| cell.contains(next.separator as char) && !numbers::is_number(cell);
            let notice = format!(
                "every {} was taken to separate fields, and every {} to be part of one",
                best.name, next.name
            );
            (best.separator, cells.any(in_text).then_some(notice))
        }
        [best, ..] => (best.separator, None),
    }
}

/// Whether `::` separates the fields, as in MovieLens, and is not part of ids such as `std::vec`.
fn has_colons(text: &str) -> bool {
    let rows = sample(Rows::new(text, 0, Dialect { separator: b':', marked_ids: false }));
    let is_word = |cell: &str| !cell.contains([' ', '\t', ',', ';', '|']);
    let fits = |row: &Row| {
        let starts_with_number = row.get(0).parse::<u64>().is_ok();
        row.fields > 1 && (starts_with_number || row.iter().all(is_word))
    };
    !rows.is_empty() && rows.iter().all(fits)
}

/// Whether the rows open with a count and a dimension, and go on with that many values.
fn is_word2vec(rows: &[Row]) -> bool {
    let [size, first, ..] = rows else { return false };
    let has_values = |dimension: usize| {
        first.len() > dimension
            && first.cells.iter().rev().take(dimension).all(|cell| numbers::is_number(cell))
    };
    size.len() == 2
        && size.get(0).parse::<usize>().is_ok()
        && size.get(1).parse().is_ok_and(has_values)
}

/// Whether a row has several fields, and not because the separator occurs inside one of them.
fn is_split(row: &Row, separator: u8) -> bool {
    let first = row.get(0);
    let words = || first.split([' ', '\t']).filter(|word| !word.is_empty());
    let is_plain = |word| numbers::plain(word).is_some();
    // `1 2 3<tab>4`, `1,2,a;b`, `a b {'x': 1, 'y': 2}`, `a "b,c"` and `a b 0,5`.
    let several_numbers = words().nth(1).is_some() && words().all(is_plain);
    let comma_row = first.split(',').nth(2).is_some() && first.split(',').take(2).all(is_plain);
    let python = [" {'", " {\"", ") ("].iter().any(|syntax| first.contains(syntax));
    let in_quotes = first.contains(" \"") && first.matches('"').count() % 2 == 1;
    let decimal_comma = separator == b','
        && words().nth(2).is_some()
        && words().next_back().is_some_and(is_plain)
        && row.len() == 2
        && row.get(1).bytes().all(|byte| byte.is_ascii_digit());
    row.fields > 1 && !(several_numbers || comma_row || python || in_quotes || decimal_comma)
}
