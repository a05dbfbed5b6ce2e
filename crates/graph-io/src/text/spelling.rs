//! What programs do to ids on their way into a file.

use nodelens_graph_core::{Message, Parameter, message};

use super::numbers::plain;
use super::times::MONTHS;
use crate::wording::{count, quote, some_of};

/// Whether an id is a whole number in its only plain spelling.
pub(crate) fn is_plain_whole(id: &str) -> bool {
    let digits = id.strip_prefix('-').unwrap_or(id);
    !digits.is_empty()
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && (id == "0" || !digits.starts_with('0'))
}

/// The value of `1e+05` or `1.23E+18`.
fn scientific(id: &str) -> Option<f64> {
    let (digits, _) = id.split_once('+')?;
    let is_normal = matches!(digits.as_bytes(), [b'1'..=b'9', .., b'e' | b'E']);
    plain(&id.replace(',', ".")).filter(|_| is_normal)
}

/// Whether an id may be some program's spelling of a whole number.
pub(crate) fn may_be_respelled(id: &str) -> bool {
    id.ends_with(".0") || id.contains('+')
}

/// The plain spellings of a column's distinct ids, if pandas wrote all of them as `8.0`, or R
/// wrote some as `1e+05` among plain whole numbers.
pub(crate) fn whole_numbers<'a>(ids: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<String>> {
    ids.clone().find(|id| may_be_respelled(id))?;
    let of_pandas =
        |id: &str| id.strip_suffix(".0").filter(|id| is_plain_whole(id)).map(Into::into);
    let of_r = |id: &str| match scientific(id) {
        Some(value) => (value.fract() == 0.0 && value < 1e15).then(|| value.to_string()),
        None => is_plain_whole(id).then(|| id.to_owned()),
    };
    ids.clone().map(of_pandas).collect::<Option<_>>().or_else(|| ids.map(of_r).collect())
}

/// Why an id cannot be trusted, if it has lost digits: a spreadsheet shows six of a number with
/// twelve or more, and a float holds fifteen.
pub(crate) fn rounding_fault(id: &str) -> Option<Message> {
    let (culprit, remedy) = match scientific(id) {
        Some(1e11..) if id.contains('E') => {
            ("a spreadsheet", "export them again, with the column formatted as text")
        }
        _ if may_be_respelled(id) && plain(id).is_some_and(|value| value >= 2_f64.powi(53)) => {
            ("storing them as floats", "save them again as integers or text")
        }
        _ => return None,
    };
    let id = quote(id);
    Some(message!(
        "{culprit} rounded ids such as {id}, so they cannot be told apart any more; {remedy}, or \
         give ",
        Parameter::LiteralIds.set_to(true),
        " if they are meant as written"
    ))
}

/// A notice if some ids are dates such as `1-Mar`, which a spreadsheet makes of `MARCH1`.
pub(crate) fn dates_notice<'a>(ids: impl ExactSizeIterator<Item = &'a str>) -> Option<Message> {
    let is_day = |text: &str| text.len() <= 2 && text.parse::<u8>().is_ok();
    let is_date = |id: &&str| {
        let mut parts = id.split('-');
        let (first, second) = (parts.next().unwrap_or(""), parts.next().unwrap_or(""));
        (is_day(first) && MONTHS.contains(&second)) || (MONTHS.contains(&first) && is_day(second))
    };
    let all = ids.len();
    let dates = Vec::from_iter(ids.filter(|id| id.len() <= 11).filter(is_date));
    let (number, some) = (count(dates.len(), "id"), some_of(&dates));
    (1..all).contains(&dates.len()).then(|| {
        message!(
            "a spreadsheet seems to have turned {number} into dates ({some}); they were read as \
             written, but different ids may have become one date"
        )
    })
}
