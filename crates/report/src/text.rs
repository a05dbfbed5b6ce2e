//! Numbers, lists and names as text that is safe to show.

pub(crate) use nodelens_graph_core::wording::{count, grouped};
use nodelens_numerics::stats::Estimate;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns of a terminal.
pub(crate) const LINE: usize = 100;
/// Stands for a figure that was not measured.
pub(crate) const ABSENT: &str = "–";

/// A figure to three decimals, or to three digits where decimals would hide it or say too much.
///
/// ```
/// use nodelens_report::number;
/// let shown = [0.5, -0.0, 0.000_012_34, 123.456, 45_678.9, 2.5e12, f64::NAN].map(number);
/// assert_eq!(shown, ["0.500", "0.000", "1.23e-5", "123.5", "45,679", "2.50e12", "–"]);
/// ```
pub fn number(value: f64) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    match value.abs() {
        size if !size.is_finite() => ABSENT.into(),
        0.0 => "0.000".into(),
        0.0005..100.0 => format!("{value:.3}"),
        100.0..1000.0 => format!("{value:.1}"),
        size @ 1000.0..1e9 => format!("{sign}{}", grouped(size.round() as u64)),
        _ => format!("{value:.2e}"),
    }
}

/// A figure on a scale of about 0 to 1, where what lies past three decimals is noise.
pub(crate) fn share(value: f64) -> String {
    number(if value.abs() < 0.0005 { 0.0 } else { value })
}

/// `mean ± margin`, `mean [low, high]` if the interval is lopsided, or the mean alone if the
/// interval has no width. `show` formats each number.
pub fn estimate(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    estimate_in_column(estimate, is_lopsided(estimate), show)
}

/// Whether `±` would misplace the interval by more than a twentieth of its width.
pub(crate) fn is_lopsided(Estimate { mean, low, high }: Estimate) -> bool {
    (high.midpoint(low) - mean).abs() > 0.05 * (high - low)
}

/// An [`estimate`] that shows its ends if any in its column has to, so that they all read alike.
pub(crate) fn estimate_in_column(
    Estimate { mean, low, high }: Estimate,
    shows_ends: bool,
    show: impl Fn(f64) -> String,
) -> String {
    if high <= low {
        show(mean)
    } else if shows_ends {
        format!("{} [{}, {}]", show(mean), show(low), show(high))
    } else {
        format!("{} ± {}", show(mean), show((high - low) / 2.0))
    }
}

/// A duration in seconds. One of 0 was not timed.
pub(crate) fn seconds(seconds: f64) -> String {
    match seconds {
        0.0 => ABSENT.into(),
        ..0.001 => "<0.001".into(),
        _ => number(seconds),
    }
}

/// "a, b and c", or with more than `most` items "a, b and 7 more".
pub(crate) fn list(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| name(item.as_ref())).collect();
    if items.len() > most + 1 {
        let rest = items.drain(most..).count();
        items.push(format!("{} more", grouped(rest as u64)));
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// A name from the input, as it may stand in a sentence or a cell.
pub(crate) fn name(text: &str) -> String {
    clip(text, 80)
}

/// `text` with escapes for whatever would move a cursor, reorder a line, or be invalid in XML.
pub(crate) fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\0'..' '
            | '\u{7f}'..'\u{a0}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'..='\u{ffff}' => cleaned.extend(c.escape_default()),
            _ => cleaned.push(c),
        }
    }
    cleaned
}

/// `text` cleaned, in at most `most` characters. The middle goes, as settings differ at the end.
pub(crate) fn clip(text: &str, most: usize) -> String {
    let mut chars: Vec<char> = clean(text).chars().collect();
    if chars.len() > most {
        chars.splice(most / 2..chars.len() - most.saturating_sub(1) / 2, ['…']);
    }
    chars.into_iter().collect()
}

/// Breaks `text` into lines no wider than `width` by `measure`: at spaces, and in long words.
pub(crate) fn wrap(text: &str, width: usize, measure: impl Fn(char) -> usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    loop {
        let mut used = 0;
        let overflow = rest.char_indices().find(|&(at, c)| {
            used += measure(c);
            used > width && at > 0
        });
        let Some((end, c)) = overflow else { break };
        let space = rest[..end + c.len_utf8()].rfind(' ').filter(|&at| at > 0);
        let (line, after) = rest.split_at(space.unwrap_or(end));
        lines.push(line.to_owned());
        rest = after.trim_start();
    }
    lines.push(rest.to_owned());
    lines
}

/// The columns that `c` takes in a terminal.
pub(crate) fn columns(c: char) -> usize {
    c.width().unwrap_or(0)
}

/// `text` as lines of a terminal, with the later ones indented.
pub(crate) fn paragraph(text: &str) -> String {
    let text = clean(text);
    let width = if text.width() <= LINE { LINE } else { LINE - 2 };
    wrap(&text, width, columns).join("\n  ") + "\n"
}

/// `text` as Markdown that shows just that text, in a paragraph or in a cell.
pub(crate) fn markdown_safe(text: &str) -> String {
    let mut safe = String::new();
    for c in clean(text).chars() {
        safe.extend("\\`*_[]<>|&~$#".contains(c).then_some('\\'));
        safe.push(c);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english() {
        let of = |items: usize| list(&["a", "b", "c", "d"][..items], 2);
        assert_eq!([0, 1, 2, 3, 4].map(of), ["", "a", "a and b", "a, b and c", "a, b and 2 more"]);
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(clean("a\u{1b}[2J\n\u{202e}é"), r"a\u{1b}[2J\n\u{202e}é");
    }

    #[test]
    fn clipping_keeps_both_ends() {
        let clipped = [1, 4, 5, 8].map(|most| clip("abcdefgh", most));
        assert_eq!(clipped, ["…", "ab…h", "ab…gh", "abcdefgh"]);
    }

    #[test]
    fn lines_break_at_spaces_and_inside_long_words() {
        assert_eq!(wrap("one two three", 7, columns), ["one two", "three"]);
        assert_eq!(wrap("abcdefg 東京都", 4, columns), ["abcd", "efg", "東京", "都"]);
        assert_eq!(wrap("ab", 0, columns), ["a", "b"]);
    }
}
