//! Reads graphs, node tables and labels as people really save them, and writes them safely.
//!
//! A reader works out what it can, says what it understood, and refuses what is ambiguous with the
//! line and the way out. The path `-` is standard input or output.
//!
//! ```
//! use nodelens_graph_io::{Content, GraphOptions, Outputs, read_graph};
//!
//! let folder = tempfile::tempdir()?;
//! let input = folder.path().join("pipes.csv");
//! std::fs::write(&input, "Spring survey;;\nFrom;To;Weight\nboiler;tank;2,5\ntank;pump;1\n")?;
//!
//! // Outputs are checked before the work starts.
//! let mut outputs = Outputs::new([&input]);
//! assert!(outputs.claim(&input, Content::Edges).is_err());
//! let output = outputs.claim(folder.path().join("clean.tsv"), Content::Edges)?;
//!
//! let loaded = read_graph(&input, &GraphOptions::default())?;
//! assert!(loaded.summary.starts_with("3 nodes, 2 edges, undirected, weighted"));
//! output.write_graph(&loaded.graph)?;
//! assert_eq!(read_graph(output.path(), &GraphOptions::default())?.graph, loaded.graph);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attributes;
mod dataset;
mod error;
mod frame;
mod graph;
pub mod limits;
mod nodes;
mod options;
mod parquet;
mod parts;
mod source;
mod splits;
mod text;
mod wording;
mod write;

pub use dataset::{GraphFiles, Input, InputOptions, Inputs, LabelFile, SPLIT_FILES};
pub use error::Error;
pub use frame::{Frame, Texts, Values};
pub use graph::{
    LoadedGraph, Network, graph_from_frame, graph_from_matrix, graph_from_network, parse_graph,
    read_graph,
};
pub use nodes::{
    LoadedLabels, LoadedTable, find_node, parse_labels, parse_table, read_labels, read_nodes,
    read_pairs, read_table, read_table_alone,
};
pub use options::{
    AttributeOptions, Column, Encoding, Format, GraphOptions, Header, InvalidOption, LabelKind,
    LabelOptions, MissingLabel, Separator, TableOptions, WeightKind, Weights,
};
pub use write::{
    Content, EdgeWriter, NodeColumn, Output, Outputs, WalkWriter, discard_unfinished, id_column,
};
