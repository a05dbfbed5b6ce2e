//! The optimiser's inner loop: squared gaps of pairs in a few dimensions, laid out for vectors.

use std::array::from_fn;
use std::ops::Range;

use nodelens_numerics::{parallel, simd};
use rayon::prelude::*;

use super::pairs::Pairs;
use super::space::{Correlation, LANES, Space, Sums, TASK};

/// Vectors of pairs to a block. A block's gaps stay in the first cache between their two uses.
const VECTORS: usize = 4;
const BLOCK: usize = VECTORS * LANES;
/// Keeps the derivative of the root finite.
const TINY: f32 = 1e-30;

/// One number for each pair of a block.
type Block = [f32; BLOCK];

/// A weighted sample of pairs, in chosen dimensions.
#[derive(Debug)]
pub(super) struct Gaps {
    /// Block by block, the squared gaps in each dimension.
    squares: Vec<Block>,
    dimensions: usize,
    /// How many pairs each one stands for; 0 pads the last block.
    masses: Vec<f32>,
    /// Each mass times the centred feature distance.
    pulls: Vec<f32>,
    /// The sums that do not depend on the weights.
    fixed: Sums,
}

impl Gaps {
    /// Lays out `pairs`, each counted `masses` times, in the `dimensions` of `space`.
    pub fn new(space: &Space, pairs: &Pairs, mut masses: Vec<f32>, dimensions: &[usize]) -> Self {
        let weighted = || masses.iter().zip(&pairs.targets).map(|(&m, &x)| (m as f64, x as f64));
        let add = |[mass, x1, x2]: [f64; 3], (m, x)| [mass + m, x1 + m * x, x2 + m * x * x];
        let [mass, x, xx] = weighted().fold([0.0; 3], add);
        let fixed = Sums { mass, xx: xx - x * x / mass, ..Sums::default() };
        let mut pulls: Vec<f32> =
            weighted().map(|(m, own)| (m * (own - x / mass)) as f32).collect();
        let blocks = masses.len().div_ceil(BLOCK);
        masses.resize(blocks * BLOCK, 0.0);
        pulls.resize(blocks * BLOCK, 0.0);

        let mut squares: Vec<Block> = bytemuck::zeroed_vec(blocks * dimensions.len());
        let tasks = squares.par_chunks_mut(dimensions.len()).zip(pairs.ends.par_chunks(BLOCK));
        tasks.with_min_len(TASK / BLOCK).for_each(|(squares, ends)| {
            for (at, &ends) in ends.iter().enumerate() {
                let [a, b] = space.rows(ends);
                for (squares, &dimension) in squares.iter_mut().zip(dimensions) {
                    squares[at] = (a[dimension] - b[dimension]).powi(2);
                }
            }
        });
        Self { squares, dimensions: dimensions.len(), masses, pulls, fixed }
    }

    /// The correlation at `weights`. Its derivative by each weight goes to `slopes`.
    pub fn correlation(&self, weights: &[f32], slopes: &mut [f64]) -> f64 {
        let task = |blocks| {
            simd::vectorized(
                #[inline(always)]
                || self.sums(blocks, weights),
            )
        };
        let blocks = 0..self.masses.len() / BLOCK;
        let sums = parallel::reduce(blocks, TASK / BLOCK, &task, &parallel::add_vectors);
        let fit = Correlation::new(Sums { y: sums[0], yy: sums[1], xy: sums[2], ..self.fixed });
        for (slope, &[target, inverse, plain]) in slopes.iter_mut().zip(sums[3..].as_chunks().0) {
            *slope =
                (fit.by_target * target - fit.by_distance * (plain - fit.mean * inverse)) / 2.0;
        }
        fit.r
    }

    /// The correlation that each dimension gives alone.
    pub fn single_correlations(&self) -> Vec<f64> {
        let mut sums = vec![self.fixed; self.dimensions];
        let weights = self.masses.chunks(BLOCK).zip(self.pulls.chunks(BLOCK));
        for (squares, (masses, pulls)) in self.squares.chunks(self.dimensions).zip(weights) {
            for (squares, sums) in squares.iter().zip(&mut sums) {
                let y = squares.map(f32::sqrt);
                sums.y += f64::from(simd::dot(masses, &y));
                sums.yy += f64::from(simd::dot(masses, squares));
                sums.xy += f64::from(simd::dot(pulls, &y));
            }
        }
        sums.into_iter().map(|sums| Correlation::new(sums).r).collect()
    }

    /// With mass m, distances x and y, and squared gap q: Σmy, Σmy² and Σmxy, then for each
    /// dimension Σmxq/y, Σmq/y and Σmq.
    #[inline(always)]
    fn sums(&self, blocks: Range<usize>, weights: &[f32]) -> Vec<f64> {
        let mut moments = [[0.0f64; LANES]; 3];
        let mut by_dimension = vec![[[0.0f32; LANES]; 3]; self.dimensions];
        for block in blocks {
            let squares = &self.squares[block * self.dimensions..][..self.dimensions];
            let masses = &self.masses.as_chunks::<BLOCK>().0[block];
            let pulls = &self.pulls.as_chunks::<BLOCK>().0[block];
            let mut y = [TINY; BLOCK];
            for (squares, weight) in squares.iter().zip(weights) {
                for at in 0..BLOCK {
                    y[at] += weight * squares[at];
                }
            }
            let (mut by_target, mut by_inverse) = ([0.0; BLOCK], [0.0; BLOCK]);
            for at in 0..BLOCK {
                y[at] = y[at].sqrt();
                let inverse = 1.0 / y[at];
                (by_target[at], by_inverse[at]) = (pulls[at] * inverse, masses[at] * inverse);
            }
            for first in (0..BLOCK).step_by(LANES) {
                for lane in 0..LANES {
                    let (m, y) = (f64::from(masses[first + lane]), f64::from(y[first + lane]));
                    moments[0][lane] += m * y;
                    moments[1][lane] += m * y * y;
                    moments[2][lane] += f64::from(pulls[first + lane]) * y;
                }
            }
            for (squares, sums) in squares.iter().zip(&mut by_dimension) {
                *sums = [
                    add_products(sums[0], squares, &by_target),
                    add_products(sums[1], squares, &by_inverse),
                    add_products(sums[2], squares, masses),
                ];
            }
        }
        let total = |lanes: &[f32; LANES]| f64::from(lanes.iter().sum::<f32>());
        let moments = moments.iter().map(|lanes| lanes.iter().sum());
        moments.chain(by_dimension.as_flattened().iter().map(total)).collect()
    }
}

#[inline(always)]
fn add_products(mut sums: [f32; LANES], a: &Block, b: &Block) -> [f32; LANES] {
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums = from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums
}
