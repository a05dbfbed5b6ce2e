//! The corpus of word2vec: every node of a walk, paired with those in a window around it.

use std::ops::Range;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::random::{self, Stream};
use rand::RngCore;

use super::trainer::{Buckets, Census, Corpus};
use crate::walks::{GROUP, Rounds};

/// Walks as sentences.
pub(crate) struct Windows<'a> {
    rounds: Rounds<'a>,
    window: usize,
    /// For each node, the chance out of `u32::MAX` that a visit is kept.
    keep: Vec<u32>,
    census: Census,
}

impl<'a> Windows<'a> {
    /// A corpus of `walks` walks from each node. Frequencies are estimated from a trial round.
    pub(crate) fn new(
        rounds: Rounds<'a>,
        walks: usize,
        window: usize,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let nodes = rounds.nodes();
        let trial_walks = nodes * (1024 / nodes).clamp(1, walks);
        let (mut visits, mut pairs) = (vec![0.0; nodes], 0);
        let stage = monitor.stage("counting visits", trial_walks);
        rounds.stream(trial_walks, seed, |batch| {
            for walk in batch.iter().filter(|walk| walk.len() > 1) {
                walk.iter().for_each(|&node| visits[node as usize] += 1.0);
                pairs += walk.len() * walk.len().min(window + 1);
            }
            stage.advance(batch.iter().len())
        })?;

        let keep = keep_chances(&visits);
        let census = Census {
            units: nodes * walks,
            pairs_per_unit: pairs as f64 / trial_walks as f64,
            inputs: visits.clone(),
            contexts: visits,
        };
        Ok(Self { rounds, window, keep, census })
    }
}

/// word2vec's thinning of frequent tokens, as chances out of `u32::MAX`. Its threshold is raised
/// in small vocabularies, where it would thin every token.
pub(crate) fn keep_chances(counts: &[f64]) -> Vec<u32> {
    let threshold = counts.iter().sum::<f64>() * (2.0 / counts.len() as f64).max(1e-3);
    let chance = |count: f64| (threshold / count).sqrt() + threshold / count;
    counts.iter().map(|&count| (chance(count) * f64::from(u32::MAX)) as u32).collect()
}

impl Corpus for Windows<'_> {
    fn census(&self) -> &Census {
        &self.census
    }

    fn emit(&self, units: Range<usize>, rng: &mut Stream, buckets: &mut Buckets) {
        let (mut kept, mut places) = (Vec::new(), Vec::new());
        for first in units.clone().step_by(GROUP) {
            for walk in self.rounds.group(first..units.end.min(first + GROUP), rng).iter() {
                kept.clear();
                kept.extend(
                    walk.iter().filter(|&&node| rng.next_u32() <= self.keep[node as usize]),
                );
                places.clear();
                places.extend(kept.iter().map(|&node| buckets.context(node)));
                for (centre, &node) in kept.iter().enumerate() {
                    let radius = 1 + random::below(rng, self.window);
                    buckets.add(node, &places[centre.saturating_sub(radius)..centre]);
                    buckets.add(node, &places[centre + 1..places.len().min(centre + 1 + radius)]);
                }
            }
        }
    }
}
