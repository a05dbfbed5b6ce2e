//! Gradient-boosted trees on histograms (Friedman 2001; Ke et al. 2017).
//!
//! One tree serves all outputs, with a vector in each leaf, so many classes cost little more than
//! two. Sums are taken in a fixed order, so the trees are the same at any thread count.

mod bins;
mod fit;
mod grow;
mod tree;

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_graph_core::Monitor;
use nodelens_numerics::simd;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::check_columns;
use crate::{Error, Examples, Loss};
use bins::{BLOCK, Cuts};
use tree::Tree;

/// Settings for [`BoostedTrees`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoostingParams {
    /// What the outputs are.
    pub loss: Loss,
    /// The most trees.
    pub trees: usize,
    /// The levels of forks in a tree, from 1 to 8.
    pub depth: usize,
    /// The share of its Newton step that a leaf takes.
    pub learning_rate: f64,
    /// The most parts that a column is cut into, from 2 to 256.
    pub bins: usize,
    /// The share of the columns that each tree may fork on.
    pub column_share: f64,
    /// The share of the rows that choose each tree's forks. All rows set its leaves.
    pub row_share: f64,
    /// The weight of the squared leaves in the cost.
    pub penalty: f64,
    /// The least curvature in a leaf. A row has `p(1 − p)` of it, or 1 under the squared loss.
    pub least_leaf_weight: f64,
    /// Fitting ends after this many trees that do not lower the validation loss.
    pub patience: usize,
    /// Seeds the samples of rows and columns.
    pub seed: u64,
}

impl Default for BoostingParams {
    fn default() -> Self {
        Self {
            loss: Loss::Logistic,
            trees: 300,
            depth: 5,
            learning_rate: 0.1,
            bins: 64,
            column_share: 0.5,
            row_share: 1.0,
            penalty: 5.0,
            least_leaf_weight: 1.0,
            patience: 20,
            seed: 0,
        }
    }
}

/// Examples for boosting, whose rows may have weights and scores to start from.
#[derive(Debug, Clone, Copy)]
pub struct Sample<'a> {
    examples: Examples<'a>,
    weights: Option<&'a [f32]>,
    offsets: Option<ArrayView2<'a, f32>>,
}

impl<'a> From<Examples<'a>> for Sample<'a> {
    fn from(examples: Examples<'a>) -> Self {
        Self { examples, weights: None, offsets: None }
    }
}

impl<'a> Sample<'a> {
    /// Counts each row as often as its weight says.
    pub fn weighted(self, weights: &'a [f32]) -> Result<Self, Error> {
        let inputs = self.examples.inputs.nrows();
        if weights.len() != inputs {
            return Err(Error::RowCount { inputs, outputs: weights.len() });
        }
        if let Some(&weight) = weights.iter().find(|weight| !(0.0..f32::MAX).contains(*weight)) {
            let rule = "finite and not negative";
            return Err(Error::Parameter { name: "weights", rule, value: weight.into() });
        }
        Ok(Self { weights: Some(weights), ..self })
    }

    /// Starts from another model's scores. The trees' scores are then what to add to those.
    pub fn starting_from(self, offsets: ArrayView2<'a, f32>) -> Result<Self, Error> {
        Examples::new(self.examples.inputs, offsets)?;
        check_columns(offsets, self.examples.outputs.ncols())?;
        Ok(Self { offsets: Some(offsets), ..self })
    }

    fn starting_scores(&self, loss: Loss) -> Vec<f32> {
        let outputs = self.examples.outputs;
        let (mut sums, mut total) = (vec![0.0; outputs.ncols()], f64::MIN_POSITIVE);
        if self.offsets.is_some() {
            return vec![0.0; sums.len()];
        }
        for (at, row) in outputs.outer_iter().enumerate() {
            let weight = self.weights.map_or(1.0, |weights| f64::from(weights[at]));
            sums.iter_mut().zip(row).for_each(|(sum, &output)| *sum += weight * f64::from(output));
            total += weight;
        }
        sums.into_iter().map(|sum| loss.score_of_mean(sum / total)).collect()
    }
}

/// Fitted trees, whose sum is the score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BoostedTrees {
    loss: Loss,
    cuts: Cuts,
    start: Vec<f32>,
    trees: Vec<Tree>,
    gains: Vec<f32>,
}

impl BoostingParams {
    /// Rejects settings that no examples could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        let share = (f64::MIN_POSITIVE..=1.0, "above 0 and at most 1");
        let positive = (1e-9..=1e12, "a positive number");
        let rules = [
            ("depth", self.depth as f64, (1.0..=8.0, "from 1 to 8")),
            ("bins", self.bins as f64, (2.0..=256.0, "from 2 to 256")),
            ("patience", self.patience as f64, positive.clone()),
            ("learning_rate", self.learning_rate, share.clone()),
            ("column_share", self.column_share, share.clone()),
            ("row_share", self.row_share, share),
            ("penalty", self.penalty, positive.clone()),
            ("least_leaf_weight", self.least_leaf_weight, positive),
        ];
        match rules.into_iter().find(|(_, value, (range, _))| !range.contains(value)) {
            Some((name, value, (_, rule))) => Err(Error::Parameter { name, rule, value }),
            None => Ok(()),
        }
    }

    /// Grows trees on `train`, and keeps as many as give `validation` its least loss.
    pub fn fit(
        &self,
        train: Sample,
        validation: Option<Sample>,
        monitor: &Monitor,
    ) -> Result<BoostedTrees, Error> {
        self.validate()?;
        let Examples { inputs, outputs } = train.examples;
        if let Some(Sample { examples, .. }) = validation {
            check_columns(examples.inputs, inputs.ncols())?;
            check_columns(examples.outputs, outputs.ncols())?;
        }
        match outputs.ncols() {
            1 => fit::fit::<2>(self, train, validation, monitor),
            2..8 => fit::fit::<8>(self, train, validation, monitor),
            _ => fit::fit::<16>(self, train, validation, monitor),
        }
    }
}

impl BoostedTrees {
    /// The chance of each output, or its value under the squared loss.
    pub fn predict(&self, inputs: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        Ok(self.loss.predictions(self.scores(inputs)?))
    }

    /// The sum of the trees, such as log-odds, for each row and output.
    pub fn scores(&self, inputs: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        check_columns(inputs, self.gains.len())?;
        let width = self.start.len();
        if width == 0 || !self.trees.iter().all(|tree| tree.is_sound(inputs.ncols(), width)) {
            return Err(Error::Damaged);
        }
        let mut scores = self.start.repeat(inputs.nrows());
        let blocks = inputs.axis_chunks_iter(Axis(0), BLOCK).into_par_iter();
        scores.par_chunks_mut(BLOCK * width).zip(blocks).with_min_len(8).for_each_init(
            || vec![[0; BLOCK]; inputs.ncols()],
            |block, (scores, rows)| {
                self.cuts.fill(rows, block);
                simd::vectorized(
                    #[inline(always)]
                    || {
                        for tree in &self.trees {
                            tree.add_to(scores, width, block);
                        }
                    },
                );
            },
        );
        Ok(Array2::from_shape_vec((inputs.nrows(), width), scores).expect("a row for each row"))
    }

    /// The number of trees that were kept.
    pub fn tree_count(&self) -> usize {
        self.trees.len()
    }

    /// By how much the forks on each input lowered the training loss, in arbitrary units.
    pub fn gains(&self) -> &[f32] {
        &self.gains
    }
}
