//! Typed columns: what text, Parquet and data frames all become before any rule looks at them.

mod heading;
mod table;
mod values;

pub(crate) use heading::Heading;
use nodelens_graph_core::NodeTable;
pub(crate) use table::{RowNumbers, Table};
pub(crate) use values::TextsBuilder;
pub use values::{Texts, Values};

/// A table in memory. Its columns are equally long.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame {
    /// The name of each column. An index that has no name is the first, and is called `""`.
    pub names: Vec<String>,
    /// The values of each column.
    pub columns: Vec<Values>,
    /// Whether the rows are known by their numbers from 0, as under pandas' default index.
    pub has_row_numbers: bool,
}

impl Frame {
    /// A frame of these named columns.
    pub fn new<S: Into<String>>(columns: impl IntoIterator<Item = (S, Values)>) -> Self {
        let (names, columns) =
            columns.into_iter().map(|(name, values)| (name.into(), values)).unzip();
        Self { names, columns, has_row_numbers: false }
    }
}

impl From<&NodeTable> for Frame {
    fn from(table: &NodeTable) -> Self {
        let ids = ("id", Values::Texts(Texts::distinct(table.ids().clone())));
        let values = table.values();
        let columns = values.columns().into_iter().map(|column| Values::Numbers(column.to_vec()));
        Self::new([ids].into_iter().chain(table.columns().iter().map(String::as_str).zip(columns)))
    }
}
