//! Pieces of messages.

pub(crate) use nodelens_graph_core::wording::count;

/// Text from a file in quotes, cut short and safe for a terminal.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// An id or a name, in quotes unless it is one plain word.
pub(crate) fn mention(text: &str) -> String {
    let plain = text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if plain && (1..60).contains(&text.len()) { text.to_owned() } else { quote(text) }
}

/// The first few of some ids or names.
pub(crate) fn some_of(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    first_few(items.into_iter().map(|item| mention(item.as_ref())))
}

/// A list that is cut short after eight items.
pub(crate) fn first_few(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = items.by_ref().take(8).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
