//! Numbers with a decimal point or a decimal comma.

use crate::wording::quote;

/// A number as programs write it, `nan` and `inf` included.
#[inline]
pub(crate) fn plain(cell: &str) -> Option<f64> {
    fast_float2::parse(cell).ok()
}

/// The number that the bytes start with, and its length, unless it has a leading zero. All eight
/// bytes are handled at once, as one word.
#[inline(always)]
pub(crate) fn leading_digits(bytes: [u8; 8]) -> Option<(u32, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(bytes) ^ (0x30 * EACH);
    let above_nine = (values.wrapping_add(0x76 * EACH) | values) & (0x80 * EACH);
    let length = above_nine.trailing_zeros() as usize / 8;
    if length == 0 || (length > 1 && bytes[0] == b'0') {
        return None;
    }
    // Neighbouring digits join into pairs, then fours, then all eight.
    let ones = values << (64 - 8 * length);
    let twos = (10 * (ones & 0x00ff_00ff_00ff_00ff)) + (ones >> 8 & 0x00ff_00ff_00ff_00ff);
    let fours = (100 * twos + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    Some((10_000 * fours as u32 + (fours >> 32) as u32, length))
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

/// The truth that a cell spells.
pub(crate) fn truth(cell: &str) -> Option<bool> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|at| at == 1)
}

/// The truth that a cell spells, as a word or as 0 or 1.
pub(crate) fn flag(cell: &str) -> Option<bool> {
    let number = plain(cell).filter(|&number| number == 0.0 || number == 1.0);
    number.map(|number| number == 1.0).or_else(|| truth(cell))
}

/// Whether distinct cells are amounts, some with a slip or a format such as `$1,200`. Those must
/// be refused, and not turn every amount into a class.
pub(crate) fn look_like_amounts<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_amount = |cell: &&str| {
        let signs = |c: char| !c.is_alphanumeric();
        cell.trim_start_matches(signs).starts_with(char::is_numeric)
            && !cell.contains(['-', '/', ':'])
            || is_number(cell)
    };
    let is_fraction = |cell| Decimal::Point.parse(cell).is_ok_and(|number| number.fract() != 0.0);
    let all = cells.clone().count();
    4 * cells.clone().filter(is_amount).count() >= 3 * all && (all > 20 || cells.any(is_fraction))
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

/// A number as [`write`] spells it.
pub(crate) fn spell(number: f64) -> String {
    let mut text = Vec::new();
    write(&mut text, number);
    String::from_utf8(text).expect("numbers are ASCII")
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn leading_digits_agree_with_the_standard_parser(text in "[0-9]{0,8}[ -:é]{8}") {
        let bytes = *text.as_bytes().first_chunk().unwrap();
        let digits = &text[..bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let number = digits.parse::<u32>().ok().filter(|number| number.to_string() == digits);
        proptest::prop_assert_eq!(leading_digits(bytes), number.map(|number| (number, digits.len())));
    }
}
