//! Outputs: checked before the work starts, and written whole or not at all.

mod edges;
mod formats;
mod frames;
mod outputs;
mod staging;

pub use edges::EdgeWriter;
pub use formats::WalkWriter;
pub use formats::id_column;
pub use frames::NodeColumn;
pub use outputs::{Content, Output, Outputs};
pub use staging::discard_unfinished;
