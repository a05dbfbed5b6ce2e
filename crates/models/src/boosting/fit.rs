//! The boosting loop: derivatives, a tree, its leaves, and the loss on the validation rows.

use std::ops::Range;

use nodelens_graph_core::Monitor;
use nodelens_numerics::{parallel, random, simd};
use rayon::prelude::*;

use super::bins::{self, BLOCK, Cuts, Strip};
use super::grow::Grower;
use super::tree::{Fork, Tree};
use super::{BoostedTrees, BoostingParams, Sample};
use crate::Error;
use crate::loss::{Loss, Terms};

/// Rows to a parallel task: a whole number of blocks.
const TASK: usize = 64 * BLOCK;
/// The largest Newton step of a leaf, in log-odds. Rare classes would otherwise overshoot.
const LARGEST_STEP: f64 = 4.0;

/// A sample, binned, with its scores under the trees so far.
struct Scored<'a> {
    sample: Sample<'a>,
    strips: Vec<Strip>,
    scores: Vec<f32>,
    columns: usize,
    width: usize,
}

impl<'a> Scored<'a> {
    fn new(sample: Sample<'a>, cuts: &Cuts, start: &[f32]) -> Self {
        let inputs = sample.examples.inputs;
        let scores = match sample.offsets {
            Some(offsets) => offsets.iter().copied().collect(),
            None => start.repeat(inputs.nrows()),
        };
        let strips = cuts.strips(inputs);
        Self { sample, strips, scores, columns: inputs.ncols(), width: start.len() }
    }

    fn rows(&self) -> usize {
        self.scores.len() / self.width
    }

    /// The weighted loss and derivatives of some rows.
    fn terms(&self, loss: Loss, rows: Range<usize>) -> Terms {
        let truth = self.sample.examples.outputs.to_slice().expect("examples are row-major");
        let cells = rows.start * self.width..rows.end * self.width;
        let mut terms = loss.terms(&self.scores[cells.clone()], &truth[cells], self.width);
        if let Some(weights) = self.sample.weights {
            for values in [&mut terms.losses, &mut terms.slopes, &mut terms.curvatures] {
                for (row, weight) in values.chunks_mut(self.width).zip(&weights[rows.clone()]) {
                    row.iter_mut().for_each(|value| *value *= weight);
                }
            }
        }
        terms
    }

    fn loss(&self, loss: Loss) -> f64 {
        let part = |rows| f64::from(ndarray::aview1(&self.terms(loss, rows).losses).sum());
        parallel::sum(parallel::chunks(self.rows(), TASK).map(part))
    }

    fn add(&mut self, tree: &Tree) {
        let (width, columns) = (self.width, self.columns);
        let tasks = self.scores.par_chunks_mut(TASK * width);
        tasks.zip(self.strips.par_chunks(TASK / BLOCK * columns)).for_each(|(scores, strips)| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (scores, block) in
                        scores.chunks_mut(BLOCK * width).zip(strips.chunks(columns))
                    {
                        tree.add_to(scores, width, block);
                    }
                },
            );
        });
    }

    /// The Newton step of each leaf and output, from all rows. `terms` has an entry per task.
    fn steps(&self, tree: &Tree, terms: &[Terms], params: &BoostingParams) -> Vec<f32> {
        let (width, cells) = (self.width, (tree.forks.len() + 1) * self.width);
        let task = |rows: Range<usize>| {
            let Terms { slopes, curvatures, .. } = &terms[rows.start / TASK];
            let blocks = self.strips[rows.start / BLOCK * self.columns..].chunks(self.columns);
            let terms = slopes.chunks(BLOCK * width).zip(curvatures.chunks(BLOCK * width));
            let mut sums = vec![0.0f32; 2 * cells];
            let (slope_sums, curvature_sums) = sums.split_at_mut(cells);
            simd::vectorized(
                #[inline(always)]
                || {
                    for ((slopes, curvatures), block) in terms.zip(blocks) {
                        let rows = slopes.chunks_exact(width).zip(curvatures.chunks_exact(width));
                        for ((slopes, curvatures), leaf) in rows.zip(tree.route(block)) {
                            let at = usize::from(leaf) * width;
                            if width == 1 {
                                slope_sums[at] += slopes[0];
                                curvature_sums[at] += curvatures[0];
                            } else {
                                simd::add_scaled(&mut slope_sums[at..], 1.0, slopes);
                                simd::add_scaled(&mut curvature_sums[at..], 1.0, curvatures);
                            }
                        }
                    }
                },
            );
            Vec::from_iter(sums.into_iter().map(f64::from))
        };
        let sums = parallel::reduce(0..self.rows(), TASK, &task, &parallel::add_vectors);
        let largest = if params.loss == Loss::Squared { f64::MAX } else { LARGEST_STEP };
        let step = |(slope, curvature): (&f64, &f64)| {
            let newton = -slope / (curvature + params.penalty);
            (params.learning_rate * newton.clamp(-largest, largest)) as f32
        };
        sums[..cells].iter().zip(&sums[cells..]).map(step).collect()
    }
}

/// Fits with `W` numbers to a row of derivatives.
pub(super) fn fit<const W: usize>(
    params: &BoostingParams,
    train: Sample,
    validation: Option<Sample>,
    monitor: &Monitor,
) -> Result<BoostedTrees, Error> {
    let cuts = Cuts::of(train.examples.inputs, params.bins, params.seed);
    let start = train.starting_scores(params.loss);
    let mut train = Scored::new(train, &cuts, &start);
    let mut validation = validation.map(|sample| Scored::new(sample, &cuts, &start));
    let (rows, row_length) = (train.rows(), train.columns);
    let bins = bins::by_row(&train.strips, row_length);
    let varying = Vec::from_iter((0..row_length).filter(|&column| !cuts.0[column].is_empty()));
    let mut derivatives = vec![[0.0; W]; rows];

    let mut least_loss = validation.as_ref().map_or(0.0, |rows| rows.loss(params.loss));
    let (mut trees, mut choices_of_tree, mut kept) = (Vec::new(), Vec::new(), 0);
    while trees.len() < params.trees.min(kept + params.patience) && !varying.is_empty() {
        monitor.check()?;
        let seed = random::derive(params.seed, &[trees.len() as u64]);
        let terms = parallel::chunks(rows, TASK).map(|rows| train.terms(params.loss, rows));
        let terms = Vec::from_par_iter(terms);
        let tasks = derivatives.par_chunks_mut(TASK).zip(&terms);
        tasks.for_each(|(derivatives, terms)| sketch(derivatives, terms, seed));

        let count = (params.column_share * varying.len() as f64).ceil() as usize;
        let drawn = random::distinct(&mut random::stream(seed, &[]), varying.len(), count);
        let columns = Vec::from_iter(drawn.into_iter().map(|at| varying[at]));
        let grower = Grower {
            params,
            bins: &bins,
            row_length,
            columns: &columns,
            derivatives: &derivatives,
        };
        let choices = grower.grow(&mut sampled_rows(rows, params.row_share, seed));
        let mut tree = Tree { forks: vec![Fork::NONE; (1 << params.depth) - 1], leaves: vec![] };
        choices.iter().for_each(|choice| tree.forks[choice.position] = choice.fork);
        tree.leaves = train.steps(&tree, &terms, params);

        train.add(&tree);
        let loss = validation.as_mut().map(|rows| {
            rows.add(&tree);
            rows.loss(params.loss)
        });
        trees.push(tree);
        choices_of_tree.push(choices);
        if loss.is_none_or(|loss| loss < least_loss) {
            (least_loss, kept) = (loss.unwrap_or(0.0), trees.len());
        }
    }
    trees.truncate(kept);
    let mut gains = vec![0.0; row_length];
    for choice in choices_of_tree[..kept].iter().flatten() {
        gains[choice.fork.column as usize] += choice.gain;
    }
    // Predicting need not bin the columns that no tree asks about.
    let used = cuts.0.into_iter().zip(&gains);
    let cuts = Cuts(used.map(|(cuts, &gain)| if gain > 0.0 { cuts } else { vec![] }).collect());
    Ok(BoostedTrees { loss: params.loss, cuts, start, trees, gains })
}

/// Packs each row's derivatives as the [`Grower`] reads them.
fn sketch<const W: usize>(derivatives: &mut [[f32; W]], terms: &Terms, seed: u64) {
    let width = terms.slopes.len() / derivatives.len();
    if width == 1 {
        for (at, row) in derivatives.iter_mut().enumerate() {
            (row[0], row[1]) = (terms.curvatures[at], terms.slopes[at]);
        }
        return;
    }
    let sign = |output: usize| 1.0 - 2.0 * (random::derive(seed, &[output as u64]) & 1) as f32;
    let signs = Vec::from_iter((0..width).map(sign));
    let rows = terms.slopes.chunks(width).zip(terms.curvatures.chunks(width));
    for (row, (slopes, curvatures)) in derivatives.iter_mut().zip(rows) {
        *row = [0.0; W];
        row[0] = ndarray::aview1(curvatures).sum();
        for (slopes, signs) in slopes.chunks(W - 1).zip(signs.chunks(W - 1)) {
            let signed = slopes.iter().zip(signs).map(|(slope, sign)| slope * sign);
            row[1..].iter_mut().zip(signed).for_each(|(sum, slope)| *sum += slope);
        }
    }
}

/// About `share` of the rows, in order.
fn sampled_rows(rows: usize, share: f64, seed: u64) -> Vec<u32> {
    let limit = (share * u64::MAX as f64) as u64;
    let (mut sampled, mut count) = (vec![0; rows], 0);
    for row in 0..rows {
        sampled[count] = row as u32;
        count += usize::from(random::mix(seed.wrapping_add(row as u64)) <= limit);
    }
    sampled.truncate(count);
    sampled
}
