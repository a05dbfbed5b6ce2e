//! Finds ids and classes that differ only in their spelling, and so are probably one.

use nodelens_graph_core::{IdInterner, Message, message};
use unicode_normalization::UnicodeNormalization;

use super::numbers;
use crate::wording::quote;

/// What is left of a name without its case, padding, way of writing accents and number format.
pub(crate) fn essence(name: &str) -> String {
    let name = name.trim();
    // Longer numbers would be rounded, and so seem equal.
    if let Some(number) = numbers::plain(name).filter(|number| number.abs() < 1e15) {
        return number.to_string();
    }
    let name = name.trim_end_matches('.');
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfkc().collect::<String>().to_lowercase()
    }
}

/// A notice about the first two of these distinct `names` that look alike.
pub(crate) fn notice<'a>(mut names: impl Iterator<Item = &'a str>, what: &str) -> Option<Message> {
    let (mut essences, mut spellings) = (IdInterner::default(), Vec::new());
    names.find_map(|name| {
        let Some(&earlier) = spellings.get(essences.intern(&essence(name)) as usize) else {
            spellings.push(name);
            return None;
        };
        let (earlier, name) = (quote(earlier), quote(name));
        Some(message!(
            "{earlier} and {name} look alike, but are spelled differently, so they are two {what}"
        ))
    })
}
