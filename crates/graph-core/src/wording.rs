//! Counts, amounts and shares as messages spell them.

/// A whole number with its thousands set apart.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A count with its noun: "1 row", "1,200 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// A quantity with the digits that a sentence needs.
///
/// ```
/// let shown = [29.0, 2.54, 0.012_34, -1234.5, 0.0].map(nodelens_graph_core::wording::amount);
/// assert_eq!(shown, ["29", "2.5", "0.012", "-1,235", "0"]);
/// ```
pub fn amount(value: f64) -> String {
    let (size, sign) = (value.abs(), if value < 0.0 { "-" } else { "" });
    match size {
        0.0 => "0".into(),
        1e-4..10.0 => {
            let digits = format!("{size:.*}", (1.0 - size.log10().floor()) as usize);
            format!("{sign}{}", digits.trim_end_matches('0').trim_end_matches('.'))
        }
        10.0..1e15 => format!("{sign}{}", grouped(size.round() as u64)),
        _ => format!("{value:.1e}"),
    }
}

/// A share from 0 to 1 in per cent. Only none is "0%", and only all is "100%".
///
/// ```
/// let shown = [0.0, 1e-7, 0.058, 0.5, 0.999, 1.0].map(nodelens_graph_core::wording::percent);
/// assert_eq!(shown, ["0%", "under 0.01%", "5.8%", "50%", "over 99%", "100%"]);
/// ```
pub fn percent(share: f64) -> String {
    match share {
        f64::MIN_POSITIVE..1e-4 => "under 0.01%".into(),
        0.995..1.0 => "over 99%".into(),
        _ => amount(100.0 * share) + "%",
    }
}

#[cfg(test)]
#[test]
fn counts_are_grouped_in_thousands() {
    let counts = [1, 999, 1000, 123_456, 1_234_567].map(|number| count(number, "row"));
    assert_eq!(counts, ["1 row", "999 rows", "1,000 rows", "123,456 rows", "1,234,567 rows"]);
}
