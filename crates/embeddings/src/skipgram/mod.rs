//! The methods that train skip-gram with negative sampling, and their one trainer.

mod deepwalk;
mod line;
mod role2vec;
mod session;
mod struc2vec;
#[cfg(test)]
mod tests;
mod tokens;
mod trainer;
mod windows;

pub use deepwalk::{DeepWalk, Node2Vec};
pub use line::{Line, LineOrder};
pub use role2vec::{Role2Vec, RoleLabels};
use session::Session;
pub use session::SkipGramModel;
pub use struc2vec::Struc2Vec;
use tokens::{TokenMap, Tokens};
use trainer::Objective;
use windows::Windows;

use crate::Cost;

/// Sets the structural methods' default rate. Slow learning finds the few broad patterns that
/// roles consist of, and stops before it memorises single nodes.
const STRUCTURAL_PACE: f64 = 0.4;

settings! {
    /// How skip-gram learns from walks.
    pub struct SkipGram {
        /// The most steps between two nodes of a walk that count as a pair.
        window: usize = 10, in 1..=100, try ["2", "5", "10"];
        /// The random nodes that each pair is contrasted with.
        negatives: usize = 5, in 1..=100;
        /// The passes of training, each on fresh walks.
        epochs: usize = 1, in 1..=10_000;
        /// The learning rate at the start, which falls linearly to 0. By default it follows the
        /// graph and the length of training.
        rate: Option<f64> = None, in 1e-6..=1;
    }
}

impl SkipGram {
    /// The seconds of one core to learn the vectors of so many `tokens` from walks of so many `steps`.
    fn cost(&self, tokens: usize, steps: usize, dimension: usize) -> Cost {
        let pairs = steps as f64 * self.epochs as f64 * (self.window + 1) as f64;
        trainer::pair_cost(tokens, dimension, self.negatives) * pairs
    }
}
