//! Telling held-out edges from non-edges, one pair at a time.

use nodelens_graph_core::Monitor;
use nodelens_numerics::random;

use super::FittedScorer;
use crate::Error;
use crate::metrics::Case;

/// Edges and non-edges, in an order in which any first part is a random sample.
#[derive(Debug, Clone, Default)]
pub(super) struct PairSet {
    pub edges: Vec<[u32; 2]>,
    pub non_edges: Vec<[u32; 2]>,
    /// Whether each non-edge was made from the edge at its position, and so shares its luck.
    pub is_matched: bool,
}

impl PairSet {
    /// The score of up to `most` edges, and of as many non-edges.
    pub fn cases(
        &self,
        scorer: &FittedScorer,
        most: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Case<bool, f64>>, Error> {
        let [edges, non_edges] =
            [&self.edges, &self.non_edges].map(|all| &all[..most.min(all.len())]);
        let scores = scorer.pairs(&[edges, non_edges].concat(), monitor)?;
        let owners = edges.iter().chain(if self.is_matched { edges } else { non_edges });
        let case = |(at, (&[a, b], predicted)): (usize, (&[u32; 2], f64))| {
            // A pair and its reverse stand for one "node" in the intervals.
            let node = random::derive(a.min(b).into(), &[a.max(b).into()]) as u32;
            Case { node, truth: at < edges.len(), predicted }
        };
        Ok(owners.zip(scores).enumerate().map(case).collect())
    }
}

/// The cut that calls most `cases` rightly, unless they lack an edge or a non-edge.
pub(super) fn best_threshold(mut cases: Vec<Case<bool, f64>>) -> Option<f64> {
    cases.iter().find(|case| case.truth != cases[0].truth)?;
    cases.sort_unstable_by(|a, b| a.predicted.total_cmp(&b.predicted));
    let (mut gain, mut most_gain, mut best) = (0, i64::MIN, cases[0].predicted);
    for [lower, higher] in cases.array_windows() {
        gain += if lower.truth { -1 } else { 1 };
        if lower.predicted < higher.predicted && gain > most_gain {
            (most_gain, best) = (gain, lower.predicted.midpoint(higher.predicted));
        }
    }
    Some(best)
}
