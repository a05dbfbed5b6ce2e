//! Extremely randomised trees (Geurts, Ernst and Wehenkel 2006), for many outputs at once.

mod grow;
mod tree;

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_graph_core::Monitor;
use nodelens_numerics::{parallel, random};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::check_columns;
use crate::{Error, Examples};
use grow::TrainingRows;
use tree::{Queries, Tree};

/// Settings for a [`Forest`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForestParams {
    /// The number of trees.
    pub trees: usize,
    /// A node with no more rows than this is a leaf.
    pub leaf_size: usize,
    /// Seeds the cuts.
    pub seed: u64,
}

impl Default for ForestParams {
    fn default() -> Self {
        Self { trees: 100, leaf_size: 5, seed: 0 }
    }
}

/// Fitted trees, whose mean is the prediction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    inputs: usize,
    outputs: usize,
    trees: Vec<Tree>,
}

impl ForestParams {
    /// Rejects settings that no examples could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        match self.trees {
            0 => Err(Error::Parameter { name: "trees", rule: "at least 1", value: 0.0 }),
            _ => Ok(()),
        }
    }

    /// Grows the trees in full.
    pub fn fit(&self, train: Examples, monitor: &Monitor) -> Result<Forest, Error> {
        self.validate()?;
        let rows = TrainingRows::of(train);
        let trees = (0..self.trees).into_par_iter().map(|number| {
            monitor.check()?;
            let mut tree = Tree::stump();
            rows.grow(self.leaf_size, self.stream(number), &mut tree, Tree::ROOT);
            Ok(tree)
        });
        let trees = trees.collect::<Result<_, Error>>()?;
        Ok(Forest { inputs: train.inputs.ncols(), outputs: train.outputs.ncols(), trees })
    }

    /// Predicts the outputs of `queries`, faster than [`fit`](Self::fit) and with no trees kept.
    ///
    /// Only the branches that a query reaches are grown, so the random cuts are not those of `fit`.
    pub fn fit_predict(
        &self,
        train: Examples,
        queries: ArrayView2<f32>,
        monitor: &Monitor,
    ) -> Result<Array2<f64>, Error> {
        self.validate()?;
        check_columns(queries, train.inputs.ncols())?;
        let (rows, outputs) = (TrainingRows::of(train), train.outputs.ncols());
        let inputs = queries.to_slice().ok_or(Error::Layout)?;
        let grow = |trees: Range<usize>| {
            let sums = vec![0.0; queries.nrows() * outputs];
            let mut answered = Queries { inputs, columns: queries.ncols(), sums };
            for number in trees.take_while(|_| monitor.check().is_ok()) {
                let mut all = Vec::from_iter(0..queries.nrows() as u32);
                rows.grow(self.leaf_size, self.stream(number), &mut answered, &mut all[..]);
            }
            answered.sums
        };
        let sums = parallel::reduce(0..self.trees, 4, &grow, &parallel::add_vectors);
        monitor.check()?;
        let mean = |(row, at)| f64::from(sums[row * outputs + at]) / self.trees as f64;
        Ok(Array2::from_shape_fn((queries.nrows(), outputs), mean))
    }

    fn stream(&self, tree: usize) -> random::Stream {
        random::stream(self.seed, &[tree as u64])
    }
}

impl Forest {
    /// The outputs of each row of `inputs`.
    pub fn predict(&self, inputs: ArrayView2<f32>) -> Result<Array2<f64>, Error> {
        /// Rows to a parallel task. They go through one tree at a time, which stays in cache.
        const TASK: usize = 1024;
        check_columns(inputs, self.inputs)?;
        let mut sums = Array2::<f64>::zeros((inputs.nrows(), self.outputs));
        let tasks = sums.axis_chunks_iter_mut(Axis(0), TASK).into_par_iter();
        tasks.zip(inputs.axis_chunks_iter(Axis(0), TASK)).for_each(|(mut sums, inputs)| {
            for tree in &self.trees {
                for (mut sum, row) in sums.outer_iter_mut().zip(inputs.outer_iter()) {
                    let leaf = tree.outputs_from(row);
                    sum.iter_mut().zip(leaf).for_each(|(sum, &output)| *sum += f64::from(output));
                }
            }
        });
        Ok(sums / self.trees.len() as f64)
    }
}
