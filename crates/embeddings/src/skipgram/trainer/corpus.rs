//! How the trainer is given its pairs.

use std::ops::Range;

use nodelens_numerics::random::Stream;
use nodelens_numerics::simd;

use super::kernel::Pair;
use super::table::Place;

/// A source of (input, context) pairs, divided into numbered units such as walks.
pub(crate) trait Corpus: Sync {
    /// How much there is, and of what.
    fn census(&self) -> &Census;
    /// Adds the pairs of the given units to `buckets`.
    fn emit(&self, units: Range<usize>, rng: &mut Stream, buckets: &mut Buckets);
}

/// The size of a corpus. Estimates will do, but a token that can occur must not count 0.
pub(crate) struct Census {
    pub units: usize,
    pub pairs_per_unit: f64,
    /// The relative frequency of each input token.
    pub inputs: Vec<f64>,
    /// The relative frequency of each context token.
    pub contexts: Vec<f64>,
}

/// Collects pairs, sorted by the parts of their tokens.
pub(crate) struct Buckets<'a> {
    pub(super) inputs: &'a [Place],
    pub(super) contexts: &'a [Place],
    pub(super) lists: &'a mut [Vec<Pair>],
    pub(super) parts: usize,
    pub(super) frozen_inputs: &'a [bool],
}

impl Buckets<'_> {
    /// Starts to load where the vectors of two tokens are.
    #[inline(always)]
    pub(crate) fn prefetch(&self, input: u32, context: u32) {
        simd::prefetch(self.inputs, input as usize);
        simd::prefetch(self.contexts, context as usize);
    }

    /// Where the vector of a context token is.
    #[inline(always)]
    pub(crate) fn context(&self, token: u32) -> Place {
        self.contexts[token as usize]
    }

    /// Pairs the token `input` with each of `contexts`.
    #[inline(always)]
    pub(crate) fn add(&mut self, input: u32, contexts: &[Place]) {
        if self.frozen_inputs.get(input as usize) == Some(&true) {
            return;
        }
        let input = self.inputs[input as usize];
        let lists = &mut self.lists[usize::from(input.part) * self.parts..][..self.parts];
        for context in contexts {
            lists[usize::from(context.part)].push([input.row, context.row]);
        }
    }
}
