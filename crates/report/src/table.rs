//! A table of text, for a terminal, for Markdown and for the page.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::text::{self, ABSENT, LINE};

const GAP: &str = "  ";
/// A column of text is not made narrower than this to fit a line.
const NARROWEST: usize = 20;
/// The characters that a phone has room for in a row.
const PHONE: usize = 44;

/// Rows of text under headers. Columns of numbers are right-aligned.
///
/// ```
/// let mut table = nodelens_report::Table::new(["motif", "count"]);
/// table.push(["triangle", "45"]);
/// assert_eq!(table.to_text(), "motif     count\ntriangle     45\n");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    /// The headers, and then the rows.
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table without rows.
    pub fn new(headers: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { rows: vec![cleaned(headers)] }
    }

    /// Adds a row. Missing cells are empty, and cells past the last header are dropped.
    pub fn push(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        let mut row = cleaned(cells);
        row.resize(self.rows[0].len(), String::new());
        self.rows.push(row);
    }

    /// Aligned lines, each ending in a newline. Long text wraps in its cell to fit 100 columns.
    pub fn to_text(&self) -> String {
        let (numeric, widths) = (self.numeric(), self.fitted_widths());
        let mut lines = String::new();
        for row in &self.rows {
            let wrap = |(cell, &width): (&String, &usize)| text::wrap(cell, width, text::columns);
            let cells: Vec<_> = row.iter().zip(&widths).map(wrap).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let parts = cells.iter().map(|cell| cell.get(line).map_or("", String::as_str));
                lines += padded(parts, &widths, &numeric).join(GAP).trim_end();
                lines.push('\n');
            }
        }
        lines
    }

    /// A Markdown table whose cells stay text, whatever they hold.
    pub fn to_markdown(&self) -> String {
        let safe = |row: &Vec<String>| row.iter().map(|cell| text::markdown_safe(cell)).collect();
        let mut safe = Self { rows: self.rows.iter().map(safe).collect() };
        let numeric = self.numeric();
        let widths: Vec<usize> = safe.widths().into_iter().map(|width| width.max(3)).collect();
        let rule = |(width, &numeric): (&usize, &bool)| {
            "-".repeat(width - 1) + if numeric { ":" } else { "-" }
        };
        safe.rows.insert(1, widths.iter().zip(&numeric).map(rule).collect());
        let line = |row: &Vec<String>| {
            format!(
                "| {} |\n",
                padded(row.iter().map(String::as_str), &widths, &numeric).join(" | ")
            )
        };
        safe.rows.iter().map(line).collect()
    }

    /// A table whose rows turn into a name over labelled values, if a phone is too narrow.
    pub(crate) fn to_html(&self) -> Markup {
        let (headers, numeric) = (&self.rows[0], self.numeric());
        let ends_in_text = numeric.last() == Some(&false);
        let has_many_columns = headers.len() + usize::from(ends_in_text) > 3;
        let folds = has_many_columns && line_width(&self.widths()) > PHONE;
        // A row is known by its first cell, or by the name that follows a rank.
        let name = numeric.iter().take(2).position(|numeric| !numeric).unwrap_or(0);
        html! {
            .scroll tabindex="0" { table.folds[folds] {
                thead { tr { @for (cell, &numeric) in headers.iter().zip(&numeric) {
                    th.n[numeric] { (cell) }
                } } }
                tbody { @for row in &self.rows[1..] { tr { @for (cell, at) in row.iter().zip(0..) {
                    @let label = (folds && at > name).then(|| &headers[at]);
                    td.n[numeric[at]].name[at == name].absent[cell == ABSENT] data-label=[label] {
                        (cell)
                    }
                } } } }
            } }
        }
    }

    /// Whether the table's lines fit a terminal once its text has wrapped.
    pub(crate) fn fits(&self) -> bool {
        line_width(&self.fitted_widths()) <= LINE
    }

    fn widths(&self) -> Vec<usize> {
        let width = |at: usize| self.rows.iter().map(|row| row[at].width()).max().unwrap_or(0);
        (0..self.rows[0].len()).map(width).collect()
    }

    /// The widths, once the widest columns of text have given up what a line has no room for.
    fn fitted_widths(&self) -> Vec<usize> {
        let (natural, numeric) = (self.widths(), self.numeric());
        let capped = |cap: usize| -> Vec<usize> {
            let width =
                |(&width, &numeric): (&usize, &bool)| if numeric { width } else { width.min(cap) };
            natural.iter().zip(&numeric).map(width).collect()
        };
        let cap = (NARROWEST..=LINE).rfind(|&cap| line_width(&capped(cap)) <= LINE);
        capped(cap.unwrap_or(NARROWEST))
    }

    /// For each column, whether it holds only figures such as `1,200`, `=3` or `0.5 ± 0.1`.
    fn numeric(&self) -> Vec<bool> {
        let is_figure = |cell: &str| {
            let start = cell.trim_start_matches(['-', '+', '−', '=', '<', '>', '~', '≈', '[']);
            let first = start.split(' ').next().unwrap_or(start);
            let first = first.trim_end_matches(['%', '×', 'x', ']']).replace([',', '–'], "");
            let is_number = first.starts_with(|c: char| c.is_ascii_digit())
                && first.chars().all(|c| c.is_ascii_digit() || ".e-".contains(c));
            let words = cell.split(' ').filter(|word| word.starts_with(char::is_alphabetic));
            (is_number && cell.len() <= 32 && words.count() <= 2)
                || ["", "-", "+", ABSENT].contains(&cell)
        };
        let column = |at: usize| self.rows[1..].iter().all(|row| is_figure(&row[at]));
        (0..self.rows[0].len()).map(column).collect()
    }
}

fn cleaned(cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    cells.into_iter().map(|cell| text::clean(&cell.to_string())).collect()
}

fn line_width(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GAP.len() * widths.len().saturating_sub(1)
}

fn padded<'a>(
    cells: impl Iterator<Item = &'a str>,
    widths: &[usize],
    right: &[bool],
) -> Vec<String> {
    let pad = |(at, cell): (usize, &str)| {
        let space = " ".repeat(widths[at].saturating_sub(cell.width()));
        if right[at] { space + cell } else { cell.to_owned() + &space }
    };
    cells.enumerate().map(pad).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_cells_stay_text() {
        let mut table = Table::new(["id", "n"]);
        table.push(["<b>|\n", "1.5"]);
        let lines = [r"| id         |   n |", r"| ---------- | --: |", r"| \<b\>\|\\n | 1.5 |"];
        assert_eq!(Vec::from_iter(table.to_markdown().lines()), lines);
    }

    #[test]
    fn wide_characters_line_up_and_short_rows_are_filled() {
        let mut table = Table::new(["city", "n"]);
        table.push(["東京都", "12"]);
        table.push(["x"]);
        assert_eq!(table.to_text(), "city     n\n東京都  12\nx\n");
    }

    #[test]
    fn long_text_wraps_and_loses_nothing() {
        let mut table = Table::new(["id", "n"]);
        table.push(["y".repeat(250), "7".into()]);
        let text = table.to_text();
        assert!(text.lines().all(|line| line.len() <= LINE));
        assert_eq!(text.matches('y').count(), 250);
    }
}
