//! Chooses a tree's forks from histograms of the rows' derivatives.
//!
//! A row has `W` numbers, which are added as one vector: its curvature, summed over the outputs,
//! and then its slopes. More outputs than fit are hashed into them with random signs, as in
//! SketchBoost (Iosipoi and Vakhrushev 2022).

use std::ops::Range;

use nodelens_numerics::{parallel, simd};

use super::BoostingParams;
use super::tree::Fork;

/// Rows to a parallel task, which is also few enough to add up in single precision.
const TASK: usize = 1 << 14;

/// What one tree is grown from.
pub(super) struct Grower<'a, const W: usize> {
    pub params: &'a BoostingParams,
    /// The bins of one row after another.
    pub bins: &'a [u8],
    pub row_length: usize,
    /// The columns that this tree may fork on.
    pub columns: &'a [usize],
    pub derivatives: &'a [[f32; W]],
}

/// A fork, its position in the tree, and by how much it lowers the loss.
pub(super) struct Choice {
    pub position: usize,
    pub fork: Fork,
    pub gain: f32,
}

impl<const W: usize> Grower<'_, W> {
    /// The forks of a tree on `rows`.
    pub fn grow(&self, rows: &mut [u32]) -> Vec<Choice> {
        self.branch(0, self.histogram(rows), rows)
    }

    fn branch(&self, position: usize, mut sums: Vec<[f32; W]>, rows: &mut [u32]) -> Vec<Choice> {
        let Some((fork, gain)) = self.best_fork(&sums) else { return Vec::new() };
        let mut choices = vec![Choice { position, fork, gain }];
        if (position + 1).ilog2() as usize + 1 == self.params.depth {
            return choices;
        }
        let is_large = rows.len() > TASK / 8;
        let (left, right) = self.partition(rows, fork);
        let mut children = [(2 * position + 1, left), (2 * position + 2, right)];
        children.sort_by_key(|(_, rows)| rows.len());
        let [(small_at, small), (large_at, large)] = children;
        // The larger child's histogram is its parent's less its sibling's.
        let small_sums = self.histogram(small);
        simd::add_scaled(sums.as_flattened_mut(), -1.0, small_sums.as_flattened());
        let first = || self.branch(small_at, small_sums, small);
        let second = || self.branch(large_at, sums, large);
        let below = if is_large { rayon::join(first, second) } else { (first(), second()) };
        choices.extend(below.0.into_iter().chain(below.1));
        choices
    }

    /// Puts the rows that go left first. Each side keeps its order, so reads stay sequential.
    fn partition<'r>(&self, rows: &'r mut [u32], fork: Fork) -> (&'r mut [u32], &'r mut [u32]) {
        let (mut right, mut lefts) = (vec![0; rows.len()], 0);
        for at in 0..rows.len() {
            let row = rows[at];
            (rows[lefts], right[at - lefts]) = (row, row);
            let bin = self.bins[row as usize * self.row_length + fork.column as usize];
            lefts += usize::from(bin <= fork.bin);
        }
        let (left, rest) = rows.split_at_mut(lefts);
        rest.copy_from_slice(&right[..rest.len()]);
        (left, rest)
    }

    /// The sum of the derivatives in each bin of each column.
    fn histogram(&self, rows: &[u32]) -> Vec<[f32; W]> {
        let stride = self.params.bins;
        let task = |part: Range<usize>| {
            let mut sums = vec![[0.0; W]; self.columns.len() * stride];
            simd::vectorized(
                #[inline(always)]
                || {
                    for &row in &rows[part] {
                        let bins = &self.bins[row as usize * self.row_length..][..self.row_length];
                        let terms = self.derivatives[row as usize];
                        for (sums, &column) in sums.chunks_exact_mut(stride).zip(self.columns) {
                            let sum = &mut sums[usize::from(bins[column])];
                            *sum = plus(*sum, terms);
                        }
                    }
                },
            );
            sums
        };
        let merge = |mut a: Vec<[f32; W]>, b: Vec<[f32; W]>| {
            simd::add_scaled(a.as_flattened_mut(), 1.0, b.as_flattened());
            a
        };
        parallel::reduce(0..rows.len(), TASK, &task, &merge)
    }

    fn best_fork(&self, sums: &[[f32; W]]) -> Option<(Fork, f32)> {
        let BoostingParams { bins, penalty, least_leaf_weight, .. } = *self.params;
        let (penalty, least) = (penalty as f32, least_leaf_weight as f32);
        let total = sums[..bins].iter().fold([0.0; W], |total, &sum| plus(total, sum));
        if total[0] < 2.0 * least {
            return None;
        }
        let unforked = squared_slopes(total) / (total[0] + penalty);
        let (mut best, mut fork) = (unforked * 1.000_01, None);
        simd::vectorized(
            #[inline(always)]
            || {
                for (sums, &column) in sums.chunks_exact(bins).zip(self.columns) {
                    let mut left = [0.0; W];
                    for (bin, &sum) in sums[..bins - 1].iter().enumerate() {
                        left = plus(left, sum);
                        let right: [f32; W] = std::array::from_fn(|at| total[at] - left[at]);
                        let (a, b) = (left[0] + penalty, right[0] + penalty);
                        // The two quotients share a denominator, which saves dividing.
                        let fit = squared_slopes(left) * b + squared_slopes(right) * a;
                        if fit > best * a * b && left[0].min(right[0]) >= least {
                            best = fit / (a * b);
                            fork = Some(Fork { column: column as u32, bin: bin as u8 });
                        }
                    }
                }
            },
        );
        fork.map(|fork| (fork, best - unforked))
    }
}

#[inline(always)]
fn plus<const W: usize>(a: [f32; W], b: [f32; W]) -> [f32; W] {
    std::array::from_fn(|at| a[at] + b[at])
}

/// Adds by halves, which vectorises.
#[inline(always)]
fn squared_slopes<const W: usize>(sums: [f32; W]) -> f32 {
    if W == 2 {
        return sums[1] * sums[1];
    }
    let mut squares: [f32; W] = std::array::from_fn(|at| sums[at] * sums[at]);
    squares[0] = 0.0;
    for half in [8, 4, 2, 1] {
        if half < W {
            (0..half).for_each(|at| squares[at] += squares[at + half]);
        }
    }
    squares[0]
}
