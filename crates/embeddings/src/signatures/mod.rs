//! Methods that start from counts of what lies within two hops of each node.

mod autoencoder;
mod lsme;
mod masks;
mod second_ring;
#[cfg(test)]
mod tests;
mod xnetmf;

pub use lsme::{Encoder, Lsme};
pub use second_ring::RingBudget;
pub use xnetmf::XNetMf;
