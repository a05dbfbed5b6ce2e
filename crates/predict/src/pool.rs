//! Combines signals into one, and calibrates it: a sum of their lifts with weights of at least 0,
//! and a shift for each output, that has the least loss on nodes that no model was fitted on.

use ndarray::{Array2, ArrayView2, Zip, aview1};
use nodelens_graph_core::Monitor;
use nodelens_models::minimize::{Stop, minimize};
use nodelens_numerics::simd;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::known::{Known, VIEWS};
use crate::matrices::{rows_of, sampled};

/// Beside validation nodes, all training nodes together count as at most so many. Their signals
/// come from fewer labels and one model, so they are a little unlike those of other nodes.
const TRAIN_WORTH: f32 = 500.0;
/// The pairs of a node and an output that a pool is fitted on, at most.
const MOST_CELLS: usize = 100_000;
const WEIGHT_PENALTY: f64 = 8.0;
const SHIFT_PENALTY: f64 = 4.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pool {
    pub weights: Vec<f32>,
    shifts: Vec<f32>,
}

impl Pool {
    /// For each fold a pool that is fitted without it, and then one that is fitted on all.
    pub fn fit_each(
        signals: &[ArrayView2<f32>],
        known: &Known,
        validation: &[usize],
        monitor: &Monitor,
    ) -> Result<Vec<Self>, Error> {
        let most = (MOST_CELLS / known.width()).max(1000);
        let validation = sampled(validation, most, 0);
        let (room, worth) = match validation.len() {
            0 => (most, f32::MAX),
            taken => ((most - taken).min(4 * TRAIN_WORTH as usize), TRAIN_WORTH),
        };
        let train = sampled(&known.train, room, 0);
        let train_weight = (worth / train.len() as f32).min(1.0);
        let fit = |fold: usize| {
            let weighted = validation.iter().map(|&node| (node, 1.0));
            let weighted = weighted.chain(train.iter().map(|&node| (node, train_weight)));
            let (nodes, weights): (Vec<_>, Vec<_>) =
                weighted.filter(|&(node, _)| known.fold_of[node] != fold).unzip();
            Self::fit(signals, known, &nodes, &weights, monitor)
        };
        (0..VIEWS).into_par_iter().map(fit).collect()
    }

    fn fit(
        signals: &[ArrayView2<f32>],
        known: &Known,
        nodes: &[usize],
        node_weights: &[f32],
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (target, width, count) = (known.target, known.width(), signals.len());
        let cells = |matrix: ArrayView2<f32>| rows_of(matrix, nodes).into_raw_vec_and_offset().0;
        let (truth, signals) = (cells(known.outputs.view()), signals.iter().map(|it| cells(*it)));
        let signals = Vec::from_iter(signals);
        let cell_weights =
            Vec::from_iter(node_weights.iter().flat_map(|&it| std::iter::repeat_n(it, width)));
        let size = |cells: &Vec<f32>| (simd::dot(cells, cells) / cells.len() as f32).sqrt();
        let sizes = Vec::from_iter(signals.iter().map(|cells| f64::from(size(cells).max(0.05))));
        let prior = target.prior_scores();

        // A weight is the square of its coordinate, in units of its signal's size.
        let pool_at = |point: &[f64]| Self {
            weights: point
                .iter()
                .zip(&sizes)
                .map(|(root, size)| (root * root / size) as f32)
                .collect(),
            shifts: point[count..].iter().map(|&shift| shift as f32).collect(),
        };
        let start = [vec![(count as f64).sqrt().recip(); count], vec![0.0; width]].concat();
        let stop = Stop { gain: 1e-3 + 1e-6 * nodes.len() as f64, evaluations: 80 };
        let best = minimize(start, stop, monitor, |point, gradient| {
            let pool = pool_at(point);
            let mut scores = (&prior + &aview1(&pool.shifts)).to_vec().repeat(nodes.len());
            for (cells, &weight) in signals.iter().zip(&pool.weights) {
                simd::add_scaled(&mut scores, weight, cells);
            }
            let mut terms = target.loss().terms(&scores, &truth, width);
            terms.slopes.iter_mut().zip(&cell_weights).for_each(|(slope, weight)| *slope *= weight);
            let losses = terms.losses.chunks(1024).zip(cell_weights.chunks(1024));
            let mut cost: f64 = losses.map(|(a, b)| f64::from(simd::dot(a, b))).sum();
            for (at, (cells, size)) in signals.iter().zip(&sizes).enumerate() {
                let (slope, weight) =
                    (f64::from(simd::dot(&terms.slopes, cells)), point[at].powi(2));
                cost += WEIGHT_PENALTY * weight * weight / 2.0;
                gradient[at] = 2.0 * point[at] * (slope / size + WEIGHT_PENALTY * weight);
            }
            for (output, &shift) in point[count..].iter().enumerate() {
                let slopes = terms.slopes.iter().skip(output).step_by(width);
                cost += SHIFT_PENALTY * shift * shift / 2.0;
                gradient[count + output] = f64::from(slopes.sum::<f32>()) + SHIFT_PENALTY * shift;
            }
            cost
        })?;
        Ok(pool_at(&best.at))
    }

    pub fn fits(&self, signals: usize, width: usize) -> bool {
        self.weights.len() == signals && self.shifts.len() == width
    }

    /// The combined lifts of all nodes.
    pub fn combine(&self, signals: &[ArrayView2<f32>]) -> Array2<f32> {
        let mut lifts = Array2::zeros(signals[0].dim()) + aview1(&self.shifts);
        signals.iter().zip(&self.weights).for_each(|(it, &weight)| lifts.scaled_add(weight, it));
        lifts
    }

    /// Combines each labelled node's signals by the pool that was fitted without its fold.
    pub fn combine_each(pools: &[Self], signals: &[ArrayView2<f32>], known: &Known) -> Array2<f32> {
        let mut lifts = Array2::zeros(signals[0].dim());
        Zip::indexed(lifts.rows_mut()).par_for_each(|node, mut row| {
            let pool = &pools[known.fold_of[node]];
            row.assign(&aview1(&pool.shifts));
            for (signal, &weight) in signals.iter().zip(&pool.weights) {
                row.scaled_add(weight, &signal.row(node));
            }
        });
        lifts
    }
}
