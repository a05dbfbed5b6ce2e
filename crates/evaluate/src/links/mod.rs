//! Link prediction: ranks the nodes that a source could link to, and tells edges from non-edges.
//!
//! Make a [`LinkSplit`], embed its `train` graph and nothing else, and score the embedding beside
//! the baselines.
//!
//! ```
//! use nodelens_evaluate::links::{LinkParams, Scorer, SplitParams};
//! use nodelens_graph_core::{Monitor, generators};
//!
//! let split = SplitParams::default().random(&generators::barbell(12, 2))?;
//! let scores = LinkParams::default().score(&split, Scorer::AdamicAdar, &Monitor::default())?;
//! assert!(scores.recall_at_10 > 0.99 && scores.auc > 0.99);
//! # Ok::<(), nodelens_evaluate::Error>(())
//! ```
//!
//! For intervals, for a two-sided graph, or to score many embeddings, [prepare](LinkParams::prepare)
//! a [`LinkTask`].

mod negatives;
mod pairs;
mod ranking;
mod rules;
mod scorers;
mod split;
mod task;
mod vectors;

use nodelens_graph_core::{LinkSplit, Monitor};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{check_at_least, choose};
pub use scorers::{FittedScorer, Scorer, Similarity};
pub use split::SplitParams;
pub use task::LinkTask;

/// Where scores are cut into edges and non-edges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Threshold {
    /// Where the validation pairs are told apart best.
    #[default]
    Validation,
    /// At the median score of the test pairs.
    Median,
}

impl std::str::FromStr for Threshold {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose("threshold", name, &[("validation", Self::Validation), ("median", Self::Median)])
    }
}

/// Settings for scoring a split.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinkParams {
    /// The most sources that rank their candidates. The default is 2,000, and down to 500 on a
    /// graph of millions of edges.
    pub sources: Option<usize>,
    /// The most edges of a set that are told from non-edges.
    pub max_edges: usize,
    /// How the threshold is set.
    pub threshold: Threshold,
    /// Whether every seed has this same split, so that no test edge is ever trained on.
    pub is_only_split: bool,
    /// Seeds the sources, the matched non-edges and the training pairs of the learned scorer.
    pub seed: u64,
}

impl Default for LinkParams {
    fn default() -> Self {
        let max_edges = SplitParams::default().max_edges;
        Self {
            sources: None,
            max_edges,
            threshold: Threshold::default(),
            is_only_split: false,
            seed: 0,
        }
    }
}

/// How well a scorer did on the test edges, as plain numbers or with their intervals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinkScores<T = f64> {
    /// A source's test edges among its ten best candidates, over as many as could be there.
    pub recall_at_10: T,
    /// The mean over sources of 1 / the rank of the best-ranked test edge.
    pub mrr: T,
    /// The chance that an edge scores above a random non-edge. It needs no threshold.
    pub auc: T,
    /// The same against non-edges with the edges' degrees and components, or 0.5 if there are none.
    pub matched_auc: T,
    /// The share of pairs that are called rightly.
    pub accuracy: T,
    /// The share of predicted edges that are edges.
    pub precision: T,
    /// The share of edges that are called edges.
    pub recall: T,
    /// The share of non-edges that are called non-edges.
    pub specificity: T,
    /// The harmonic mean of precision and recall.
    pub f1: T,
    /// Pairs that score above this are called edges.
    pub threshold: f64,
}

impl LinkParams {
    /// Rejects settings that no split could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_at_least("sources", self.sources.unwrap_or(1), 1)?;
        check_at_least("max_edges", self.max_edges, 1)
    }

    /// Scores the test edges of a graph without sides, as plain numbers.
    pub fn score(
        &self,
        split: &LinkSplit,
        scorer: Scorer,
        monitor: &Monitor,
    ) -> Result<LinkScores, Error> {
        let scores = self.prepare(split, None)?.score(scorer, monitor)?;
        Ok(LinkScores {
            recall_at_10: scores.recall_at_10.estimate.mean,
            mrr: scores.mrr.estimate.mean,
            auc: scores.auc.estimate.mean,
            matched_auc: scores.matched_auc.estimate.mean,
            accuracy: scores.accuracy.estimate.mean,
            precision: scores.precision.estimate.mean,
            recall: scores.recall.estimate.mean,
            specificity: scores.specificity.estimate.mean,
            f1: scores.f1.estimate.mean,
            threshold: scores.threshold,
        })
    }
}
