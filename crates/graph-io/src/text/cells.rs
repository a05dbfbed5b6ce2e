//! The spelling of one cell: padding, quotes, and the guard against spreadsheet formulas.

use super::numbers;

/// Strips white space, and the byte-order marks that joining files leaves inside them.
#[inline(always)]
pub(crate) fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => cell,
        _ => cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'),
    }
}

/// Whether text starts with a comment's mark, but goes on like an id: `#rust`.
pub(crate) fn is_marked(text: &str) -> bool {
    text.strip_prefix(['#', '%']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Whether text opens a dictionary of attributes, as networkx writes after an edge.
pub(crate) fn is_attributes(text: &str) -> bool {
    matches!(text.as_bytes(), [b'{', b'\'' | b'"' | b'}', ..])
}

/// Whether a cell is written with a leading `'`: a spreadsheet would run it, or it would be taken
/// for such a cell with its guard on.
pub(crate) fn needs_guard(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    let is_word =
        |rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_alphanumeric() || c == '_');
    cell.starts_with('=')
        || cell
            .strip_prefix(['+', '-', '@'])
            .is_some_and(|rest| !is_word(rest) && numbers::plain(rest).is_none())
}

/// Appends a cell, so that the tokeniser gives it back exactly.
pub(crate) fn write(out: &mut Vec<u8>, cell: &str, separator: u8) {
    // Other separators are quoted too: spreadsheets split at them in some locales.
    let special = |byte: u8| byte == separator || byte < b' ' || b"\",;|".contains(&byte);
    // A row that starts like our header would be skipped as a repeat of it.
    let quoted = ["", "id", "source"].contains(&cell)
        || cell.bytes().any(special)
        || cell.starts_with(['#', '%', '`', '(', '{', '<', '*'])
        || trim(cell).len() != cell.len();
    out.extend(quoted.then_some(b'"'));
    out.extend((separator != b' ' && needs_guard(cell)).then_some(b'\''));
    if quoted {
        out.extend_from_slice(cell.replace('"', "\"\"").as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(cell.as_bytes());
    }
}
