//! Link prediction: tells held-out edges from non-edges.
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
//! assert!(scores.auc > 0.99);
//! # Ok::<(), nodelens_evaluate::Error>(())
//! ```

mod scorers;
mod split;

use nodelens_graph_core::{Cancelled, LinkSplit, Message, Monitor, NodeTable};
use nodelens_numerics::stats;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{check_nodes, check_rows, choose};
use crate::metrics::{self, Confusion};
pub use split::SplitParams;

/// Pairs to a parallel task.
const TASK: usize = 512;

/// What scores a pair of nodes.
#[derive(Debug, Clone, Copy)]
pub enum Scorer<'a> {
    /// The cosine of the two nodes' vectors.
    Cosine(&'a NodeTable),
    /// Logistic regression on a vector made of the two, fitted on the training edges.
    Learned(&'a NodeTable),
    /// The common neighbours, each counting 1 / ln(degree). Direction is ignored.
    AdamicAdar,
    /// The source's out-degree times the target's in-degree.
    DegreeProduct,
}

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
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LinkParams {
    /// How the threshold is set.
    pub threshold: Threshold,
    /// Seeds the training pairs of the learned scorer.
    pub seed: u64,
}

/// How well a scorer did on the test pairs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinkScores {
    /// The chance that an edge scores above a non-edge. It needs no threshold.
    pub auc: f64,
    /// The share of pairs that are called rightly.
    pub accuracy: f64,
    /// The share of predicted edges that are edges.
    pub precision: f64,
    /// The share of edges that are found.
    pub recall: f64,
    /// The share of non-edges that are found.
    pub specificity: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// Pairs that score above this are called edges.
    pub threshold: f64,
    /// What a user should know.
    pub notices: Vec<Message>,
}

impl LinkParams {
    /// Scores the test pairs of `split`. An embedding must have the rows of its training graph.
    pub fn score(
        &self,
        split: &LinkSplit,
        scorer: Scorer,
        monitor: &Monitor,
    ) -> Result<LinkScores, Error> {
        let LinkSplit { train, validation, test, .. } = split;
        let parts = [&validation.edges, &validation.non_edges, &test.edges, &test.non_edges];
        let pairs: Vec<[u32; 2]> = parts.into_iter().flatten().copied().collect();
        check_nodes(pairs.as_flattened(), train.node_count())?;
        let unsuitable = |needs| Error::Unsuitable { task: "link prediction", needs };
        if let Some(ends) = pairs.iter().find(|&&[a, b]| a == b || train.has_edge(a, b)) {
            let [a, b] = ends.map(|node| train.ids().get(node));
            return Err(unsuitable(format!(
                "held-out pairs that are neither training edges nor loops, unlike {a:?} and {b:?}"
            )));
        }
        let scores = scorer.scores(split, &pairs, self.seed, monitor)?;
        let (fitting, scores) =
            scores.split_at(validation.edges.len() + validation.non_edges.len());
        let truth: Vec<bool> = (0..scores.len()).map(|at| at < test.edges.len()).collect();
        let auc = metrics::auc(&truth, scores);
        let auc = auc.ok_or_else(|| unsuitable("a test edge and a test non-edge".to_owned()))?;

        let mut notices = Vec::new();
        let can_fit = !validation.edges.is_empty() && !validation.non_edges.is_empty();
        if self.threshold == Threshold::Validation && !can_fit {
            notices
                .push("there are no validation pairs, so the threshold is the median score".into());
        }
        let threshold = if self.threshold == Threshold::Validation && can_fit {
            best_threshold(fitting, validation.edges.len())
        } else {
            let mut sorted = scores.to_vec();
            sorted.sort_unstable_by(f64::total_cmp);
            stats::quantile(&sorted, 0.5)
        };
        let calls: Confusion =
            truth.into_iter().zip(scores.iter().map(|&s| s > threshold)).collect();
        Ok(LinkScores {
            auc,
            accuracy: calls.accuracy(),
            precision: calls.precision(),
            recall: calls.recall(),
            specificity: calls.specificity(),
            f1: calls.f1(),
            threshold,
            notices,
        })
    }
}

impl Scorer<'_> {
    fn scores(
        self,
        split: &LinkSplit,
        pairs: &[[u32; 2]],
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Vec<f64>, Error> {
        let train = &split.train;
        let stage = monitor.stage("scoring links", pairs.len());
        let in_tasks = |score: &(dyn Fn(&[[u32; 2]]) -> Vec<f64> + Sync)| {
            let tasks =
                pairs.par_chunks(TASK).map(|task| stage.advance(task.len()).map(|()| score(task)));
            Ok(tasks.collect::<Result<Vec<_>, Cancelled>>()?.concat())
        };
        let one_by_one = |score: &(dyn Fn([u32; 2]) -> f64 + Sync)| {
            in_tasks(&|task| task.iter().map(|&ends| score(ends)).collect())
        };
        match self {
            Self::Cosine(embedding) => {
                check_rows(train.ids(), embedding)?;
                one_by_one(&|ends| scorers::cosine(embedding, ends))
            }
            Self::Learned(embedding) => {
                check_rows(train.ids(), embedding)?;
                let learned = scorers::Learned::fit(train, embedding, seed, monitor)?;
                in_tasks(&|task| learned.scores(task))
            }
            Self::AdamicAdar => {
                let undirected = train.undirected();
                one_by_one(&|ends| scorers::adamic_adar(&undirected, ends))
            }
            Self::DegreeProduct => one_by_one(&|ends| scorers::degree_product(train, ends)),
        }
    }
}

/// The cut that calls most `scores` rightly, of which the first `edges` belong to edges.
fn best_threshold(scores: &[f64], edges: usize) -> f64 {
    let gain_if_below = (0..).map(|at| if at < edges { -1 } else { 1 });
    let mut sorted: Vec<(f64, i64)> = scores.iter().copied().zip(gain_if_below).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut gain, mut best) = (0, (i64::MIN, sorted[0].0));
    for pair in sorted.windows(2) {
        gain += pair[0].1;
        if pair[0].0 < pair[1].0 && gain > best.0 {
            best = (gain, pair[0].0.midpoint(pair[1].0));
        }
    }
    best.1
}
