//! The gradient step of skip-gram, on a tile of pairs that share their negatives.
//!
//! Sharing turns the step into three small matrix products whose operands stay in registers.

use nodelens_numerics::random::Stream;
use nodelens_numerics::simd::{self, Simd, WithSimd};
use rand::RngCore;

use super::table::CacheLine;
use crate::alias::{self, Column};

/// The pairs in a tile.
pub(super) const TILE: usize = 16;
/// The most negatives that fit in the registers. More take several passes.
const NEGATIVES_AT_ONCE: usize = 5;

/// The rows of an input and of its context, within their parts.
pub(super) type Pair = [u16; 2];

/// The highest rate that is safe where one input and one context have these shares of the draws.
/// A row that fills much of a tile takes all those steps at once, for every target, and would
/// overshoot.
pub(super) fn stable_rate(input_share: f64, context_share: f64) -> f64 {
    1.0 / (1.0 + (TILE * (1 + NEGATIVES_AT_ONCE)) as f64 * (input_share + context_share))
}

/// One part of the inputs, one part of the contexts, and what is needed to train them.
pub(super) struct Block<'a> {
    pub inputs: &'a mut [CacheLine],
    pub contexts: &'a mut [CacheLine],
    /// The lines in a row.
    pub width: usize,
    /// Draws a row of the contexts as a negative.
    pub noise: &'a [Column],
    /// Which rows of the contexts must not change. Empty if all may.
    pub frozen: &'a [bool],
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
            let arch = simd::arch();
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
#[derive(Clone)]
struct Tile<const T: usize> {
    inputs: [u32; TILE],
    contexts: [u32; TILE],
    /// Entry 0 is not used.
    negatives: [u32; T],
    /// The learning rate of each pair, which is 0 where the tile is not full.
    rates: [f32; TILE],
}

impl<const T: usize> Tile<T> {
    const EMPTY: Self =
        Self { inputs: [0; TILE], contexts: [0; TILE], negatives: [0; T], rates: [0.0; TILE] };
}

impl<const T: usize> Pass<'_, '_, T> {
    /// Makes tile `index` of `count`. Its pairs lie far apart, so that they come from different walks.
    #[inline(always)]
    fn fill(&mut self, tile: &mut Tile<T>, index: usize, count: usize) {
        for lane in 0..TILE {
            let pair = self.pairs.get(lane * count + index);
            [tile.inputs[lane], tile.contexts[lane]] = pair.unwrap_or(&[0; 2]).map(u32::from);
            tile.rates[lane] = if pair.is_some() { self.block.rate } else { 0.0 };
        }
        for negative in &mut tile.negatives[1..] {
            *negative = alias::draw(self.block.noise, self.block.rng.next_u64());
        }
    }
}

impl<const T: usize> WithSimd for Pass<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let width = self.block.width * size_of::<CacheLine>() / size_of::<S::f32s>();
        let count = self.pairs.len().div_ceil(TILE);
        let mut products = [[simd.splat_f32s(0.0); TILE]; T];
        let mut spare = products;
        assert!(width > 0);
        let [mut tile, mut next] = [&mut Tile::EMPTY.clone(), &mut Tile::EMPTY.clone()];
        self.fill(next, 0, count);
        for index in 1..=count {
            (tile, next) = (next, tile);
            self.fill(next, index, count);
            let mut rows = Rows {
                simd,
                inputs: bytemuck::cast_slice_mut(self.block.inputs),
                contexts: bytemuck::cast_slice_mut(self.block.contexts),
                width,
            };
            if S::REGISTER_COUNT >= 32 {
                rows.multiply::<T, 4>(tile, &mut products);
            } else {
                rows.multiply::<T, 2>(tile, &mut products);
            }
            let scores = add_lanes::<S>(products.as_flattened_mut(), spare.as_flattened_mut());
            rows.update(tile, &Steps::new(simd, tile, scores, self.first, self.block.frozen), next);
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

    /// Moves every input along its targets, and every target along its inputs. Meanwhile the rows
    /// of the `next` tile are fetched.
    #[inline(always)]
    fn update<const T: usize>(&mut self, tile: &Tile<T>, steps: &Steps<T>, next: &Tile<T>) {
        let paired = if S::REGISTER_COUNT >= 32 { self.width / 2 * 2 } else { 0 };
        for column in (0..paired).step_by(2) {
            self.update_columns::<T, 2>(column, tile, steps, next);
        }
        for column in paired..self.width {
            self.update_columns::<T, 1>(column, tile, steps, next);
        }
    }

    #[inline(always)]
    fn update_columns<const T: usize, const C: usize>(
        &mut self,
        column: usize,
        tile: &Tile<T>,
        steps: &Steps<T>,
        next: &Tile<T>,
    ) {
        let simd = self.simd;
        let start = |row: u32| row as usize * self.width + column;
        let at = |row: u32| start(row)..start(row) + C;
        let fetch =
            |part: &[S::f32s], row| (0..C).for_each(|c| simd::prefetch(part, start(row) + c));
        let mut negatives = [[simd.splat_f32s(0.0); C]; T];
        let mut moves = negatives;
        for (negative, &row) in negatives[1..].iter_mut().zip(&tile.negatives[1..]) {
            negative.copy_from_slice(&self.contexts[at(row)]);
        }
        for pair in 0..TILE {
            fetch(self.inputs, next.inputs[pair]);
            fetch(self.contexts, next.contexts[pair]);
            let input = &mut self.inputs[at(tile.inputs[pair])];
            let context = &mut self.contexts[at(tile.contexts[pair])];
            for c in 0..C {
                let (u, v) = (input[c], context[c]);
                let mut moved = simd.mul_add_e_f32s(simd.splat_f32s(steps.sizes[0][pair]), v, u);
                context[c] = simd.mul_add_e_f32s(simd.splat_f32s(steps.contexts[pair]), u, v);
                for target in 1..T {
                    let step = simd.splat_f32s(steps.sizes[target][pair]);
                    moved = simd.mul_add_e_f32s(step, negatives[target][c], moved);
                    moves[target][c] = simd.mul_add_e_f32s(step, u, moves[target][c]);
                }
                input[c] = moved;
            }
        }
        for (target, moves) in moves.iter().enumerate().skip(1) {
            fetch(self.contexts, next.negatives[target]);
            let learns = simd.splat_f32s(steps.negatives_learn[target]);
            for (value, &change) in self.contexts[at(tile.negatives[target])].iter_mut().zip(moves)
            {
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

/// How far the vectors of a tile move.
struct Steps<const T: usize> {
    /// The rate times the error of each prediction.
    sizes: [[f32; TILE]; T],
    /// The same for the contexts alone, but 0 for frozen ones.
    contexts: [f32; TILE],
    /// 0 for a frozen negative, and else 1.
    negatives_learn: [f32; T],
}

impl<const T: usize> Steps<T> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, tile: &Tile<T>, scores: &[f32], first: bool, frozen: &[bool]) -> Self {
        let mut sizes = [[0.0; TILE]; T];
        for (size, &score) in sizes.as_flattened_mut().iter_mut().zip(scores) {
            *size = sigmoid(score);
        }
        for (size, rate) in sizes[0].iter_mut().zip(&tile.rates) {
            *size = (1.0 - *size) * rate * f32::from(first);
        }
        let (rates, contexts) = (S::as_simd_f32s(&tile.rates).0, S::as_simd_u32s(&tile.contexts).0);
        for (sizes, &negative) in sizes[1..].iter_mut().zip(&tile.negatives[1..]) {
            for (lanes, size) in S::as_mut_simd_f32s(sizes).0.iter_mut().enumerate() {
                // As in word2vec, a negative that is the pair's own context is skipped.
                let own = simd.equal_u32s(contexts[lanes], simd.splat_u32s(negative));
                let rate = simd.select_f32s(own, simd.splat_f32s(0.0), rates[lanes]);
                *size = simd.mul_f32s(*size, simd.neg_f32s(rate));
            }
        }
        let mut steps = Self { sizes, contexts: sizes[0], negatives_learn: [1.0; T] };
        if !frozen.is_empty() {
            let contexts = steps.contexts.iter_mut().zip(&tile.contexts);
            for (step, &row) in
                contexts.chain(steps.negatives_learn.iter_mut().zip(&tile.negatives))
            {
                *step *= f32::from(!frozen[row as usize]);
            }
        }
        steps
    }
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

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use nodelens_numerics::random;

    use super::*;

    /// Rows 0 to 12 are the contexts of the pairs, and row 12 is also every negative.
    const PAIRS: usize = 13;
    const RATE: f64 = 0.05;

    fn values(lines: &[CacheLine]) -> Vec<f64> {
        bytemuck::cast_slice::<_, f32>(lines).iter().map(|&value| value.into()).collect()
    }

    /// Holds one tile, as `train` runs it, against the gradient of the loss.
    fn assert_gradient(negatives: usize, frozen: &[bool], train: impl Fn(&mut Block, &[Pair])) {
        for width in [1, 2, 3] {
            let mut rng = random::stream(0, &[]);
            let mut lines = vec![CacheLine::zeroed(); 2 * PAIRS * width];
            bytemuck::cast_slice_mut(&mut lines).fill_with(|| random::unit(&mut rng) as f32 - 0.5);
            let (inputs, contexts) = lines.split_at_mut(PAIRS * width);
            let (u, v, d) = (values(inputs), values(contexts), width * CacheLine::VALUES);
            let pairs: Vec<Pair> = (0..PAIRS).map(|i| [i as u16, (5 * i % PAIRS) as u16]).collect();

            let (mut new_u, mut new_v) = (u.clone(), v.clone());
            for [input, context] in pairs.iter().map(|pair| pair.map(usize::from)) {
                let repeats = if context == PAIRS - 1 { 0.0 } else { negatives as f64 };
                for (target, label, times) in [(context, 1.0, 1.0), (PAIRS - 1, 0.0, repeats)] {
                    let score: f64 = (0..d).map(|i| u[input * d + i] * v[target * d + i]).sum();
                    let step = times * RATE * (label - 1.0 / (1.0 + (-score).exp()));
                    let learns = f64::from(frozen.get(target) != Some(&true));
                    for i in 0..d {
                        new_u[input * d + i] += step * v[target * d + i];
                        new_v[target * d + i] += learns * step * u[input * d + i];
                    }
                }
            }

            let noise =
                &alias::table(&Vec::from_iter((0..PAIRS).map(|i| f64::from(i == PAIRS - 1))));
            let rate = RATE as f32;
            train(
                &mut Block { inputs, contexts, width, noise, frozen, negatives, rate, rng },
                &pairs,
            );
            let mut compared = values(&lines).into_iter().zip([new_u, new_v].concat());
            assert!(compared.all(|(a, b)| (a - b).abs() < 1e-4), "{negatives} of width {width}");
        }
    }

    #[test]
    fn a_tile_takes_a_gradient_step() {
        for negatives in 1..=NEGATIVES_AT_ONCE {
            assert_gradient(negatives, &[], |block, pairs| block.train(pairs));
        }
        let even: [bool; PAIRS] = std::array::from_fn(|row| row % 2 == 0);
        assert_gradient(5, &even, |block, pairs| block.train(pairs));
    }

    #[test]
    fn narrower_instruction_sets_take_the_same_step() {
        fn check(simd: impl Simd) {
            assert_gradient(5, &[], |block, pairs| {
                simd.vectorize(Pass::<6> { block, pairs, first: true })
            });
        }
        check(pulp::Scalar);
        check(pulp::Scalar128b);
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().into_iter().for_each(check);
    }

    #[test]
    fn the_sigmoid_is_close_to_the_logistic_function() {
        for score in (-400..400).map(|tenths| tenths as f32 / 10.0) {
            assert!((sigmoid(score) - 1.0 / (1.0 + (-score).exp())).abs() < 1e-4, "{score}");
        }
    }
}
