//! What a label depends on, told by the blocks of a blend.

use nodelens_numerics::stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::Metric;

/// The task, taken again on parts of one embedding. It has fewer splits than the ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BlockStudy {
    /// What the figures are.
    pub metric: Metric,
    /// The figure of all blocks together.
    pub whole: Estimate,
    /// One for each block, in the order of their columns.
    pub effects: Vec<BlockEffect>,
}

/// What one block does for a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BlockEffect {
    /// The block's name.
    pub block: String,
    /// Its figure without the other blocks.
    pub alone: Estimate,
    /// How much better all blocks are than the others without it, by the [`Rule`](crate::Rule).
    /// It is absent if there are no others.
    pub adds: Option<Estimate>,
    /// Its first columns in the smallest set found that the whole does not clearly beat.
    pub columns_needed: usize,
}

impl BlockEffect {
    /// Whether the other blocks do clearly worse without it.
    pub fn adds_clearly(&self) -> bool {
        self.adds.is_some_and(|adds| adds.low > 0.0)
    }
}
