//! Files with a row per node: embeddings, feature tables and labels.

mod arrays;
mod keyed;
mod labels;
mod table;

pub(crate) use arrays::ids_path;
pub use labels::{LoadedLabels, parse_labels, read_labels};
pub use table::{LoadedTable, join_table, parse_table, read_table, read_table_alone};
