//! Typed columns on their way through a reader, with what it takes to say where a fault is.

use nodelens_graph_core::Message;

use super::{Frame, Heading, Values};
use crate::error::{Fault, Parsed};
use crate::wording::quote;

/// Whether the number of a row, from 0, can be the id of its node.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum RowNumbers {
    Meaningless,
    /// The file has no header, and may have no ids either.
    Possible,
    /// They are the index of a frame.
    Index,
}

/// The columns of a file or a frame.
pub(crate) struct Table<'a> {
    pub heading: Heading,
    pub columns: Vec<Values>,
    pub rows: usize,
    pub row_numbers: RowNumbers,
    /// Finds the line of a row, if the table is text. It may read the text again.
    pub line_of: Option<Box<dyn Fn(usize) -> usize + 'a>>,
    pub notices: Vec<Message>,
}

impl Table<'_> {
    pub fn of_frame(Frame { names, columns, has_row_numbers }: Frame) -> Parsed<Self> {
        let rows = columns.first().map_or(0, Values::len);
        if names.len() != columns.len() {
            return Err(Fault::new("every column needs a name"));
        }
        if let Some(at) = columns.iter().position(|column| column.len() != rows) {
            let (name, values) = (quote(&names[at]), columns[at].len());
            return Err(Fault::new(format!("column {name} has {values} values for {rows} rows")));
        }
        Ok(Self {
            heading: Heading::named(names),
            columns,
            rows,
            row_numbers: if has_row_numbers { RowNumbers::Index } else { RowNumbers::Meaningless },
            line_of: None,
            notices: Vec::new(),
        })
    }

    /// "line 7" in a text, and else "row 7".
    pub fn place(&self, row: usize) -> String {
        match &self.line_of {
            Some(line_of) => format!("line {}", line_of(row)),
            None => format!("row {}", row + 1),
        }
    }

    pub fn fault(&self, row: usize, message: impl Into<Message>) -> Fault {
        match &self.line_of {
            Some(line_of) => Fault::on_line(line_of(row), message),
            None => Fault::new(Message::from(format!("{}: ", self.place(row))).then(message)),
        }
    }

    /// Adds a column without rows, and gives its position.
    pub fn add_column(&mut self, name: &str) -> usize {
        let column = self.columns.len();
        self.columns.push(Values::default());
        self.heading.width = column + 1;
        let names = self.heading.names.get_or_insert_default();
        names.resize(column, String::new());
        names.push(name.to_owned());
        column
    }

    /// Moves a column out, and leaves one without rows.
    pub fn take(&mut self, column: usize) -> Values {
        std::mem::take(&mut self.columns[column])
    }
}
