//! How a table's columns are asked for, and how messages refer to them.

use nodelens_graph_core::{Argument, Parameter, message};

use crate::Column;
use crate::error::{Fault, Parsed};
use crate::text::names;
use crate::text::numbers::is_number;
use crate::wording::{count, first_few, mention, some_of};

/// The number of a table's columns, and their names if it has any.
#[derive(Debug, Clone)]
pub(crate) struct Heading {
    pub names: Option<Vec<String>>,
    pub width: usize,
    /// What declares a header, if the table is text.
    pub header_parameter: Parameter,
}

impl Heading {
    pub fn named(names: Vec<String>) -> Self {
        Self { width: names.len(), names: Some(names), header_parameter: Parameter::TableHeader }
    }

    /// The name of a column, which is empty without a header.
    pub fn name(&self, column: usize) -> &str {
        self.names.as_ref().and_then(|names| names.get(column)).map_or("", String::as_str)
    }

    /// The names of the columns, of which there are none without a header.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().flatten().map(String::as_str)
    }

    /// Whether a column is named as one of row numbers.
    pub fn is_index(&self, column: usize) -> bool {
        self.names.is_some() && names::is_index(self.name(column))
    }

    /// How a user asks for a column: by its name, or else by its position.
    pub fn column(&self, column: usize) -> Column {
        match self.name(column) {
            name if name.is_empty() || is_number(name) => Column::Position(column + 1),
            name => Column::Name(name.to_owned()),
        }
    }

    /// The argument that asks for a column.
    pub fn argument(&self, parameter: Parameter, column: usize) -> Argument {
        parameter.set_to(&self.column(column))
    }

    /// A column, as a message names it.
    pub fn label(&self, column: usize) -> String {
        mention(&self.column(column).to_string())
    }

    /// The [`label`](Self::label) of the first few of some columns.
    pub fn labels(&self, columns: &[usize]) -> String {
        first_few(columns.iter().map(|&column| self.label(column)))
    }

    /// What a column is called in results.
    pub fn title(&self, column: usize) -> String {
        match self.name(column) {
            "" => format!("column {}", column + 1),
            name => name.to_owned(),
        }
    }

    /// The position of `column`, if there is one.
    pub fn position(&self, column: &Column) -> Option<usize> {
        match column {
            Column::Position(position) => position.checked_sub(1).filter(|&at| at < self.width),
            Column::Name(name) => self.names().position(|other| other == name).or_else(|| {
                let name = names::fold(name);
                self.names().position(|other| names::fold(other) == name)
            }),
        }
    }

    /// The position of the column that `parameter` asks for.
    pub fn find(&self, column: &Column, parameter: Parameter) -> Parsed<usize> {
        self.position(column).ok_or_else(|| {
            let (size, names) = (count(self.width, "column"), some_of(self.names()));
            let columns = match self.names {
                Some(_) if self.width == 0 => message!("there are none"),
                Some(_) => message!("the columns are {names}"),
                None => message!(
                    "the file has {size} and no header (if it has one, give ",
                    self.header_parameter.set_to("yes"),
                    ")"
                ),
            };
            Fault::new(message!(parameter.set_to(column), " names no column: ", columns))
        })
    }
}
