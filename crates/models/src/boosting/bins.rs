//! Inputs as one byte each: the number of their column's cuts that lie below them.

use ndarray::ArrayView2;
use nodelens_numerics::{random, simd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The rows that go down a tree together: as many bytes as the widest vector holds.
pub(super) const BLOCK: usize = 64;
/// The rows that are sampled for each bin, to place the cuts.
const SAMPLED_PER_BIN: usize = 64;

/// The bins of one column, for a block of rows.
pub(super) type Strip = [u8; BLOCK];

/// The increasing cuts of each column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Cuts(pub Vec<Vec<f32>>);

impl Cuts {
    /// Cuts each column into at most `bins` parts of about equal size.
    pub fn of(inputs: ArrayView2<f32>, bins: usize, seed: u64) -> Self {
        let mut rng = random::stream(seed, &[]);
        let rows = random::distinct(&mut rng, inputs.nrows(), bins * SAMPLED_PER_BIN);
        let cut = |column: usize| {
            let mut values = Vec::from_iter(rows.iter().map(|&row| inputs[[row, column]]));
            values.sort_unstable_by(f32::total_cmp);
            let runs = Vec::from_iter(values.chunk_by(|a, b| a == b));
            let (mut cuts, mut left, mut filled) = (Vec::new(), values.len(), 0);
            for (at, pair) in runs.windows(2).enumerate() {
                filled += pair[0].len();
                // A common value takes one bin, and leaves the other bins to the rest.
                let free = bins - cuts.len();
                let is_full = filled.max(pair[1].len()) * free >= left;
                if free > 1 && (is_full || runs.len() - at <= free) {
                    cuts.push(pair[0][0].midpoint(pair[1][0]).min(pair[1][0].next_down()));
                    (left, filled) = (left - filled, 0);
                }
            }
            cuts
        };
        Self((0..inputs.ncols()).into_par_iter().map(cut).collect())
    }

    /// Bins up to [`BLOCK`] rows into a strip for each column.
    pub fn fill(&self, rows: ArrayView2<f32>, strips: &mut [Strip]) {
        simd::vectorized(
            #[inline(always)]
            || {
                for ((strip, cuts), column) in strips.iter_mut().zip(&self.0).zip(rows.columns()) {
                    let (mut values, mut below) = ([0.0; BLOCK], [0u32; BLOCK]);
                    values.iter_mut().zip(column).for_each(|(value, &given)| *value = given);
                    for &cut in cuts {
                        for row in 0..BLOCK {
                            below[row] += u32::from(values[row] > cut);
                        }
                    }
                    *strip = below.map(|count| count as u8);
                }
            },
        );
    }

    /// The strips of one block of rows after another.
    pub fn strips(&self, inputs: ArrayView2<f32>) -> Vec<Strip> {
        let mut strips = vec![[0; BLOCK]; inputs.nrows().div_ceil(BLOCK) * self.0.len()];
        let blocks = inputs.axis_chunks_iter(ndarray::Axis(0), BLOCK).into_par_iter();
        let tasks = strips.par_chunks_mut(self.0.len()).zip(blocks);
        tasks.for_each(|(strips, rows)| self.fill(rows, strips));
        strips
    }
}

/// The bins of `strips`, row by row.
pub(super) fn by_row(strips: &[Strip], columns: usize) -> Vec<u8> {
    let mut bins = vec![0; strips.len() * BLOCK];
    bins.par_chunks_mut(columns * BLOCK).zip(strips.par_chunks(columns)).for_each(
        |(bins, block)| {
            for (row, bins) in bins.chunks_mut(columns).enumerate() {
                bins.iter_mut().zip(block).for_each(|(bin, strip)| *bin = strip[row]);
            }
        },
    );
    bins
}
