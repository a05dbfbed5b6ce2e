//! Counts as messages spell them.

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

#[cfg(test)]
#[test]
fn counts_are_grouped_in_thousands() {
    let counts = [1, 999, 1000, 123_456, 1_234_567].map(|number| count(number, "row"));
    assert_eq!(counts, ["1 row", "999 rows", "1,000 rows", "123,456 rows", "1,234,567 rows"]);
}
