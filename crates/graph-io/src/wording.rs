//! Pieces of messages.

pub(crate) use nodelens_graph_core::wording::count;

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
