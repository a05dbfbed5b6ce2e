//! From the rows of a sheet to typed columns.

use nodelens_graph_core::limits::check_memory;

use super::numbers::{Decimal, is_missing};
use super::{Row, Sheet};
use crate::error::{Parsed, line_at};
use crate::frame::{RowNumbers, Table, TextsBuilder, Values};

/// Collects the cells of one column.
enum ColumnBuilder {
    /// Spares a column of fractions the search for its distinct texts.
    Numbers {
        values: Vec<f64>,
        decimal: Decimal,
        all_parsed: bool,
    },
    Cells(TextsBuilder),
}

impl ColumnBuilder {
    fn new(numbers: Option<Decimal>) -> Self {
        match numbers {
            Some(decimal) => Self::Numbers { values: Vec::new(), decimal, all_parsed: true },
            None => Self::Cells(TextsBuilder::default()),
        }
    }

    #[inline]
    fn push(&mut self, cell: &str) {
        match self {
            Self::Cells(texts) => texts.push(cell),
            Self::Numbers { values, decimal, all_parsed } => {
                let number = decimal.parse(cell).ok();
                *all_parsed &= number.is_some() || cell.is_empty();
                values.push(number.unwrap_or(f64::NAN));
            }
        }
    }

    /// The values, unless they were taken for numbers and some cell is none.
    fn finish(self) -> Option<Values> {
        match self {
            Self::Numbers { values, all_parsed, .. } => {
                all_parsed.then_some(Values::Numbers(values))
            }
            Self::Cells(texts) => Some(Values::Cells(texts.finish())),
        }
    }
}

impl<'a> Sheet<'a> {
    /// Reads the first `width` columns, on all threads. `prepare` checks each row and may mend it.
    /// The columns for which `keeps_spelling` holds stay text, whatever they spell.
    pub fn into_table(
        mut self,
        width: usize,
        keeps_spelling: impl Fn(usize) -> bool,
        prepare: impl Fn(&Self, &mut Row<'a>) -> Parsed<()> + Sync,
    ) -> Parsed<Table<'a>> {
        let cells = self.rows.at_most() as f64 * width as f64;
        check_memory("the table", 12.0 * cells + 400.0 * width as f64)?;
        let holds_fractions = |column: usize| {
            let decimal = self.decimal([column]);
            let is_fraction = |cell| decimal.parse(cell).is_ok_and(|value| value.fract() != 0.0);
            let is_plain = |cell: &str| cell.is_empty() || !is_missing(cell);
            let cells = self.column(column);
            (cells.clone().any(is_fraction) && cells.clone().all(is_plain)).then_some(decimal)
        };
        let kind = |column| holds_fractions(column).filter(|_| !keeps_spelling(column));
        let mut kinds = Vec::from_iter((0..width).map(kind));
        let (columns, pieces) = loop {
            let (read, pieces) = self.rows.read_in_pieces(|rows| {
                let mut builders = Vec::from_iter(kinds.iter().copied().map(ColumnBuilder::new));
                let mut row = Row::default();
                while rows.read(&mut row)? {
                    if !self.repeats_header(&row) {
                        prepare(&self, &mut row)?;
                        builders.iter_mut().enumerate().for_each(|(at, to)| to.push(row.get(at)));
                    }
                }
                Ok(builders.into_iter().map(ColumnBuilder::finish))
            })?;
            let columns = join_pieces(read, width);
            if columns.iter().all(Option::is_some) {
                break (Vec::from_iter(columns.into_iter().flatten()), pieces);
            }
            let failed = kinds.iter_mut().zip(&columns).filter(|(_, values)| values.is_none());
            failed.for_each(|(kind, _)| *kind = None);
        };
        let rows = columns.first().map_or(0, Values::len);
        if rows == 0 {
            return Err(self.no_rows(&pieces));
        }
        let mut notices = std::mem::take(&mut self.notices);
        notices.extend(self.comments_notice(&pieces));
        let (mut heading, has_header) = (self.heading(), self.header.is_some());
        heading.width = width;
        heading.names.iter_mut().for_each(|names| names.resize(width, String::new()));
        Ok(Table {
            heading,
            columns,
            rows,
            row_numbers: if has_header { RowNumbers::Meaningless } else { RowNumbers::Possible },
            line_of: Some(Box::new(move |row| self.line_of_row(row))),
            notices,
        })
    }

    /// The line of the row of data with this number, from 0.
    pub fn line_of_row(&self, row: usize) -> usize {
        let rows = self.rows.clone().map_while(Result::ok);
        let found = rows.filter(|row| !self.repeats_header(row)).nth(row);
        line_at(self.text, found.map_or(self.text.len(), |row| row.offset))
    }
}

/// Each column from its part in every piece, if no part failed.
fn join_pieces(
    mut pieces: Vec<impl Iterator<Item = Option<Values>>>,
    width: usize,
) -> Vec<Option<Values>> {
    let column = |_| {
        let parts = Vec::from_iter(pieces.iter_mut().map(|piece| piece.next().flatten()));
        parts.into_iter().collect::<Option<_>>().map(Values::concatenate)
    };
    (0..width).map(column).collect()
}
