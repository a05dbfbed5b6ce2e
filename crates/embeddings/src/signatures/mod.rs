//! Methods that start from counts of what lies within two hops of each node.

mod autoencoder;
mod lsme;
mod second_ring;
#[cfg(test)]
mod tests;
mod xnetmf;

pub use lsme::{Encoder, Lsme};
pub use second_ring::RingBudget;
pub use xnetmf::XNetMf;

/// The most dimensions that these methods give.
const MOST_DIMENSIONS: usize = 1024;
const WHY_NO_MORE: &str = "a node's signature is only a few numbers";
