//! Tables with a row per node: embeddings, features, labels and attributes.

mod arrays;
mod header;
mod keys;
mod label_values;
mod labels;
mod list;
pub(crate) mod opening;
mod pairs;
mod table;

pub(crate) use arrays::ids_path;
pub(crate) use keys::{Keys, Nodes, counts_rows, is_row_number};
pub use labels::{LoadedLabels, parse_labels, read_labels};
pub(crate) use labels::{evident_label_column, load_labels};
pub use list::{find_node, read_nodes};
pub(crate) use pairs::load_pairs;
pub use pairs::read_pairs;
pub(crate) use table::load_table;
pub use table::{LoadedTable, parse_table, read_table, read_table_alone};
