//! What is known about the nodes: columns of numbers and categories, and sparse ones.

mod collection;
mod sparse;
mod table;
mod typing;

pub(crate) use collection::{Collection, describe, leave_out_labels};
pub(crate) use table::load_attributes;
pub(crate) use typing::{select, typed};
