//! Takes an edge from a row, once it is known which column is which.

use nodelens_graph_core::{Parameter, message};

use super::edges::{EdgeRows, parse_weight};
use crate::error::{Fault, Parsed};
use crate::text::numbers::Decimal;
use crate::text::{Row, lists, names, times};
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
    pub fn column(&self) -> usize {
        match *self {
            Self::Cell(column) | Self::OptionalCell(column) => column,
            Self::Attribute(_) => 2,
        }
    }

    #[inline]
    pub fn get<'r>(&self, row: &'r Row) -> Option<&'r str> {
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

/// What a column says about an edge, besides its ends, weight and time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Attribute,
    Split,
    Direction,
    /// It may say whether the pair is an edge at all.
    Presence,
}

/// The columns of an edge list.
#[derive(Debug)]
pub(super) struct Columns {
    /// Those of the source and the target.
    pub ends: [usize; 2],
    pub weight: Option<Slot>,
    pub time: Option<Slot>,
    pub extras: Vec<(Role, Slot)>,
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
        let attributes = options.edge_attributes.iter();
        let attributes = attributes
            .map(|column| Ok((Role::Attribute, cell(column, Parameter::EdgeAttributes)?)));
        let mut extras: Vec<_> = attributes.collect::<Parsed<_>>()?;
        let weight = match &options.weights {
            Weights::Auto => {
                declared.filter(|_| !extras.contains(&(Role::Attribute, Slot::Cell(2))))
            }
            Weights::None => None,
            Weights::Column(column) => Some(cell(column, Parameter::Weights)?),
        };
        if let Some(Column::Position(position @ 3..)) = options.split_column {
            extras.push((Role::Split, Slot::Cell(position - 1)));
        }
        let time = options.time.as_ref().map(|column| cell(column, Parameter::Time)).transpose()?;
        Ok(Self { ends: [0, 1], weight, time, extras, decimal: Decimal::Point })
    }

    /// Where the values besides the ends are.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.weight.iter().chain(&self.time).chain(self.extras.iter().map(|extra| &extra.1))
    }

    pub fn uses(&self, column: usize) -> bool {
        self.ends.contains(&column) || self.slots().any(|slot| slot.column() == column)
    }

    /// The ids of a row's source and target.
    #[inline(always)]
    pub fn ids<'r>(&self, row: &'r Row) -> Parsed<[&'r str; 2]> {
        match [row.get(self.ends[0]), row.get(self.ends[1])] {
            ["", _] => Err(row.fault(empty_end(0))),
            [_, ""] => Err(row.fault(empty_end(1))),
            ids => Ok(ids),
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
}

#[cold]
pub(super) fn empty_end(end: usize) -> String {
    format!("the {} is empty or missing; fill it in or remove the row", ["source", "target"][end])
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
    Some(lists::unwrapped(unquoted(value)))
}
