//! The tokeniser of all delimited text.
//!
//! The `csv` crate cannot split at runs of blanks, take quotes after padding or keep a networkx
//! attribute dictionary whole, and it copies every field.

use std::borrow::Cow;

use nodelens_graph_core::{Message, Parameter, message};
use rayon::prelude::*;

use super::{cells, numbers};
use crate::error::{Fault, Parsed};
use crate::limits::MAX_FIELDS;
use crate::wording::quote;

/// How a text is cut into fields.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Dialect {
    /// A space stands for any run of spaces and tabs, and a colon for two.
    pub separator: u8,
    /// Whether ids may start with `#` or `%`, so that a comment needs a space after its mark.
    pub marked_ids: bool,
}

impl Dialect {
    pub const SPACES: Self = Self { separator: b' ', marked_ids: false };

    pub fn is_spaced(self) -> bool {
        self.separator == b' '
    }
}

/// The fields of one row, without padding and quotes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Row<'a> {
    /// Where the row starts in the text.
    pub offset: usize,
    /// The fields, up to the last one that is not empty.
    pub cells: Vec<Cow<'a, str>>,
    /// The number of fields, empty ones included.
    pub fields: usize,
}

impl Row<'_> {
    /// A cell's text, which is empty past the end of the row.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &**cell)
    }

    /// The number of cells that are not empty.
    pub fn filled(&self) -> usize {
        self.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The node that a cell names by its number, counted from 1.
    #[inline]
    pub fn numbered_node(&self, cell: &str, nodes: usize) -> Parsed<u32> {
        match cell.parse::<u32>() {
            Ok(number @ 1..) if number as usize <= nodes => Ok(number - 1),
            _ => Err(self.fault(format!("{} is not a node from 1 to {nodes}", quote(cell)))),
        }
    }

    pub fn fault(&self, message: impl Into<Message>) -> Fault {
        Fault::at(self.offset, message)
    }
}

/// The rows of a text, without comments and empty rows.
#[derive(Debug, Clone)]
pub(crate) struct Rows<'a> {
    text: &'a str,
    at: usize,
    pub dialect: Dialect,
    /// How many comments were passed that may be rows, as in `#rust,cargo`, and where the first is.
    pub doubtful_comments: Option<(usize, usize)>,
}

impl<'a> Rows<'a> {
    /// The rows from the line that starts at `offset`.
    pub fn new(text: &'a str, offset: usize, dialect: Dialect) -> Self {
        Self { text, at: offset, dialect, doubtful_comments: None }
    }

    /// Where the next line starts.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The number of lines left, which bounds the rows unless `\n` and a lone `\r` are mixed.
    pub fn at_most(&self) -> usize {
        let rest = &self.text.as_bytes()[self.at..];
        let count = |block: &[u8]| {
            let [feeds, returns] =
                [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, block).count());
            feeds.max(returns)
        };
        1 + rest.par_chunks(1 << 18).map(count).sum::<usize>()
    }

    /// Calls `read` on a piece of the rows per thread. Gives its results and the finished pieces.
    pub fn read_in_pieces<T: Send>(
        &self,
        read: impl Fn(&mut Self) -> Parsed<T> + Sync,
    ) -> Parsed<(Vec<T>, Vec<Self>)> {
        const SMALLEST: usize = 1 << 18;
        let read_all = |size: usize| {
            self.pieces(size).into_par_iter().map(|mut rows| Ok((read(&mut rows)?, rows))).collect()
        };
        let whole = self.text.len() - self.at;
        match read_all(SMALLEST.max(whole.div_ceil(rayon::current_num_threads()))) {
            // A cut at a line end inside quotes leaves them unclosed, which is no fault of the
            // file. Reading it in one piece settles that, and else finds the first fault.
            Err(_) => read_all(whole),
            read => read,
        }
    }

    /// Cuts the rows at the first line end after every `size` bytes.
    fn pieces(&self, size: usize) -> Vec<Self> {
        let (mut pieces, mut start) = (Vec::new(), self.at);
        while start < self.text.len() {
            let end = self.line_end(self.text.len().min(start + size));
            pieces.push(Self::new(&self.text[..end], start, self.dialect));
            start = end;
        }
        pieces
    }

    /// Takes the next row if it is just two short whole numbers, as nearly all rows of large edge
    /// lists are. This is several times faster than [`read`](Self::read).
    #[inline(always)]
    pub fn read_number_pair(&mut self) -> Option<[u32; 2]> {
        let window: &[u8; 24] = self.text.as_bytes()[self.at..].first_chunk()?;
        let (first, gap) = numbers::leading_digits(*window.first_chunk()?)?;
        let (second, length) = numbers::leading_digits(*window[gap + 1..].first_chunk()?)?;
        let mut end = gap + 1 + length;
        end += usize::from(window[end] == b'\r' && window[end + 1] == b'\n');
        if window[gap] != self.dialect.separator || window[gap] == b':' || window[end] != b'\n' {
            return None;
        }
        self.at += end + 1;
        Some([first, second])
    }

    /// Fills `row` with the next row, and tells whether there was one.
    #[inline]
    pub fn read(&mut self, row: &mut Row<'a>) -> Parsed<bool> {
        loop {
            row.offset = self.at;
            row.cells.clear();
            self.skip_padding();
            match self.peek() {
                None => return Ok(false),
                Some(b'\n' | b'\r') => self.at += 1,
                Some(b'#' | b'%' | b'`') if self.skip_comment() => {}
                Some(_) => {
                    self.read_fields(row)?;
                    row.fields = row.len();
                    while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
                    if !row.cells.is_empty() {
                        return Ok(true);
                    }
                }
            }
        }
    }

    #[inline]
    fn read_fields(&mut self, row: &mut Row<'a>) -> Parsed<()> {
        let spaced = self.dialect.is_spaced();
        loop {
            let cell = match self.peek() {
                Some(b'"' | b'\'' | b'(' | b'{') => self.unusual_field(row.len())?,
                _ => self.bare_field(self.at)?.into(),
            };
            row.cells.push(cell);
            if matches!(self.peek(), None | Some(b'\n' | b'\r')) {
                break;
            }
            if row.len() == MAX_FIELDS {
                return Err(row.fault(format!("more fields than the limit of {MAX_FIELDS}")));
            }
            self.at += 1;
            self.at += usize::from(self.dialect.separator == b':' && self.peek() == Some(b':'));
            self.skip_padding();
            if spaced && self.peek() == Some(b'#') && self.is_blank(self.at + 1) {
                self.at = self.line_end(self.at);
            }
            if spaced && self.is_blank(self.at) {
                break;
            }
        }
        self.at += usize::from(self.peek().is_some());
        Ok(())
    }

    /// The text from here to the first separator at or after `from`.
    #[inline(always)]
    fn bare_field(&mut self, from: usize) -> Parsed<&'a str> {
        let (bytes, separator) = (self.text.as_bytes(), self.dialect.separator);
        let mut end = from;
        while let Some(&byte) = bytes.get(end) {
            if byte == separator && (byte != b':' || bytes.get(end + 1) == Some(&b':')) {
                break;
            }
            if byte < b' ' {
                match byte {
                    b'\n' | b'\r' => break,
                    b'\t' if separator == b' ' => break,
                    0 => return Err(nul_fault(end)),
                    _ => {}
                }
            }
            end += 1;
        }
        let field = &self.text[self.at..end];
        self.at = end;
        Ok(cells::trim(field))
    }

    #[cold]
    fn unusual_field(&mut self, column: usize) -> Parsed<Cow<'a, str>> {
        let rest = &self.text[self.at..];
        let mut from = self.at;
        if rest.starts_with('"') {
            if let Some(field) = self.quoted_field()? {
                return Ok(self.unguarded(field));
            }
        } else if rest.starts_with('(') {
            // A Python tuple, which networkx writes for the nodes of a grid.
            let mut inside = rest.bytes().take(64).take_while(|byte| !b"\r\n".contains(byte));
            let end = inside.position(|byte| byte == b')');
            from += end.filter(|&end| rest[..end].contains(", ")).unwrap_or(0);
        } else if column >= 2 && cells::is_attributes(rest) {
            from = self.line_end(from);
        }
        let field = self.bare_field(from)?;
        Ok(self.unguarded(field.into()))
    }

    /// The field in the quotes that open here, or `None` if they are part of it: `"Weird" Al`.
    fn quoted_field(&mut self) -> Parsed<Option<Cow<'a, str>>> {
        let (bytes, open) = (self.text.as_bytes(), self.at);
        let unclosed = || Fault::at(open, "a quote opens here and is not closed");
        let (mut close, mut doubled) = (open + 1, false);
        loop {
            close += memchr::memchr(b'"', &bytes[close..]).ok_or_else(unclosed)?;
            if bytes.get(close + 1) != Some(&b'"') {
                break;
            }
            (close, doubled) = (close + 2, true);
        }
        let inside = &self.text[open + 1..close];
        self.at = close + 1;
        let ends_here = if self.dialect.is_spaced() {
            self.is_blank(self.at)
        } else {
            self.skip_padding();
            self.is_blank(self.at) || self.peek() == Some(self.dialect.separator)
        };
        if ends_here {
            let field = if doubled { inside.replace("\"\"", "\"").into() } else { inside.into() };
            return Ok(Some(field));
        }
        self.at = open;
        let hides_an_end = inside.contains(['\n', '\r', self.dialect.separator as char]);
        if hides_an_end { Err(unclosed()) } else { Ok(None) }
    }

    fn unguarded(&self, field: Cow<'a, str>) -> Cow<'a, str> {
        let guarded = field.starts_with('\'') && cells::needs_guard(&field);
        if guarded && !self.dialect.is_spaced() { field[1..].to_owned().into() } else { field }
    }

    /// Passes the line that starts here if it is a comment or a Markdown code fence.
    #[cold]
    fn skip_comment(&mut self) -> bool {
        let end = self.line_end(self.at);
        let line = &self.text[self.at..end];
        if line.starts_with('`') && !line.starts_with("```") {
            return false;
        }
        if cells::is_marked(line) {
            if self.dialect.marked_ids {
                return false;
            }
            let separator = self.dialect.separator as char;
            if line.contains([separator, '\t']) {
                self.doubtful_comments.get_or_insert((0, self.at)).0 += 1;
            }
        }
        self.at = end;
        true
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn is_blank(&self, at: usize) -> bool {
        matches!(self.text.as_bytes().get(at), None | Some(b' ' | b'\t' | b'\n' | b'\r'))
    }

    #[inline(always)]
    fn skip_padding(&mut self) {
        while self.peek() == Some(b' ')
            || (self.peek() == Some(b'\t') && self.dialect.separator != b'\t')
        {
            self.at += 1;
        }
    }

    fn line_end(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }
}

#[cold]
fn nul_fault(offset: usize) -> Fault {
    let message = message!(
        "a NUL character: the file is binary, or UTF-16 without a byte-order mark (then give ",
        Parameter::Encoding.set_to("utf-16le"),
        " or utf-16be)"
    );
    Fault::at(offset, message)
}

impl<'a> Iterator for Rows<'a> {
    type Item = Parsed<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut row = Row::default();
        self.read(&mut row).map(|found| found.then_some(row)).transpose()
    }
}
