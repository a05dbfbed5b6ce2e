//! The methods that train skip-gram with negative sampling, and their one trainer.

mod deepwalk;
mod kernel;
mod table;
mod trainer;
mod windows;

pub use deepwalk::{DeepWalk, Node2Vec};

settings! {
    /// How skip-gram learns from walks.
    pub struct SkipGram {
        /// The most steps between two nodes of a walk that count as a pair.
        window: usize = 10, in 1..=100, try ["2", "5", "10"];
        /// The random nodes that each pair is contrasted with.
        negatives: usize = 5, in 1..=100;
        /// The passes of training, each on fresh walks.
        epochs: usize = 1, in 1..=10_000;
        /// The learning rate at the start. It falls linearly to 0.
        rate: f64 = 0.025, in 1e-6..=1;
    }
}
