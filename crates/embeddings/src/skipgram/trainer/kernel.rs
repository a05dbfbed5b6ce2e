//! The gradient step of skip-gram, on a tile of pairs that share their negatives.
//!
//! Sharing turns the step into three small matrix products whose operands stay in registers.

use nodelens_numerics::random::Stream;
use nodelens_numerics::simd::{Arch, Simd, WithSimd};
use rand::RngCore;

use super::table::Line;
use crate::alias::{self, Column};

/// The pairs in a tile.
pub(super) const TILE: usize = 16;
/// The most negatives that fit in the registers. More take several passes.
const NEGATIVES_AT_ONCE: usize = 5;

/// The rows of an input and of its context, within their parts.
pub(super) type Pair = [u16; 2];

/// One part of the inputs, one part of the contexts, and what is needed to train them.
pub(super) struct Block<'a> {
    pub inputs: &'a mut [Line],
    pub contexts: &'a mut [Line],
    /// The lines in a row.
    pub width: usize,
    /// Draws a row of the contexts as a negative.
    pub noise: &'a [Column],
    /// For each row of the contexts, 1 if it learns and 0 if it is frozen.
    pub learns: &'a [f32],
    pub negatives: usize,
    pub rate: f32,
    pub rng: Stream,
}

impl Block<'_> {
    /// Takes one gradient step for each of the pairs.
    pub(super) fn train(&mut self, pairs: &[Pair]) {
        let mut left = self.negatives;
        while left > 0 {
            let (first, now) = (left == self.negatives, left.min(NEGATIVES_AT_ONCE));
            let arch = Arch::new();
            match now {
                1 => arch.dispatch(Pass::<2> { block: self, pairs, first }),
                2 => arch.dispatch(Pass::<3> { block: self, pairs, first }),
                3 => arch.dispatch(Pass::<4> { block: self, pairs, first }),
                4 => arch.dispatch(Pass::<5> { block: self, pairs, first }),
                _ => arch.dispatch(Pass::<6> { block: self, pairs, first }),
            }
            left -= now;
        }
    }
}

/// One pass over the pairs with `T` targets each: target 0 is the context, the others are negatives.
struct Pass<'a, 'b, const T: usize> {
    block: &'a mut Block<'b>,
    pairs: &'a [Pair],
    /// Only the first pass pulls the contexts closer.
    first: bool,
}

/// The rows that one step works on.
struct Tile<const T: usize> {
    inputs: [u32; TILE],
    contexts: [u32; TILE],
    /// Entry 0 is not used.
    negatives: [u32; T],
    /// The learning rate of each pair, which is 0 where the tile is not full.
    rates: [f32; TILE],
}

impl<const T: usize> Pass<'_, '_, T> {
    /// Tile `index` of `count`. Its pairs lie far apart, so that they come from different walks.
    #[inline(always)]
    fn tile(&mut self, index: usize, count: usize) -> Tile<T> {
        let mut tile =
            Tile { inputs: [0; TILE], contexts: [0; TILE], negatives: [0; T], rates: [0.0; TILE] };
        for lane in 0..TILE {
            if let Some(&[input, context]) = self.pairs.get(lane * count + index) {
                tile.inputs[lane] = input.into();
                tile.contexts[lane] = context.into();
                tile.rates[lane] = self.block.rate;
            }
        }
        for negative in &mut tile.negatives[1..] {
            *negative = alias::draw(self.block.noise, self.block.rng.next_u64());
        }
        tile
    }
}

impl<const T: usize> WithSimd for Pass<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let width = self.block.width * size_of::<Line>() / size_of::<S::f32s>();
        let count = self.pairs.len().div_ceil(TILE);
        let mut products = [[simd.splat_f32s(0.0); TILE]; T];
        let mut spare = products;
        for index in 0..count {
            let tile = self.tile(index, count);
            let mut rows = Rows {
                simd,
                inputs: bytemuck::cast_slice_mut(self.block.inputs),
                contexts: bytemuck::cast_slice_mut(self.block.contexts),
                width,
            };
            if S::REGISTER_COUNT >= 32 {
                rows.multiply::<T, 4>(&tile, &mut products);
            } else {
                rows.multiply::<T, 2>(&tile, &mut products);
            }
            let scores = add_lanes::<S>(products.as_flattened_mut(), spare.as_flattened_mut());
            let steps = step_sizes(&tile, scores, self.first);
            rows.update(&tile, &steps, self.block.learns);
        }
    }
}

/// The two parts as vector registers, `width` to a row.
struct Rows<'a, S: Simd> {
    simd: S,
    inputs: &'a mut [S::f32s],
    contexts: &'a mut [S::f32s],
    width: usize,
}

impl<S: Simd> Rows<'_, S> {
    /// The product of every input with each of its targets, not yet summed across the lanes.
    /// `G` inputs at a time share the loads of the negatives.
    #[inline(always)]
    fn multiply<const T: usize, const G: usize>(
        &self,
        tile: &Tile<T>,
        products: &mut [[S::f32s; TILE]; T],
    ) {
        let (simd, width) = (self.simd, self.width);
        let input = |row: u32| &self.inputs[row as usize * width..][..width];
        let context = |row: u32| &self.contexts[row as usize * width..][..width];
        let mut negatives = [context(0); T];
        for (negative, &row) in negatives.iter_mut().zip(&tile.negatives) {
            *negative = context(row);
        }
        for first in (0..TILE).step_by(G) {
            let (mut inputs, mut contexts) = ([input(0); G], [context(0); G]);
            for pair in 0..G {
                inputs[pair] = input(tile.inputs[first + pair]);
                contexts[pair] = context(tile.contexts[first + pair]);
            }
            let mut sums = [[simd.splat_f32s(0.0); G]; T];
            for column in 0..width {
                for (target, sums) in sums.iter_mut().enumerate() {
                    for pair in 0..G {
                        let row = if target == 0 { contexts[pair] } else { negatives[target] };
                        sums[pair] =
                            simd.mul_add_e_f32s(inputs[pair][column], row[column], sums[pair]);
                    }
                }
            }
            for target in 0..T {
                products[target][first..first + G].copy_from_slice(&sums[target]);
            }
        }
    }

    /// Moves every input along its targets, and every target along its inputs.
    #[inline(always)]
    fn update<const T: usize>(&mut self, tile: &Tile<T>, steps: &[[f32; TILE]; T], learns: &[f32]) {
        let mut context_steps = steps[0];
        for (step, &row) in context_steps.iter_mut().zip(&tile.contexts) {
            *step *= learns[row as usize];
        }
        let paired = if S::REGISTER_COUNT >= 32 { self.width / 2 * 2 } else { 0 };
        for column in (0..paired).step_by(2) {
            self.update_columns::<T, 2>(column, tile, steps, &context_steps, learns);
        }
        for column in paired..self.width {
            self.update_columns::<T, 1>(column, tile, steps, &context_steps, learns);
        }
    }

    #[inline(always)]
    fn update_columns<const T: usize, const C: usize>(
        &mut self,
        column: usize,
        tile: &Tile<T>,
        steps: &[[f32; TILE]; T],
        context_steps: &[f32; TILE],
        learns: &[f32],
    ) {
        let simd = self.simd;
        let at =
            |row: u32| row as usize * self.width + column..row as usize * self.width + column + C;
        let mut negatives = [[simd.splat_f32s(0.0); C]; T];
        let mut moves = negatives;
        for (target, negative) in negatives.iter_mut().enumerate().skip(1) {
            negative.copy_from_slice(&self.contexts[at(tile.negatives[target])]);
        }
        for pair in 0..TILE {
            let input = &mut self.inputs[at(tile.inputs[pair])];
            let context = &mut self.contexts[at(tile.contexts[pair])];
            for c in 0..C {
                let (u, v) = (input[c], context[c]);
                let mut moved = simd.mul_add_e_f32s(simd.splat_f32s(steps[0][pair]), v, u);
                context[c] = simd.mul_add_e_f32s(simd.splat_f32s(context_steps[pair]), u, v);
                for target in 1..T {
                    let step = simd.splat_f32s(steps[target][pair]);
                    moved = simd.mul_add_e_f32s(step, negatives[target][c], moved);
                    moves[target][c] = simd.mul_add_e_f32s(step, u, moves[target][c]);
                }
                input[c] = moved;
            }
        }
        for (&row, moves) in tile.negatives.iter().zip(moves).skip(1) {
            let learns = simd.splat_f32s(learns[row as usize]);
            for (value, change) in self.contexts[at(row)].iter_mut().zip(moves) {
                *value = simd.mul_add_e_f32s(learns, change, *value);
            }
        }
    }
}

/// The sum of each register's lanes. Adding neighbours over and over takes a third of the
/// instructions that summing one register at a time does.
#[inline(always)]
fn add_lanes<'a, S: Simd>(registers: &'a mut [S::f32s], spare: &'a mut [S::f32s]) -> &'a [f32] {
    let mut from: &mut [f32] = bytemuck::cast_slice_mut(registers);
    let mut to: &mut [f32] = bytemuck::cast_slice_mut(spare);
    for _ in 0..S::F32_LANES.ilog2() {
        let sums = &mut to[..from.len() / 2];
        for (sum, [left, right]) in sums.iter_mut().zip(from.as_chunks().0) {
            *sum = left + right;
        }
        (from, to) = (sums, from);
    }
    from
}

/// The rate times the error of each prediction.
#[inline(always)]
fn step_sizes<const T: usize>(tile: &Tile<T>, scores: &[f32], first: bool) -> [[f32; TILE]; T] {
    let mut steps = [[0.0; TILE]; T];
    for (step, &score) in steps.as_flattened_mut().iter_mut().zip(scores) {
        *step = sigmoid(score);
    }
    for (target, steps) in steps.iter_mut().enumerate() {
        for (pair, step) in steps.iter_mut().enumerate() {
            // As in word2vec, a negative that is the pair's own context is skipped.
            let (label, counts) = match target {
                0 => (1.0, first),
                _ => (0.0, tile.negatives[target] != tile.contexts[pair]),
            };
            *step = (label - *step) * if counts { tile.rates[pair] } else { 0.0 };
        }
    }
    steps
}

/// The logistic function to within 10⁻⁴, in operations that vectorise.
#[inline(always)]
fn sigmoid(score: f32) -> f32 {
    let small = score.clamp(-16.0, 16.0) * (-1.0 / 64.0);
    let mut exponential = 1.0 + small * (1.0 + 0.5 * small);
    for _ in 0..6 {
        exponential *= exponential;
    }
    1.0 / (1.0 + exponential)
}
