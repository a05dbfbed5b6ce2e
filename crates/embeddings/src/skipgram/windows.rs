//! The corpus of word2vec: every node of a walk, paired with those in a window around it.

use std::ops::Range;

use nodelens_graph_core::Cancelled;
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::simd;
use rand::RngCore;

use super::trainer::{Buckets, Census, Corpus};
use super::{Objective, SkipGram, Tokens};
use crate::Request;
use crate::walks::{GROUP, Rounds, Walker};

/// Walks as sentences.
pub(super) struct Windows<'a> {
    rounds: Rounds<'a>,
    tokens: &'a Tokens,
    training: &'a SkipGram,
    /// For each input token, the chance out of `u32::MAX` that a visit is kept.
    keep: Vec<u32>,
    census: Census,
}

impl<'a> Windows<'a> {
    /// A corpus of `walks` walks from each node in every epoch. Its frequencies are estimated from
    /// a trial round.
    pub(super) fn new(
        walker: &'a dyn Walker,
        tokens: &'a Tokens,
        walks: usize,
        length: usize,
        training: &'a SkipGram,
        request: &Request,
    ) -> Result<Self, Cancelled> {
        let (nodes, window) = (tokens.inputs.of_node.len(), training.window);
        let rounds = Rounds::new(walker, nodes, length, request.seed);
        let trial_walks = nodes * (256 / nodes).clamp(1, walks);
        let (mut visits, mut pairs) = (vec![0.0; nodes], 0);
        let stage = request.monitor.stage("counting visits", trial_walks);
        rounds.stream(trial_walks, request.seed, |batch| {
            for walk in batch.iter().filter(|walk| walk.len() > 1 || tokens.own_context) {
                walk.iter().for_each(|&node| visits[node as usize] += 1.0);
                pairs += walk.len() * walk.len().min(window + 1);
            }
            stage.advance(batch.iter().len())
        })?;

        let mut census = Census {
            units: nodes * walks * training.epochs,
            pairs_per_unit: pairs as f64 / trial_walks as f64,
            inputs: vec![0.0; tokens.inputs.count],
            contexts: vec![0.0; tokens.context_count],
        };
        for (node, visits) in visits.iter().enumerate() {
            census.inputs[tokens.inputs.of_node[node] as usize] += visits;
            tokens.contexts.iter().for_each(|map| census.contexts[map[node] as usize] += visits);
        }
        Ok(Self { rounds, tokens, training, keep: keep_chances(&census.inputs), census })
    }

    /// How to learn from this corpus. Unless the rate is set, it is `pace` over the square root of
    /// the pairs per node.
    pub(super) fn objective(&self, pace: f64) -> Objective {
        let walks_per_node = self.census.units / self.tokens.inputs.of_node.len();
        let fitting = pace / (walks_per_node as f64 * self.census.pairs_per_unit).sqrt();
        let rate = self.training.rate.unwrap_or(fitting.min(0.1));
        Objective { negatives: self.training.negatives, rate, tied: false }
    }
}

/// word2vec's thinning of frequent tokens, as chances out of `u32::MAX`. Its threshold is raised
/// in small vocabularies, where it would thin every token.
fn keep_chances(counts: &[f64]) -> Vec<u32> {
    let threshold = counts.iter().sum::<f64>() * (2.0 / counts.len() as f64).max(1e-3);
    let chance = |count: f64| (threshold / count).sqrt() + threshold / count;
    counts.iter().map(|&count| (chance(count) * f64::from(u32::MAX)) as u32).collect()
}

impl Corpus for Windows<'_> {
    fn census(&self) -> &Census {
        &self.census
    }

    fn emit(&self, units: Range<usize>, rng: &mut Stream, buckets: &mut Buckets) {
        let Tokens { inputs, contexts, own_context, .. } = self.tokens;
        let (mut kept, mut places) = (Vec::new(), Vec::new());
        for first in units.clone().step_by(GROUP) {
            for walk in self.rounds.group(first..units.end.min(first + GROUP), rng).iter() {
                // In a large graph each of the reads below would otherwise wait for memory.
                for node in walk.iter().map(|&node| node as usize) {
                    simd::prefetch(&self.keep, inputs.of_node[node] as usize);
                    buckets.prefetch(inputs.of_node[node], contexts[0][node]);
                }
                kept.clear();
                places.clear();
                for &node in walk {
                    let input = inputs.of_node[node as usize];
                    if rng.next_u32() <= self.keep[input as usize] {
                        let map = &contexts[random::below(rng, contexts.len())];
                        kept.push(input);
                        places.push(buckets.context(map[node as usize]));
                    }
                }
                for (centre, &input) in kept.iter().enumerate() {
                    let radius = 1 + random::below(rng, self.training.window);
                    let after = centre + usize::from(!own_context);
                    buckets.add(input, &places[centre.saturating_sub(radius)..centre]);
                    buckets.add(input, &places[after..places.len().min(centre + 1 + radius)]);
                }
            }
        }
    }
}
