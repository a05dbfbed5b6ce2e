//! Bounds on files. Those on nodes, dimension and memory are in [`nodelens_graph_core::limits`].

/// The most bytes in one line.
pub const MAX_LINE_BYTES: usize = 256 << 20;

/// The most fields in one row.
pub const MAX_FIELDS: usize = 1 << 22;

/// The deepest nesting of GML lists and GraphML elements.
pub const MAX_NESTING: usize = 256;
