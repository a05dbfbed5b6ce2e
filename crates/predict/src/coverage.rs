//! How far each node lies from the labelled ones.
//!
//! Trees learn to tell labelled nodes from the others. Their odds are the ratio of the two
//! densities: how much rarer nodes like this one are among the labelled. If the labelled nodes are
//! a random sample, the trees find nothing and every node is covered.

use ndarray::{Array2, ArrayView2};
use nodelens_graph_core::Monitor;
use nodelens_models::{BoostingParams, Examples};
use nodelens_numerics::{random, stats};

use crate::Error;
use crate::known::Known;
use crate::matrices::{rows_of, sampled};

/// The nodes of each kind that the trees see, at most.
const MOST_NODES: usize = 6000;
/// With fewer unlabelled nodes than this, nothing can be learned about them.
const LEAST_NODES: usize = 10;
/// A node is covered unless its kind is at least this many times rarer among the labelled, …
const RARITY: f32 = 3.0;
/// … and it lies further out than this share of the labelled nodes themselves.
const LABELLED_WITHIN: f64 = 0.95;
/// The two kinds of node differ if their distances do by so many standard errors.
const BEYOND_LUCK: f64 = 4.0;

pub(crate) struct Coverage {
    /// For each node, the logarithm of how much rarer its kind is among the labelled, or 0.
    pub distances: Vec<f32>,
    limit: f32,
}

impl Coverage {
    pub fn of(
        inputs: ArrayView2<f32>,
        known: &Known,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (labelled, others): (Vec<_>, Vec<_>) =
            (0..known.nodes()).partition(|&it| known.is_labelled(it));
        if others.len().min(labelled.len()) < LEAST_NODES {
            return Ok(Self { distances: vec![0.0; known.nodes()], limit: RARITY.ln() });
        }
        let [labelled, others] = [labelled, others].map(|nodes| {
            let mut nodes = sampled(&nodes, MOST_NODES, seed);
            nodes.sort_by_key(|&node| random::derive(seed, &[node as u64]));
            nodes
        });
        let halves = [0, 1].map(|half| {
            let nodes = [&labelled, &others].map(|nodes| nodes.iter().skip(half).step_by(2));
            let nodes = Vec::from_iter(nodes.into_iter().flatten().copied());
            let is_other = |(at, _)| f32::from(!known.is_labelled(nodes[at]));
            (rows_of(inputs, &nodes), Array2::from_shape_fn((nodes.len(), 1), is_other), nodes)
        });
        let params = BoostingParams {
            trees: 100,
            depth: 3,
            learning_rate: 0.15,
            bins: 16,
            column_share: (64.0 / inputs.ncols() as f64).min(0.5),
            penalty: 2.0,
            patience: 10,
            seed,
            ..BoostingParams::default()
        };
        let even_odds = (others.len() as f32 / labelled.len() as f32).ln();
        let distances_by = |half: usize| -> Result<Array2<f32>, Error> {
            let sample = |half: usize| Examples::new(halves[half].0.view(), halves[half].1.view());
            let trees =
                params.fit(sample(half)?.into(), Some(sample(1 - half)?.into()), monitor)?;
            Ok(trees.scores(inputs)? - even_odds)
        };
        let (first, second) = rayon::join(|| distances_by(0), || distances_by(1));
        let by_half = [first?, second?];
        let mut distances = Vec::from_iter((&by_half[0] + &by_half[1]) / 2.0);
        // A node that one model was fitted on is judged by the other.
        for (half, (_, _, nodes)) in halves.iter().enumerate() {
            nodes.iter().for_each(|&node| distances[node] = by_half[1 - half][[node, 0]]);
        }
        let is_real = are_apart(
            [&labelled, &others]
                .map(|nodes| nodes.iter().map(|&node| distances[node].into()).collect()),
        );
        distances.iter_mut().for_each(|it| *it = if is_real { it.max(0.0) } else { 0.0 });
        let mut own = Vec::from_iter(labelled.iter().map(|&node| f64::from(distances[node])));
        own.sort_by(f64::total_cmp);
        let limit = (stats::quantile(&own, LABELLED_WITHIN) as f32).max(RARITY.ln());
        Ok(Self { distances, limit })
    }

    /// The share of a node's prediction that stands. The rest is the prior. Labelled nodes, and
    /// those that the estimate covers, keep all of theirs.
    pub fn trust(&self, node: usize, known: &Known) -> f32 {
        let beyond = self.distances[node] - self.limit;
        if beyond <= 0.0 || known.is_labelled(node) { 1.0 } else { 0.5 * (-beyond).exp() }
    }
}

fn are_apart([labelled, others]: [Vec<f64>; 2]) -> bool {
    let error = stats::standard_error(&labelled).hypot(stats::standard_error(&others));
    stats::mean(&others) - stats::mean(&labelled) > BEYOND_LUCK * error
}
