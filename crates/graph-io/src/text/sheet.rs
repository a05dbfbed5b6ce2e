//! The top of a delimited text: its titles, its header, and a sample of its rows.

use nodelens_graph_core::{Message, NodeIds, Parameter, message};

use super::numbers::{Decimal, is_number};
use super::{Dialect, Row, Rows, cells, names, separator};
use crate::Separator;
use crate::error::{Fault, Parsed, line_at};
use crate::frame::Heading;
use crate::wording::{count, quote};

/// What a sheet's rows should be, for its messages.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Edges,
    Pairs,
    Values,
    Labels,
}

/// A table in a text. Its readers decide which of the first rows are titles and a header.
pub(crate) struct Sheet<'a> {
    pub text: &'a str,
    /// The rows of data.
    pub rows: Rows<'a>,
    /// The first of those, which are never none.
    pub sample: Vec<Row<'a>>,
    pub header: Option<Row<'a>>,
    pub notices: Vec<Message>,
    kind: Kind,
}

impl<'a> Sheet<'a> {
    /// Starts at the first row. `nodes` are those that the rows may name, if they are known.
    pub fn new(
        text: &'a str,
        kind: Kind,
        separator: Separator,
        nodes: Option<&NodeIds>,
    ) -> Parsed<Self> {
        let (mut dialect, start, notice) = separator::detect(text, separator);
        dialect.marked_ids |= nodes.is_some_and(|nodes| nodes.iter().any(cells::is_marked));
        let rows = Rows::new(text, start, dialect);
        let notices = Vec::from_iter(notice.map(Message::from));
        let mut sheet = Self { text, rows, sample: Vec::new(), header: None, notices, kind };
        sheet.pass(0)?;
        Ok(sheet)
    }

    /// Moves on by some rows, and insists on more.
    pub fn pass(&mut self, rows: usize) -> Parsed<()> {
        self.rows.by_ref().take(rows).try_for_each(|row| row.map(drop))?;
        let mut ahead = self.rows.clone();
        if ahead.next().transpose()?.is_none() {
            return Err(self.no_rows([&ahead]));
        }
        self.sample = separator::sample(self.rows.clone());
        Ok(())
    }

    /// The fault that the finished `pieces` held no data.
    pub fn no_rows<'b>(&self, pieces: impl IntoIterator<Item = &'b Rows<'b>>) -> Fault {
        let rows = match self.kind {
            Kind::Edges => "edges",
            Kind::Pairs => "pairs",
            Kind::Values => "rows of values",
            Kind::Labels => "labels",
        };
        let comments = self.comments_notice(pieces).map(|notice| format!("; {notice}"));
        Fault::new(format!("no {rows} were found{}", comments.unwrap_or_default()))
    }

    pub fn dialect(&self) -> Dialect {
        self.rows.dialect
    }

    pub fn line(&self, row: &Row) -> usize {
        line_at(self.text, row.offset)
    }

    /// The commonest number of cells in a row; of two as common, the larger.
    pub fn width(&self) -> usize {
        let mut widths: Vec<usize> = self.sample.iter().map(Row::len).collect();
        widths.sort_unstable();
        widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
    }

    /// The sampled cells of a column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().map(move |row| row.get(column))
    }

    /// The decimal mark in some columns.
    pub fn decimal(&self, columns: impl IntoIterator<Item = usize>) -> Decimal {
        Decimal::of(columns.into_iter().flat_map(|column| self.column(column)))
    }

    /// Whether a column counts the rows, from 0 or 1.
    pub fn counts_rows(&self, column: usize) -> bool {
        let counts_from =
            |first| self.column(column).zip(first..).all(|(cell, row)| cell.parse() == Ok(row));
        counts_from(0_usize) || counts_from(1)
    }

    /// How many of the first rows are captions, which have too few cells, or are prose above rows
    /// that are separated by spaces. `is_id` tells a faulty row of data from those.
    pub fn count_titles(&self, is_id: impl Fn(&str, &Row) -> bool) -> usize {
        let width = self.width();
        let is_title = |&(at, row): &(usize, &Row)| {
            let below = self.sample.get(at + 1).map_or(0, Row::len);
            let numbers = row.iter().any(is_number);
            let prose = self.dialect().is_spaced() && row.len() != width && row.len() + 1 != width;
            // Group names above the names of the columns, or `Exported:,2024-01-31`.
            let above_header = row.filled() < below
                && self.sample.get(at + 1).is_some_and(|next| !next.iter().any(is_number))
                && self.sample.get(at + 2).is_some_and(|next| next.iter().any(is_number));
            let caption = row.filled() < 2.min(width) || row.get(0).ends_with(':');
            let header = row.len() > 1 && row.get(0).is_empty() && !above_header;
            (caption || above_header || (prose && !(numbers && is_number(row.get(0)))))
                && !header
                && !is_id(row.get(0), row)
        };
        let candidates = self.sample.iter().enumerate().take(20.min(self.sample.len() - 1));
        candidates.take_while(is_title).count()
    }

    /// Skips rows above the table, and says so.
    pub fn skip_titles(&mut self, titles: usize) -> Parsed<()> {
        if titles > 0 {
            let first = quote(&Vec::from_iter(self.sample[0].iter().take(20)).join(" "));
            let skipped = count(titles, "title row");
            self.notices.push(message!("skipped {skipped} above the table, starting with {first}"));
            self.pass(titles)?;
        }
        Ok(())
    }

    /// Takes the first row as the names of the columns.
    pub fn take_header(&mut self) -> Parsed<()> {
        let mut header = self.sample[0].clone();
        self.pass(1)?;
        // A line under the header, or a row of units that has none to give.
        let below =
            self.text[self.sample[0].offset..].trim_start_matches(|c| "-=:+|,; \t".contains(c));
        if below.starts_with(['\n', '\r']) {
            self.pass(1)?;
        }
        // R leaves out the name of its column of row names. Unquoted, the extra field of a
        // comma-separated row is more likely half of a number.
        let quoted = self.is_quoted(&self.sample[0]);
        let mut row_names = Vec::from_iter(self.column(0));
        row_names.sort_unstable();
        if self.sample.iter().all(|row| row.len() == header.fields + 1)
            && row_names.is_sorted_by(|a, b| a < b)
            && !header.iter().any(names::is_id)
            && (quoted || self.dialect().separator == b'\t' || self.dialect().is_spaced())
        {
            header.cells.insert(0, "".into());
            header.fields += 1;
        }
        self.header = Some(header);
        Ok(())
    }

    /// The last comment if it is as wide as the rows: NumPy and SNAP put their headers there.
    pub fn commented_header(&self) -> Option<Row<'a>> {
        self.last_comment().filter(|row| row.len() == self.width())
    }

    /// Takes a comment as the header. The lines down to it are then surely no data.
    pub fn take_commented_header(&mut self, header: Option<Row<'a>>) {
        if header.is_some() {
            self.rows = Rows::new(self.text, self.sample[0].offset, self.dialect());
        }
        self.header = header;
    }

    /// The comment just above the data, cut like a row.
    pub fn last_comment(&self) -> Option<Row<'a>> {
        let above = self.text[..self.sample[0].offset].trim_end();
        let line = &above[above.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
        let names = line.strip_prefix(['#', '%'])?;
        Rows::new(above, above.len() - names.len(), self.dialect()).next()?.ok()
    }

    /// The number of the columns, and their names.
    pub fn heading(&self) -> Heading {
        let is_graph = matches!(self.kind, Kind::Edges);
        Heading {
            names: self.header.as_ref().map(|header| header.iter().map(String::from).collect()),
            width: self.columns(),
            header_parameter: if is_graph { Parameter::Header } else { Parameter::TableHeader },
        }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        let widest = self.sample.iter().map(Row::len).max().unwrap_or(0);
        self.header.as_ref().map_or(widest, |header| header.len().max(widest.min(header.fields)))
    }

    /// Whether a row repeats the header, as happens where files were joined.
    #[inline]
    pub fn repeats_header(&self, row: &Row) -> bool {
        let is_same = |header: &Row| {
            header.cells == row.cells && self.is_quoted(header) == self.is_quoted(row)
        };
        self.header.as_ref().is_some_and(is_same) && !row.iter().all(is_number)
    }

    fn is_quoted(&self, row: &Row) -> bool {
        self.text[row.offset..].trim_start().starts_with('"')
    }

    /// Refuses a row whose fields cannot be matched with the columns.
    #[inline]
    pub fn check_width(&self, row: &Row, advice: impl FnOnce() -> Message) -> Parsed<()> {
        let model = self.header.as_ref().unwrap_or(&self.sample[0]);
        if row.len() == model.len() || row.fields == model.fields {
            return Ok(());
        }
        Err(self.misfit(row, model, advice()))
    }

    #[cold]
    fn misfit(&self, row: &Row, model: &Row, advice: Message) -> Fault {
        let (fields, line) = (count(row.fields, "field"), self.line(model));
        let expected = model.fields;
        row.fault(message!("{fields} where line {line} has {expected}; ", advice))
    }

    /// A notice if any of the finished `pieces` passed comments that may be rows.
    pub fn comments_notice<'b>(
        &self,
        pieces: impl IntoIterator<Item = &'b Rows<'b>>,
    ) -> Option<Message> {
        let doubtful = pieces.into_iter().filter_map(|rows| rows.doubtful_comments);
        let (lines, first) = doubtful.reduce(|a, b| (a.0 + b.0, a.1))?;
        let (lines, first) = (count(lines, "line"), line_at(self.text, first));
        Some(message!(
            "{lines} that may hold data began with # or % and counted as comments, first line \
             {first}; put such ids in quotes"
        ))
    }
}
