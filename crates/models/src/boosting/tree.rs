//! A complete binary tree, which a block of rows goes down at once and without branching.

use serde::{Deserialize, Serialize};

use super::bins::{BLOCK, Strip};

/// Rows whose bin in `column` is above `bin` go right.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Fork {
    pub column: u32,
    pub bin: u8,
}

impl Fork {
    /// Sends every row left.
    pub const NONE: Self = Self { column: 0, bin: u8::MAX };
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree {
    /// Level by level: the children of fork `i` are `2i + 1` and `2i + 2`.
    pub forks: Vec<Fork>,
    /// The outputs of one leaf after another.
    pub leaves: Vec<f32>,
}

impl Tree {
    /// Whether it is complete, and fits so many inputs and outputs. A saved one may not.
    pub fn is_sound(&self, inputs: usize, outputs: usize) -> bool {
        let leaves = self.forks.len() + 1;
        (leaves.is_power_of_two() && leaves <= 256 && self.leaves.len() == leaves * outputs)
            && self.forks.iter().all(|fork| (fork.column as usize) < inputs)
    }

    /// The leaf of each row of a block.
    #[inline(always)]
    pub fn route(&self, block: &[Strip]) -> Strip {
        let mut places = [0u8; BLOCK];
        for level in 0..(self.forks.len() + 1).ilog2() {
            let mut right = [0u8; BLOCK];
            let forks = &self.forks[(1 << level) - 1..(2 << level) - 1];
            for (place, fork) in forks.iter().enumerate().filter(|(_, fork)| fork.bin < u8::MAX) {
                let strip = &block[fork.column as usize];
                for row in 0..BLOCK {
                    right[row] |= u8::from((places[row] == place as u8) & (strip[row] > fork.bin));
                }
            }
            for row in 0..BLOCK {
                places[row] = places[row].wrapping_mul(2) | right[row];
            }
        }
        places
    }

    /// Adds the leaves of a block's rows to their `scores`.
    #[inline(always)]
    pub fn add_to(&self, scores: &mut [f32], width: usize, block: &[Strip]) {
        let leaves = self.route(block).into_iter().map(usize::from);
        if width == 1 {
            scores.iter_mut().zip(leaves).for_each(|(score, leaf)| *score += self.leaves[leaf]);
            return;
        }
        for (scores, leaf) in scores.chunks_exact_mut(width).zip(leaves) {
            let outputs = &self.leaves[leaf * width..][..width];
            scores.iter_mut().zip(outputs).for_each(|(score, output)| *score += output);
        }
    }
}
