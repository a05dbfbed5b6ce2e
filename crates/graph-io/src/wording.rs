//! Pieces of messages.

/// A count with its noun: "1 row", "1,200 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Text from a file in quotes, cut short and safe for a terminal.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of some ids or names.
pub(crate) fn some_of(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut items = items.into_iter();
    let show = |item: &str| {
        let plain = item.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        if plain && (1..60).contains(&item.len()) { item.to_owned() } else { quote(item) }
    };
    let mut shown: Vec<String> = items.by_ref().take(8).map(|item| show(item.as_ref())).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

#[cfg(test)]
#[test]
fn counts_are_grouped_in_thousands() {
    let counts = [1, 999, 1000, 123_456, 1_234_567].map(|number| count(number, "row"));
    assert_eq!(counts, ["1 row", "999 rows", "1,000 rows", "123,456 rows", "1,234,567 rows"]);
}
