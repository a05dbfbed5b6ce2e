//! Extremely randomised trees (Geurts, Ernst and Wehenkel 2006), for many outputs at once.
//!
//! A node draws one random cut in each of a window of adjacent columns, and vector instructions
//! rate all those cuts together. The queries go down with the training rows, so no tree is stored.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::parallel;
use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::simd::{Arch, Simd, WithSimd};

use super::Examples;

/// The cuts that are rated together.
const WINDOW: usize = 16;
/// The most windows that a node tries.
const WINDOWS: usize = 4;
/// The most rows that a node rates its cuts on.
const RATED_ROWS: usize = 96;
/// Windows of random shares are read from a pool of this many.
const SHARES: usize = 1024;

/// Settings for an ensemble.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Forest {
    pub trees: usize,
    /// A node with no more rows than this is a leaf.
    pub leaf: usize,
    pub seed: u64,
}

impl Forest {
    /// The outputs of `queries`, as the mean over the trees.
    pub fn predict(
        &self,
        train: Examples,
        queries: ArrayView2<f32>,
        monitor: &Monitor,
    ) -> Result<Array2<f64>, Cancelled> {
        // Rows repeat themselves, so that a window may begin at any column.
        let (columns, outputs) = (train.inputs.ncols(), train.outputs.ncols());
        let mut wrapped = Vec::with_capacity(train.inputs.nrows() * (columns + WINDOW));
        for row in train.inputs.rows() {
            let row = row.to_slice().expect("rows are contiguous");
            wrapped.extend(row.iter().cycle().take(columns + WINDOW));
        }
        let data = Data {
            wrapped: &wrapped,
            columns,
            outputs: train.outputs.to_slice().expect("rows are contiguous"),
            width: outputs,
            queries: queries.to_slice().expect("rows are contiguous"),
        };
        let grow = |trees: Range<usize>| {
            let mut sums = vec![0.0; queries.nrows() * outputs];
            for tree in trees.take_while(|_| monitor.check().is_ok()) {
                let rng = random::stream(self.seed, &[tree as u64]);
                Arch::new().dispatch(Tree { data, leaf: self.leaf, rng, sums: &mut sums });
            }
            sums
        };
        let sums = parallel::reduce(0..self.trees, 4, &grow, &parallel::add_vectors);
        monitor.check()?;
        let mean = |(row, at)| f64::from(sums[row * outputs + at]) / self.trees as f64;
        Ok(Array2::from_shape_fn((queries.nrows(), outputs), mean))
    }
}

#[derive(Clone, Copy)]
struct Data<'a> {
    wrapped: &'a [f32],
    columns: usize,
    outputs: &'a [f32],
    /// The outputs to a row.
    width: usize,
    queries: &'a [f32],
}

impl Data<'_> {
    #[inline(always)]
    fn inputs_from(&self, row: u32, column: usize) -> &[f32] {
        &self.wrapped[row as usize * (self.columns + WINDOW) + column..]
    }

    #[inline(always)]
    fn outputs(&self, row: u32) -> &[f32] {
        &self.outputs[row as usize * self.width..][..self.width]
    }

    /// Writes the mean outputs of `rows`.
    #[inline(always)]
    fn mean(&self, rows: &[u32], mean: &mut [f32]) {
        mean.fill(0.0);
        let share = 1.0 / rows.len() as f32;
        for &row in rows {
            mean.iter_mut().zip(self.outputs(row)).for_each(|(sum, value)| *sum += share * value);
        }
    }
}

/// Rows whose value in `column` is at most `threshold` go left.
#[derive(Clone, Copy)]
struct Cut {
    column: usize,
    threshold: f32,
    gain: f32,
}

/// Grows one tree, and adds its predictions to `sums`.
struct Tree<'a> {
    data: Data<'a>,
    leaf: usize,
    rng: Stream,
    sums: &'a mut [f32],
}

impl WithSimd for Tree<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, s: S) {
        let Self { data, leaf, mut rng, sums } = self;
        let mut rows = random::permutation(&mut rng, data.outputs.len() / data.width);
        let mut queries: Vec<u32> = (0..(sums.len() / data.width) as u32).collect();
        let shares = (0..SHARES + WINDOW).map(|_| random::unit(&mut rng) as f32).collect();
        let mut cutter =
            Cutter { s, data, rng, shares, masks: Vec::new(), mean: vec![0.0; data.width] };
        let mut open = vec![(&mut rows[..], &mut queries[..])];
        while let Some((rows, queries)) = open.pop() {
            if queries.is_empty() {
                continue;
            }
            let mixed = || rows.iter().any(|&row| data.outputs(row) != data.outputs(rows[0]));
            let cut = if rows.len() > leaf && mixed() { cutter.cut(rows) } else { None };
            if let Some(Cut { column, threshold, .. }) = cut {
                let rows = partition(rows, |row| data.inputs_from(row, column)[0] <= threshold);
                let value = |query: u32| data.queries[query as usize * data.columns + column];
                let queries = partition(queries, |query| value(query) <= threshold);
                open.extend([(rows.0, queries.0), (rows.1, queries.1)]);
                continue;
            }
            data.mean(rows, &mut cutter.mean);
            for &query in &*queries {
                let sums = &mut sums[query as usize * data.width..];
                sums.iter_mut().zip(&cutter.mean).for_each(|(sum, mean)| *sum += mean);
            }
        }
    }
}

/// Splits `items` into those that go left and the others, without a branch to mispredict.
#[inline(always)]
fn partition(items: &mut [u32], goes_left: impl Fn(u32) -> bool) -> (&mut [u32], &mut [u32]) {
    let mut left = 0;
    for at in 0..items.len() {
        let item = items[at];
        items.swap(left, at);
        left += usize::from(goes_left(item));
    }
    items.split_at_mut(left)
}

/// Finds cuts, with scratch space that lasts for a tree.
struct Cutter<'a, S: Simd> {
    s: S,
    data: Data<'a>,
    rng: Stream,
    shares: Vec<f32>,
    /// For each rated row, 1 in the lanes whose cut sends it left.
    masks: Vec<S::f32s>,
    mean: Vec<f32>,
}

impl<S: Simd> Cutter<'_, S> {
    /// A cut that leaves rows on both sides, unless all `rows` have the same inputs.
    #[inline(always)]
    fn cut(&mut self, rows: &[u32]) -> Option<Cut> {
        let (columns, all_windows) = (self.data.columns, self.data.columns.div_ceil(WINDOW));
        let sample = &rows[..rows.len().min(RATED_ROWS)];
        for (rows, windows) in [(sample, all_windows.min(WINDOWS)), (rows, all_windows)] {
            self.data.mean(rows, &mut self.mean);
            let first = random::below(&mut self.rng, columns);
            let mut best = Cut { column: 0, threshold: 0.0, gain: -1.0 };
            for window in 0..windows {
                let start = (first + window * columns / windows) % columns;
                for part in (0..WINDOW).step_by(S::F32_LANES) {
                    self.improve(&mut best, rows, start + part);
                }
            }
            if best.gain >= 0.0 {
                return Some(Cut { column: best.column % columns, ..best });
            }
        }
        None
    }

    /// Rates a random cut in each of a vector of columns, by the variance that it removes.
    #[inline(always)]
    fn improve(&mut self, best: &mut Cut, rows: &[u32], first: usize) {
        let (s, data) = (self.s, self.data);
        let (zero, one) = (s.splat_f32s(0.0), s.splat_f32s(1.0));
        let (mut least, mut most) = (s.splat_f32s(f32::MAX), s.splat_f32s(f32::MIN));
        self.masks.resize(rows.len().max(self.masks.len()), zero);
        let masks = &mut self.masks[..rows.len()];
        for (values, &row) in masks.iter_mut().zip(rows) {
            *values = S::as_simd_f32s(data.inputs_from(row, first)).0[0];
            (least, most) = (s.min_f32s(least, *values), s.max_f32s(most, *values));
        }
        let shares = S::as_simd_f32s(&self.shares[random::below(&mut self.rng, SHARES)..]).0[0];
        let thresholds = s.mul_add_e_f32s(shares, s.sub_f32s(most, least), least);
        let mut left = zero;
        for mask in masks.iter_mut() {
            *mask = s.select_f32s(s.less_than_or_equal_f32s(*mask, thresholds), one, zero);
            left = s.add_f32s(left, *mask);
        }
        let mut squares = zero;
        for (at, &mean) in self.mean.iter().enumerate() {
            let mut excess = s.mul_f32s(left, s.splat_f32s(-mean));
            for (&mask, &row) in masks.iter().zip(rows) {
                let output = data.outputs[row as usize * data.width + at];
                excess = s.mul_add_e_f32s(mask, s.splat_f32s(output), excess);
            }
            squares = s.mul_add_e_f32s(excess, excess, squares);
        }
        let sizes = s.mul_f32s(left, s.sub_f32s(s.splat_f32s(rows.len() as f32), left));
        let valid = s.greater_than_f32s(sizes, zero);
        let gains = s.select_f32s(valid, s.div_f32s(squares, sizes), s.splat_f32s(-1.0));
        let gain = s.reduce_max_f32s(gains);
        if gain > best.gain {
            let lanes = bytemuck::cast_slice::<S::f32s, f32>;
            let lane = lanes(&[gains]).iter().position(|&own| own == gain).unwrap_or(0);
            *best = Cut { column: first + lane, threshold: lanes(&[thresholds])[lane], gain };
        }
    }
}
