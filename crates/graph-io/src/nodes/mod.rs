//! Tables with a row per node: embeddings, features, labels and attributes.

mod arrays;
mod header;
mod keys;
mod label_values;
mod labels;
mod opening;
mod pairs;
mod table;

pub(crate) use arrays::ids_path;
pub(crate) use keys::Nodes;
pub(crate) use labels::load_labels;
pub use labels::{LoadedLabels, parse_labels, read_labels};
pub(crate) use pairs::load_pairs;
pub use pairs::read_pairs;
pub(crate) use table::load_table;
pub use table::{LoadedTable, parse_table, read_table, read_table_alone};
