//! Cells that hold several values: `[0.5, 1.5]`, `['a', 'b']`, `0.5;1.5` or `3 17`.

use super::numbers::{is_missing, plain};
use crate::frame::{Texts, Values};

/// What is between the brackets of a list, as Python, NumPy, R, Postgres and JSON write one.
fn inside(cell: &str) -> Option<&str> {
    let brackets = [("[", "]"), ("{", "}"), ("c(", ")"), ("array([", "])"), ("tensor([", "])")];
    brackets.iter().find_map(|(open, close)| cell.strip_prefix(open)?.strip_suffix(close))
}

fn items(list: &str) -> Vec<&str> {
    let items: Vec<&str> = match [',', ';', '|'].into_iter().find(|&mark| list.contains(mark)) {
        Some(mark) => list.split(mark).collect(),
        None if list.starts_with(['\'', '"']) => list.split("' '").collect(),
        None => list.split_whitespace().collect(),
    };
    Vec::from_iter(items.into_iter().map(|item| unwrapped(item.trim().trim_matches(['\'', '"']))))
}

/// A value without NumPy's `np.float64(…)` around it.
pub(crate) fn unwrapped(value: &str) -> &str {
    let call = value.strip_prefix("np.").and_then(|call| call.split_once('('));
    call.and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or(value)
}

/// Whether a cell may be one number with its thousands set apart, as in `12 500`.
fn is_grouped(cell: &str) -> bool {
    let mut groups = cell.split(' ');
    groups.next().is_some_and(|first| first.len() <= 3) && groups.all(|group| group.len() == 3)
}

/// The column as lists, if every cell is in brackets, or is numbers and some are several.
pub(crate) fn parse(values: &Values) -> Option<Values> {
    let (Values::Cells(texts) | Values::Texts(texts)) = values else { return None };
    let mut cells = texts.names.iter().filter(|cell| !is_missing(cell));
    cells.clone().next()?;
    if cells.clone().all(|cell| inside(cell).is_some_and(|list| !list.contains(':'))) {
        return Some(Values::split(texts, |cell| inside(cell).map(items).unwrap_or_default()));
    }
    // One comma may be a decimal mark, and more may set thousands apart.
    let is_list =
        |cell: &str| cell.contains([' ', ';', '|']) && !is_grouped(cell) && items(cell).len() > 1;
    let is_numbers = |cell: &str| {
        !cell.trim().is_empty() && items(cell).into_iter().all(|item| plain(item).is_some())
    };
    (cells.clone().any(is_list) && cells.all(is_numbers)).then(|| Values::split(texts, items))
}

/// The column as lists of words, if some cell holds one of the `marks`.
pub(crate) fn split_at(texts: &Texts, marks: &[char]) -> Option<Values> {
    let mark = *marks.iter().find(|&&mark| texts.names.iter().any(|cell| cell.contains(mark)))?;
    Some(Values::split(texts, |cell| cell.split(mark).map(str::trim).collect()))
}

/// The column as lists of tags such as `Comedy|Drama`, if many of its distinct cells are several.
pub(crate) fn tags(texts: &Texts) -> Option<Values> {
    let several = texts.names.iter().filter(|cell| cell.contains('|')).count();
    split_at(texts, &['|']).filter(|_| 4 * several >= texts.names.len())
}
