//! Times, as numbers or ISO 8601 dates.

use super::numbers::Decimal;
use crate::wording::quote;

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
