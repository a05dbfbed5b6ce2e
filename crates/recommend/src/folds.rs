//! Hides a tenth of the edges at a time, to learn from and to test on.
//!
//! Unlike a split for embeddings, this one may take a graph apart: the links that a user is missing
//! include bridges, and an estimate without them would be too high.

use nodelens_graph_core::{Dataset, Graph};
use nodelens_numerics::random;

use crate::evidence::{Ends, Known};

pub(crate) const FOLDS: usize = 10;
/// Older folds would leave too little of the graph before them.
const FOLDS_BY_TIME: usize = 4;

/// The fold of every edge.
pub(crate) struct Folds<'a> {
    dataset: &'a Dataset,
    /// For each of [`Graph::edges`]. By time, fold 0 is the latest.
    of_edge: Vec<u8>,
    pub is_by_time: bool,
}

/// A source, and the targets of its hidden edges in increasing order.
#[derive(Debug, Clone)]
pub(crate) struct Hidden {
    pub source: u32,
    pub targets: Vec<u32>,
}

impl<'a> Folds<'a> {
    /// Cuts by time if the edges have times that differ, and else at random.
    pub fn new(dataset: &'a Dataset, seed: u64) -> Self {
        if let Some(of_edge) = dataset.times.as_deref().and_then(by_time) {
            return Self { dataset, of_edge, is_by_time: true };
        }
        let order =
            random::permutation(&mut random::stream(seed, &[0]), dataset.graph.edge_count());
        let of_edge = order.iter().map(|&place| (place as usize % FOLDS) as u8).collect();
        Self { dataset, of_edge, is_by_time: false }
    }

    pub fn count(&self) -> usize {
        if self.is_by_time { FOLDS_BY_TIME } else { FOLDS }
    }

    /// What is known without `fold`, and its edges between nodes that are still known. The sources
    /// come in random order.
    pub fn hide(&self, fold: usize, ends: Ends, seed: u64) -> (Known, Vec<Hidden>) {
        let Dataset { graph, times, .. } = self.dataset;
        let is_known = |own: &u8| match self.is_by_time {
            true => usize::from(*own) > fold,
            false => usize::from(*own) != fold,
        };
        let mut folds = self.of_edge.iter();
        let rest: Graph = graph.filter_edges(|_| folds.next().is_some_and(is_known));
        let known_times = |times: &Vec<f64>| {
            times.iter().zip(&self.of_edge).filter(|it| is_known(it.1)).map(|it| *it.0).collect()
        };

        let goes_both_ways = !graph.is_directed() || ends.sides.is_some();
        let mut arcs = Vec::new();
        for (edge, _) in graph.edges().zip(&self.of_edge).filter(|it| usize::from(*it.1) == fold) {
            if rest.degree(edge.source) > 0 && rest.degree(edge.target) > 0 {
                arcs.push([edge.source, edge.target]);
                arcs.extend(goes_both_ways.then_some([edge.target, edge.source]));
            }
        }
        arcs.retain(|&[source, _]| ends.is_source(source));
        arcs.sort_unstable();
        arcs.dedup();
        let hidden = arcs.chunk_by(|a, b| a[0] == b[0]).map(|arcs| Hidden {
            source: arcs[0][0],
            targets: arcs.iter().map(|arc| arc[1]).collect(),
        });
        let mut hidden = Vec::from_iter(hidden);
        hidden.sort_by_cached_key(|it| random::derive(seed, &[fold as u64, it.source.into()]));
        let attributes = self.dataset.attributes_within(&rest);
        (Known { attributes, times: times.as_ref().map(known_times), graph: rest }, hidden)
    }
}

/// Edges of the same time stay together, so a fold may have more or less than its tenth. The
/// earliest are in none that is hidden. `None` if all times are the same.
fn by_time(times: &[f64]) -> Option<Vec<u8>> {
    let mut sorted = times.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let (mut starts, mut left) = (Vec::new(), &sorted[..]);
    while starts.len() < FOLDS_BY_TIME {
        let changes = (1..left.len()).filter(|&at| left[at - 1] < left[at]);
        let wanted = left.len().saturating_sub(times.len() / FOLDS);
        let Some(cut) = changes.min_by_key(|at| at.abs_diff(wanted)) else { break };
        starts.push(left[cut]);
        left = &left[..cut];
    }
    let fold = |time: &f64| starts.iter().position(|start| time >= start).unwrap_or(FOLDS) as u8;
    (!starts.is_empty()).then(|| times.iter().map(fold).collect())
}
