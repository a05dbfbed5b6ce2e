//! Grows one tree.
//!
//! A node draws one random cut in each of a window of adjacent columns, and vector instructions
//! rate all those cuts together.

use nodelens_numerics::random::{self, Stream};
use nodelens_numerics::simd::{self, Simd, WithSimd};

use crate::Examples;

/// The cuts that are rated together.
const WINDOW: usize = 16;
/// The most windows that a node tries.
const WINDOWS: usize = 4;
/// The most rows that a node rates its cuts on.
const RATED_ROWS: usize = 96;
/// Windows of random shares are read from a pool of this many.
const SHARES: usize = 1024;

/// Where a tree goes as it grows. `B` stands for one of its branches.
pub(super) trait TreeWriter<B> {
    /// Whether the branch has to be grown.
    fn is_needed(branch: &B) -> bool;
    /// Cuts the branch into a left and a right one.
    fn fork(&mut self, branch: B, cut: Cut) -> (B, B);
    /// Ends the branch, which predicts `outputs`.
    fn leaf(&mut self, branch: B, outputs: &[f32]);
}

/// The examples, laid out for growing trees.
pub(super) struct TrainingRows<'a> {
    /// The inputs. Rows repeat themselves, so that a window may begin at any column.
    wrapped: Vec<f32>,
    columns: usize,
    outputs: &'a [f32],
    /// The outputs to a row.
    width: usize,
}

impl<'a> TrainingRows<'a> {
    pub fn of(train: Examples<'a>) -> Self {
        let (columns, width) = (train.inputs.ncols(), train.outputs.ncols());
        let mut wrapped = Vec::with_capacity(train.inputs.nrows() * (columns + WINDOW));
        for row in train.inputs.rows() {
            let row = row.to_slice().expect("examples are contiguous");
            wrapped.extend(row.iter().cycle().take(columns + WINDOW));
        }
        let outputs = train.outputs.to_slice().expect("examples are contiguous");
        Self { wrapped, columns, outputs, width }
    }

    /// Grows a tree from `root`.
    pub fn grow<B>(&self, leaf_size: usize, rng: Stream, writer: &mut impl TreeWriter<B>, root: B) {
        simd::arch().dispatch(Growth { data: self, leaf_size, rng, writer, root });
    }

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
pub(super) struct Cut {
    pub column: usize,
    pub threshold: f32,
    gain: f32,
}

/// The arguments of [`TrainingRows::grow`], on their way to the processor's vector instructions.
struct Growth<'a, W, B> {
    data: &'a TrainingRows<'a>,
    leaf_size: usize,
    rng: Stream,
    writer: &'a mut W,
    root: B,
}

impl<W: TreeWriter<B>, B> WithSimd for Growth<'_, W, B> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, s: S) {
        let Self { data, leaf_size, mut rng, writer, root } = self;
        let mut rows = random::permutation(&mut rng, data.outputs.len() / data.width);
        let shares = (0..SHARES + WINDOW).map(|_| random::unit(&mut rng) as f32).collect();
        let mut cutter =
            Cutter { s, data, rng, shares, masks: Vec::new(), mean: vec![0.0; data.width] };
        let mut open = vec![(&mut rows[..], root)];
        while let Some((rows, branch)) = open.pop() {
            if !W::is_needed(&branch) {
                continue;
            }
            let mixed = || rows.iter().any(|&row| data.outputs(row) != data.outputs(rows[0]));
            let cut = if rows.len() > leaf_size && mixed() { cutter.cut(rows) } else { None };
            if let Some(cut) = cut {
                let goes_left = |row| data.inputs_from(row, cut.column)[0] <= cut.threshold;
                let (rows, branches) = (partition(rows, goes_left), writer.fork(branch, cut));
                open.extend([(rows.0, branches.0), (rows.1, branches.1)]);
            } else {
                data.mean(rows, &mut cutter.mean);
                writer.leaf(branch, &cutter.mean);
            }
        }
    }
}

/// Splits `items` into those that go left and the others, without a branch to mispredict.
#[inline(always)]
pub(super) fn partition(
    items: &mut [u32],
    goes_left: impl Fn(u32) -> bool,
) -> (&mut [u32], &mut [u32]) {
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
    data: &'a TrainingRows<'a>,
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
