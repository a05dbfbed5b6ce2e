//! Times, as numbers or ISO 8601 dates.

use super::numbers::Decimal;
use crate::wording::quote;

pub(crate) const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A number as it stands, or a date as seconds since 1970. Without an offset it is taken as UTC.
pub(crate) fn parse(cell: &str, decimal: Decimal) -> Result<f64, String> {
    date(cell).or_else(|| decimal.parse(cell).ok()).ok_or_else(|| {
        format!("the time {} is not a number or a date like 2024-01-31 14:05:00", quote(cell))
    })
}

/// The seconds since 1970 of an ISO 8601 date.
pub(crate) fn date(cell: &str) -> Option<f64> {
    if !matches!(cell.as_bytes(), [_, _, _, _, b'-', _, _, b'-', ..]) {
        return None;
    }
    let pieces = jiff::fmt::temporal::Pieces::parse(cell).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let offset = pieces.to_numeric_offset().unwrap_or(jiff::tz::Offset::UTC);
    Some(offset.to_timestamp(local).ok()?.as_duration().as_secs_f64())
}

/// Whether a cell is a date in some other spelling than ISO 8601, such as `01/02/2024` or
/// `2 Jan 2024`, which cannot be read without a guess.
pub(crate) fn is_other_date(cell: &str) -> bool {
    let mut parts = cell.split(['/', '.', '-', ' ', ',']).filter(|part| !part.is_empty());
    let parts = [(); 3].map(|()| parts.next().unwrap_or_default());
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_year = |part: &str| is_digits(part) && matches!(part.as_bytes(), [b'1' | b'2', _, _, _]);
    let is_day = |part: &str| is_digits(part) && part.len() <= 2;
    let is_month = |part: &str| is_day(part) || MONTHS.iter().any(|month| part.starts_with(month));
    match parts {
        [year, month, day] if is_year(year) => is_month(month) && is_day(day),
        [first, second, year] => {
            let has_year = is_year(year) || (is_day(year) && cell.contains('/'));
            has_year && is_month(first) && is_month(second)
        }
    }
}
