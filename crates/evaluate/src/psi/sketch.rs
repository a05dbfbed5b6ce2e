//! A small weighted sample of pairs, laid out for the optimiser's inner loop.

use nodelens_numerics::simd::{self, Simd, WithSimd};

use super::pairs::Pairs;
use super::space::{Correlation, Space, Sums};

/// The pairs in a sketch, roughly.
const PAIRS: usize = 4096;
/// Pairs to a block. A block's gaps stay in the first cache between their two uses.
const BLOCK: usize = 64;
/// This share of the mean squared distance goes under the root, whose slope at 0 is infinite.
const SMOOTHING: f64 = 1e-5;

/// One number for each pair of a block.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Block([f32; BLOCK]);

/// Stands in for a larger sample of pairs.
#[derive(Debug)]
pub(super) struct Sketch {
    /// Block by block, the squared gaps in each dimension.
    squares: Vec<Block>,
    /// The weighted mean of each dimension's squared gaps.
    mean_squares: Vec<f64>,
    /// How many pairs each one stands for; 0 pads the last block.
    masses: Vec<f32>,
    /// Each mass times the centred feature distance.
    pulls: Vec<f32>,
    /// The sums that do not depend on the weights.
    fixed: Sums,
}

impl Sketch {
    /// Favours the pairs that are far apart in either space, as they sway the correlation most,
    /// and weighs each by the inverse of its chance.
    pub fn new(space: &Space, pairs: &Pairs) -> Self {
        let leverage = |&[a, b]: &[u32; 2]| space.leverage[a as usize] + space.leverage[b as usize];
        let leverages: Vec<f32> = pairs.ends.iter().map(leverage).collect();
        let count = leverages.len() as f32;
        let per_leverage = count / simd::sum_pairs(&leverages, &leverages, |a, _| a).max(1e-9);
        let rate = if leverages.len() > PAIRS { PAIRS as f32 / count / 3.0 } else { 1.0 };
        let chance =
            |(x, leverage): (&f32, f32)| (rate * (1.0 + x * x + per_leverage * leverage)).min(1.0);
        let chances: Vec<f32> = pairs.targets.iter().zip(leverages).map(chance).collect();
        let kept = systematic_sample(&chances);
        let mut masses: Vec<f32> = kept.iter().map(|&at| 1.0 / chances[at]).collect();

        let weighted =
            masses.iter().zip(&kept).map(|(&m, &at)| (m as f64, pairs.targets[at] as f64));
        let add = |[mass, x1, x2]: [f64; 3], (m, x)| [mass + m, x1 + m * x, x2 + m * x * x];
        let [mass, x, xx] = weighted.clone().fold([0.0; 3], add);
        let fixed = Sums { mass, xx: xx - x * x / mass, ..Sums::default() };
        let mut pulls: Vec<f32> = weighted.map(|(m, own)| (m * (own - x / mass)) as f32).collect();
        masses.resize(kept.len().next_multiple_of(BLOCK), 0.0);
        pulls.resize(masses.len(), 0.0);

        let dimensions = space.spreads.len();
        let mut squares = vec![Block([0.0; BLOCK]); masses.len() / BLOCK * dimensions];
        let mut mean_squares = vec![0.0; dimensions];
        let blocks =
            squares.chunks_mut(dimensions).zip(kept.chunks(BLOCK).zip(masses.chunks(BLOCK)));
        for (squares, (kept, masses)) in blocks {
            for (place, &at) in kept.iter().enumerate() {
                let [a, b] = space.rows(pairs.ends[at]);
                for ((squares, a), b) in squares.iter_mut().zip(a).zip(b) {
                    squares.0[place] = (a - b) * (a - b);
                }
            }
            for (mean, squares) in mean_squares.iter_mut().zip(&*squares) {
                *mean += f64::from(simd::dot(masses, &squares.0)) / mass;
            }
        }
        Self { squares, mean_squares, masses, pulls, fixed }
    }

    /// What goes under the root at `weights`.
    pub fn smoothing(&self, weights: &[f64]) -> f32 {
        (SMOOTHING * simd::dot(weights, &self.mean_squares)).max(1e-30) as f32
    }

    /// The correlation that each dimension gives alone.
    pub fn single_correlations(&self) -> Vec<f64> {
        let with_squares = |mean| Sums { yy: mean * self.fixed.mass, ..self.fixed };
        let mut sums: Vec<Sums> = self.mean_squares.iter().map(with_squares).collect();
        let weights =
            self.masses.as_chunks::<BLOCK>().0.iter().zip(self.pulls.as_chunks::<BLOCK>().0);
        simd::vectorized(
            #[inline(always)]
            || {
                for (squares, (masses, pulls)) in self.squares.chunks(sums.len()).zip(weights) {
                    for (squares, sums) in squares.iter().zip(&mut sums) {
                        let mut y = squares.0;
                        y.iter_mut().for_each(|square| *square = square.sqrt());
                        sums.y += f64::from(simd::dot(masses, &y));
                        sums.xy += f64::from(simd::dot(pulls, &y));
                    }
                }
            },
        );
        sums.into_iter().map(|sums| Correlation::new(sums).r).collect()
    }

    /// The correlation at `weights`. Its derivative by each weight goes to `slopes`.
    pub fn correlation(&self, weights: &[f64], slopes: &mut [f64]) -> f64 {
        simd::arch().dispatch(Pass { sketch: self, weights, slopes })
    }
}

/// The positions at which the running sum of `chances` passes a whole number and a half.
fn systematic_sample(chances: &[f32]) -> Vec<usize> {
    let (mut kept, mut count, mut credit) = (vec![0; chances.len()], 0, 0.5);
    for (at, chance) in chances.iter().enumerate() {
        credit += chance;
        if credit >= 1.0 {
            kept[count] = at;
            (count, credit) = (count + 1, credit - 1.0);
        }
    }
    kept.truncate(count);
    kept
}

struct Pass<'a> {
    sketch: &'a Sketch,
    weights: &'a [f64],
    slopes: &'a mut [f64],
}

impl WithSimd for Pass<'_> {
    type Output = f64;

    /// With mass m, distances x and y, and squared gap q, the value takes Σmy, Σmy² and Σmxy,
    /// and each slope takes Σmxq/y and Σmq/y.
    #[inline(always)]
    fn with_simd<S: Simd>(self, s: S) -> f64 {
        let Self { sketch, weights, slopes } = self;
        let dimensions = weights.len();
        let narrow: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
        // Distances are summed about a number near their mean, which `f32` needs.
        let centre = simd::dot(weights, &sketch.mean_squares).sqrt() as f32;
        let (zero, one) = (s.splat_f32s(0.0), s.splat_f32s(1.0));
        let smoothing = s.splat_f32s(sketch.smoothing(weights));
        let mut moments = [zero; 3];
        let mut by_dimension = vec![[zero; 2]; dimensions];
        let blocks = sketch.masses.as_chunks().0.iter().zip(sketch.pulls.as_chunks().0);
        for (squares, (masses, pulls)) in sketch.squares.chunks_exact(dimensions).zip(blocks) {
            for part in 0..BLOCK / (4 * S::F32_LANES) {
                let (masses, pulls) = (quartet::<S>(masses, part), quartet::<S>(pulls, part));
                let mut y = [smoothing; 4];
                for (squares, &weight) in squares.iter().zip(&narrow) {
                    let (squares, weight) = (quartet::<S>(&squares.0, part), s.splat_f32s(weight));
                    for i in 0..4 {
                        y[i] = s.mul_add_e_f32s(weight, squares[i], y[i]);
                    }
                }
                let mut factors = [[zero; 4]; 2];
                for i in 0..4 {
                    let y = s.sqrt_f32s(y[i]);
                    let (inverse, y) = (s.div_f32s(one, y), s.sub_f32s(y, s.splat_f32s(centre)));
                    let weighted = s.mul_f32s(masses[i], y);
                    moments[0] = s.add_f32s(weighted, moments[0]);
                    moments[1] = s.mul_add_e_f32s(weighted, y, moments[1]);
                    moments[2] = s.mul_add_e_f32s(pulls[i], y, moments[2]);
                    factors[0][i] = s.mul_f32s(pulls[i], inverse);
                    factors[1][i] = s.mul_f32s(masses[i], inverse);
                }
                for (squares, sums) in squares.iter().zip(&mut by_dimension) {
                    let (squares, [mut first, mut second]) =
                        (quartet::<S>(&squares.0, part), *sums);
                    for i in 0..4 {
                        first = s.mul_add_e_f32s(squares[i], factors[0][i], first);
                        second = s.mul_add_e_f32s(squares[i], factors[1][i], second);
                    }
                    *sums = [first, second];
                }
            }
        }
        let total = |lanes| f64::from(s.reduce_sum_f32s(lanes));
        let [y, yy, xy] = moments.map(total);
        let fit = Correlation::new(Sums { y, yy, xy, ..sketch.fixed });
        let mean = fit.mean + f64::from(centre);
        for ((slope, sums), square) in slopes.iter_mut().zip(by_dimension).zip(&sketch.mean_squares)
        {
            let spread = square * sketch.fixed.mass - mean * total(sums[1]);
            *slope = (fit.by_target * total(sums[0]) - fit.by_distance * spread) / 2.0;
        }
        fit.r
    }
}

/// Four vectors of a block.
#[inline(always)]
fn quartet<S: Simd>(block: &[f32; BLOCK], part: usize) -> [S::f32s; 4] {
    S::as_simd_f32s(block).0.as_chunks().0[part]
}
