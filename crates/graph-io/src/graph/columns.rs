//! Takes an edge from a row, once it is known which column is which.

use nodelens_graph_core::{Message, Parameter, message};

use super::edges::{EdgeRows, parse_weight};
use crate::error::{Fault, Parsed};
use crate::text::numbers::{Decimal, is_number};
use crate::text::{Row, Sheet, names, times};
use crate::{Column, GraphOptions, Weights};

/// Where a row holds a value.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Slot {
    Cell(usize),
    /// A cell that short rows lack.
    OptionalCell(usize),
    /// A key of the dictionary in the third cell, or else any key that names a weight.
    Attribute(Option<String>),
}

impl Slot {
    fn column(&self) -> usize {
        match *self {
            Self::Cell(column) | Self::OptionalCell(column) => column,
            Self::Attribute(_) => 2,
        }
    }

    #[inline]
    fn get<'r>(&self, row: &'r Row) -> Option<&'r str> {
        match self {
            Self::Cell(column) => Some(row.get(*column)),
            Self::OptionalCell(column) => row.cells.get(*column).map(|cell| &**cell),
            Self::Attribute(name) => attribute(row.get(2), |key| match name {
                Some(name) => key.eq_ignore_ascii_case(name),
                None => names::is_weight(key),
            }),
        }
    }
}

/// The columns of an edge list.
#[derive(Debug)]
pub(super) struct Columns {
    pub source: usize,
    pub target: usize,
    pub weight: Option<Slot>,
    pub time: Option<Slot>,
    pub decimal: Decimal,
}

impl Columns {
    /// The columns of a format that has no header: source, target and the `declared` weight.
    pub fn fixed(options: &GraphOptions, declared: Option<Slot>) -> Parsed<Self> {
        let cell = |column: &Column, parameter: Parameter| match column {
            Column::Position(position @ 3..) => Ok(Slot::Cell(position - 1)),
            Column::Name(name) if names::is_weight(name) => Ok(Slot::Cell(2)),
            _ => Err(Fault::new(message!(
                parameter.set_to(column),
                ": this format has no names for its columns; give a position from 3"
            ))),
        };
        let weight = match &options.weights {
            Weights::Auto => declared,
            Weights::None => None,
            Weights::Column(column) => Some(cell(column, Parameter::Weights)?),
        };
        let time = options.time.as_ref().map(|column| cell(column, Parameter::Time)).transpose()?;
        Ok(Self { source: 0, target: 1, weight, time, decimal: Decimal::Point })
    }

    /// The ids of a row's source and target.
    #[inline(always)]
    pub fn ends<'r>(&self, row: &'r Row) -> Parsed<[&'r str; 2]> {
        match [row.get(self.source), row.get(self.target)] {
            ["", _] => Err(row.fault("the source is empty; fill it in or remove the row")),
            [_, ""] => Err(row.fault("the target is empty; fill it in or remove the row")),
            ends => Ok(ends),
        }
    }

    /// Adds the edge between `ends` with the weight and time in `row`.
    #[inline(always)]
    pub fn push(&self, ends: [u32; 2], row: &Row, rows: &mut EdgeRows) -> Parsed<()> {
        let weight = self.weight.as_ref().and_then(|slot| slot.get(row));
        let weight = weight.map(|cell| parse_weight(cell, self.decimal)).transpose();
        let time = self.time.as_ref().map(|slot| slot.get(row).unwrap_or_default());
        let time = time.map(|cell| times::parse(cell, self.decimal)).transpose();
        let time = time.map_err(|message| row.fault(message))?;
        rows.push(ends, weight.map_err(|message| row.fault(message))?, time);
        Ok(())
    }

    /// Names the columns that were left alone, and how to make weights of one.
    pub fn unused(&self, sheet: &Sheet, options: &GraphOptions) -> Option<Message> {
        let heading = sheet.heading();
        let is_used = |column: usize| {
            [self.source, self.target].contains(&column)
                || self.weight.iter().chain(&self.time).any(|slot| slot.column() == column)
        };
        let unused = Vec::from_iter((0..sheet.columns()).filter(|&at| !is_used(at)).take(64));
        let mut remark = match unused.len() {
            0 => return None,
            1 => message!("ignored column ", heading.labels(&unused)),
            _ => message!("ignored columns ", heading.labels(&unused)),
        };
        let is_numeric = |&at: &usize| !heading.is_index(at) && sheet.column(at).any(is_number);
        if self.weight.is_none()
            && options.weights == Weights::Auto
            && let Some(column) = unused.into_iter().find(is_numeric)
        {
            remark = message!(
                remark,
                " (",
                heading.argument(Parameter::Weights, column),
                " takes weights from it)"
            );
        }
        Some(remark)
    }
}

/// The value of a key in a Python or JSON dictionary, without quotes or NumPy's `np.float64(…)`.
fn attribute(dictionary: &str, is_key: impl Fn(&str) -> bool) -> Option<&str> {
    fn unquoted(text: &str) -> &str {
        text.trim().trim_matches(['\'', '"'])
    }
    let (mut depth, mut quote, mut escaped) = (0_usize, None, false);
    let mut ends_entry = |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '\'' | '"') => quote = Some(c),
            (None, '{' | '[' | '(') => depth += 1,
            (None, '}' | ']' | ')') if depth > 0 => depth -= 1,
            (None, ',' | '}') => return depth == 0,
            (None, _) => {}
        }
        false
    };
    let entries = dictionary.strip_prefix('{')?.split(&mut ends_entry);
    let (_, value) =
        entries.filter_map(|entry| entry.split_once(':')).find(|(key, _)| is_key(unquoted(key)))?;
    let value = unquoted(value);
    let wrapped =
        value.strip_prefix("np.").and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
    Some(wrapped.unwrap_or(value))
}
