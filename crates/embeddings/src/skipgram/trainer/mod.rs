//! Skip-gram with negative sampling, in parallel without locks or races.
//!
//! Inputs and contexts are each dealt into P parts. A batch of pairs is sorted into P² buckets by
//! the parts of its two tokens. In round s the buckets (i, i + s mod P) share no vector, so they
//! train side by side, each with negatives from its own part of the contexts.

mod corpus;
mod kernel;
mod table;

use ndarray::Array2;
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::random;
use rayon::prelude::*;

use crate::{Cost, Error, Operation, alias};
pub(crate) use corpus::{Buckets, Census, Corpus};
use kernel::{Block, Pair, TILE, stable_rate};
use table::{CacheLine, Table};

/// No sound training gives a value as large as this.
pub(crate) const LARGEST_VALUE: f32 = 1e6;

/// The two vectors of every token. The input vectors are the embedding.
pub(crate) struct Vectors {
    pub inputs: Array2<f32>,
    pub contexts: Array2<f32>,
}

impl Vectors {
    /// Small random inputs, and contexts of 0. Inputs that never occur are 0.
    pub(crate) fn initial(census: &Census, dimension: usize, seed: u64) -> Self {
        let spread = 0.8 / (dimension as f64).sqrt();
        let mut inputs = Array2::zeros((census.inputs.len(), dimension));
        inputs.outer_iter_mut().into_par_iter().enumerate().for_each(|(token, mut row)| {
            if census.inputs[token] > 0.0 {
                let mut rng = random::stream(seed, &[Purpose::Start as u64, token as u64]);
                row.map_inplace(|x| *x = ((random::unit(&mut rng) - 0.5) * spread) as f32);
            }
        });
        Self { inputs, contexts: Array2::zeros((census.contexts.len(), dimension)) }
    }
}

/// Keeps the trainer's random streams apart.
enum Purpose {
    Start,
    Deal,
    Pairs,
    Negatives,
}

/// How to learn from a pair.
#[derive(Clone, Copy)]
pub(crate) struct Objective {
    pub negatives: usize,
    /// The learning rate at the start. It falls linearly to nearly 0.
    pub rate: f64,
    /// Whether a token's two vectors are one and the same, as in first-order LINE.
    pub tied: bool,
}

/// One run of training.
pub(crate) struct Trainer<'a> {
    pub objective: Objective,
    /// Which input vectors must not change. Empty if all may.
    pub frozen_inputs: &'a [bool],
    /// The same for the context vectors.
    pub frozen_contexts: &'a [bool],
    pub seed: u64,
    pub monitor: &'a Monitor,
}

/// How the work is cut up. It depends on the corpus and the dimension, never on the threads.
struct Layout {
    parts: usize,
    units_per_batch: usize,
    /// The pieces of a batch, whose pairs are made in parallel.
    pieces: usize,
}

impl Layout {
    fn new(census: &Census, dimension: usize) -> Self {
        /// Two parts of this many lines fit in a core's second-level cache.
        const LINES_PER_PART: usize = 6144;
        /// Parts too large for that cache gain nothing from being many.
        const MOST_PARTS: usize = 32;
        /// A part must offer a choice of negatives.
        const LEAST_ROWS: usize = 64;
        /// Enough that a vector is used several times while its part is in the cache.
        const PAIRS_PER_TOKEN: f64 = 160.0;
        const MOST_PAIRS_PER_BATCH: f64 = 48e6;
        const LEAST_BATCHES: usize = 16;

        let (inputs, contexts) = (census.inputs.len(), census.contexts.len());
        let tokens = inputs.max(contexts);
        let for_cache = (tokens * dimension.div_ceil(CacheLine::VALUES)).div_ceil(LINES_PER_PART);
        let wanted =
            for_cache.clamp(MOST_PARTS / 2, MOST_PARTS).min(inputs.min(contexts) / LEAST_ROWS);
        // A row's number must fit in 16 bits.
        let parts = wanted.max(tokens.div_ceil(1 << u16::BITS)).next_power_of_two();

        let pairs = (PAIRS_PER_TOKEN * tokens as f64).min(MOST_PAIRS_PER_BATCH);
        let units = (pairs / census.pairs_per_unit) as usize;
        let units_per_batch = units.min(census.units / LEAST_BATCHES).max(1);
        let pairs_per_bucket =
            units_per_batch as f64 * census.pairs_per_unit / (parts * parts) as f64;
        let pieces = ((pairs_per_bucket / 128.0) as usize).clamp(1, parts).next_power_of_two();
        Self { parts, units_per_batch, pieces }
    }
}

/// What a part of the contexts needs beside its vectors.
struct Noise {
    table: Vec<alias::Column>,
    frozen: Vec<bool>,
    /// The share of the draws that the most frequent row gets.
    top_share: f64,
}

impl Trainer<'_> {
    /// Improves `start` by one pass over the corpus.
    pub(crate) fn train(&self, corpus: &dyn Corpus, start: Vectors) -> Result<Vectors, Error> {
        let Objective { negatives, rate, tied } = self.objective;
        let (census, dimension) = (corpus.census(), start.inputs.ncols());
        let Layout { parts, units_per_batch, pieces } = Layout::new(census, dimension);
        let mut dealer = random::stream(self.seed, &[Purpose::Deal as u64]);
        let mut inputs = Table::new(start.inputs, &census.inputs, parts, &mut dealer);
        let mut contexts = Table::new(start.contexts, &census.contexts, parts, &mut dealer);
        let input_shares =
            Vec::from_iter((0..parts).map(|part| inputs.top_share(part, &census.inputs)));
        let mut spare = contexts.blank_lines();
        let weights: Vec<f64> = census.contexts.iter().map(|count| count.powf(0.75)).collect();
        let mut lists = vec![vec![Vec::new(); parts * parts]; pieces];

        // Tying halves every step, as it averages a vector that moved with one that did not.
        let full_rate = if tied { 2.0 * rate } else { rate };

        let stage = self.monitor.stage("training", census.units);
        for first in (0..census.units).step_by(units_per_batch) {
            let units = units_per_batch.min(census.units - first);
            // Negatives come from the context's own part, so fixed parts would bias them.
            contexts.redeal(&mut spare, &mut dealer);
            let noise = self.noise(&contexts, &weights, parts);

            lists.par_iter_mut().enumerate().try_for_each(|(piece, lists)| {
                let [from, to] = [piece, piece + 1].map(|end| first + units * end / pieces);
                let mut rng = random::stream(self.seed, &[Purpose::Pairs as u64, from as u64]);
                let (inputs, contexts) = (&inputs.places[..], &contexts.places[..]);
                lists.iter_mut().for_each(Vec::clear);
                let frozen_inputs = self.frozen_inputs;
                let mut buckets = Buckets { inputs, contexts, lists, parts, frozen_inputs };
                corpus.emit(from..to, &mut rng, &mut buckets);
                self.monitor.check()
            })?;

            for round in 0..parts {
                let done = first as f64 + units as f64 * round as f64 / parts as f64;
                let decay = (1.0 - done / census.units as f64).max(1e-4);
                let width = inputs.width;
                let mut turned: Vec<_> = contexts.parts_mut().enumerate().collect();
                turned.rotate_left(round);
                let blocks: Vec<_> = inputs.parts_mut().zip(turned).collect();
                blocks.into_par_iter().enumerate().try_for_each(
                    |(i, (inputs, (j, contexts)))| {
                        let bucket = i * parts + j;
                        let path = [Purpose::Negatives as u64, first as u64, bucket as u64];
                        let Noise { table: noise, frozen, top_share } = &noise[j];
                        let rate = (decay * full_rate.min(stable_rate(input_shares[i], *top_share)))
                            as f32;
                        let rng = random::stream(self.seed, &path);
                        let block =
                            Block { inputs, contexts, width, noise, frozen, negatives, rate, rng };
                        self.train_bucket(block, lists.iter().map(|lists| &lists[bucket][..]))
                    },
                )?;
            }
            if tied {
                tie(&mut inputs, &mut contexts);
            }
            stage.advance(units)?;
        }

        drop((lists, spare));
        let [inputs, contexts] = [inputs, contexts].map(|table| table.into_vectors(dimension));
        if !inputs.iter().chain(&contexts).all(|value| value.abs() < LARGEST_VALUE) {
            let expected = "lower, because training diverged".into();
            return Err(Error::Setting { name: "rate", expected, value: rate.to_string() });
        }
        Ok(Vectors { inputs, contexts })
    }

    fn noise(&self, contexts: &Table, weights: &[f64], parts: usize) -> Vec<Noise> {
        let of_part = |part| {
            let tokens = (0..contexts.rows()).map(|row| contexts.token(part, row));
            let by_row = tokens.clone().map(|token| token.map_or(0.0, |token| weights[token]));
            let mut frozen = Vec::new();
            if !self.frozen_contexts.is_empty() {
                frozen.extend(tokens.map(|token| token.is_none_or(|t| self.frozen_contexts[t])));
            }
            Noise {
                table: alias::table(&Vec::from_iter(by_row)),
                frozen,
                top_share: contexts.top_share(part, weights),
            }
        };
        (0..parts).into_par_iter().map(of_part).collect()
    }

    fn train_bucket<'a>(
        &self,
        mut block: Block,
        pieces: impl Iterator<Item = &'a [Pair]>,
    ) -> Result<(), Cancelled> {
        for pairs in pieces.collect::<Vec<_>>().concat().chunks(256 * TILE) {
            self.monitor.check()?;
            block.train(pairs);
        }
        Ok(())
    }
}

/// Replaces both vectors of every token with their mean.
fn tie(inputs: &mut Table, contexts: &mut Table) {
    inputs.update(|token, input| {
        input.iter_mut().zip(contexts.vector(token)).for_each(|(a, b)| *a = 0.5 * (*a + b));
    });
    contexts.update(|token, context| context.copy_from_slice(inputs.vector(token)));
}

/// Training on one pair, which takes longer as the vectors outgrow the caches.
pub(crate) fn pair_cost(tokens: usize, dimension: usize, negatives: usize) -> Cost {
    const PAIR: Operation = Operation::new("skip-gram: make a pair", 8.0);
    const TARGET: Operation = Operation::new("skip-gram: score a target", 1.2);
    const LINE: Operation = Operation::new("skip-gram: update a cache line", 0.45);

    let (lines, targets) = (dimension.div_ceil(CacheLine::VALUES) as f64, (negatives + 1) as f64);
    let misses = (tokens as f64 * lines / 1e6).min(1.0);
    (PAIR * 1.0 + TARGET * targets + LINE * (targets * lines)) * (1.0 + 0.6 * misses)
}
