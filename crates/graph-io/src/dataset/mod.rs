//! Assembles a [`Dataset`](nodelens_graph_core::Dataset), from files and from memory alike.

mod files;
mod input;
mod inputs;
mod link_split;

pub use files::{GraphFiles, LabelFile};
pub use input::Input;
pub(crate) use input::Opened;
pub use inputs::{InputOptions, Inputs};
pub use link_split::SPLIT_FILES;
