//! The features that follow from shortest paths, which are counted in hops.
//!
//! Searches start from many sources at once where they can, so that one pass over a node's neighbours
//! serves them all. `survey` decides which sources they get.

mod betweenness;
mod bit_search;
mod brandes;
mod distances;
mod lanes;
mod layout;
mod lines;
mod plain_search;
mod reach;
mod source_sampling;
mod trees;

pub(crate) use betweenness::traffic;
pub(crate) use distances::distances;
