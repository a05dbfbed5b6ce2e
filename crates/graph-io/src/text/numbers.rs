//! Numbers with a decimal point or a decimal comma.

use crate::wording::quote;

/// A number as programs write it, `nan` and `inf` included.
#[inline]
pub(crate) fn plain(cell: &str) -> Option<f64> {
    fast_float2::parse(cell).ok()
}

/// A number with a decimal comma or a typographic minus.
fn respelled(cell: &str) -> Option<f64> {
    plain(&cell.replace(',', ".").replace('\u{2212}', "-"))
}

/// Whether a cell is a number in any spelling that we read.
pub(crate) fn is_number(cell: &str) -> bool {
    plain(cell).is_some() || (cell.contains([',', '\u{2212}']) && respelled(cell).is_some())
}

/// Whether a cell is one of the usual ways to say that a number is missing.
pub(crate) fn is_missing(cell: &str) -> bool {
    let words = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether `mark` may separate thousands, as in `1,234`.
fn may_group(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, part)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && part.len() == 3
            && part.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// A file's decimal mark. It settles `1,234` and `1.234`; other numbers speak for themselves.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Decimal {
    #[default]
    Point,
    Comma,
}

impl Decimal {
    /// A comma if one of the cells can only have a decimal comma.
    pub fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> Self {
        let comma =
            cells.any(|cell| cell.contains(',') && !may_group(cell, ',') && is_number(cell));
        if comma { Self::Comma } else { Self::Point }
    }

    /// A finite number, or what is wrong with the cell.
    #[inline]
    pub fn parse(self, cell: &str) -> Result<f64, String> {
        match plain(cell) {
            Some(number) if self == Self::Point && number.is_finite() => Ok(number),
            _ => self.parse_unusual(cell),
        }
    }

    fn parse_unusual(self, cell: &str) -> Result<f64, String> {
        let other_mark = if self == Self::Point { ',' } else { '.' };
        let problem = match respelled(cell) {
            _ if cell.is_empty() => return Err("is empty".to_owned()),
            Some(_) if may_group(cell, other_mark) => {
                "may have a thousands separator or a decimal mark; save numbers as 1234.5"
            }
            Some(number) if number.is_finite() => return Ok(number),
            Some(_) => "is not finite",
            None => "is not a number",
        };
        Err(format!("{} {problem}", quote(cell)))
    }
}

/// Appends the shortest text that reads back as the same number, without a trailing `.0`.
#[inline]
pub(crate) fn write(out: &mut Vec<u8>, number: f64) {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format(number);
    out.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
}
